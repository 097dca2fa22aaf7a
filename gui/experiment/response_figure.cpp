#include "experiment/response_figure.h"

#include "parameters/value_text.h"
#include "series/series.h"

#include <QObject>

#include <cmath>

namespace devs::gui {

namespace {

constexpr std::size_t mostLines = 8;
constexpr std::size_t mostLevels = 2000;

Range paddedRange(const Extent& extent, double fraction) {
  if (extent.empty()) {
    return {};
  }
  const double margin =
      extent.high > extent.low ? (extent.high - extent.low) * fraction : std::max(std::abs(extent.low) * fraction, 1.0);
  return {.from = extent.low - margin, .to = extent.high + margin};
}

/// Short enough for `count` of them to stand side by side.
QString axisName(const Value& value, std::size_t count) {
  const auto longest = static_cast<qsizetype>(std::max<std::size_t>(54 / count, 8));
  const QString name = typedSpelling(value);
  return name.size() <= longest ? name : name.left(longest / 2) + QStringLiteral("…") + name.right((longest - 1) / 2);
}

/// Sets up the axis, and returns where each value lies on it.
std::vector<double> placeValues(const experiment::Sweep& sweep, Axis& axis) {
  const bool numeric = std::ranges::all_of(
      sweep.values, [](const Value& value) { return value.isNumber() && std::isfinite(value.number()); });
  std::vector<double> places;
  Extent extent;
  for (const Value& value : sweep.values) {
    places.push_back(numeric ? value.number() : static_cast<double>(places.size()));
    extent.include(places.back());
    if (!numeric) {
      axis.names[places.back()] = axisName(value, sweep.values.size());
    }
  }
  axis.label = QString::fromStdString(sweep.name);
  axis.range = paddedRange(extent, numeric ? 0.08 : 0.5 / std::max(places.back(), 1.0));
  axis.whole = std::ranges::all_of(places, [](double place) { return place == std::round(place); });
  return places;
}

QString otherSettings(const experiment::Design& design, std::size_t scenario, std::size_t factor) {
  QStringList parts;
  for (const model::Parameter& setting : design.settings(scenario)) {
    parts << QString::fromStdString(setting.name + "=" + toText(setting.value));
  }
  parts.removeAt(static_cast<qsizetype>(factor));
  return parts.join(", ");
}

void addErrorBar(Trace& bars, double x, double halfCap, const experiment::Estimate& estimate) {
  const Vertex gap{x, std::nan("")};
  if (std::isfinite(estimate.low)) {
    bars.points.insert(bars.points.end(), {{x - halfCap, estimate.low},
                                           {x + halfCap, estimate.low},
                                           gap,
                                           {x, estimate.low},
                                           {x, estimate.high},
                                           gap,
                                           {x - halfCap, estimate.high},
                                           {x + halfCap, estimate.high},
                                           gap});
  }
}

} // namespace

Figure responseFigure(const Findings& findings, std::size_t response, std::size_t factor) {
  const experiment::Design& design = findings.results->design();
  const experiment::Sweep lone{"", {""}};
  const experiment::Sweep& sweep = design.sweeps.empty() ? lone : design.sweeps[factor];
  Figure figure{.title = QString::fromStdString(design.responses[response])};
  if (findings.baseline) {
    figure.title =
        QObject::tr("%1, minus that of %2").arg(figure.title, QString::fromStdString(design.label(*findings.baseline)));
  }
  if (sweep.values.size() > mostLevels) {
    figure.message = QObject::tr("A factor of more than %1 values is not drawn.").arg(mostLevels);
    return figure;
  }
  const std::vector<double> places = placeValues(sweep, figure.x);
  // Scenarios that differ only in this factor lie `stride` apart.
  std::size_t stride = 1;
  for (std::size_t later = factor + 1; later < design.sweeps.size(); ++later) {
    stride *= design.sweeps[later].values.size();
  }
  const std::size_t lines = design.scenarioCount() / places.size();
  if (lines > mostLines) {
    figure.note = QObject::tr("%1 of %2 lines").arg(mostLines).arg(lines);
  }

  Extent extent;
  for (std::size_t line = 0; line < std::min(lines, mostLines); ++line) {
    const std::size_t first = line / stride * stride * places.size() + line % stride;
    const int colour = static_cast<int>(line);
    // Side by side, so that error bars do not hide each other.
    const double shift =
        (colour - static_cast<double>(std::min(lines, mostLines) - 1) / 2) * figure.x.range.size() / 70;
    Trace means{.style = Trace::Style::Dots, .colour = colour};
    Trace bars{.style = Trace::Style::Path, .colour = colour};
    for (std::size_t level = 0; level < places.size(); ++level) {
      const experiment::Estimate estimate = findings.estimate(first + level * stride, response);
      if (std::isfinite(estimate.mean)) {
        means.points.push_back({places[level] + shift, estimate.mean});
      }
      addErrorBar(bars, places[level] + shift, figure.x.range.size() / 90, estimate);
      for (const double value : {estimate.mean, estimate.low, estimate.high}) {
        extent.include(value);
      }
    }
    std::ranges::sort(means.points, {}, &Vertex::x);
    if (figure.x.names.empty()) {
      figure.traces.push_back({.style = Trace::Style::Curve, .colour = colour, .points = means.points});
    }
    figure.traces.insert(figure.traces.end(), {bars, means});
    if (lines > 1) {
      figure.legend.push_back({otherSettings(design, first, factor), colour});
    }
  }
  figure.y.range = paddedRange(extent, 0.08);
  figure.message = extent.empty() ? QObject::tr("No run has given a number.") : QString();
  return figure;
}

} // namespace devs::gui
