#pragma once

#include <devs/simulator.h>

#include <atomic>
#include <functional>
#include <limits>
#include <memory>
#include <optional>

namespace devs {

class History;

/// After every round of the instant `time`.
constexpr Moment endOfStep(Ticks time) { return {.time = time, .round = std::numeric_limits<std::uint32_t>::max()}; }

/// Not before the round that precedes `moment`, and before `moment` unless that is the initial state.
constexpr Moment justBefore(Moment moment) {
  if (moment.round > 1) {
    return {.time = moment.time, .round = moment.round - 1};
  }
  return moment.time > 0 ? endOfStep(moment.time - 1) : Moment{};
}

/// How much of a run's journal a simulator has been given.
struct JournalPlace {
  /// How often a future had been discarded by then.
  std::size_t discards = 0;
  std::size_t inputs = 0;
};

/// Thrown through a job whose task was cancelled. Let it pass.
struct ReplayCancelled {};

/// A second simulator that goes over the run again, on the thread of one job.
class Replay {
public:
  Replay(std::shared_ptr<History> history, Moment end, const std::atomic<bool>& cancelled,
         std::function<void(double)> progress);
  /// Of another run, within the same job.
  Replay(const Replay& job, std::shared_ptr<History> history, Moment end)
      : Replay(std::move(history), end, job.cancelled_, job.progress_) {}
  ~Replay();

  [[nodiscard]] const Network& network() const;
  [[nodiscard]] NetworkPtr sharedNetwork() const;
  /// The head of the run when the job began. No replay goes beyond it.
  [[nodiscard]] Moment end() const { return end_; }

  /// A new simulator with no observers, at the last round not after `from`. It ends the one before.
  /// `log` receives what is printed from there on, which at the start of the run includes `init`.
  Simulator& start(Moment from = {}, const Log& log = {});
  /// Runs that simulator's rounds up to `to`, reporting progress.
  void runTo(Moment to);
  void runToEnd() { runTo(end_); }
  /// A simulator with its observers, between two replays.
  struct Bookmark {
    std::shared_ptr<History> history;
    JournalPlace place;
    Simulator simulator;
  };
  /// Gives up the present simulator.
  [[nodiscard]] Bookmark suspend();
  /// Takes one over, in place of `start`. Returns false if it is of another run, or of a future that was discarded.
  [[nodiscard]] bool resume(Bookmark bookmark);
  /// `start` and `runTo` check this by themselves.
  void throwIfCancelled() const;
  /// The latest moment before `moment` from which `start` has nothing to simulate, for searching backwards.
  [[nodiscard]] Moment checkpointBefore(Moment moment) const;

private:
  std::shared_ptr<History> history_;
  Moment end_;
  const std::atomic<bool>& cancelled_;
  std::function<void(double)> progress_;
  std::optional<Simulator> simulator_;
  JournalPlace place_;
};

} // namespace devs
