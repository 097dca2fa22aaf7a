#pragma once

#include "experiment/design.h"
#include "experiment/outcome.h"

#include <span>

namespace devs::experiment {

/// A mean with its 95% confidence interval, from Student's t. What too few samples leave unknown is nan.
struct Estimate {
  /// Samples that are nan are left out.
  static Estimate of(std::span<const double> samples);

  std::size_t n;
  double mean;
  double low;
  double high;
};

/// The outcomes of an experiment so far. Nothing that it gives depends on the order in which they came.
class Results {
public:
  /// Throws std::invalid_argument unless the design passes its check.
  explicit Results(Design design);

  /// Keeps the first outcome of each run.
  void add(Outcome outcome);

  [[nodiscard]] const Design& design() const { return design_; }
  /// Empty until that run has finished.
  [[nodiscard]] const std::optional<Outcome>& outcome(std::size_t run) const { return outcomes_[run]; }
  /// Failed runs included.
  [[nodiscard]] std::size_t finishedCount() const { return finished_; }
  [[nodiscard]] std::size_t failedCount() const { return failed_; }
  [[nodiscard]] std::vector<std::size_t> unfinishedRuns() const;

  /// Nan if the run has not finished, has failed or observed nothing.
  [[nodiscard]] double value(std::size_t run, std::size_t response) const;
  [[nodiscard]] Estimate estimate(std::size_t scenario, std::size_t response) const;
  /// `scenario` minus `baseline`, paired by replication: the two share their random streams.
  [[nodiscard]] Estimate difference(std::size_t scenario, std::size_t baseline, std::size_t response) const;
  /// A line for each failed run, or for each stretch of a scenario's runs that failed in the same way.
  [[nodiscard]] std::vector<std::string> failures() const;
  /// A line for each response that successful runs did not observe, as when a script's variable is misspelt.
  [[nodiscard]] std::vector<std::string> warnings() const;

private:
  Design design_;
  std::vector<std::optional<Outcome>> outcomes_;
  std::size_t finished_ = 0;
  std::size_t failed_ = 0;
};

} // namespace devs::experiment
