#include "script/read_only.h"

#include "script/lua_api.h"

namespace devs::script {

namespace {

int rejectAssignment(lua_State* lua) {
  const char* key = lua_isstring(lua, 2) != 0 ? lua_tostring(lua, 2) : "?";
  return luaL_error(lua, "%s", luaL_gsub(lua, lua_tostring(lua, lua_upvalueindex(1)), "%s", key));
}

/// Replaces the contents and the refusal at the top of the stack with the metatable for a view of them.
void replaceWithMetatable(lua_State* lua) {
  lua_createtable(lua, 0, 3);
  lua_insert(lua, -3);
  lua_setfield(lua, -3, "__newindex");
  lua_setfield(lua, -2, "__index");
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
}

} // namespace

void pushRejection(lua_State* lua, const char* complaint) {
  lua_pushstring(lua, complaint);
  lua_pushcclosure(lua, rejectAssignment, 1);
}

void makeReadOnly(lua_State* lua) {
  replaceWithMetatable(lua);
  lua_newtable(lua);
  lua_insert(lua, -2);
  lua_setmetatable(lua, -2);
}

void freeze(lua_State* lua, const std::string& complaint) {
  const int table = lua_gettop(lua);
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
    lua_rawset(lua, table + 1);
    lua_pushvalue(lua, -1);
    lua_pushnil(lua);
    lua_rawset(lua, table);
  }
  pushRejection(lua, complaint.c_str());
  replaceWithMetatable(lua);
  lua_setmetatable(lua, table);
}

bool isReadOnly(lua_State* lua, int index) {
  if (!lua_istable(lua, index) || luaL_getmetafield(lua, index, "__newindex") == LUA_TNIL) {
    return false;
  }
  const bool rejects = lua_tocfunction(lua, -1) == rejectAssignment;
  lua_pop(lua, 1);
  return rejects;
}

void seeThrough(lua_State* lua, int index) {
  if (isReadOnly(lua, index)) {
    const int slot = lua_absindex(lua, index);
    luaL_getmetafield(lua, slot, "__index");
    lua_replace(lua, slot);
  }
}

} // namespace devs::script
