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

template <std::size_t Count>
[[gnu::always_inline]] inline double valueAfter(const std::array<double, Count>& terms, double time) {
  double value = terms.back();
#pragma GCC unroll 5
  for (std::size_t k = Count - 1; k > 0; --k) {
    value = value * time + terms[k - 1];
  }
  return value;
}

/// Makes them those of the same curve with τ counted from `time`.
template <std::size_t Count>
[[gnu::always_inline]] inline void shiftTerms(std::array<double, Count>& terms, double time) {
#pragma GCC unroll 5
  for (std::size_t done = 0; done + 1 < Count; ++done) {
#pragma GCC unroll 5
    for (std::size_t k = Count - 1; k > done; --k) {
      terms[k - 1] += terms[k] * time;
    }
  }
}

/// Its size without trailing zeros.
inline std::size_t termsInUse(const Polynomial& polynomial) {
  std::size_t size = polynomial.size;
  while (size > 1 && polynomial.c[size - 1] == 0) {
    --size;
  }
  return size;
}
/// Without trailing zeros.
Polynomial trimmed(const Polynomial& polynomial);
inline bool isConstant(const Polynomial& polynomial) { return termsInUse(polynomial) == 1; }
bool isFinite(const Polynomial& polynomial);
/// -1, 0 or 1, just after τ = 0.
int signOf(const Polynomial& polynomial);
/// The first τ > 0 at which the sign changes, or infinity.
double firstCrossing(const Polynomial& polynomial);

/// `left - right` for comparing the two: values that differ only by rounding count as equal.
Polynomial gap(const Polynomial& left, const Polynomial& right);

} // namespace devs::qss
