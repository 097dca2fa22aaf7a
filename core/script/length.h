#pragma once

#include "script/lua_api.h"

#include <string>
#include <string_view>

namespace devs::script {

// For a list with holes, Lua's own length is any of its borders: which one depends on the table's history, and on
// hashes that differ in every process. These give one that follows from the keys alone.

/// The length of the value at `index`, as `#` and the table functions of a script see it.
lua_Integer lengthOf(lua_State* lua, int index);

/// The source with each `#` made a use of `lengthOf`. Lines keep their numbers.
std::string withSteadyLengths(std::string_view source);
/// Lets such source run, and replaces `rawlen` and the functions of `table` that take a length.
void openSteadyLengths(lua_State* lua);

} // namespace devs::script
