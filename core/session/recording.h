#pragma once

#include "session/series.h"

#include <span>
#include <string>
#include <vector>

namespace devs {

/// Names a series as a model's plots do: the arguments of `trace::resolveProbe`.
struct SeriesKey {
  std::string address{};
  std::string source{};

  friend auto operator<=>(const SeriesKey&, const SeriesKey&) = default;
};

/// Some series of one run, within a bound on memory: past it, the largest is coarsened. One thread at a time may use
/// it. The worker fills one from its samples and `take`s a chunk for each frame, which the window `append`s to
/// its own. A replay fills one with the history of series that were ticked late, which the window `adopt`s.
class Recording {
public:
  static constexpr std::size_t defaultBudget = std::size_t{192} << 20;

  explicit Recording(std::size_t budgetBytes = defaultBudget) : budget_(budgetBytes) {}

  /// Starts an empty series. Series are numbered from 0 in the order of these calls, as a sampler's probes are.
  void track(SeriesKey key, Series::Source source, Resolution resolution);
  /// Notes why an address names nothing in the run, for the chart to show. It takes no number.
  void reject(SeriesKey key, std::string reason);
  void add(std::size_t series, Moment moment, const Value& value) {
    constexpr std::size_t samplesBetweenChecks = 1024;
    if (++added_ % samplesBetweenChecks == 0) [[unlikely]] {
      keepWithinBudget();
    }
    entries_[series].series.add(moment, value);
  }
  /// Moves the samples out, and goes on with the same series, empty. Later chunks are only for `append`.
  [[nodiscard]] Recording take();

  /// Continues each series with the chunk's, and starts those that are new. Samples of moments that a series has
  /// already are skipped, so a stretch that is run again after stepping back is not recorded twice.
  void append(const Recording& chunk);
  /// Puts each series of `history` before the samples of later moments that this one has for it.
  void adopt(Recording history);
  /// Forgets what came after `last`, when the run takes a new future.
  void truncate(Moment last);
  void keepOnly(std::span<const SeriesKey> keys);

  /// Null if it is not recorded. Valid until the next change.
  [[nodiscard]] const Series* find(const SeriesKey& key) const;
  /// Empty unless the key was refused.
  [[nodiscard]] std::string rejection(const SeriesKey& key) const;
  [[nodiscard]] std::size_t bytes() const;

private:
  struct Entry {
    SeriesKey key;
    Series series;
  };
  Series& seriesFor(const Entry& other);
  void keepWithinBudget();

  std::vector<Entry> entries_;
  std::map<SeriesKey, std::string> rejections_;
  std::size_t budget_;
  std::size_t added_ = 0;
};

} // namespace devs
