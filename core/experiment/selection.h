#pragma once

#include "experiment/observations.h"

/// Fully sequential procedures. Each errs with a chance of at most `risk`, if runs' values are normal.
namespace devs::experiment {

struct Feasibility {
  std::vector<std::size_t> feasible{};
  /// In words, the infeasible point that misses by the least, and one that was decided by its mean at the limit on
  /// replications. Either may be empty.
  std::string nearest{};
  std::string unsettled{};
};
/// Andradóttir and Kim's check (2010), with Bonferroni's bound over points and constraints. A mean within 1% of its
/// limit may be judged either way.
Feasibility checkFeasibility(Observations& seen, std::vector<std::size_t> points, double risk);

struct Selection {
  /// The chosen point, and then the others, from the last to be ruled out.
  std::vector<std::size_t> ranking{};
  double indifference = 0;
  bool wasCutShort = false;
};
/// Kim and Nelson's procedure (2001).
Selection selectBest(Observations& seen, std::vector<std::size_t> points, double risk);

} // namespace devs::experiment
