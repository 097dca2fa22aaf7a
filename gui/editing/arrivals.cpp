#include "editing/arrivals.h"

#include "editing/names.h"

#include <cmath>

namespace devs::gui {

std::unordered_map<std::string, std::string> admitComponents(const model::Type& owner,
                                                             std::vector<model::Component>& components) {
  FreshNames fresh = FreshNames::forComponents(owner);
  for (model::Component& component : components) {
    if (component.stream && fresh.isTaken(*component.stream)) {
      component.stream.reset();
    }
  }
  // Names that are free are claimed first, so that a fresh one does not push them aside.
  std::vector<bool> keepsName;
  for (const model::Component& component : components) {
    keepsName.push_back(model::isName(component.name) && !fresh.isTaken(component.name));
    fresh.reserve(component.name);
  }
  for (const model::Component& component : components) {
    fresh.reserve(component.stream.value_or(component.name));
  }
  std::unordered_map<std::string, std::string> names;
  for (std::size_t index = 0; model::Component & component : components) {
    const std::string name = keepsName[index++] ? component.name : fresh.take(component.name);
    names.emplace(std::exchange(component.name, name), name);
    component.id = model::newId();
  }
  return names;
}

void shiftContents(model::Type& type, model::Point offset) {
  const auto shift = [&](model::Point& point) { point = {point.x + offset.x, point.y + offset.y}; };
  for (model::Component& component : type.components) {
    if (component.position) {
      shift(*component.position);
    }
  }
  for (model::Coupling& coupling : type.couplings) {
    for (model::Point& bend : coupling.bends) {
      shift(bend);
    }
  }
  for (model::Note& note : type.notes) {
    shift(note.position);
  }
}

std::optional<model::Point> centreOf(const std::vector<model::Component>& components) {
  constexpr double grid = 20;
  model::Point sum;
  double count = 0;
  for (const model::Component& component : components) {
    if (component.position) {
      sum = {sum.x + component.position->x, sum.y + component.position->y};
      ++count;
    }
  }
  if (count == 0) {
    return std::nullopt;
  }
  return model::Point{std::round(sum.x / count / grid) * grid, std::round(sum.y / count / grid) * grid};
}

} // namespace devs::gui
