#pragma once

#include "operations.h"

#include <string>

namespace devs::qss {

/// An arithmetic expression that is evaluated on Taylor series.
class Formula {
public:
  /// Throws std::invalid_argument, giving the column.
  explicit Formula(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// The names that it reads, in alphabetical order.
  [[nodiscard]] const std::vector<std::string>& variables() const { return variables_; }

  /// `stack` holds a series for each variable, and serves as working space.
  Polynomial evaluate(std::vector<Polynomial>& stack, Guards& guards) const;

private:
  class Parser;
  /// Applies an operation to the top of the stack, or else pushes a variable, or else a number.
  struct Instruction {
    const Operation* operation = nullptr;
    std::string name{};
    std::size_t variable = 0;
    double number = 0;
  };

  std::string text_;
  std::vector<std::string> variables_;
  std::vector<Instruction> program_;
};

} // namespace devs::qss
