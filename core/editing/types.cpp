#include "editing/types.h"

#include "editing/names.h"
#include "model/graph.h"
#include "model/json.h"
#include "model/layout.h"
#include "model/modules.h"

#include <algorithm>

namespace devs {

namespace {

using TypePositions = std::unordered_map<std::string_view, model::Graph::Node>;

TypePositions positionsOf(std::span<const model::Type* const> types) {
  TypePositions positions;
  for (model::Graph::Node position = 0; position < types.size(); ++position) {
    positions.emplace(types[position]->name, position);
  }
  return positions;
}

/// An edge from each type to each that it has a component of, and to each module that it uses.
std::vector<model::Graph::Edge> containment(std::span<const model::Type* const> types) {
  const TypePositions positions = positionsOf(types);
  std::vector<model::Graph::Edge> edges;
  for (model::Graph::Node position = 0; position < types.size(); ++position) {
    for (const model::Component& component : types[position]->components) {
      if (const auto part = positions.find(component.type); part != positions.end()) {
        edges.emplace_back(position, part->second);
      }
    }
    for (const std::string& name : model::modulesNamedBy(*types[position])) {
      if (const auto module = positions.find(name); module != positions.end() && types[module->second]->isModule()) {
        edges.emplace_back(position, module->second);
      }
    }
  }
  return edges;
}

model::Type withNewIds(model::Type type) {
  const auto renew = [](auto& items) {
    for (auto& item : items) {
      item.id = model::newId();
    }
  };
  renew(type.components);
  renew(type.couplings);
  renew(type.notes);
  if (type.diagram) {
    renew(type.diagram->phases);
    renew(type.diagram->arrows);
  }
  return type;
}

/// The same for two types that differ only in layout, or in the number that ends their names.
std::string essenceOf(model::Type type) {
  type.name.erase(type.name.find_last_not_of("0123456789") + 1);
  const std::string description = type.description;
  return description + model::writeModel({.types = {model::withoutLayout(std::move(type))}});
}

} // namespace

model::Type& typeNamed(model::Model& model, const std::string& name) {
  return const_cast<model::Type&>(typeNamed(std::as_const(model), name));
}

const model::Type& typeNamed(const model::Model& model, const std::string& name) {
  const model::Type* type = model.findType(name);
  if (type == nullptr) {
    throw EditError("This model defines no type '" + name + "'.");
  }
  return *type;
}

model::Component& componentWithId(model::Type& owner, model::Id id) {
  const auto found = std::ranges::find(owner.components, id, &model::Component::id);
  if (found == owner.components.end()) {
    throw EditError("That component is no longer in '" + owner.name + "'.");
  }
  return *found;
}

bool isNeeded(const model::Model& model, const std::string& type) {
  return type == model.root || useCount(model, type) > 0 ||
         std::ranges::count(model.tests, type, &model::Test::type) > 0;
}

std::size_t useCount(const model::Model& model, const std::string& type) {
  const model::Type* used = model.findType(type);
  const bool isModule = used != nullptr && used->isModule();
  std::ptrdiff_t count = 0;
  for (const model::Type& owner : model.types) {
    count += isModule ? std::ranges::count(model::modulesNamedBy(owner), type)
                      : std::ranges::count(owner.components, type, &model::Component::type);
  }
  return static_cast<std::size_t>(count);
}

std::vector<const model::Type*> typesWithin(const model::Model& model, std::span<const std::string> names) {
  std::vector<const model::Type*> all(model.types.size());
  std::ranges::transform(model.types, all.begin(), [](const model::Type& type) { return &type; });
  const TypePositions positions = positionsOf(all);
  std::vector<model::Graph::Edge> edges = containment(all);
  const auto start = static_cast<model::Graph::Node>(all.size());
  for (const std::string& name : names) {
    if (const auto position = positions.find(name); position != positions.end()) {
      edges.emplace_back(start, position->second);
    }
  }
  std::vector<model::Graph::Node> reached = model::Graph(all.size() + 1, edges).reachableFrom(start);
  std::ranges::sort(reached);
  reached.pop_back();
  std::vector<const model::Type*> types(reached.size());
  std::ranges::transform(reached, types.begin(), [&](model::Graph::Node position) { return all[position]; });
  return types;
}

std::string makeUnique(model::Model& model, const std::string& owner, model::Id component) {
  std::string& typeName = componentWithId(typeNamed(model, owner), component).type;
  const model::Type& original = typeNamed(model, typeName);
  if (useCount(model, typeName) == 1) {
    return typeName;
  }
  model::Type copy = withNewIds(original);
  std::string name = FreshNames::forTypes(model).take(typeName);
  copy.name = name;
  copy.origin.reset();
  typeName = name;
  model.types.insert(model.types.begin() + (&original - model.types.data()) + 1, std::move(copy));
  return name;
}

void followImportedNames(model::Type& type, const std::unordered_map<std::string, std::string>& names) {
  for (model::Component& component : type.components) {
    if (const auto imported = names.find(component.type); imported != names.end()) {
      component.type = imported->second;
    }
  }
  for (const std::string& module : model::modulesNamedBy(type)) {
    if (const auto imported = names.find(module); imported != names.end()) {
      model::renameModuleIn(type, module, imported->second);
    }
  }
}

std::unordered_map<std::string, std::string> importTypes(model::Model& model,
                                                         std::span<const model::Type* const> types) {
  const model::Graph::Walk walk = model::Graph(types.size(), containment(types)).walk();
  if (!walk.cycles.empty()) {
    throw EditError("The type '" + types[walk.cycles.front().front()]->name + "' contains itself.");
  }
  std::unordered_map<std::string, std::unordered_set<std::string>> namesByEssence;
  for (const model::Type& type : model.types) {
    if (!types.empty() && type.name != model.root) {
      namesByEssence[essenceOf(type)].insert(type.name);
    }
  }

  FreshNames fresh = FreshNames::forTypes(model);
  std::unordered_map<std::string, std::string> names;
  for (const model::Graph::Node position : walk.postOrder) {
    model::Type type = withNewIds(*types[position]);
    followImportedNames(type, names);
    std::string& name = names[type.name];
    if (const auto same = namesByEssence.find(essenceOf(type)); same != namesByEssence.end()) {
      name = same->second.contains(type.name) ? type.name : std::ranges::min(same->second);
    } else {
      name = fresh.take(type.name);
      type.name = name;
      model.types.push_back(std::move(type));
    }
  }
  return names;
}

} // namespace devs
