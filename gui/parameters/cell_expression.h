#pragma once

#include <devs/parameter.h>

#include <optional>

/// A list, a record or a table with expressions in some cells is stored as one expression that builds it, and is edited
/// as a value whose cells may be expressions.
namespace devs::gui {

/// From "={{0, low}, {8, 2 * low}}". Empty for any other form than `spec` has, or if no cell is computed.
std::optional<Value> splitCells(const Value& expression, const ParameterSpec& spec);
/// The reverse. A value with no expression among its cells stays as it is. Throws std::invalid_argument for a cell
/// that is not one expression.
Value joinCells(const Value& cells);

} // namespace devs::gui
