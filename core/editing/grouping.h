#pragma once

#include "editing/edit_error.h"
#include "model/model.h"

#include <span>

/// Both edits leave every message's destinations and every parameter's value as they were. Random streams, plots,
/// breakpoints and experiments follow the components.
namespace devs {

/// Moves components and notes into a new coupled type, with ports for the wires that cross its border and a
/// parameter for each that their expressions use. Returns the new component, or 0 if `items` holds no component.
model::Id group(model::Model& model, const std::string& owner, std::span<const model::Id> items,
                const std::string& typeName = "Group");

struct Ungrouped {
  std::vector<model::Id> items;
  Notices notices;
};

/// Replaces a coupled component with its contents, and drops its type if nothing else uses it. Throws EditError if
/// a message passes by two routes that would become one coupling.
Ungrouped ungroup(model::Model& model, const std::string& owner, model::Id component);

} // namespace devs
