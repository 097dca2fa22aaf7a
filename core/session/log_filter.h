#pragma once

#include "trace/rows.h"

#include <QString>

#include <optional>
#include <set>

namespace devs {

/// The event of a trace row, or with none a printed line.
using LogEvent = std::optional<trace::Event>;

struct LogFilter {
  /// A component's path, for it and all that is inside it; anything else is looked for within paths.
  QString component{};
  /// Empty for all.
  std::set<LogEvent> events{};
  /// Looked for in names and values. Like the component, it matches in any case.
  QString text{};

  bool operator==(const LogFilter&) const = default;
};

/// Applies a filter to the rows of one network.
class RowMatcher {
public:
  RowMatcher(const Network& network, LogFilter filter);
  bool matches(ComponentId model, LogEvent event, std::string_view name, const Value& value);

private:
  [[nodiscard]] bool matchesComponent(ComponentId component) const;

  const Network& network_;
  LogFilter filter_;
  std::optional<ComponentId> enclosing_;
  std::vector<std::optional<bool>> verdicts_;
};

} // namespace devs
