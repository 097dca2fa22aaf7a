#include "script/standard_library.h"

#include "script/length.h"
#include "script/ordering.h"
#include "script/read_only.h"
#include "script/sandbox.h"
#include "script/values.h"

#include <limits>

namespace devs::script {

namespace {

/// Runs the function of Lua's own that a replacement stands in for.
int callOriginal(lua_State* lua) { return lua_tocfunction(lua, lua_upvalueindex(1))(lua); }

bool hasAddress(lua_State* lua, int index) { return lua_type(lua, index) >= LUA_TTABLE; }

void pushWithoutAddress(lua_State* lua, int index) {
  if (!hasAddress(lua, index)) {
    luaL_tolstring(lua, index, nullptr);
  } else if (luaL_callmeta(lua, index, "__tostring") == 0) {
    lua_pushstring(lua, luaL_typename(lua, index));
  } else if (lua_isstring(lua, -1) == 0) {
    luaL_error(lua, "'__tostring' must return a string");
  }
}

int safeToString(lua_State* lua) {
  luaL_checkany(lua, 1);
  pushWithoutAddress(lua, 1);
  return 1;
}

int safeFormat(lua_State* lua) {
  luaL_checkstring(lua, 1);
  const std::string_view format = viewText(lua, 1);
  int argument = 1;
  for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #.0123456789", at + 1);
    if (at == std::string_view::npos) {
      break;
    }
    luaL_argcheck(lua, format[at] != 'p', 1, "'%p' would show an address, which differs between runs");
    argument += format[at] != '%' ? 1 : 0;
    if (format[at] == 's' && argument <= lua_gettop(lua) && hasAddress(lua, argument)) {
      pushWithoutAddress(lua, argument);
      lua_replace(lua, argument);
    }
  }
  return callOriginal(lua);
}

/// Lua's own would copy nothing, as many times as it is told to.
int safeRepeat(lua_State* lua) {
  std::size_t piece = 0;
  std::size_t separator = 0;
  luaL_checklstring(lua, 1, &piece);
  luaL_checkinteger(lua, 2);
  luaL_optlstring(lua, 3, "", &separator);
  if (piece + separator == 0) {
    lua_pushliteral(lua, "");
    return 1;
  }
  return callOriginal(lua);
}

/// Unlike Lua's own, it can be interrupted.
int safeMove(lua_State* lua) {
  const lua_Integer first = luaL_checkinteger(lua, 2);
  const lua_Integer last = luaL_checkinteger(lua, 3);
  const lua_Integer to = luaL_checkinteger(lua, 4);
  const int target = lua_isnoneornil(lua, 5) ? 1 : 5;
  luaL_checktype(lua, 1, LUA_TTABLE);
  luaL_checktype(lua, target, LUA_TTABLE);
  if (last >= first) {
    luaL_argcheck(lua, first > 0 || last < LUA_MAXINTEGER + first, 3, "too many elements to move");
    const lua_Integer span = last - first;
    luaL_argcheck(lua, to <= LUA_MAXINTEGER - span, 4, "destination wrap around");
    const bool backwards = to > first && to <= last;
    for (lua_Integer moved = 0; moved <= span; ++moved) {
      Sandbox::of(lua).raiseIfBreached();
      const lua_Integer offset = backwards ? span - moved : moved;
      lua_geti(lua, 1, first + offset);
      lua_seti(lua, target, to + offset);
    }
  }
  lua_pushvalue(lua, target);
  return 1;
}

/// Calls what lies above the first `kept` slots, and leaves true or false under its results or its error.
bool tryCall(lua_State* lua, int kept) {
  const bool succeeded = lua_pcall(lua, lua_gettop(lua) - kept - 1, LUA_MULTRET, 0) == LUA_OK;
  luaL_checkstack(lua, 2, nullptr);
  if (!succeeded) {
    Sandbox::of(lua).raiseIfBreached();
  }
  lua_pushboolean(lua, succeeded ? 1 : 0);
  lua_insert(lua, kept + 1);
  return succeeded;
}

int safePcall(lua_State* lua) {
  luaL_checkany(lua, 1);
  tryCall(lua, 0);
  return lua_gettop(lua);
}

/// The handler runs after the stack has unwound, because a hook cannot interrupt a real message handler.
int safeXpcall(lua_State* lua) {
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_pushvalue(lua, 2);
  lua_remove(lua, 2);
  lua_insert(lua, 1);
  if (!tryCall(lua, 1)) {
    lua_pushvalue(lua, 1);
    lua_insert(lua, -2);
    lua_call(lua, 1, 1);
  }
  return lua_gettop(lua) - 1;
}

/// Takes source text only: Lua does not verify compiled chunks.
int safeLoad(lua_State* lua) {
  luaL_checkstring(lua, 1);
  const std::string source = withSteadyLengths(viewText(lua, 1));
  const bool hasGlobals = !lua_isnone(lua, 4);
  if (luaL_loadbufferx(lua, source.data(), source.size(), luaL_optstring(lua, 2, "=load"), "t") != LUA_OK) {
    Sandbox::of(lua).raiseIfBreached();
    lua_pushnil(lua);
    lua_insert(lua, -2);
    return 2;
  }
  if (hasGlobals) {
    lua_pushvalue(lua, 4);
    lua_setupvalue(lua, -2, 1);
  }
  return 1;
}

int safeSetMetatable(lua_State* lua) {
  if (lua_istable(lua, 2)) {
    Sandbox::of(lua).checkMetatable(2);
  }
  return callOriginal(lua);
}

int safeRawSet(lua_State* lua) {
  lua_settop(lua, 3);
  if (!isReadOnly(lua, 1)) {
    return callOriginal(lua);
  }
  lua_settable(lua, 1);
  return 1;
}

int safeRawGet(lua_State* lua) {
  seeThrough(lua, 1);
  return callOriginal(lua);
}

/// Opens a library under a global name. An entry with no function removes that name.
void openLibrary(lua_State* lua, const char* name, lua_CFunction open, std::initializer_list<luaL_Reg> replacements) {
  lua_pushcfunction(lua, open);
  lua_call(lua, 0, 1);
  for (const luaL_Reg& replacement : replacements) {
    if (replacement.func != nullptr) {
      lua_getfield(lua, -1, replacement.name);
      lua_pushcclosure(lua, replacement.func, 1);
    } else {
      lua_pushnil(lua);
    }
    lua_setfield(lua, -2, replacement.name);
  }
  lua_setglobal(lua, name);
}

} // namespace

void openStandardLibrary(lua_State* lua) {
  openLibrary(lua, LUA_GNAME, luaopen_base,
              {{"collectgarbage", nullptr},
               {"dofile", nullptr},
               {"loadfile", nullptr},
               {"print", nullptr},
               {"warn", nullptr},
               {"load", safeLoad},
               {"pairs", guarded<orderedPairs>},
               {"pcall", safePcall},
               {"rawget", safeRawGet},
               {"rawset", safeRawSet},
               {"setmetatable", safeSetMetatable},
               {"tostring", safeToString},
               {"xpcall", safeXpcall}});
  openLibrary(lua, LUA_MATHLIBNAME, luaopen_math, {{"random", nullptr}, {"randomseed", nullptr}});
  openLibrary(lua, LUA_STRLIBNAME, luaopen_string, {{"dump", nullptr}, {"format", safeFormat}, {"rep", safeRepeat}});
  openLibrary(lua, LUA_TABLIBNAME, luaopen_table, {{"move", safeMove}, {"sort", stableSort}});
  openLibrary(lua, LUA_UTF8LIBNAME, luaopen_utf8, {});

  openSteadyLengths(lua);
  pushOrderedNext(lua);
  lua_setglobal(lua, "next");
  lua_pushnumber(lua, std::numeric_limits<double>::infinity());
  lua_setglobal(lua, "inf");

  lua_pushliteral(lua, "");
  lua_getmetatable(lua, -1);
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
  lua_pop(lua, 2);
}

void pushReadable(lua_State* lua, int index) {
  if (lua_istable(lua, index) && luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) {
    pushText(lua, toText(showValue(lua, index)));
    return;
  }
  if (lua_istable(lua, index)) {
    lua_pop(lua, 1);
  }
  pushWithoutAddress(lua, index);
}

} // namespace devs::script
