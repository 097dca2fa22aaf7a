#include "rate_table.h"

#include "blocks.h"

#include <cmath>

namespace devs::queueing {

RateTable::RateTable(const Timetable& rates) : period_(rates.period) {
  const double rateBeforeFirstRow = std::isfinite(period_) ? rates.rows.back().value : 0;
  stretches_.push_back({.start = 0, .rate = rateBeforeFirstRow, .expectedBefore = 0});
  for (const auto& [start, rate] : rates.rows) {
    stretches_.push_back({.start = start, .rate = rate, .expectedBefore = expectedInFirstPeriod(start)});
  }
}

double RateTable::expectedInFirstPeriod(double time) const {
  const Stretch& stretch = *std::prev(std::ranges::upper_bound(stretches_, time, {}, &Stretch::start));
  return stretch.expectedBefore + stretch.rate * (time - stretch.start);
}

double RateTable::expectedBy(double time) const {
  if (time < period_) {
    return expectedInFirstPeriod(time);
  }
  const double rest = std::fmod(time, period_);
  return std::round((time - rest) / period_) * expectedInFirstPeriod(period_) + expectedInFirstPeriod(rest);
}

double RateTable::timeOf(double expected) const {
  double periodStart = 0;
  if (std::isfinite(period_)) {
    const double perPeriod = expectedInFirstPeriod(period_);
    if (perPeriod == 0) {
      return unlimited;
    }
    const double rest = std::fmod(expected, perPeriod);
    periodStart = std::round((expected - rest) / perPeriod) * period_;
    expected = rest;
  }
  // This passes over each stretch with a rate of 0, unless it is the last.
  const Stretch& stretch = *std::prev(std::ranges::upper_bound(stretches_, expected, {}, &Stretch::expectedBefore));
  return stretch.rate == 0 ? unlimited
                           : periodStart + stretch.start + (expected - stretch.expectedBefore) / stretch.rate;
}

} // namespace devs::queueing
