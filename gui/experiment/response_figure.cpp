#include "experiment/response_figure.h"

#include "experiment/warmup.h"
#include "parameters/value_text.h"
#include "session/series.h"

#include <QObject>

#include <cmath>
#include <numeric>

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
  const QString name = formatForTyping(value);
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

QString titleOf(const Findings& findings, const std::string& quantity) {
  const QString title = QString::fromStdString(quantity);
  return findings.baseline
             ? QObject::tr("%1, minus that of %2")
                   .arg(title, QString::fromStdString(findings.results->design().label(*findings.baseline)))
             : title;
}

/// With the axis of time, and the suggested warm-up on it.
Figure blankCourse(const experiment::Results& results, const QString& title) {
  Figure figure{.title = title,
                .x = {.label = QObject::tr("time"),
                      .range = {0, QString::fromStdString(results.design().responses.back()).toDouble()}}};
  if (results.conclusion && results.conclusion->warmup) {
    figure.x.lines.push_back({*results.conclusion->warmup, "warm-up"});
  }
  return figure;
}

Figure responseFigure(const Findings& findings, std::size_t response, std::size_t factor) {
  const experiment::Design& design = findings.results->design();
  Figure figure{.title = titleOf(findings, design.responses[response])};
  // Each line holds the scenarios that differ only in this factor, by their level of it.
  std::map<std::vector<std::size_t>, std::map<std::size_t, std::size_t>> lines;
  std::map<std::size_t, std::size_t> placeOfLevel;
  for (std::size_t scenario = 0; scenario < design.scenarioCount(); ++scenario) {
    std::vector<std::size_t> levels = design.levelsAt(design.pointOf(scenario));
    const std::size_t level = levels.empty() ? 0 : std::exchange(levels[factor], 0);
    lines[levels][level] = scenario;
    placeOfLevel[level] = 0;
  }
  if (placeOfLevel.size() > mostLevels) {
    figure.message = QObject::tr("A factor of more than %1 values is not drawn.").arg(mostLevels);
    return figure;
  }
  experiment::Sweep shown{design.sweeps.empty() ? "" : design.sweeps[factor].name, {}};
  for (auto& [level, place] : placeOfLevel) {
    place = shown.values.size();
    shown.values.push_back(design.sweeps.empty() ? "" : design.sweeps[factor].values[level]);
  }
  const std::vector<double> places = placeValues(shown, figure.x);
  const std::size_t drawn = std::min(lines.size(), mostLines);
  figure.note = drawn < lines.size() ? QObject::tr("%1 of %2 lines").arg(drawn).arg(lines.size()) : QString();

  Extent extent;
  auto line = lines.begin();
  for (int colour = 0; colour < static_cast<int>(drawn); ++colour, ++line) {
    // Side by side, so that error bars do not hide each other.
    const double shift = (colour - static_cast<double>(drawn - 1) / 2) * figure.x.range.size() / 70;
    Trace means{.style = Trace::Style::Dots, .colour = colour};
    Trace bars{.style = Trace::Style::Path, .colour = colour};
    for (const auto& [level, scenario] : line->second) {
      const experiment::Estimate estimate = findings.estimate(scenario, response);
      const double x = places[placeOfLevel[level]] + shift;
      if (std::isfinite(estimate.mean)) {
        means.points.push_back({x, estimate.mean});
      }
      addErrorBar(bars, x, figure.x.range.size() / 90, estimate);
      for (const double value : {estimate.mean, estimate.low, estimate.high}) {
        extent.include(value);
      }
    }
    std::ranges::sort(means.points, {}, &Vertex::x);
    if (figure.x.names.empty()) {
      figure.traces.push_back({.style = Trace::Style::Curve, .colour = colour, .points = means.points});
    }
    figure.traces.insert(figure.traces.end(), {bars, means});
    if (lines.size() > 1) {
      figure.legend.push_back({otherSettings(design, line->second.begin()->second, factor), colour});
    }
  }
  figure.y.range = paddedRange(extent, 0.08);
  figure.message = extent.empty() ? QObject::tr("No run has given a number.") : QString();
  return figure;
}

Figure courseFigure(const Findings& findings) {
  const experiment::Design& design = findings.results->design();
  Figure figure = blankCourse(*findings.results, titleOf(findings, design.overTime));
  Extent extent;
  for (std::size_t scenario = 0; scenario < std::min(design.scenarioCount(), mostLines); ++scenario) {
    Trace band{.style = Trace::Style::Band, .colour = static_cast<int>(scenario)};
    Trace means{.style = Trace::Style::Path, .colour = band.colour};
    std::vector<Vertex> lows;
    double start = 0;
    for (std::size_t stretch = 0; stretch < design.responses.size(); ++stretch) {
      const double end = QString::fromStdString(design.responses[stretch]).toDouble();
      const double middle = std::midpoint(std::exchange(start, end), end);
      const experiment::Estimate estimate = findings.estimate(scenario, stretch);
      if (std::isfinite(estimate.mean)) {
        means.points.push_back({middle, estimate.mean});
        extent.include(estimate.mean);
      }
      if (std::isfinite(estimate.low)) {
        band.points.push_back({middle, estimate.high});
        lows.push_back({middle, estimate.low});
        extent.include(estimate.low);
        extent.include(estimate.high);
      }
    }
    band.points.insert(band.points.end(), lows.rbegin(), lows.rend());
    figure.traces.insert(figure.traces.end(), {band, means});
    if (design.scenarioCount() > 1) {
      figure.legend.push_back({QString::fromStdString(design.label(scenario)), band.colour});
    }
  }
  figure.y.range = paddedRange(extent, 0.05);
  figure.message = extent.empty() ? QObject::tr("No run has given a number.") : QString();
  return figure;
}

Figure truncationFigure(const experiment::Results& results) {
  Figure figure =
      blankCourse(results, QObject::tr("MSER-5: the error of the mean, if all before this time is left out"));
  Extent extent;
  extent.include(0);
  for (std::size_t scenario = 0; scenario < std::min(results.design().scenarioCount(), mostLines); ++scenario) {
    Trace errors{.style = Trace::Style::Path, .colour = static_cast<int>(scenario)};
    for (const auto& [time, error] : experiment::Truncation(results, scenario).candidates) {
      errors.points.push_back({time, error});
      extent.include(error);
    }
    figure.traces.push_back(std::move(errors));
  }
  figure.y.range = {0, paddedRange(extent, 0.05).to};
  return figure;
}

} // namespace

std::size_t figureCount(const experiment::Design& design) {
  return design.overTime.empty() ? design.shownResponses() : 2;
}

Figure findingsFigure(const Findings& findings, std::size_t index, std::size_t factor) {
  if (findings.results->design().overTime.empty()) {
    return responseFigure(findings, index, factor);
  }
  return index == 0 ? courseFigure(findings) : truncationFigure(*findings.results);
}

} // namespace devs::gui
