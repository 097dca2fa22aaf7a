#include "script/structure.h"

#include "script/sandbox.h"
#include "script/tokens.h"
#include "script/values.h"

namespace devs::script {
namespace {

Structure currentStructure(lua_State* lua) {
  constexpr std::size_t bytesOfARequest = 256;
  Sandbox& sandbox = Sandbox::of(lua);
  if (sandbox.call.context == nullptr) {
    throw std::invalid_argument(std::string(sandbox.call.function) +
                                " may not change the structure: only the transitions may");
  }
  sandbox.charge(bytesOfARequest);
  return sandbox.call.context->structure();
}

std::string_view nameArgument(lua_State* lua, int argument) {
  luaL_checktype(lua, argument, LUA_TSTRING);
  return viewText(lua, argument);
}

int bindAdd(lua_State* lua) {
  std::size_t bytes = 0;
  const Value parameters = lua_isnoneornil(lua, 2) ? Value::list({}) : takeValue(lua, 2, &bytes);
  Sandbox::of(lua).charge(bytes);
  if (!parameters.isRecord() && parameters != Value::list({})) {
    return luaL_argerror(lua, 2, "parameters go by name, as in { size = 3 }");
  }
  const std::vector<Field> fields = parameters.isRecord() ? parameters.fields() : std::vector<Field>();
  pushText(lua, currentStructure(lua).add(nameArgument(lua, 1), fields));
  return 1;
}

int bindRemove(lua_State* lua) {
  if (lua_gettop(lua) == 0) {
    currentStructure(lua).remove();
  } else {
    currentStructure(lua).remove(nameArgument(lua, 1));
  }
  return 0;
}

int bindCouple(lua_State* lua) {
  currentStructure(lua).couple(nameArgument(lua, 1), nameArgument(lua, 2));
  return 0;
}

int bindDecouple(lua_State* lua) {
  currentStructure(lua).decouple(nameArgument(lua, 1), nameArgument(lua, 2));
  return 0;
}

} // namespace

void openStructure(lua_State* lua) {
  static constexpr luaL_Reg calls[] = {{"add", guarded<bindAdd>},
                                       {"remove", guarded<bindRemove>},
                                       {"couple", guarded<bindCouple>},
                                       {"decouple", guarded<bindDecouple>},
                                       {}};
  lua_newtable(lua);
  luaL_setfuncs(lua, calls, 0);
  lua_setglobal(lua, "structure");
}

bool usesStructure(std::string_view source) {
  const Tokens tokens(source);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].is("structure") && !tokens.isField(at) && !tokens[at + 1].is("=")) {
      return true;
    }
  }
  return false;
}

} // namespace devs::script
