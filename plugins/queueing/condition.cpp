#include "condition.h"

#include "job.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace devs::queueing {

namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

Value readOperand(std::string_view text) {
  if (text == "true" || text == "false") {
    return text == "true";
  }
  if ((text.starts_with('"') || text.starts_with('\'')) && text.find(text.front(), 1) == text.size() - 1) {
    return text.substr(1, text.size() - 2);
  }
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || std::isnan(number)) {
    throw std::invalid_argument("it must end in one number, true, false or a text in quotes");
  }
  return number;
}

} // namespace

Condition::Condition(std::string_view text) {
  constexpr std::string_view signs = "<>=~!";
  const std::size_t start = std::min(text.size(), text.find_first_of(signs));
  attribute_ = trimmed(text.substr(0, start));
  if (attribute_.empty()) {
    throw std::invalid_argument("it must start with an attribute's name");
  }
  if (start == text.size()) {
    return;
  }
  const std::string_view relation = text.substr(start, text.find_first_not_of(signs, start) - start);
  if (relation == "==" || relation == "<" || relation == "<=" || relation == ">" || relation == ">=") {
    accepted_ = {.less = relation.front() == '<', .equal = relation.back() == '=', .greater = relation.front() == '>'};
  } else if (relation != "~=" && relation != "!=") {
    throw std::invalid_argument("it must compare with ==, ~=, <, <=, > or >=");
  }
  operand_ = readOperand(trimmed(text.substr(start + relation.size())));
}

bool Condition::holdsFor(const Value& job) const {
  const Value& value = attributeOf(job, attribute_);
  if (value.isText() != operand_.isText()) {
    throw std::runtime_error("the attribute '" + attribute_ + "' is " + toJson(value) +
                             ", which cannot be compared with " + toJson(operand_));
  }
  const std::partial_ordering order =
      value.isText() ? std::partial_ordering(value.text() <=> operand_.text())
                     : numberOf(value, "the attribute '" + attribute_ + "'") <=> *levelOf(operand_);
  if (std::is_eq(order)) {
    return accepted_.equal;
  }
  return std::is_lt(order) ? accepted_.less : accepted_.greater;
}

} // namespace devs::queueing
