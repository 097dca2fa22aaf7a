#include "operations.h"

#include "taylor.h"

#include <cmath>
#include <numbers>

namespace devs::qss {

namespace {

using Arguments = Operation::Arguments;

int guardedSign(const Polynomial& curve, Guards& guards) {
  guards.push_back(curve);
  return curve.sign();
}

/// `whenTrue` or `whenFalse`, as the sign of u[0] - u[1] is among those given. An undefined argument stays so.
Polynomial choose(Arguments u, Guards& guards, int lowestSign, int highestSign, const Polynomial& whenTrue,
                  const Polynomial& whenFalse) {
  if (!std::isfinite(u[0].c[0]) || !std::isfinite(u[1].c[0])) {
    return u[0] + u[1];
  }
  const int sign = guardedSign(gap(u[0], u[1]), guards);
  return sign >= lowestSign && sign <= highestSign ? whenTrue : whenFalse;
}

template <int LowestSign, int HighestSign> Polynomial comparison(Arguments u, Guards& guards) {
  return choose(u, guards, LowestSign, HighestSign, {1}, {0});
}

template <Polynomial (*Function)(const Polynomial&)> Polynomial smooth(Arguments u, Guards& /*guards*/) {
  return Function(u[0]);
}

/// Far out in a flat tail a series gives no hint of the rise to come, so it holds only halfway back.
template <Polynomial (*Function)(const Polynomial&)> Polynomial saturating(Arguments u, Guards& guards) {
  constexpr double tailStart = 4;
  if (std::abs(u[0].c[0]) > tailStart && u[0].isFinite()) {
    guards.push_back(u[0] - Polynomial{u[0].c[0] / 2});
  }
  return Function(u[0]);
}

Polynomial signOf(Arguments u, Guards& guards) {
  return std::isfinite(u[0].c[0]) ? Polynomial{static_cast<double>(guardedSign(u[0], guards))} : u[0];
}

} // namespace

std::span<const Operation> operators() {
  static constexpr Operation table[] = {
      {"+", 2, [](Arguments u, Guards&) { return u[0] + u[1]; }},
      {"-", 2, [](Arguments u, Guards&) { return u[0] - u[1]; }},
      {"*", 2, [](Arguments u, Guards&) { return u[0] * u[1]; }},
      {"/", 2, [](Arguments u, Guards&) { return taylor::quotient(u[0], u[1]); }},
      {"^", 2, [](Arguments u, Guards&) { return taylor::power(u[0], u[1]); }},
      {"<", 2, comparison<-1, -1>},
      {"<=", 2, comparison<-1, 0>},
      {">", 2, comparison<1, 1>},
      {">=", 2, comparison<0, 1>},
  };
  return table;
}

std::span<const Operation> functions() {
  static constexpr Operation table[] = {
      {"abs", 1, [](Arguments u, Guards& guards) { return static_cast<double>(guardedSign(u[0], guards)) * u[0]; }},
      {"sign", 1, signOf},
      {"min", 2, [](Arguments u, Guards& guards) { return choose(u, guards, -1, 0, u[0], u[1]); }},
      {"max", 2, [](Arguments u, Guards& guards) { return choose(u, guards, 0, 1, u[0], u[1]); }},
      {"sqrt", 1, [](Arguments u, Guards&) { return taylor::power(u[0], {0.5}); }},
      {"exp", 1, saturating<taylor::exp>},
      {"log", 1, smooth<taylor::log>},
      {"sin", 1, smooth<taylor::sin>},
      {"cos", 1, smooth<taylor::cos>},
      {"tan", 1, [](Arguments u, Guards&) { return taylor::quotient(taylor::sin(u[0]), taylor::cos(u[0])); }},
      {"asin", 1, smooth<taylor::asin>},
      {"acos", 1, [](Arguments u, Guards&) { return Polynomial{std::numbers::pi / 2} - taylor::asin(u[0]); }},
      {"atan", 1, smooth<taylor::atan>},
      {"tanh", 1, saturating<taylor::tanh>},
  };
  return table;
}

} // namespace devs::qss
