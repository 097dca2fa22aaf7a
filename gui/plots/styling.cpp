#include "plots/styling.h"

#include "plots/figures.h"
#include "plots/plot_edits.h"

#include <QObject>

namespace devs::gui {
namespace {

constexpr double gapInLine = std::numeric_limits<double>::quiet_NaN();

double logarithmOf(double value) { return value > 0 ? std::log10(value) : gapInLine; }

/// Over time, where points crowd, the least and the greatest of each column.
std::vector<Vertex> pointsOverTime(const model::Measured& measured, const Range& time, int columns) {
  std::vector<Vertex> points;
  points.reserve(measured.points.size());
  for (const auto& [x, y] : measured.points) {
    points.push_back({x, y});
  }
  if (!std::ranges::is_sorted(points, {}, &Vertex::x)) {
    std::ranges::stable_sort(points, {}, &Vertex::x);
  }
  const std::ptrdiff_t beyond = measured.line == model::LineStyle::Points ? 0 : 1; // A line goes on to the edges.
  const std::ptrdiff_t first = std::ranges::lower_bound(points, time.from, {}, &Vertex::x) - points.begin();
  const std::ptrdiff_t last = std::ranges::upper_bound(points, time.to, {}, &Vertex::x) - points.begin();
  points = {points.begin() + std::max<std::ptrdiff_t>(first - beyond, 0),
            points.begin() + std::min(last + beyond, std::ssize(points))};
  constexpr int mostInAColumn = 8;
  if (std::ssize(points) <= mostInAColumn * static_cast<std::ptrdiff_t>(columns)) {
    return points;
  }
  std::vector<Vertex> extremes;
  for (auto start = points.begin(); start != points.end();) {
    const auto end = std::ranges::upper_bound(start, points.end(), start->x + time.size() / columns, {}, &Vertex::x);
    const auto [least, greatest] = std::ranges::minmax_element(start, end, {}, &Vertex::y);
    extremes.insert(extremes.end(), {*std::min(least, greatest), *std::max(least, greatest)});
    start = end;
  }
  return extremes;
}

void addMeasured(Figure& figure, const model::Plot& plot, int columns) {
  int colour = 0;
  for (const LegendEntry& entry : figure.legend) {
    colour = std::max(colour, entry.colour + 1);
  }
  for (const model::Measured& measured : plot.measured) {
    Trace trace{.style = measured.line == model::LineStyle::Points ? Trace::Style::Dots : Trace::Style::Path,
                .colour = colour,
                .line = measured.line};
    if (isOverTime(plot)) {
      trace.points = pointsOverTime(measured, figure.x.range, columns);
    } else {
      std::ranges::transform(measured.points, std::back_inserter(trace.points),
                             [](model::Point point) { return Vertex{point.x, point.y}; });
    }
    figure.traces.push_back(std::move(trace));
    figure.legend.push_back({.name = QString::fromStdString(measured.name),
                             .colour = colour,
                             .sign = LegendEntry::Sign::Line,
                             .line = measured.line});
    ++colour;
  }
}

void addTitleAndLines(Axis& axis, const model::Axis& style) {
  if (!style.title.empty()) {
    axis.label = QString::fromStdString(style.title);
  }
  if (!style.unit.empty()) {
    axis.calendar = {};
    axis.label = QStringLiteral("%1 (%2)").arg(axis.label, QString::fromStdString(style.unit));
  }
  axis.lines = style.lines;
}

/// Returns whether any point had no logarithm.
bool takeLogarithms(Axis& axis, std::vector<Trace>& traces, double Vertex::* coordinate) {
  bool losesPoints = false;
  axis.logarithmic = true;
  for (Trace& trace : traces) {
    trace.style = trace.style == Trace::Style::Stems ? Trace::Style::Dots : trace.style;
    for (Vertex& point : trace.points) {
      losesPoints = losesPoints || (point.*coordinate <= 0 && trace.style != Trace::Style::Bars && !trace.faint);
      point.*coordinate = logarithmOf(point.*coordinate);
      point.y = std::isnan(point.x) ? gapInLine : point.y;
    }
  }
  std::erase_if(axis.lines, [](const model::ReferenceLine& line) { return line.value <= 0; });
  for (model::ReferenceLine& line : axis.lines) {
    line.value = logarithmOf(line.value);
  }
  return losesPoints;
}

void scaleAxis(Figure& figure, Axis& axis, model::Axis style, double Vertex::* coordinate) {
  if (!style.problem().empty()) {
    style.minimum.reset();
    style.maximum.reset();
  }
  if (style.logarithmic) {
    if (takeLogarithms(axis, figure.traces, coordinate) && figure.note.isEmpty()) {
      figure.note = QObject::tr("A log scale leaves out 0 and below");
    }
    for (std::optional<double>* limit : {&style.minimum, &style.maximum}) {
      *limit = *limit ? std::optional(logarithmOf(**limit)) : std::nullopt;
    }
  }
  fitAxis(axis, figure.traces, coordinate);
  axis.range = withLimits(axis.range, {.minimum = style.minimum, .maximum = style.maximum});
  axis.whole = axis.whole && axis.range.size() > 2;
}

/// The share of the way from `from` to `to` that lies within the range, by Liang and Barsky's method.
void narrow(Range& share, double from, double to, const Range& range) {
  if (from != to) {
    const auto [enters, leaves] = std::minmax({(range.from - from) / (to - from), (range.to - from) / (to - from)});
    share = {std::max(share.from, enters), std::min(share.to, leaves)};
  } else if (from < range.from || from > range.to) {
    share = {1, 0};
  }
}

} // namespace

Range withLimits(Range range, const model::Axis& axis) {
  if (axis.minimum && axis.maximum) {
    return *axis.minimum < *axis.maximum ? Range{*axis.minimum, *axis.maximum} : range;
  }
  // If all the data lie beyond a lone limit, there must still be a range.
  if (axis.minimum) {
    return {*axis.minimum,
            range.to > *axis.minimum ? range.to : *axis.minimum + std::max(1.0, std::abs(*axis.minimum))};
  }
  if (axis.maximum) {
    return {range.from < *axis.maximum ? range.from : *axis.maximum - std::max(1.0, std::abs(*axis.maximum)),
            *axis.maximum};
  }
  return range;
}

void applyStyle(Figure& figure, const model::Plot& plot, int columns) {
  if (!plot.title.empty()) {
    figure.title = QString::fromStdString(plot.title);
  }
  if (plot.kind == plot_kind::sequence) {
    return;
  }
  const bool isHistogram = plot.kind == plot_kind::histogram;
  if (!isHistogram) {
    addMeasured(figure, plot, columns);
  }
  addTitleAndLines(figure.x, plot.x);
  addTitleAndLines(figure.y, plot.y);
  if (plot.kind == plot_kind::xy) {
    scaleAxis(figure, figure.x, plot.x, &Vertex::x);
  } else if (isHistogram) {
    figure.x.range = withLimits(figure.x.range, plot.x);
  }
  scaleAxis(figure, figure.y, plot.y, &Vertex::y);
  if (isHistogram && !plot.y.logarithmic && !plot.y.minimum && figure.y.range.to > 0) {
    figure.y.range.from = 0;
  }
}

std::vector<Vertex> clipped(const Trace& trace, const Range& x, const Range& y) {
  const auto isInside = [&](const Vertex& point) {
    return point.x >= x.from && point.x <= x.to && point.y >= y.from && point.y <= y.to;
  };
  if (trace.style == Trace::Style::Bars || std::ranges::all_of(trace.points, isInside)) {
    return trace.points;
  }
  std::vector<Vertex> kept;
  if (trace.style == Trace::Style::Dots || trace.style == Trace::Style::Stems) {
    std::ranges::copy_if(trace.points, std::back_inserter(kept), isInside);
    return kept;
  }
  bool isJoined = false;
  for (std::size_t index = 1; index < trace.points.size(); ++index) {
    const Vertex from = trace.points[index - 1];
    const Vertex to = trace.points[index];
    Range share;
    narrow(share, from.x, to.x, x);
    narrow(share, from.y, to.y, y);
    const auto at = [&](double part) { return Vertex{std::lerp(from.x, to.x, part), std::lerp(from.y, to.y, part)}; };
    const bool shows = !std::isnan(from.y) && !std::isnan(to.y) && share.from <= share.to;
    if (shows && !isJoined) {
      if (!kept.empty()) {
        kept.push_back({kept.back().x, gapInLine});
      }
      kept.push_back(at(share.from));
    }
    if (shows) {
      kept.push_back(at(share.to));
    }
    isJoined = shows && share.to == 1;
  }
  return kept;
}

} // namespace devs::gui
