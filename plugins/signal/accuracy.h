#pragma once

#include "polynomial.h"

#include <devs/context.h>

namespace devs::qss {

/// How far a polynomial may be from the signal that it stands for.
struct Accuracy {
  [[nodiscard]] bool isExact() const { return bound == 0; }

  /// At this instant.
  double error = 0;
  /// Until it is replaced.
  double bound = 0;
  /// Its sender does not expect to replace it before this instant.
  Ticks horizon = never;
};

/// That of a sum or a difference.
Accuracy operator+(const Accuracy& left, const Accuracy& right);
Accuracy operator*(double factor, const Accuracy& accuracy);

/// The side of a level that a signal was last seen on.
struct LevelSide {
  /// 1 above, -1 below, and 0 while it stays on the level.
  int sign = 0;
  /// The bound of the polynomial that took it there. The next one may start as far back.
  double margin = 0;
};

struct Verdict {
  LevelSide side;
  /// When to look again, unless a new polynomial comes first.
  Ticks until = never;
};

/// Where a signal is now, given the polynomial for its excess over the level. An approximation changes the side only
/// if the true signal must: at its root if it is bound to get clear of the level, and otherwise once it has.
Verdict judgeSide(const Environment& environment, const LevelSide& last, const Polynomial& excess,
                  const Accuracy& accuracy);

} // namespace devs::qss
