#pragma once

#include "script/tokens.h"

#include <limits>
#include <set>
#include <string>

namespace devs::script {

/// Which declaration each name of a script stands for, as far as its text tells. Places are indices of tokens.
class Scopes {
public:
  static constexpr std::size_t nowhere = std::numeric_limits<std::size_t>::max();

  struct Function {
    /// Of the keyword `function`.
    std::size_t start;
    /// Of the last word of its name, which may be that of the variable or the field that it is assigned to.
    std::size_t name = nowhere;
    std::vector<std::size_t> parameters{};
    /// Of its `end`.
    std::size_t end = nowhere;
  };

  explicit Scopes(std::string_view source);

  [[nodiscard]] const Tokens& tokens() const { return tokens_; }
  [[nodiscard]] const std::vector<Function>& functions() const { return functions_; }

  /// Whether it is a name, but not that of a field or of a key in a table.
  [[nodiscard]] bool isVariable(std::size_t at) const { return at < uses_.size() && uses_[at].isVariable; }
  /// Of a local variable; `nowhere` for any other token.
  [[nodiscard]] std::size_t declarationOf(std::size_t at) const {
    return isVariable(at) ? uses_[at].declaration : nowhere;
  }
  [[nodiscard]] bool isGlobal(std::size_t at, std::string_view name) const;
  /// Whether a variable may be given a new value here. In a list of names it errs towards yes.
  [[nodiscard]] bool mayBeAssigned(std::size_t at) const;
  /// The same, but it errs towards no.
  [[nodiscard]] bool isAssigned(std::size_t at) const;
  /// The `start` of the innermost function around it, or `nowhere` at the top level.
  [[nodiscard]] std::size_t functionAround(std::size_t at) const { return uses_[at].function; }
  /// Of the bracket that closes the one at `at`.
  [[nodiscard]] std::size_t closerOf(std::size_t at) const { return uses_[at].closer; }

  /// The names of the local variables that a function within their scope may assign to.
  [[nodiscard]] std::set<std::string> assignedUpvalues() const;

private:
  class Reader;
  struct Use {
    bool isVariable = false;
    bool isInBrackets = false;
    std::size_t declaration = nowhere;
    std::size_t function = nowhere;
    std::size_t closer = nowhere;
  };

  Tokens tokens_;
  std::vector<Use> uses_;
  std::vector<Function> functions_;
};

} // namespace devs::script
