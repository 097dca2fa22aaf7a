#pragma once

#include "simulation/run_controller.h"

#include <QLineEdit>
#include <QSlider>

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

/// Sets the pace from slow motion to full speed, and remembers it between sittings.
class SpeedControl : public QWidget {
  Q_OBJECT

public:
  explicit SpeedControl(RunController& run);

  /// Holds until the slider is moved, or this is called with none.
  void setRealTime(std::optional<double> secondsPerUnit);
  [[nodiscard]] std::optional<double> realTime() const { return secondsPerUnit_; }
  /// Moves the slider by some notches.
  void shift(int notches);

Q_SIGNALS:
  void changed();

private:
  RunController& run_;
  QSlider* slider_;
  QLabel* label_;
  std::optional<double> secondsPerUnit_;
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
