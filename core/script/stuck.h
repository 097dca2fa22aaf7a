#pragma once

#include <functional>
#include <string>

namespace devs::script {

/// Lua's library calls cannot be interrupted. While this object lives, a call on its thread that stays
/// stuck past the time limit is reported to `handler`, once and from the watchdog's thread. The message
/// names the place. The stuck thread does not return from the call while the handler runs.
class StuckHandler {
public:
  explicit StuckHandler(std::function<void(const std::string& message, const std::string& path)> handler);
  StuckHandler(const StuckHandler&) = delete;
  StuckHandler& operator=(const StuckHandler&) = delete;
  ~StuckHandler();
};

} // namespace devs::script
