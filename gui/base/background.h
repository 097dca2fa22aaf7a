#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace devs::gui {

/// Runs `work` on a thread that is never joined, since a script may be stuck in it.
/// As the application ends, it gives such threads a moment to finish.
void startDetached(std::function<void()> work);
/// Whether one of those threads is left. Static objects must not be destroyed under it.
bool anyDetachedRunning();

/// Carries calls from any thread to the window's, until the window's thread closes it.
class Channel : public std::enable_shared_from_this<Channel> {
public:
  /// As `startDetached`, for work whose scripts fail at once when the channel is interrupted or closed.
  void start(std::function<void()> work);
  void post(std::function<void()> call);
  void interrupt() { stop_.request_stop(); }
  [[nodiscard]] std::stop_token interruption() const { return stop_.get_token(); }
  /// Calls that are on their way are dropped too.
  void close();
  [[nodiscard]] const std::atomic<bool>& closed() const { return closed_; }

private:
  std::stop_source stop_;
  std::mutex mutex_;
  std::atomic<bool> closed_ = false;
};

} // namespace devs::gui
