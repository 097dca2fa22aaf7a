#pragma once

#include "model/build.h"
#include "simulation/checkpoints.h"
#include "simulation/run_controller.h"

namespace devs::gui {

/// The round that would run next, whatever the end time is.
Moment nextRound(const Simulator& simulator);
/// Runs the rounds up to `to`. Returns false if it stopped short because `pause` was set.
bool advanceTo(Simulator& simulator, Moment to, const std::atomic<bool>& pause);

/// All that is kept of a run: what it is a function of, and checkpoints to get into it quickly.
/// The worker adds to it, while any thread but the window's may read it.
class History {
public:
  History(RunSource source, RunVariant variant) : source_(std::move(source)), variant_(std::move(variant)) {}

  /// The first call builds the model, and may throw ModelError.
  const NetworkPtr& network();
  /// A simulator at the latest checkpoint that is not after `moment`, or else at the start.
  /// `log` receives what it prints, from `init` on. May throw RunError.
  Simulator restore(Moment moment, Log log = {});
  /// Where `restore` would be.
  [[nodiscard]] Moment checkpointAt(Moment moment) const;
  /// Takes a checkpoint of a simulator that has the whole journal, and returns the seconds that this took.
  double keep(const Simulator& simulator);

  /// `input` must be later than every checkpoint.
  void record(Input input);
  /// Forgets the inputs and checkpoints after `moment`.
  void discardAfter(Moment moment);
  [[nodiscard]] std::vector<Input> journal() const;
  void setUntil(Ticks until);

private:
  RunSource source_;
  RunVariant variant_;
  std::mutex building_;
  NetworkPtr network_;

  mutable std::mutex mutex_;
  RunOptions options_;
  std::vector<Input> journal_;
  Checkpoints checkpoints_;
};

} // namespace devs::gui
