#pragma once

#include <devs/value.h>

namespace devs::queueing {

/// A test of one attribute: `size >= 3`, `kind == "rush"`, or a bare `faulty`, which holds unless that is 0 or false.
class Condition {
public:
  /// Throws std::invalid_argument.
  explicit Condition(std::string_view text);
  [[nodiscard]] bool holdsFor(const Value& job) const;

private:
  /// The outcomes of the comparison that satisfy it.
  struct Accepted {
    bool less;
    bool equal;
    bool greater;
  };

  std::string attribute_;
  Accepted accepted_{.less = true, .equal = false, .greater = true};
  Value operand_ = 0;
};

} // namespace devs::queueing
