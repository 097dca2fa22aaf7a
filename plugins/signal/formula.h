#pragma once

#include "operations.h"

#include <string>

namespace devs {
struct Syntax;
}

namespace devs::qss {

/// An arithmetic expression that is evaluated on Taylor series.
class Formula {
public:
  /// Throws std::invalid_argument, giving the column.
  explicit Formula(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// The names that it reads, in alphabetical order.
  [[nodiscard]] std::vector<std::string> inputs() const;
  [[nodiscard]] bool readsTime() const;
  /// The inputs, and then the time if it reads that.
  [[nodiscard]] const std::vector<std::string>& variables() const { return variables_; }

  /// Whether it has a jump or the edge of a domain, where a small error in an input matters.
  [[nodiscard]] bool isSensitive() const;
  /// Whether it is one variable times another.
  [[nodiscard]] bool isProductOfTwo() const;

  /// `stack` starts with a Polynomial or an Enclosure for each variable, and serves as working space after those.
  template <class S> S evaluate(std::vector<S>& stack, Branches<S>& branches) const;

private:
  /// Applies an operation to the top of the stack, or else pushes a variable, or else a number.
  struct Instruction {
    const Operation* operation = nullptr;
    std::string name{};
    std::size_t variable = 0;
    double number = 0;
  };

  static Instruction instructionFor(const Syntax& node);

  std::string text_;
  std::vector<std::string> variables_;
  std::vector<Instruction> program_;
};

} // namespace devs::qss
