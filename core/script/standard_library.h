#pragma once

struct lua_State;

namespace devs::script {

/// Fills the globals with `inf` and with Lua's basic functions, `math`, `string`, `table` and `utf8`, less whatever
/// reaches outside or differs between runs. `print` and `math.random` are left to the bindings.
void openStandardLibrary(lua_State* lua);

/// Pushes a value as a text for a person to read: a table shows its contents.
void pushReadable(lua_State* lua, int index);

} // namespace devs::script
