#pragma once

#include "experiment/runner.h"
#include "model/model.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;
class QScrollArea;

namespace devs::gui {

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

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void showStatus();
  /// What the set-up asks for. Throws std::invalid_argument if it cannot be run.
  [[nodiscard]] QString describeSetup() const;
  [[nodiscard]] QString describeResults() const;
  void setOutdated(bool outdated);
  void openRun(std::size_t run);

  Document& document_;
  RunController& controller_;
  ExperimentRunner runner_;
  /// Why the last start failed, until the next edit.
  QString refusal_;
  model::Experiment setupOfResults_;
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
