#include "canvas/lettering.h"
#include "canvas/phases.h"
#include "session/frame.h"

#include <QPainter>

#include <cmath>

namespace devs::gui::canvas {
namespace {

void paintLabel(QPainter& painter, const Wire& arrow, std::size_t number, const QColor& ink, const Look& look) {
  const QRectF& box = arrow.labelBox;
  painter.setPen(QPen(faded(ink, 0.55), 0.8));
  painter.setBrush(look[Role::Node]);
  painter.drawRoundedRect(box, 5, 5);
  QRectF line(box.left() + labelNumberWidth, box.top() + 2, box.width() - labelNumberWidth - 4, labelLineHeight);
  painter.setPen(ink == look[Role::Wire] ? look[Role::MutedText] : ink);
  drawLine(painter, {box.left(), line.top(), labelNumberWidth, labelLineHeight}, QString::number(number),
           Lettering::Badge, Qt::AlignHCenter);
  painter.setPen(look[Role::Text]);
  for (const QString& text : QString::fromStdString(arrow.label).split('\n')) {
    drawLine(painter, line, text, Lettering::Caption);
    line.translate(0, labelLineHeight);
  }
}

} // namespace

void paintPhase(QPainter& painter, const Node& node, const Look& look, const QColor& fill) {
  const QColor accent = node.loose ? look[Role::Error] : seriesColor(1, look.scheme);
  painter.setPen(QPen(accent, 1.4, node.loose ? Qt::DashLine : Qt::SolidLine));
  painter.setBrush(fill);
  painter.drawRoundedRect(node.box, cornerRadius, cornerRadius);
  const QRectF line = node.box.adjusted(8, 6, -8, -24);
  painter.setPen(look[Role::Text]);
  drawLine(painter, line, QString::fromStdString(node.name), Lettering::Name, Qt::AlignHCenter);
  painter.setPen(look[Role::MutedText]);
  drawLine(painter, line.translated(0, 17), QString::fromStdString(node.summary), Lettering::Caption, Qt::AlignHCenter);
  if (look.detail == Detail::Full && !node.loose) {
    paintPin(painter, node.box.topLeft() + node.pins[TimeOutPin].offset, Side::Input, accent, look[Role::Node], 3.8);
    paintPin(painter, node.box.topLeft() + node.pins[InputPin].offset, Side::Input, accent, accent, 3.8);
  }
}

void paintStartMark(QPainter& painter, const Node& first, const Look& look) {
  const QPointF tip(first.box.left() - 2, first.box.center().y());
  const QPointF start = tip - QPointF(startMarkLength - 8, 0);
  paintArrow(painter, QList{start, tip}, false, look[Role::Text], 1.4);
  paintPin(painter, start, Side::Input, look[Role::Text], look[Role::Text], 4);
}

void paintArrow(QPainter& painter, const QPolygonF& path, bool isTimeOut, const QColor& ink, double width) {
  const double head = 7 + width;
  QPolygonF shaft = path;
  while (shaft.size() > 1 && QLineF(shaft.back(), path.back()).length() < head) {
    shaft.removeLast();
  }
  const QLineF last(shaft.back(), path.back());
  const QPointF ahead = last.length() > 0 ? (last.p2() - last.p1()) / last.length() : QPointF(1, 0);
  const QPointF base = path.back() - ahead * head;
  const QPointF aside(-ahead.y() * head / 2, ahead.x() * head / 2);
  QPen pen(ink, width, Qt::SolidLine, Qt::FlatCap);
  if (isTimeOut) {
    pen.setDashPattern({6 / width, 4 / width});
  }
  painter.setPen(pen);
  painter.drawPolyline(shaft << base);
  painter.setPen(Qt::NoPen);
  painter.setBrush(ink);
  painter.drawConvexPolygon(QList{path.back(), base + aside, base - aside});
}

void paintArrow(QPainter& painter, const Diagram& diagram, const Wire& arrow, const QColor& ink, double width,
                const Look& look) {
  paintArrow(painter, arrow.path, arrow.from.pin == TimeOutPin, ink, width);
  if (look.detail != Detail::Boxes) {
    paintLabel(painter, arrow, diagram.index.at(arrow.id) + 1, ink, look);
  }
}

void paintArrows(QPainter& painter, const Diagram& diagram, const Marks& marks, const Look& look) {
  // No curve may cross a label, so those are painted over them all.
  for (const bool labels : {false, true}) {
    for (const Wire& arrow : diagram.wires) {
      if (!look.shows(arrow.bounds) || arrow.id == marks.hidden) {
        continue;
      }
      const auto fault = marks.faults.find(arrow.id);
      const Role unselected = fault != marks.faults.end() ? fault->second.role : Role::Wire;
      const Role role = marks.selected.contains(arrow.id) ? Role::Accent : unselected;
      if (!labels) {
        paintArrow(painter, arrow.path, arrow.from.pin == TimeOutPin, look[role], role == Role::Wire ? 1.4 : 2.2);
        continue;
      }
      paintLabel(painter, arrow, diagram.index.at(arrow.id) + 1, look[role], look);
      if (fault != marks.faults.end()) {
        paintFaultBadge(painter, arrow.labelBox.topLeft(), fault->second.role, look);
      }
      if (marks.breakpoints.contains(arrow.id)) {
        paintPin(painter, arrow.labelBox.topRight(), Side::Output, look[Role::Error], look[Role::Error], 5);
      }
    }
  }
}

void paintPhaseRun(QPainter& painter, const Diagram& diagram, const Frame& frame, const Look& look) {
  if (frame.atomics.empty() || !frame.network) {
    return;
  }
  const Value* counts = frame.contents.find("times_taken");
  for (std::size_t index = 0; counts != nullptr && index < std::min(counts->items().size(), diagram.wires.size());
       ++index) {
    const Wire& arrow = diagram.wires[index];
    if (*frame.contents.find("last_arrow") == Value(index + 1)) {
      paintArrow(painter, diagram, arrow, look[Role::Message], 2.6, look);
    } else if (frame.state == RunState::Finished && counts->items()[index] == 0) {
      paintArrow(painter, diagram, arrow, look[Role::Warning], 2, look);
      paintTag(painter, {arrow.labelBox.center().x(), arrow.labelBox.bottom() + 6}, "never taken", look[Role::Warning],
               look);
    }
  }
  const AtomicView& atomic = frame.atomics.front();
  const auto phase = std::ranges::find(atomic.state, "phase", &Field::name);
  const auto node = phase != atomic.state.end() ? std::ranges::find(diagram.nodes, toText(phase->value), &Node::name)
                                                : diagram.nodes.end();
  if (node != diagram.nodes.end()) {
    paintHalo(painter, *node, look[Role::Message], look);
    paintPhase(painter, *node, look, faded(look[Role::Message], 0.16));
    if (atomic.deadline < tooFar) {
      paintTag(painter, node->box.bottomRight() + QPointF(14, 4),
               "until " + QString::number(frame.network->resolution().units(atomic.deadline), 'g', 7),
               look[Role::Message], look);
    }
  }
}

} // namespace devs::gui::canvas
