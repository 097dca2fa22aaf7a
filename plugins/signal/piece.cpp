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

/// Within 3.2%, for a positive number: a third of its exponent, and of its other bits with that.
double roughCubeRoot(double number) {
  // With two thirds of the bits of 1, it would always be too large.
  constexpr std::uint64_t offset = std::bit_cast<std::uint64_t>(0.975) / 3 * 2;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(std::abs(number)) / 3 + offset);
}

/// Halley's method, kept inside a stretch in which the cubic is monotonic and passes `level` towards `side`.
double cubicRoot(const PieceOf<4>& cubic, double level, double side, double low, double high, double guess) {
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

[[gnu::noinline]] double anyCubicTimeBetween(const PieceOf<4>& cubic, double below, double above) {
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

/// Between these, the powers in `cubeRootFrom` neither overflow nor vanish.
constexpr double smallestCube = 1e-100;
constexpr double largestCube = 1e100;

/// Solves s³ + slope·s = rise to five digits or more, from a root that is right to one. It errs low.
[[gnu::always_inline]] inline double cubeRootFrom(double root, double slope, double rise) {
  constexpr double shade = 1 - 1e-5;
  // One step of Householder's method of the fourth order, as each division is a long wait.
  const double square = root * root;
  const double excess = (square + slope) * root - rise;
  const double steepness = 3 * square + slope;
  const double steepnessSquared = steepness * steepness;
  const double bend = 3 * root * excess;
  return shade * root -
         excess * (steepnessSquared - bend) / (steepness * (steepnessSquared - 2 * bend) + excess * excess);
}

} // namespace

double cubeRoot(double number) {
  return number > smallestCube && number < largestCube ? cubeRootFrom(roughCubeRoot(number), 0, number)
                                                       : std::cbrt(number);
}

double quadraticTimeBetween(const PieceOf<3>& curve, double below, double above) {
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

/// The gap of an output is nearly a pure cube, counted from its point of inflection. That has one root, near a known
/// place.
[[gnu::noinline]] double cubicTimeBetween(const PieceOf<4>& cubic, double below, double above) {
  constexpr double mostSlope = 0.1;
  // With such a slope it swings back by less than this share of the way to the level.
  constexpr double mostSwing = 0.02;
  const auto& c = cubic.c;
  // With s = |c3|·τ + shift, it meets the level where s³ + slope·s = rise. That needs no division before the root.
  const double side = std::copysign(1.0, c[3]);
  const double shift = side * c[2] * (1.0 / 3);
  const double slope = c[3] * c[1] - 3 * shift * shift;
  const double weight = side * c[3] * c[3];
  const double offset = shift * (slope + shift * shift);
  const double rise = std::max((above - c[0]) * weight, (below - c[0]) * weight) + offset;
  const double fall = std::min((above - c[0]) * weight, (below - c[0]) * weight) + offset;
  const double root = roughCubeRoot(rise);
  const bool isNearlyPure = rise > smallestCube && rise < largestCube && fall < -mostSwing * rise &&
                            std::abs(slope) < mostSlope * root * root && std::abs(shift) < 2 * root;
  if (!isNearlyPure) [[unlikely]] {
    return anyCubicTimeBetween(cubic, below, above);
  }
  const double time = (cubeRootFrom(root, slope, rise) - shift) * (1 / std::abs(c[3]));
  return time > 0 ? time : anyCubicTimeBetween(cubic, below, above);
}

[[gnu::noinline]] double timeBetweenByRoots(Piece curve, double below, double above) {
  return std::min(firstCrossing(curve - Piece(below)), firstCrossing(curve - Piece(above)));
}

} // namespace devs::qss
