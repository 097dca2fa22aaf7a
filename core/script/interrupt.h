#pragma once

#include <functional>
#include <optional>
#include <stop_token>

namespace devs::script {

/// While this object lives, a stop request from any thread makes the script call or expression that is running
/// on this thread, and every later one, fail at once. A call that is stuck in Lua's library fails when it returns.
/// One to a thread at a time. The request waits for any StuckHandler to return, so hold no lock that one takes.
class InterruptScope {
public:
  explicit InterruptScope(const std::stop_token& token);
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

private:
  std::optional<std::stop_callback<std::function<void()>>> callback_;
};

} // namespace devs::script
