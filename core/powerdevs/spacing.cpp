#include "powerdevs/spacing.h"

#include <algorithm>
#include <map>

namespace devs::powerdevs {

void makeRoomForWires(model::Type& type) {
  constexpr double cardAndWire = 220;
  constexpr double cardHeight = 100;
  std::map<double, std::vector<model::Point*>> columns;
  for (model::Component& component : type.components) {
    columns[component.position->x].push_back(&*component.position);
  }
  for (model::Terminal& terminal : type.terminals) {
    columns[terminal.position.x].push_back(&terminal.position);
  }
  for (model::Note& note : type.notes) {
    columns[note.position.x].push_back(&note.position);
  }

  double shift = 0;
  std::map<double, double> rightmostAtHeight;
  for (const auto& [x, points] : columns) {
    for (const model::Point* point : points) {
      const auto end = rightmostAtHeight.lower_bound(point->y + cardHeight);
      for (auto row = rightmostAtHeight.upper_bound(point->y - cardHeight); row != end; ++row) {
        shift = std::max(shift, row->second + cardAndWire - x);
      }
    }
    for (model::Point* point : points) {
      point->x += shift;
      rightmostAtHeight[point->y] = point->x;
    }
  }
}

} // namespace devs::powerdevs
