#pragma once

#include "trace/probe.h"

#include <limits>
#include <optional>
#include <vector>

namespace devs::trace {

struct Statistic {
  enum class Kind : std::uint8_t { Mean, Min, Max, Final, Count, Percentile };
  Kind kind = Kind::Mean;
  double percent = 0;

  /// Reads "mean", "min", "max", "final", "count" or a percentile such as "p95". Throws std::invalid_argument.
  static Statistic parse(std::string_view name);
};

/// Sums up the samples of one probe. What lies before `warmup` is left out, though a level set then still holds.
///
/// A level (a state variable, or a port that carries levels) holds until its next sample: its mean is weighted
/// by time, a value held for no time counts for nothing, and a signal is followed as a curve. It has no
/// percentiles. On any other port each message counts once.
class Tally {
public:
  struct Options {
    bool isPort = false;
    Ticks warmup = 0;
    /// Percentiles are exact, which costs 8 bytes for each message.
    bool percentiles = false;
    /// For a port. One that is sent a signal counts as such anyway.
    bool carriesLevels = false;
  };
  Tally(Resolution resolution, Options options) : resolution_(resolution), options_(options) {}

  /// Times must not decrease. Nan, or a value that is no number, boolean or signal, is a gap.
  void add(Ticks time, const Value& value);
  /// The statistic for a run that ends at `end`; empty if nothing was observed. More may be added afterwards.
  /// Percentiles interpolate between the two nearest ranks, as a spreadsheet's PERCENTILE does.
  [[nodiscard]] std::optional<double> result(Statistic statistic, Ticks end) const;

private:
  struct Totals {
    long double sum = 0;
    long double weight = 0;
    double min = std::numeric_limits<double>::infinity();
    double max = -std::numeric_limits<double>::infinity();

    void include(double value);
  };
  void holdUntil(Ticks end, Totals& totals) const;
  [[nodiscard]] std::optional<double> percentile(double percent) const;

  Resolution resolution_;
  Options options_;
  Totals overTime_;
  Totals perMessage_;
  std::uint64_t count_ = 0;
  mutable std::vector<double> samples_;
  Value held_;
  Ticks heldSince_ = 0;
};

struct Response {
  Probe probe;
  Statistic statistic;
};

/// Resolves "/station.waiting:mean" or "/station.out.wait:p95". Throws std::invalid_argument.
Response resolveResponse(const Network& network, std::string_view text);

/// When statistics close: the end time if the run got there, and otherwise its last step.
Ticks closingTime(const Simulator& simulator);

/// Measures responses during a run, keeping no trace.
class Statistics {
public:
  Statistics(const Network& network, std::vector<Response> responses, Ticks warmup = 0);
  Statistics(const Statistics&) = delete;
  Statistics& operator=(const Statistics&) = delete;

  void attach(Simulator& simulator) { sampler_.attach(simulator); }
  /// One for each response; empty where nothing was observed.
  [[nodiscard]] std::vector<std::optional<double>> results(Ticks end) const;

private:
  std::vector<Probe> shareTallies(const Network& network, Ticks warmup);

  std::vector<Response> responses_;
  std::vector<Tally> tallies_;
  std::vector<std::size_t> tallyOfResponse_;
  Sampler sampler_;
};

} // namespace devs::trace
