#include "session/recording.h"

namespace devs {

void Recording::track(SeriesKey key, Series::Source source, Resolution resolution) {
  entries_.push_back({.key = std::move(key), .series = Series(source, resolution)});
}

void Recording::reject(SeriesKey key, std::string reason) { rejections_[std::move(key)] = std::move(reason); }

Recording Recording::take() {
  Recording chunk(budget_);
  chunk.rejections_ = rejections_;
  for (Entry& entry : entries_) {
    Series fresh(entry.series.source(), entry.series.resolution());
    fresh.keepNoExtents();
    chunk.entries_.push_back({.key = entry.key, .series = std::exchange(entry.series, std::move(fresh))});
  }
  return chunk;
}

void Recording::append(const Recording& chunk) {
  for (const Entry& entry : chunk.entries_) {
    seriesFor(entry).append(entry.series);
  }
  rejections_.insert(chunk.rejections_.begin(), chunk.rejections_.end());
  keepWithinBudget();
}

void Recording::adopt(Recording history) {
  for (Entry& entry : history.entries_) {
    Series& own = seriesFor(entry);
    entry.series.append(own);
    own = std::move(entry.series);
  }
  rejections_.merge(history.rejections_);
  keepWithinBudget();
}

void Recording::truncate(Moment last) {
  for (Entry& entry : entries_) {
    entry.series.truncate(last);
  }
}

void Recording::keepOnly(std::span<const SeriesKey> keys) {
  const auto isUnwanted = [&](const SeriesKey& key) { return std::ranges::find(keys, key) == keys.end(); };
  std::erase_if(entries_, [&](const Entry& entry) { return isUnwanted(entry.key); });
  std::erase_if(rejections_, [&](const auto& rejection) { return isUnwanted(rejection.first); });
}

const Series* Recording::find(const SeriesKey& key) const {
  const auto found = std::ranges::find(entries_, key, &Entry::key);
  return found == entries_.end() ? nullptr : &found->series;
}

std::string Recording::rejection(const SeriesKey& key) const {
  const auto found = rejections_.find(key);
  return found == rejections_.end() ? std::string() : found->second;
}

std::size_t Recording::bytes() const {
  std::size_t total = 0;
  for (const Entry& entry : entries_) {
    total += entry.series.bytes();
  }
  return total;
}

Series& Recording::seriesFor(const Entry& other) {
  if (const auto found = std::ranges::find(entries_, other.key, &Entry::key); found != entries_.end()) {
    return found->series;
  }
  track(other.key, other.series.source(), other.series.resolution());
  return entries_.back().series;
}

[[gnu::noinline]] void Recording::keepWithinBudget() {
  // A span keeps at most four samples, so each pass leaves an eighth of the largest series.
  constexpr std::size_t samplesPerSpan = 32;
  for (std::size_t pass = 0; pass < 2 * entries_.size() && bytes() > budget_; ++pass) {
    Series& largest = std::ranges::max_element(entries_, {}, [](const Entry& e) { return e.series.bytes(); })->series;
    largest.coarsen(largest.size() / samplesPerSpan);
  }
}

} // namespace devs
