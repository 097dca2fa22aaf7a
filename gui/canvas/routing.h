#pragma once

#include "canvas/diagram.h"

namespace devs::gui::canvas {

/// Up to this many wires, each keeps clear of all nodes and of other wires. Above, only of its own two nodes.
inline constexpr std::size_t thoroughRoutingLimit = 500;

/// Gives every wire its path.
void routeWires(Diagram& diagram);
/// Does the same where that is quick. In a larger diagram, it routes only the wires that `moved` accepts.
void rerouteWires(Diagram& diagram, const std::function<bool(const Wire&)>& moved);

/// One end of a wire.
struct Anchor {
  QPointF point;
  /// 1 if the wire lies to the right of the point, -1 if to the left.
  int facing;
  QRectF box;
};
Anchor anchorAt(const Diagram& diagram, PinRef pin);
/// A path that keeps clear of the two ends' own boxes.
QPolygonF quickRoute(const Anchor& from, const Anchor& to);

/// The bends that give `path` with one segment moved sideways to pass through `point`.
std::vector<model::Point> bendsAfterDragging(const QPolygonF& path, qsizetype segment, QPointF point);

double lengthOf(const QPolygonF& path);
/// The point at a fraction, from 0 to 1, of the way along.
QPointF pointAlong(const QPolygonF& path, double fraction);

} // namespace devs::gui::canvas
