#pragma once

#include <devs/value.h>

#include <functional>
#include <optional>

/// The `p.name` in the expressions that blocks evaluate during a run.
namespace devs {

/// A parameter's value with each `p.name` for which `replacement` gives a text replaced by that.
Value rewriteParameterUses(const Value& value,
                           const std::function<std::optional<std::string>(const std::string&)>& replacement);
std::vector<std::string> parameterUsesIn(const Value& value);

} // namespace devs
