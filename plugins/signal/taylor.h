#pragma once

#include "polynomial.h"

/// The Taylor series of elementary functions of a series. Outside a function's domain the terms are not finite.
namespace devs::qss::taylor {

Polynomial quotient(const Polynomial& dividend, const Polynomial& divisor);
Polynomial power(const Polynomial& base, const Polynomial& exponent);
Polynomial exp(const Polynomial& u);
Polynomial log(const Polynomial& u);
Polynomial sin(const Polynomial& u);
Polynomial cos(const Polynomial& u);
Polynomial tanh(const Polynomial& u);
Polynomial asin(const Polynomial& u);
Polynomial atan(const Polynomial& u);

} // namespace devs::qss::taylor
