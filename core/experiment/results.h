#pragma once

#include "experiment/design.h"
#include "experiment/outcome.h"

#include <map>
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

/// To three digits, for a sentence.
std::string roundedText(double number);

/// What there is to say once a task has run to its end.
struct Conclusion {
  /// Sentences.
  std::vector<std::string> lines{};
  /// No scenario could be chosen.
  bool isFailure = false;
  /// Suggested by a course over time.
  std::optional<double> warmup{};
};

/// The outcomes of an experiment so far, also of runs that its design does not report. Nothing that it gives depends on
/// the order in which they came.
class Results {
public:
  /// Throws std::invalid_argument unless the design passes its check.
  explicit Results(Design design);

  /// Keeps the first outcome of each run.
  void add(Outcome outcome);
  /// For one with the same grid and measures.
  void setDesign(Design design);

  [[nodiscard]] const Design& design() const { return design_; }
  /// Null until that run has finished.
  [[nodiscard]] const Outcome* find(Run run) const;
  [[nodiscard]] const Outcome* outcome(std::size_t run) const { return find(design_.runAt(run)); }
  [[nodiscard]] const std::map<Run, Outcome>& all() const { return outcomes_; }
  /// Of the design's runs, failed ones included.
  [[nodiscard]] std::size_t finishedCount() const { return finished_; }
  [[nodiscard]] std::size_t failedCount() const { return failed_; }
  [[nodiscard]] std::vector<Run> unfinishedRuns() const;

  /// Nan if the run has not finished, or if the response has failed or observed nothing.
  [[nodiscard]] double value(std::size_t run, std::size_t response) const;
  [[nodiscard]] Estimate estimate(std::size_t scenario, std::size_t response) const;
  /// `scenario` minus `baseline`, paired by replication: the two share their random streams.
  [[nodiscard]] Estimate difference(std::size_t scenario, std::size_t baseline, std::size_t response) const;
  /// A line for each failed run, reported or not, or for each stretch of a scenario's runs that failed in the same way.
  [[nodiscard]] std::vector<std::string> failures() const;
  /// A line for each response that successful runs did not observe, and for each sweep that changed nothing.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// A line for each of the first few things that the blocks remarked on, however many runs had it.
  [[nodiscard]] std::vector<std::string> remarks() const;

  std::optional<Conclusion> conclusion;

private:
  void count(const Outcome& outcome);

  Design design_;
  std::map<Run, Outcome> outcomes_;
  std::size_t finished_ = 0;
  std::size_t failed_ = 0;
};

} // namespace devs::experiment
