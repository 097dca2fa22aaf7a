#include "rate_table.h"

#include "blocks.h"

#include <cmath>

namespace devs::queueing {

RateTable::RateTable(const Parameters& parameters)
    : stretches_{{.start = 0, .rate = 0, .expectedBefore = 0}}, period_(parameters["period"].number()) {
  for (const Value& row : parameters["rates"].items()) {
    const double start = row.items()[0].number();
    const double rate = row.items()[1].number();
    const std::string where = " in row " + std::to_string(stretches_.size());
    if (!std::isfinite(start) || start < 0 || (stretches_.size() > 1 && start <= stretches_.back().start)) {
      throw ParameterError("rates", "needs finite times that rise from 0 or later, but has " + toText(start) + where);
    }
    if (!std::isfinite(rate) || rate < 0) {
      throw ParameterError("rates", "needs finite rates of at least 0, but has " + toText(rate) + where);
    }
    stretches_.push_back({.start = start, .rate = rate, .expectedBefore = expectedInFirstPeriod(start)});
  }
  if (period_ <= stretches_.back().start) {
    throw ParameterError("period", "must be above the last time in 'rates', " + toText(stretches_.back().start));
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
