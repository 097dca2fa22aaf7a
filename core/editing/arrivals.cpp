#include "editing/arrivals.h"

#include "editing/names.h"

#include <algorithm>
#include <cmath>

namespace devs {

namespace {

void forEachPoint(model::Type& type, const auto& visit) {
  for (model::Component& component : type.components) {
    if (component.position) {
      visit(*component.position);
    }
  }
  for (model::Coupling& coupling : type.couplings) {
    std::ranges::for_each(coupling.bends, visit);
  }
  std::ranges::for_each(type.notes, visit, &model::Note::position);
  std::ranges::for_each(type.terminals, visit, &model::Terminal::position);
}

} // namespace

std::unordered_map<std::string, std::string> admitComponents(const model::Type& owner,
                                                             std::vector<model::Component>& components) {
  FreshNames fresh = FreshNames::forComponents(owner);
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
    if (name != component.name && !component.streamPath) {
      component.stream = component.stream.value_or(component.name);
    }
    names.emplace(std::exchange(component.name, name), name);
    component.id = model::newId();
  }
  return names;
}

void shiftContents(model::Type& type, model::Point offset) {
  forEachPoint(type, [&](model::Point& point) { point = {point.x + offset.x, point.y + offset.y}; });
}

void makeRoom(model::Type& owner, model::Point around, const std::vector<model::Component>& arriving) {
  model::Point least = around;
  model::Point most = around;
  for (const model::Component& component : arriving) {
    const model::Point point = component.position.value_or(around);
    least = {std::min(least.x, point.x), std::min(least.y, point.y)};
    most = {std::max(most.x, point.x), std::max(most.y, point.y)};
  }
  constexpr double nodeWidth = 160;
  forEachPoint(owner, [&](model::Point& point) {
    if (std::abs(point.x - around.x) >= nodeWidth) {
      point.x += (point.x > around.x ? most.x : least.x) - around.x;
    } else {
      point.y += (point.y > around.y ? most.y : least.y) - around.y;
    }
  });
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

} // namespace devs
