#include "plots/figures.h"

#include "model/address.h"
#include "plots/lanes.h"
#include "plots/plot_edits.h"
#include "session/histogram.h"
#include "session/trajectory.h"
#include "simulation/kept_runs.h"
#include "trace/probe.h"

#include <QObject>
#include <QStringList>

namespace devs::gui {
namespace {

/// Leaves room for a range with its margins.
constexpr double largestDrawn = 1e307;

bool holdsMessages(const model::Plot& plot, const Series& series, const Network& network, const SeriesKey& key) {
  if (plot.kind == plot_kind::steps || series.has(Sample::Kind::Signal)) {
    return true;
  }
  const auto port = trace::resolveProbe(network, key.address, key.source).port;
  return port && network.carriesLevels(*port);
}

bool hasLevels(const Series& series) { return series.has(Sample::Kind::Number) || series.has(Sample::Kind::Signal); }

/// A series' name with no path.
QString quantityIn(const QString& name) {
  const std::optional<model::Address> address =
      model::Address::parse(name.startsWith(u'/') ? name.toStdString() : '/' + name.toStdString());
  return address ? QString::fromStdString(address->formatQuantity()) : name;
}

/// What the series measure, each once: "waiting, busy". A word such as "x" or "out" keeps its component's name.
QString quantityNames(std::span<const Plotted> plotted) {
  QStringList names;
  for (const Plotted& one : plotted) {
    if (one.series != nullptr && !one.kept && hasLevels(*one.series)) {
      const QString quantity = quantityIn(one.name);
      names << (quantity.size() > 3 ? quantity : one.name.section(u'/', -1));
    }
  }
  names.removeDuplicates();
  return names.size() <= 2 ? names.join(QStringLiteral(", ")) : QObject::tr("value");
}

Figure figureWithLegend(std::span<const Plotted> plotted, LegendEntry::Sign sign, bool readsValues = false) {
  Figure figure;
  for (std::size_t index = 0; index < plotted.size(); ++index) {
    const Plotted& one = plotted[index];
    const bool isText = one.series != nullptr && one.series->has(Sample::Kind::Text) && !hasLevels(*one.series);
    if (!one.isFaint()) {
      figure.legend.push_back({.name = one.name,
                               .colour = one.colour,
                               .sign = isText && readsValues ? LegendEntry::Sign::None : sign,
                               .line = one.line,
                               .value = readsValues ? std::optional(index) : std::nullopt});
    }
    if (!one.rejection.isEmpty()) {
      figure.note = one.rejection;
    }
  }
  const auto isFaintNumber = [](const Plotted& one) {
    return one.isFaint() && one.series != nullptr && hasLevels(*one.series);
  };
  if (const auto faint = std::ranges::find_if(plotted, isFaintNumber); faint != plotted.end()) {
    figure.legend.push_back({.name = QObject::tr("previous"), .colour = faint->colour, .sign = sign, .faint = true});
  }
  return figure;
}

Trace traceOf(const Plotted& one, Trace::Style style, std::vector<Vertex> points = {}) {
  return {.style = style,
          .colour = one.colour,
          .points = std::move(points),
          .line = one.line,
          .faint = one.isFaint(),
          .kept = one.kept.has_value()};
}

/// The series of a histogram, each with its share in each bin.
using Shares = std::vector<std::pair<const Plotted*, std::vector<double>>>;
using Populations = std::vector<std::pair<const Plotted*, Population>>;

/// The time from which no sample of any of the series is left out; 0 if none was coarsened.
double exactFrom(std::span<const Plotted> plotted) {
  double time = 0;
  for (const Plotted& one : plotted) {
    if (one.series != nullptr && !one.isFaint() && one.series->firstExact() > 0) {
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
void addBars(Figure& figure, const Bins& bins, const Shares& shares) {
  const double width = bins.width * 0.9 / static_cast<double>(shares.size());
  double offset = bins.width * 0.05 + width / 2;
  for (const auto& [one, fractions] : shares) {
    Trace trace = traceOf(*one, Trace::Style::Bars);
    trace.barWidth = width;
    for (std::size_t bin = 0; bin < fractions.size(); ++bin) {
      trace.points.push_back({bins.start + static_cast<double>(bin) * bins.width + offset, 100 * fractions[bin]});
    }
    figure.traces.push_back(std::move(trace));
    offset += width;
  }
  figure.x.range = {.from = bins.start - bins.width / 2, .to = bins.start + (bins.count + 0.5) * bins.width};
}

void addNumberBars(Figure& figure, const Populations& populations) {
  std::vector<Population> all;
  all.reserve(populations.size());
  for (const auto& [one, population] : populations) {
    all.push_back(population);
  }
  const Bins bins = chooseBins(all);
  Shares shares;
  shares.reserve(all.size());
  for (const auto& [one, population] : populations) {
    shares.emplace_back(one, binShares(population, bins));
  }
  addBars(figure, bins, shares);
  figure.x.whole = bins.width >= 1;
}

void addTextBars(Figure& figure, const Populations& populations) {
  constexpr std::size_t mostTexts = 24;
  std::vector<std::string> texts;
  Shares shares;
  for (const auto& [one, population] : populations) {
    auto& fractions = shares.emplace_back(one, std::vector<double>()).second;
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
    if (fractions.size() > mostTexts) {
      figure.x.names[mostTexts] = QObject::tr("others");
    }
  }
  addBars(figure, {.start = -0.5, .width = 1, .count = static_cast<int>(figure.x.names.size())}, shares);
}

} // namespace

void fitAxis(Axis& axis, std::vector<Trace>& traces, double Vertex::* coordinate) {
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
  for (const model::ReferenceLine& line : axis.lines) {
    extent.include(std::clamp(line.value, -largestDrawn, largestDrawn));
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

SeriesKey keyOf(const model::Series& series) { return {.address = series.address, .source = series.source}; }

QString seriesName(const model::Series& series) {
  if (!series.name.empty()) {
    return QString::fromStdString(series.name);
  }
  const QString name = QString::fromStdString(series.address).mid(series.address.starts_with('/') ? 1 : 0);
  const QString shown = name.startsWith(u'.') ? u'/' + name : name;
  return series.source.empty() ? shown : QStringLiteral("%1 (%2)").arg(shown, QString::fromStdString(series.source));
}

QString numberText(double number) {
  const bool inFull = std::abs(number) >= 1e5 && std::abs(number) < 1e15;
  return inFull ? QString::number(std::llround(number)) : QString::number(number, 'g', 6);
}

std::vector<Plotted> plottedSeries(const model::Plot& plot, const Recording& recording, const Network* network) {
  std::vector<Plotted> plotted;
  for (const model::Series& entry : plot.series) {
    Plotted one{.name = seriesName(entry),
                .series = recording.find(keyOf(entry)),
                .rejection = QString::fromStdString(recording.rejection(keyOf(entry))),
                .colour = std::max(0, static_cast<int>(plotted.size()) - (plot.kind == plot_kind::xy ? 1 : 0)),
                .line = entry.line};
    if (one.series != nullptr && one.series->source() == Series::Source::Port && network != nullptr) {
      one.held = holdsMessages(plot, *one.series, *network, keyOf(entry));
    }
    plotted.push_back(std::move(one));
  }
  return plotted;
}

void addKeptSeries(std::vector<Plotted>& plotted, const model::Plot& plot, const KeptRun& run,
                   std::optional<Moment> through) {
  if (plot.series.empty()) {
    return;
  }
  const Plotted::Kept kept{.isPrevious = run.isPrevious(),
                           .end = run.network->resolution().units(run.end),
                           .through = std::min(through.value_or(endOfStep(never)), endOfStep(run.end)),
                           .first = run.find(keyOf(plot.series.front()))};
  for (std::size_t index = plot.kind == plot_kind::xy ? 1 : 0; index < plot.series.size(); ++index) {
    const SeriesKey key = keyOf(plot.series[index]);
    Plotted one{.name = QStringLiteral("%1 (%2)").arg(plotted[index].name, run.name),
                .series = run.find(key),
                .colour = plotted[index].colour,
                .line = plotted[index].line,
                .kept = kept};
    if (one.series == nullptr) {
      continue;
    }
    if (one.series->source() == Series::Source::Port) {
      const auto own = run.ownKeys.find(key);
      one.held = holdsMessages(plot, *one.series, *run.network, own == run.ownKeys.end() ? key : own->second);
    }
    if (!run.isPrevious()) {
      one.colour = std::ranges::max(plotted, {}, &Plotted::colour).colour + 1;
    }
    plotted.push_back(std::move(one));
  }
}

Figure timeFigure(std::span<const Plotted> plotted, const Viewport& view, double end, const Calendar& calendar) {
  Figure figure = figureWithLegend(plotted, LegendEntry::Sign::Line, true);
  figure.x = {.label = QObject::tr("time"), .range = {.from = view.from, .to = view.to}, .calendar = calendar};
  figure.y.label = quantityNames(plotted);
  for (const Plotted& one : plotted) {
    if (one.series == nullptr || !hasLevels(*one.series)) {
      continue;
    }
    const Series& series = *one.series;
    if (one.line == model::LineStyle::Points || !one.held) {
      figure.traces.push_back(traceOf(
          one, one.line == model::LineStyle::Points ? Trace::Style::Dots : Trace::Style::Stems, stems(series, view)));
    } else {
      const auto style = series.has(Sample::Kind::Signal) ? Trace::Style::Curve : Trace::Style::Steps;
      figure.traces.push_back(traceOf(one, style, outline(series, view, one.kept ? one.kept->end : end)));
    }
  }
  addLanes(figure, plotted, view, end);
  fitAxis(figure.y, figure.traces, &Vertex::y);
  if (const double from = exactFrom(plotted); from > std::max(view.from, 0.0)) {
    figure.note = QObject::tr("Coarsened before time %1").arg(numberText(from));
  }
  return figure;
}

Figure histogramFigure(std::span<const Plotted> plotted, Moment through) {
  Figure figure = figureWithLegend(plotted, LegendEntry::Sign::Patch);
  Populations numbers;
  Populations texts;
  QStringList measures;
  for (const Plotted& one : plotted) {
    if (one.series != nullptr && (hasLevels(*one.series) || one.series->has(Sample::Kind::Text))) {
      const Population population{
          .series = one.series, .through = one.kept ? one.kept->through : through, .held = one.held};
      (hasLevels(*one.series) ? numbers : texts).emplace_back(&one, population);
      measures << (one.held ? QObject::tr("% of time") : QObject::tr("% of messages"));
    }
  }
  if (!numbers.empty()) {
    addNumberBars(figure, numbers);
    figure.x.label = quantityNames(plotted);
  } else if (!texts.empty()) {
    addTextBars(figure, texts);
    figure.x.label = quantityIn(texts.front().first->name);
  }
  measures.removeDuplicates();
  figure.y.label = measures.size() == 1 ? measures.front() : QStringLiteral("%");
  fitAxis(figure.y, figure.traces, &Vertex::y);
  figure.y.range.from = 0;
  noteExactPart(figure, plotted);
  return figure;
}

Figure xyFigure(std::span<const Plotted> plotted, Moment through) {
  if (plotted.size() < 2) {
    return {.message = QObject::tr("Tick two variables in the inspector: the first goes along the bottom")};
  }
  const Plotted& first = plotted.front();
  Figure figure = figureWithLegend(plotted.subspan(1), LegendEntry::Sign::Line);
  figure.x.label = first.name;
  figure.y.label = quantityNames(plotted.subspan(1));
  for (const Plotted& y : plotted.subspan(1)) {
    const Series* x = y.kept ? y.kept->first : first.series;
    if (x != nullptr && y.series != nullptr && hasLevels(*x) && hasLevels(*y.series)) {
      Trajectory path = trajectory(*x, *y.series, y.kept ? y.kept->through : through, y.held);
      const bool isDotted = path.thinned || !y.held || y.line == model::LineStyle::Points;
      figure.traces.push_back(traceOf(y, isDotted ? Trace::Style::Dots : Trace::Style::Path, std::move(path.points)));
      if (path.thinned) {
        figure.note = QObject::tr("An even sample of the points");
      }
    }
  }
  fitAxis(figure.x, figure.traces, &Vertex::x);
  fitAxis(figure.y, figure.traces, &Vertex::y);
  if (!std::ranges::all_of(plotted.subspan(1), &Plotted::held)) {
    noteExactPart(figure, plotted);
  }
  if (!first.rejection.isEmpty()) {
    figure.note = first.rejection;
  }
  return figure;
}

QString valueText(const Plotted& plotted, Moment moment) {
  const std::size_t count = plotted.series == nullptr ? 0 : plotted.series->countThrough(moment);
  if (count == 0 || (plotted.kept && plotted.series->resolution().units(moment.time) > plotted.kept->end)) {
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
