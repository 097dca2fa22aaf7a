#pragma once

#include "experiment/design.h"
#include "trace/statistics.h"

namespace devs::experiment {

/// Throws std::invalid_argument for a response with a field, or a script's variable, that cannot come to be.
///
/// Neither is declared, and one may be rare. So a name is refused only if no script, parameter, input or block of the
/// model spells it, and a trial run shows values that all lack it. `responses` are those of the design, resolved.
void validateResponseNames(const model::Model& model, const Design& design, const PreparedRun& run,
                           std::span<const trace::Response> responses);

/// The same for those of a table's addresses that combine members, where a misspelt name would give a sum of 0.
void validateAggregates(const model::Model& model, const RunSetup& setup, const PreparedRun& run,
                        std::span<const std::string> addresses);

} // namespace devs::experiment
