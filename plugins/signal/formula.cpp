#include "formula.h"

#include <algorithm>
#include <charconv>
#include <numbers>
#include <stdexcept>

namespace devs::qss {

/// Recursive descent, writing the program in postfix order.
class Formula::Parser {
public:
  Parser(std::string_view text, std::vector<Instruction>& program) : text_(text), program_(program) {}

  void parse() {
    comparison();
    if (!atEnd()) {
      fail("an operator");
    }
  }

private:
  static constexpr int deepest = 200;

  static bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
  static bool isLetter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
  }

  void comparison() {
    sum();
    if (const Operation* operation = takeOperator({"<=", ">=", "<", ">"})) {
      sum();
      program_.push_back({.operation = operation});
    }
  }
  void sum() {
    product();
    while (const Operation* operation = takeOperator({"+", "-"})) {
      product();
      program_.push_back({.operation = operation});
    }
  }
  void product() {
    signedPower();
    while (const Operation* operation = takeOperator({"*", "/"})) {
      signedPower();
      program_.push_back({.operation = operation});
    }
  }
  void signedPower() {
    if (++depth_ > deepest) {
      throw std::invalid_argument("is nested more than " + std::to_string(deepest) + " deep");
    }
    if (const Operation* sign = takeOperator({"+", "-"})) {
      program_.push_back({.number = 0});
      signedPower();
      program_.push_back({.operation = sign});
    } else {
      operand();
      if (const Operation* power = takeOperator({"^"})) {
        signedPower();
        program_.push_back({.operation = power});
      }
    }
    --depth_;
  }
  void operand() {
    if (take("(")) {
      comparison();
      expect(")");
    } else if (!atEnd() && isLetter(text_[position_])) {
      named();
    } else {
      double number = 0;
      const auto [end, error] = std::from_chars(text_.data() + position_, text_.data() + text_.size(), number);
      if (error != std::errc()) {
        fail("a number, a name or '('");
      }
      position_ = static_cast<std::size_t>(end - text_.data());
      program_.push_back({.number = number});
    }
  }
  void named() {
    const std::size_t start = position_;
    while (position_ < text_.size() && (isLetter(text_[position_]) || isDigit(text_[position_]))) {
      ++position_;
    }
    const std::string name(text_.substr(start, position_ - start));
    if (take("(")) {
      call(name);
    } else if (name == "pi") {
      program_.push_back({.number = std::numbers::pi});
    } else {
      program_.push_back({.name = name});
    }
  }
  void call(const std::string& name) {
    const auto function = std::ranges::find(functions(), name, &Operation::name);
    if (function == functions().end()) {
      std::string message = "calls the unknown function '" + name + "'; the functions are";
      for (const Operation& known : functions()) {
        message.append(" ").append(known.name);
      }
      throw std::invalid_argument(message);
    }
    for (std::size_t argument = 1; argument <= function->arity; ++argument) {
      comparison();
      expect(argument < function->arity ? "," : ")");
    }
    program_.push_back({.operation = &*function});
  }

  /// Skips any spaces first.
  bool atEnd() {
    position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
    return position_ == text_.size();
  }
  bool take(std::string_view symbol) {
    if (atEnd() || !text_.substr(position_).starts_with(symbol)) {
      return false;
    }
    position_ += symbol.size();
    return true;
  }
  const Operation* takeOperator(std::initializer_list<std::string_view> symbols) {
    for (const std::string_view symbol : symbols) {
      if (take(symbol)) {
        return &*std::ranges::find(operators(), symbol, &Operation::name);
      }
    }
    return nullptr;
  }
  void expect(const std::string& symbol) {
    if (!take(symbol)) {
      fail("'" + symbol + "'");
    }
  }
  [[noreturn]] void fail(const std::string& wanted) {
    const std::string place = atEnd() ? "the end" : "column " + std::to_string(position_ + 1);
    throw std::invalid_argument("needs " + wanted + " at " + place + " of '" + std::string(text_) + "'");
  }

  std::string_view text_;
  std::vector<Instruction>& program_;
  std::size_t position_ = 0;
  int depth_ = 0;
};

Formula::Formula(std::string text) : text_(std::move(text)) {
  Parser(text_, program_).parse();
  for (const Instruction& instruction : program_) {
    if (!instruction.name.empty()) {
      variables_.push_back(instruction.name);
    }
  }
  std::ranges::sort(variables_);
  variables_.erase(std::unique(variables_.begin(), variables_.end()), variables_.end());
  for (Instruction& instruction : program_) {
    instruction.variable =
        static_cast<std::size_t>(std::ranges::lower_bound(variables_, instruction.name) - variables_.begin());
  }
}

Polynomial Formula::evaluate(std::vector<Polynomial>& stack, Guards& guards) const {
  for (const Instruction& instruction : program_) {
    if (const Operation* operation = instruction.operation) {
      const Polynomial result = operation->apply(std::span(stack).last(operation->arity), guards);
      stack.resize(stack.size() - operation->arity + 1);
      stack.back() = result.isExact() ? result.trimmed() : result;
    } else {
      stack.push_back(instruction.name.empty() ? Polynomial{instruction.number} : stack[instruction.variable]);
    }
  }
  return stack.back();
}

} // namespace devs::qss
