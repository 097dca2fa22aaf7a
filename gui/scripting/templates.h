#pragma once

#include "model/model.h"

namespace devs::gui {

enum class ScriptTemplate : std::uint8_t {
  /// Emits from `output`, and counts time from the last transition.
  Textbook,
  /// `internal` emits and `external` only stores, on the internal clock.
  Mealy,
};

/// A scripted type that runs as it is.
model::Type atomicFromTemplate(ScriptTemplate kind, std::string name);

} // namespace devs::gui
