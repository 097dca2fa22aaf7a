#pragma once

#include "trace/percentile.h"

#include <devs/sample_buffer.h>

#include <array>
#include <limits>
#include <optional>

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
  /// Whether a SampleBuffer keeps enough of such a value.
  [[nodiscard]] bool mayBuffer(const Value& value) const {
    return value.isNumber() || (options_.onlyCounts && !value.isNone());
  }
  /// The same for each of its samples, and much more quickly. They are of the kind of the last one that was added.
  void add(const SampleBuffer& buffer);
  /// The statistic for a run that ends at `end`; empty if nothing was observed. More may be added afterwards.
  /// It is nan if it would have to take in a nan or, among numbers, a value that is no number, boolean or signal.
  /// Percentiles interpolate between the two nearest ranks, as a spreadsheet's PERCENTILE does.
  [[nodiscard]] std::optional<double> result(Statistic statistic, Ticks end) const;
  [[nodiscard]] bool isLevel() const { return !options_.isPort || options_.carriesLevels; }
  [[nodiscard]] bool onlyCounts() const { return options_.onlyCounts; }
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
  struct Sums {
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

    void include(double value);
    /// These two leave the weight to the caller.
    void count(double number);
    template <class Number> void hold(Number number, Ticks duration, bool isLevel);
  };
  struct Totals : Sums {
    Spread spread{};
    /// The first nan or, failing that, the first other value that is no number.
    std::optional<Sample> unusable{};

    void includeUnusable(Ticks time, const Value& value);
    [[nodiscard]] bool failed() const;
  };
  [[nodiscard]] Totals totalsAt(Ticks end) const;
  void holdUntil(Ticks end, const Value& held, Totals& totals) const;
  void holdUnusualUntil(Ticks start, Ticks end, const Value& held, Totals& totals) const;
  [[nodiscard]] std::optional<double> spreadOf(const Totals& totals, Statistic::Kind kind) const;
  void holdNumber(Ticks duration, const Value& held, Totals& totals) const;
  template <class Number> void addNumbers(std::span<const SampleBuffer::Entry> entries, Number held);
  template <bool IsPort, class Number> bool addPlainNumbers(std::span<const SampleBuffer::Entry> entries, Number held);
  void countMessage(Ticks time, const Value& value);

  Resolution resolution_;
  Options options_;
  Totals overTime_;
  Totals perMessage_;
  std::uint64_t count_ = 0;
  Samples samples_;
  /// The level as the warm-up ended, or else the first one.
  std::optional<double> start_;
  Value held_;
  Ticks heldSince_ = 0;
};

} // namespace devs::trace
