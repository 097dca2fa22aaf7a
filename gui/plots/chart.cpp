#include "plots/chart.h"

#include "plots/figures.h"
#include "plots/plot_edits.h"
#include "plots/sequence_chart.h"
#include "plots/styling.h"
#include "plots/time_axis.h"
#include "session/histogram.h"
#include "session/plotted.h"
#include "simulation/kept_runs.h"
#include "simulation/run_controller.h"

#include <QPointer>
#include <QTimer>

namespace devs::gui {
namespace {

std::vector<Plotted> plottedNow(const model::Plot& saved, const RunController& run, bool withPrevious = true) {
  const Frame& frame = run.frame();
  const model::Plot plot = withMembers({.kind = saved.kind, .series = saved.series}, frame.network.get());
  std::vector<Plotted> plotted = plottedSeries(plot, run.series(), frame.network.get());
  const bool isMidway = frame.network && frame.state != RunState::Finished;
  for (const auto& kept : run.kept().runs()) {
    if (withPrevious || !kept->isPrevious()) {
      addKeptSeries(plotted, plot, *kept, isMidway ? std::optional(frame.cursor) : std::nullopt);
    }
  }
  return plotted;
}

class TimeChart final : public Chart {
public:
  TimeChart(const model::Plot& shown, RunController& controller, TimeAxis& time) : Chart(shown, controller, time) {
    connect(&time, &TimeAxis::changed, this, &TimeChart::redrawSoon);
    connect(&time, &TimeAxis::pointerMoved, this, [this] { setReadout(read()); });
    connect(this, &ChartView::pointed, &time, &TimeAxis::point);
    connect(this, &ChartView::moved, &time, &TimeAxis::show);
    connect(this, &ChartView::doubleClicked, this, [this](double x) {
      if (run().frame().network && !run().outdated()) {
        run().seek(momentNear(x));
      }
    });
  }

private:
  [[nodiscard]] Figure compose(const Request& request) const override {
    const Range shown =
        axis().mode() == TimeAxis::Mode::WholeRun ? withLimits(axis().range(), plot().x) : axis().range();
    const Range range = request.time.value_or(shown);
    const auto columns =
        static_cast<int>(request.width * (request.forPrint ? columnsPerPrintedPixel : devicePixelRatioF()));
    Figure result = timeFigure(plottedNow(plot(), run(), !request.forPrint), {range.from, range.to, columns},
                               axis().end(), run().frame().network ? run().frame().network->calendar() : Calendar());
    applyStyle(result, plot(), columns);
    return result;
  }

  [[nodiscard]] Readout read() const override {
    if (!run().frame().network) {
      return {};
    }
    Readout readout;
    Moment moment = axis().now();
    if (run().state() != RunState::Finished) {
      readout.cursor = axis().resolution().units(moment.time);
    }
    if (axis().pointer()) {
      moment = momentNear(*axis().pointer());
      readout.pointer = axis().resolution().units(moment.time);
      const double digits = std::log10(axis().range().to / axis().range().size());
      readout.pointerLabel = QString::number(*readout.pointer, 'g', static_cast<int>(digits) + 7);
      if (const Calendar& calendar = run().frame().network->calendar(); calendar.hasUnit()) {
        readout.pointerLabel = QString::fromStdString(calendar.format(*readout.pointer));
      }
    }
    for (const Plotted& one : plottedNow(plot(), run())) {
      readout.values.push_back(valueText(one, moment));
    }
    return readout;
  }

  /// The instant of a plotted sample within a few pixels, or else a round time.
  [[nodiscard]] Moment momentNear(double time) const {
    const double pixel = figure().x.range.size() / std::max(area().width(), 1);
    const double grain = roundedUp(pixel / 2);
    Moment best = axis().momentAt(std::round(time / grain) * grain);
    double distance = 3 * pixel;
    for (const model::Series& entry : seriesToRecord(plot(), run().frame().network.get())) {
      const Series* series = run().series().find(keyOf(entry));
      const std::size_t next = series == nullptr ? 0 : series->countThrough(time);
      for (const std::size_t index : {next - 1, next}) {
        if (series != nullptr && index < series->size() && std::abs(series->timeOf(index) - time) < distance) {
          distance = std::abs(series->timeOf(index) - time);
          best = endOfStep((*series)[index].time);
        }
      }
    }
    return best;
  }
};

/// A histogram, or one variable against another: the run up to the debugger's cursor, with a zoom of its own.
class SummaryChart final : public Chart {
public:
  SummaryChart(const model::Plot& shown, RunController& controller, TimeAxis& time) : Chart(shown, controller, time) {
    connect(this, &ChartView::moved, this, &SummaryChart::zoomTo);
    connect(this, &ChartView::doubleClicked, this, &SummaryChart::showAll);
    connect(&time, &TimeAxis::wholeRunRequested, this, &SummaryChart::showAll);
  }

  void refresh() override {
    whole_ = wholeFigure(true);
    redraw();
  }

private:
  [[nodiscard]] Figure wholeFigure(bool withPrevious) const {
    const std::vector<Plotted> plotted = plottedNow(plot(), run(), withPrevious);
    Figure result =
        plot().kind == plot_kind::xy ? xyFigure(plotted, axis().now()) : histogramFigure(plotted, axis().now());
    applyStyle(result, plot(), width());
    return result;
  }

  [[nodiscard]] Figure compose(const Request& request) const override {
    Figure result = request.forPrint ? wholeFigure(false) : whole_;
    if (zoom_) {
      result.x.range = zoom_->first;
      result.y.range = plot().kind == plot_kind::xy ? zoom_->second : result.y.range;
    }
    return result;
  }

  void zoomTo(Range x, Range y) {
    if (x.size() >= whole_.x.range.size() * (1 - 1e-9)) {
      showAll();
    } else if (x.size() > whole_.x.range.size() * 1e-6) {
      zoom_.emplace(x, y);
      redrawSoon();
    }
  }

  void showAll() {
    zoom_.reset();
    redrawSoon();
  }

  Figure whole_;
  std::optional<std::pair<Range, Range>> zoom_;
};

} // namespace

Chart* Chart::create(const model::Plot& plot, RunController& run, TimeAxis& axis) {
  if (plot.kind == plot_kind::sequence) {
    return new SequenceChart(plot, run, axis);
  }
  if (isOverTime(plot)) {
    return new TimeChart(plot, run, axis);
  }
  return new SummaryChart(plot, run, axis);
}

Chart::Chart(model::Plot plot, RunController& run, TimeAxis& axis) : plot_(std::move(plot)), run_(run), axis_(axis) {
  connect(this, &ChartView::resized, this, &Chart::redrawSoon);
  connect(&Theme::instance(), &Theme::changed, this, &Chart::redrawSoon);
}

Figure Chart::completeFigure(const Request& request) const {
  Figure result = compose(request);
  if (showsMembers(plot_)) {
    return result;
  }
  const bool showsKeptRuns = !run_.kept().runs().empty() && plot_.kind != plot_kind::sequence;
  if (plot_.series.empty() && plot_.measured.empty()) {
    result.message = plot_.kind == plot_kind::sequence ? tr("Choose components in this chart's menu")
                                                       : tr("Tick a variable in the inspector to draw it here");
  } else if (!run_.frame().network && !showsKeptRuns && result.message.isEmpty()) {
    result.message = tr("Run the model (F5) to draw this");
    result.traces.clear();
  }
  result.outdated = run_.outdated() && result.message.isEmpty();
  return result;
}

void Chart::redraw() {
  redrawDue_ = false;
  setFigure(completeFigure({width()}), read());
}

void Chart::redrawSoon() {
  if (!std::exchange(redrawDue_, true)) {
    QTimer::singleShot(0, this, [this] {
      if (redrawDue_) {
        redraw();
      }
    });
  }
}

Panel Chart::asPanel() const {
  QStringList names;
  std::ranges::transform(plot_.series, std::back_inserter(names), seriesName);
  return {plot_.title.empty() ? names.join(QStringLiteral(", ")) : QString::fromStdString(plot_.title),
          isOverTime(plot_), plot_.x, [chart = QPointer(this)](int width, std::optional<Range> time) {
            return chart ? chart->completeFigure({width, true, time}) : Figure();
          }};
}

} // namespace devs::gui
