#pragma once

#include <atomic>
#include <thread>

namespace devs {

/// Raises a simulator's pause flag 100 times a second, so that its own loop need not read a clock.
class Ticker {
public:
  explicit Ticker(std::atomic<bool>& flag);

private:
  std::jthread thread_;
};

} // namespace devs
