#pragma once

#include "simulation/run_controller.h"

#include <QLineEdit>
#include <QSlider>
#include <QTimer>

class QLabel;

namespace devs::gui {

class Document;

/// Edits the model's end time.
class EndTimeField : public QLineEdit {
  Q_OBJECT

public:
  explicit EndTimeField(Document& document);

private:
  void showModel();
  void enter();

  Document& document_;
};

/// Sets the pace from slow motion to full speed, and remembers it between sittings. Until the user has chosen one, a
/// model's first run starts slowly enough to follow, and then gathers speed.
class SpeedControl : public QWidget {
  Q_OBJECT

public:
  explicit SpeedControl(RunController& run);

  /// Holds until the slider is moved, or this is called with none.
  void setRealTime(std::optional<double> secondsPerUnit);
  [[nodiscard]] std::optional<double> realTime() const { return secondsPerUnit_; }
  /// Moves the slider by some notches.
  void shift(int notches);
  /// Call it for each model that is opened.
  void expectFirstRun();
  /// Runs the model. During a slow start, it goes to full speed.
  void run();

Q_SIGNALS:
  void changed();
  void startedSlowly();
  void skippedSlowStart();

private:
  /// Without making it the user's choice.
  void showNotch(int notch);
  void followSlowStart();

  RunController& run_;
  QSlider* slider_;
  QLabel* label_;
  std::optional<double> secondsPerUnit_;
  bool isFirstRun_ = true;
  bool isStartingSlowly_ = false;
  QTimer nextNotch_;
};

/// Shows the cursor within what has been run, and moves it.
class TimeSlider : public QSlider {
  Q_OBJECT

public:
  explicit TimeSlider(RunController& run);

private:
  void showCursor();
  void seekToPosition();

  RunController& run_;
};

} // namespace devs::gui
