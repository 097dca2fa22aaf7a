#pragma once

#include "enclosure.h"

#include <optional>
#include <utility>

/// The Taylor series of elementary functions of a Polynomial or an Enclosure. Outside a function's domain the terms
/// are not finite.
namespace devs::qss::taylor {

// Those for intervals are found through their arguments.
using std::asin, std::atan, std::cos, std::exp, std::log, std::sin, std::tanh;

inline double sineOf(double angle) { return sin(angle); }
/// Boost takes a sine as a cosine, which loses a small angle.
inline Interval sineOf(const Interval& angle) {
  return magnitude(angle) < 1 ? Interval(sin(angle.lower()), sin(angle.upper())) : sin(angle);
}

inline std::optional<double> wholeNumber(double number) {
  return number == std::floor(number) ? std::optional(number) : std::nullopt;
}
inline std::optional<double> wholeNumber(const Interval& interval) {
  return singleton(interval) ? wholeNumber(interval.lower()) : std::nullopt;
}

inline double raised(double base, double exponent) { return std::pow(base, exponent); }
inline Interval raised(const Interval& base, const Interval& exponent) {
  if (const auto whole = wholeNumber(exponent); whole && std::abs(*whole) < std::numeric_limits<int>::max()) {
    return *whole == 0 ? Interval(1) : pow(base, static_cast<int>(*whole));
  }
  if (empty(base) || empty(exponent) || base.upper() < 0) {
    return Interval::empty();
  }
  // It is monotonic in each argument, so its extremes lie at the corners.
  const double low = std::max(base.lower(), 0.0);
  const auto [least, most] =
      std::minmax({std::pow(low, exponent.lower()), std::pow(low, exponent.upper()),
                   std::pow(base.upper(), exponent.lower()), std::pow(base.upper(), exponent.upper())});
  return {least, most};
}

/// The series that starts at `value`, with room for every term unless `u` is constant.
template <class S> S startedAt(const typename S::Term& value, const S& u) {
  return S{value}.resized(u.size == 1 ? 1 : S::capacity);
}

/// Term k of f, where f' = g·u'. It reads only the terms of g before k, so g may depend on f.
template <class S> typename S::Term chainTerm(const S& g, const S& u, std::size_t k) {
  typename S::Term sum = 0.0;
  for (std::size_t j = 1; j <= k && j < u.size; ++j) {
    sum += static_cast<double>(j) * u.c[j] * g.c[k - j];
  }
  return sum / static_cast<double>(k);
}

template <class S> S quotient(const S& dividend, const S& divisor) {
  S result = dividend.resized(divisor.size == 1 ? dividend.size : S::capacity);
  for (std::size_t k = 0; k < result.size; ++k) {
    for (std::size_t j = 1; j <= k && j < divisor.size; ++j) {
      result.c[k] -= divisor.c[j] * result.c[k - j];
    }
    result.c[k] /= divisor.c[0];
  }
  return result;
}

/// The f that starts at `value` and has f' = u' / divisor.
template <class S> S withSlopeOver(const typename S::Term& value, const S& u, const S& divisor) {
  return u.size == 1 ? S{value} : quotient(u.derivative(), divisor).resized(S::capacity).integral(value);
}

template <class S> std::pair<S, S> sineAndCosine(const S& u) {
  S sine = startedAt(sineOf(u.c[0]), u);
  S cosine = startedAt(cos(u.c[0]), u);
  for (std::size_t k = 1; k < sine.size; ++k) {
    sine.c[k] = chainTerm(cosine, u, k);
    cosine.c[k] = -chainTerm(sine, u, k);
  }
  return {sine, cosine};
}

template <class S> S exponential(const S& u) {
  S result = startedAt(exp(u.c[0]), u);
  for (std::size_t k = 1; k < result.size; ++k) {
    result.c[k] = chainTerm(result, u, k);
  }
  return result;
}

template <class S> S logarithm(const S& u) { return withSlopeOver(log(u.c[0]), u, u); }

template <class S> S wholePower(S base, unsigned exponent) {
  S result{1};
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) {
      result = result * base;
    }
    if (exponent > 1) {
      base = base * base;
    }
  }
  return result;
}

template <class S> S power(const S& base, const S& exponent) {
  constexpr double largestWhole = 1024;
  const typename S::Term n = exponent.c[0];
  const typename S::Term value = raised(base.c[0], n);
  S result = startedAt(value, base);
  if (exponent.size > 1) {
    result = exponential(exponent * logarithm(base));
  } else if (const auto whole = wholeNumber(n); base.size > 1 && whole && *whole >= 0 && *whole <= largestWhole) {
    // The recurrence below divides by the base, which a whole power may well take through zero.
    result = wholePower(base, static_cast<unsigned>(*whole));
  } else {
    for (std::size_t k = 1; k < result.size; ++k) {
      for (std::size_t j = 1; j <= k; ++j) {
        result.c[k] += (n * static_cast<double>(j) - static_cast<double>(k - j)) * base.c[j] * result.c[k - j];
      }
      result.c[k] /= static_cast<double>(k) * base.c[0];
    }
  }
  result.c[0] = value;
  return result;
}

template <class S> S hyperbolicTangent(const S& u) {
  S result = startedAt(tanh(u.c[0]), u);
  for (std::size_t k = 1; k < result.size; ++k) {
    result.c[k] = chainTerm(S{1} - result * result, u, k);
  }
  return result;
}

template <class S> S arcSine(const S& u) {
  return withSlopeOver(asin(u.c[0]), u, power(S{1} - power(u, S{2}), S{0.5}));
}

template <class S> S arcTangent(const S& u) { return withSlopeOver(atan(u.c[0]), u, S{1} + power(u, S{2})); }

} // namespace devs::qss::taylor
