#pragma once

#include "script/limits.h"

#include <devs/value.h>

#include <functional>
#include <memory>
#include <span>
#include <string_view>

namespace devs::script {

/// Evaluates Lua expressions in a sandbox, compiling each distinct text once. For one thread at a time.
class Evaluator {
public:
  /// The value of a name, or no value if it has none.
  using Lookup = std::function<Value(std::string_view name)>;

  explicit Evaluator(const Limits& limits = {});
  ~Evaluator();

  /// `expression` has no leading '='. It sees `math`, `graph`, `inf` and `names`; any other name throws ScriptError.
  Value evaluate(std::string_view expression, std::span<const Field> names);
  /// Looks up only the names that `condition` reads. One with no value is an error, which catches a misspelling,
  /// unless the condition compares it with nil. Throws ScriptError, also for a result that is no boolean.
  bool holds(std::string_view condition, const Lookup& lookup);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace devs::script
