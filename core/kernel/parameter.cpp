#include "negative_draws.h"

#include <devs/distribution.h>
#include <devs/expression.h>
#include <devs/parameter.h>

#include <algorithm>
#include <cmath>

namespace devs {
namespace {

[[noreturn]] void rejectValue(const std::string& wanted, const Value& value) {
  throw std::invalid_argument("expected " + wanted + ", not " + toJson(value));
}

std::string listed(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) {
    list += (list.empty() ? "" : ", ") + name;
  }
  return list;
}

void checkRange(const ParameterSpec& spec, const Value& value) {
  const double number = value.number();
  if (std::isnan(number)) {
    rejectValue("a number", value);
  }
  // The smallest positive double as a minimum is how a block says "above zero".
  if (number < spec.minimum) {
    const bool aboveZero = spec.minimum > 0 && spec.minimum <= std::numeric_limits<double>::min();
    rejectValue(aboveZero ? "a number above 0" : "at least " + toText(spec.minimum), value);
  }
  if (number > spec.maximum) {
    rejectValue("at most " + toText(spec.maximum), value);
  }
}

void checkDuration(const ParameterSpec& spec, const Value& value) {
  if (value.isNumber()) {
    checkRange(spec, value);
    if (value.number() < 0) {
      rejectValue("at least 0", value);
    }
  } else if (value.find("distribution") != nullptr) {
    Distribution::fromRecord(value);
    detail::validateNegativeDraws(value);
  } else if (const Value* expression = value.find("expression"); expression != nullptr && value.values().size() == 1) {
    try {
      const Expression compiled(expression->text());
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(std::string("the expression ") + error.what());
    }
  } else if (const Value* name = value.find("attribute");
             name == nullptr || !name->isText() || value.values().size() != 1) {
    rejectValue(R"(a number, {"attribute": name}, {"distribution": family, ...} or {"expression": text})", value);
  }
}

void checkTable(const ParameterSpec& spec, const Value& value) {
  const auto isValid = [&](std::span<const Value> cells) {
    const bool startsWithTime = spec.meaning == Meaning::Timetable && cells.front().isText() &&
                                Calendar::lengthOfTime(cells.front().text()) > 0;
    return std::ranges::all_of(cells.subspan(startsWithTime ? 1 : 0), &Value::isNumber);
  };
  for (const Value& row : value.items()) {
    if (!row.isList() || row.items().size() != spec.choices.size() ||
        (!spec.choices.empty() && !isValid(row.items()))) {
      rejectValue("rows of numbers [" + listed(spec.choices) + "]", row);
    }
  }
}

/// The accessors throw for a value of another kind.
void checkKind(const ParameterSpec& spec, const Value& value) {
  switch (spec.kind) {
  case ParameterKind::Any:
    return;
  case ParameterKind::Boolean:
    return static_cast<void>(value.boolean());
  case ParameterKind::Integer:
    if (spec.meaning == Meaning::Unbounded && value == std::numeric_limits<double>::infinity()) {
      return;
    }
    if (value != spec.defaultValue) {
      static_cast<void>(value.integer());
    }
    return checkRange(spec, value);
  case ParameterKind::Real:
    if (value.isText() && value == spec.defaultValue) {
      return;
    }
    return checkRange(spec, value);
  case ParameterKind::Text:
    return static_cast<void>(value.text());
  case ParameterKind::Choice:
    if (!value.isText() || std::ranges::find(spec.choices, value.text()) == spec.choices.end()) {
      rejectValue("one of " + listed(spec.choices), value);
    }
    return;
  case ParameterKind::List:
    return static_cast<void>(value.items());
  case ParameterKind::Record:
    return static_cast<void>(value.values());
  case ParameterKind::Duration:
    return checkDuration(spec, value);
  case ParameterKind::Table:
    return checkTable(spec, value);
  }
}

} // namespace

void checkParameter(const ParameterSpec& spec, const Value& value) {
  try {
    checkKind(spec, value);
  } catch (const std::invalid_argument& error) {
    throw ParameterError(spec.name, std::string("is not valid: ") + error.what());
  }
}

const Value& Parameters::operator[](std::string_view name) const {
  const auto found = std::ranges::find(specs_, name, &ParameterSpec::name);
  if (found == specs_.end()) {
    throw ParameterError(std::string(name), "is not one of this type's");
  }
  return values_[static_cast<std::size_t>(found - specs_.begin())];
}

} // namespace devs
