#pragma once

#include "polynomial.h"

#include <cmath>
#include <utility>

namespace devs::qss {

/// A polynomial as short as those on a wire and their integrals, which every event handles. Its loops run over all
/// its terms, whatever its size, so that it can be kept in registers.
template <std::size_t Capacity> struct PieceOf {
  static constexpr std::size_t capacity = Capacity;

  PieceOf() = default;
  explicit PieceOf(double level) : c{level} {}
  /// It has no more terms than fit.
  explicit PieceOf(const Polynomial& polynomial) : size(polynomial.size) {
    std::copy_n(polynomial.c.begin(), capacity, c.begin());
  }
  /// The same.
  template <std::size_t Other>
  [[gnu::always_inline]] explicit(Other > Capacity) PieceOf(const PieceOf<Other>& other)
      : PieceOf(generate(other.size, [&](std::size_t k) { return other.term(k); })) {}
  /// Term by term, as a wide load of what was just stored in parts would stall the processor.
  template <std::size_t Other>
    requires(Other < Capacity)
  [[gnu::always_inline]] PieceOf& operator=(const PieceOf<Other>& other) {
#pragma GCC unroll 5
    for (std::size_t k = 0; k < capacity; ++k) {
      c[k] = other.term(k);
    }
    size = other.size;
    return *this;
  }
  operator Polynomial() const {
    Polynomial polynomial;
    std::ranges::copy(c, polynomial.c.begin());
    polynomial.size = size;
    return polynomial;
  }

  [[nodiscard, gnu::always_inline]] double term(std::size_t power) const { return power < capacity ? c[power] : 0; }
  [[nodiscard, gnu::always_inline]] double at(double time) const { return valueAfter(c, time); }
  /// The same curve, with τ counted from `time`.
  [[nodiscard, gnu::always_inline]] PieceOf shifted(double time) const {
    PieceOf result = *this;
    shiftTerms(result.c, time);
    return result;
  }
  /// Cut, or padded with zeros, to `count` terms.
  [[nodiscard, gnu::always_inline]] PieceOf resized(std::size_t count) const {
    return generate(count, [&](std::size_t k) { return k == 0 || k < count ? c[k] : 0; });
  }
  [[nodiscard, gnu::always_inline]] PieceOf<Capacity + 1> integral(double start) const {
    return PieceOf<Capacity + 1>::generate(
        size + 1, [&](std::size_t k) { return k == 0 ? start : c[k - 1] / static_cast<double>(k); });
  }
  [[nodiscard]] bool isConstant() const {
    return std::all_of(c.begin() + 1, c.end(), [](double each) { return each == 0; });
  }
  [[nodiscard, gnu::always_inline]] bool isFinite() const {
    // The sum nearly always settles it.
    return std::isfinite(at(1)) || !std::isnan(generate(size, [&](std::size_t k) { return 0 * c[k]; }).at(1));
  }

  /// `size` terms, from a function of their positions that gives zero beyond those.
  [[gnu::always_inline]] static PieceOf generate(std::size_t size, const auto& termAt) {
    PieceOf result;
#pragma GCC unroll 5
    for (std::size_t k = 0; k < capacity; ++k) {
      result.c[k] = termAt(k);
    }
    result.size = size;
    return result;
  }
  template <std::size_t Other>
    requires(Other <= Capacity)
  [[gnu::always_inline]] PieceOf operator-(const PieceOf<Other>& right) const {
    return generate(std::max(size, right.size), [&](std::size_t k) { return c[k] - right.term(k); });
  }
  friend bool operator==(const PieceOf&, const PieceOf&) = default;

  /// Zero from `size` on.
  std::array<double, capacity> c{};
  std::size_t size = 1;
};

inline constexpr std::size_t mostTermsOnAWire = 4;
/// Holds any of them, and is what blocks keep.
using Piece = PieceOf<mostTermsOnAWire + 1>;

/// Calls `work<count>()`, for a count up to the most on a wire. So a block is compiled for each length of signal, and
/// does no sums on terms that are not there.
void forTerms(std::size_t count, const auto& work) {
  if (count == 1) {
    work.template operator()<1>();
  } else if (count == 2) {
    work.template operator()<2>();
  } else if (count == 3) {
    work.template operator()<3>();
  } else {
    work.template operator()<mostTermsOnAWire>();
  }
}

/// `sum + weight * added`, in which terms that cancel but for rounding give zero.
template <std::size_t Terms>
[[gnu::always_inline]] inline PieceOf<Terms> addCleanly(const PieceOf<Terms>& sum, double weight,
                                                        const PieceOf<Terms>& added) {
  return PieceOf<Terms>::generate(std::max(sum.size, added.size), [&](std::size_t k) {
    const double total = sum.c[k] + weight * added.c[k];
    return std::abs(total) < roundingNoise / 4 * std::abs(sum.c[k]) ? 0 : total;
  });
}

/// For a positive number. It is right to five digits, never too large, and far quicker than the library's.
double cubeRoot(double number);

// `timeBetween` for each degree, where the curve starts inside the band.
double quadraticTimeBetween(const PieceOf<3>& curve, double below, double above);
double cubicTimeBetween(const PieceOf<4>& curve, double below, double above);
double timeBetweenByRoots(Piece curve, double below, double above);

/// How long a curve that starts between `below` and `above` stays there. Touching either is not leaving. For a
/// cubic it may be short by a few parts in 100,000 of a whole step.
template <std::size_t Terms> double timeBetween(const PieceOf<Terms>& curve, double below, double above) {
  if (curve.c[0] <= below || curve.c[0] >= above) {
    return 0;
  }
  if (curve.term(4) != 0) {
    return timeBetweenByRoots(curve, below, above);
  }
  if (curve.term(3) != 0 || curve.term(2) != 0) {
    const double time = curve.term(3) != 0 ? cubicTimeBetween(PieceOf<4>(curve), below, above)
                                           : quadraticTimeBetween(PieceOf<3>(curve), below, above);
    // Squares of the terms can overflow or vanish.
    return std::isnormal(time) ? time : timeBetweenByRoots(curve, below, above);
  }
  const double slope = curve.term(1);
  return slope == 0 ? infinity : ((slope > 0 ? above : below) - curve.c[0]) / slope;
}

} // namespace devs::qss
