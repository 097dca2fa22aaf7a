#pragma once

#include "editing/edit_error.h"
#include "model/model.h"

#include <span>
#include <unordered_map>

namespace devs {

/// These throw EditError if there is none.
model::Type& typeNamed(model::Model& model, const std::string& name);
const model::Type& typeNamed(const model::Model& model, const std::string& name);
model::Component& componentWithId(model::Type& owner, model::Id id);

/// How many components in the file are of this type or, for a module, how many types use it.
std::size_t useCount(const model::Model& model, const std::string& type);
/// Whether it is the root, or is used or tested.
bool isNeeded(const model::Model& model, const std::string& type);
/// The file's types among `names` and all that they contain at any depth, in file order.
std::vector<const model::Type*> typesWithin(const model::Model& model, std::span<const std::string> names);

/// Gives a component a copy of its type that no other uses, and returns the copy's name.
std::string makeUnique(model::Model& model, const std::string& owner, model::Id component);

/// Copies types in from another model, and returns the name that each has here. A type that is already here,
/// layout aside, is used as it is; one whose name means something else gets a fresh name.
std::unordered_map<std::string, std::string> importTypes(model::Model& model,
                                                         std::span<const model::Type* const> types);
/// Makes a type use those names.
void followImportedNames(model::Type& type, const std::unordered_map<std::string, std::string>& names);

} // namespace devs
