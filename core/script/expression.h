#pragma once

#include "script/limits.h"

#include <devs/value.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace devs::script {

/// Evaluates Lua expressions in a sandbox, compiling each distinct text once. For one thread at a time.
class Evaluator {
public:
  /// The value of a name: empty if there is no such name, and no value (nil) if it is not set just now.
  using Lookup = std::function<std::optional<Value>(std::string_view name)>;

  explicit Evaluator(const Limits& limits = {});
  ~Evaluator();

  /// `expression` has no leading '='. It sees `math`, `inf` and `names`; any other name throws ScriptError.
  Value evaluate(std::string_view expression, std::span<const Field> names);
  /// Whether `condition` is neither false nor nil. Only the names that it reads are looked up. A condition that
  /// fails after reading a name that is not set, as `waiting > 10` would, does not hold; other failures throw.
  bool holds(std::string_view condition, const Lookup& lookup);
  /// Throws ScriptError unless `expression` is well formed.
  void checkSyntax(std::string_view expression);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace devs::script
