#pragma once

#include "session/series.h"

#include <span>
#include <vector>

namespace devs {

/// The part of a series that a histogram counts: from its first exact sample up to a moment.
struct Population {
  const Series* series = nullptr;
  Moment through{};
  /// Values count by how long they are held. Otherwise each counts once.
  bool held = true;
};

/// `count` bins of one width. A bin includes its left edge.
struct Bins {
  double start = 0;
  double width = 1;
  int count = 0;
};

/// The least of 1, 2 and 5 times a power of ten that is not below `value`, which is positive.
double roundedUp(double value);

/// About 30 bins with round edges that cover all the numbers, or a bin for each of a few whole numbers.
Bins chooseBins(std::span<const Population> populations);
/// The fraction of the finite numbers that falls in each bin.
std::vector<double> binShares(const Population& population, const Bins& bins);
/// The fraction for each of `Series::texts`.
std::vector<double> textShares(const Population& population);

} // namespace devs
