#pragma once

#include "experiment/results.h"

namespace devs::experiment {

/// White's MSER-5 on the mean of a scenario's replications over time.
struct Truncation {
  /// For results of a course over time.
  Truncation(const Results& results, std::size_t scenario);

  struct Candidate {
    double time;
    /// Of the mean of what comes after that time.
    double standardError;
  };
  /// In the first half of the run.
  std::vector<Candidate> candidates;
  /// The time of the least error. Empty if that is among the last tenth of them: the run is then too short to tell.
  std::optional<double> warmup;
};

/// The longest that any scenario needs.
Conclusion suggestWarmup(const Results& results);

} // namespace devs::experiment
