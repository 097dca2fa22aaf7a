#pragma once

#include "plots/figure.h"

#include <QSizeF>

#include <functional>

class QImage;

namespace devs::gui {

/// A page shows more detail than a screen.
inline constexpr int columnsPerPrintedPixel = 3;

/// A chart, as it can be put on a page.
struct Panel {
  QString name;
  /// Such panels share one time axis, with the first limits and the first title that any of them sets.
  bool isOverTime;
  model::Axis horizontal;
  /// For a width in pixels and, if it is given, that stretch of time.
  std::function<Figure(int, std::optional<Range>)> compose;
};

/// For one that is composed already.
Panel panelOf(Figure figure);

struct PrintSize {
  /// Throws std::invalid_argument if it is beyond the limits, or leaves too little room for that many panels.
  void validate(std::size_t panels) const;

  QSizeF millimetres{85, 60};
  double fontPoints = 8;
};

/// The width that its panels are composed for.
int printedWidth(const PrintSize& size);
/// Stacks the panels in an SVG, PDF or PNG file. Throws as `validate` and `writePicture` do.
void printFigure(std::span<const Panel> panels, const PrintSize& size, const QString& path);
/// The same, as large as fits in `room`.
QImage previewFigure(std::span<const Panel> panels, const PrintSize& size, QSize room);

} // namespace devs::gui
