#pragma once

#include "experiment/observations.h"

namespace devs::experiment {

/// Chooses a point for the goal of the results' design. That point and its nearest rivals become the scenarios, with
/// fresh replications.
Conclusion optimise(Results& results, const Obtain& obtain);
std::string describeEffort(const Results& results);

} // namespace devs::experiment
