#include "canvas/placement.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace devs::gui::canvas {
namespace {

constexpr double columnGap = 70;
constexpr double rowGap = 50;

/// Arranges the unplaced components in columns, so that every wire but a feedback runs from left to right.
class Layering {
public:
  explicit Layering(Diagram& diagram)
      : diagram_(diagram), leaving_(diagram.nodes.size()), entering_(diagram.nodes.size()),
        column_(diagram.nodes.size()) {
    for (const Wire& wire : diagram.wires) {
      if (takesPart(wire.from.node) && takesPart(wire.to.node) && wire.from.node != wire.to.node) {
        leaving_[wire.from.node].push_back(&wire);
        entering_[wire.to.node].push_back(&wire);
      }
    }
  }

  void place(QPointF origin) {
    const std::vector<std::size_t> order = flowOrder();
    // A long chain wraps into bands and a tall column into several, so that the whole stays near a screen's shape.
    const auto side = static_cast<std::size_t>(std::sqrt(order.size()));
    const std::size_t perBand = std::max<std::size_t>(8, 2 * side);
    const std::size_t perColumn = std::max<std::size_t>(8, 3 * side / 2);
    QPointF corner = origin;
    double bottom = origin.y();
    std::size_t inBand = 0;
    for (std::vector<std::size_t>& column : columns(order)) {
      std::ranges::stable_sort(column, {}, [&](std::size_t node) { return wantedTop(node).value_or(bottom); });
      for (std::size_t first = 0; first < column.size(); first += perColumn) {
        if (inBand++ == perBand) {
          corner = {origin.x(), bottom + 2 * rowGap};
          inBand = 1;
        }
        const auto part = std::span(column).subspan(first, std::min(perColumn, column.size() - first));
        const QRectF used = stack(part, corner, column.size() <= perColumn);
        corner.setX(used.right() + columnGap);
        bottom = std::max(bottom, used.bottom());
      }
    }
  }

private:
  [[nodiscard]] bool takesPart(std::size_t node) const {
    return !diagram_.nodes[node].placed && !diagram_.nodes[node].isTerminal();
  }

  /// The reverse of the order in which a depth-first walk from the sources finishes with the nodes.
  [[nodiscard]] std::vector<std::size_t> flowOrder() const {
    std::vector<std::size_t> order;
    std::vector<bool> seen(leaving_.size());
    std::vector<std::pair<std::size_t, std::size_t>> trail;
    for (const bool sourcesOnly : {true, false}) {
      for (std::size_t start = 0; start < seen.size(); ++start) {
        if (takesPart(start) && !seen[start] && (!sourcesOnly || entering_[start].empty())) {
          seen[start] = true;
          trail.emplace_back(start, 0);
        }
        while (!trail.empty()) {
          auto& [node, next] = trail.back();
          if (next == leaving_[node].size()) {
            order.push_back(node);
            trail.pop_back();
          } else if (const std::size_t target = leaving_[node][next++]->to.node; !seen[target]) {
            seen[target] = true;
            trail.emplace_back(target, 0);
          }
        }
      }
    }
    std::ranges::reverse(order);
    return order;
  }

  std::vector<std::vector<std::size_t>> columns(const std::vector<std::size_t>& order) {
    std::vector<bool> ranked(column_.size());
    for (const std::size_t node : order) {
      for (const Wire* wire : entering_[node]) {
        if (ranked[wire->from.node]) {
          column_[node] = std::max(column_[node], column_[wire->from.node] + 1);
        }
      }
      ranked[node] = true;
    }
    std::vector<std::vector<std::size_t>> all;
    for (std::size_t node = 0; node < column_.size(); ++node) {
      if (ranked[node]) {
        all.resize(std::max(all.size(), column_[node] + 1));
        all[column_[node]].push_back(node);
      }
    }
    return all;
  }

  /// The top that makes the node's first wire from the column before it straight.
  [[nodiscard]] std::optional<double> wantedTop(std::size_t node) const {
    for (const Wire* wire : entering_[node]) {
      if (column_[wire->from.node] + 1 == column_[node]) {
        return diagram_.position(wire->from).y() - diagram_.pin(wire->to).offset.y();
      }
    }
    return std::nullopt;
  }

  QRectF stack(std::span<const std::size_t> nodes, QPointF corner, bool straighten) {
    QRectF used;
    double top = corner.y();
    for (const std::size_t node : nodes) {
      QRectF& box = diagram_.nodes[node].box;
      box.moveTopLeft({corner.x(), straighten ? std::max(top, wantedTop(node).value_or(top)) : top});
      top = box.bottom() + rowGap;
      used |= box;
    }
    return used;
  }

  Diagram& diagram_;
  std::vector<std::vector<const Wire*>> leaving_;
  std::vector<std::vector<const Wire*>> entering_;
  std::vector<std::size_t> column_;
};

/// Each goes level with the first component that it is wired to, keeping the order of the ports.
void placeTerminals(Diagram& diagram, NodeKind kind, const QRectF& components) {
  const bool inputs = kind == NodeKind::Input;
  std::unordered_map<std::size_t, double> levels;
  for (const Wire& wire : diagram.wires) {
    const PinRef own = inputs ? wire.from : wire.to;
    const PinRef other = inputs ? wire.to : wire.from;
    if (diagram.nodes[own.node].kind == kind && !diagram.nodes[other.node].isTerminal()) {
      levels.try_emplace(own.node, diagram.position(other).y() - rowHeight / 2);
    }
  }
  double top = snapped(components.top());
  for (std::size_t i = 0; i < diagram.nodes.size(); ++i) {
    Node& node = diagram.nodes[i];
    if (node.kind != kind) {
      continue;
    }
    if (!node.placed) {
      const double left = inputs ? components.left() - columnGap - node.box.width() : components.right() + columnGap;
      node.box.moveTopLeft({snapped(left), levels.contains(i) ? std::max(top, levels[i]) : top});
    }
    top = std::max(top, node.box.bottom() + rowHeight);
  }
}

} // namespace

void placeUnplaced(Diagram& diagram) {
  if (std::ranges::all_of(diagram.nodes, &Node::placed)) {
    return;
  }
  QRectF taken;
  for (const Node& node : diagram.nodes) {
    taken |= node.placed ? node.box : QRectF();
  }
  for (const NoteBox& note : diagram.notes) {
    taken |= note.box;
  }
  Layering(diagram).place(taken.isNull() ? QPointF() : snapped(taken.bottomLeft() + QPointF(0, rowGap)));

  QRectF components;
  for (const Node& node : diagram.nodes) {
    components |= node.isTerminal() ? QRectF() : node.box;
  }
  if (components.isNull()) {
    components = {0, 0, 200, 80};
  }
  placeTerminals(diagram, NodeKind::Input, components);
  placeTerminals(diagram, NodeKind::Output, components);
}

QPointF freePlace(const Diagram& diagram, QRectF wanted) {
  std::vector<QRectF> boxes;
  boxes.reserve(diagram.nodes.size() + diagram.notes.size());
  for (const Node& node : diagram.nodes) {
    boxes.push_back(node.box);
  }
  for (const NoteBox& note : diagram.notes) {
    boxes.push_back(note.box);
  }
  std::ranges::sort(boxes, {}, &QRectF::top);
  for (const QRectF& box : boxes) {
    if (box.adjusted(-gridStep, -gridStep, gridStep, gridStep).intersects(wanted)) {
      wanted.moveTop(snapped(box.bottom() + 3 * gridStep));
    }
  }
  return wanted.topLeft();
}

} // namespace devs::gui::canvas
