#include "plots/chart_view.h"

#include "plots/decoration.h"

#include <QPdfWriter>
#include <qcustomplot.h>

namespace devs::gui {
namespace {

/// Round ticks that stay on whole numbers if asked to, and keep clear of the lanes.
class RoundTicker : public QCPAxisTicker {
public:
  RoundTicker(bool whole, double lowest) : whole_(whole), lowest_(lowest) {}

protected:
  double getTickStep(const QCPRange& range) override {
    double power = 1;
    const double mantissa = getMantissa(range.size() / tickCount(), &power);
    return std::max(pickClosest(mantissa, {1, 2, 5, 10}) * power, whole_ ? 1.0 : 0.0);
  }
  QVector<double> createTickVector(double step, const QCPRange& range) override {
    QVector<double> ticks = QCPAxisTicker::createTickVector(step, range);
    ticks.removeIf([this](double tick) { return tick < lowest_; });
    return ticks;
  }

private:
  bool whole_;
  double lowest_;
};

void styleAxis(QCPAxis& axis, const Axis& wanted, int tickCount, Scheme scheme, const QFont& font) {
  const QColor border = color(Role::Border, scheme);
  QColor grid = border;
  grid.setAlphaF(0.55F);
  axis.setBasePen(QPen(border));
  axis.setTickPen(QPen(border));
  axis.setTickLength(0, 3);
  axis.setSubTicks(false);
  axis.setTickLabelFont(font);
  axis.setTickLabelColor(color(Role::MutedText, scheme));
  axis.setTickLabelPadding(2);
  axis.setNumberFormat(QStringLiteral("g"));
  const double magnitude = std::max(std::abs(wanted.range.from), std::abs(wanted.range.to));
  axis.setNumberPrecision(std::clamp(static_cast<int>(std::log10(magnitude / wanted.range.size())) + 3, 6, 15));
  axis.setLabel(wanted.label);
  axis.setLabelFont(font);
  axis.setLabelColor(color(Role::MutedText, scheme));
  axis.setLabelPadding(axis.orientation() == Qt::Horizontal ? 0 : 4);
  axis.setPadding(axis.orientation() == Qt::Horizontal ? 3 : 6);
  axis.grid()->setPen(QPen(grid, 0));
  axis.grid()->setZeroLinePen(QPen(border, 0));
  axis.setRange(wanted.range.from, wanted.range.to);
  if (wanted.names.empty()) {
    axis.setTicker(QSharedPointer<RoundTicker>::create(wanted.whole, wanted.range.from));
    axis.ticker()->setTickCount(std::max(tickCount, 2));
  } else {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    ticker->setTicks(QMap<double, QString>(wanted.names));
    axis.setTicker(ticker);
  }
}

/// The length of a line in heights of the chart, which is what drawing it costs.
double inkOf(const Trace& trace, const Range& range) {
  double length = 0;
  for (std::size_t index = 1; index < trace.points.size(); ++index) {
    const double rise = std::abs(trace.points[index].y - trace.points[index - 1].y);
    length += std::isnan(rise) ? 0 : rise;
  }
  return length / range.size();
}

/// Smooth lines are costly for each piece, so a curve loses the points that are about a pixel from the one before.
QVector<QCPGraphData> graphData(const Trace& trace, QSizeF pixel) {
  QVector<QCPGraphData> data;
  data.reserve(std::ssize(trace.points));
  for (const Vertex& point : trace.points) {
    const bool near =
        trace.style == Trace::Style::Curve && !data.isEmpty() && &point != &trace.points.back() &&
        std::hypot((point.x - data.last().key) / pixel.width(), (point.y - data.last().value) / pixel.height()) < 1.5;
    if (!near) {
      data.append({point.x, point.y});
    }
  }
  return data;
}

void addGraph(QCustomPlot& plot, const Trace& trace, const Figure& figure, QColor hue) {
  const auto data = graphData(trace, {figure.x.range.size() / plot.width(), figure.y.range.size() / plot.height()});
  QCPGraph* graph = plot.addGraph();
  // Any sorting would reorder the points of one instant.
  graph->data()->set(data, true);
  graph->setAdaptiveSampling(false);
  if (trace.style == Trace::Style::Stems) {
    const bool crowded = data.size() > plot.width() / 4;
    graph->setLineStyle(QCPGraph::lsImpulse);
    graph->setScatterStyle({crowded ? QCPScatterStyle::ssNone : QCPScatterStyle::ssDisc, hue, 4});
    hue.setAlphaF(0.7F);
    graph->setPen(QPen(hue, 0));
    graph->setAntialiased(false);
    return;
  }
  const bool crowded = std::ranges::any_of(figure.traces, [&](const Trace& other) {
    return other.style == trace.style && inkOf(other, figure.y.range) > plot.width() / 14.0;
  });
  const bool curve = trace.style == Trace::Style::Curve;
  graph->setAntialiased(curve && !crowded);
  if (crowded) {
    hue.setAlphaF(figure.traces.size() > 1 ? 0.75F : 1.0F);
    graph->setPen(QPen(hue, 0));
    return;
  }
  graph->setPen(QPen(hue, curve ? 1.6 : 2, Qt::SolidLine, curve ? Qt::FlatCap : Qt::SquareCap));
  if (figure.traces.size() == 1 && figure.lanes.empty() && !curve) {
    hue.setAlphaF(0.1F);
    graph->setBrush(hue);
    graph->setAntialiasedFill(false);
  }
}

void addCurve(QCustomPlot& plot, const Trace& trace, QColor hue) {
  QVector<QCPCurveData> data;
  data.reserve(std::ssize(trace.points));
  for (const Vertex& point : trace.points) {
    data.append({static_cast<double>(data.size()), point.x, point.y});
  }
  auto* curve = new QCPCurve(plot.xAxis, plot.yAxis);
  curve->data()->set(data, true);
  const bool crowded = data.size() > 4000;
  curve->setAntialiased(!crowded);
  curve->setPen(QPen(hue, crowded ? 0 : 1.6, Qt::SolidLine, Qt::FlatCap));
  if (trace.style == Trace::Style::Dots) {
    hue.setAlphaF(0.6F);
    curve->setLineStyle(QCPCurve::lsNone);
    curve->setAntialiasedScatters(!crowded);
    curve->setScatterStyle(
        {crowded ? QCPScatterStyle::ssSquare : QCPScatterStyle::ssCircle, QPen(Qt::NoPen), hue, crowded ? 2.0 : 5.0});
  }
}

void addBarChart(QCustomPlot& plot, const Trace& trace, const QColor& hue) {
  auto* bars = new QCPBars(plot.xAxis, plot.yAxis);
  for (const Vertex& point : trace.points) {
    bars->addData(point.x, point.y);
  }
  bars->setWidth(trace.barWidth);
  bars->setPen(Qt::NoPen);
  bars->setBrush(hue);
  bars->setAntialiasedFill(false);
}

Range zoomed(const Range& range, double about, double factor) {
  const double centre = range.from + about * range.size();
  return {.from = centre - (centre - range.from) * factor, .to = centre + (range.to - centre) * factor};
}

Range shifted(const Range& range, double fraction) {
  return {.from = range.from + fraction * range.size(), .to = range.to + fraction * range.size()};
}

QFont chartFont(const QWidget& widget) {
  QFont font = widget.font();
  font.setPixelSize(qRound(QFontInfo(font).pixelSize() * 0.9));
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
  plot_->axisRect()->setMinimumMargins({54, 0, 0, 0});
  new Layer(*this, false);
  new Layer(*this, true);
}

void ChartView::setFigure(Figure figure, Readout readout, Scheme scheme) {
  figure_ = std::move(figure);
  readout_ = std::move(readout);
  scheme_ = scheme;
  arrange();
  plot_->clearPlottables();
  for (const Trace& trace : figure_.traces) {
    const QColor hue = seriesColor(trace.colour, scheme_);
    if (trace.style == Trace::Style::Bars) {
      addBarChart(*plot_, trace, hue);
    } else if (trace.style == Trace::Style::Path || trace.style == Trace::Style::Dots) {
      addCurve(*plot_, trace, hue);
    } else {
      addGraph(*plot_, trace, figure_, hue);
    }
  }
  plot_->replot(QCustomPlot::rpQueuedRefresh);
}

void ChartView::arrange() {
  const QFont font = chartFont(*this);
  const QFontMetrics metrics(font);
  const auto heading = static_cast<int>(Decoration(figure_, scheme_, font, {}, width()).headingHeight());
  const int inner = std::max(height() - heading - 2 * metrics.height() - 8, 1);
  const double lanes = Decoration(figure_, scheme_, font, QRectF(0, 0, width(), inner), width()).lanesHeight();
  const bool lanesAlone = !figure_.lanes.empty() && figure_.traces.empty();
  Axis y = figure_.y;
  if (lanesAlone) {
    y = {.range = {.from = 0, .to = static_cast<double>(figure_.lanes.size())}};
    for (const Lane& lane : figure_.lanes) {
      y.names[y.range.to - 0.5 - static_cast<double>(y.names.size())] =
          figure_.legend.size() > 1 ? lane.name : QString();
    }
  }
  y.label = metrics.elidedText(y.label, Qt::ElideRight, inner + metrics.height());
  for (auto& [position, name] : y.names) {
    name = metrics.elidedText(name, Qt::ElideLeft, width() / 4);
  }
  plot_->setGeometry(rect());
  plot_->setViewport(rect());
  plot_->setBackground(color(Role::Surface, scheme_));
  plot_->axisRect()->setMargins({0, heading, 22, 0});
  const int labelRoom = std::max(
      70, static_cast<int>(metrics.horizontalAdvance(QString::number(figure_.x.range.to, 'f', 0).left(9))) + 44);
  styleAxis(*plot_->xAxis, figure_.x, (width() - 70) / labelRoom, scheme_, font);
  styleAxis(*plot_->yAxis, y, inner / 34, scheme_, font);
  if (!lanesAlone) {
    plot_->yAxis->setRangeLower(y.range.to - y.range.size() * inner / (inner - lanes));
  }
  const bool empty = !figure_.message.isEmpty();
  plot_->xAxis->setTicks(!empty);
  plot_->yAxis->setTicks(!empty);
  plot_->xAxis->setTickLabels(!empty);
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

QRect ChartView::area() const { return plot_->axisRect()->rect(); }

bool ChartView::write(QIODevice& device, Format format) {
  if (format == Format::Png) {
    return plot_->toPixmap(width(), height(), 2).save(&device, "PNG");
  }
  QPdfWriter writer(&device);
  writer.setTitle(figure_.title);
  writer.setResolution(72);
  writer.setPageSize(QPageSize(size(), {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  QCPPainter painter;
  if (!painter.begin(&writer)) {
    return false;
  }
  painter.setMode(QCPPainter::pmVectorized);
  painter.setMode(QCPPainter::pmNonCosmetic);
  plot_->toPainter(&painter, width(), height());
  return painter.end();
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
