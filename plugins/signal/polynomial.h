#pragma once

#include "series.h"

#include <limits>

namespace devs::qss {

using Polynomial = Series<double, 8>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
/// The share of a number that rounding may have changed.
inline constexpr double roundingNoise = 8 * std::numeric_limits<double>::epsilon();

inline bool operator==(const Polynomial& left, const Polynomial& right) {
  return left.size == right.size && left.c == right.c;
}

/// Without trailing zeros.
Polynomial trimmed(const Polynomial& polynomial);
inline bool isConstant(const Polynomial& polynomial) { return trimmed(polynomial).size == 1; }
bool isFinite(const Polynomial& polynomial);
/// -1, 0 or 1, just after τ = 0.
int signOf(const Polynomial& polynomial);
/// The first τ > 0 at which the sign changes, or infinity.
double firstCrossing(const Polynomial& polynomial);

/// `left - right` for comparing the two: values that differ only by rounding count as equal.
Polynomial gap(const Polynomial& left, const Polynomial& right);

} // namespace devs::qss
