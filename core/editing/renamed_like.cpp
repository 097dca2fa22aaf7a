#include "editing/renamed_like.h"

#include "editing/diagram_edits.h"
#include "editing/rename.h"
#include "editing/types.h"
#include "model/json.h"
#include "model/layout.h"

#include <algorithm>

namespace devs {
namespace {

/// Renaming leaves each thing at its place in its list.
template <class Item> std::vector<std::string> namesInOrder(const std::vector<Item>& items) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), &Item::name);
  return names;
}

std::vector<std::string> usedTypeNames(const model::Model& model) {
  std::vector<std::string> names;
  for (const model::Type* type : typesWithin(model, {&model.root, 1})) {
    names.insert(names.end(), type->name);
  }
  return names;
}

/// By way of spare names, since two may have changed places.
void adoptNames(const std::vector<std::string>& from, const std::vector<std::string>& to,
                const std::function<void(std::size_t, const std::string&, const std::string&)>& rename) {
  constexpr std::size_t mostRenamed = 200;
  std::vector<std::size_t> changed;
  for (std::size_t index = 0; index < std::min(from.size(), to.size()); ++index) {
    changed.insert(changed.end(), from[index] != to[index] ? 1 : 0, index);
  }
  if (from.size() != to.size() || changed.size() > mostRenamed) {
    throw EditError("It is not the same model.");
  }
  const auto spare = [](std::size_t index) { return "on_its_way_" + std::to_string(index); };
  for (const std::size_t index : changed) {
    rename(index, from[index], spare(index));
  }
  for (const std::size_t index : changed) {
    rename(index, spare(index), to[index]);
  }
}

void adoptPartNames(model::Model& model, const model::Type& like) {
  const model::Type& type = typeNamed(model, like.name);
  adoptNames(namesInOrder(type.components), namesInOrder(like.components),
             [&](std::size_t index, const std::string& /*from*/, const std::string& to) {
               renameComponent(model, like.name, type.components[index].id, to);
             });
  // A script's text does not follow a rename, so its names are part of what it does.
  for (const Side side : type.script ? std::vector<Side>() : std::vector{Side::Input, Side::Output, Side::Parameter}) {
    adoptNames(type.portNames(side), like.portNames(side),
               [&](std::size_t /*index*/, const std::string& from, const std::string& to) {
                 renamePort(model, like.name, side, from, to);
               });
  }
  if (type.diagram && like.diagram) {
    adoptNames(namesInOrder(type.diagram->variables), namesInOrder(like.diagram->variables),
               [&](std::size_t index, const std::string& /*from*/, const std::string& to) {
                 renameVariable(model, like.name, index, to);
               });
    adoptNames(namesInOrder(type.diagram->phases), namesInOrder(like.diagram->phases),
               [&](std::size_t index, const std::string& /*from*/, const std::string& to) {
                 renamePhase(model, like.name, type.diagram->phases[index].id, to);
               });
  }
}

void dropUnusedTypes(model::Model& model) {
  const std::vector<std::string> used = usedTypeNames(model);
  std::erase_if(model.types, [&](const model::Type& type) { return std::ranges::count(used, type.name) == 0; });
}

std::string behaviourOf(const model::Model& model) {
  model::Model bare = model::withoutLayout(model);
  bare.simulation.warmup.reset();
  dropUnusedTypes(bare);
  return model::writeModel(bare);
}

} // namespace

std::optional<model::Model> renamedLike(model::Model earlier, const model::Model& now) {
  try {
    dropUnusedTypes(earlier);
    const std::vector<std::string> names = usedTypeNames(now);
    adoptNames(
        namesInOrder(earlier.types), names,
        [&](std::size_t /*index*/, const std::string& from, const std::string& to) { renameType(earlier, from, to); });
    for (const std::string& name : names) {
      adoptPartNames(earlier, typeNamed(now, name));
    }
  } catch (const EditError&) {
    return std::nullopt;
  }
  return behaviourOf(earlier) == behaviourOf(now) ? std::optional(std::move(earlier)) : std::nullopt;
}

} // namespace devs
