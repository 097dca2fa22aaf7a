#pragma once

#include "editing/edit_error.h"
#include "model/model.h"

#include <functional>
#include <span>

namespace devs {

/// A model whose root holds the components and notes among `items`, the wires between those components and the
/// parameters that they use, beside the types that they need. Empty if `items` holds no component or note.
/// On the clipboard it is a model file's text.
std::optional<model::Model> copyItems(const model::Model& model, const std::string& owner,
                                      std::span<const model::Id> items);

/// Adds the contents of the root of `copied` to `owner`, moved by `offset` and with fresh names, and returns the new
/// components, wires and notes. Throws EditError if a type would then contain itself.
std::vector<model::Id> pasteItems(model::Model& model, const std::string& owner, const model::Model& copied,
                                  model::Point offset);
/// The width and height of a component's card.
using SizeOf = std::function<model::Point(const model::Component&)>;
/// The least move downwards at which nothing pasted covers something that is there.
model::Point freeOffset(const model::Type& owner, const model::Model& copied, const SizeOf& sizeOf);

} // namespace devs
