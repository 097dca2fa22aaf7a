#include "fitting/sample.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>

namespace devs::fitting {

Sample::Sample(std::span<const double> unsorted) : size(static_cast<double>(unsorted.size())) {
  constexpr std::size_t fewest = 5;
  if (unsorted.size() < fewest) {
    throw std::invalid_argument("a fit needs at least five values, and there are " + std::to_string(unsorted.size()));
  }
  std::vector<double> sorted(unsorted.begin(), unsorted.end());
  std::ranges::sort(sorted);
  for (const double value : sorted) {
    if (values.empty() || value != values.back()) {
      values.push_back(value);
      counts.push_back(0);
    }
    ++counts.back();
  }
  if (values.size() == 1) {
    throw std::invalid_argument("all the values are equal, so use that number");
  }
  std::partial_sum(counts.begin(), counts.end(), std::back_inserter(ranks));
  mean = meanOf([](double value) { return value; });
  deviation = std::sqrt(meanOf([this](double value) { return (value - mean) * (value - mean); }));
  if (!std::isnormal(deviation)) {
    throw std::invalid_argument("the values are too large or too small to fit. Give them in another unit");
  }
  isOfCounts = isRounded() && std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
}

double Sample::quantile(double share) const {
  return values[static_cast<std::size_t>(std::lower_bound(ranks.begin(), ranks.end() - 1, share * size) -
                                         ranks.begin())];
}

} // namespace devs::fitting
