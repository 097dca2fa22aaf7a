#include "session/run_summary.h"

#include <devs/memory.h>

namespace devs {

void RunSummary::measure(Replay& replay, Ticks warmup, Moment to) {
  std::optional<Replay::Bookmark> earlier = std::exchange(bookmark_, std::nullopt);
  const bool goesOn = earlier && warmup == warmup_ && earlier->simulator.now() <= to && replay.resume(*earlier);
  earlier.reset();
  if (!goesOn) {
    warmup_ = warmup;
    summary_.emplace(replay.network(), warmup);
    if (summary_->empty()) {
      return;
    }
    summary_->attach(replay.start());
  }
  replay.runTo(to);
  bookmark_ = replay.suspend();
}

Ticks RunSummary::closingTime() const { return bookmark_ ? trace::closingTime(bookmark_->simulator) : 0; }

bool RunSummary::isWorthKeeping() const {
  if (!bookmark_) {
    return false;
  }
  // A replay's limit is twice the run's.
  const std::size_t limit = bookmark_->simulator.options().memoryLimit;
  return limit == 0 || memoryInUse() < limit / 8;
}

} // namespace devs
