#pragma once

#include "canvas/diagram.h"
#include "theme/theme.h"

#include <unordered_set>

class QPainter;

/// Paints a diagram, the same for the screen and for print. The painter maps the diagram's units.
namespace devs::gui::canvas {

inline constexpr double cornerRadius = 8;

enum class Detail : std::uint8_t { Boxes, Names, Full };

struct Look {
  Scheme scheme = Scheme::Light;
  /// Pixels to a unit.
  double scale = 1;
  /// What lies outside is skipped.
  QRectF visible{};
  Detail detail = Detail::Full;
  /// Hairlines with square corners, which cost a small fraction of smooth ones.
  bool plainWires = false;

  [[nodiscard]] QColor operator[](Role role) const { return color(role, scheme); }
  [[nodiscard]] bool shows(const QRectF& box) const { return visible.intersects(box.adjusted(-20, -20, 20, 20)); }
};

/// As much detail as is legible at that scale and, while the view is `moving`, as can be drawn within a frame.
Look lookFor(const Diagram& diagram, const QRectF& visible, double scale, bool moving);

struct Mark {
  /// Role::Error or Role::Warning.
  Role role = Role::Error;
  QString message{};
};

struct Marks {
  std::unordered_set<Id> selected{};
  std::unordered_map<Id, Mark> faults{};
  /// Components with a breakpoint that is enabled, on them or within them.
  std::unordered_set<Id> breakpoints{};
  /// The components that need the selected Pool.
  std::unordered_set<Id> users{};
  /// A wire whose end is being moved.
  Id hidden = 0;
};

void paintGrid(QPainter& painter, const Look& look);
void paintDiagram(QPainter& painter, const Diagram& diagram, const Marks& marks, const Look& look);

void paintNode(QPainter& painter, const Node& node, const Look& look);
/// The badge of an array.
void paintSize(QPainter& painter, const Node& node, const QString& size, const Look& look);
void paintPin(QPainter& painter, QPointF centre, Side side, const QColor& outline, const QColor& fill, double radius);
/// `width` is in units, and the arrow stops short of the pin at the path's end.
void paintWire(QPainter& painter, const QPolygonF& path, const QColor& ink, double width, const Look& look,
               Qt::PenStyle style = Qt::SolidLine);
void paintWireLabel(QPainter& painter, const Wire& wire, const Look& look);
/// An outline with a soft glow, just outside a node.
void paintHalo(QPainter& painter, const Node& node, const QColor& ink, const Look& look);
void paintFaultBadge(QPainter& painter, QPointF centre, Role role, const Look& look);
/// Text on a rounded tag, which is moved as needed to stay in view.
void paintTag(QPainter& painter, QPointF centre, const QString& text, const QColor& fill, const Look& look);

QColor faded(QColor color, double opacity);

} // namespace devs::gui::canvas
