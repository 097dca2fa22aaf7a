#pragma once

#include "model/faults.h"

#include <devs/simulator.h>

namespace devs::model {

/// Warns of unknown keys, and reports known keys whose values have the wrong form.
void checkKeys(const Model& model, Faults& faults);

struct Settings {
  Resolution resolution{};
  Calendar calendar{};
  RunOptions options{};
};

/// `until`, if given, replaces the model's end time.
Settings checkSettings(const Simulation& simulation, std::optional<double> until, Faults& faults);

} // namespace devs::model
