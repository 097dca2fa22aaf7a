#pragma once

#include "experiment/record_file.h"
#include "experiment/runner.h"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QProgressBar;
class QPushButton;
class QScrollArea;

namespace devs::gui {

class Dialogs;
class FindingsView;
class RunController;
class SetupForm;

/// Sets up one task of the model's experiment, runs it and shows its results.
class ExperimentPanel : public QWidget {
  Q_OBJECT

public:
  ExperimentPanel(experiment::Task task, Document& document, RunController& controller, Dialogs& dialogs);

  /// Replaces any run of the task that is under way.
  void start();
  [[nodiscard]] bool running() const { return runner_.running(); }
  /// Null if none has finished.
  [[nodiscard]] std::shared_ptr<const experiment::Record> lastFinished() const { return lastFinished_; }

Q_SIGNALS:
  /// Empty while no experiment is under way.
  void progressChanged(std::optional<int> percent);

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

private:
  void followRunner();
  void showStatus();
  void showProgress();
  /// What the set-up asks for. Throws std::invalid_argument if it cannot be run.
  [[nodiscard]] QString describeSetup() const;
  [[nodiscard]] QString describeResults() const;
  /// Null if there are none.
  [[nodiscard]] std::shared_ptr<const experiment::Results> results() const;
  void showResults();
  void followModel();
  void openRun(std::size_t run);
  void useWarmup();

  experiment::Task task_;
  Document& document_;
  RunController& controller_;
  ExperimentRunner runner_;
  RecordFile file_;
  /// Why the last start failed, until the next edit.
  QString rejection_;
  experiment::Record::Standing standing_ = experiment::Record::Standing::Current;
  /// Kept until another has finished.
  std::shared_ptr<experiment::Record> lastFinished_;
  SetupForm* form_;
  QScrollArea* formScroller_;
  QPushButton* button_;
  QPushButton* back_;
  QPushButton* useWarmup_;
  QProgressBar* progress_;
  QLabel* status_;
  QLabel* conclusion_;
  QLabel* notice_;
  FindingsView* findings_;
  QBoxLayout* halves_;
};

} // namespace devs::gui
