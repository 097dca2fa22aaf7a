#pragma once

#include "model/faults.h"

namespace devs::model {

/// Compiles a type of the file that is not coupled, and reports its faults. Null for a module, or if it cannot be run.
AtomicTypePtr compileOwnType(const Model& model, const Type& type, std::vector<Field> defaults,
                             const script::Limits& limits, Faults& faults);

} // namespace devs::model
