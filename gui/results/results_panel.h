#pragma once

#include "results/results_view.h"
#include "session/run_summary.h"
#include "simulation/replay_task.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace devs::gui {

class Dialogs;
class RunController;

/// The blocks' measures, from the warm-up to the run's cursor. They come from a replay, which follows the run while the
/// panel is in sight, and are shown when that is at rest.
class ResultsPanel : public QWidget {
  Q_OBJECT

public:
  ResultsPanel(RunController& run, Dialogs& dialogs);

  /// Enabled while there are results.
  [[nodiscard]] QAction& exportAction() { return *export_; }
  /// The model's. A run that was opened from an experiment shows that one's instead.
  void setWarmup(std::optional<double> warmup);

Q_SIGNALS:
  void warmupEdited(std::optional<double> warmup);
  void componentChosen(const std::string& path);

protected:
  void showEvent(QShowEvent* event) override;

private:
  /// What the results are for.
  struct Span {
    NetworkPtr network;
    Ticks warmup;
    Moment cursor;
    /// The run ends at the cursor, so its last levels hold up to `until`.
    bool complete;
    Ticks until;
    bool isRunning;

    [[nodiscard]] bool leadsTo(const Span& later) const {
      return network == later.network && warmup == later.warmup && cursor <= later.cursor;
    }
    bool operator==(const Span&) const = default;
  };

  /// What a job hands back.
  struct Measured {
    /// Null if it is not worth keeping.
    std::shared_ptr<RunSummary> summary;
    std::vector<trace::Summary::Row> rows{};
    Ticks end = 0;
  };

  void follow();
  void showWarmup(std::optional<double> warmup);
  /// Throws std::invalid_argument.
  [[nodiscard]] std::optional<double> typedWarmup() const;
  void commitWarmup();
  /// Throws std::invalid_argument with the reason why there can be no results now.
  [[nodiscard]] Span wantedSpan() const;
  void measure(const Span& span);
  void finish(Measured measured);
  void measureKeptRuns(const Span& span);
  /// The first leaves what has been measured, for later results to go on from.
  void clear(const QString& status);
  void forget(const QString& status);
  void showRows();
  void exportRows();

  RunController& run_;
  Dialogs& dialogs_;
  QLabel* status_;
  QLineEdit* filter_;
  QLineEdit* warmup_;
  QAction* export_;
  ResultsView* view_;
  /// That of the experiment whose run was last opened.
  std::optional<double> variantWarmup_;
  std::optional<double> modelWarmup_;
  std::optional<Span> span_;
  /// When the statistics closed. Empty until they are measured.
  std::optional<Ticks> end_;
  std::vector<trace::Summary::Row> rows_;
  std::unique_ptr<ReplayTask> task_;
  /// What that measures, while it is at work.
  std::optional<Span> taskSpan_;
  /// As the last task left it.
  std::shared_ptr<RunSummary> summary_;
  bool followsRun_ = true;
  std::vector<ResultsView::Column> keptColumns_;
  std::vector<std::unique_ptr<ReplayTask>> keptTasks_;
};

} // namespace devs::gui
