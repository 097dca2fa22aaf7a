#include "editing/arrays.h"

#include "editing/references.h"
#include "editing/types.h"

namespace devs {

void setPattern(model::Coupling& coupling, std::optional<model::Pattern> pattern, std::size_t dimensions) {
  using enum model::Pattern;
  if (pattern == coupling.pattern) {
    return;
  }
  coupling.pattern = pattern;
  coupling.wrap = coupling.wrap && pattern && pattern != Same && pattern != All && pattern != Edges;
  coupling.bothWays = pattern == Edges;
  coupling.edges = pattern == Edges ? Value::list({}) : Value();
  std::vector<Value> step(std::max<std::size_t>(dimensions, 1), 0);
  step.back() = 1;
  coupling.offsets = pattern == Offsets ? Value::list({Value::list(std::move(step))}) : Value();
}

void fitPattern(const model::Type& owner, model::Coupling& coupling) {
  if (!owner.isWholeArray(coupling.from) || !owner.isWholeArray(coupling.to)) {
    setPattern(coupling, std::nullopt, 0);
  } else if (owner.findComponent(coupling.from.component)->dynamic ||
             owner.findComponent(coupling.to.component)->dynamic) {
    setPattern(coupling, model::Pattern::All, 0);
  }
}

void spreadOverStations(model::Type& owner, model::Id coupling) {
  model::Coupling& wire = *std::ranges::find(owner.couplings, coupling, &model::Coupling::id);
  const auto router = std::ranges::find(owner.components, wire.from.component, &model::Component::name);
  const model::Component* stations = owner.findComponent(wire.to.component);
  const auto leavesRouter = [&](const model::Coupling& each) { return each.from.component == wire.from.component; };
  if (router == owner.components.end() || router->type != "queueing.Router" || router->isArray() ||
      !owner.isWholeArray(wire.to) || stations->type != "queueing.Station" || stations->dynamic ||
      stations->sizes().size() != 1 || wire.to.port != "in" ||
      std::ranges::count_if(owner.couplings, leavesRouter) > 1) {
    return;
  }
  std::vector<model::Parameter>& parameters = router->parameters;
  std::erase_if(parameters, [](const model::Parameter& parameter) { return parameter.name == "outputs"; });
  parameters.push_back({"outputs", stations->sizes().front()});
  const auto isGiven = [&](const char* name) {
    return std::ranges::count(parameters, name, &model::Parameter::name) > 0;
  };
  if (!isGiven("rule") && !isGiven("weights")) {
    parameters.push_back({"rule", "shortest_line"});
  }
  wire.from.port = "out#";
  if (std::ranges::count(parameters, model::Parameter{"rule", "shortest_line"}) > 0) {
    owner.couplings.push_back({.from = {stations->name, "load"}, .to = {router->name, "load#"}});
  }
}

Notices setCount(model::Model& model, const std::string& owner, model::Id component, const Value& count, bool dynamic) {
  model::Type& level = typeNamed(model, owner);
  model::Component& changed = componentWithId(level, component);
  const std::size_t oldDimensions = changed.sizes().size();
  Notices notices = removingLostReferences(model, [&] { changed.count = count; });
  changed.dynamic = dynamic && changed.isArray();
  const bool keepsIndices = changed.sizes().size() == oldDimensions;
  if (!keepsIndices && !std::exchange(changed.members, {}).empty()) {
    notices.push_back("The values that members of '" + changed.name + "' had of their own were removed.");
  }
  for (model::Coupling& wire : level.couplings) {
    if (wire.from.component != changed.name && wire.to.component != changed.name) {
      continue;
    }
    const std::optional<model::Pattern> before = wire.pattern;
    for (model::End* end : {&wire.from, &wire.to}) {
      if (end->component == changed.name && !changed.isArray()) {
        end->member.clear();
      }
    }
    fitPattern(level, wire);
    if (before && wire.pattern != before) {
      notices.push_back("The wire from " + formatEnd(wire.from) + " to " + formatEnd(wire.to) + " lost its pattern.");
    }
  }
  return notices;
}

} // namespace devs
