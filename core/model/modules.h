#pragma once

#include "model/model.h"

#include <functional>

namespace devs::model {

/// Calls `visit` with each piece of Lua that a type holds, which it may change.
void forEachCode(Type& type, const std::function<void(std::string&)>& visit);

/// The names that a type gives to `require`, or that a diagram or an invariant uses bare. Not all are
/// modules.
std::vector<std::string> modulesNamedBy(const Type& type);
/// The modules that it needs at any depth, each after those that it needs. Throws std::invalid_argument for a cycle.
std::vector<const Type*> modulesFor(const Model& model, const Type& type);
void renameModuleIn(Type& type, const std::string& from, const std::string& to);

} // namespace devs::model
