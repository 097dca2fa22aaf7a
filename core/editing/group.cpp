#include "editing/arrivals.h"
#include "editing/grouping.h"
#include "editing/lua_text.h"
#include "editing/names.h"
#include "editing/pool_names.h"
#include "editing/references.h"
#include "editing/types.h"

#include <algorithm>
#include <map>
#include <set>

namespace devs {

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

/// A port of the group would pass every message to every member.
void validateBorder(const model::Type& outer, const std::unordered_set<std::string>& members) {
  if (std::ranges::none_of(outer.components, &model::Component::isArray)) {
    return;
  }
  for (const model::Coupling& wire : outer.couplings) {
    if (members.contains(wire.from.component) == members.contains(wire.to.component)) {
      continue;
    }
    const int arrays = (outer.isWholeArray(wire.from) ? 1 : 0) + (outer.isWholeArray(wire.to) ? 1 : 0);
    const bool isNumbered = (wire.from.port + wire.to.port).find('#') != std::string::npos;
    if ((arrays == 2 && wire.pattern != model::Pattern::All) || (arrays == 1 && isNumbered)) {
      throw EditError("The wire from '" + formatEnd(wire.from) + "' to '" + formatEnd(wire.to) +
                      "' tells members apart, so it cannot pass through a port. Group both its ends, or neither.");
    }
  }
}

/// A script's `structure` knows only the names of its own level.
void validateCallersKeepSiblings(const model::Model& model, const model::Type& outer,
                                 const std::unordered_set<std::string>& members) {
  std::set<std::pair<std::string_view, bool>> seen;
  for (const model::Component& caller : outer.components) {
    const bool isInside = members.contains(caller.name);
    const model::Type* type = seen.emplace(caller.type, isInside).second ? model.findType(caller.type) : nullptr;
    if (type == nullptr || type->script.value_or("").find("structure") == std::string::npos) {
      continue;
    }
    for (const model::Component& named : outer.components) {
      if (members.contains(named.name) != isInside &&
          renameInStructureCalls(*type->script, named.name, "") != type->script) {
        throw EditError("The script of '" + caller.name + "' names '" + named.name + "'. Group both, or neither.");
      }
    }
  }
}

void validatePoolsStayInSight(const model::Model& model, const model::Type& outer,
                              const std::unordered_set<model::Id>& chosen) {
  for (const model::Component& pool : outer.components) {
    const auto isLeftOut = [&](model::Id user) { return !chosen.contains(user); };
    if (chosen.contains(pool.id) && isPool(pool) &&
        std::ranges::any_of(usersOfPool(model, outer, pool.name), isLeftOut)) {
      throw EditError("Blocks outside the group need the Pool '" + pool.name +
                      "', and would not find it inside. Leave it out of the group.");
    }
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

  validateBorder(outer, members);
  validateCallersKeepSiblings(model, outer, members);
  validatePoolsStayInSight(model, outer, chosen);

  model::Type inner{.name = FreshNames::forTypes(model).take(typeName)};
  model::Component component{
      .name = freshComponentName(outer, inner.name), .type = inner.name, .streamPath = std::vector<std::string>()};
  editReferences(model, [&](Reference& reference) {
    auto& steps = reference.address.steps;
    const auto step = std::ranges::find(reference.types, &outer) - reference.types.begin();
    const model::Component* named =
        step < std::ssize(steps) ? outer.findStep(steps[static_cast<std::size_t>(step)]) : nullptr;
    if (named != nullptr && members.contains(named->name)) {
      steps.insert(steps.begin() + step, {component.name});
    }
    return true;
  });
  moveChosen(outer.components, inner.components, chosen);
  moveChosen(outer.notes, inner.notes, chosen);
  splitCouplings(outer, inner, component.name, members);
  inner.parameters = parametersUsed(outer, inner);
  for (const model::Parameter& parameter : inner.parameters) {
    component.parameters.push_back({parameter.name, '=' + parameter.name});
  }
  component.position = centreOf(inner.components);
  const auto isCovered = [&](const model::Component& other) {
    constexpr model::Point card{170, 110};
    return other.position && component.position && std::abs(other.position->x - component.position->x) < card.x &&
           std::abs(other.position->y - component.position->y) < card.y;
  };
  if (std::ranges::any_of(outer.components, isCovered) && inner.components.front().position) {
    component.position = inner.components.front().position;
  }

  const model::Id id = component.id;
  outer.components.insert(outer.components.begin() + firstPosition, std::move(component));
  model.types.insert(model.types.begin() + (&outer - model.types.data()), std::move(inner));
  return id;
}

} // namespace devs
