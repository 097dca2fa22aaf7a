#pragma once

#include "session/log_scan.h"

#include <array>

namespace devs {

/// The first round in which two runs part ways.
struct Difference {
  struct Row {
    std::string path;
    trace::Event event;
    std::string name;
    Value value;
    /// The other run has no such row in this round.
    bool differs = true;
  };
  struct Side {
    /// Its rows of that round, those that differ first. None if it has no such round.
    std::vector<Row> rows{};
    /// Its next round, if it has none at that moment.
    std::optional<Moment> next{};
    /// Why it failed in that round.
    std::string failure{};
  };

  Moment moment{};
  std::array<Side, 2> sides{};
};

/// Runs two simulators from their starts, side by side, up to `end` and their end times. Rounds are compared by their
/// rows in the trace, in any order, and the initial states only if no round differs. `progress` is called now and then,
/// and may throw. Throws std::invalid_argument unless they have one resolution.
std::optional<Difference> firstDifference(Simulator& one, Simulator& other, Moment end,
                                          const std::function<void(Ticks)>& progress);

} // namespace devs
