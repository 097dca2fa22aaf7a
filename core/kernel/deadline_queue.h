#pragma once

#include "topology.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace devs::detail {

/// Future deadlines, as a radix heap in base 64. An entry is filed under the highest digit in which its time
/// differs from `base()`, and moves down only when its bucket is the earliest, so no two are ever compared.
/// Entries cannot be withdrawn: the caller ignores those that an atomic has since replaced.
class DeadlineQueue {
public:
  struct Entry {
    Ticks time;
    SlotOffset slot;
  };

  [[nodiscard]] std::size_t size() const { return size_; }
  /// No entry may be pushed before this time.
  [[nodiscard]] Ticks base() const { return base_; }
  [[nodiscard]] Ticks earliest() const { return levels_ == 0 ? never : buckets_[firstBucket()].earliest; }

  void push(Entry entry) {
    ++size_;
    file(entry);
  }

  /// Removes the entries at `earliest()`, and passes their slots to `due`. Slots that are next in line go to
  /// `soon`, to be prefetched.
  void popEarliest(auto due, auto soon) {
    const unsigned index = firstBucket();
    const unsigned level = index / radix;
    Bucket& bucket = buckets_[index];
    occupied_[level] &= occupied_[level] - 1;
    levels_ &= ~(static_cast<unsigned>(occupied_[level] == 0) << level);
    base_ = std::exchange(bucket.earliest, never);
    const bool fewLeft = bucket.entries.size() <= prefetchWindow;
    for (const Entry& entry : bucket.entries) {
      if (entry.time == base_) {
        --size_;
        due(entry.slot);
      } else {
        file(entry);
        if (fewLeft) {
          soon(entry.slot);
        }
      }
    }
    bucket.entries.clear();
    // Atomics in lockstep visit every bucket in turn, and must not leave room for all of them in each.
    if (bucket.entries.capacity() > keptCapacity) {
      bucket.entries.shrink_to_fit();
    }
  }

  /// The earliest time among the entries that `current` accepts, or `never`.
  [[nodiscard]] Ticks earliestWhere(auto current) const {
    Ticks time = never;
    for (unsigned index = levels_ == 0 ? bucketCount : firstBucket(); index < bucketCount && time == never; ++index) {
      for (const Entry& entry : buckets_[index].entries) {
        time = entry.time < time && current(entry) ? entry.time : time;
      }
    }
    return time;
  }

  void restart(Ticks base) {
    *this = {};
    base_ = base;
  }

private:
  static constexpr unsigned digitBits = 6;
  static constexpr unsigned radix = 1U << digitBits;
  static constexpr unsigned levelCount = 11;
  static constexpr unsigned bucketCount = levelCount * radix;
  static constexpr std::size_t prefetchWindow = 16;
  static constexpr std::size_t keptCapacity = 2048;

  struct Bucket {
    std::vector<Entry> entries;
    Ticks earliest = never;
  };

  [[nodiscard]] unsigned firstBucket() const {
    const auto level = static_cast<unsigned>(std::countr_zero(levels_));
    return level * radix + static_cast<unsigned>(std::countr_zero(occupied_[level]));
  }

  void file(Entry entry) {
    const auto time = static_cast<std::uint64_t>(entry.time);
    const auto level = static_cast<unsigned>(std::bit_width((time ^ base_) | 1) - 1) / digitBits;
    const auto digit = static_cast<unsigned>(time >> (level * digitBits)) % radix;
    Bucket& bucket = buckets_[level * radix + digit];
    bucket.entries.push_back(entry);
    bucket.earliest = std::min(bucket.earliest, entry.time);
    occupied_[level] |= std::uint64_t{1} << digit;
    levels_ |= 1U << level;
  }

  Ticks base_ = 0;
  std::size_t size_ = 0;
  /// One bit for each level, and for each bucket, that holds entries.
  unsigned levels_ = 0;
  std::array<std::uint64_t, levelCount> occupied_{};
  std::array<Bucket, bucketCount> buckets_{};
};

} // namespace devs::detail
