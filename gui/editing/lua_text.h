#pragma once

#include "model/model.h"

#include <functional>
#include <span>
#include <unordered_map>

/// Finds and replaces names in Lua source without running it.
namespace devs::gui {

/// The lines, from 1, that hold `name` as a quoted text or, if `asField` is set, after a dot.
std::vector<int> linesMentioning(std::string_view script, std::string_view name, bool asField);

/// The variables that a parameter's expression reads; none if the value is no expression.
std::vector<std::string> variablesOf(const Value& value);
/// The parameters of `owner` that the expressions of `components` read, in their declared order.
std::vector<model::Parameter> parametersUsed(const model::Type& owner, std::span<const model::Component> components);

/// Whether an expression can use `name` as a variable.
bool isLuaName(std::string_view name);
/// The expression with its variables replaced, all at once, by values or other expressions.
Value substitute(const Value& value, const std::unordered_map<std::string, Value>& replacements);

} // namespace devs::gui
