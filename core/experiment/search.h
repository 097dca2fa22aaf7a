#pragma once

#include "experiment/observations.h"

namespace devs::experiment {

/// A few promising points of a large grid, among those that are `allowed`. It samples the whole grid, and then makes
/// pattern searches on the means of a fixed set of replications.
std::vector<std::size_t> searchForFinalists(Observations& seen, const std::function<bool(std::size_t)>& allowed);

} // namespace devs::experiment
