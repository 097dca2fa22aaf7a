#pragma once

#include <span>
#include <vector>

namespace devs::fitting {

/// Values in order of size, with each distinct one once.
struct Sample {
  /// Throws std::invalid_argument for fewer than five values, or if all are equal.
  explicit Sample(std::span<const double> unsorted);

  /// The mean of `function` over the values.
  template <class Function> [[nodiscard]] double meanOf(const Function& function) const {
    double sum = 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
      sum += counts[index] * function(values[index]);
    }
    return sum / size;
  }
  /// The value that has this share of all at or below it.
  [[nodiscard]] double quantile(double share) const;
  /// Many values repeat, as measurements that were rounded do.
  [[nodiscard]] bool isRounded() const { return static_cast<double>(values.size()) < 0.9 * size; }

  std::vector<double> values;
  std::vector<double> counts;
  /// How many are at or below each.
  std::vector<double> ranks;
  double size;
  double mean;
  /// Dividing by n.
  double deviation;
  /// Whole numbers that repeat.
  bool isOfCounts;
};

} // namespace devs::fitting
