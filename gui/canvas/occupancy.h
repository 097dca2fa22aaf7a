#pragma once

#include "canvas/painting.h"

namespace devs::gui::canvas {

/// An atomic's line and servers, as its variables `waiting`, `busy`, `blocked`, `down` and `present`, `servers` or
/// `units` tell them. So a script that has those is drawn as a Station is.
struct Occupancy {
  static Occupancy of(std::span<const Field> state);
  bool operator==(const Occupancy&) const = default;

  std::int64_t waiting = 0;
  std::int64_t busy = 0;
  std::int64_t blocked = 0;
  std::int64_t down = 0;
  std::int64_t idle = 0;
};

/// Under a card: a dot for each job in line, and a square for each server. They grow as the view zooms out.
void paintOccupancy(QPainter& painter, const QRectF& card, const Occupancy& occupancy, const Look& look);

} // namespace devs::gui::canvas
