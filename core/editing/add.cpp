#include "editing/add.h"

#include "editing/names.h"
#include "editing/streams.h"
#include "editing/user_library.h"

#include <unordered_map>

namespace devs {

std::unordered_set<std::string_view> holdersOf(const model::Model& model, std::string_view type) {
  std::unordered_map<std::string_view, std::unordered_set<std::string_view>> parents;
  for (const model::Type& parent : model.types) {
    for (const model::Component& component : parent.components) {
      parents[component.type].insert(parent.name);
    }
  }
  std::unordered_set holders{type};
  for (std::vector pending{type}; !pending.empty();) {
    const std::string_view next = pending.back();
    pending.pop_back();
    for (const std::string_view parent : parents[next]) {
      if (holders.insert(parent).second) {
        pending.push_back(parent);
      }
    }
  }
  return holders;
}

std::string admitType(model::Model& model, const std::string& level, const std::string& type) {
  std::string local = type;
  if (type.starts_with('/')) {
    const auto [library, name] = UserLibrary::resolve(type);
    local = library.copyInto(model, name);
  }
  if (holdersOf(model, level).contains(local)) {
    throw std::runtime_error("'" + local + "' cannot go inside '" + level + "': a type cannot contain itself");
  }
  return local;
}

model::Component& addComponent(model::Model& model, const std::string& level, const std::string& type,
                               std::optional<model::Point> position) {
  const std::string local = admitType(model, level, type);
  model::Type* owner = model.findType(level);
  if (owner == nullptr || !owner->isCoupled()) {
    throw std::runtime_error("'" + level + "' is not a coupled type of this model");
  }
  return owner->components.emplace_back(model::Component{
      .name = freshComponentName(*owner, local), .type = local, .stream = freshStream(), .position = position});
}

} // namespace devs
