#include "rounding.h"

#include <algorithm>

namespace devs::detail {

ComponentId Rounding::firstDistorted() const {
  return static_cast<ComponentId>(std::ranges::find_if(sums_, areDistorted) - sums_.begin());
}

std::string Rounding::describe(ComponentId atomic, const Resolution& resolution) const {
  constexpr int finestExponent = -15;
  const DurationSums& sums = sums_[atomic];
  const double percent = std::round(std::abs(sums.error) / sums.asked * 1e4) / 100;
  const double mean = sums.asked / static_cast<double>(sums.count);
  const auto exponent = static_cast<int>(std::floor(std::log10(mean * tolerance)));
  std::string remedy = "Give the model's times in a smaller unit";
  if (exponent >= finestExponent) {
    remedy = "Set the model's resolution to 1e" + std::to_string(exponent) + ", or give its times in a smaller unit";
  }
  return "the default resolution, " + toText(resolution.units(1)) + ", makes its durations " + toText(percent) +
         (sums.error > 0 ? "% longer. " : "% shorter. ") + remedy;
}

} // namespace devs::detail
