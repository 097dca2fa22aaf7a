#include "script/length.h"

#include "script/read_only.h"
#include "script/sandbox.h"
#include "script/tokens.h"

namespace devs::script {

namespace {

bool hasItem(lua_State* lua, int table, lua_Integer key) {
  const bool has = lua_rawgeti(lua, table, key) != LUA_TNIL;
  lua_pop(lua, 1);
  return has;
}

/// Doubles the key until it is missing, then bisects.
lua_Integer borderOf(lua_State* lua, int table) {
  lua_Integer present = 0;
  lua_Integer missing = 1;
  while (hasItem(lua, table, missing)) {
    present = missing;
    if (missing > LUA_MAXINTEGER / 2) {
      return present;
    }
    missing *= 2;
  }
  while (missing - present > 1) {
    const lua_Integer middle = present + (missing - present) / 2;
    if (hasItem(lua, table, middle)) {
      present = middle;
    } else {
      missing = middle;
    }
  }
  return present;
}

/// Whether Lua's own length would call a metamethod, or needs no table.
bool hasOwnLength(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) {
    return true;
  }
  const bool hasMetamethod = luaL_getmetafield(lua, index, "__len") != LUA_TNIL;
  lua_pop(lua, hasMetamethod ? 1 : 0);
  return hasMetamethod;
}

lua_Integer rawLengthOf(lua_State* lua, int index) {
  lua_pushvalue(lua, index);
  seeThrough(lua, -1);
  const lua_Integer length = borderOf(lua, -1);
  lua_pop(lua, 1);
  return length;
}

/// `#t` is written as `false^t`, which binds to the same operand and needs no brackets. This is that power.
int lengthOperator(lua_State* lua) {
  const int type = lua_type(lua, 2);
  // The bag is the only value of its type.
  if (const Bag* bag = Sandbox::of(lua).call.bag; type == LUA_TUSERDATA && bag != nullptr) {
    lua_pushinteger(lua, static_cast<lua_Integer>(bag->size()));
    return 1;
  }
  if (!lua_isboolean(lua, 1) || type == LUA_TNUMBER) {
    return luaL_error(lua, "attempt to get length of a number value, or to perform arithmetic on a boolean value");
  }
  if (hasOwnLength(lua, 2)) {
    lua_len(lua, 2);
  } else {
    lua_pushinteger(lua, rawLengthOf(lua, 2));
  }
  return 1;
}

int steadyRawLength(lua_State* lua) {
  luaL_argexpected(lua, lua_istable(lua, 1) || lua_type(lua, 1) == LUA_TSTRING, 1, "table or string");
  lua_pushinteger(lua, lua_istable(lua, 1) ? rawLengthOf(lua, 1) : static_cast<lua_Integer>(lua_rawlen(lua, 1)));
  return 1;
}

int steadyInsert(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  const int arguments = lua_gettop(lua);
  if (arguments != 2 && arguments != 3) {
    return luaL_error(lua, "wrong number of arguments to 'insert'");
  }
  const lua_Integer end = luaL_intop(+, lengthOf(lua, 1), 1);
  const lua_Integer position = arguments == 3 ? luaL_checkinteger(lua, 2) : end;
  luaL_argcheck(lua, position >= 1 && position <= end, 2, "position out of bounds");
  for (lua_Integer at = end; at > position; --at) {
    Sandbox::of(lua).raiseIfBreached();
    lua_geti(lua, 1, at - 1);
    lua_seti(lua, 1, at);
  }
  lua_seti(lua, 1, position);
  return 0;
}

int steadyRemove(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  const lua_Integer size = lengthOf(lua, 1);
  lua_Integer at = luaL_optinteger(lua, 2, size);
  luaL_argcheck(lua, at == size || (at >= 1 && at - 1 <= size), 2, "position out of bounds");
  lua_geti(lua, 1, at);
  for (; at < size; ++at) {
    constexpr lua_Integer betweenChecks = 4096;
    if (at % betweenChecks == 0) {
      Sandbox::of(lua).raiseIfBreached();
    }
    lua_geti(lua, 1, at + 1);
    lua_seti(lua, 1, at);
  }
  lua_pushnil(lua);
  lua_seti(lua, 1, at);
  return 1;
}

/// The last of the values that were packed into the table at index 1, some of which may be nil.
lua_Integer lastPacked(lua_State* lua) {
  constexpr lua_Integer longestGap = 255;
  lua_Integer last = lengthOf(lua, 1);
  const lua_Integer length = last;
  if (lua_getmetatable(lua, 1) != 0) {
    lua_pop(lua, 1);
    return length;
  }
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
    if (lua_isinteger(lua, -2) != 0 && lua_tointeger(lua, -2) <= length + longestGap) {
      last = std::max(last, lua_tointeger(lua, -2));
    }
  }
  return last;
}

/// These call Lua's own function, their upvalue, with the last index filled in if it was left out.
int steadyConcat(lua_State* lua) {
  if (lua_istable(lua, 1) && lua_isnoneornil(lua, 4)) {
    lua_settop(lua, 3);
    lua_pushinteger(lua, lengthOf(lua, 1));
  }
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

int steadyUnpack(lua_State* lua) {
  if (lua_istable(lua, 1) && lua_isnoneornil(lua, 3)) {
    lua_settop(lua, 2);
    lua_pushinteger(lua, lastPacked(lua));
  }
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

} // namespace

lua_Integer lengthOf(lua_State* lua, int index) {
  return hasOwnLength(lua, index) ? luaL_len(lua, index) : rawLengthOf(lua, index);
}

std::string withSteadyLengths(std::string_view source) {
  std::string result;
  std::size_t copied = 0;
  for (const Token& token : Tokens(source)) {
    if (token.is("#")) {
      const auto position = static_cast<std::size_t>(token.text.begin() - source.begin());
      result.append(source.substr(copied, position - copied)).append(" false^");
      copied = position + 1;
    }
  }
  return result.append(source.substr(copied));
}

void openSteadyLengths(lua_State* lua) {
  lua_pushboolean(lua, 0);
  lua_newtable(lua);
  lua_pushcfunction(lua, lengthOperator);
  lua_setfield(lua, -2, "__pow");
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);

  lua_register(lua, "rawlen", steadyRawLength);
  lua_getglobal(lua, LUA_TABLIBNAME);
  for (const luaL_Reg& replacement : {luaL_Reg{"insert", steadyInsert}, luaL_Reg{"remove", steadyRemove},
                                      luaL_Reg{"concat", steadyConcat}, luaL_Reg{"unpack", steadyUnpack}}) {
    lua_getfield(lua, -1, replacement.name);
    lua_pushcclosure(lua, replacement.func, 1);
    lua_setfield(lua, -2, replacement.name);
  }
  lua_pop(lua, 1);
}

} // namespace devs::script
