#pragma once

#include <devs/time.h>

#include <algorithm>

namespace devs::queueing {

/// Another block's load as its sender knows it: the last report, plus the jobs sent at this instant that no report
/// has shown yet. A Station reports each admission as a rise of its own, so it does not matter how many rounds the
/// job and the report take.
class LoadEstimate {
public:
  explicit LoadEstimate(double initial = 0) : reported_(initial) {}

  [[nodiscard]] double at(Ticks now) const { return reported_ + unreported(now); }

  void report(double load) {
    if (load > reported_) {
      unreported_ = std::max(0.0, unreported_ - (load - reported_));
    }
    reported_ = load;
  }

  void countSent(Ticks now) {
    unreported_ = unreported(now) + 1;
    lastSent_ = now;
  }

private:
  [[nodiscard]] double unreported(Ticks now) const { return now == lastSent_ ? unreported_ : 0; }

  double reported_;
  double unreported_ = 0;
  Ticks lastSent_ = 0;
};

} // namespace devs::queueing
