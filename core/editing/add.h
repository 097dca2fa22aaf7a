#pragma once

#include "model/model.h"

#include <unordered_set>

namespace devs {

/// `type` and all the types that hold it, at any depth.
std::unordered_set<std::string_view> holdersOf(const model::Model& model, std::string_view type);

/// The name that a component of `level` has for `type`, which is first copied in if it is a `UserLibrary::reference`.
/// These two throw std::runtime_error, with a message for the user.
std::string admitType(model::Model& model, const std::string& level, const std::string& type);
/// Appends a component with a fresh name to `level`.
model::Component& addComponent(model::Model& model, const std::string& level, const std::string& type,
                               std::optional<model::Point> position);

} // namespace devs
