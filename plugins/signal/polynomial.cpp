#include "polynomial.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace devs::qss {

namespace {

constexpr double roundingNoise = 8 * std::numeric_limits<double>::epsilon();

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
  int side = p.sign();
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

Polynomial::Polynomial(std::initializer_list<double> coefficients) : size(coefficients.size()) {
  std::ranges::copy(coefficients, c.begin());
}

double Polynomial::at(double time) const {
  double value = c[size - 1];
  for (std::size_t k = size - 1; k > 0; --k) {
    value = value * time + c[k - 1];
  }
  return value;
}

Polynomial Polynomial::shifted(double time) const {
  Polynomial result = *this;
  for (std::size_t done = 0; done + 1 < size; ++done) {
    for (std::size_t k = size - 1; k > done; --k) {
      result.c[k - 1] += result.c[k] * time;
    }
  }
  // At a root the terms cancel, and the sign of what rounding leaves must not decide a comparison.
  if (std::abs(result.c[0]) <= roundingNoise * std::abs(c[0])) {
    result.c[0] = 0;
  }
  return result;
}

Polynomial Polynomial::resized(std::size_t count) const {
  Polynomial result;
  result.size = count;
  std::copy_n(c.begin(), count, result.c.begin());
  return result;
}

Polynomial Polynomial::trimmed() const {
  Polynomial result = *this;
  while (result.size > 1 && c[result.size - 1] == 0) {
    --result.size;
  }
  return result;
}

Polynomial Polynomial::derivative() const {
  Polynomial result;
  result.size = std::max<std::size_t>(size - 1, 1);
  for (std::size_t k = 1; k < size; ++k) {
    result.c[k - 1] = c[k] * static_cast<double>(k);
  }
  return result;
}

Polynomial Polynomial::integral(double start) const {
  Polynomial result{start};
  result.size = std::min(size + 1, capacity);
  for (std::size_t k = 1; k < result.size; ++k) {
    result.c[k] = c[k - 1] / static_cast<double>(k);
  }
  return result;
}

bool Polynomial::isFinite() const {
  return std::ranges::all_of(std::span(c).first(size), [](double term) { return std::isfinite(term); });
}

int Polynomial::sign() const {
  for (const double term : std::span(c).first(size)) {
    if (term != 0) {
      return term > 0 ? 1 : -1;
    }
  }
  return 0;
}

double Polynomial::firstCrossing() const {
  const Roots roots = crossings(trimmed(), 1);
  return roots.count > 0 ? roots.values[0] : std::numeric_limits<double>::infinity();
}

Polynomial operator+(const Polynomial& left, const Polynomial& right) {
  Polynomial sum;
  sum.size = std::max(left.size, right.size);
  for (std::size_t k = 0; k < sum.size; ++k) {
    sum.c[k] = left.c[k] + right.c[k];
  }
  return sum;
}

Polynomial operator*(double factor, const Polynomial& polynomial) {
  Polynomial product = polynomial;
  for (std::size_t k = 0; k < product.size; ++k) {
    product.c[k] *= factor;
  }
  return product;
}

Polynomial operator*(const Polynomial& left, const Polynomial& right) {
  Polynomial product;
  product.size = std::min(left.size + right.size - 1, Polynomial::capacity);
  for (std::size_t i = 0; i < left.size; ++i) {
    for (std::size_t j = 0; j < right.size && i + j < product.size; ++j) {
      product.c[i + j] += left.c[i] * right.c[j];
    }
  }
  return product;
}

Polynomial gap(const Polynomial& left, const Polynomial& right) {
  Polynomial difference = left - right;
  if (std::abs(difference.c[0]) < roundingNoise * std::abs(left.c[0])) {
    difference.c[0] = 0;
  }
  return difference;
}

} // namespace devs::qss
