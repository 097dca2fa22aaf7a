#pragma once

#include "model/model.h"

namespace devs::gui {

enum class ScriptTemplate : std::uint8_t {
  /// Emits from `output`, and counts time from the last transition.
  Textbook,
  /// The same, with the textbook's own variables.
  PhaseAndSigma,
  /// `internal` emits and `external` only stores, on the internal clock.
  Mealy,
  /// A rule over its neighbours' last values, with Conway's Life as the example.
  Cell,
  StateDiagram,
  Module,
};

/// A type that runs as it is.
model::Type atomicFromTemplate(ScriptTemplate kind, std::string name);
/// Makes a component of the cell template a grid of neighbours and, if it has a path, adds a view of that.
void makeCellSpace(model::Model& model, model::Type& level, model::Component& cell, const std::string& path);

} // namespace devs::gui
