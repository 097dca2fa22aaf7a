#pragma once

#include <devs/context.h>

#include <optional>

namespace devs::script {

/// What `settled` is in a script. It sorts above 0 and below any other duration, and no sum comes to it by chance.
inline constexpr double settledDuration = 0x1.5e771edp-1000;

/// Finds the exact instant that a script means by a duration, which it has worked out in doubles.
class Deadline {
public:
  /// Time has passed in a transition that was not due.
  void interrupt(double elapsed);
  /// The instant has come.
  void reach(Ticks now);
  /// When the atomic was last due, which is what the internal clock counts from.
  [[nodiscard]] Ticks lastReached() const { return reached_; }

  /// The ticks from now, for what `ta` returned. Throws std::domain_error as `Resolution::ticks` does.
  /// `readsClock` says whether the script may have worked it out from `now()`.
  Ticks advanceFor(const Environment& environment, double duration, bool readsClock);
  /// The same for a duration that counts from an earlier `origin`, as on the internal clock.
  Ticks advanceFrom(const Environment& environment, Ticks origin, double duration);
  /// The instant that `at(time)` stands for, which may have passed.
  [[nodiscard]] Ticks instantFor(const Environment& environment, double time) const;
  /// `ta` returned `duration`, which is known to stand for `instant`.
  void set(Ticks instant, double duration);

private:
  [[nodiscard]] bool isPending() const { return instant_ < tooFar; }

  Ticks instant_ = never;
  Ticks reached_ = 0;
  /// The duration that set the instant, and what a script that subtracts each `e` has left of its last answer.
  double first_ = 0;
  double left_ = 0;
};

} // namespace devs::script
