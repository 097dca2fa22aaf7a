#pragma once

#include <devs/parameter.h>

#include <vector>

namespace devs::queueing {

/// A rate that is constant between the rows of the parameter `rates`, and repeats every `period`.
class RateTable {
public:
  /// `rates` has at least one row. Throws ParameterError.
  explicit RateTable(const Parameters& parameters);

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
