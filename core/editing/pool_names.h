#pragma once

#include "model/model.h"

/// Blocks name the Pools that they need, and find them on their own level or one above.
namespace devs {

inline bool isPool(const model::Component& component) { return component.type == "queueing.Pool"; }
/// The Pools that a component of `level` can name, wherever that type is used.
std::vector<std::string> poolsSeenFrom(const model::Model& model, const model::Type& level);
/// The components of `level` that name a Pool of that level, or hold a block that does.
std::vector<model::Id> usersOfPool(const model::Model& model, const model::Type& level, const std::string& pool);
/// Has all that name a Pool of `level` follow its new name. Call it while the Pool has its old one.
void followPoolName(model::Model& model, const model::Type& level, const std::string& from, const std::string& to);

} // namespace devs
