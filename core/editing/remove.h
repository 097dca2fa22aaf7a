#pragma once

#include "editing/edit_error.h"
#include "model/model.h"

#include <span>

namespace devs {

/// Removes components, wires and notes of `owner`, with the wires, plots, breakpoints, responses and sweeps of those
/// components.
Notices removeItems(model::Model& model, const std::string& owner, std::span<const model::Id> items);

} // namespace devs
