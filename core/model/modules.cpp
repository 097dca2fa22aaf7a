#include "model/modules.h"

#include "model/definitions.h"
#include "script/scopes.h"

#include <algorithm>
#include <ranges>

namespace devs::model {
namespace {

/// As views into the code.
std::vector<std::string_view> moduleNamesIn(std::string_view code, bool mayBeBare) {
  if (!mayBeBare && code.find("require") == std::string_view::npos) {
    return {};
  }
  const script::Scopes scopes(code);
  const script::Tokens& tokens = scopes.tokens();
  std::vector<std::string_view> names;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const script::Token& argument = tokens[tokens[at + 1].is("(") ? at + 2 : at + 1];
    if (scopes.isGlobal(at, "require") && argument.isText()) {
      names.push_back(argument.content());
    } else if (mayBeBare && scopes.isGlobal(at, tokens[at].text) && !tokens[at + 1].is("(")) {
      names.push_back(tokens[at].text);
    }
  }
  return names;
}

void forEachModuleName(Type& type, const std::function<void(std::string& code, std::string_view name)>& visit) {
  const auto isVariable = [&](std::string_view name) {
    return type.diagram && std::ranges::count(type.diagram->variables, name, &Parameter::name) +
                                   std::ranges::count(type.parameters, name, &Parameter::name) >
                               0;
  };
  forEachCode(type, [&](std::string& code) {
    const std::vector<std::string_view> names = moduleNamesIn(code, !type.script || &code != &*type.script);
    std::vector<std::pair<std::size_t, std::size_t>> spans;
    for (const std::string_view name : names) {
      if (!isVariable(name)) {
        spans.emplace_back(name.data() - code.data(), name.size());
      }
    }
    // From the last, so that `visit` may change the length.
    for (const auto& [start, length] : std::views::reverse(spans)) {
      visit(code, std::string_view(code).substr(start, length));
    }
  });
}

void addModules(const Model& model, const Type& user, std::vector<std::string_view>& trail,
                std::vector<const Type*>& order) {
  constexpr std::size_t deepest = 200;
  trail.push_back(user.name);
  for (const std::string& name : modulesNamedBy(user)) {
    const Type* module = model.findType(name);
    if (module == nullptr || !module->isModule() || std::ranges::count(order, module) > 0) {
      continue;
    }
    if (const auto first = std::ranges::find(trail, name); first != trail.end()) {
      throw std::invalid_argument("the module " + quote(name) +
                                  " requires itself: " + formatCycle({first, trail.end()}));
    }
    if (trail.size() > deepest) {
      throw std::invalid_argument("modules require one another more than " + std::to_string(deepest) + " deep");
    }
    addModules(model, *module, trail, order);
    order.push_back(module);
  }
  trail.pop_back();
}

} // namespace

void forEachCode(Type& type, const std::function<void(std::string&)>& visit) {
  const auto visitValue = [&](Value& value) {
    if (value.isText()) {
      std::string code = value.text();
      visit(code);
      value = code;
    }
  };
  visit(type.invariant);
  if (type.script) {
    visit(*type.script);
  }
  if (!type.diagram) {
    return;
  }
  std::ranges::for_each(type.diagram->variables, visitValue, &Parameter::value);
  std::ranges::for_each(type.diagram->phases, visitValue, &Phase::hold);
  for (Arrow& arrow : type.diagram->arrows) {
    visit(arrow.guard);
    std::ranges::for_each(arrow.outputs, visitValue, &Parameter::value);
    if (arrow.actions) {
      visit(*arrow.actions);
    }
  }
}

std::vector<std::string> modulesNamedBy(const Type& type) {
  std::vector<std::string> names;
  if (!type.isCoupled()) {
    Type copy = type;
    forEachModuleName(copy, [&](std::string& /*code*/, std::string_view name) { names.emplace_back(name); });
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

std::vector<const Type*> modulesFor(const Model& model, const Type& type) {
  std::vector<std::string_view> trail;
  std::vector<const Type*> order;
  addModules(model, type, trail, order);
  return order;
}

void renameModuleIn(Type& type, const std::string& from, const std::string& to) {
  forEachModuleName(type, [&](std::string& code, std::string_view name) {
    if (name == from) {
      code.replace(static_cast<std::size_t>(name.data() - code.data()), name.size(), to);
    }
  });
}

} // namespace devs::model
