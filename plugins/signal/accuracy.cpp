#include "accuracy.h"

#include "curve.h"

#include <cmath>

namespace devs::qss {

Accuracy operator+(const Accuracy& left, const Accuracy& right) {
  return {left.error + right.error, left.bound + right.bound, std::min(left.horizon, right.horizon)};
}

Accuracy operator*(double factor, const Accuracy& accuracy) {
  if (factor == 0) {
    return {};
  }
  return {std::abs(factor) * accuracy.error, std::abs(factor) * accuracy.bound, accuracy.horizon};
}

Verdict judgeSide(const Environment& environment, const LevelSide& last, const Polynomial& excess,
                  const Accuracy& accuracy) {
  const int sign = signOf(excess);
  const Ticks crosses = crossingInstant(environment, excess);
  const double depth = std::abs(excess.c[0]);
  if (sign == last.sign) {
    const bool hasFollowed = depth > last.margin;
    return {{sign, hasFollowed ? 0 : last.margin}, crosses};
  }
  const Verdict changed{{sign, accuracy.bound}, crosses};
  if (sign == 0) {
    return changed;
  }

  const Polynomial slope = excess.derivative();
  if (signOf(slope) == last.sign && last.sign != 0 && depth <= last.margin) {
    // The last polynomial crossed a little ahead of the signal, which is about to follow.
    return {last, std::min(crosses, crossingInstant(environment, slope))};
  }
  if (accuracy.error == 0 || depth >= accuracy.error) {
    return changed;
  }
  if (!std::isfinite(accuracy.bound)) {
    return {last, crosses};
  }
  const Ticks getsClear = crossingInstant(environment, excess - Polynomial{sign * accuracy.bound});
  if (getsClear < crosses && getsClear < accuracy.horizon) {
    return changed;
  }
  return {last, std::min(crosses, getsClear)};
}

} // namespace devs::qss
