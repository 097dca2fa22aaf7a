#pragma once

#include <QRectF>

#include <algorithm>

namespace devs::gui::canvas {

/// Which part of the diagram a widget shows.
struct Viewport {
  static constexpr double minScale = 0.005;
  static constexpr double maxScale = 4;

  /// The point of the diagram at the widget's top-left corner.
  QPointF origin{-40, -40};
  /// Pixels to a unit.
  double scale = 1;

  [[nodiscard]] QPointF toDiagram(QPointF pixel) const { return origin + pixel / scale; }
  [[nodiscard]] QPointF toPixel(QPointF point) const { return (point - origin) * scale; }
  [[nodiscard]] QRectF visible(QSizeF size) const { return {origin, size / scale}; }

  [[nodiscard]] Viewport panned(QPointF pixels) const { return {origin - pixels / scale, scale}; }

  /// What is under `pixel` stays there.
  [[nodiscard]] Viewport zoomed(double newScale, QPointF pixel) const {
    newScale = std::clamp(newScale, minScale, maxScale);
    return {toDiagram(pixel) - pixel / newScale, newScale};
  }

  /// Centres `area`, as large as fits with a margin, but no larger than `largest`.
  static Viewport fitting(const QRectF& area, QSizeF size, double largest) {
    constexpr double margin = 24;
    const double fit =
        std::min((size.width() - 2 * margin) / area.width(), (size.height() - 2 * margin) / area.height());
    const double chosen = std::clamp(fit, minScale, largest);
    // Whole pixels keep lines crisp at the actual size.
    const QPointF corner = area.center() * chosen - QPointF(size.width(), size.height()) / 2;
    return {QPointF(corner.toPoint()) / chosen, chosen};
  }
};

} // namespace devs::gui::canvas
