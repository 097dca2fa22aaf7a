#include "plots/sequence_chart.h"

#include "plots/styling.h"
#include "plots/time_axis.h"
#include "simulation/run_controller.h"

namespace devs::gui {
namespace {

/// While the model runs, replays rest this long, so that they do not take its processor.
constexpr int restMilliseconds = 250;

} // namespace

SequenceChart::SequenceChart(const model::Plot& plot, RunController& run, TimeAxis& axis) : Chart(plot, run, axis) {
  forget();
  connect(&run, &RunController::cleared, this, &SequenceChart::forget);
  connect(&run, &RunController::futureDiscarded, this, &SequenceChart::forget);
  connect(this, &ChartView::moved, this, &SequenceChart::showColumns);
  connect(&axis, &TimeAxis::wholeRunRequested, this, [this] {
    chosenWidth_.reset();
    firstShown_.reset();
    redrawSoon();
  });
  connect(this, &ChartView::pointed, this, [this](std::optional<double> x) {
    pointed_ = columnAt(x);
    setReadout(read());
  });
  connect(this, &ChartView::doubleClicked, this, [this](double x) {
    if (const auto column = columnAt(x); column && !this->run().outdated()) {
      firstShown_ = shownColumns(width()).from;
      cursor_ = sequence_.columns[*column].moment;
      this->run().seek(cursor_);
    }
  });
}

SequenceChart::~SequenceChart() = default;

void SequenceChart::showColumns(Range columns) {
  const double wanted = lifelineLength(width()) / columns.size();
  if (wanted >= 4 && wanted <= 600) {
    chosenWidth_ = wanted;
    firstShown_ = std::clamp(columns.from, -0.5, std::max(std::ssize(sequence_.columns) - columns.size() / 2, -0.5));
    redrawSoon();
  }
}

void SequenceChart::zoom(double factor) {
  chosenWidth_ = std::clamp(chosenWidth_.value_or(fittingWidth_) / factor, 4.0, 600.0);
  redrawSoon();
}

void SequenceChart::forget() {
  task_.reset();
  sequence_ = {};
  sequence_.paths = lifelinesOf(plot());
  firstShown_.reset();
  pointed_.reset();
}

void SequenceChart::refresh() {
  const Frame& frame = run().frame();
  if (std::exchange(cursor_, frame.cursor) != frame.cursor) {
    firstShown_.reset();
  }
  const bool covered = cursor_ >= sequence_.from && cursor_ <= sequence_.through;
  const bool resting =
      frame.state == RunState::Running && sinceLoad_.isValid() && !sinceLoad_.hasExpired(restMilliseconds);
  if (frame.network && !covered && !task_ && !resting && !run().outdated() && !sequence_.paths.empty()) {
    load();
  }
  redraw();
}

void SequenceChart::load() {
  const auto finish = [this](Sequence sequence) {
    forget();
    sequence_ = std::move(sequence);
    fittingWidth_ = columnWidthFor(sequence_);
    sinceLoad_.start();
    refresh();
  };
  task_ = run().replay(
      [paths = sequence_.paths, through = cursor_](Replay& replay) { return recordSequence(replay, paths, through); },
      finish);
  connect(
      task_.get(), &ReplayTask::failed, this,
      [this, finish, through = cursor_](const QString& message) {
        finish({.paths = sequence_.paths, .through = through, .note = message});
      },
      Qt::QueuedConnection);
}

Range SequenceChart::shownColumns(int width) const {
  constexpr double fewestColumns = 3;
  const double fitting = std::min(fittingWidth_, lifelineLength(width) / fewestColumns);
  const double size = lifelineLength(width) / chosenWidth_.value_or(fitting);
  const double last =
      std::min(sequence_.countThrough(cursor_) + size / 3, static_cast<double>(sequence_.columns.size()));
  const double from = firstShown_.value_or(std::max(last - size, -0.5));
  return {.from = from, .to = from + size};
}

std::optional<int> SequenceChart::columnAt(std::optional<double> x) const {
  const double column = std::floor(x.value_or(-1) + 0.25);
  return column >= 0 && column < std::ssize(sequence_.columns) ? std::optional(static_cast<int>(column)) : std::nullopt;
}

Figure SequenceChart::compose(const Request& request) const {
  Figure result = sequenceFigure(sequence_, shownColumns(request.width), lifelineLength(request.width));
  applyStyle(result, plot(), request.width);
  return result;
}

Readout SequenceChart::read() const {
  Readout readout;
  if (const int count = sequence_.countThrough(cursor_); count < std::ssize(sequence_.columns)) {
    readout.cursor = count - 0.25;
  }
  if (pointed_) {
    const Sequence::Column& column = sequence_.columns[*pointed_];
    readout.pointer = *pointed_ - 0.12;
    readout.pointerLabel = tr("%1, round %2")
                               .arg(QString::fromStdString(sequence_.resolution.format(column.moment.time)))
                               .arg(column.moment.round);
    if (column.arrow) {
      readout.pointerLabel += QStringLiteral(": ") + column.arrow->label;
    }
  }
  return readout;
}

} // namespace devs::gui
