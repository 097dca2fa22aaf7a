#pragma once

#include "session/log_scan.h"
#include "simulation/run_controller.h"

#include <QElapsedTimer>
#include <QTimer>

#include <deque>

namespace devs::gui {

/// The rows of the run that pass a filter, with its printed lines. None is recorded as the run goes: replays count
/// them in blocks, from the head backwards, and replay a block again when its rows are wanted.
class EventLog : public QObject {
  Q_OBJECT

public:
  /// Rows keep their numbers as earlier ones are found, so these may be negative.
  using Row = std::int64_t;

  explicit EventLog(RunController& run, QObject* parent = nullptr);
  ~EventLog() override;

  /// While it is not active, it replays nothing.
  void setActive(bool active);
  void setFilter(LogFilter filter);
  [[nodiscard]] const LogFilter& filter() const { return filter_; }

  [[nodiscard]] Row firstRow() const;
  [[nodiscard]] Row endRow() const;
  /// Whether no row before `firstRow` is left to find.
  [[nodiscard]] bool reachesStart() const;
  /// Whether the rows cover the run from its start to its head.
  [[nodiscard]] bool isComplete() const;
  /// Why a replay failed, which would only fail again. Empty if none has.
  [[nodiscard]] const QString& failure() const { return failure_; }
  /// Null until `load` has brought it. Valid until the next `changed`.
  [[nodiscard]] const LogEntry* entry(Row row) const;
  /// Asks for the rows of [first, end), in place of those asked for before.
  void load(Row first, Row end);
  /// The first row after `moment`. Where the rows are not loaded, it is the first of the block that holds it.
  [[nodiscard]] Row rowAfter(Moment moment) const;

Q_SIGNALS:
  void changed();

private:
  struct Block {
    Moment first;
    /// The rows of the round `first` that earlier blocks hold.
    std::size_t skipped = 0;
    Moment last{};
    Row size = 0;
    Row start = 0;
    /// Empty, or all of them.
    std::vector<LogEntry> entries{};
  };
  /// The rows of the rounds in (after, last].
  struct Stretch {
    Moment after;
    Moment last;
    std::deque<Block> blocks{};
  };

  static Stretch count(Replay& replay, Moment after, Moment last, const LogFilter& filter);
  void restart();
  void catchUp();
  void join(Stretch stretch);
  void loadNext();
  void dropUnwantedEntries();
  [[nodiscard]] std::size_t blockOf(Row row) const;

  RunController& run_;
  LogFilter filter_;
  bool active_ = false;
  QString failure_;
  std::optional<Stretch> known_;
  std::uint64_t knownTransitions_ = 0;
  std::size_t loadedRows_ = 0;
  Row firstWanted_ = 0;
  Row endWanted_ = 0;

  std::unique_ptr<ReplayTask> counting_;
  std::unique_ptr<ReplayTask> loading_;
  QElapsedTimer countingTime_;
  QTimer rest_;
};

} // namespace devs::gui
