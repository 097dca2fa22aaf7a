#pragma once

struct lua_State;

namespace devs::script {

/// Pushes the table `graph`, whose functions give the edges of seeded random graphs on the nodes 1 to n. Each edge is
/// listed in one direction.
void pushGraphs(lua_State* lua);

} // namespace devs::script
