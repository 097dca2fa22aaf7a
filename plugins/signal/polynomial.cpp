#include "polynomial.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace devs::qss {

namespace {

/// Positive and ascending.
struct Roots {
  void add(double root) {
    if (root > 0 && std::isfinite(root)) {
      values[count++] = root;
    }
  }

  std::array<double, Polynomial::capacity> values{};
  std::size_t count = 0;
};

Roots quadraticCrossings(const Polynomial& p) {
  Roots roots;
  if (const double discriminant = p.c[1] * p.c[1] - 4 * p.c[2] * p.c[0]; discriminant > 0) {
    // The form that never subtracts nearly equal numbers.
    const double half = -(p.c[1] + std::copysign(std::sqrt(discriminant), p.c[1])) / 2;
    roots.add(std::min(half / p.c[2], p.c[0] / half));
    roots.add(std::max(half / p.c[2], p.c[0] / half));
  }
  return roots;
}

/// Newton's method, kept inside an interval in which `p` is monotonic and starts with the sign `side`.
double rootBetween(const Polynomial& p, const Polynomial& slope, int side, double low, double high) {
  constexpr int mostIterations = 200;
  double root = (low + high) / 2;
  for (int iteration = 0; iteration < mostIterations; ++iteration) {
    const double value = p.at(root);
    (value * side > 0 ? low : high) = root;
    const double next = root - value / slope.at(root);
    if (std::abs(next - root) <= roundingNoise * root) {
      return next;
    }
    if (high - low <= roundingNoise * root) {
      break;
    }
    root = next > low && next < high ? next : (low + high) / 2;
  }
  return root;
}

/// Closed forms for cubics lose their small roots, so this searches between the turning points instead.
Roots crossings(const Polynomial& p, std::size_t wanted) {
  if (p.size == 3) {
    return quadraticCrossings(p);
  }
  Roots roots;
  if (p.size == 2) {
    roots.add(-p.c[0] / p.c[1]);
  }
  if (p.size <= 2) {
    return roots;
  }
  const Polynomial slope = p.derivative();
  const Roots turns = crossings(slope, Polynomial::capacity);
  int side = signOf(p);
  double low = 0;
  for (const double turn : std::span(turns.values).first(turns.count)) {
    if (p.at(turn) * side < 0) {
      roots.add(rootBetween(p, slope, side, low, turn));
      side = -side;
    }
    if (roots.count == wanted) {
      return roots;
    }
    low = turn;
  }
  if (p.c[p.size - 1] * side < 0) {
    double high = std::max(2 * low, 1.0);
    while (p.at(high) * side > 0) {
      low = high;
      high *= 2;
    }
    roots.add(rootBetween(p, slope, side, low, high));
  }
  return roots;
}

} // namespace

Polynomial trimmed(const Polynomial& polynomial) {
  Polynomial result = polynomial;
  result.size = termsInUse(polynomial);
  return result;
}

bool isFinite(const Polynomial& polynomial) {
  const std::span terms = std::span(polynomial.c).first(polynomial.size);
  return std::ranges::all_of(terms, [](double term) { return std::isfinite(term); });
}

int signOf(const Polynomial& polynomial) {
  for (const double term : std::span(polynomial.c).first(polynomial.size)) {
    if (term != 0) {
      return term > 0 ? 1 : -1;
    }
  }
  return 0;
}

double firstCrossing(const Polynomial& polynomial) {
  const std::size_t terms = termsInUse(polynomial);
  if (terms == 1) {
    return infinity;
  }
  const Roots roots = terms == 3 ? quadraticCrossings(polynomial) : crossings(trimmed(polynomial), 1);
  return roots.count > 0 ? roots.values[0] : infinity;
}

Polynomial gap(const Polynomial& left, const Polynomial& right) {
  Polynomial difference = left - right;
  if (std::abs(difference.c[0]) < roundingNoise * std::abs(left.c[0])) {
    difference.c[0] = 0;
  }
  return difference;
}

} // namespace devs::qss
