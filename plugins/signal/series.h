#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>

namespace devs::qss {

/// c0 + c1·τ + c2·τ² + …. One that fills its capacity may be the start of a longer Taylor series.
template <class Number, std::size_t Capacity> struct Series {
  using Term = Number;
  static constexpr std::size_t capacity = Capacity;

  Series() = default;
  [[gnu::always_inline]] Series(std::initializer_list<Number> coefficients) : size(coefficients.size()) {
    const std::size_t count = coefficients.size();
#pragma GCC unroll 4
    for (std::size_t k = 0; k < count; ++k) {
      c[k] = coefficients.begin()[k];
    }
  }

  [[nodiscard]] Number at(const Number& time) const {
    Number value = c[size - 1];
    for (std::size_t k = size - 1; k > 0; --k) {
      value = value * time + c[k - 1];
    }
    return value;
  }
  /// The same curve, with τ counted from `time`.
  [[nodiscard]] Series shifted(const Number& time) const {
    Series result = *this;
    for (std::size_t done = 0; done + 1 < size; ++done) {
      for (std::size_t k = size - 1; k > done; --k) {
        result.c[k - 1] += result.c[k] * time;
      }
    }
    return result;
  }
  /// Cut, or padded with zeros, to `count` terms.
  [[nodiscard]] Series resized(std::size_t count) const {
    Series result = *this;
    result.size = count;
    for (std::size_t k = count; k < size; ++k) {
      result.c[k] = Number();
    }
    return result;
  }
  [[nodiscard]] Series derivative() const {
    Series result;
    result.size = std::max<std::size_t>(size - 1, 1);
    for (std::size_t k = 1; k < size; ++k) {
      result.c[k - 1] = c[k] * static_cast<double>(k);
    }
    return result;
  }
  [[nodiscard]] Series integral(const Number& start) const {
    Series result{start};
    result.size = std::min(size + 1, capacity);
    for (std::size_t k = 1; k < result.size; ++k) {
      result.c[k] = c[k - 1] / static_cast<double>(k);
    }
    return result;
  }
  [[nodiscard]] bool isExact() const { return size < capacity; }

  friend Series operator+(const Series& left, const Series& right) {
    Series sum;
    sum.size = std::max(left.size, right.size);
    for (std::size_t k = 0; k < sum.size; ++k) {
      sum.c[k] = left.c[k] + right.c[k];
    }
    return sum;
  }
  friend Series operator*(double factor, const Series& series) {
    Series product = series;
    for (std::size_t k = 0; k < product.size; ++k) {
      product.c[k] *= factor;
    }
    return product;
  }
  friend Series operator*(const Series& left, const Series& right) {
    Series product;
    product.size = std::min(left.size + right.size - 1, capacity);
    for (std::size_t i = 0; i < left.size; ++i) {
      for (std::size_t j = 0; j < right.size && i + j < product.size; ++j) {
        product.c[i + j] += left.c[i] * right.c[j];
      }
    }
    return product;
  }
  friend Series operator-(const Series& left, const Series& right) {
    Series difference;
    difference.size = std::max(left.size, right.size);
    for (std::size_t k = 0; k < difference.size; ++k) {
      difference.c[k] = left.c[k] - right.c[k];
    }
    return difference;
  }

  /// Zero from `size` on.
  std::array<Number, capacity> c{};
  std::size_t size = 1;
};

} // namespace devs::qss
