#pragma once

#include "trace/block_list.h"

#include <optional>

namespace devs::trace {

using Samples = BlockList<double, hugePageBytes / sizeof(double)>;

/// Exact, and between the two nearest ranks, as a spreadsheet's PERCENTILE is. No sample may be nan.
std::optional<double> percentileOf(const Samples& samples, double percent);

} // namespace devs::trace
