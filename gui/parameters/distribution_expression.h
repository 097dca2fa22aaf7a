#pragma once

#include <devs/value.h>

#include <optional>

/// A distribution whose arguments are expressions is stored as one expression that builds its record, and is edited as
/// a record whose fields may be expressions.
namespace devs::gui {

/// From "={distribution = 'uniform', min = 0, max = 2 * a}". Empty for any other value, or if no field is computed.
std::optional<Value> splitDistribution(const Value& expression);
/// The reverse. A record with no expression among its fields stays as it is.
Value joinDistribution(const Value& record);

} // namespace devs::gui
