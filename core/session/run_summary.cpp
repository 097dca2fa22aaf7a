#include "session/run_summary.h"

namespace devs {

void RunSummary::measure(Replay& replay, Ticks warmup, Moment to) {
  std::optional<Replay::Bookmark> earlier = std::exchange(bookmark_, std::nullopt);
  const bool goesOn =
      earlier && warmup == warmup_ && earlier->simulator.now() <= to && replay.resume(std::move(*earlier));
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

} // namespace devs
