#pragma once

#include "session/bench.h"
#include "session/checkpoints.h"
#include "session/replay.h"
#include "session/run_source.h"
#include "session/setup.h"

namespace devs {

/// The round that would run next, whatever the end time is.
Moment nextRound(const Simulator& simulator);
/// Runs the rounds up to `to`. Returns false if it stopped short because `pause` was set.
bool advanceTo(Simulator& simulator, Moment to, const std::atomic<bool>& pause);

/// The input that a run starts with: a journal for another network, perhaps of another version of the model.
struct CarriedInput {
  NetworkPtr network{};
  std::vector<Input> journal{};
};

/// All that is kept of a run: what it is a function of, and checkpoints to get into it quickly.
/// The worker adds to it, while any thread that may run Lua may read it.
class History {
public:
  History(RunSource source, RunVariant variant);

  /// The same run with no checkpoints, which takes next to no memory. Only once the model is built.
  [[nodiscard]] std::shared_ptr<History> withoutCheckpoints() const;
  /// In place of a test's input. Call it before `network`.
  void startWith(CarriedInput input) { carried_ = std::move(input); }
  /// What there is to say of that input, such as that some of it no longer fits. Only once the model is built.
  [[nodiscard]] const std::vector<std::string>& inputRemarks() const { return inputRemarks_; }
  /// That of the model, or of the test.
  [[nodiscard]] std::optional<double> until() const { return modelToRun().simulation.until; }
  [[nodiscard]] const RunSource& source() const { return source_; }
  [[nodiscard]] const RunVariant& variant() const { return variant_; }

  /// The first call builds the model, and may throw ModelError.
  const NetworkPtr& network();
  /// A simulator at the latest checkpoint that is not after `moment`, or else at the start.
  /// `log` receives what it prints, from `init` on. May throw RunError.
  Simulator restore(Moment moment, Log log = {}, JournalPlace* place = nullptr);
  /// Gives a restored simulator, which has not passed the run's head, the inputs and the end time that have come since.
  /// Returns false, and does nothing, if a future was discarded meanwhile.
  [[nodiscard]] bool bringUpToDate(Simulator& simulator, JournalPlace& place) const;
  /// Where `restore` would be.
  [[nodiscard]] Moment checkpointAt(Moment moment) const;
  /// Raises the limit on memory of a simulator that goes over a run again, perhaps beside the one that made it.
  static void allowForReplay(Simulator& simulator);
  /// Takes a checkpoint of a simulator that has the whole journal, unless it is too large for the limit on memory.
  /// Returns the seconds that this took.
  double keep(const Simulator& simulator);

  /// `input` must be later than every checkpoint.
  void record(Input input);
  /// Forgets the inputs and checkpoints after `moment`.
  void discardAfter(Moment moment);
  [[nodiscard]] std::vector<Input> journal() const;
  /// Only once the model is built.
  [[nodiscard]] std::size_t memoryLimit() const;
  void setUntil(Ticks until);

private:
  [[nodiscard]] const model::Model& modelToRun() const { return bench_ ? bench_->model : *source_.model; }
  void translateJournal(const Network& to);

  RunSource source_;
  RunVariant variant_;
  std::mutex building_;
  NetworkPtr network_;
  std::optional<Bench> bench_;
  CarriedInput carried_;
  std::vector<std::string> inputRemarks_;

  mutable std::mutex mutex_;
  RunOptions options_;
  std::vector<Input> journal_;
  std::size_t discards_ = 0;
  Checkpoints checkpoints_;
};

} // namespace devs
