#include "editing/addresses.h"
#include "editing/arrivals.h"
#include "editing/grouping.h"
#include "editing/lua_text.h"
#include "editing/names.h"
#include "editing/types.h"

#include <algorithm>
#include <map>
#include <set>

namespace devs::gui {

namespace {

template <class Item>
void moveChosen(std::vector<Item>& from, std::vector<Item>& to, const std::unordered_set<model::Id>& chosen) {
  const auto moved = std::ranges::stable_partition(from, [&](const Item& item) { return !chosen.contains(item.id); });
  std::ranges::move(moved, std::back_inserter(to));
  from.erase(moved.begin(), moved.end());
}

/// Sources share a port only if they have the same targets across the border, so each old coupling becomes exactly
/// one route and no message is doubled or lost.
void splitCouplings(model::Type& outer, model::Type& inner, const std::string& groupName,
                    const std::unordered_set<std::string>& members) {
  const auto isInside = [&](const model::End& end) {
    return !end.component.empty() && members.contains(end.component);
  };
  using Targets = std::set<model::End>;
  std::map<model::End, Targets> targetsBySource;
  std::vector<model::End> sources;
  for (model::Coupling& coupling : std::exchange(outer.couplings, {})) {
    if (isInside(coupling.from) == isInside(coupling.to)) {
      (isInside(coupling.from) ? inner : outer).couplings.push_back(std::move(coupling));
      continue;
    }
    Targets& targets = targetsBySource[coupling.from];
    if (targets.empty()) {
      sources.push_back(coupling.from);
    }
    targets.insert(coupling.to);
  }

  FreshNames fresh = FreshNames::forPorts(inner);
  std::map<Targets, std::string> portByTargets;
  for (const model::End& source : sources) {
    const bool enters = !isInside(source);
    const auto [entry, isNew] = portByTargets.try_emplace(std::move(targetsBySource[source]));
    auto& [targets, port] = *entry;
    if (isNew) {
      port = fresh.take(enters ? targets.begin()->port : source.port);
      (enters ? inner.inputs : inner.outputs).push_back(port);
      for (const model::End& target : targets) {
        (enters ? inner : outer).couplings.push_back({.from = {enters ? "" : groupName, port}, .to = target});
      }
    }
    (enters ? outer : inner).couplings.push_back({.from = source, .to = {enters ? groupName : "", port}});
  }
}

} // namespace

model::Id group(model::Model& model, const std::string& owner, std::span<const model::Id> items,
                const std::string& typeName) {
  model::Type& outer = typeNamed(model, owner);
  const std::unordered_set<model::Id> chosen(items.begin(), items.end());
  std::unordered_set<std::string> members;
  std::ptrdiff_t firstPosition = 0;
  for (const model::Component& component : outer.components) {
    if (chosen.contains(component.id)) {
      members.insert(component.name);
    }
    firstPosition += members.empty() ? 1 : 0;
  }
  if (members.empty()) {
    return 0;
  }

  model::Type inner{.name = FreshNames::forTypes(model).take(typeName)};
  model::Component component{.name = freshComponentName(outer, inner.name), .type = inner.name};
  editAddresses(model, [&](Address& address) {
    const auto step = std::ranges::find(address.types, &outer) - address.types.begin();
    if (step < std::ssize(address.path) && members.contains(address.path[static_cast<std::size_t>(step)])) {
      address.path.insert(address.path.begin() + step, component.name);
    }
    return true;
  });
  moveChosen(outer.components, inner.components, chosen);
  moveChosen(outer.notes, inner.notes, chosen);
  inner.parameters = parametersUsed(outer, inner.components);
  for (const model::Parameter& parameter : inner.parameters) {
    component.parameters.push_back({parameter.name, '=' + parameter.name});
  }
  splitCouplings(outer, inner, component.name, members);
  component.position = centreOf(inner.components);

  const model::Id id = component.id;
  outer.components.insert(outer.components.begin() + firstPosition, std::move(component));
  model.types.insert(model.types.begin() + (&outer - model.types.data()), std::move(inner));
  return id;
}

} // namespace devs::gui
