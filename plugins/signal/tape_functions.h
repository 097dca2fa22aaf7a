#pragma once

#include "tape.h"

#include <string_view>

/// The operators and functions of equations. Each throws std::invalid_argument.
namespace devs::qss {

Node recordCall(Tape& tape, std::string_view name, std::span<const Node> arguments);
/// 1 where a node is not 0.
Node recordTruth(Tape& tape, Node node);

/// Straight lines between the points, and level beyond them.
Node recordLookup(Tape& tape, Node x, const std::vector<double>& xs, const std::vector<double>& values);
/// The same in two dimensions, with a row for each of `xs`.
Node recordLookup(Tape& tape, Node x, Node y, const std::vector<double>& xs, const std::vector<double>& ys,
                  const std::vector<std::vector<double>>& rows);

} // namespace devs::qss
