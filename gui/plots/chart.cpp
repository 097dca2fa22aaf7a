#include "plots/chart.h"

#include "plots/figure_saving.h"
#include "plots/figures.h"
#include "plots/plot_edits.h"
#include "plots/sequence_chart.h"
#include "plots/time_axis.h"
#include "series/histogram.h"
#include "simulation/run_controller.h"

#include <QTimer>

namespace devs::gui {
namespace {

std::vector<Plotted> plottedNow(const model::Plot& plot, const RunController& run) {
  return plottedSeries(plot, run.series(), run.frame().network.get());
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
  [[nodiscard]] Figure compose(int width) const override {
    const Range range = axis().range();
    const auto columns = static_cast<int>(width * devicePixelRatioF());
    return timeFigure(plottedNow(plot(), run()), {.from = range.from, .to = range.to, .columns = columns},
                      axis().end());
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
    }
    for (const Plotted& one : plottedNow(plot(), run())) {
      readout.values.push_back(valueText(one, moment));
    }
    return readout;
  }

  /// The instant of a plotted sample within a few pixels, or else a round time.
  [[nodiscard]] Moment momentNear(double time) const {
    const double pixel = axis().range().size() / std::max(area().width(), 1);
    const double grain = roundedUp(pixel / 2);
    Moment best = axis().momentAt(std::round(time / grain) * grain);
    double distance = 3 * pixel;
    for (const model::Series& entry : plot().series) {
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
    const std::vector<Plotted> plotted = plottedNow(plot(), run());
    whole_ = plot().kind == plot_kind::xy ? xyFigure(plotted, axis().now()) : histogramFigure(plotted, axis().now());
    redraw();
  }

private:
  [[nodiscard]] Figure compose(int /*width*/) const override {
    Figure result = whole_;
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

Figure Chart::completeFigure(int width) const {
  Figure result = compose(width);
  if (!plot_.title.empty()) {
    result.title = QString::fromStdString(plot_.title);
  }
  if (plot_.series.empty()) {
    result.message = plot_.kind == plot_kind::sequence ? tr("Choose components in this chart's menu")
                                                       : tr("Tick a variable in the inspector to draw it here");
  } else if (!run_.frame().network && result.message.isEmpty()) {
    result.message = tr("Run the model (F5) to draw this");
  }
  result.outdated = run_.outdated() && result.message.isEmpty();
  return result;
}

void Chart::redraw() {
  redrawDue_ = false;
  setFigure(completeFigure(width()), read());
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

void Chart::save(Dialogs& dialogs, const QString& suggestedName) const {
  const QSize page(std::max(width(), 720), std::max(height(), 400));
  Figure saved = completeFigure(page.width());
  saved.readsValues = false;
  saveFigure(dialogs, suggestedName, std::move(saved), page);
}

} // namespace devs::gui
