#pragma once

#include "plots/figure.h"
#include "theme/theme.h"

#include <QRectF>

class QPainter;

namespace devs::gui {

Qt::PenStyle penStyleOf(model::LineStyle line);
/// A phase called "red" or "red flashing" is red, as anything else would mislead.
QColor stateColor(const QString& state, int colour, Scheme scheme);
QColor traceColor(int colour, bool faint, Scheme scheme);

/// Paints what QCustomPlot has no part for: the heading, lanes, sequences, cursors and remarks.
class Decoration {
public:
  /// `area` is the rectangle within the axes, of a chart that is `width` wide.
  Decoration(const Figure& figure, Scheme scheme, const QFont& font, const QRectF& area, int width)
      : figure_(figure), scheme_(scheme), font_(font), area_(area), width_(width) {}

  [[nodiscard]] double headingHeight() const;
  /// How much of the area's height the lanes take, at its bottom.
  [[nodiscard]] double lanesHeight() const;

  void paintContent(QPainter& painter) const;
  void paintOverlay(QPainter& painter, const Readout& readout) const;

private:
  [[nodiscard]] double headingTop() const { return figure_.forPrint ? 0 : 5; }
  [[nodiscard]] double headingRight() const;
  [[nodiscard]] std::vector<QRectF> legendSlots() const;
  [[nodiscard]] double pixelX(double x) const;
  [[nodiscard]] double pixelY(double y) const;
  [[nodiscard]] QColor ink(Role role, double opacity = 1) const;
  void paintHeading(QPainter& painter, const Readout& readout) const;
  void paintSign(QPainter& painter, const LegendEntry& entry, const QRectF& box) const;
  void paintReferenceLines(QPainter& painter) const;
  void paintLane(QPainter& painter, const Lane& lane, const QRectF& strip) const;
  void paintArrow(QPainter& painter, const Arrow& arrow, double room) const;
  void paintCursors(QPainter& painter, const Readout& readout) const;
  void paintTag(QPainter& painter, const QString& text, QPointF topCentre, Role role) const;

  const Figure& figure_;
  Scheme scheme_;
  QFont font_;
  QRectF area_;
  int width_;
};

} // namespace devs::gui
