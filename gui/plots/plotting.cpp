#include "plots/plotting.h"

#include "plots/decoration.h"
#include "plots/styling.h"

#include <qcustomplot.h>

#include <QTimeZone>

namespace devs::gui {
namespace {

/// Round ticks that stay on whole numbers if asked to, and keep clear of the lanes.
class RoundTicker : public QCPAxisTicker {
public:
  RoundTicker(bool whole, double lowest, double scale) : whole_(whole), lowest_(lowest), scale_(scale) {}

protected:
  QString getTickLabel(double tick, const QLocale& locale, QChar format, int precision) override {
    return QCPAxisTicker::getTickLabel(tick / scale_, locale, format, precision);
  }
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
  double scale_;
};

/// In seconds. Outside these, an axis of time has plain numbers.
constexpr double shortestOnClock = 4;
constexpr double farthestOnClock = 1e10;

/// Round times on the model's clock. Midnight bears the day's name.
class ClockTicker : public QCPAxisTicker {
public:
  explicit ClockTicker(const Calendar& calendar) : calendar_(calendar) {
    constexpr double firstMonday = 4 * Calendar::secondsPerDay;
    setTickOrigin(-std::fmod(calendar.start() - firstMonday, Calendar::secondsPerWeek) / calendar.secondsPerUnit());
  }

protected:
  double getTickStep(const QCPRange& range) override {
    constexpr double hour = Calendar::secondsPerHour;
    constexpr double day = Calendar::secondsPerDay;
    const double wanted = range.size() / tickCount() * calendar_.secondsPerUnit();
    const QVector<double> steps{1,    2,    5,        10,       15,       30,        60,  120,     300,     600,    900,
                                1800, hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 4 * day, 7 * day};
    // Never closer than wanted, as dates are wider than numbers.
    step_ = wanted > 7 * day ? std::ceil(wanted / (7 * day)) * 7 * day : *std::ranges::lower_bound(steps, wanted);
    return step_ / calendar_.secondsPerUnit();
  }
  QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
    const QDateTime time = QDateTime::fromSecsSinceEpoch(
        std::llround(calendar_.start() + tick * calendar_.secondsPerUnit()), QTimeZone::utc());
    if (time.time() != QTime(0, 0)) {
      return time.toString(step_ < 60 ? "HH:mm:ss" : "HH:mm");
    }
    const bool spansWeeks = step_ > Calendar::secondsPerDay;
    if (calendar_.hasDate()) {
      return QLocale::c().toString(time, step_ > 4 * Calendar::secondsPerWeek ? "d MMM yy" : "ddd d MMM");
    }
    const qint64 day = std::llround(tick * calendar_.secondsPerUnit() / Calendar::secondsPerDay);
    return spansWeeks ? QObject::tr("day %1").arg(day + 1) : QLocale::c().toString(time, "ddd");
  }

private:
  Calendar calendar_;
  double step_ = 1;
};

/// For an axis of logarithms: powers of ten or, over a short range, round numbers between them.
class LogTicker : public QCPAxisTicker {
public:
  explicit LogTicker(const Range& range) : range_(range) {}

protected:
  QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
    const double value = std::pow(10, tick);
    const bool isFarPower = tick == std::round(tick) && (tick < -3 || tick > 4);
    return isFarPower ? QString::number(value, 'e', 0) : QString::number(value, 'g', 8);
  }
  QVector<double> createTickVector(double /*step*/, const QCPRange& /*range*/) override {
    QVector<double> ticks;
    if (range_.size() < 0.7) {
      const QCPRange values(std::pow(10, range_.from), std::pow(10, range_.to));
      for (const double value : QCPAxisTicker::createTickVector(QCPAxisTicker::getTickStep(values), values)) {
        ticks << std::log10(std::max(value, values.lower / 2));
      }
    } else {
      const int step = static_cast<int>(std::max(1.0, std::round(range_.size() / tickCount())));
      for (int power = static_cast<int>(std::floor(range_.from / step)) * step; power <= range_.to; power += step) {
        ticks << power;
        if (range_.size() < 1.5) {
          ticks << power + std::log10(2) << power + std::log10(5);
        }
      }
    }
    ticks.removeIf([this](double tick) { return tick < range_.from - 1e-12; });
    return ticks;
  }

private:
  Range range_;
};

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

QPen penOf(const Trace& trace, const Figure& figure, const QColor& hue) {
  const bool isSquare = trace.style == Trace::Style::Steps && trace.line == model::LineStyle::Solid;
  const double onScreen = trace.style == Trace::Style::Steps ? 2 : 1.6;
  return {hue, figure.forPrint ? 1.3 : onScreen, penStyleOf(trace.line), isSquare ? Qt::SquareCap : Qt::FlatCap};
}

void addGraph(QCustomPlot& plot, const Trace& trace, const Figure& figure, QColor hue, bool mayFill) {
  const QSizeF pixel(figure.x.range.size() / plot.width(), figure.y.range.size() / plot.height());
  const double hairline = figure.forPrint ? 0.6 : 0;
  auto data = graphData(trace, figure.forPrint ? pixel / 4 : pixel);
  for (QCPGraphData& point : data) {
    point = {point.key * scaleOf(figure.x.range), point.value * scaleOf(figure.y.range)};
  }
  QCPGraph* graph = plot.addGraph();
  // Any sorting would reorder the points of one instant.
  graph->data()->set(data, true);
  graph->setAdaptiveSampling(false);
  if (trace.style == Trace::Style::Stems) {
    const bool crowded = data.size() > plot.width() / 4;
    graph->setLineStyle(QCPGraph::lsImpulse);
    graph->setScatterStyle({crowded ? QCPScatterStyle::ssNone : QCPScatterStyle::ssDisc, hue, 4});
    hue.setAlphaF(0.7F);
    graph->setPen(QPen(hue, hairline));
    graph->setAntialiased(false);
    return;
  }
  const bool crowded = std::ranges::any_of(figure.traces, [&](const Trace& other) {
    return other.style == trace.style && inkOf(other, figure.y.range) > plot.width() / 14.0;
  });
  const bool curve = trace.style == Trace::Style::Curve;
  graph->setAntialiased(figure.forPrint || (curve && !crowded));
  if (crowded) {
    hue.setAlphaF(figure.traces.size() > 1 ? 0.75F : 1.0F);
    graph->setPen(QPen(hue, hairline));
    return;
  }
  graph->setPen(penOf(trace, figure, hue));
  if (mayFill && !curve) {
    hue.setAlphaF(0.1F);
    graph->setBrush(hue);
    graph->setAntialiasedFill(false);
  }
}

void addCurve(QCustomPlot& plot, const Trace& trace, const Figure& figure, QColor hue) {
  QVector<QCPCurveData> data;
  data.reserve(std::ssize(trace.points));
  for (const Vertex& point : trace.points) {
    data.append(
        {static_cast<double>(data.size()), point.x * scaleOf(figure.x.range), point.y * scaleOf(figure.y.range)});
  }
  auto* curve = new QCPCurve(plot.xAxis, plot.yAxis);
  curve->data()->set(data, true);
  const bool crowded = data.size() > 4000;
  curve->setAntialiased(!crowded);
  curve->setPen(crowded && !figure.forPrint ? QPen(hue, 0, penStyleOf(trace.line)) : penOf(trace, figure, hue));
  if (trace.style == Trace::Style::Band) {
    hue.setAlphaF(0.2F);
    curve->setPen(Qt::NoPen);
    curve->setBrush(hue);
  } else if (trace.style == Trace::Style::Dots) {
    const double size = figure.forPrint ? 3.5 : 5;
    hue.setAlphaF(0.7F);
    curve->setLineStyle(QCPCurve::lsNone);
    curve->setAntialiasedScatters(!crowded);
    curve->setScatterStyle(
        {crowded ? QCPScatterStyle::ssSquare : QCPScatterStyle::ssCircle, QPen(Qt::NoPen), hue, crowded ? 2.0 : size});
  }
}

void addBarChart(QCustomPlot& plot, const Trace& trace, const Figure& figure, const QColor& hue) {
  auto* bars = new QCPBars(plot.xAxis, plot.yAxis);
  const Range& x = figure.x.range;
  const Range& y = figure.y.range;
  const double base = figure.y.logarithmic ? y.from : std::clamp(0.0, y.from, y.to);
  bars->setBaseValue(base);
  for (const Vertex& point : trace.points) {
    const double reach = figure.forPrint ? -trace.barWidth / 2 : trace.barWidth / 2;
    if (point.x + reach >= x.from && point.x - reach <= x.to && !std::isnan(point.y)) {
      bars->addData(point.x * scaleOf(x), std::clamp(point.y, y.from, y.to) - base);
    }
  }
  bars->setWidth(trace.barWidth * scaleOf(figure.x.range));
  bars->setPen(Qt::NoPen);
  bars->setBrush(hue);
  bars->setAntialiasedFill(false);
}

/// The stems that end beyond the axis, as lines with no disc.
Trace stemsBeyond(const Trace& stems, const Range& range) {
  Trace lines{.style = Trace::Style::Path, .colour = stems.colour, .faint = stems.faint, .kept = stems.kept};
  for (const auto& [x, y] : stems.points) {
    if (y < range.from || y > range.to) {
      lines.points.insert(lines.points.end(), {{x, 0}, {x, y}, {x, std::numeric_limits<double>::quiet_NaN()}});
    }
  }
  return lines;
}

} // namespace

double scaleOf(const Range& range) {
  const double magnitude = std::max(std::abs(range.from), std::abs(range.to));
  if (magnitude < 1e-200) {
    return 1e200;
  }
  return magnitude > 1e200 ? 1e-200 : 1;
}

void styleAxis(QCPAxis& axis, const Axis& wanted, int tickCount, Scheme scheme, const QFont& font, bool forPrint) {
  const QColor border = color(Role::Border, scheme);
  const QColor ink = color(forPrint ? Role::Text : Role::MutedText, scheme);
  const QPen line = forPrint ? QPen(ink, 0.7) : QPen(border);
  const double hairline = forPrint ? 0.5 : 0;
  QColor grid = border;
  grid.setAlphaF(forPrint ? 0.9F : 0.55F);
  axis.setBasePen(line);
  axis.setTickPen(line);
  axis.setTickLength(0, 3);
  axis.setSubTicks(false);
  axis.setTickLabelFont(font);
  axis.setTickLabelColor(ink);
  axis.setTickLabelPadding(2);
  axis.setNumberFormat(wanted.logarithmic ? QStringLiteral("gb") : QStringLiteral("g"));
  const double magnitude = std::max(std::abs(wanted.range.from), std::abs(wanted.range.to));
  const int digitsToTellApart = static_cast<int>(std::log10(magnitude / wanted.range.size())) + 3;
  const int leastDigits = magnitude >= 1e5 && magnitude < 1e9 ? 9 : 6; // Keeps 1e+06 from standing beside 500000.
  axis.setNumberPrecision(std::clamp(digitsToTellApart, leastDigits, 15));
  axis.setLabel(wanted.label);
  axis.setLabelFont(font);
  axis.setLabelColor(ink);
  axis.setLabelPadding(axis.orientation() == Qt::Horizontal ? 0 : 4);
  const int padding = axis.orientation() == Qt::Horizontal ? 3 : 6;
  axis.setPadding(forPrint ? 1 : padding);
  axis.grid()->setPen(QPen(grid, hairline));
  axis.grid()->setZeroLinePen(QPen(wanted.logarithmic ? grid : border, hairline));
  const double scale = scaleOf(wanted.range);
  axis.setRange(wanted.range.from * scale, wanted.range.to * scale);
  if (wanted.logarithmic) {
    axis.setTicker(QSharedPointer<LogTicker>::create(wanted.range));
    axis.ticker()->setTickCount(std::max(tickCount, 2));
  } else if (const double seconds = wanted.calendar.hasUnit() ? wanted.calendar.secondsPerUnit() : 0;
             wanted.range.size() * seconds >= shortestOnClock && magnitude * seconds < farthestOnClock) {
    axis.setTicker(QSharedPointer<ClockTicker>::create(wanted.calendar));
    axis.ticker()->setTickCount(std::max(tickCount, 1));
  } else if (wanted.names.empty()) {
    axis.setTicker(QSharedPointer<RoundTicker>::create(wanted.whole, wanted.range.from * scale, scale));
    axis.ticker()->setTickCount(std::max(tickCount, 2));
  } else {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    ticker->setTicks(QMap<double, QString>(wanted.names));
    axis.setTicker(ticker);
  }
}

void addTraces(QCustomPlot& plot, const Figure& figure, Scheme scheme) {
  // SVG has no clipping in Qt 6.4, so nothing is drawn beyond the axes.
  std::vector<Trace> traces = figure.traces;
  for (const Trace& trace : figure.traces) {
    if (Trace lines = trace.style == Trace::Style::Stems ? stemsBeyond(trace, figure.y.range) : Trace();
        !lines.points.empty()) {
      traces.push_back(std::move(lines));
    }
  }
  std::ranges::stable_partition(traces, &Trace::kept);
  std::ranges::stable_partition(traces, &Trace::faint);
  for (Trace& trace : traces) {
    if (trace.style == Trace::Style::Stems && (figure.y.range.from > 0 || figure.y.range.to < 0)) {
      trace.style = Trace::Style::Dots;
    }
    const Range& y = figure.y.range;
    const bool leavesAxes =
        std::ranges::any_of(trace.points, [&](const Vertex& point) { return point.y < y.from || point.y > y.to; });
    trace.points = clipped(trace, figure.x.range, y);
    const QColor hue = traceColor(trace.colour, trace.faint, scheme);
    if (trace.style == Trace::Style::Bars) {
      addBarChart(plot, trace, figure, hue);
    } else if (trace.style == Trace::Style::Path || trace.style == Trace::Style::Dots ||
               trace.style == Trace::Style::Band) {
      addCurve(plot, trace, figure, hue);
    } else {
      const bool isAlone = traces.size() == 1 && figure.lanes.empty();
      addGraph(plot, trace, figure, hue, isAlone && !leavesAxes && !figure.y.logarithmic && !figure.forPrint);
    }
  }
}

} // namespace devs::gui
