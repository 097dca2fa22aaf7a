#include "editing/clipboard.h"

#include "editing/arrivals.h"
#include "editing/diagram_edits.h"
#include "editing/lua_text.h"
#include "editing/names.h"
#include "editing/streams.h"
#include "editing/types.h"
#include "model/modules.h"

#include <algorithm>
#include <cmath>

namespace devs {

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

void addMissingParameters(model::Type& owner, model::Type& pasted) {
  std::unordered_set<std::string> declared;
  for (const model::Parameter& parameter : owner.parameters) {
    declared.insert(parameter.name);
  }
  for (model::Parameter& parameter : parametersUsed(pasted, pasted)) {
    if (!declared.contains(parameter.name)) {
      owner.parameters.push_back(std::move(parameter));
    }
  }
}

struct Box {
  model::Point least;
  model::Point most;
};

std::vector<Box> boxesOf(const model::Type& type, const SizeOf& sizeOf) {
  std::vector<Box> boxes;
  const auto add = [&](model::Point corner, model::Point size) {
    boxes.push_back({corner, {corner.x + size.x, corner.y + size.y}});
  };
  for (const model::Component& component : type.components) {
    if (component.position) {
      add(*component.position, sizeOf(component));
    }
  }
  constexpr model::Point usualPhase{160, 120};
  for (const model::Phase& phase : type.diagram ? std::span(type.diagram->phases) : std::span<const model::Phase>()) {
    add(phase.position.value_or(model::Point()), usualPhase);
  }
  constexpr model::Point usualNote{280, 60};
  for (const model::Note& note : type.notes) {
    add(note.position, {note.width.value_or(usualNote.x), usualNote.y});
  }
  return boxes;
}

} // namespace

std::optional<model::Model> copyItems(const model::Model& model, const std::string& owner,
                                      std::span<const model::Id> items) {
  const model::Type& source = typeNamed(model, owner);
  if (source.isDiagram()) {
    model::Model copied{.root = source.name, .types = {copyFromDiagram(source, items)}};
    for (const model::Type* module : typesWithin(model, model::modulesNamedBy(copied.types.front()))) {
      if (module->isModule()) {
        copied.types.push_back(*module);
      }
    }
    return copied;
  }
  const std::unordered_set<model::Id> chosen(items.begin(), items.end());
  const auto isChosen = [&](const auto& item) { return chosen.contains(item.id); };
  model::Type root{.name = FreshNames::forTypes(model).take("Clipboard")};
  std::ranges::copy_if(source.components, std::back_inserter(root.components), isChosen);
  std::ranges::copy_if(source.notes, std::back_inserter(root.notes), isChosen);
  if (root.components.empty() && root.notes.empty()) {
    return std::nullopt;
  }
  root.couplings = couplingsAmong(root.components, source.couplings);
  root.parameters = parametersUsed(source, root);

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
  if (root != nullptr && root->isDiagram() != typeNamed(model, owner).isDiagram()) {
    throw EditError("Phases go in a state diagram, and components in a coupled type.");
  }
  if (root != nullptr && root->isDiagram()) {
    const std::string target = typeNamed(model, owner).name; // `owner` may lie in the list of types, which grows.
    std::vector<const model::Type*> modules = typesWithin(copied, {&copied.root, 1});
    std::erase(modules, root);
    model::Type phases = *root;
    followImportedNames(phases, importTypes(model, modules));
    return pasteIntoDiagram(typeNamed(model, target), std::move(phases), offset);
  }
  if (root == nullptr || !root->isCoupled() || !typeNamed(model, owner).isCoupled()) {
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
  for (model::Component& component : pasted.components) {
    component.stream = freshStream();
    component.streamPath.reset();
  }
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

model::Point freeOffset(const model::Type& owner, const model::Model& copied, const SizeOf& sizeOf) {
  constexpr double gap = 30;
  constexpr double grid = 10;
  const model::Type* root = copied.findType(copied.root);
  const std::vector<Box> arriving = root != nullptr ? boxesOf(*root, sizeOf) : std::vector<Box>();
  if (arriving.empty()) {
    return {};
  }
  Box all = arriving.front();
  for (const auto& [least, most] : arriving) {
    all.least = {std::min(all.least.x, least.x), std::min(all.least.y, least.y)};
    all.most = {std::max(all.most.x, most.x), std::max(all.most.y, most.y)};
  }
  std::vector<Box> taken = boxesOf(owner, sizeOf);
  std::erase_if(taken, [&](const Box& box) { return box.most.x <= all.least.x || box.least.x >= all.most.x; });
  const auto isCovered = [&](const Box& box) { return box.least.y < all.most.y && box.most.y > all.least.y; };
  if (std::ranges::none_of(taken, isCovered)) {
    return {};
  }
  std::ranges::sort(taken, {}, [](const Box& box) { return box.least.y; });
  double down = 0;
  for (const Box& box : taken) {
    if (box.least.y < all.most.y + down + gap) {
      down = std::max(down, std::ceil((box.most.y + gap - all.least.y) / grid) * grid);
    }
  }
  return {0, down};
}

} // namespace devs
