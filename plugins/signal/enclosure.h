#pragma once

#include "polynomial.h"

#include <boost/numeric/interval.hpp>

#include <cmath>

namespace devs::qss {

namespace intervals = boost::numeric::interval_lib;
using NearestRounding = intervals::save_state_nothing<intervals::rounded_transc_exact<double>>;
/// Its ends are rounded to nearest, which needs no change of the processor's mode. Outside a domain they are not
/// numbers.
using Interval =
    boost::numeric::interval<double, intervals::policies<NearestRounding, intervals::checking_base<double>>>;

/// Term k holds term k of a curve's Taylor series at every time of an interval. So the first bounds its values, and
/// the last is Lagrange's remainder.
using Enclosure = Series<Interval, 5>;

/// The largest size of a number in it. Infinite if an end is not a number.
inline double magnitude(const Interval& interval) {
  return empty(interval) ? infinity : std::max(std::abs(interval.lower()), std::abs(interval.upper()));
}

/// Wide enough for the rounding of the operation that gave it.
inline Interval roundedOutwards(const Interval& interval) {
  const auto moved = [](double end, double way) {
    return end * (1 + way * std::copysign(std::numeric_limits<double>::epsilon(), end));
  };
  return {moved(interval.lower(), -1), moved(interval.upper(), 1)};
}

inline Enclosure gap(const Enclosure& left, const Enclosure& right) { return left - right; }

} // namespace devs::qss
