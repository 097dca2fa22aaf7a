#include "session/ticker.h"

#include <condition_variable>
#include <mutex>

namespace devs {

Ticker::Ticker(std::atomic<bool>& flag)
    : thread_([&flag](const std::stop_token& stop) {
        std::mutex mutex;
        std::condition_variable_any wake;
        std::unique_lock lock(mutex);
        while (!wake.wait_for(lock, stop, std::chrono::milliseconds(10), [&] { return stop.stop_requested(); })) {
          flag = true;
        }
      }) {}

} // namespace devs
