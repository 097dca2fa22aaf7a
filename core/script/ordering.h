#pragma once

struct lua_State;

namespace devs::script {

// Lua's own order of keys, and of ties in a sort, differs in every process. These stand in for them.

/// Pushes a list of the keys of the table at `index`: numbers ascending, texts by bytes, false, true.
/// Returns false if it had to leave out keys that have no such order, such as tables.
bool pushOrderedKeys(lua_State* lua, int index);

int orderedPairs(lua_State* lua);
void pushOrderedNext(lua_State* lua);
int stableSort(lua_State* lua);

} // namespace devs::script
