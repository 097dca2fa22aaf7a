#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>

namespace devs::qss {

/// c0 + c1·τ + c2·τ² + …. One that fills its capacity may be the start of a longer Taylor series.
struct Polynomial {
  static constexpr std::size_t capacity = 8;

  Polynomial() = default;
  Polynomial(std::initializer_list<double> coefficients);

  [[nodiscard]] double at(double time) const;
  /// The same curve, with τ counted from `time`.
  [[nodiscard]] Polynomial shifted(double time) const;
  /// Cut, or padded with zeros, to `count` terms.
  [[nodiscard]] Polynomial resized(std::size_t count) const;
  /// Without trailing zeros.
  [[nodiscard]] Polynomial trimmed() const;
  [[nodiscard]] Polynomial derivative() const;
  [[nodiscard]] Polynomial integral(double start) const;

  [[nodiscard]] bool isConstant() const { return trimmed().size == 1; }
  [[nodiscard]] bool isExact() const { return size < capacity; }
  [[nodiscard]] bool isFinite() const;
  /// -1, 0 or 1, just after τ = 0.
  [[nodiscard]] int sign() const;
  /// The first τ > 0 at which the sign changes, or infinity.
  [[nodiscard]] double firstCrossing() const;

  bool operator==(const Polynomial&) const = default;

  /// Zero from `size` on.
  std::array<double, capacity> c{};
  std::size_t size = 1;
};

Polynomial operator+(const Polynomial& left, const Polynomial& right);
Polynomial operator*(double factor, const Polynomial& polynomial);
Polynomial operator*(const Polynomial& left, const Polynomial& right);
inline Polynomial operator-(const Polynomial& left, const Polynomial& right) { return left + -1.0 * right; }

/// `left - right` for comparing the two: values that differ only by rounding count as equal.
Polynomial gap(const Polynomial& left, const Polynomial& right);

} // namespace devs::qss
