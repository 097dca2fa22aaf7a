#include "editing/clipboard.h"

#include "editing/arrivals.h"
#include "editing/lua_text.h"
#include "editing/names.h"
#include "editing/types.h"

#include <algorithm>

namespace devs::gui {

namespace {

std::vector<std::string> typesOf(const std::vector<model::Component>& components) {
  std::vector<std::string> names(components.size());
  std::ranges::transform(components, names.begin(), &model::Component::type);
  return names;
}

/// Wires to a type's own ports are never among them.
std::vector<model::Coupling> couplingsAmong(const std::vector<model::Component>& components,
                                            const std::vector<model::Coupling>& couplings) {
  std::unordered_set<std::string_view> names;
  for (const model::Component& component : components) {
    names.insert(component.name);
  }
  names.erase("");
  std::vector<model::Coupling> among;
  std::ranges::copy_if(couplings, std::back_inserter(among), [&](const model::Coupling& coupling) {
    return names.contains(coupling.from.component) && names.contains(coupling.to.component);
  });
  return among;
}

void addMissingParameters(model::Type& owner, const model::Type& pasted) {
  std::unordered_set<std::string> declared;
  for (const model::Parameter& parameter : owner.parameters) {
    declared.insert(parameter.name);
  }
  for (model::Parameter& parameter : parametersUsed(pasted, pasted.components)) {
    if (!declared.contains(parameter.name)) {
      owner.parameters.push_back(std::move(parameter));
    }
  }
}

std::vector<std::pair<double, double>> spotsOf(const model::Type& type) {
  std::vector<std::pair<double, double>> spots;
  for (const model::Component& component : type.components) {
    if (component.position) {
      spots.emplace_back(component.position->x, component.position->y);
    }
  }
  for (const model::Note& note : type.notes) {
    spots.emplace_back(note.position.x, note.position.y);
  }
  return spots;
}

} // namespace

std::optional<model::Model> copyItems(const model::Model& model, const std::string& owner,
                                      std::span<const model::Id> items) {
  const model::Type& source = typeNamed(model, owner);
  const std::unordered_set<model::Id> chosen(items.begin(), items.end());
  const auto isChosen = [&](const auto& item) { return chosen.contains(item.id); };
  model::Type root{.name = FreshNames::forTypes(model).take("Clipboard")};
  std::ranges::copy_if(source.components, std::back_inserter(root.components), isChosen);
  std::ranges::copy_if(source.notes, std::back_inserter(root.notes), isChosen);
  if (root.components.empty() && root.notes.empty()) {
    return std::nullopt;
  }
  root.couplings = couplingsAmong(root.components, source.couplings);
  root.parameters = parametersUsed(source, root.components);

  model::Model copied{.root = root.name};
  for (const model::Type* type : typesWithin(model, typesOf(root.components))) {
    copied.types.push_back(*type);
  }
  copied.types.push_back(std::move(root));
  return copied;
}

std::vector<model::Id> pasteItems(model::Model& model, const std::string& owner, const model::Model& copied,
                                  model::Point offset) {
  const model::Type* root = copied.findType(copied.root);
  if (root == nullptr || root->script || typeNamed(model, owner).script) {
    return {};
  }
  const std::string ownerName = typeNamed(model, owner).name; // `owner` may lie in the list of types, which grows.
  model::Type pasted = *root;
  pasted.couplings = couplingsAmong(pasted.components, root->couplings);
  const auto typeNames = importTypes(model, typesWithin(copied, typesOf(pasted.components)));
  for (model::Component& component : pasted.components) {
    if (const auto imported = typeNames.find(component.type); imported != typeNames.end()) {
      component.type = imported->second;
    }
  }
  model::Type& target = typeNamed(model, ownerName);
  if (std::ranges::count(typesWithin(model, typesOf(pasted.components)), &target) > 0) {
    throw EditError("This cannot be pasted here: the type '" + ownerName + "' would contain itself.");
  }

  addMissingParameters(target, pasted);
  shiftContents(pasted, offset);
  const auto names = admitComponents(target, pasted.components);
  for (model::Coupling& coupling : pasted.couplings) {
    coupling.from.component = names.at(coupling.from.component);
    coupling.to.component = names.at(coupling.to.component);
  }
  std::vector<model::Id> ids;
  const auto append = [&](auto& from, auto& to) {
    for (auto& item : from) {
      ids.push_back(item.id = model::newId());
      to.push_back(std::move(item));
    }
  };
  append(pasted.components, target.components);
  append(pasted.couplings, target.couplings);
  append(pasted.notes, target.notes);
  return ids;
}

model::Point freeOffset(const model::Type& owner, const model::Model& copied) {
  constexpr double step = 40;
  constexpr int mostSteps = 50;
  const model::Type* root = copied.findType(copied.root);
  auto taken = spotsOf(owner);
  std::ranges::sort(taken);
  const auto spots = spotsOf(root != nullptr ? *root : model::Type{});
  int steps = 0;
  const auto collides = [&](const std::pair<double, double>& spot) {
    return std::ranges::binary_search(taken, std::pair(spot.first + steps * step, spot.second + steps * step));
  };
  while (steps < mostSteps && std::ranges::any_of(spots, collides)) {
    ++steps;
  }
  return {steps * step, steps * step};
}

void removeItems(model::Type& owner, std::span<const model::Id> items) {
  const std::unordered_set<model::Id> chosen(items.begin(), items.end());
  const auto isChosen = [&](const auto& item) { return chosen.contains(item.id); };
  std::unordered_set<std::string> gone;
  for (const model::Component& component : owner.components) {
    if (isChosen(component) && !component.name.empty()) {
      gone.insert(component.name);
    }
  }
  std::erase_if(owner.components, isChosen);
  std::erase_if(owner.notes, isChosen);
  for (const model::Component& twin : owner.components) {
    gone.erase(twin.name);
  }
  std::erase_if(owner.couplings, [&](const model::Coupling& coupling) {
    return isChosen(coupling) || gone.contains(coupling.from.component) || gone.contains(coupling.to.component);
  });
}

} // namespace devs::gui
