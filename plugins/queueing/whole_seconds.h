#pragma once

#include <devs/context.h>
#include <devs/network.h>

#include <cmath>

namespace devs::queueing {

/// In a model in hours, 10 minutes is no whole number of ticks, and six of them would miss the hour. So a deadline
/// within a tick of a whole second falls on it.
class WholeSeconds {
public:
  explicit WholeSeconds(const Environment& environment) {
    constexpr double fewestTicks = 1000;
    const Calendar& calendar = environment.network().calendar();
    const double ticks =
        calendar.hasUnit() ? static_cast<double>(environment.resolution().ticks(1)) / calendar.secondsPerUnit() : 0;
    ticksPerSecond_ = ticks >= fewestTicks && ticks != std::floor(ticks) ? ticks : 0;
  }

  /// The duration that leads there.
  [[nodiscard]] Ticks fit(Ticks start, Ticks duration) const {
    if (ticksPerSecond_ > 0) [[unlikely]] {
      return nearest(start, duration);
    }
    return duration;
  }
  [[nodiscard]] Ticks after(Ticks start, Ticks duration) const { return later(start, fit(start, duration)); }

private:
  [[nodiscard, gnu::noinline]] Ticks nearest(Ticks start, Ticks duration) const {
    const Ticks end = later(start, duration);
    if (duration <= 1 || end >= tooFar) {
      return duration;
    }
    const Ticks second = std::llround(std::round(static_cast<double>(end) / ticksPerSecond_) * ticksPerSecond_);
    return std::abs(second - end) <= 1 ? second - start : duration;
  }

  /// 0 where there is nothing to do.
  double ticksPerSecond_;
};

} // namespace devs::queueing
