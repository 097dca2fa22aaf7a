#include "canvas/phases.h"

#include "canvas/lettering.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace devs::gui::canvas {
namespace {

constexpr double phaseHeight = 50;
constexpr double widestLabel = 240;

QString codeOf(const Value& value) {
  return QString::fromStdString(value.isText() ? value.text() : toJson(value)).simplified();
}

Node phaseNode(Id id, const std::string& name, const Value& hold) {
  Node node{.id = id,
            .kind = NodeKind::Phase,
            .name = name,
            .type = "phase",
            .summary = hold.isNone() ? "for ever" : "hold " + codeOf(hold).toStdString()};
  const double wanted =
      std::max(7.5 * static_cast<double>(name.size()), 5.4 * static_cast<double>(node.summary.size())) + 30;
  const double width = std::clamp(std::ceil(wanted / (2 * gridStep)) * 2 * gridStep, 100.0, 220.0);
  node.box.setSize({width, phaseHeight});
  node.pins = {{.name = "time-out", .side = Side::Output, .offset = {width / 2 - 10, phaseHeight}},
               {.name = "input", .side = Side::Output, .offset = {width / 2 + 10, phaseHeight}},
               {.name = "", .side = Side::Input, .offset = {width / 2, phaseHeight / 2}, .isWhole = true}};
  return node;
}

/// In a ring, under whatever has a place, so that no arrow runs through a third phase.
void placePhases(Diagram& diagram) {
  const auto count = static_cast<double>(std::ranges::count(diagram.nodes, false, &Node::placed));
  QRectF taken;
  for (const Node& node : diagram.nodes) {
    taken |= node.placed ? node.box : QRectF();
  }
  for (const NoteBox& note : diagram.notes) {
    taken |= note.box;
  }
  const double radius = std::max(150.0, 45 * count);
  const QPointF centre = taken.bottomLeft() + QPointF(1.5 * radius, radius + 100);
  double angle = std::numbers::pi;
  for (Node& node : diagram.nodes) {
    if (!node.placed) {
      node.box.moveTopLeft(snapped(centre + QPointF(1.5 * std::cos(angle), std::sin(angle)) * radius));
      angle += 2 * std::numbers::pi / count;
    }
  }
}

QSizeF labelSizeOf(const QStringList& lines) {
  double width = 0;
  for (const QString& line : lines) {
    width = std::max(width, widthOf(line, Lettering::Caption));
  }
  return {std::min(width + labelNumberWidth + 8, widestLabel), labelLineHeight * static_cast<double>(lines.size()) + 4};
}

/// The part of a cubic curve that lies outside both boxes.
QPolygonF curveBetween(const std::array<QPointF, 4>& controls, const QRectF& from, const QRectF& to) {
  constexpr int pieces = 32;
  const auto at = [&](double share) {
    const double rest = 1 - share;
    return controls[0] * rest * rest * rest + controls[1] * 3 * rest * rest * share +
           controls[2] * 3 * rest * share * share + controls[3] * share * share * share;
  };
  const auto border = [&](const QRectF& box, double inside) {
    double outside = 0.5;
    for (int halving = 0; halving < 16; ++halving) {
      const double middle = (inside + outside) / 2;
      (box.contains(at(middle)) ? inside : outside) = middle;
    }
    return outside;
  };
  const double first = border(from, 0);
  const double last = border(to.adjusted(-2, -2, 2, 2), 1);
  QPolygonF path;
  for (int piece = 0; piece <= pieces; ++piece) {
    path << at(first + (last - first) * piece / pieces);
  }
  return path;
}

QPointF leftOf(QPointF direction) {
  const double length = std::hypot(direction.x(), direction.y());
  return length > 0 ? QPointF(direction.y(), -direction.x()) / length : QPointF(0, -1);
}

/// Through the middle of its label.
void curveThrough(Wire& arrow, const QRectF& from, const QRectF& to, QPointF apex) {
  const QPointF start = from.center();
  const QPointF end = to.center();
  const QPointF lift = (apex - (start + end) / 2) * 4 / 3;
  const double loopWidth = std::max(90.0, 0.8 * std::hypot(lift.x(), lift.y()));
  const QPointF along = arrow.from.node == arrow.to.node ? leftOf(lift) * loopWidth : (end - start) / 3;
  arrow.path = curveBetween({start, start + along + lift, end - along + lift, end}, from, to);
  arrow.labelBox.moveCenter(apex);
  arrow.bounds = arrow.path.boundingRect() | arrow.labelBox;
}

} // namespace

QStringList linesOf(const model::Arrow& arrow) {
  QString trigger =
      arrow.isTimeOut() ? "time-out" : QString::fromStdString(arrow.input) + (arrow.takesBag ? " ? bag" : " ?");
  trigger += arrow.guard.empty() ? "" : "  [" + codeOf(arrow.guard) + ']';
  const bool isUsual = arrow.isTimeOut() || arrow.keepsTimer == (arrow.from == arrow.to);
  QStringList lines{trigger};
  for (const model::Parameter& output : arrow.outputs) {
    lines << QString::fromStdString(output.name) + " ! " + codeOf(output.value);
  }
  if (arrow.actions) {
    lines << QString::fromStdString(*arrow.actions).replace('\n', "; ").simplified();
  }
  if (!isUsual) {
    lines << (arrow.keepsTimer ? "keeps the timer" : "restarts the timer");
  }
  return lines;
}

Diagram buildPhases(const model::Type& type) {
  Diagram diagram{.isOfPhases = true, .nodes = {}, .wires = {}, .notes = {}, .index = {}};
  std::unordered_map<std::string, std::size_t> byName;
  const auto add = [&](auto& items, auto item) {
    diagram.index[item.id] = items.size();
    items.push_back(std::move(item));
  };
  for (const model::Phase& phase : type.diagram->phases) {
    byName.try_emplace(phase.name, diagram.nodes.size());
    add(diagram.nodes, phaseNode(phase.id, phase.name, phase.hold));
    diagram.nodes.back().placed = phase.position.has_value();
    diagram.nodes.back().box.moveTopLeft(withinReach(phase.position.value_or(model::Point())));
  }
  // One that is missing is made up, so that its arrows can be seen and deleted.
  const auto nodeNamed = [&](const std::string& name) {
    if (byName.try_emplace(name, diagram.nodes.size()).second) {
      add(diagram.nodes, phaseNode(terminalId(Side::Input, name), name, {}));
      diagram.nodes.back().loose = true;
    }
    return byName[name];
  };
  for (const model::Arrow& arrow : type.diagram->arrows) {
    const QStringList lines = linesOf(arrow);
    Wire wire{.id = arrow.id,
              .from = {nodeNamed(arrow.from), arrow.isTimeOut() ? TimeOutPin : InputPin},
              .to = {nodeNamed(arrow.to), WholePhase},
              .label = lines.join('\n').toStdString(),
              .labelBox = {{}, labelSizeOf(lines)}};
    if (arrow.bend) {
      wire.bends = {toModel(withinReach(*arrow.bend))};
    }
    add(diagram.wires, std::move(wire));
  }
  for (const model::Note& note : type.notes) {
    add(diagram.notes, boxFor(note));
  }
  placePhases(diagram);
  curveArrows(diagram);
  return diagram;
}

void curveArrows(Diagram& diagram) {
  constexpr double gap = 8;
  using Ends = std::pair<std::size_t, std::size_t>;
  std::map<Ends, int> counts;
  for (const Wire& arrow : diagram.wires) {
    counts[std::minmax(arrow.from.node, arrow.to.node)] += arrow.bends.empty() ? 1 : 0;
  }
  // Arrows between two phases lie side by side, each to the left of its way. Loops go above and below in turn.
  std::map<std::pair<Ends, bool>, double> roomTaken;
  std::vector<int> loops(diagram.nodes.size());
  for (Wire& arrow : diagram.wires) {
    const QRectF& from = diagram.nodes[arrow.from.node].box;
    const QRectF& to = diagram.nodes[arrow.to.node].box;
    const bool isLoop = arrow.from.node == arrow.to.node;
    QPointF apex = (from.center() + to.center()) / 2;
    if (!arrow.bends.empty()) {
      apex = toQt(arrow.bends.front());
    } else if (isLoop || counts[std::minmax(arrow.from.node, arrow.to.node)] > 1) {
      const bool isBelow = isLoop && loops[arrow.from.node]++ % 2 == 1;
      const QPointF side = leftOf(to.center() - from.center()) * (isBelow ? -1 : 1);
      const double extent = std::abs(side.x()) * arrow.labelBox.width() + std::abs(side.y()) * arrow.labelBox.height();
      const Ends ends{arrow.from.node, arrow.to.node};
      double& taken = roomTaken.try_emplace({ends, isBelow}, isLoop ? phaseHeight : gap).first->second;
      apex += side * (taken + extent / 2);
      taken += extent + gap;
    }
    curveThrough(arrow, from, to, apex);
  }
}

} // namespace devs::gui::canvas
