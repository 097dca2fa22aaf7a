#pragma once

#include <QElapsedTimer>
#include <QWidget>

class QLabel;
class QToolButton;

namespace devs::gui {

class RunController;

/// The status bar's account of the run: its state, time, steps and speed.
class RunStatus : public QWidget {
  Q_OBJECT

public:
  explicit RunStatus(RunController& run);

private:
  void showState();
  void showFigures();
  void measureRate();

  RunController& run_;
  QToolButton* variant_;
  QLabel* state_;
  QLabel* time_;
  QLabel* steps_;
  QLabel* rate_;
  /// Valid while the run is running.
  QElapsedTimer rateTime_;
  std::uint64_t rateTransitions_ = 0;
};

} // namespace devs::gui
