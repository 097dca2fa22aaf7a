#pragma once

#include "trace/filter.h"
#include "trace/percentile.h"
#include "trace/probe.h"

#include <array>
#include <limits>
#include <optional>
#include <vector>

namespace devs::trace {

struct Statistic {
  enum class Kind : std::uint8_t {
    Mean,
    Min,
    Max,
    Final,
    Count,
    Integral,
    Increase,
    Rms,
    Sd,
    Sum,
    Rate,
    Share,
    Percentile
  };
  Kind kind = Kind::Mean;
  double percent = 0;

  /// Reads "mean", "min", "max", "final", "count", "integral", "increase", "rms", "sd", "sum", "rate", "share" or a
  /// percentile such as "p95". Throws std::invalid_argument.
  static Statistic parse(std::string_view name);
};

/// Where a polynomial of degree three at most is level. A missing root is nan or infinite.
std::array<double, 2> turningPoints(std::span<const Value> coefficients);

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
    /// No statistic but the count will be asked for.
    bool onlyCounts = false;
    /// For "rms" and "sd".
    bool spread = false;
  };
  Tally(Resolution resolution, Options options) : resolution_(resolution), options_(options) {}

  /// Times must not decrease. No value, as of a field that is not set, is a gap.
  void add(Ticks time, const Value& value);
  /// The statistic for a run that ends at `end`; empty if nothing was observed. More may be added afterwards.
  /// It is nan if it would have to take in a nan or, among numbers, a value that is no number, boolean or signal.
  /// Percentiles interpolate between the two nearest ranks, as a spreadsheet's PERCENTILE does.
  [[nodiscard]] std::optional<double> result(Statistic statistic, Ticks end) const;
  [[nodiscard]] bool isLevel() const { return !options_.isPort || options_.carriesLevels; }
  /// Why that result is nan, as in "a value at time 3 is nan". Empty if it is not.
  [[nodiscard]] std::string failure(Statistic statistic, Ticks end) const;

private:
  struct Sample {
    Ticks time;
    Value value;
  };
  /// West's weighted form of Welford's sums, which loses no digits to a large mean.
  struct Spread {
    void add(double value, double share);

    double weight = 0;
    double mean = 0;
    double squares = 0;
  };
  struct Totals {
    [[nodiscard]] long double total() const { return sum + static_cast<long double>(wholeSum) + roughSum; }

    long double sum = 0;
    /// The share of integers, which is quicker to keep apart.
    __int128_t wholeSum = 0;
    /// That of a port's reals, which counts only if a signal comes later and so shows them to be levels.
    double roughSum = 0;
    /// Ticks, or messages.
    std::int64_t weight = 0;
    double min = std::numeric_limits<double>::infinity();
    double max = -std::numeric_limits<double>::infinity();
    Spread spread{};
    /// The first nan or, failing that, the first other value that is no number.
    std::optional<Sample> unusable{};

    void include(double value);
    void includeUnusable(Ticks time, const Value& value);
    [[nodiscard]] bool failed() const;
  };
  [[nodiscard]] Totals totalsAt(Ticks end) const;
  void holdUntil(Ticks end, const Value& held, Totals& totals) const;
  void holdUnusualUntil(Ticks start, Ticks end, const Value& held, Totals& totals) const;
  [[nodiscard]] std::optional<double> spreadOf(const Totals& totals, Statistic::Kind kind) const;
  void holdNumber(Ticks duration, const Value& held, Totals& totals) const;
  [[nodiscard]] Value held() const;
  void startRun(const Value& value);
  void addNextCount(Ticks time, std::int64_t count);
  void addNextReal(Ticks time, double number);
  void addAny(Ticks time, const Value& value);
  void countNumber(double number);
  void countMessage(Ticks time, const Value& value);

  Resolution resolution_;
  Options options_;
  Totals overTime_;
  Totals perMessage_;
  std::uint64_t count_ = 0;
  Samples samples_;
  /// The level as the warm-up ended, or else the first one.
  std::optional<double> start_;
  /// Nearly all samples come in long runs of one kind, which need no checks. In one, the last sample is a plain number.
  enum class Run : std::uint8_t { None, Counts, RealMessages };
  Run run_ = Run::None;
  std::int64_t heldCount_ = 0;
  double heldReal_ = 0;
  /// The last sample, outside such a run.
  Value held_;
  Ticks heldSince_ = 0;
};

struct Response {
  Probe probe;
  Statistic statistic;
  /// If set, it divides this one, as for a utilisation.
  std::shared_ptr<const Response> divisor{};
  /// Only what meets it counts.
  std::optional<Expression> condition{};
  /// For a share, what it is that is counted.
  std::optional<Expression> success{};
  /// For a rate, the part of the condition that reads only the clock. It is a rate over the hours that meet it.
  std::optional<Expression> hours{};
};

/// One of the measures that an atomic's type declares.
Response responseFor(const Network& network, ComponentId atomic, const Measure& measure);

/// The same summed over like atomics in the members of an array. Empty if such a sum would not fit its label.
std::optional<Response> totalFor(const Network& network, const std::vector<ComponentId>& members,
                                 const Measure& measure);

/// Resolves "/station.waiting:mean", "/station.out.wait:p95 where kind == 'rush'" or "/station:utilisation". Throws
/// std::invalid_argument.
Response resolveResponse(const Network& network, std::string_view text);

/// When statistics close: the end time if the run got there, and otherwise its last step.
Ticks closingTime(const Simulator& simulator);

/// Measures responses during a run, keeping no trace.
class Statistics final : private SampleSink {
public:
  Statistics(const Network& network, std::vector<Response> responses, Ticks warmup = 0);
  Statistics(const Statistics&) = delete;
  Statistics& operator=(const Statistics&) = delete;

  void attach(Simulator& simulator) { sampleProbes(simulator, probes_, *this); }
  /// One for each response; empty where nothing was observed, and nan where it has failed.
  [[nodiscard]] std::vector<std::optional<double>> results(Ticks end) const;
  /// Why a response's result is nan.
  [[nodiscard]] std::string failure(std::size_t response, Ticks end) const;

private:
  void onSample(std::size_t key, Moment moment, const Value& value) override;
  std::vector<Probe> shareTallies(const Network& network, Ticks warmup);

  [[nodiscard]] std::optional<double> result(std::size_t response, Ticks end) const;

  [[nodiscard]] std::optional<double> resultOf(const Response& response, std::size_t tally, Ticks end) const;

  Calendar calendar_;
  Resolution resolution_;
  Ticks warmup_;
  std::vector<Response> responses_;
  std::vector<Tally> tallies_;
  /// For each tally, what its samples must pass first.
  std::vector<std::unique_ptr<Filter>> filters_;
  /// For each response its own and its divisor's.
  std::vector<std::pair<std::size_t, std::size_t>> talliesOfResponse_;
  /// One for each tally.
  std::vector<Probe> probes_;
};

} // namespace devs::trace
