#pragma once

#include <devs/value.h>

namespace devs::detail {

/// A duration takes a negative draw as 0. This throws std::invalid_argument if that moves its mean by over 0.1%.
/// `distribution` is a record that `Distribution::fromRecord` accepts.
void validateNegativeDraws(const Value& distribution);

} // namespace devs::detail
