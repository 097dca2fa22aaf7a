#include "taylor.h"

#include <cmath>
#include <utility>

namespace devs::qss::taylor {

namespace {

/// The series that starts at `value`, with room for every term unless `u` is constant.
Polynomial startedAt(double value, const Polynomial& u) {
  return Polynomial{value}.resized(u.size == 1 ? 1 : Polynomial::capacity);
}

/// Term k of f, where f' = g·u'. It reads only the terms of g before k, so g may depend on f.
double chainTerm(const Polynomial& g, const Polynomial& u, std::size_t k) {
  double sum = 0;
  for (std::size_t j = 1; j <= k; ++j) {
    sum += static_cast<double>(j) * u.c[j] * g.c[k - j];
  }
  return sum / static_cast<double>(k);
}

/// The f that starts at `value` and has f' = u' / divisor.
Polynomial withSlopeOver(double value, const Polynomial& u, const Polynomial& divisor) {
  return u.size == 1 ? Polynomial{value} : quotient(u.derivative(), divisor).integral(value);
}

std::pair<Polynomial, Polynomial> sineAndCosine(const Polynomial& u) {
  Polynomial sine = startedAt(std::sin(u.c[0]), u);
  Polynomial cosine = startedAt(std::cos(u.c[0]), u);
  for (std::size_t k = 1; k < sine.size; ++k) {
    sine.c[k] = chainTerm(cosine, u, k);
    cosine.c[k] = -chainTerm(sine, u, k);
  }
  return {sine, cosine};
}

Polynomial wholePower(Polynomial base, unsigned exponent) {
  Polynomial result{1};
  for (; exponent > 0; exponent /= 2, base = base * base) {
    if (exponent % 2 == 1) {
      result = result * base;
    }
  }
  return result;
}

} // namespace

Polynomial quotient(const Polynomial& dividend, const Polynomial& divisor) {
  Polynomial result = dividend.resized(divisor.size == 1 ? dividend.size : Polynomial::capacity);
  for (std::size_t k = 0; k < result.size; ++k) {
    for (std::size_t j = 1; j <= k && j < divisor.size; ++j) {
      result.c[k] -= divisor.c[j] * result.c[k - j];
    }
    result.c[k] /= divisor.c[0];
  }
  return result;
}

Polynomial power(const Polynomial& base, const Polynomial& exponent) {
  constexpr double largestWhole = 1024;
  const double n = exponent.c[0];
  if (exponent.size > 1) {
    Polynomial result = exp(exponent * log(base));
    result.c[0] = std::pow(base.c[0], n);
    return result;
  }
  // The recurrence below divides by the base, which a whole power may well take through zero.
  if (base.size > 1 && n >= 0 && n <= largestWhole && n == std::floor(n)) {
    return wholePower(base, static_cast<unsigned>(n));
  }
  Polynomial result = startedAt(std::pow(base.c[0], n), base);
  for (std::size_t k = 1; k < result.size; ++k) {
    for (std::size_t j = 1; j <= k; ++j) {
      result.c[k] += (n * static_cast<double>(j) - static_cast<double>(k - j)) * base.c[j] * result.c[k - j];
    }
    result.c[k] /= static_cast<double>(k) * base.c[0];
  }
  return result;
}

Polynomial exp(const Polynomial& u) {
  Polynomial result = startedAt(std::exp(u.c[0]), u);
  for (std::size_t k = 1; k < result.size; ++k) {
    result.c[k] = chainTerm(result, u, k);
  }
  return result;
}

Polynomial log(const Polynomial& u) { return withSlopeOver(std::log(u.c[0]), u, u); }
Polynomial sin(const Polynomial& u) { return sineAndCosine(u).first; }
Polynomial cos(const Polynomial& u) { return sineAndCosine(u).second; }

Polynomial tanh(const Polynomial& u) {
  Polynomial result = startedAt(std::tanh(u.c[0]), u);
  for (std::size_t k = 1; k < result.size; ++k) {
    result.c[k] = chainTerm(Polynomial{1} - result * result, u, k);
  }
  return result;
}

Polynomial asin(const Polynomial& u) {
  return withSlopeOver(std::asin(u.c[0]), u, power(Polynomial{1} - u * u, Polynomial{0.5}));
}

Polynomial atan(const Polynomial& u) { return withSlopeOver(std::atan(u.c[0]), u, Polynomial{1} + u * u); }

} // namespace devs::qss::taylor
