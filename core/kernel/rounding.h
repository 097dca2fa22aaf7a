#pragma once

#include <devs/bag.h>
#include <devs/time.h>

#include <cmath>
#include <vector>

namespace devs::detail {

/// For each atomic, how far rounding to ticks has changed the sum of its durations.
class Rounding {
public:
  /// Most durations are so long that rounding them is far within the tolerance. Returns false if it needs `add`.
  bool addIfLong(ComponentId atomic, double asked, Ticks ticks) {
    constexpr Ticks longDuration = 100'000;
    if (ticks < longDuration || distortedCount_ > 0 || atomic >= sums_.size()) [[unlikely]] {
      return false;
    }
    ++sums_[atomic].count;
    sums_[atomic].asked += asked;
    return true;
  }
  void add(ComponentId atomic, double asked, Ticks ticks, const Resolution& resolution) {
    if (atomic >= sums_.size()) {
      sums_.resize(atomic + 1);
    }
    if (addIfLong(atomic, asked, ticks)) {
      return;
    }
    Sums& sums = sums_[atomic];
    ++sums.count;
    distortedCount_ -= sums.isDistorted() ? 1 : 0;
    sums.asked += asked;
    sums.error += resolution.units(ticks) - asked;
    distortedCount_ += sums.isDistorted() ? 1 : 0;
  }

  [[nodiscard]] bool anyDistorted() const { return distortedCount_ > 0; }
  [[nodiscard]] bool isDistorted(ComponentId atomic) const {
    return atomic < sums_.size() && sums_[atomic].isDistorted();
  }
  /// Only if there is one.
  [[nodiscard]] ComponentId firstDistorted() const;
  /// The change, and a resolution that would do.
  [[nodiscard]] std::string describe(ComponentId atomic, const Resolution& resolution) const;

private:
  static constexpr double tolerance = 1e-3;

  struct Sums {
    double asked = 0;
    double error = 0;
    std::uint64_t count = 0;

    [[nodiscard]] bool isDistorted() const { return std::abs(error) > tolerance * asked; }
  };

  std::vector<Sums> sums_;
  std::size_t distortedCount_ = 0;
};

} // namespace devs::detail
