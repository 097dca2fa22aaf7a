#pragma once

#include <string>

struct lua_State;

namespace devs::script {

// Lua lets an assignment to a key that a table already has go by unseen. So a read-only table is an empty one that
// reads from its contents through a metatable.

/// Pushes a function that refuses an assignment with `complaint`, in which %s stands for the key.
void pushRejection(lua_State* lua, const char* complaint);
/// Replaces the contents and the refusal at the top of the stack with a read-only view of those contents.
void makeReadOnly(lua_State* lua);
/// Makes the table at the top of the stack, which has no metatable, a read-only view of what it held.
void freeze(lua_State* lua, const std::string& complaint);

bool isReadOnly(lua_State* lua, int index);
/// If the value at `index` is a read-only view, replaces it with its contents.
void seeThrough(lua_State* lua, int index);

} // namespace devs::script
