#pragma once

#include <devs/expression.h>

namespace devs::detail {

/// An operator or a function whose arguments are all evaluated first.
struct ExpressionFunction {
  std::string_view name;
  std::size_t fewestArguments;
  std::size_t mostArguments;
  /// Throws std::invalid_argument for an argument of the wrong kind.
  Value (*apply)(std::span<const Value> arguments, const Expression::Scope& scope);
};

std::span<const ExpressionFunction> expressionFunctions();

/// These take a boolean as 0 or 1, and throw std::invalid_argument for what is no number.
double asNumber(const Value& value);
inline bool asTruth(const Value& value) { return asNumber(value) != 0; }

} // namespace devs::detail
