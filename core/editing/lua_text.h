#pragma once

#include "model/model.h"

#include <functional>
#include <span>
#include <unordered_map>

/// Finds and replaces names in Lua source without running it.
namespace devs {

/// The lines, from 1, that hold `name` as a quoted text or, if `asField` is set, after a dot.
std::vector<int> linesMentioning(std::string_view source, std::string_view name, bool asField);

/// The source with a component's new name in the texts that it gives straight to the functions of `structure`.
std::string renameInStructureCalls(std::string_view source, std::string_view from, std::string_view to);

/// Whether the source defines a global of that name, as far as its text shows.
bool definesGlobal(std::string_view source, std::string_view name);

/// The variables that a parameter's Lua expression reads, or else the names that it reads as `p.name`.
std::vector<std::string> variablesOf(const Value& value);
/// Takes a value, its place in words, and the names that mean a member's indices there.
using ExpressionVisitor = std::function<void(Value&, const std::string&, std::span<const std::string_view>)>;
/// Visits all within a coupled type that may be an expression of its parameters.
void forEachExpression(model::Type& type, const ExpressionVisitor& visit);
/// The parameters of `owner` that the expressions within `contents` read, in their declared order. It changes nothing.
std::vector<model::Parameter> parametersUsed(const model::Type& owner, model::Type& contents);

/// Whether an expression can use `name` as a variable.
bool isVariableName(std::string_view name);
/// The expression with its variables replaced, all at once, by values or other expressions.
Value substitute(const Value& value, const std::unordered_map<std::string, Value>& replacements);

} // namespace devs
