#include "formula.h"

#include <devs/syntax.h>

#include <algorithm>
#include <numbers>
#include <stdexcept>

namespace devs::qss {

namespace {

/// It sorts after every input's name.
constexpr std::string_view timeVariable = "\xff";

const Operation& operationFor(const Syntax& call) {
  if (const auto symbol = std::ranges::find(operators(), call.name, &Operation::name); symbol != operators().end()) {
    return *symbol;
  }
  const auto function = std::ranges::find(functions(), call.name, &Operation::name);
  if (function == functions().end()) {
    std::string message = "calls the unknown function '" + call.name + "'; those for signals are time";
    for (const Operation& known : functions()) {
      message.append(" ").append(known.name);
    }
    throw std::invalid_argument(message);
  }
  return *function;
}

} // namespace

Formula::Instruction Formula::instructionFor(const Syntax& node) {
  switch (node.kind) {
  case Syntax::Kind::Name:
    return node.name == "pi" ? Instruction{.number = std::numbers::pi} : Instruction{.name = node.name};
  case Syntax::Kind::Parameter:
  case Syntax::Kind::Time:
    return {.number = std::numeric_limits<double>::quiet_NaN()};
  case Syntax::Kind::Call:
    break;
  default:
    if (!node.value.isNumber()) {
      throw std::invalid_argument("has a text or a list at column " + std::to_string(node.begin + 1) +
                                  ", where a signal needs a number");
    }
    return {.number = node.value.number()};
  }
  if (node.name == "time" && node.operands.empty()) {
    return {.name = std::string(timeVariable)};
  }
  const Operation& operation = operationFor(node);
  if (node.operands.size() < operation.arity) {
    throw std::invalid_argument("needs ',' at column " + std::to_string(node.end) + ", as '" + node.name + "' takes " +
                                std::to_string(operation.arity) + " arguments");
  }
  if (node.operands.size() > operation.arity) {
    throw std::invalid_argument("gives '" + node.name + "' more than its " + std::to_string(operation.arity) +
                                " arguments");
  }
  return {.operation = &operation};
}

Formula::Formula(std::string text) : text_(std::move(text)) {
  Syntax::parse(text_).forEach([this](const Syntax& node) { program_.push_back(instructionFor(node)); });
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

bool Formula::readsTime() const { return !variables_.empty() && variables_.back() == timeVariable; }

std::vector<std::string> Formula::inputs() const {
  return {variables_.begin(), variables_.end() - (readsTime() ? 1 : 0)};
}

bool Formula::isSensitive() const {
  for (std::size_t index = 1; index < program_.size(); ++index) {
    const Operation* operation = program_[index].operation;
    const Instruction& last = program_[index - 1];
    const bool endsWithWholeNumber =
        last.operation == nullptr && last.name.empty() && last.number == std::floor(last.number);
    if (operation != nullptr && operation->isSensitive && !(operation->name == "^" && endsWithWholeNumber)) {
      return true;
    }
  }
  return false;
}

bool Formula::isProductOfTwo() const {
  return variables_.size() == 2 && !readsTime() && program_.size() == 3 && program_.back().operation->name == "*";
}

template <class S> [[gnu::flatten]] S Formula::evaluate(std::vector<S>& stack, Branches<S>& branches) const {
  stack.resize(variables_.size());
  branches.guards.clear();
  for (const Instruction& instruction : program_) {
    const Operation* operation = instruction.operation;
    if (operation == nullptr) {
      if (instruction.name.empty()) {
        stack.emplace_back().c[0] = instruction.number;
      } else {
        stack.push_back(stack[instruction.variable]);
      }
      continue;
    }
    const auto apply = std::get<Operation::Function<S>>(operation->apply);
    const std::span<S> operands = std::span(stack).last(operation->arity);
    S& result = operands.front();
    result = apply(operands, branches);
    if constexpr (std::is_same_v<S, Polynomial>) {
      if (result.isExact()) {
        result.size = termsInUse(result);
      }
    } else {
      result.c[0] = roundedOutwards(result.c[0]);
    }
    stack.erase(stack.end() - static_cast<std::ptrdiff_t>(operation->arity - 1), stack.end());
  }
  return stack.back();
}

template Polynomial Formula::evaluate(std::vector<Polynomial>&, Branches<Polynomial>&) const;
template Enclosure Formula::evaluate(std::vector<Enclosure>&, Branches<Enclosure>&) const;

} // namespace devs::qss
