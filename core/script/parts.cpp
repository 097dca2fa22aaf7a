#include "script/parts.h"

#include "script/length.h"
#include "script/read_only.h"
#include "script/sandbox.h"

namespace devs::script {

void takeItem(lua_State* lua, const std::string& name) {
  pushText(lua, name);
  if (lua_rawget(lua, -2) == LUA_TNIL && lua_stringtonumber(lua, name.c_str()) != 0) {
    lua_remove(lua, -2);
    lua_rawget(lua, -2);
  }
  lua_remove(lua, -2);
}

void PartFinder::descend(lua_State* lua, std::span<const std::string> path) {
  for (const std::string& step : path) {
    if (!lua_istable(lua, -1)) {
      lua_pop(lua, 1);
      lua_pushnil(lua);
      return;
    }
    seeThrough(lua, -1);
    lua_pushvalue(lua, -1);
    takeItem(lua, step);
    if (lua_isnil(lua, -1) && step == "length") {
      lua_pop(lua, 1);
      const lua_Integer count = countKeys(lua);
      lua_pushinteger(lua, count);
    }
    lua_remove(lua, -2);
  }
}

/// Counting takes time in proportion, so a long list is taken to stay one while that is cheap to believe.
long long PartFinder::countKeys(lua_State* lua) {
  constexpr lua_Integer alwaysCounted = 256;
  constexpr lua_Integer keysForEachRead = 8;
  const void* table = lua_topointer(lua, -1);
  const lua_Integer length = lengthOf(lua, -1);
  if (const auto known = lists_.find(table); known != lists_.end()) {
    KnownList& list = known->second;
    const bool looksWhole = std::cmp_equal(lua_rawlen(lua, -1), length) && 2 * length > list.length;
    if (--list.readsLeft > 0 && looksWhole) {
      return length;
    }
    lists_.erase(known);
  }
  lua_Integer count = 0;
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    ++count;
  }
  if (count == length && length > alwaysCounted) {
    lists_[table] = {length, length / keysForEachRead};
  }
  return count;
}

} // namespace devs::script
