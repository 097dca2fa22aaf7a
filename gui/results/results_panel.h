#pragma once

#include "results/measurer.h"
#include "results/results_view.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace devs::gui {

class Dialogs;
class RunController;

/// The blocks' measures, from the warm-up to the run's cursor. They are shown when the run is at rest.
class ResultsPanel : public QWidget {
  Q_OBJECT

public:
  ResultsPanel(RunController& run, Dialogs& dialogs);

  /// Enabled while there are results.
  [[nodiscard]] QAction& exportAction() { return *export_; }
  /// The model's. A run that was opened from an experiment shows that one's instead.
  void setWarmup(std::optional<double> warmup);
  /// In sight, it measures while the model runs. Behind another tab it waits, and closed it does nothing.
  void setInSight(bool inSight) { measurer_.setFollowing(inSight); }

Q_SIGNALS:
  void warmupEdited(std::optional<double> warmup);
  void componentChosen(const std::string& path);

protected:
  void showEvent(QShowEvent* event) override;

private:
  using Span = Measurer::Span;

  void follow();
  void showWarmup(std::optional<double> warmup);
  /// Throws std::invalid_argument.
  [[nodiscard]] std::optional<double> typedWarmup() const;
  void commitWarmup();
  /// Throws std::invalid_argument with the reason why there can be no results now.
  [[nodiscard]] Span wantedSpan() const;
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
  Measurer measurer_{run_};
  std::vector<ResultsView::Column> keptColumns_;
  std::vector<std::unique_ptr<ReplayTask>> keptTasks_;
};

} // namespace devs::gui
