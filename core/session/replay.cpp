#include "session/replay.h"

#include "session/history.h"
#include "session/ticker.h"

namespace devs {

Replay::Replay(std::shared_ptr<History> history, Moment end, const std::atomic<bool>& cancelled,
               std::function<void(double)> progress)
    : history_(std::move(history)), end_(end), cancelled_(cancelled), progress_(std::move(progress)) {}

Replay::~Replay() = default;

const Network& Replay::network() const { return *history_->network(); }

NetworkPtr Replay::sharedNetwork() const { return history_->network(); }

Simulator& Replay::start(Moment from, const Log& log) {
  from = std::min(from, end_);
  simulator_.reset();
  simulator_.emplace(history_->restore(from, from == Moment{} ? log : Log{}, &place_));
  History::allowForReplay(*simulator_);
  runTo(from);
  simulator_->setLog(log);
  return *simulator_;
}

void Replay::runTo(Moment to) {
  std::atomic<bool> tick = cancelled_.load();
  const Ticker ticker(tick);
  const Ticks last = std::min(end_.time, simulator_->options().until);
  while (!advanceTo(*simulator_, std::min(to, end_), tick) && !cancelled_) {
    tick = false;
    const bool known = last > 0 && last != never;
    progress_(known ? static_cast<double>(simulator_->now().time) / static_cast<double>(last) : -1);
  }
  throwIfCancelled();
}

Replay::Bookmark Replay::suspend() {
  return {.history = history_, .place = place_, .simulator = *std::exchange(simulator_, std::nullopt)};
}

bool Replay::resume(Bookmark bookmark) {
  if (bookmark.history != history_ || !history_->bringUpToDate(bookmark.simulator, bookmark.place)) {
    return false;
  }
  simulator_.emplace(std::move(bookmark.simulator));
  place_ = bookmark.place;
  return true;
}

void Replay::throwIfCancelled() const {
  if (cancelled_) {
    throw ReplayCancelled();
  }
}

Moment Replay::checkpointBefore(Moment moment) const { return history_->checkpointAt(justBefore(moment)); }

} // namespace devs
