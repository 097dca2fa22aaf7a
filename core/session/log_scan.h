#pragma once

#include "session/log_filter.h"
#include "session/replay.h"

namespace devs {

struct LogEntry {
  Moment moment;
  ComponentId model;
  LogEvent event;
  std::string name;
  Value value;
  /// For a transition at a tie, what happened.
  std::string note{};
};

/// Passes on each row of the rounds in (after, last], and null for one that the filter rejects.
void scanLog(Replay& replay, Moment after, Moment last, const LogFilter& filter,
             const std::function<void(LogEntry*)>& sink);

} // namespace devs
