#include "script/program.h"

#include "script/read_only.h"
#include "script/scopes.h"
#include "script/structure.h"
#include "script/tokens.h"

namespace devs::script {

namespace {

/// Sets what an assignment through the read-only table at `view` does to the value on top of the stack.
void setAssignment(lua_State* lua, int view) {
  lua_getmetatable(lua, view);
  lua_insert(lua, -2);
  lua_setfield(lua, -2, "__newindex");
  lua_pop(lua, 1);
}

/// They are among the globals, so that they become constant with the rest.
constexpr const char* loadedModules = "a module";

int bindRequire(lua_State* lua) {
  const char* name = luaL_checkstring(lua, 1);
  if (lua_getfield(lua, lua_upvalueindex(1), name) == LUA_TNIL) {
    return luaL_error(lua, "there is no module '%s', or its name is not spelt out in quotes after require", name);
  }
  return 1;
}

/// The "sigma" of `function ta(s) return s.sigma end`, if the script has no means to replace that. Otherwise empty.
std::string_view variableReturnedByTa(const Tokens& tokens) {
  const auto count = [&](std::string_view name) { return std::ranges::count(tokens, name, &Token::text); };
  if (count("ta") != 1 || count("_G") + count("_ENV") + count("load") + count("require") > 0) {
    return {};
  }
  const auto start = static_cast<std::size_t>(std::ranges::find(tokens, "ta", &Token::text) - tokens.begin()) - 1;
  const std::string_view state = tokens[start + 3].text;
  const bool takesParameters = tokens[start + 4].is(",") && !tokens[start + 5].is(state);
  const std::size_t close = start + (takesParameters ? 6 : 4);
  const bool matches = tokens[start].is("function") && tokens[close].is(")") && tokens[close + 1].is("return") &&
                       tokens[close + 2].is(state) && tokens[close + 3].is(".") && tokens[close + 5].is("end");
  return matches ? tokens[close + 4].text : std::string_view();
}

} // namespace

Program::Program(const Definition& definition, const Limits& limits, std::shared_ptr<Budget> budget)
    : sandbox("type '" + definition.name + "'", limits, std::move(budget)) {
  lua_State* lua = sandbox.lua();
  sandbox.protect([&] {
    openBindings(lua, definition.ports, requests);
    if (definition.usesStructure()) {
      openStructure(lua);
    }
    if (definition.arrowCount > 0) {
      openArrowReporter(lua, requests);
    }
    // The script sees its globals through a view, which lets assignments through while the top level runs.
    lua_pushglobaltable(lua);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 1);
    makeReadOnly(lua);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, 1, LUA_GNAME);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    lua_pop(lua, 1);
  });
  loadModules(definition.modules);
  sandbox.lineNames = definition.lineNames;
  sandbox.protect([&] {
    if (!definition.invariant.empty()) {
      sandbox.compile("local s, p = ... return " + definition.invariant, "invariant");
      invariant = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    sandbox.compile(definition.source);
  });
  sandbox.run(0, 0);
  std::set<std::string> assigned = Scopes(definition.source).assignedUpvalues();
  for (const Module& module : definition.modules) {
    assigned.merge(Scopes(module.source).assignedUpvalues());
  }
  sandbox.protect([&] {
    lua_pushglobaltable(lua);
    pushRejection(lua, "cannot assign to the global '%s' inside a function: keep state in s, or declare it local");
    setAssignment(lua, 1);
    seeThrough(lua, 1);
    pushFunctions(1);
    pushBag(lua, definition.ports);
    const std::string_view sigma = defines(Function::Ta) ? variableReturnedByTa(Tokens(definition.source)) : "";
    hasSigma_ = !sigma.empty();
    pushText(lua, sigma);
    constants = Constants(lua, 1, assigned);
    lua_remove(lua, 1);
  });
  if (lua_checkstack(lua, LUA_MINSTACK) == 0) {
    throw std::bad_alloc();
  }
  if (definition.isStrictMealy) {
    const auto pointerTo = [lua](Function function) { return lua_topointer(lua, slotOf(function)); };
    sandbox.mealyRoles = {pointerTo(Function::Internal), pointerTo(Function::External), pointerTo(Function::Output)};
  }
}

void Program::loadModules(const std::vector<Module>& modules) {
  lua_State* lua = sandbox.lua();
  if (modules.empty()) {
    return;
  }
  sandbox.protect([&] {
    lua_newtable(lua);
    lua_pushvalue(lua, 1);
    lua_setglobal(lua, loadedModules);
    lua_pushcclosure(lua, bindRequire, 1);
    lua_setglobal(lua, "require");
  });
  for (const Module& module : modules) {
    sandbox.protect([&] { sandbox.compile(module.source, "module '" + module.name + "'"); });
    sandbox.run(0, 1);
    if (lua_isnil(lua, -1)) {
      lua_pushboolean(lua, 1);
      lua_replace(lua, -2);
    }
    const int result = luaL_ref(lua, LUA_REGISTRYINDEX);
    sandbox.protect([&] {
      lua_getglobal(lua, loadedModules);
      lua_rawgeti(lua, LUA_REGISTRYINDEX, result);
      lua_setfield(lua, 1, module.name.c_str());
      lua_pop(lua, 1);
    });
  }
}

void Program::pushFunctions(int globals) {
  lua_State* lua = sandbox.lua();
  for (std::size_t function = 0; function < functionNames.size(); ++function) {
    const int type = lua_getfield(lua, globals, functionNames[function]);
    if (type == LUA_TFUNCTION) {
      lua_Debug info;
      lua_pushvalue(lua, -1);
      lua_getinfo(lua, ">Su", &info);
      mostArguments_[function] = info.isvararg != 0 ? std::numeric_limits<int>::max() : info.nparams;
      lines_[function] = std::max(info.linedefined, 0);
    } else if (type == LUA_TNIL) {
      lines_[function] = -1;
    } else {
      sandbox.fail(std::string(functionNames[function]) + " must be a function, not a " + lua_typename(lua, type), 0);
    }
  }
  // A missing transition does nothing, also when it is `confluent` that calls it.
  for (const Function transition : {Function::Internal, Function::External}) {
    if (defines(Function::Confluent) && !defines(transition)) {
      lua_pushcfunction(lua, [](lua_State*) { return 0; });
      lua_setfield(lua, globals, functionNames[static_cast<int>(transition)]);
    }
  }
}

} // namespace devs::script
