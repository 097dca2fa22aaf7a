#pragma once

#include "polynomial.h"

#include <cmath>

namespace devs::qss {

/// A polynomial as short as those on a wire and their integrals, which every event handles. Its loops run over all
/// its terms, whatever its size, so that it can be kept in registers.
struct Piece {
  static constexpr std::size_t capacity = 5;

  Piece() = default;
  explicit Piece(double level) : c{level} {}
  /// It has no more terms than fit.
  explicit Piece(const Polynomial& polynomial) : size(polynomial.size) {
    std::copy_n(polynomial.c.begin(), capacity, c.begin());
  }
  operator Polynomial() const {
    Polynomial polynomial{c[0], c[1], c[2], c[3], c[4]};
    polynomial.size = size;
    return polynomial;
  }

  [[nodiscard]] double at(double time) const {
    return (((c[4] * time + c[3]) * time + c[2]) * time + c[1]) * time + c[0];
  }
  /// The same curve, with τ counted from `time`.
  [[nodiscard, gnu::always_inline]] Piece shifted(double time) const {
    switch (size) {
    case 1:
      return *this;
    case 2:
      return shiftedAs<2>(time);
    case 3:
      return shiftedAs<3>(time);
    default:
      return shiftedAs<capacity>(time);
    }
  }
  /// Cut, or padded with zeros, to `count` terms.
  [[nodiscard]] Piece resized(std::size_t count) const {
    return generate(count, [&](std::size_t k) { return k < count ? c[k] : 0; });
  }
  /// Of one that has a term to spare.
  [[nodiscard]] Piece integral(double start) const {
    Piece result;
    result.c = {start, c[0], c[1] / 2, size > 2 ? c[2] / 3 : 0, c[3] / 4};
    result.size = size + 1;
    return result;
  }
  [[nodiscard]] bool isConstant() const { return c[1] == 0 && c[2] == 0 && c[3] == 0 && c[4] == 0; }
  [[nodiscard]] bool isFinite() const {
    // The sum nearly always settles it.
    return std::isfinite(size == 1 ? c[0] : (c[0] + c[1]) + (c[2] + c[3]) + c[4]) ||
           !std::isnan(0 * c[0] + 0 * c[1] + 0 * c[2] + 0 * c[3] + 0 * c[4]);
  }

  /// `size` terms, from a function of their positions that gives zero beyond those.
  [[gnu::always_inline]] static Piece generate(std::size_t size, const auto& term) {
    Piece result;
    result.c = {term(0), term(1), term(2), term(3), term(4)};
    result.size = size;
    return result;
  }
  friend Piece operator-(const Piece& left, const Piece& right) {
    return generate(std::max(left.size, right.size), [&](std::size_t k) { return left.c[k] - right.c[k]; });
  }
  friend bool operator==(const Piece&, const Piece&) = default;

  /// Zero from `size` on.
  std::array<double, capacity> c{};
  std::size_t size = 1;

private:
  template <std::size_t Count> [[nodiscard]] Piece shiftedAs(double time) const {
    Piece result = *this;
#pragma GCC unroll 4
    for (std::size_t done = 0; done + 1 < Count; ++done) {
#pragma GCC unroll 4
      for (std::size_t k = Count - 1; k > done; --k) {
        result.c[k - 1] += result.c[k] * time;
      }
    }
    return result;
  }
};

/// `sum + weight * added`, in which terms that cancel but for rounding give zero.
[[gnu::always_inline]] inline Piece addCleanly(const Piece& sum, double weight, const Piece& added) {
  const auto term = [&](std::size_t k) {
    const double total = sum.c[k] + weight * added.c[k];
    return std::abs(total) < roundingNoise / 4 * std::abs(sum.c[k]) ? 0 : total;
  };
  const std::size_t size = std::max(sum.size, added.size);
  return Piece::generate(size, [&](std::size_t k) { return k < size ? term(k) : 0; });
}

/// How long a curve that starts between `below` and `above` stays there. Touching either is not leaving.
double timeBetween(const Piece& curve, double below, double above);

} // namespace devs::qss
