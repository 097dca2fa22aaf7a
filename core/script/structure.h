#pragma once

#include <string_view>

struct lua_State;

namespace devs::script {

/// Adds the global `structure`, which acts on the sandbox's current call.
void openStructure(lua_State* lua);
/// Whether a script calls on it. The network has to know that before the run.
bool usesStructure(std::string_view source);

} // namespace devs::script
