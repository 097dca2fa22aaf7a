#pragma once

#include "timetable.h"

#include <vector>

namespace devs::queueing {

/// A rate that is constant between the rows of the parameter `rates`, and repeats every `period`. The
/// last row of one period holds until the first row of the next.
class RateTable {
public:
  /// It has at least one row.
  explicit RateTable(const Timetable& rates);

  /// The integral of the rate from 0 to `time`: the number of arrivals to expect by then.
  [[nodiscard]] double expectedBy(double time) const;
  /// The inverse of `expectedBy`, or infinity if so many are never expected.
  [[nodiscard]] double timeOf(double expected) const;

private:
  struct Stretch {
    double start;
    double rate;
    double expectedBefore;
  };
  [[nodiscard]] double expectedInFirstPeriod(double time) const;

  std::vector<Stretch> stretches_;
  double period_;
};

} // namespace devs::queueing
