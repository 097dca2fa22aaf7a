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
  /// A number, `{"attribute": name}`, `{"distribution": family, …}` or `{"expression": text}`.
  Duration,
  /// A list of rows, each a list with a number for each of `choices`.
  Table,
};

/// What a parameter stands for, where its kind does not say enough.
enum class Meaning : std::uint8_t {
  Plain,
  /// A Real or a Duration that counts from time 0, and so may be written as a clock time.
  Instant,
  /// A Duration that is no time, but a number of things.
  Amount,
  /// An Integer that may be infinite.
  Unbounded,
  /// A Text that is an expression, or a List of those: see `Syntax`.
  Expression,
  /// A Record whose fields may be written as durations are.
  Attributes,
  /// A Table whose first column may hold texts, for the block to read with `Network::calendar`.
  Timetable,
  /// A Record whose keys, or a List whose items, name blocks, perhaps several with " or " between them.
  Resources,
  /// A Record that a model file gives as a CSV table, and a block gets as `times` and a record of `columns`. A column
  /// has an empty list for an empty cell.
  TimedRows,
  /// A Text of several lines, which a model file gives as a list, and in which `p.name` is as in an expression. A fault
  /// that says "line 3" is marked there.
  Lines,
  /// Names a file of native code in the model's folder. A block gets a record of its `name`, its `path`, the SHA-256
  /// `digest` of its contents in hex, and whether the user has `trusted` those. An empty name stays as it is.
  NativeCode,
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
  Meaning meaning = Meaning::Plain;
  /// The heading under which the window folds it away until it is wanted.
  std::string group{};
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
