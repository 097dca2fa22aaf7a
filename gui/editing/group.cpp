#include "editing/addresses.h"
#include "editing/arrivals.h"
#include "editing/grouping.h"
#include "editing/lua_text.h"
#include "editing/names.h"
#include "editing/types.h"

#include <algorithm>
#include <map>

namespace devs::gui {

namespace {

template <class Item>
void moveChosen(std::vector<Item>& from, std::vector<Item>& to, const std::unordered_set<model::Id>& chosen) {
  const auto moved = std::ranges::stable_partition(from, [&](const Item& item) { return !chosen.contains(item.id); });
  std::ranges::move(moved, std::back_inserter(to));
  from.erase(moved.begin(), moved.end());
}

/// A port serves one source, so each old coupling becomes exactly one route and no message is doubled or lost.
void splitCouplings(model::Type& outer, model::Type& inner, const std::string& groupName,
                    const std::unordered_set<std::string>& members) {
  const auto isInside = [&](const model::End& end) {
    return !end.component.empty() && members.contains(end.component);
  };
  FreshNames fresh = FreshNames::forPorts(inner);
  std::map<model::End, std::string> portBySource;
  for (model::Coupling& coupling : std::exchange(outer.couplings, {})) {
    const bool enters = isInside(coupling.to);
    if (enters == isInside(coupling.from)) {
      (enters ? inner : outer).couplings.push_back(std::move(coupling));
      continue;
    }
    const auto [entry, isNew] = portBySource.try_emplace(coupling.from);
    std::string& port = entry->second;
    if (isNew) {
      port =
          (enters ? inner.inputs : inner.outputs).emplace_back(fresh.take((enters ? coupling.to : coupling.from).port));
      (enters ? outer : inner).couplings.push_back({.from = coupling.from, .to = {enters ? groupName : "", port}});
    }
    coupling.from = {enters ? "" : groupName, port};
    coupling.bends.clear();
    (enters ? inner : outer).couplings.push_back(std::move(coupling));
  }
}

} // namespace

model::Id group(model::Model& model, const std::string& owner, std::span<const model::Id> items) {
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

  model::Type inner{.name = FreshNames::forTypes(model).take("Group")};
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
