#pragma once

#include <deque>
#include <optional>

namespace devs::trace {

/// It grows without copying.
using Samples = std::deque<double>;

/// Exact, and between the two nearest ranks, as a spreadsheet's PERCENTILE is. No sample may be nan.
std::optional<double> percentileOf(const Samples& samples, double percent);

} // namespace devs::trace
