#pragma once

#include "trace/block_list.h"

#include <devs/time.h>
#include <devs/value.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <string>
#include <vector>

namespace devs {

/// The least and greatest of some finite numbers.
struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  [[nodiscard]] bool empty() const { return low > high; }
  /// Ignores infinities and nan.
  void include(double level) {
    if (std::isfinite(level)) {
      low = std::min(low, level);
      high = std::max(high, level);
    }
  }
  void include(const Extent& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
};

struct Sample {
  enum class Kind : std::uint8_t {
    /// The variable or field is not set.
    Missing,
    /// A number, which may be infinite, or a boolean as 0 or 1.
    Number,
    Signal,
    Text,
    /// A list or a record.
    Compound
  };

  Ticks time = 0;
  /// A number, or a signal's value at `time`; otherwise nan.
  double level = 0;
  std::uint32_t round = 0;
  /// The index of a text in `Series::texts`, or where a signal's coefficients are.
  std::uint32_t detail : 29 = 0;
  Kind kind : 3 = Kind::Missing;

  [[nodiscard]] Moment moment() const { return {.time = time, .round = round}; }
};

/// The values of one state variable or the messages of one port, in the order they came.
class Series {
public:
  enum class Source : std::uint8_t { State, Port };
  /// Further distinct texts are all recorded as "…".
  static constexpr std::size_t maxTexts = 4096;

  explicit Series(Source source = Source::State, Resolution resolution = {})
      : source_(source), resolution_(resolution) {}

  /// For an empty series that is only to be appended to another. It grows more quickly, but `extent` takes linear time.
  void keepNoExtents() { keepsExtents_ = false; }
  /// `moment` is not before that of the last sample.
  void add(Moment moment, const Value& value);
  /// Adds those samples of `later` whose moment is after that of the last one here.
  void append(const Series& later);
  /// Forgets what came after `last`.
  void truncate(Moment last);
  /// Cuts the time recorded into about `spans` equal parts, and keeps of each its first, least, greatest and last
  /// value.
  void coarsen(std::size_t spans);

  [[nodiscard]] Source source() const { return source_; }
  [[nodiscard]] const Resolution& resolution() const { return resolution_; }
  [[nodiscard]] std::size_t size() const { return samples_.size(); }
  [[nodiscard]] bool empty() const { return samples_.empty(); }
  [[nodiscard]] const Sample& operator[](std::size_t index) const { return samples_[index]; }
  [[nodiscard]] double timeOf(std::size_t index) const { return resolution_.units(samples_[index].time); }
  [[nodiscard]] std::size_t bytes() const;
  /// Samples before this index were coarsened; from it on, none is left out.
  [[nodiscard]] std::size_t firstExact() const { return firstExact_; }
  /// A power of two. At the tick before any multiple of it, what the series reads is exact, however it was coarsened.
  [[nodiscard]] Ticks grain() const { return grain_; }
  /// Whether a sample of that kind was ever added.
  [[nodiscard]] bool has(Sample::Kind kind) const { return (kinds_ & bitOf(kind)) != 0; }
  /// In order of first appearance.
  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }
  /// The latest list or record, which shows what fields there are to plot.
  [[nodiscard]] const Value& example() const { return example_; }

  /// How many samples there are up to and including a moment, or a time in the model's units.
  [[nodiscard]] std::size_t countThrough(Moment moment) const;
  [[nodiscard]] std::size_t countThrough(double time) const;
  [[nodiscard]] std::size_t countBefore(double time) const;
  /// Quick if they are not many more than `atLeast`.
  [[nodiscard]] std::size_t countThroughTick(Ticks time, std::size_t atLeast) const;
  /// What a sample reads at a later time: a signal follows its curve, and a number holds.
  [[nodiscard]] double levelAt(std::size_t index, double time) const;
  /// A sample as a value again. A list or record is not kept, and gives no value.
  [[nodiscard]] Value value(std::size_t index) const;
  /// Of the samples in [first, last) and the curves between them, in logarithmic time.
  [[nodiscard]] Extent extent(std::size_t first, std::size_t last) const;
  /// Of one sample, from one later time to another.
  [[nodiscard]] Extent extentOf(std::size_t index, double from, double to) const;

private:
  static unsigned bitOf(Sample::Kind kind) { return 1U << static_cast<unsigned>(kind); }
  void addSignal(Moment moment, std::size_t size, const auto& termAt);
  void addAny(Moment moment, const Value& value);
  void push(Moment moment, Sample::Kind kind, double level, std::size_t detail = 0);
  /// Adds to `levels_` the runs that have become whole.
  void closeRuns();
  void copySample(const Series& from, std::size_t index);
  void copySpan(const Series& from, std::size_t first, std::size_t last);
  std::uint32_t textIndex(const std::string& text);
  [[nodiscard]] std::size_t coefficientsBefore(std::size_t index) const;
  [[nodiscard]] Extent reach(std::size_t index) const;
  [[nodiscard]] Extent reachOfRun(std::size_t depth, std::size_t first) const;

  Source source_;
  Resolution resolution_;
  BlockList<Sample> samples_;
  /// For each signal, how many coefficients follow its level, and then those.
  BlockList<double> coefficients_;
  /// levels_[k][i] is the reach of the i-th whole run of fanOut^(k+1) samples, the latest sample left out.
  std::vector<std::vector<Extent>> levels_;
  std::vector<std::string> texts_;
  std::map<std::string, std::uint32_t, std::less<>> textIndices_;
  Value example_;
  std::size_t firstExact_ = 0;
  Ticks grain_ = 1;
  unsigned kinds_ = 0;
  bool keepsExtents_ = true;
};

} // namespace devs
