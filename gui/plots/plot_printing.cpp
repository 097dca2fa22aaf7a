#include "plots/plot_printing.h"

#include "plots/figures.h"
#include "plots/member_picture.h"
#include "plots/network_layout.h"
#include "plots/plot_edits.h"
#include "plots/sequence.h"
#include "plots/styling.h"
#include "session/history.h"
#include "session/plotted.h"
#include "session/series_recorder.h"
#include "trace/statistics.h"

namespace devs::gui {
namespace {

std::vector<const model::Plot*> plotsNamed(const model::Model& model, const QStringList& charts) {
  std::vector<const model::Plot*> plots;
  for (const QString& chart : charts) {
    const std::size_t before = plots.size();
    QStringList known;
    for (const model::Plot& plot : model.plots) {
      const QString number = QString::number(known.size() + 1);
      const QString title = QString::fromStdString(plot.title);
      known << (title.isEmpty() ? number : QStringLiteral("%1 '%2'").arg(number, title));
      if (chart == "all" || chart == number || chart.compare(title, Qt::CaseInsensitive) == 0) {
        plots.push_back(&plot);
      }
    }
    if (plots.size() == before) {
      throw std::invalid_argument(QString("there is no chart '%1'. The model has %2")
                                      .arg(chart, known.isEmpty() ? "none" : known.join(", "))
                                      .toStdString());
    }
  }
  return plots;
}

Figure sequenceAtEnd(Replay& replay, const model::Plot& plot, int width) {
  const Sequence sequence = recordSequence(replay, lifelinesOf(plot), replay.end());
  const double columns = lifelineLength(width) / columnWidthFor(sequence);
  const double from = std::max(static_cast<double>(sequence.columns.size()) - columns, -0.5);
  return sequenceFigure(sequence, {from, from + columns}, lifelineLength(width));
}

Figure membersAtEnd(const Simulator& simulator, const model::Plot& plot, Ticks end) {
  const MemberViewPtr view =
      MemberWatch(simulator.network(), memberKeyOf(plot).value_or(MemberKey())).describe(simulator, end);
  MemberColours colours(plot.y);
  colours.learn(view->values);
  return memberFigure(plot, view, colours, view->edges ? layOutNetwork(*view) : nullptr,
                      QString::fromStdString(simulator.network().resolution().format(end)));
}

void runToEnd(Simulator& simulator, const std::atomic<bool>& cancelled) {
  constexpr std::uint64_t mostEndlessSteps = 5'000'000;
  while (simulator.options().until == never && !cancelled && simulator.step()) {
    if (simulator.counts().steps > mostEndlessSteps) {
      throw std::invalid_argument("the model has no end time, and is still running after five million steps");
    }
  }
  simulator.run(never, &cancelled);
}

/// The panels last only as long as the call of `use`.
void withPanels(const RunSource& source, const std::vector<const model::Plot*>& plots,
                const std::atomic<bool>& cancelled, const std::function<void(std::span<const Panel>)>& use) {
  const auto history = std::make_shared<History>(source, RunVariant());
  const Network& network = *history->network();
  std::vector<SeriesKey> keys;
  for (const model::Plot* plot : plots) {
    for (const model::Series& series : seriesToRecord(*plot, &network)) {
      if (std::ranges::count(keys, keyOf(series)) == 0) {
        keys.push_back(keyOf(series));
      }
    }
  }
  SeriesRecorder recorder(network, keys);
  const Recording blank = recorder.take();
  for (const SeriesKey& key : keys) {
    if (!blank.rejection(key).empty()) {
      throw std::invalid_argument(blank.rejection(key));
    }
  }
  Simulator simulator = history->restore({});
  recorder.attach(simulator, SeriesRecorder::nothing);
  runToEnd(simulator, cancelled);
  if (cancelled) {
    return;
  }
  const Recording recording = recorder.take();
  const Ticks end = trace::closingTime(simulator);
  const double endTime = network.resolution().units(end);

  Replay replay(history, simulator.now(), cancelled, [](double /*progress*/) {});
  std::vector<Panel> panels;
  for (const model::Plot* plot : plots) {
    const auto compose = [&, plot](int width, std::optional<Range> time) {
      if (showsMembers(*plot)) {
        return membersAtEnd(simulator, *plot, end);
      }
      const std::vector<Plotted> plotted = plottedSeries(withMembers(*plot, &network), recording, &network);
      const int columns = width * columnsPerPrintedPixel;
      const Range range = time.value_or(withLimits({0, end > 0 ? endTime : 1}, plot->x));
      Figure figure;
      if (plot->kind == plot_kind::sequence) {
        figure = sequenceAtEnd(replay, *plot, width);
      } else if (isOverTime(*plot)) {
        figure = timeFigure(plotted, {range.from, range.to, columns}, endTime, network.calendar());
      } else {
        figure = (plot->kind == plot_kind::xy ? xyFigure : histogramFigure)(plotted, endOfStep(end));
      }
      applyStyle(figure, *plot, columns);
      return figure;
    };
    panels.push_back({QString::fromStdString(plot->title), isOverTime(*plot), plot->x, compose});
  }
  use(panels);
}

} // namespace

void printPlots(const RunSource& source, const QStringList& charts, const PrintSize& size, const QString& path) {
  const std::vector<const model::Plot*> plots = plotsNamed(*source.model, charts);
  size.validate(plots.size());
  withPanels(source, plots, false, [&](std::span<const Panel> panels) { printFigure(panels, size, path); });
}

std::vector<Figure> composePlots(const RunSource& source, int width, const std::atomic<bool>& cancelled) {
  std::vector<Figure> figures;
  const QStringList charts = source.model->plots.empty() ? QStringList() : QStringList{"all"};
  withPanels(source, plotsNamed(*source.model, charts), cancelled, [&](std::span<const Panel> panels) {
    std::ranges::transform(panels, std::back_inserter(figures),
                           [&](const Panel& panel) { return panel.compose(width, std::nullopt); });
  });
  return figures;
}

} // namespace devs::gui
