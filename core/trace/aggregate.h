#pragma once

#include <devs/observer.h>

#include <memory>

namespace devs::trace {

enum class Aggregate : std::uint8_t { None, Sum, Mean, Min, Max };

/// Takes each member's values under a key of that member's own, and passes on one value for them all, whenever a round
/// has changed it. `true` counts as 1, and a member with no value is left out. A sum or a mean of signals is a signal.
std::unique_ptr<SampleRelay> makeAggregator(Aggregate aggregate, const Resolution& resolution, SampleSink& sink,
                                            std::size_t key);

} // namespace devs::trace
