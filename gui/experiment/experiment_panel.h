#pragma once

#include "experiment/runner.h"
#include "model/model.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;
class QScrollArea;

namespace devs::gui {

struct Change;
class Dialogs;
class FindingsView;
class RunController;
class SetupForm;

/// Sets up the model's experiment, runs it and shows its results.
class ExperimentPanel : public QWidget {
  Q_OBJECT

public:
  ExperimentPanel(Document& document, RunController& controller, Dialogs& dialogs);

  /// Replaces any experiment that is under way.
  void start();
  [[nodiscard]] bool running() const { return runner_.running(); }

Q_SIGNALS:
  /// Empty while no experiment is under way.
  void progressChanged(std::optional<int> percent);

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void showStatus();
  /// What the set-up asks for. Throws std::invalid_argument if it cannot be run.
  [[nodiscard]] QString describeSetup() const;
  [[nodiscard]] QString describeResults() const;
  /// Whether the results are of the runs that the set-up asks for, however many.
  [[nodiscard]] bool resultsStillHold() const;
  void followEdit(const Change& change);
  void setOutdated(bool outdated);
  void openRun(std::size_t run);

  Document& document_;
  RunController& controller_;
  ExperimentRunner runner_;
  /// Why the last start failed, until the next edit.
  QString refusal_;
  std::shared_ptr<const model::Model> modelOfResults_;
  bool outdated_ = false;
  SetupForm* form_;
  QScrollArea* formScroller_;
  QPushButton* button_;
  QProgressBar* progress_;
  QLabel* status_;
  QLabel* notice_;
  FindingsView* findings_;
};

} // namespace devs::gui
