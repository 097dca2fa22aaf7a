#pragma once

#include <devs/context.h>

#include <cmath>
#include <vector>

namespace devs::detail {

/// For each atomic, how far rounding to ticks has changed the sum of its durations.
class Rounding {
public:
  void add(ComponentId atomic, double asked, double error) {
    if (atomic >= sums_.size()) {
      sums_.resize(atomic + 1);
    }
    DurationSums& sums = sums_[atomic];
    ++sums.count;
    distortedCount_ -= areDistorted(sums) ? 1 : 0;
    sums.asked += asked;
    sums.error += error;
    distortedCount_ += areDistorted(sums) ? 1 : 0;
  }
  /// Valid until the next `add`. While none is distorted, a duration with no error may be added to them directly.
  [[nodiscard]] std::span<DurationSums> sums() { return sums_; }

  [[nodiscard]] bool anyDistorted() const { return distortedCount_ > 0; }
  [[nodiscard]] bool isDistorted(ComponentId atomic) const {
    return atomic < sums_.size() && areDistorted(sums_[atomic]);
  }
  /// Only if there is one.
  [[nodiscard]] ComponentId firstDistorted() const;
  /// The change, and a resolution that would do.
  [[nodiscard]] std::string describe(ComponentId atomic, const Resolution& resolution) const;

private:
  static constexpr double tolerance = 1e-3;

  static bool areDistorted(const DurationSums& sums) { return std::abs(sums.error) > tolerance * sums.asked; }

  std::vector<DurationSums> sums_;
  std::size_t distortedCount_ = 0;
};

} // namespace devs::detail
