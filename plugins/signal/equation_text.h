#pragma once

#include <devs/syntax.h>

#include <optional>
#include <stdexcept>

namespace devs::qss {

/// Equations as they were typed. A derivative goes by its name with a prime, as "x'".
struct EquationText {
  struct Definition {
    std::string name;
    Syntax value;
    /// From 1.
    int line;
    /// `value` is to be 0, and must be solved for `name`.
    bool isImplicit = false;
  };
  struct When {
    Syntax condition;
    int line;
    std::vector<Definition> resets{};
    std::vector<Definition> emissions{};
  };

  /// Throws as `rejectLine` does.
  explicit EquationText(std::string_view text);

  std::vector<Definition> definitions;
  std::vector<Definition> initials;
  std::vector<When> whens;
  /// Those that `output` lines name. Their values are unused.
  std::vector<Definition> outputs;
};

class LineError : public std::invalid_argument {
public:
  using std::invalid_argument::invalid_argument;
};
/// `reason` starts with a verb.
[[noreturn]] void rejectLine(int line, const std::string& reason);

} // namespace devs::qss
