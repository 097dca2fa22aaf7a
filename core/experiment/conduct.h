#pragma once

#include "experiment/results.h"

#include <functional>

namespace devs::experiment {

/// Makes the runs, and adds their outcomes to the results. Returns false if it was stopped.
using MakeRuns = std::function<bool(std::vector<Run>)>;

/// Has every run made that the task of a Study's design needs and the results lack. That may change their design. They
/// get their conclusion unless it is stopped. What it asks for follows from the outcomes alone, so that it is the same
/// on any number of threads, and when resumed.
void conduct(Results& results, const MakeRuns& makeRuns);

} // namespace devs::experiment
