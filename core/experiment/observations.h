#pragma once

#include "experiment/results.h"

#include <cmath>
#include <functional>

namespace devs::experiment {

/// Returns once the results hold these runs, or throws.
using Obtain = std::function<void(std::vector<Run>)>;

/// Mean and variance, with n − 1.
struct Moments {
  static Moments of(std::span<const double> values);

  double mean;
  double variance;
};

/// Runs that all give 0, or all 1, prove little until there are so many that a chance of 1% would have shown.
inline bool mayHideRareEvents(double mean, double variance, std::size_t count) {
  constexpr std::size_t enough = 300;
  constexpr double rounding = 1e-12;
  return variance == 0 && count < enough && (std::abs(mean) < rounding || std::abs(mean - 1) < rounding);
}

/// What runs say of a goal, in one range of replications that every point shares: common random numbers.
class Observations {
public:
  /// `stage` counts from 1.
  Observations(const Results& results, const Obtain& obtain, std::size_t stage)
      : results_(results), obtain_(obtain), first_(stage * firstSearchReplication) {}

  [[nodiscard]] const Design& design() const { return results_.design(); }
  [[nodiscard]] const Goal& goal() const { return *design().goal; }

  /// Makes the first `count` runs of each point, and removes those points of which one fails or gives no number.
  void take(std::vector<std::size_t>& points, std::size_t count);
  /// The objective, turned so that less is better.
  [[nodiscard]] std::vector<double> losses(std::size_t point, std::size_t count) const;
  /// By how much a constraint is broken: it is met if the mean is below 0.
  [[nodiscard]] std::vector<double> excesses(std::size_t point, std::size_t constraint, std::size_t count) const;
  /// Its right side.
  [[nodiscard]] std::vector<double> limits(std::size_t point, std::size_t constraint, std::size_t count) const;
  /// For a mean that is taken to be exact.
  [[nodiscard]] bool isMet(std::size_t constraint, double excess) const {
    return excess < 0 || (excess == 0 && !goal().constraints[constraint].isStrict);
  }

private:
  /// From 0, which is the objective.
  [[nodiscard]] std::vector<double> column(std::size_t point, std::size_t index, std::size_t count) const;

  const Results& results_;
  const Obtain& obtain_;
  std::size_t first_;
};

} // namespace devs::experiment
