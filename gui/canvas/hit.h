#pragma once

#include "canvas/diagram.h"

/// What lies where. A plain scan of 15,000 boxes takes well under a millisecond, so there is no index to keep up.
namespace devs::gui::canvas {

struct Hit {
  enum class Kind : std::uint8_t { Nothing, Pin, Node, Wire, WireStart, WireEnd, Note, NoteEdge };

  Kind kind = Kind::Nothing;
  /// For a pin, its node's.
  Id id = 0;
  PinRef pin{};
  qsizetype segment = 0;

  [[nodiscard]] bool isWire() const { return kind == Kind::Wire || kind == Kind::WireStart || kind == Kind::WireEnd; }
  bool operator==(const Hit&) const = default;
};

/// `reach` is how far off a pin or a wire the point may be. Of wires that share a track, a `preferred` one wins.
Hit hitAt(const Diagram& diagram, QPointF point, double reach, const std::function<bool(Id)>& preferred = {});
Hit wireAt(const Diagram& diagram, QPointF point, double reach, const std::function<bool(Id)>& preferred = {});
/// The nodes and notes that touch `area`, and the wires that lie within it.
std::vector<Id> itemsIn(const Diagram& diagram, const QRectF& area);
/// The node that a step in `direction` from the node `from` leads to, or 0.
Id neighbour(const Diagram& diagram, Id from, QPointF direction);

/// Why no wire can join two pins, given in either order; empty if one can. The wire `moved` does not count.
QString rejection(const Diagram& diagram, PinRef first, PinRef second, Id moved = 0);
/// The first pin on that side that the node's type declares.
std::optional<std::size_t> firstPin(const Node& node, Side side);

} // namespace devs::gui::canvas
