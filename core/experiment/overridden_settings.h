#pragma once

#include "experiment/design.h"

namespace devs::experiment {

class OverriddenSetting : public std::invalid_argument {
public:
  using std::invalid_argument::invalid_argument;
};

/// Throws OverriddenSetting for a fixed or swept value that reaches no atomic, because the design also replaces the
/// parameters or fields that would follow it. It builds the model, and so runs Lua.
void validateSettingsHaveEffect(const model::Model& model, const Library& library, const Design& design);

} // namespace devs::experiment
