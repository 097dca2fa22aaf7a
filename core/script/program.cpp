#include "script/program.h"

#include "script/read_only.h"

namespace devs::script {

namespace {

/// Sets what an assignment through the read-only table at `view` does to the value on top of the stack.
void setAssignment(lua_State* lua, int view) {
  lua_getmetatable(lua, view);
  lua_insert(lua, -2);
  lua_setfield(lua, -2, "__newindex");
  lua_pop(lua, 1);
}

} // namespace

Program::Program(const Definition& definition, const Limits& limits, std::shared_ptr<Budget> budget)
    : sandbox("type '" + definition.name + "'", limits, std::move(budget)) {
  lua_State* lua = sandbox.lua();
  sandbox.protect([&] {
    openBindings(lua, definition.ports, requests);
    // The script sees its globals through a view, which lets assignments through while the top level runs.
    lua_pushglobaltable(lua);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 1);
    makeReadOnly(lua);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, 1, LUA_GNAME);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    lua_pop(lua, 1);
    sandbox.compile(definition.source);
  });
  sandbox.run(0, 0);
  sandbox.protect([&] {
    lua_pushglobaltable(lua);
    pushRefusal(lua, "cannot assign to the global '%s' inside a function: keep state in s, or declare it local");
    setAssignment(lua, 1);
    seeThrough(lua, 1);
    pushFunctions(1);
    pushBag(lua, definition.ports);
    constants = Constants(lua, 1);
    lua_remove(lua, 1);
  });
  if (lua_checkstack(lua, LUA_MINSTACK) == 0) {
    throw std::bad_alloc();
  }
}

void Program::pushFunctions(int globals) {
  lua_State* lua = sandbox.lua();
  for (std::size_t function = 0; function < functionNames.size(); ++function) {
    const int type = lua_getfield(lua, globals, functionNames[function]);
    if (type == LUA_TFUNCTION) {
      lua_Debug info;
      lua_pushvalue(lua, -1);
      lua_getinfo(lua, ">S", &info);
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
