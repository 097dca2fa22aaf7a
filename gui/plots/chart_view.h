#pragma once

#include "plots/figure.h"
#include "theme/theme.h"

#include <QWidget>

class QCustomPlot;

namespace devs::gui {

/// Draws a figure with QCustomPlot, and reports gestures in the figure's coordinates.
class ChartView : public QWidget {
  Q_OBJECT

public:
  /// The height of the type in a figure that is for print.
  static constexpr int printFontPixels = 12;

  explicit ChartView(QWidget* parent = nullptr);

  void setFigure(Figure figure, Readout readout = {}, Scheme scheme = Theme::instance().scheme());
  /// Much cheaper than `setFigure`.
  void setReadout(Readout readout);
  [[nodiscard]] const Figure& figure() const { return figure_; }
  [[nodiscard]] const Readout& readout() const { return readout_; }
  /// The rectangle within the axes.
  [[nodiscard]] QRect area() const;

  [[nodiscard]] QFont figureFont() const;

  /// The least room for the y axis, from the next `setFigure` on.
  void setLeftMargin(int pixels) { leftMargin_ = pixels; }
  /// Draws the views one below the other.
  static void print(QPaintDevice& device, double scale, std::span<ChartView* const> views);

Q_SIGNALS:
  /// The pointer is over that x, or has left.
  void pointed(std::optional<double> x);
  void doubleClicked(double x);
  /// The ranges that the wheel or a drag asks for. The view does not change by itself.
  void moved(devs::gui::Range x, devs::gui::Range y);
  void resized();

protected:
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void leaveEvent(QEvent* event) override;

private:
  class Layer;
  /// Where a drag began, and the ranges then.
  struct Gesture {
    QPointF start;
    Range x;
    Range y;
  };
  [[nodiscard]] QPointF fractionAt(QPointF position) const;
  void arrange();

  QCustomPlot* plot_;
  Figure figure_;
  Readout readout_;
  Scheme scheme_ = Scheme::Light;
  int leftMargin_ = 54;
  std::optional<Gesture> drag_;
};

} // namespace devs::gui
