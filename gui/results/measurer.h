#pragma once

#include "session/run_summary.h"
#include "simulation/replay_task.h"

namespace devs::gui {

class RunController;

/// Takes a run's results by replays, each of which goes on from the last. It can follow a run that is under way, so
/// that little is left to do once that rests. It gives that up long before the run could lack memory.
class Measurer : public QObject {
  Q_OBJECT

public:
  /// What results are for.
  struct Span {
    NetworkPtr network;
    Ticks warmup;
    Moment cursor;
    /// The run ends at the cursor, so its last levels hold up to `until`.
    bool complete;
    Ticks until;
    /// Then it is only followed, and gives no results.
    bool isRunning;

    bool operator==(const Span&) const = default;
  };
  struct Results {
    std::vector<trace::Summary::Row> rows{};
    /// When the statistics closed.
    Ticks end = 0;
  };

  explicit Measurer(RunController& run) : run_(run) {}

  void setFollowing(bool following) { isFollowing_ = following; }
  /// In place of what was wanted before.
  void want(const Span& span);
  void forget();
  /// Whether it has, or is making, something to go on from.
  [[nodiscard]] bool hasBegun() const { return summary_ != nullptr; }

Q_SIGNALS:
  /// These are for the latest span, if that is at rest.
  void measured(const devs::gui::Measurer::Results& results);
  void progressed(double fraction);
  void failed(const QString& message);

private:
  void startIfIdle();
  void finish(const Results& results);
  void fail(const QString& message);
  void discard();
  [[nodiscard]] bool hasRoom(const Network& network) const;

  RunController& run_;
  /// Until a task starts on it.
  std::optional<Span> wanted_;
  /// What the task measures, while it is at work. Only that may then touch the summary.
  std::optional<Span> working_;
  std::unique_ptr<ReplayTask> task_;
  std::shared_ptr<RunSummary> summary_;
  bool isFollowing_ = false;
  bool hasGivenUpFollowing_ = false;
};

} // namespace devs::gui
