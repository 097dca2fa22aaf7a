#pragma once

#include "editing/edit_error.h"
#include "model/model.h"

namespace devs {

/// What a type offers to a component.
struct Interface {
  Ports ports{};
  std::vector<std::string> parameters{};
  /// Those at which a coupling may end.
  std::vector<std::string> liveParameters{};
  /// Those of a block. Settings that they refuse do not fit.
  std::vector<ParameterSpec> specs{};
};

/// Gives a component another type. Its name, place and stream stay, and so does each wire and parameter that fits: by
/// its name or, for a type's only input or output, by being that. The notices name what is removed.
Notices changeType(model::Model& model, const std::string& owner, model::Id component, const std::string& type,
                   const Ports& oldPorts, const Interface& fresh);

} // namespace devs
