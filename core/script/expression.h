#pragma once

#include "script/limits.h"

#include <devs/value.h>

#include <memory>
#include <span>
#include <string_view>

namespace devs::script {

/// Evaluates Lua expressions in a sandbox, compiling each distinct text once. For one thread at a time.
class Evaluator {
public:
  explicit Evaluator(const Limits& limits = {});
  ~Evaluator();

  /// `expression` has no leading '='. It sees `math`, `inf` and `names`; any other name throws ScriptError.
  Value evaluate(std::string_view expression, std::span<const Field> names);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace devs::script
