#pragma once

#include <devs/simulator.h>

#include <ctime>

namespace devs {

/// Runs rounds, and calls a function now and then in between.
class Poller {
public:
  explicit Poller(std::function<void()> poll = {}) : poll_(std::move(poll)) {}

  bool round(Simulator& simulator, Ticks limit = never) {
    constexpr std::int64_t nanosecondsBetween = 50'000'000;
    // This clock costs a fifth of the precise one, which would slow a round by half.
    timespec clock{};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &clock);
    if (const std::int64_t now = clock.tv_sec * 1'000'000'000 + clock.tv_nsec; now >= due_ && poll_) {
      due_ = now + nanosecondsBetween;
      poll_();
    }
    return simulator.round(limit);
  }
  void run(Simulator& simulator, Ticks limit = never) {
    while (round(simulator, limit)) {
    }
  }

private:
  std::function<void()> poll_;
  std::int64_t due_ = 0;
};

} // namespace devs
