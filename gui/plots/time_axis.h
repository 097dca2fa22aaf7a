#pragma once

#include "plots/figure.h"
#include "session/frame.h"

#include <QObject>

namespace devs::gui {

/// The stretch of time that every chart over time shows, and where the pointer is on it.
class TimeAxis : public QObject {
  Q_OBJECT

public:
  enum class Mode : std::uint8_t {
    WholeRun,
    /// Keeps its length, and slides so that the debugger's cursor stays in view.
    Follow,
    Fixed
  };

  using QObject::QObject;

  /// Takes in how far the run has come. It emits nothing.
  /// The whole run reaches at least to `keptEnd`, if its end time does.
  void setFrame(const Frame& frame, double keptEnd = 0);
  void setMode(Mode mode);
  void showWholeRun();
  /// Shows as much of `range` as lies within the run. Zooming while it follows goes on following.
  void show(Range range);
  /// About the debugger's cursor if that is in view, else about the middle.
  void zoom(double factor);
  void point(std::optional<double> time);

  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] Range range() const { return range_; }
  [[nodiscard]] std::optional<double> pointer() const { return pointer_; }
  /// The debugger's cursor or, once the run is over, its end.
  [[nodiscard]] Moment now() const { return now_; }
  /// How far the values of the run are known, in the model's units.
  [[nodiscard]] double end() const { return resolution_.units(end_); }
  [[nodiscard]] const Resolution& resolution() const { return resolution_; }
  /// After every round of the nearest instant within the run.
  [[nodiscard]] Moment momentAt(double time) const;

Q_SIGNALS:
  /// The user changed the mode or the range.
  void changed();
  void pointerMoved();
  /// Charts with a zoom of their own should undo it.
  void wholeRunRequested();

private:
  void place();

  Mode mode_ = Mode::WholeRun;
  Range range_{.from = 0, .to = 10};
  Range whole_ = range_;
  Resolution resolution_;
  Moment now_;
  Ticks end_ = 0;
  std::optional<double> pointer_;
};

} // namespace devs::gui
