#include "piece.h"

#include <bit>
#include <cstdint>

namespace devs::qss {

namespace {

/// The first τ > 0 at which c0 + c1·τ + c2·τ² is 0, where c0 is below 0 and it does get above.
double quadraticRise(double c0, double c1, double c2) {
  const double root = std::sqrt(c1 * c1 - 4 * c2 * c0);
  // The form that never subtracts nearly equal numbers.
  return c1 > 0 ? -2 * c0 / (c1 + root) : (root - c1) / (2 * c2);
}

double quadraticTimeBetween(const Piece& curve, double below, double above) {
  const double side = std::copysign(1.0, curve.c[2]);
  const double slope = side * curve.c[1];
  const double bend = side * curve.c[2];
  // Seen so that it bends upwards, it leaves at the top unless it dips through the bottom first.
  const double toTop = side > 0 ? above - curve.c[0] : curve.c[0] - below;
  const double toBottom = side > 0 ? curve.c[0] - below : above - curve.c[0];
  if (slope < 0 && slope * slope > 4 * bend * toBottom) {
    return quadraticRise(-toBottom, -slope, -bend);
  }
  return quadraticRise(-toTop, slope, bend);
}

/// Within a few percent, for a positive number: a third of its exponent, and of its other bits with that.
double roughCubeRoot(double number) {
  constexpr auto one = std::bit_cast<std::uint64_t>(1.0);
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(std::abs(number)) / 3 + one / 3 * 2);
}

/// Halley's method, kept inside a stretch in which the cubic is monotonic and passes `level` towards `side`.
double cubicRoot(const Piece& cubic, double level, double side, double low, double high, double guess) {
  constexpr int mostIterations = 200;
  // The error after a step is about the cube of that step.
  constexpr double lastStep = 5e-4;
  const auto& c = cubic.c;
  double root = guess;
  for (int iteration = 0; iteration < mostIterations; ++iteration) {
    const double value = ((c[3] * root + c[2]) * root + c[1]) * root + (c[0] - level);
    const double slope = (3 * c[3] * root + 2 * c[2]) * root + c[1];
    const double halfBend = 3 * c[3] * root + c[2];
    if (value * side < 0) {
      low = root;
    } else {
      high = root;
    }
    const double next = root - value * slope / (slope * slope - value * halfBend);
    const double bound = lastStep * root;
    if (std::abs(next - root) <= bound && std::abs(value) <= 2 * bound * std::abs(slope)) {
      return next;
    }
    if (high - low <= roundingNoise * root) {
      break;
    }
    root = next > low && next < high ? next : (low + high) / 2;
  }
  return root;
}

[[gnu::noinline]] double cubicTimeBetween(const Piece& cubic, double below, double above) {
  const auto& c = cubic.c;
  double low = 0;
  if (const double discriminant = c[2] * c[2] - 3 * c[3] * c[1]; discriminant > 0) {
    const double half = -(c[2] + std::copysign(std::sqrt(discriminant), c[2]));
    const auto [first, second] = std::minmax({half / (3 * c[3]), c[1] / half});
    for (const double turn : {first, second}) {
      if (!(turn > 0)) {
        continue;
      }
      if (const double value = cubic.at(turn); value > above || value < below) {
        const double side = value > above ? 1 : -1;
        return cubicRoot(cubic, side > 0 ? above : below, side, low, turn, (low + turn) / 2);
      }
      low = turn;
    }
  }
  const double side = std::copysign(1.0, c[3]);
  const double level = side > 0 ? above : below;
  // Past its last turn, it needs about as long as its highest term alone would.
  double ahead = roughCubeRoot((level - cubic.at(low)) / c[3]);
  const double guess = low + ahead;
  ahead = std::max(ahead, roundingNoise * low);
  while (side * (cubic.at(low + ahead) - level) < 0) {
    ahead *= 2;
  }
  return cubicRoot(cubic, level, side, low, low + 2 * ahead, guess);
}

[[gnu::noinline]] double timeBetweenByRoots(const Polynomial& curve, double below, double above) {
  return std::min(firstCrossing(curve - Polynomial{below}), firstCrossing(curve - Polynomial{above}));
}

} // namespace

double timeBetween(const Piece& curve, double below, double above) {
  if (curve.c[0] <= below || curve.c[0] >= above) {
    return 0;
  }
  if (curve.c[4] != 0) {
    return timeBetweenByRoots(curve, below, above);
  }
  if (curve.c[3] != 0 || curve.c[2] != 0) {
    const double time =
        curve.c[3] != 0 ? cubicTimeBetween(curve, below, above) : quadraticTimeBetween(curve, below, above);
    // Squares of the terms can overflow or vanish.
    return std::isnormal(time) ? time : timeBetweenByRoots(curve, below, above);
  }
  return curve.c[1] == 0 ? infinity : ((curve.c[1] > 0 ? above : below) - curve.c[0]) / curve.c[1];
}

} // namespace devs::qss
