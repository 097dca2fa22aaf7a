#pragma once

#include "trace/statistics.h"

namespace devs::trace {

/// Measures the mean of one quantity over each of 500 equal stretches of a run, as the statistic "mean" would.
class Course final : private SampleSink {
public:
  /// Throws std::invalid_argument for a wrong address, or if there is no end time.
  Course(const Network& network, const std::string& address, Ticks until);

  void attach(Simulator& simulator) { sampleProbes(simulator, {&probe_, 1}, *this); }
  [[nodiscard]] const std::vector<Ticks>& ends() const { return ends_; }
  /// The means of a run that closed at `end`, with nan where nothing was observed. Throws std::runtime_error if a value
  /// was no number.
  std::vector<double> close(Ticks end);

private:
  void onSample(std::size_t key, Moment moment, const Value& value) override;
  void closeStretch();

  Probe probe_;
  Resolution resolution_;
  Tally::Options options_;
  /// Of the present stretch.
  Tally tally_;
  std::optional<std::pair<Ticks, Value>> last_;
  std::vector<Ticks> ends_;
  std::vector<double> means_;
  std::string failure_;
};

} // namespace devs::trace
