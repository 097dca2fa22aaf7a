#include "expression_functions.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace devs::detail {
namespace {

using Operands = std::span<const Value>;
using Scope = Expression::Scope;

bool areIntegers(Operands values) {
  return std::ranges::all_of(values, [](const Value& value) { return value.kind() == Value::Kind::Integer; });
}

/// So that a count stays one, and a script sees it as such.
Value integerIfWhole(double real) {
  return std::abs(real) < 0x1p53 && real == std::floor(real) ? Value(static_cast<std::int64_t>(real)) : Value(real);
}

template <class Operation> Value arithmetic(Operands values, const Scope& /*scope*/) {
  const double result = Operation()(asNumber(values[0]), asNumber(values[1]));
  return areIntegers(values) ? integerIfWhole(result) : result;
}

template <class Relation> Value relation(Operands values, const Scope& /*scope*/) {
  if (values[0].isText() != values[1].isText()) {
    throw std::invalid_argument(toJson(values[0]) + " cannot be compared with " + toJson(values[1]));
  }
  if (values[0].isText()) {
    return Relation()(values[0].text(), values[1].text());
  }
  return areIntegers(values) ? Relation()(values[0].integer(), values[1].integer())
                             : Relation()(asNumber(values[0]), asNumber(values[1]));
}

template <double (*Function)(double)> Value ofReal(Operands values, const Scope& /*scope*/) {
  return Function(asNumber(values[0]));
}

template <double (*Function)(double)> Value toWhole(Operands values, const Scope& /*scope*/) {
  return integerIfWhole(Function(asNumber(values[0])));
}

double flooredRemainder(double dividend, double divisor) {
  const double rest = std::fmod(dividend, divisor);
  return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

Value moduloOf(Operands values, const Scope& /*scope*/) {
  const double rest = flooredRemainder(asNumber(values[0]), asNumber(values[1]));
  return areIntegers(values) ? integerIfWhole(rest) : rest;
}

Value signOfNumber(Operands values, const Scope& /*scope*/) {
  const double number = asNumber(values[0]);
  return (number > 0 ? 1 : 0) - (number < 0 ? 1 : 0);
}

Value magnitudeOf(Operands values, const Scope& /*scope*/) {
  const double size = std::abs(asNumber(values[0]));
  return areIntegers(values) ? integerIfWhole(size) : size;
}

double timeAsked(Operands values, const Scope& scope) {
  return values.empty() ? scope.resolution.units(scope.now) : asNumber(values[0]);
}

} // namespace

double asNumber(const Value& value) {
  const std::optional<double> level = levelOf(value);
  if (!level || std::isnan(*level)) {
    throw std::invalid_argument(toJson(value) + " is not a number");
  }
  return *level;
}

std::span<const ExpressionFunction> expressionFunctions() {
  constexpr std::size_t any = SIZE_MAX;
  static constexpr ExpressionFunction table[] = {
      {"+", 2, 2, arithmetic<std::plus<>>},
      {"-", 2, 2, arithmetic<std::minus<>>},
      {"*", 2, 2, arithmetic<std::multiplies<>>},
      {"/", 2, 2, [](Operands x, const Scope&) { return Value(asNumber(x[0]) / asNumber(x[1])); }},
      {"^", 2, 2, [](Operands x, const Scope&) { return Value(std::pow(asNumber(x[0]), asNumber(x[1]))); }},
      {"<", 2, 2, relation<std::less<>>},
      {"<=", 2, 2, relation<std::less_equal<>>},
      {">", 2, 2, relation<std::greater<>>},
      {">=", 2, 2, relation<std::greater_equal<>>},
      {"==", 2, 2, relation<std::equal_to<>>},
      {"~=", 2, 2, relation<std::not_equal_to<>>},
      {"not", 1, 1, [](Operands x, const Scope&) { return Value(!asTruth(x[0])); }},
      {"abs", 1, 1, magnitudeOf},
      {"sign", 1, 1, signOfNumber},
      {"min", 2, any, [](Operands x, const Scope&) { return *std::ranges::min_element(x, {}, asNumber); }},
      {"max", 2, any, [](Operands x, const Scope&) { return *std::ranges::max_element(x, {}, asNumber); }},
      {"floor", 1, 1, toWhole<std::floor>},
      {"ceil", 1, 1, toWhole<std::ceil>},
      {"round", 1, 1, toWhole<std::round>},
      {"mod", 2, 2, moduloOf},
      {"sqrt", 1, 1, ofReal<std::sqrt>},
      {"exp", 1, 1, ofReal<std::exp>},
      {"log", 1, 1, ofReal<std::log>},
      {"sin", 1, 1, ofReal<std::sin>},
      {"cos", 1, 1, ofReal<std::cos>},
      {"tan", 1, 1, ofReal<std::tan>},
      {"asin", 1, 1, ofReal<std::asin>},
      {"acos", 1, 1, ofReal<std::acos>},
      {"atan", 1, 1, ofReal<std::atan>},
      {"tanh", 1, 1, ofReal<std::tanh>},
      {"time", 0, 0, [](Operands x, const Scope& scope) { return Value(timeAsked(x, scope)); }},
      {"hour", 0, 1, [](Operands x, const Scope& scope) { return Value(scope.calendar.hour(timeAsked(x, scope))); }},
      {"weekday", 0, 1,
       [](Operands x, const Scope& scope) { return Value(scope.calendar.weekday(timeAsked(x, scope))); }},
  };
  return table;
}

} // namespace devs::detail
