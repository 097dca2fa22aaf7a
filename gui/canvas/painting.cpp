#include "canvas/painting.h"

#include "canvas/lettering.h"
#include "canvas/phases.h"
#include "canvas/routing.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>

namespace devs::gui::canvas {
namespace {

constexpr double wireWidth = 1.4;

QPointF unitStep(QPointF from, QPointF to) {
  const double length = (to - from).manhattanLength();
  return length > 0 ? (to - from) / length : QPointF(1, 0);
}

QPainterPath withRoundCorners(const QPolygonF& points) {
  QPainterPath path(points.front());
  for (qsizetype i = 1; i + 1 < points.size(); ++i) {
    const QPointF before = points[i - 1];
    const QPointF corner = points[i];
    const QPointF after = points[i + 1];
    const double radius =
        std::min({cornerRadius, (corner - before).manhattanLength() / 2, (after - corner).manhattanLength() / 2});
    path.lineTo(corner + unitStep(corner, before) * radius);
    path.quadTo(corner, corner + unitStep(corner, after) * radius);
  }
  path.lineTo(points.back());
  return path;
}

/// Filling whole pixels is several times quicker than stroking a line.
void fillSegments(QPainter& painter, const QTransform& toPixels, const QRectF& clip, const QPolygonF& path,
                  const QColor& ink, int pixels) {
  const auto pixel = [&](QPointF point) {
    return toPixels
        .map(
            QPointF(std::clamp(point.x(), clip.left(), clip.right()), std::clamp(point.y(), clip.top(), clip.bottom())))
        .toPoint();
  };
  QPoint last = pixel(path.front());
  for (qsizetype i = 1; i < path.size(); ++i) {
    const QPoint next = pixel(path[i]);
    painter.fillRect(std::min(last.x(), next.x()) - pixels / 2, std::min(last.y(), next.y()) - pixels / 2,
                     std::abs(next.x() - last.x()) + pixels, std::abs(next.y() - last.y()) + pixels, ink);
    last = next;
  }
}

void paintNote(QPainter& painter, const NoteBox& note, bool selected, const Look& look) {
  painter.setPen(selected ? QPen(look[Role::Accent], 2) : QPen(faded(look[Role::Warning], 0.3), 1));
  painter.setBrush(look[Role::Note]);
  painter.drawRoundedRect(note.box, 4, 4);
  if (look.detail != Detail::Boxes) {
    painter.setPen(look[Role::Text]);
    drawNoteText(painter, note.box, note.text);
  }
}

void paintWires(QPainter& painter, const Diagram& diagram, const Marks& marks, const Look& look) {
  const QColor ink = look[Role::Wire];
  std::vector<const Wire*> marked;
  for (const Wire& wire : diagram.wires) {
    if (!look.shows(wire.bounds) || wire.id == marks.hidden) {
      continue;
    }
    if (marks.selected.contains(wire.id) || marks.faults.contains(wire.id)) {
      marked.push_back(&wire);
    } else {
      const bool setsParameter = diagram.pin(wire.to).side == Side::Parameter;
      paintWire(painter, wire.path, ink, wireWidth, look, setsParameter ? Qt::DashLine : Qt::SolidLine);
    }
  }
  for (const Wire* wire : marked) {
    const auto fault = marks.faults.find(wire->id);
    const bool selected = marks.selected.contains(wire->id);
    paintWire(painter, wire->path, look[selected ? Role::Accent : fault->second.role], 2.2, look);
    if (selected && !look.plainWires) {
      for (const model::Point bend : wire->bends) {
        if (wire->path.contains(toQt(bend))) {
          paintPin(painter, toQt(bend), Side::Input, look[Role::Accent], look[Role::Node], 3);
        }
      }
    }
    if (fault != marks.faults.end() && look.detail == Detail::Full) {
      paintFaultBadge(painter, pointAlong(wire->path, wire->label.empty() ? 0.5 : 0.2), fault->second.role, look);
    }
  }
  for (const Wire& wire : diagram.wires) {
    if (!wire.label.empty() && look.detail == Detail::Full && look.shows(wire.bounds) && wire.id != marks.hidden) {
      paintWireLabel(painter, wire, look);
    }
  }
}

} // namespace

void paintWireLabel(QPainter& painter, const Wire& wire, const Look& look) {
  const QString text = QString::fromStdString(wire.label);
  QRectF box(0, 0, widthOf(text, Lettering::Caption) + 12, 15);
  box.moveCenter(pointAlong(wire.path, 0.5));
  painter.setPen(QPen(look[Role::NodeBorder], 0.8));
  painter.setBrush(look[Role::Node]);
  painter.drawRoundedRect(box, 7.5, 7.5);
  painter.setPen(look[Role::Text]);
  drawLine(painter, box, text, Lettering::Caption, Qt::AlignHCenter);
}

Look lookFor(const Diagram& diagram, const QRectF& visible, double scale, bool moving) {
  Look look{.scheme = Theme::instance().scheme(), .scale = scale, .visible = visible};
  const auto nodes = std::ranges::count_if(diagram.nodes, [&](const Node& node) { return look.shows(node.box); });
  const auto wires = std::ranges::count_if(diagram.wires, [&](const Wire& wire) { return look.shows(wire.bounds); });
  if (scale < 0.18 || (moving && nodes > 400)) {
    look.detail = Detail::Boxes;
  } else if (scale < 0.4 || (moving && nodes > 80)) {
    look.detail = Detail::Names;
  }
  look.plainWires = look.detail == Detail::Boxes || wires > (moving ? 200 : 1500);
  return look;
}

void paintGrid(QPainter& painter, const Look& look) {
  double step = 2 * gridStep;
  while (step * look.scale < 13) {
    step *= 2;
  }
  const QTransform toPixels = painter.transform();
  const int dot = step * look.scale < 18 ? 1 : 2;
  const QColor ink = faded(look[Role::Grid], dot == 1 ? 1 : 0.6);
  const QPointF first(std::ceil(look.visible.left() / step) * step, std::ceil(look.visible.top() / step) * step);
  painter.save();
  painter.resetTransform();
  for (int row = 0; row <= look.visible.height() / step; ++row) {
    for (int column = 0; column <= look.visible.width() / step; ++column) {
      const QPoint pixel = toPixels.map(first + QPointF(column, row) * step).toPoint();
      painter.fillRect(pixel.x() - 1, pixel.y() - 1, dot, dot, ink);
    }
  }
  painter.restore();
}

void paintDiagram(QPainter& painter, const Diagram& diagram, const Marks& marks, const Look& look) {
  painter.setRenderHint(QPainter::Antialiasing, look.detail != Detail::Boxes);
  for (const NoteBox& note : diagram.notes) {
    if (look.shows(note.box)) {
      paintNote(painter, note, marks.selected.contains(note.id), look);
    }
  }
  if (!diagram.isOfPhases) {
    paintWires(painter, diagram, marks, look);
  } else if (!diagram.nodes.empty()) {
    paintArrows(painter, diagram, marks, look);
    paintStartMark(painter, diagram.nodes.front(), look);
  }
  for (const Node& node : diagram.nodes) {
    if (!look.shows(node.box)) {
      continue;
    }
    const auto fault = marks.faults.find(node.id);
    if (marks.selected.contains(node.id)) {
      paintHalo(painter, node, look[Role::Accent], look);
    } else if (fault != marks.faults.end()) {
      paintHalo(painter, node, look[fault->second.role], look);
    } else if (marks.users.contains(node.id)) {
      paintHalo(painter, node, look[Role::Success], look);
    }
    paintNode(painter, node, look);
    if (marks.breakpoints.contains(node.id) && look.detail != Detail::Boxes) {
      paintPin(painter, node.box.topRight() + QPointF(-12, 18), Side::Output, look[Role::Error], look[Role::Error], 5);
    }
    if (fault != marks.faults.end() && look.detail != Detail::Boxes) {
      paintFaultBadge(painter, node.box.topLeft(), fault->second.role, look);
    }
  }
}

void paintWire(QPainter& painter, const QPolygonF& path, const QColor& ink, double width, const Look& look,
               Qt::PenStyle style) {
  if (look.plainWires) {
    const double margin = 10 / look.scale;
    const QTransform toPixels = painter.transform();
    painter.setWorldMatrixEnabled(false);
    fillSegments(painter, toPixels, look.visible.adjusted(-margin, -margin, margin, margin), path, ink,
                 std::max(width > 2 ? 2 : 1, static_cast<int>(width * look.scale)));
    painter.setWorldMatrixEnabled(true);
    return;
  }
  const QPointF ahead = unitStep(path[path.size() - 2], path.back());
  const QPointF aside(-ahead.y(), ahead.x());
  const QPointF tip = path.back() - ahead * 4.5;
  const double head = 5.5 + width;
  QPolygonF shaft = path;
  shaft.back() -= ahead * std::min(4.5 + head / 2, (path.back() - path[path.size() - 2]).manhattanLength());
  painter.strokePath(withRoundCorners(shaft), QPen(ink, std::max(width, 0.8 / look.scale), style, Qt::FlatCap));
  painter.setPen(Qt::NoPen);
  painter.setBrush(ink);
  const QPointF base = tip - ahead * head;
  painter.drawConvexPolygon(QList<QPointF>{tip, base + aside * head * 0.52, base - aside * head * 0.52});
}

void paintFaultBadge(QPainter& painter, QPointF centre, Role role, const Look& look) {
  painter.setPen(QPen(look[Role::Canvas], 1.5));
  painter.setBrush(look[role]);
  painter.drawEllipse(centre, 8.5, 8.5);
  painter.setPen(QPen(look[Role::Node], 2, Qt::SolidLine, Qt::RoundCap));
  painter.drawLine(centre + QPointF(0, -3.8), centre + QPointF(0, 0.6));
  painter.drawLine(centre + QPointF(0, 3.8), centre + QPointF(0, 3.9));
}

void paintTag(QPainter& painter, QPointF centre, const QString& text, const QColor& fill, const Look& look) {
  QRectF box(0, 0, widthOf(text, Lettering::Badge) + 12, 16);
  box.moveCenter(centre);
  if (look.visible.contains(centre)) {
    box.moveLeft(std::max(look.visible.left(), std::min(box.left(), look.visible.right() - box.width())));
  }
  painter.setPen(QPen(faded(look[Role::Canvas], fill.alphaF()), 1));
  painter.setBrush(fill);
  painter.drawRoundedRect(box, 8, 8);
  painter.setPen(faded(fill.lightnessF() > 0.6 ? QColor(0x14, 0x17, 0x1c) : QColor(Qt::white), fill.alphaF()));
  drawLine(painter, box, text, Lettering::Badge, Qt::AlignHCenter);
}

QColor faded(QColor color, double opacity) {
  color.setAlphaF(static_cast<float>(color.alphaF() * opacity));
  return color;
}

} // namespace devs::gui::canvas
