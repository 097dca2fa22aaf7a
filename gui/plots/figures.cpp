#include "plots/figures.h"

#include "series/histogram.h"
#include "series/trajectory.h"
#include "trace/probe.h"

#include <QObject>
#include <QStringList>

namespace devs::gui {
namespace {

/// QCustomPlot refuses ranges much beyond this.
constexpr double largestDrawn = 1e200;

bool isLevelPort(const Network& network, const model::Series& series) {
  const auto port = trace::resolveProbe(network, series.address, series.source).port;
  return port && trace::carriesLevels(network, *port);
}

bool hasLevels(const Series& series) { return series.has(Sample::Kind::Number) || series.has(Sample::Kind::Signal); }

/// What the series measure, each once: "waiting, busy". A word such as "x" or "out" keeps its component's name.
QString quantityNames(std::span<const Plotted> plotted) {
  QStringList names;
  for (const Plotted& one : plotted) {
    if (one.series != nullptr && hasLevels(*one.series)) {
      const QString quantity = one.name.section(u'.', 1);
      names << (quantity.size() > 3 ? quantity : one.name.section(u'/', -1));
    }
  }
  names.removeDuplicates();
  return names.size() <= 2 ? names.join(QStringLiteral(", ")) : QObject::tr("value");
}

Figure figureWithLegend(std::span<const Plotted> plotted) {
  Figure figure;
  for (const Plotted& one : plotted) {
    LegendEntry entry{.name = one.name, .colour = static_cast<int>(figure.legend.size())};
    if (one.series != nullptr && one.series->has(Sample::Kind::Text) && !hasLevels(*one.series)) {
      entry.colour.reset();
    }
    figure.legend.push_back(entry);
    if (!one.refusal.isEmpty()) {
      figure.note = one.refusal;
    }
  }
  return figure;
}

/// Sets an axis to cover one coordinate of the traces, with a margin.
void fit(Axis& axis, std::vector<Trace>& traces, double Vertex::* coordinate) {
  Extent extent;
  axis.whole = true;
  for (Trace& trace : traces) {
    for (Vertex& point : trace.points) {
      double& value = point.*coordinate = std::clamp(point.*coordinate, -largestDrawn, largestDrawn);
      extent.include(value);
      axis.whole = axis.whole && (std::isnan(value) || value == std::round(value));
    }
    if (trace.style == Trace::Style::Stems || trace.style == Trace::Style::Bars) {
      extent.include(0);
    }
  }
  if (extent.empty()) {
    extent = {.low = 0, .high = 1};
  } else if (extent.high - extent.low <= std::abs(extent.high) * 1e-12) {
    const double half = extent.high == 0 ? 1 : std::abs(extent.high);
    extent = {.low = std::min(extent.low, 0.0), .high = extent.high + (extent.high > 0 ? half / 4 : half)};
  }
  const double margin = (extent.high - extent.low) * 0.07;
  axis.range = {.from = extent.low - margin, .to = extent.high + margin};
}

void addLane(Figure& figure, const Plotted& one, int colour, const Viewport& view, double end) {
  const Series& series = *one.series;
  const auto textOf = [&](std::uint32_t index) { return QString::fromStdString(series.texts()[index]); };
  Lane lane{.name = one.name};
  if (one.held && series.has(Sample::Kind::Text)) {
    for (const Band& band : bands(series, view, end)) {
      lane.parts.push_back({band.from, band.to, static_cast<int>(band.text), textOf(band.text)});
    }
  } else {
    for (const std::size_t index : occurrences(series, view)) {
      const Sample& sample = series[index];
      const bool isText = sample.kind == Sample::Kind::Text;
      lane.parts.push_back({series.timeOf(index), series.timeOf(index),
                            isText ? static_cast<int>(sample.detail) : colour,
                            isText ? textOf(sample.detail) : QString()});
    }
  }
  figure.lanes.push_back(std::move(lane));
}

/// The time from which no sample of any of the series is left out; 0 if none was coarsened.
double exactFrom(std::span<const Plotted> plotted) {
  double time = 0;
  for (const Plotted& one : plotted) {
    if (one.series != nullptr && one.series->firstExact() > 0) {
      time = std::max(time, one.series->timeOf(std::min(one.series->firstExact(), one.series->size() - 1)));
    }
  }
  return time;
}

void noteExactPart(Figure& figure, std::span<const Plotted> plotted) {
  if (const double from = exactFrom(plotted); from > 0) {
    figure.note = QObject::tr("Only from time %1 on").arg(numberText(from));
  }
}

/// For each series a bar in each bin, side by side.
void addBars(Figure& figure, const Bins& bins, const std::vector<std::pair<int, std::vector<double>>>& shares) {
  const double width = bins.width * 0.9 / static_cast<double>(shares.size());
  double offset = bins.width * 0.05 + width / 2;
  for (const auto& [colour, fractions] : shares) {
    Trace trace{.style = Trace::Style::Bars, .colour = colour, .barWidth = width};
    for (std::size_t bin = 0; bin < fractions.size(); ++bin) {
      trace.points.push_back({bins.start + static_cast<double>(bin) * bins.width + offset, 100 * fractions[bin]});
    }
    figure.traces.push_back(std::move(trace));
    offset += width;
  }
  figure.x.range = {.from = bins.start - bins.width / 2, .to = bins.start + (bins.count + 0.5) * bins.width};
}

void addNumberBars(Figure& figure, const std::map<int, Population>& populations) {
  std::vector<Population> all;
  all.reserve(populations.size());
  for (const auto& [colour, population] : populations) {
    all.push_back(population);
  }
  const Bins bins = chooseBins(all);
  std::vector<std::pair<int, std::vector<double>>> shares;
  shares.reserve(all.size());
  for (const auto& [colour, population] : populations) {
    shares.emplace_back(colour, binShares(population, bins));
  }
  addBars(figure, bins, shares);
  figure.x.whole = bins.width >= 1;
}

void addTextBars(Figure& figure, const std::map<int, Population>& populations) {
  constexpr std::size_t mostTexts = 24;
  std::vector<std::string> texts;
  std::vector<std::pair<int, std::vector<double>>> shares;
  for (const auto& [colour, population] : populations) {
    auto& fractions = shares.emplace_back(colour, std::vector<double>()).second;
    const std::vector<double> own = textShares(population);
    for (std::size_t index = 0; index < own.size(); ++index) {
      const std::string& text = population.series->texts()[index];
      const std::size_t bin = std::ranges::find(texts, text) - texts.begin();
      if (bin == texts.size() && bin < mostTexts) {
        texts.push_back(text);
        figure.x.names[static_cast<double>(bin)] = QString::fromStdString(text).left(16);
      }
      fractions.resize(std::max(fractions.size(), bin + 1));
      fractions[bin] += own[index];
    }
    figure.legend[colour].colour = colour;
    if (fractions.size() > mostTexts) {
      figure.x.names[mostTexts] = QObject::tr("others");
    }
  }
  addBars(figure, {.start = -0.5, .width = 1, .count = static_cast<int>(figure.x.names.size())}, shares);
}

} // namespace

SeriesKey keyOf(const model::Series& series) { return {.address = series.address, .source = series.source}; }

QString seriesName(const model::Series& series) {
  const QString name = QString::fromStdString(series.address).mid(series.address.starts_with('/') ? 1 : 0);
  const QString shown = name.startsWith(u'.') ? u'/' + name : name;
  return series.source.empty() ? shown : QStringLiteral("%1 (%2)").arg(shown, QString::fromStdString(series.source));
}

QString numberText(double number) {
  const bool whole = number == std::round(number) && std::abs(number) < 1e15;
  return whole ? QString::number(static_cast<qint64>(number)) : QString::number(number, 'g', 6);
}

std::vector<Plotted> plottedSeries(const model::Plot& plot, const Recording& recording, const Network* network) {
  std::vector<Plotted> plotted;
  for (const model::Series& entry : plot.series) {
    Plotted one{.name = seriesName(entry),
                .series = recording.find(keyOf(entry)),
                .refusal = QString::fromStdString(recording.refusal(keyOf(entry)))};
    if (one.series != nullptr && one.series->source() == Series::Source::Port && network != nullptr) {
      one.held = plot.kind == "steps" || one.series->has(Sample::Kind::Signal) || isLevelPort(*network, entry);
    }
    plotted.push_back(std::move(one));
  }
  return plotted;
}

Figure timeFigure(std::span<const Plotted> plotted, const Viewport& view, double end) {
  Figure figure = figureWithLegend(plotted);
  figure.readsValues = true;
  figure.x = {.label = QObject::tr("time"), .range = {.from = view.from, .to = view.to}};
  figure.y.label = quantityNames(plotted);
  for (int colour = 0; colour < std::ssize(plotted); ++colour) {
    const Plotted& one = plotted[colour];
    if (one.series == nullptr) {
      continue;
    }
    const Series& series = *one.series;
    if (hasLevels(series) && !one.held) {
      figure.traces.push_back({.style = Trace::Style::Stems, .colour = colour, .points = stems(series, view)});
    } else if (hasLevels(series)) {
      const auto style = series.has(Sample::Kind::Signal) ? Trace::Style::Curve : Trace::Style::Steps;
      figure.traces.push_back({.style = style, .colour = colour, .points = outline(series, view, end)});
    }
    if (series.has(Sample::Kind::Text) || series.has(Sample::Kind::Compound)) {
      addLane(figure, one, colour, view, end);
    }
  }
  fit(figure.y, figure.traces, &Vertex::y);
  if (const double from = exactFrom(plotted); from > std::max(view.from, 0.0)) {
    figure.note = QObject::tr("Coarsened before time %1").arg(numberText(from));
  }
  return figure;
}

Figure histogramFigure(std::span<const Plotted> plotted, Moment through) {
  Figure figure = figureWithLegend(plotted);
  std::map<int, Population> numbers;
  std::map<int, Population> texts;
  QStringList measures;
  for (int colour = 0; colour < std::ssize(plotted); ++colour) {
    const Plotted& one = plotted[colour];
    if (one.series != nullptr && (hasLevels(*one.series) || one.series->has(Sample::Kind::Text))) {
      (hasLevels(*one.series) ? numbers : texts)[colour] = {.series = one.series, .through = through, .held = one.held};
      measures << (one.held ? QObject::tr("% of time") : QObject::tr("% of messages"));
    }
  }
  if (!numbers.empty()) {
    addNumberBars(figure, numbers);
    figure.x.label = quantityNames(plotted);
  } else if (!texts.empty()) {
    addTextBars(figure, texts);
    figure.x.label = plotted[texts.begin()->first].name.section(u'.', 1);
  }
  measures.removeDuplicates();
  figure.y.label = measures.size() == 1 ? measures.front() : QStringLiteral("%");
  fit(figure.y, figure.traces, &Vertex::y);
  figure.y.range.from = 0;
  noteExactPart(figure, plotted);
  return figure;
}

Figure xyFigure(std::span<const Plotted> plotted, Moment through) {
  if (plotted.size() < 2) {
    return {.message = QObject::tr("Tick two variables in the inspector: the first goes along the bottom")};
  }
  const Plotted& x = plotted.front();
  Figure figure = figureWithLegend(plotted.subspan(1));
  figure.x.label = x.name;
  figure.y.label = quantityNames(plotted.subspan(1));
  for (int colour = 0; colour + 1 < std::ssize(plotted); ++colour) {
    const Plotted& y = plotted[colour + 1];
    if (x.series != nullptr && y.series != nullptr && hasLevels(*x.series) && hasLevels(*y.series)) {
      Trajectory path = trajectory(*x.series, *y.series, through, y.held);
      const auto style = path.thinned || !y.held ? Trace::Style::Dots : Trace::Style::Path;
      figure.traces.push_back({.style = style, .colour = colour, .points = std::move(path.points)});
      if (path.thinned) {
        figure.note = QObject::tr("An even sample of the points");
      }
    }
  }
  fit(figure.x, figure.traces, &Vertex::x);
  fit(figure.y, figure.traces, &Vertex::y);
  noteExactPart(figure, plotted);
  if (!x.refusal.isEmpty()) {
    figure.note = x.refusal;
  }
  return figure;
}

QString valueText(const Plotted& plotted, Moment moment) {
  const std::size_t count = plotted.series == nullptr ? 0 : plotted.series->countThrough(moment);
  if (count == 0) {
    return {};
  }
  const Series& series = *plotted.series;
  const Sample& sample = series[count - 1];
  const QString roughly = count <= series.firstExact() ? QStringLiteral("≈ ") : QString();
  switch (sample.kind) {
  case Sample::Kind::Text:
    return roughly + QString::fromStdString(series.texts()[sample.detail]);
  case Sample::Kind::Number:
  case Sample::Kind::Signal:
    return roughly + numberText(series.levelAt(count - 1, series.resolution().units(moment.time)));
  default:
    return {};
  }
}

} // namespace devs::gui
