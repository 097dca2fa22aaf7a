#include "operations.h"

#include "taylor.h"

#include <numbers>

namespace devs::qss {

namespace {

/// A choice must not hide an argument that has no value. Where an Enclosure has none, its guard shows that.
bool hasValue(const Polynomial& u) { return std::isfinite(u.c[0]); }
bool hasValue(const Enclosure& /*u*/) { return true; }

bool isRoot(const Polynomial& exponent) {
  return exponent.size == 1 && exponent.c[0] > 0 && !taylor::wholeNumber(exponent.c[0]);
}
bool isRoot(const Enclosure& exponent) { return exponent.size == 1 && isRoot(Polynomial{exponent.c[0].lower()}); }

/// One of two curves that agree as far as their series go. They may part later, so an Enclosure holds both.
Polynomial either(const Polynomial& chosen, const Polynomial& /*other*/) { return chosen; }
Enclosure either(const Enclosure& chosen, const Enclosure& other) {
  Enclosure both = chosen.resized(std::max(chosen.size, other.size));
  for (std::size_t k = 0; k < both.size; ++k) {
    both.c[k] = hull(chosen.c[k], other.c[k]);
  }
  return both;
}

/// `whenTrue` or `whenFalse`, as the sign of u[0] - u[1] is in the range `signs`.
template <class S>
S choose(std::span<const S> u, Branches<S>& branches, Turn turn, std::pair<int, int> signs, const S& whenTrue,
         const S& whenFalse) {
  const int sign = branches.take(gap(u[0], u[1]), turn);
  if (!hasValue(u[0]) || !hasValue(u[1])) {
    return u[0] + u[1];
  }
  if (sign == 0 && turn == Turn::Kink) {
    return either(whenTrue, whenFalse);
  }
  return sign >= signs.first && sign <= signs.second ? whenTrue : whenFalse;
}

template <int LowestSign, int HighestSign>
constexpr auto comparing = []<class S>(std::span<const S> u, Branches<S>& branches) {
  return choose(u, branches, Turn::Jump, {LowestSign, HighestSign}, S{1}, S{0});
};

template <int LowestSign, int HighestSign>
constexpr auto picking = []<class S>(std::span<const S> u, Branches<S>& branches) {
  return choose(u, branches, Turn::Kink, {LowestSign, HighestSign}, u[0], u[1]);
};

constexpr auto signum = []<class S>(std::span<const S> u, Branches<S>& branches) {
  const auto sign = static_cast<double>(branches.take(u[0], Turn::Jump));
  return hasValue(u[0]) ? S{sign} : u[0];
};

constexpr auto differing = []<class S>(std::span<const S> u, Branches<S>& branches) {
  return choose(u, branches, Turn::Jump, {0, 0}, S{0}, S{1});
};

template <class S> S ifNotZero(const S& test, Branches<S>& branches, const S& whenTrue, const S& whenFalse) {
  const bool holds = branches.take(test, Turn::Jump) != 0;
  if (!hasValue(test)) {
    return test;
  }
  return holds ? whenTrue : whenFalse;
}

constexpr auto bothHold = []<class S>(std::span<const S> u, Branches<S>& branches) {
  return ifNotZero(u[0], branches, ifNotZero(u[1], branches, S{1}, S{0}), S{0});
};

constexpr auto eitherHolds = []<class S>(std::span<const S> u, Branches<S>& branches) {
  return ifNotZero(u[0], branches, S{1}, ifNotZero(u[1], branches, S{1}, S{0}));
};

constexpr auto negated = []<class S>(std::span<const S> u, Branches<S>& branches) {
  return ifNotZero(u[0], branches, S{0}, S{1});
};

constexpr auto absolute = [](auto u, auto& branches) {
  const int sign = branches.take(u[0], Turn::Kink);
  return sign == 0 ? either(u[0], -1.0 * u[0]) : static_cast<double>(sign) * u[0];
};

template <class S> S guardedPower(const S& base, const S& exponent, Branches<S>& branches) {
  const bool isOutside = branches.take(isRoot(exponent) ? base : S{1}, Turn::Edge) < 0;
  return isOutside && hasValue(base) ? S{0} : taylor::power(base, exponent);
}

constexpr auto squareRoot = []<class S>(std::span<const S> u, Branches<S>& branches) {
  return guardedPower(u[0], S{0.5}, branches);
};

constexpr auto guardedArcSine = []<class S>(std::span<const S> u, Branches<S>& branches) {
  const bool isAbove = branches.take(gap(S{1}, u[0]), Turn::Edge) < 0;
  const bool isBelow = branches.take(gap(u[0], S{-1}), Turn::Edge) < 0;
  if ((isAbove || isBelow) && hasValue(u[0])) {
    return S{isAbove ? std::numbers::pi / 2 : -std::numbers::pi / 2};
  }
  return taylor::arcSine(u[0]);
};

constexpr auto guardedArcCosine = []<class S>(std::span<const S> u, Branches<S>& branches) {
  return S{std::numbers::pi / 2} - guardedArcSine(u, branches);
};

constexpr auto tangent = [](auto u, auto& /*branches*/) {
  const auto [sine, cosine] = taylor::sineAndCosine(u[0]);
  return taylor::quotient(sine, cosine);
};

template <class S> S roundedDown(const S& u, Branches<S>& branches) {
  const double whole = branches.nearestWhole(u);
  const bool isBelow = branches.take(gap(u, S{whole}), Turn::Jump) < 0;
  return hasValue(u) ? S{isBelow ? whole - 1 : whole} : u;
}

constexpr auto remainderOf = []<class S>(std::span<const S> u, Branches<S>& branches) {
  return u[0] - u[1] * roundedDown(taylor::quotient(u[0], u[1]), branches);
};

constexpr auto angleOfPoint = []<class S>(std::span<const S> u, Branches<S>& branches) {
  constexpr double pi = std::numbers::pi;
  const S& y = u[0];
  const S& x = u[1];
  const bool isFlat = branches.take(x * x - y * y, Turn::Kink) > 0;
  const bool isLeft = branches.take(x, Turn::Kink) < 0;
  const int height = branches.take(y, Turn::Jump);
  if (isFlat) {
    return taylor::arcTangent(taylor::quotient(y, x)) + S{(height < 0 ? -pi : pi) * (isLeft ? 1 : 0)};
  }
  return height == 0 ? 0.0 * (x + y) : S{height * pi / 2} - taylor::arcTangent(taylor::quotient(x, y));
};

constexpr Operation operation(std::string_view name, std::size_t arity, auto apply) {
  return {name, arity, {apply, apply}};
}
constexpr Operation sensitive(std::string_view name, std::size_t arity, auto apply) {
  return {name, arity, {apply, apply}, true};
}

} // namespace

std::span<const Operation> operators() {
  static constexpr Operation table[] = {
      operation("+", 2, [](auto u, auto&) { return u[0] + u[1]; }),
      operation("-", 2, [](auto u, auto&) { return u[0] - u[1]; }),
      operation("*", 2, [](auto u, auto&) { return u[0] * u[1]; }),
      operation("/", 2, [](auto u, auto&) { return taylor::quotient(u[0], u[1]); }),
      sensitive("^", 2, [](auto u, auto& branches) { return guardedPower(u[0], u[1], branches); }),
      sensitive("<", 2, comparing<-1, -1>),
      sensitive("<=", 2, comparing<-1, 0>),
      sensitive(">", 2, comparing<1, 1>),
      sensitive(">=", 2, comparing<0, 1>),
      sensitive("==", 2, comparing<0, 0>),
      sensitive("~=", 2, differing),
      sensitive("and", 2, bothHold),
      sensitive("or", 2, eitherHolds),
      sensitive("not", 1, negated),
  };
  return table;
}

std::span<const Operation> functions() {
  static constexpr Operation table[] = {
      sensitive("if", 3, [](auto u, auto& branches) { return ifNotZero(u[0], branches, u[1], u[2]); }),
      operation("abs", 1, absolute),
      sensitive("sign", 1, signum),
      operation("min", 2, picking<-1, 0>),
      operation("max", 2, picking<0, 1>),
      sensitive("floor", 1, [](auto u, auto& branches) { return roundedDown(u[0], branches); }),
      sensitive("mod", 2, remainderOf),
      sensitive("sqrt", 1, squareRoot),
      operation("exp", 1, [](auto u, auto&) { return taylor::exponential(u[0]); }),
      operation("log", 1, [](auto u, auto&) { return taylor::logarithm(u[0]); }),
      operation("sin", 1, [](auto u, auto&) { return taylor::sineAndCosine(u[0]).first; }),
      operation("cos", 1, [](auto u, auto&) { return taylor::sineAndCosine(u[0]).second; }),
      operation("tan", 1, tangent),
      sensitive("asin", 1, guardedArcSine),
      sensitive("acos", 1, guardedArcCosine),
      operation("atan", 1, [](auto u, auto&) { return taylor::arcTangent(u[0]); }),
      sensitive("atan2", 2, angleOfPoint),
      operation("tanh", 1, [](auto u, auto&) { return taylor::hyperbolicTangent(u[0]); }),
  };
  return table;
}

} // namespace devs::qss
