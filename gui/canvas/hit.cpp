#include "canvas/hit.h"

#include "canvas/routing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

namespace devs::gui::canvas {
namespace {

bool isWithin(const QRectF& box, QPointF point, double reach) {
  return box.adjusted(-reach, -reach, reach, reach).contains(point);
}

double distanceToSegment(QPointF point, QPointF a, QPointF b) {
  const double squared = QPointF::dotProduct(b - a, b - a);
  const QPointF nearest =
      a + (b - a) * (squared > 0 ? std::clamp(QPointF::dotProduct(point - a, b - a) / squared, 0.0, 1.0) : 0);
  return std::hypot(point.x() - nearest.x(), point.y() - nearest.y());
}

Hit nodeAt(const Diagram& diagram, QPointF point, double reach) {
  // Zoomed far out, a pin's reach would cover its whole node.
  const double pinReach = std::clamp(reach, 9.0, 14.0);
  for (std::size_t i = diagram.nodes.size(); i-- > 0;) {
    const Node& node = diagram.nodes[i];
    if (!isWithin(node.box, point, pinReach)) {
      continue;
    }
    for (std::size_t pin = 0; pin < node.pins.size(); ++pin) {
      const QPointF away = point - diagram.position({i, pin});
      if (!node.pins[pin].spare && !node.pins[pin].isWhole && std::abs(away.x()) <= pinReach &&
          std::abs(away.y()) <= rowHeight / 2) {
        return {.kind = Hit::Kind::Pin, .id = node.id, .pin = {i, pin}};
      }
    }
    if (node.box.contains(point)) {
      return {.kind = Hit::Kind::Node, .id = node.id};
    }
  }
  return {};
}

QString roleOf(const Diagram& diagram, PinRef ref) {
  const Node& node = diagram.nodes[ref.node];
  const QString name = "“" + formatPin(diagram.end(ref)) + "”";
  if (node.isTerminal()) {
    return name + (node.kind == NodeKind::Input ? " brings messages into this level" : " takes messages out of it");
  }
  const Side side = diagram.pin(ref).side;
  if (side == Side::Parameter) {
    return name + " is a parameter";
  }
  return name + (side == Side::Output ? " is an output" : " is an input");
}

} // namespace

Hit wireAt(const Diagram& diagram, QPointF point, double reach, const std::function<bool(Id)>& preferred) {
  Hit best;
  double least = std::numeric_limits<double>::infinity();
  for (const Wire& wire : diagram.wires) {
    if (!isWithin(wire.bounds, point, reach)) {
      continue;
    }
    if (wire.labelBox.contains(point)) {
      return {.kind = Hit::Kind::Wire, .id = wire.id};
    }
    const double handicap = preferred && preferred(wire.id) ? 0 : 1;
    for (qsizetype i = 0; i + 1 < wire.path.size(); ++i) {
      const double distance = distanceToSegment(point, wire.path[i], wire.path[i + 1]);
      if (distance <= reach && distance + handicap < least) {
        least = distance + handicap;
        best = {.kind = Hit::Kind::Wire, .id = wire.id, .segment = i};
      }
    }
  }
  if (const Wire* wire = diagram.wire(best.id)) {
    const double grip = std::min(26.0, lengthOf(wire->path) / 2.5);
    if ((diagram.isOfPhases || best.segment + 2 == wire->path.size()) &&
        (point - wire->path.back()).manhattanLength() <= grip) {
      best.kind = Hit::Kind::WireEnd;
    } else if ((diagram.isOfPhases || best.segment == 0) && (point - wire->path.front()).manhattanLength() <= grip) {
      best.kind = Hit::Kind::WireStart;
    }
  }
  return best;
}

Hit hitAt(const Diagram& diagram, QPointF point, double reach, const std::function<bool(Id)>& preferred) {
  if (const Hit hit = nodeAt(diagram, point, reach); hit.id != 0) {
    return hit;
  }
  if (const Hit hit = wireAt(diagram, point, reach, preferred); hit.id != 0) {
    return hit;
  }
  for (const NoteBox& note : std::views::reverse(diagram.notes)) {
    if (note.box.contains(point)) {
      return {.kind = point.x() > note.box.right() - notePadding ? Hit::Kind::NoteEdge : Hit::Kind::Note,
              .id = note.id};
    }
  }
  return {};
}

std::vector<Id> itemsIn(const Diagram& diagram, const QRectF& area) {
  std::vector<Id> items;
  for (const Node& node : diagram.nodes) {
    if (area.intersects(node.box)) {
      items.push_back(node.id);
    }
  }
  for (const NoteBox& note : diagram.notes) {
    if (area.intersects(note.box)) {
      items.push_back(note.id);
    }
  }
  for (const Wire& wire : diagram.wires) {
    if (area.contains(wire.bounds)) {
      items.push_back(wire.id);
    }
  }
  return items;
}

Id neighbour(const Diagram& diagram, Id from, QPointF direction) {
  const Node* start = diagram.node(from);
  if (!start) {
    return diagram.nodes.empty() ? 0 : diagram.nodes.front().id;
  }
  Id best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (const Node& node : diagram.nodes) {
    const QPointF away = node.box.center() - start->box.center();
    const double ahead = QPointF::dotProduct(away, direction);
    const double aside = (away - direction * ahead).manhattanLength();
    if (ahead > aside / 4 && ahead + 2 * aside < least) {
      least = ahead + 2 * aside;
      best = node.id;
    }
  }
  return best;
}

QString rejection(const Diagram& diagram, PinRef first, PinRef second, Id moved) {
  for (const PinRef ref : {first, second}) {
    if (diagram.pin(ref).undeclared) {
      return "There is no port “" + formatPin(diagram.end(ref)) + "”";
    }
  }
  const bool firstSends = diagram.pin(first).side == Side::Output;
  if (firstSends == (diagram.pin(second).side == Side::Output)) {
    return roleOf(diagram, second) + (firstSends ? ": a wire cannot end there" : ": a wire cannot start there");
  }
  const PinRef from = firstSends ? first : second;
  const PinRef to = firstSends ? second : first;
  const bool exists = std::ranges::any_of(diagram.wires, [&](const Wire& wire) {
    return wire.from == from && wire.to == to && wire.id != moved && wire.label.empty();
  });
  return exists ? QStringLiteral("These ports are coupled already") : QString();
}

std::optional<std::size_t> firstPin(const Node& node, Side side) {
  const auto found =
      std::ranges::find_if(node.pins, [&](const Pin& pin) { return pin.side == side && !pin.undeclared; });
  return found == node.pins.end() ? std::nullopt : std::optional<std::size_t>(found - node.pins.begin());
}

} // namespace devs::gui::canvas
