#include "script/script_type.h"

#include "script/program.h"
#include "script/script_behaviour.h"
#include "script/structure.h"

namespace devs::script {

namespace {

class ScriptType final : public AtomicType {
public:
  ScriptType(Definition definition, const Limits& limits) : definition_(std::move(definition)), limits_(limits) {
    const Program trial(definition_, limits_, std::make_shared<Budget>());
    info_.name = definition_.name;
    for (const Field& parameter : definition_.parameters) {
      info_.parameters.push_back({.name = parameter.name, .defaultValue = parameter.value, .live = true});
    }
    info_.hasConfluent = trial.defines(Function::Confluent);
    info_.confluence =
        definition_.confluence.value_or(info_.hasConfluent ? Confluence::Custom : Confluence::InternalFirst);
    if (info_.confluence == Confluence::Custom && !info_.hasConfluent) {
      trial.sandbox.fail("its confluence is 'custom', but the script has no function confluent", 0);
    }
    info_.hasOpenState = true;
    info_.changesStructure = definition_.usesStructure();
    info_.clock = definition_.clock;
    info_.stateSize = scriptStateSize();
  }

  [[nodiscard]] const TypeInfo& info() const override { return info_; }
  [[nodiscard]] Ports ports(const Parameters& /*parameters*/) const override { return definition_.ports; }
  [[nodiscard]] std::unique_ptr<Behaviour> behaviour(Workspace& workspace) const override {
    return makeScriptBehaviour(definition_, limits_, workspace);
  }

private:
  Definition definition_;
  Limits limits_;
  TypeInfo info_;
};

} // namespace

bool Definition::usesStructure() const {
  return script::usesStructure(source) ||
         std::ranges::any_of(modules, [](const Module& module) { return script::usesStructure(module.source); });
}

std::string syntaxErrorIn(std::string_view source) {
  const std::unique_ptr<lua_State, void (*)(lua_State*)> lua(luaL_newstate(), lua_close);
  if (luaL_loadbufferx(lua.get(), source.data(), source.size(), "=", "t") == LUA_OK) {
    return {};
  }
  const std::string_view message = viewText(lua.get(), -1);
  return std::string(message.substr(message.starts_with(':') ? message.find(' ') + 1 : 0));
}

AtomicTypePtr makeScriptType(Definition definition, const Limits& limits) {
  return std::make_shared<ScriptType>(std::move(definition), limits);
}

} // namespace devs::script
