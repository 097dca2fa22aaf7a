#include "plots/time_axis.h"

#include "session/frame.h"
#include "session/histogram.h"
#include "simulation/replay_task.h"

namespace devs::gui {

void TimeAxis::setFrame(const Frame& frame, double keptEnd) {
  resolution_ = frame.network ? frame.network->resolution() : Resolution();
  end_ = frame.knownUntil();
  now_ = frame.state == RunState::Finished ? endOfStep(end_) : frame.cursor;
  // While the run goes on, the axis grows in round leaps, so that its labels stand still.
  if (keptEnd > 0 && keptEnd >= end()) {
    whole_.to = keptEnd;
  } else if (end_ > 0) {
    whole_.to = frame.complete ? end() : roundedUp(end() * 1.02);
  } else {
    whole_.to = roundedUp(1);
  }
  if (frame.until != never && frame.until > 0) {
    whole_.to = std::min(whole_.to, resolution_.units(frame.until));
  }
  place();
}

void TimeAxis::place() {
  if (mode_ == Mode::WholeRun) {
    range_ = whole_;
  } else if (mode_ == Mode::Follow) {
    const double size = range_.size();
    const double cursor = resolution_.units(now_.time);
    if (cursor < range_.from || cursor > range_.from + 0.95 * size) {
      range_.from = std::max(cursor - 0.95 * size, 0.0);
      range_.to = range_.from + std::max(size, range_.from * 1e-12);
    }
  }
}

void TimeAxis::setMode(Mode mode) {
  if (mode == Mode::Follow && mode_ == Mode::WholeRun) {
    range_.to = whole_.to / 5;
  }
  mode_ = mode;
  place();
  Q_EMIT changed();
}

void TimeAxis::showWholeRun() {
  setMode(Mode::WholeRun);
  Q_EMIT wholeRunRequested();
}

void TimeAxis::show(Range range) {
  const double least = std::max(resolution_.units(4), std::abs(range.to) * 1e-12);
  const bool zoomed = std::abs(range.size() - range_.size()) > range_.size() * 1e-3;
  if (zoomed && range.size() < least) {
    return;
  }
  if (range.size() >= whole_.size() * (1 - 1e-9)) {
    setMode(Mode::WholeRun);
    return;
  }
  const double from = std::clamp(range.from, 0.0, whole_.to - range.size());
  range_ = {.from = from, .to = from + range.size()};
  setMode(mode_ == Mode::Follow && zoomed ? Mode::Follow : Mode::Fixed);
}

void TimeAxis::zoom(double factor) {
  const double cursor = resolution_.units(now_.time);
  const double centre = cursor >= range_.from && cursor <= range_.to ? cursor : (range_.from + range_.to) / 2;
  show({.from = centre - (centre - range_.from) * factor, .to = centre + (range_.to - centre) * factor});
}

void TimeAxis::point(std::optional<double> time) {
  if (std::exchange(pointer_, time) != time) {
    Q_EMIT pointerMoved();
  }
}

Moment TimeAxis::momentAt(double time) const {
  return endOfStep(std::min(resolution_.ticks(std::max(time, 0.0)), end_));
}

} // namespace devs::gui
