#include "plots/chart_view.h"

#include "plots/decoration.h"
#include "plots/plotting.h"

#include <qcustomplot.h>

namespace devs::gui {
namespace {

Range zoomed(const Range& range, double about, double factor) {
  const double centre = range.from + about * range.size();
  return {.from = centre - (centre - range.from) * factor, .to = centre + (range.to - centre) * factor};
}

Range shifted(const Range& range, double fraction) {
  return {.from = range.from + fraction * range.size(), .to = range.to + fraction * range.size()};
}

QFont chartFont(const ChartView& view) {
  QFont font = view.font();
  if (view.figure().forPrint) {
    font.setPixelSize(ChartView::printFontPixels);
    font.setHintingPreference(QFont::PreferNoHinting);
  } else {
    font.setPixelSize(qRound(QFontInfo(font).pixelSize() * 0.9));
  }
  return font;
}

} // namespace

/// Gives the decoration a place among QCustomPlot's layers, so that exports have it too.
class ChartView::Layer : public QCPLayerable {
public:
  Layer(ChartView& view, bool overlay)
      : QCPLayerable(view.plot_, overlay ? QStringLiteral("overlay") : QStringLiteral("main")), view_(view),
        overlay_(overlay) {}

protected:
  void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}
  void draw(QCPPainter* painter) override {
    const Decoration decoration(view_.figure_, view_.scheme_, chartFont(view_), view_.area(), view_.width());
    if (overlay_) {
      decoration.paintOverlay(*painter, view_.readout_);
    } else {
      decoration.paintContent(*painter);
    }
  }

private:
  ChartView& view_;
  bool overlay_;
};

ChartView::ChartView(QWidget* parent) : QWidget(parent), plot_(new QCustomPlot(this)) {
  setMouseTracking(true);
  plot_->setAttribute(Qt::WA_TransparentForMouseEvents);
  plot_->setFocusPolicy(Qt::NoFocus);
  plot_->setLocale(QLocale::c());
  plot_->setPlottingHint(QCP::phFastPolylines);
  plot_->axisRect()->setAutoMargins(QCP::msLeft | QCP::msBottom);
  new Layer(*this, false);
  new Layer(*this, true);
}

void ChartView::setFigure(Figure figure, Readout readout, Scheme scheme) {
  figure_ = std::move(figure);
  readout_ = std::move(readout);
  scheme_ = scheme;
  arrange();
  plot_->clearPlottables();
  addTraces(*plot_, figure_, scheme_);
  plot_->replot(QCustomPlot::rpQueuedRefresh);
}

void ChartView::arrange() {
  const QFont font = chartFont(*this);
  const QFontMetrics metrics(font);
  const auto heading = static_cast<int>(Decoration(figure_, scheme_, font, {}, width()).headingHeight());
  const int inner = std::max(height() - heading - (figure_.hidesXLabels ? 0 : 2 * metrics.height()) - 8, 1);
  const double lanes = Decoration(figure_, scheme_, font, QRectF(0, 0, width(), inner), width()).lanesHeight();
  const bool lanesAlone = !figure_.lanes.empty() && figure_.traces.empty();
  Axis y = figure_.y;
  if (lanesAlone) {
    y = {.range = {.from = 0, .to = static_cast<double>(figure_.lanes.size())}};
    for (const Lane& lane : figure_.lanes) {
      y.names[y.range.to - 0.5 - static_cast<double>(y.names.size())] =
          figure_.lanes.size() > 1 ? lane.name : QString();
    }
  }
  y.label = metrics.elidedText(y.label, Qt::ElideRight, inner + metrics.height());
  for (auto& [position, name] : y.names) {
    name = metrics.elidedText(name, Qt::ElideLeft, width() / 4);
  }
  plot_->setGeometry(rect());
  plot_->setViewport(rect());
  plot_->setBackground(color(Role::Surface, scheme_));
  plot_->xAxis->setVisible(!figure_.picture);
  plot_->yAxis->setVisible(!figure_.picture);
  plot_->axisRect()->setMinimumMargins(figure_.picture ? QMargins(8, 0, 0, 6) : QMargins(leftMargin_, 0, 0, 0));
  const auto lastLabelWidth =
      static_cast<int>(metrics.horizontalAdvance(QString::number(figure_.x.range.to, 'f', 0).left(9)));
  const int rightMargin = std::max(figure_.forPrint ? 14 : 22, lastLabelWidth / 2 + 4);
  plot_->axisRect()->setMargins({0, heading, figure_.picture ? 14 : rightMargin, 0});
  const int labelRoom = std::max(70, lastLabelWidth + 44);
  styleAxis(*plot_->xAxis, figure_.x, (width() - 70) / labelRoom, scheme_, font, figure_.forPrint);
  styleAxis(*plot_->yAxis, y, figure_.forPrint ? std::max(inner / 34, 3) : inner / 34, scheme_, font, figure_.forPrint);
  if (figure_.hidesXLabels) {
    plot_->xAxis->setLabel({});
  }
  if (!lanesAlone) {
    plot_->yAxis->setRangeLower(y.range.to * scaleOf(y.range) -
                                y.range.size() * scaleOf(y.range) * inner / (inner - lanes));
  }
  const bool empty = !figure_.message.isEmpty() || figure_.picture;
  plot_->xAxis->setTicks(!empty);
  plot_->yAxis->setTicks(!empty);
  plot_->xAxis->setTickLabels(!empty && !figure_.hidesXLabels);
  plot_->yAxis->setTickLabels(!empty);
  plot_->xAxis->grid()->setVisible(!empty && figure_.x.names.empty());
  plot_->yAxis->grid()->setVisible(!empty && !lanesAlone);
  if (!y.names.empty()) {
    plot_->yAxis->grid()->setPen(QPen(color(Role::Wire, scheme_), 0, Qt::DotLine));
    plot_->yAxis->grid()->setZeroLinePen(Qt::NoPen);
  }
}

void ChartView::setReadout(Readout readout) {
  readout_ = std::move(readout);
  plot_->layer(QStringLiteral("overlay"))->replot();
}

QFont ChartView::figureFont() const { return chartFont(*this); }

QRect ChartView::area() const { return plot_->axisRect()->rect(); }

void ChartView::print(QPaintDevice& device, double scale, std::span<ChartView* const> views) {
  QCPPainter painter(&device);
  painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
  painter.scale(scale, scale);
  for (ChartView* view : views) {
    view->plot_->toPainter(&painter, view->width(), view->height());
    painter.translate(0, view->height());
  }
}

QPointF ChartView::fractionAt(QPointF position) const {
  const QRectF box = area();
  return {(position.x() - box.left()) / box.width(), (box.bottom() - position.y()) / box.height()};
}

void ChartView::resizeEvent(QResizeEvent* /*event*/) {
  arrange();
  Q_EMIT resized();
}

void ChartView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton && area().contains(event->pos())) {
    drag_ = {.start = event->position(), .x = figure_.x.range, .y = figure_.y.range};
  }
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
  if (drag_ && (event->position() - drag_->start).manhattanLength() > 3) {
    const QPointF shift = fractionAt(drag_->start) - fractionAt(event->position());
    setCursor(Qt::ClosedHandCursor);
    Q_EMIT moved(shifted(drag_->x, shift.x()), shifted(drag_->y, shift.y()));
  }
  const double x = figure_.x.range.from + fractionAt(event->position()).x() * figure_.x.range.size();
  Q_EMIT pointed(area().contains(event->pos()) && !drag_ ? std::optional(x) : std::nullopt);
}

void ChartView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  drag_.reset();
  unsetCursor();
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton && area().contains(event->pos())) {
    Q_EMIT doubleClicked(figure_.x.range.from + fractionAt(event->position()).x() * figure_.x.range.size());
  }
}

void ChartView::wheelEvent(QWheelEvent* event) {
  if (!area().contains(event->position().toPoint())) {
    event->ignore();
    return;
  }
  const QPointF about = fractionAt(event->position());
  const QPointF notches = QPointF(event->angleDelta()) / 120;
  if (std::abs(notches.x()) > std::abs(notches.y())) {
    Q_EMIT moved(shifted(figure_.x.range, -notches.x() / 10), figure_.y.range);
    return;
  }
  const double factor = std::pow(0.75, notches.y());
  Q_EMIT moved(zoomed(figure_.x.range, about.x(), factor), zoomed(figure_.y.range, about.y(), factor));
}

void ChartView::leaveEvent(QEvent* /*event*/) { Q_EMIT pointed(std::nullopt); }

} // namespace devs::gui
