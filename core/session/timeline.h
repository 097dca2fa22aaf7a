#pragma once

#include "session/breakpoint_watch.h"
#include "session/history.h"
#include "session/level_watch.h"
#include "session/series_recorder.h"

#include <chrono>

namespace devs {

Failure failureOf(const RunError& error, const Network& network);

/// Moves the cursor through a run, either way. It belongs to the worker's thread.
class Timeline {
public:
  /// Stands at the start. `interrupt` ends an `advance` early. Throws if the model cannot be built or initialised.
  Timeline(std::shared_ptr<History> history, std::atomic<bool>& interrupt, const std::vector<SeriesKey>& series);

  [[nodiscard]] const Simulator& simulator() const { return *simulator_; }
  [[nodiscard]] Moment cursor() const { return std::max(simulator_->now(), betweenSteps_); }
  [[nodiscard]] Moment head() const { return head_; }
  /// Whether the cursor can go no further.
  [[nodiscard]] bool atEnd() const;
  /// Whether going back a little takes no time worth mentioning.
  [[nodiscard]] bool isQuickToRevisit() const;
  /// For a watchdog that finds this thread stuck: the round that `advance` is running, if it is.
  [[nodiscard]] std::optional<Moment> roundInProgress() const;

  /// Runs the rounds up to `to`, or returns false once interrupted. A failure counts as an interruption:
  /// the cursor is then at an earlier checkpoint, and from there goes no further than the last complete round.
  bool advance(Moment to);
  /// Jumps to the checkpoint from which `advance` gets to `to` soonest, unless the cursor is nearer.
  void approach(Moment to);
  /// Some 200 steps earlier, to judge by the run so far.
  [[nodiscard]] Moment shortlyBefore(Moment moment) const;
  /// Takes a checkpoint, unless replaying from the last is quicker than taking one.
  void keepCheckpoint() { keepCheckpointAfter(secondsPerCheckpoint_); }
  /// Takes over from a worker that got stuck in the round `moment`, having reported the run up to `head`.
  void inherit(Failure failure, Moment moment, Moment head);
  /// Returns true if it discarded the future, which leaves the cursor at an earlier checkpoint.
  bool inject(Input input);
  /// Returns false if what was run does not fit the new end time.
  bool setUntil(std::optional<double> until);

  void setStrict(bool strict) { simulator_->setStrict(strict); }
  void setLevel(const std::string& path);
  /// Whether the rounds that follow are shown on the canvas, which slows them down. A jump turns it off.
  void setWatched(bool watched);
  void setSeries(const std::vector<SeriesKey>& keys);
  void setMemberViews(std::span<const MemberKey> keys);
  /// They hold for the rounds after `after`, until the next jump.
  void setBreakpoints(std::span<const model::Breakpoint> breakpoints, Moment after, const script::Limits& limits);
  [[nodiscard]] std::optional<BreakpointWatch::Hit> hit() const;

  /// What has been recorded since the last call, oldest first.
  std::vector<Recording> takeSeries();
  /// The rounds watched since the last call share `seconds` of animation.
  Frame describe(double seconds, bool running);

private:
  void restore(Moment to);
  [[nodiscard]] std::optional<Ticks> nextCrossing() const;
  void noteProgress(std::chrono::duration<double> spent);
  void keepCheckpointAfter(double seconds);
  void fail(const RunError& error);

  std::shared_ptr<History> history_;
  std::atomic<bool>& interrupt_;
  std::optional<LevelWatch> level_;
  std::vector<MemberWatch> members_;
  std::unique_ptr<SeriesRecorder> recorder_;
  std::optional<Simulator> simulator_;
  std::optional<BreakpointWatch> breakpoints_;
  std::vector<Recording> chunks_;

  /// Where a breakpoint paused at a crossing, if the simulator has not passed that.
  Moment betweenSteps_;
  bool restsAtCrossing_ = false;
  Moment head_;
  Counts headCounts_;
  /// Series are recorded up to here. It is beyond the head only while the cursor returns to a failure.
  Moment recorded_;
  std::optional<Failure> failure_;
  /// The cursor stops here, short of the round that fails.
  Moment limit_ = endOfStep(never);
  bool advancing_ = false;
  bool complete_ = false;
  bool stopped_ = false;
  bool watched_ = false;
  bool jumped_ = false;

  Moment printedAt_;
  std::vector<std::string> printed_;
  double secondsSinceCheckpoint_ = 0;
  double secondsPerCheckpoint_ = 0;
};

} // namespace devs
