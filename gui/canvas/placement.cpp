#include "canvas/placement.h"

#include "model/graph.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace devs::gui::canvas {
namespace {

constexpr double columnGap = 70;
constexpr double rowGap = 50;

bool needsPlace(const Node& node) { return !node.placed && !node.isTerminal(); }

/// For each node, the column that puts it to the right of all that feeds it, feedback aside.
std::vector<std::size_t> columnsOf(const Diagram& diagram) {
  std::vector<model::Graph::Edge> edges;
  std::vector<std::vector<std::size_t>> feeders(diagram.nodes.size());
  for (const Wire& wire : diagram.wires) {
    if (needsPlace(diagram.nodes[wire.from.node]) && needsPlace(diagram.nodes[wire.to.node])) {
      edges.emplace_back(wire.from.node, wire.to.node);
      feeders[wire.to.node].push_back(wire.from.node);
    }
  }
  // Counted from 1, so that a feeder that has none yet, and so closes a loop, counts for nothing.
  std::vector<std::size_t> columns(diagram.nodes.size());
  std::vector<model::Graph::Node> order = model::Graph(columns.size(), edges).walk().postOrder;
  std::ranges::reverse(order);
  for (const std::size_t node : order) {
    std::size_t after = 0;
    for (const std::size_t feeder : feeders[node]) {
      after = std::max(after, columns[feeder]);
    }
    columns[node] = after + 1;
  }
  return columns;
}

/// A long chain wraps into bands and a tall column into several, so that the whole stays near a screen's shape.
void placeInColumns(Diagram& diagram, QPointF origin) {
  const std::vector<std::size_t> columnOf = columnsOf(diagram);
  std::map<std::size_t, std::vector<std::size_t>> columns;
  for (std::size_t node = 0; node < columnOf.size(); ++node) {
    if (needsPlace(diagram.nodes[node])) {
      columns[columnOf[node]].push_back(node);
    }
  }
  std::vector<std::optional<PinRef>> feeds(columnOf.size());
  for (const Wire& wire : diagram.wires) {
    if (!feeds[wire.to.node] && columnOf[wire.from.node] < columnOf[wire.to.node]) {
      feeds[wire.to.node] = wire.from;
    }
  }
  const std::size_t most = std::max<std::size_t>(8, static_cast<std::size_t>(2 * std::sqrt(columnOf.size())));
  QRectF band(origin, QSizeF(0, 0));
  std::size_t columnsInBand = 0;
  for (auto& [column, nodes] : columns) {
    // In the order of the pins that feed them, so that their wires do not cross.
    std::ranges::stable_sort(nodes, {},
                             [&](std::size_t node) { return feeds[node] ? diagram.position(*feeds[node]).y() : 0; });
    for (std::size_t first = 0; first < nodes.size(); first += most) {
      if (columnsInBand == most) {
        band = QRectF(QPointF(origin.x(), band.bottom() + 2 * rowGap), QSizeF(0, 0));
        columnsInBand = 0;
      }
      QPointF corner = columnsInBand == 0 ? band.topLeft() : band.topRight() + QPointF(columnGap, 0);
      for (const std::size_t node : std::span(nodes).subspan(first, std::min(most, nodes.size() - first))) {
        QRectF& box = diagram.nodes[node].box;
        box.moveTopLeft(corner);
        corner.setY(box.bottom() + rowGap);
        band |= box;
      }
      ++columnsInBand;
    }
  }
}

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
  placeInColumns(diagram, taken.isNull() ? QPointF() : snapped(taken.bottomLeft() + QPointF(0, rowGap)));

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
