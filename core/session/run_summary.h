#pragma once

#include "session/replay.h"
#include "trace/summary.h"

namespace devs {

/// The blocks' measures over a run, taken by one replay after another. Each goes on where the last stopped, if it can.
class RunSummary {
public:
  /// Nothing is run for a network with no measures.
  void measure(Replay& replay, Ticks warmup, Moment to);
  /// When the measures close, if the run ends where they have got to.
  [[nodiscard]] Ticks closingTime() const;
  [[nodiscard]] std::vector<trace::Summary::Row> rows(Ticks end) const { return summary_->rows(end); }
  /// Whether the network has no measures.
  [[nodiscard]] bool isEmpty() const { return summary_->empty(); }

private:
  Ticks warmup_ = 0;
  std::optional<trace::Summary> summary_;
  std::optional<Replay::Bookmark> bookmark_;
};

} // namespace devs
