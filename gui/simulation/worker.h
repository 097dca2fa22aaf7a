#pragma once

#include "session/timeline.h"
#include "simulation/run_controller.h"

#include <condition_variable>
#include <deque>
#include <stop_token>

namespace devs::gui {

/// Something to do with the cursor.
struct Move {
  enum class Kind : std::uint8_t { Run, Pause, Step, Round, StepBack, RoundBack, Seek, GoTo, Inject };

  Kind kind = Kind::Pause;
  Moment target{};
  Input input{};
  /// Counts the moves of a controller.
  std::uint64_t number = 0;
};

/// What the window can change without stopping the run.
struct WorkerSettings {
  std::string level = "/";
  std::vector<SeriesKey> series{};
  std::vector<MemberKey> members{};
  /// Only those that are enabled.
  std::vector<model::Breakpoint> breakpoints{};
  std::optional<double> until{};
  Pace pace{};
  script::Limits limits{};
  std::uint64_t version = 0;
};

struct StuckRound {
  Failure failure;
  Moment moment;
  /// How far the window had been told of the run.
  Moment head{};
};

struct Report {
  Frame frame{};
  std::vector<Recording> series{};
  /// The latest move that is over, and the settings in force.
  std::uint64_t move = 0;
  std::uint64_t settings = 0;
  std::optional<std::vector<Input>> journal{};
  std::optional<Moment> discardedAfter{};
  /// The end time was changed to one that the run does not fit.
  bool outdated = false;
  /// The worker is of no more use: it could not start, or it is stuck.
  bool last = false;
  /// A new worker can take the run up to there.
  std::optional<StuckRound> stuck{};
};

/// Carries out moves on a thread of its own, and sends one report at a time.
class Worker {
public:
  /// `send` is called on another thread.
  Worker(std::shared_ptr<History> history, WorkerSettings settings, std::function<void(Report)> send);

  /// The thread's whole life.
  void work(std::optional<StuckRound> inherited);

  /// Moves are made in order, except that any ends a Run, a Seek ends a Seek, and a Pause ends all but an Inject.
  void post(Move move);
  void configure(WorkerSettings settings);
  /// The window has dealt with the last report, and can take another.
  void acknowledge();
  void abandon();

private:
  using WallClock = std::chrono::steady_clock;

  void serve();
  void perform(const Move& move);
  void run();
  bool runAtFullSpeed();
  bool runPaced();
  void stepTo(Moment target);
  void seek(Moment target, bool heedsBreakpoints = true);
  void showRound();
  bool travel(Moment target, const std::function<bool()>& goOn = {});
  bool sleepUntil(WallClock::time_point time);
  bool handleRequests();
  [[nodiscard]] bool isOvertaken() const;
  void applySettings();
  [[nodiscard]] bool isReportDue();
  void report(bool running);
  void reportEnd(Failure failure, NetworkPtr network);
  void reportStuck(const std::string& message, const std::string& path);

  std::shared_ptr<History> history_;
  std::function<void(Report)> send_;
  std::atomic<bool> interrupt_ = false;
  std::stop_source stopScripts_;

  // Shared with the window's thread.
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Move> moves_;
  std::optional<WorkerSettings> newSettings_;
  bool acknowledged_ = true;
  bool abandoned_ = false;

  WorkerSettings settings_;
  std::optional<Timeline> timeline_;
  Move::Kind doing_ = Move::Kind::Pause;
  /// Set while a move heeds the breakpoints, for the rounds after it.
  std::optional<Moment> breakAfter_;
  std::optional<BreakpointWatch::Hit> hit_;
  Report pending_;
  bool unreported_ = false;
  double animationSeconds_ = 0;
  WallClock::time_point nextReport_;
};

} // namespace devs::gui
