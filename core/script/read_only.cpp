#include "script/read_only.h"

#include <lua.hpp>

namespace devs::script {

namespace {

int refuseAssignment(lua_State* lua) {
  const char* key = lua_isstring(lua, 2) != 0 ? lua_tostring(lua, 2) : "?";
  return luaL_error(lua, lua_tostring(lua, lua_upvalueindex(1)), key);
}

} // namespace

void pushRefusal(lua_State* lua, const char* complaint) {
  lua_pushstring(lua, complaint);
  lua_pushcclosure(lua, refuseAssignment, 1);
}

void makeReadOnly(lua_State* lua) {
  lua_createtable(lua, 0, 3);
  lua_insert(lua, -3);
  lua_setfield(lua, -3, "__newindex");
  lua_setfield(lua, -2, "__index");
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
  lua_newtable(lua);
  lua_insert(lua, -2);
  lua_setmetatable(lua, -2);
}

bool isReadOnly(lua_State* lua, int index) {
  if (!lua_istable(lua, index) || luaL_getmetafield(lua, index, "__newindex") == LUA_TNIL) {
    return false;
  }
  const bool refuses = lua_tocfunction(lua, -1) == refuseAssignment;
  lua_pop(lua, 1);
  return refuses;
}

void seeThrough(lua_State* lua, int index) {
  if (isReadOnly(lua, index)) {
    const int slot = lua_absindex(lua, index);
    luaL_getmetafield(lua, slot, "__index");
    lua_replace(lua, slot);
  }
}

} // namespace devs::script
