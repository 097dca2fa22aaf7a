#pragma once

#include <devs/simulator.h>

#include <array>

/// A journal is a file of input with three more columns.
namespace devs::trace {

inline constexpr std::string_view pathColumn = "target_path";
inline constexpr std::string_view roundColumn = "target_round";
/// Holds "json" where the value is JSON, which is how a journal tells the text "3" from the number.
inline constexpr std::string_view kindColumn = "value_kind";
inline constexpr std::array<std::string_view, 6> journalColumns{"time",     "port",      "value",
                                                                pathColumn, roundColumn, kindColumn};

/// What `readInputs` reads back exactly.
std::string writeInputs(std::span<const Input> inputs, const Network& network);

} // namespace devs::trace
