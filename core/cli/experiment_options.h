#pragma once

#include "cli/arguments.h"
#include "experiment/design.h"

namespace devs::cli {

void declareExperimentOptions(Arguments& call);
void declareOptimiseOptions(Arguments& call);

/// The saved set-up with the call's changes or, if the call names its own responses, the call's alone.
experiment::Design designOf(const Arguments& call, experiment::Task task, const model::Model& model);
/// A saved warm-up that is dropped unnoticed would bias the means.
void warnOfIgnoredSetup(const Arguments& call, const model::Experiment& saved);

} // namespace devs::cli
