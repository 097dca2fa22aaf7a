#pragma once

#include <devs/value.h>

#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace devs {

/// What a parameter accepts, and so which editor the window gives it.
enum class ParameterKind : std::uint8_t {
  Any,
  Boolean,
  Integer,
  Real,
  Text,
  Choice,
  List,
  Record,
  /// A number, `{"attribute": name}` or `{"distribution": family, …}`.
  Duration,
  /// A list of rows, each a list with a number for each of `choices`.
  Table,
};

struct ParameterSpec {
  std::string name;
  ParameterKind kind = ParameterKind::Any;
  Value defaultValue{};
  std::string help{};
  /// Inclusive bounds on a number. An Integer accepts infinity if that is its default.
  double minimum = -std::numeric_limits<double>::infinity();
  double maximum = std::numeric_limits<double>::infinity();
  /// The texts of a Choice, or the column names of a Table.
  std::vector<std::string> choices{};
  /// A coupling may end at it.
  bool live = false;
};

/// A refused parameter. The component's path is added by whoever reports it.
class ParameterError : public std::invalid_argument {
public:
  ParameterError(std::string parameter, const std::string& reason)
      : std::invalid_argument("parameter '" + parameter + "' " + reason), parameter_(std::move(parameter)) {}
  [[nodiscard]] const std::string& parameter() const { return parameter_; }

private:
  std::string parameter_;
};

/// Throws ParameterError unless `value` has the kind and range that `spec` asks for.
void checkParameter(const ParameterSpec& spec, const Value& value);

/// A view of one component's parameters, in the order that its type declares them.
class Parameters {
public:
  Parameters(std::span<const ParameterSpec> specs, std::span<const Value> values) : specs_(specs), values_(values) {}

  /// Throws ParameterError if the type declares no such parameter.
  const Value& operator[](std::string_view name) const;
  [[nodiscard]] std::span<const ParameterSpec> specs() const { return specs_; }
  [[nodiscard]] std::span<const Value> values() const { return values_; }

private:
  std::span<const ParameterSpec> specs_;
  std::span<const Value> values_;
};

} // namespace devs
