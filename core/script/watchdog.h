#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace devs::script {

class Sandbox;

/// What the process's one watchdog thread knows of a thread that runs scripts. A call costs that thread a few
/// plain stores: it is the watchdog that reads the clock, and notices a call that is still the same one.
class Watch {
public:
  static Watch& ofThisThread();
  /// Held whenever another thread touches a sandbox. Taking it waits for that to end.
  static std::unique_lock<std::recursive_mutex> lock();

  Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  void enter(Sandbox& sandbox) {
    calls_.store(calls_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    running_.store(&sandbox, std::memory_order_release);
    if (mustReport_.load(std::memory_order_relaxed)) {
      report();
    }
  }
  void leave() { running_.store(nullptr, std::memory_order_release); }

private:
  friend class Watchdog;
  friend class StuckHandler;
  friend class InterruptScope;

  void report();
  /// Returns false once the thread is sure to report its next call.
  bool inspect(double secondsSinceLast);
  void abortIfInterrupted();

  std::thread::id thread_ = std::this_thread::get_id();
  std::atomic<std::uint64_t> calls_ = 0;
  std::atomic<Sandbox*> running_ = nullptr;
  /// Set while the watchdog may be asleep, or the thread is interrupted.
  std::atomic<bool> mustReport_ = true;

  // Guarded by lock().
  std::uint64_t inspectedCall_ = 0;
  double secondsInCall_ = 0;
  bool interrupted_ = false;
  bool stuckReported_ = false;
  std::function<void(const std::string& message, const std::string& path)> onStuck_;
};

} // namespace devs::script
