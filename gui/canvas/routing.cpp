#include "canvas/routing.h"
#include "canvas/phases.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace devs::gui::canvas {
namespace {

/// The straight run that a wire keeps on leaving a pin.
constexpr double stub = 20;
/// Wider below, where a node grows to show its state.
constexpr double laneAbove = 20;
constexpr double laneBelow = 30;

// Costs, in units of length.
constexpr double nodeCost = 2000;
constexpr double overlapCost = 400;
constexpr double crossingCost = 25;
constexpr double detourCost = 60;
constexpr double bundleReward = 12;

bool inLine(QPointF a, QPointF b, QPointF c) {
  return (a.x() == b.x() && b.x() == c.x()) || (a.y() == b.y() && b.y() == c.y());
}

/// Drops the points that are no corner, and with them any part that doubles back.
QPolygonF simplified(const QPolygonF& points) {
  QPolygonF path;
  for (const QPointF point : points) {
    while (path.size() >= 2 && inLine(path[path.size() - 2], path.back(), point)) {
      path.removeLast();
    }
    if (path.isEmpty() || path.back() != point) {
      path << point;
    }
  }
  if (path.size() == 1) {
    path << points.back();
  }
  return path;
}

/// Every automatic route has this shape: across to `x1`, up or down to the lane `y`, along to `x2`, and in.
QPolygonF laneRoute(const Anchor& from, const Anchor& to, double x1, double y, double x2) {
  return simplified(QList<QPointF>{from.point, {x1, from.point.y()}, {x1, y}, {x2, y}, {x2, to.point.y()}, to.point});
}

double beyond(const Anchor& anchor, double distance) { return anchor.point.x() + anchor.facing * distance; }

bool isAhead(const Anchor& anchor, double x, double margin) { return (x - anchor.point.x()) * anchor.facing >= margin; }

/// Where a route of three segments would best turn, if the ends allow one.
std::optional<double> naturalTurn(const Anchor& from, const Anchor& to) {
  if (from.facing == to.facing) {
    if (from.point.y() == to.point.y()) {
      return std::nullopt;
    }
    return isAhead(from, to.point.x(), 0) ? beyond(to, stub) : beyond(from, stub);
  }
  if (!isAhead(from, to.point.x(), from.point.y() == to.point.y() ? 0 : stub)) {
    return std::nullopt;
  }
  return snapped((from.point.x() + to.point.x()) / 2);
}

QPolygonF routeThroughBends(const Anchor& from, const Anchor& to, const std::vector<model::Point>& bends) {
  QPolygonF points{{from.point}};
  if (!isAhead(from, bends.front().x, gridStep)) {
    points << QPointF(beyond(from, stub), from.point.y()) << QPointF(beyond(from, stub), bends.front().y);
  }
  for (const model::Point bend : bends) {
    points << QPointF(bend.x, points.back().y()) << toQt(bend);
  }
  if (!isAhead(to, bends.back().x, gridStep)) {
    points << QPointF(beyond(to, stub), bends.back().y);
  }
  points << QPointF(points.back().x(), to.point.y()) << to.point;
  return simplified(points);
}

/// Picks the cheapest of a few dozen lane routes, given the boxes and the wires that are already there.
class Router {
public:
  explicit Router(const Diagram& diagram) {
    for (const Node& node : diagram.nodes) {
      boxes_.push_back(node.box);
    }
    for (const NoteBox& note : diagram.notes) {
      boxes_.push_back(note.box);
    }
  }

  void occupy(const Wire& wire) {
    for (qsizetype i = 1; i < wire.path.size(); ++i) {
      tracks_.push_back({spanOf(wire.path[i - 1], wire.path[i]), &wire});
    }
  }

  QPolygonF route(const Wire& wire, const Anchor& from, const Anchor& to) {
    wire_ = &wire;
    gatherNearby(from, to);
    Choice best = bestTurn(from, to);
    const double shortest = (to.point - from.point).manhattanLength();
    if (best.cost > shortest + overlapCost / 2) {
      for (const double lane : lanes(from, to)) {
        const Choice choice = bestOnLane(from, to, lane);
        best = choice.cost < best.cost ? choice : best;
      }
    }
    return laneRoute(from, to, best.x1, best.y, best.x2);
  }

private:
  /// A horizontal or vertical segment.
  struct Span {
    bool horizontal;
    double level;
    double low;
    double high;
  };
  struct Track {
    Span span;
    const Wire* wire;
  };
  struct Choice {
    double cost = std::numeric_limits<double>::infinity();
    double x1 = 0;
    double y = 0;
    double x2 = 0;
  };
  static constexpr int stubChoices = 6;

  static Span spanOf(QPointF a, QPointF b) {
    return a.y() == b.y() ? Span{true, a.y(), std::min(a.x(), b.x()), std::max(a.x(), b.x())}
                          : Span{false, a.x(), std::min(a.y(), b.y()), std::max(a.y(), b.y())};
  }

  void gatherNearby(const Anchor& from, const Anchor& to) {
    const double reach = stub + stubChoices * gridStep + gridStep;
    const double left = std::min(from.point.x(), to.point.x()) - reach;
    const double right = std::max(from.point.x(), to.point.x()) + reach;
    nearBoxes_.clear();
    nearTracks_.clear();
    std::ranges::copy_if(boxes_, std::back_inserter(nearBoxes_),
                         [&](const QRectF& box) { return box.right() >= left && box.left() <= right; });
    std::ranges::copy_if(tracks_, std::back_inserter(nearTracks_), [&](const Track& track) {
      const Span& span = track.span;
      return span.horizontal ? span.high >= left && span.low <= right : span.level >= left && span.level <= right;
    });
  }

  static bool cuts(const Span& span, const QRectF& box) {
    constexpr double clearance = 9;
    if (span.horizontal) {
      return span.level > box.top() - clearance && span.level < box.bottom() + 2 * clearance &&
             span.high > box.left() && span.low < box.right();
    }
    return span.level > box.left() - clearance && span.level < box.right() + clearance && span.high > box.top() &&
           span.low < box.bottom();
  }

  [[nodiscard]] double cost(QPointF a, QPointF b) const {
    if (a == b) {
      return 0;
    }
    const Span span = spanOf(a, b);
    double total = span.high - span.low;
    for (const QRectF& box : nearBoxes_) {
      total += cuts(span, box) ? nodeCost : 0;
    }
    bool bundled = false;
    for (const auto& [other, wire] : nearTracks_) {
      // Wires of one port may share a track: the reader can still tell what is joined to what.
      const bool related = wire->from == wire_->from || wire->to == wire_->to;
      if (other.horizontal != span.horizontal) {
        const bool crosses =
            other.level > span.low && other.level < span.high && span.level > other.low && span.level < other.high;
        total += crosses && !related ? crossingCost : 0;
      } else if (std::abs(other.level - span.level) < gridStep / 2 && other.low <= span.high &&
                 span.low <= other.high) {
        bundled = bundled || related;
        total += related ? 0 : overlapCost;
      }
    }
    return total - (bundled ? bundleReward : 0);
  }

  [[nodiscard]] double cost(const Anchor& anchor, double x, double y) const {
    const QPointF corner(x, anchor.point.y());
    return cost(anchor.point, corner) + cost(corner, {x, y});
  }

  [[nodiscard]] Choice bestTurn(const Anchor& from, const Anchor& to) const {
    const std::optional<double> natural = naturalTurn(from, to);
    if (!natural) {
      return {};
    }
    Choice best;
    const auto consider = [&](double x) {
      if (x == *natural || (isAhead(from, x, from.facing == to.facing ? stub : gridStep) && isAhead(to, x, stub))) {
        const double total = cost(from, x, to.point.y()) + cost({x, to.point.y()}, to.point) +
                             std::min(std::abs(x - *natural) / gridStep, bundleReward / 2);
        best = total < best.cost ? Choice{total, x, to.point.y(), x} : best;
      }
    };
    for (int i = 0; i < stubChoices; ++i) {
      consider(*natural + i * gridStep);
      consider(*natural - i * gridStep);
      consider(beyond(from, stub + i * gridStep));
      consider(beyond(to, stub + i * gridStep));
    }
    return best;
  }

  /// The levels just clear of nearby boxes, nearest first.
  [[nodiscard]] std::vector<double> lanes(const Anchor& from, const Anchor& to) const {
    std::set<double> levels;
    for (const QRectF& box : nearBoxes_) {
      for (int i = 0; i < 4; ++i) {
        levels.insert(snapped(box.top() - laneAbove - i * gridStep));
        levels.insert(snapped(box.bottom() + laneBelow + i * gridStep));
      }
    }
    const double left = std::min(beyond(from, stub), beyond(to, stub));
    const double right = std::max(beyond(from, stub), beyond(to, stub));
    std::vector<double> free;
    std::ranges::copy_if(levels, std::back_inserter(free), [&](double level) {
      return std::ranges::none_of(nearBoxes_, [&](const QRectF& box) { return cuts({true, level, left, right}, box); });
    });
    free.push_back(snapped(std::max(from.box.bottom(), to.box.bottom()) + laneBelow));
    const double middle = (from.point.y() + to.point.y()) / 2;
    std::ranges::stable_sort(free, {}, [&](double level) { return std::abs(level - middle); });
    free.resize(std::min<std::size_t>(free.size(), 16));
    return free;
  }

  [[nodiscard]] double bestStub(const Anchor& anchor, double lane, double towards) const {
    double best = 0;
    double least = std::numeric_limits<double>::infinity();
    for (int i = 0; i < stubChoices; ++i) {
      const double x = beyond(anchor, stub + i * gridStep);
      const double total = cost(anchor, x, lane) + std::abs(towards - x) + i;
      if (total < least) {
        least = total;
        best = x;
      }
    }
    return best;
  }

  [[nodiscard]] Choice bestOnLane(const Anchor& from, const Anchor& to, double lane) const {
    const double x1 = bestStub(from, lane, to.point.x());
    const double x2 = bestStub(to, lane, from.point.x());
    // Feedback is expected to run under its nodes, so a lane above has to be clearly better.
    const double bias = lane < std::min(from.box.top(), to.box.top()) ? detourCost : 0;
    return {cost(from, x1, lane) + cost({x1, lane}, {x2, lane}) + cost(to, x2, lane) + detourCost + bias, x1, lane, x2};
  }

  std::vector<QRectF> boxes_;
  std::vector<Track> tracks_;
  const Wire* wire_ = nullptr;
  std::vector<QRectF> nearBoxes_;
  std::vector<Track> nearTracks_;
};

void routeOne(const Diagram& diagram, Wire& wire, Router* router) {
  const Anchor from = anchorAt(diagram, wire.from);
  const Anchor to = anchorAt(diagram, wire.to);
  if (!wire.bends.empty()) {
    wire.path = routeThroughBends(from, to, wire.bends);
  } else {
    wire.path = router ? router->route(wire, from, to) : quickRoute(from, to);
  }
  wire.bounds = wire.path.boundingRect().adjusted(-1, -1, 1, 1);
}

void routeSome(Diagram& diagram, const std::function<bool(const Wire&)>& wanted) {
  if (diagram.wires.size() > thoroughRoutingLimit) {
    for (Wire& wire : diagram.wires) {
      if (wanted(wire)) {
        routeOne(diagram, wire, nullptr);
      }
    }
    return;
  }
  Router router(diagram);
  std::vector<Wire*> waiting;
  for (Wire& wire : diagram.wires) {
    if (wanted(wire)) {
      waiting.push_back(&wire);
    } else {
      router.occupy(wire);
    }
  }
  // Wires with no choice go first, then short ones, which have the least.
  std::ranges::stable_sort(waiting, {}, [&](const Wire* wire) {
    return wire->bends.empty() ? (diagram.position(wire->to) - diagram.position(wire->from)).manhattanLength() : -1;
  });
  for (Wire* wire : waiting) {
    routeOne(diagram, *wire, &router);
    router.occupy(*wire);
  }
}

} // namespace

void routeWires(Diagram& diagram) {
  routeSome(diagram, [](const Wire&) { return true; });
}

void rerouteWires(Diagram& diagram, const std::function<bool(const Wire&)>& moved) {
  constexpr std::size_t wiresInAFrame = 100;
  if (diagram.isOfPhases) {
    curveArrows(diagram);
    return;
  }
  diagram.wires.size() <= wiresInAFrame ? routeWires(diagram) : routeSome(diagram, moved);
}

Anchor anchorAt(const Diagram& diagram, PinRef pin) {
  const Node& node = diagram.nodes[pin.node];
  return {diagram.position(pin), node.facing(diagram.pin(pin)), node.box};
}

QPolygonF quickRoute(const Anchor& from, const Anchor& to) {
  if (const std::optional<double> turn = naturalTurn(from, to)) {
    return laneRoute(from, to, *turn, to.point.y(), *turn);
  }
  const double upper = std::min(from.box.bottom(), to.box.bottom());
  const double lower = std::max(from.box.top(), to.box.top());
  const double lane =
      lower - upper >= 2 * stub ? (upper + lower) / 2 : std::max(from.box.bottom(), to.box.bottom()) + laneBelow;
  return laneRoute(from, to, beyond(from, stub), snapped(lane), beyond(to, stub));
}

std::vector<model::Point> bendsAfterDragging(const QPolygonF& path, qsizetype segment, QPointF point) {
  QPointF first = path[segment];
  QPointF last = path[segment + 1];
  const bool horizontal = first.y() == last.y();
  // A pin stays where it is, so a segment that starts or ends at one leaves a stub behind.
  const double step = std::copysign(std::min(stub, std::abs(last.x() - first.x()) / 3), last.x() - first.x());
  first.rx() += segment == 0 ? step : 0;
  last.rx() -= segment + 2 == path.size() ? step : 0;
  QPolygonF points = path.mid(0, segment + 1);
  points << first << (horizontal ? QPointF(first.x(), point.y()) : QPointF(point.x(), first.y()))
         << (horizontal ? QPointF(last.x(), point.y()) : QPointF(point.x(), last.y())) << last << path.mid(segment + 1);
  points = simplified(points);
  std::vector<model::Point> bends;
  for (qsizetype i = 1; i + 1 < points.size(); ++i) {
    bends.push_back(toModel(points[i]));
  }
  return bends;
}

double lengthOf(const QPolygonF& path) {
  double length = 0;
  for (qsizetype i = 1; i < path.size(); ++i) {
    length += (path[i] - path[i - 1]).manhattanLength();
  }
  return length;
}

QPointF pointAlong(const QPolygonF& path, double fraction) {
  double left = lengthOf(path) * fraction;
  for (qsizetype i = 1; i < path.size(); ++i) {
    const double length = (path[i] - path[i - 1]).manhattanLength();
    if (left < length) {
      return path[i - 1] + (path[i] - path[i - 1]) * (left / length);
    }
    left -= length;
  }
  return path.back();
}

} // namespace devs::gui::canvas
