#pragma once

#include "tape.h"

#include <devs/time.h>

namespace devs::qss {

/// The level that one branch of a tape is on, and when it leaves that.
class Regime {
public:
  struct Circumstances {
    Ticks now;
    double tick;
    /// How far the inputs' errors may have put the argument off.
    double doubt;
    /// The most slack that it gets if it chatters.
    double quantum;
  };

  /// Sets the branch's level in `nodes` to where its argument is about to be. Returns whether that has changed.
  bool decide(const Tape::Branch& branch, std::span<Terms> nodes, const Circumstances& at);
  /// `longest`, unless it must be decided again before that.
  [[nodiscard]] double lifetime(const Tape::Branch& branch, std::span<const Terms> nodes, double tick,
                                double longest) const;
  [[nodiscard]] bool reboundsTooLittle(const Terms& argument, Ticks now, double tick) const;

private:
  void followRoot(const Terms& argument, const Terms& root, double tick);
  /// Grants slack once the changes come at nearly every tick.
  void noteChange(const Polynomial& argument, double outside, const Circumstances& at);
  /// Whether it has decayed so far that its sign is all error.
  [[nodiscard]] bool hasDiedAway(const Polynomial& argument) const;
  /// The argument, from half a tick on: a crossing that near counts as now.
  [[nodiscard]] Polynomial ahead(const Tape::Branch& branch, std::span<const Terms> nodes, double tick) const;

  bool isDecided_ = false;
  /// The argument may be this far outside the level's range. Where each side drives it back to the other, as friction
  /// does, it would otherwise switch at every tick.
  double slack_ = 0;
  /// Below this, a root counts as 0. A tank that drains would otherwise hover a tick from empty.
  double floor_ = 0;
  /// Of the argument so far.
  double largest_ = 0;
  double steepest_ = 0;
  Ticks lastChange_ = 0;
  double slopeAtChange_ = 0;
  int quickChanges_ = 0;
};

} // namespace devs::qss
