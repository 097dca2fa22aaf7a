#include "trace/percentile.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace devs::trace {
namespace {

/// Unlike std::lerp, it takes infinite ends.
double interpolate(double low, double high, double fraction) {
  return std::isinf(low) || std::isinf(high) ? low + high : std::lerp(low, high, fraction);
}

/// The samples within a range of values, and how many lie below it.
struct Window {
  std::size_t below = 0;
  std::vector<double> within{};
};

/// A narrow window that very likely holds the ranks around `share` of the samples, judged from a few of them.
Window windowAround(const Samples& samples, double share) {
  constexpr std::size_t fewCount = 16'384;
  // Five standard errors of a median's rank among so many.
  constexpr std::size_t margin = 320;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (samples.size() < 4 * fewCount) {
    return {};
  }
  std::vector<double> few(fewCount);
  for (std::size_t index = 0; index < fewCount; ++index) {
    few[index] = samples[index * samples.size() / fewCount];
  }
  std::ranges::sort(few);
  const auto middle = static_cast<std::size_t>(share * fewCount);
  const double low = middle >= margin ? few[middle - margin] : -infinity;
  const double high = middle + margin < fewCount ? few[middle + margin] : infinity;
  std::size_t below = 0;
  std::vector<double> within;
  for (const double sample : samples) {
    // Counted with no branch, which could not be predicted.
    const auto isBelow = static_cast<std::size_t>(sample < low);
    const auto isAbove = static_cast<std::size_t>(sample > high);
    below += isBelow;
    if (isBelow + isAbove == 0) {
      within.push_back(sample);
    }
  }
  return {below, std::move(within)};
}

} // namespace

std::optional<double> percentileOf(const Samples& samples, double percent) {
  if (samples.empty()) {
    return std::nullopt;
  }
  const double rank = percent * static_cast<double>(samples.size() - 1) / 100;
  const auto lower = static_cast<std::size_t>(rank);
  const auto upper = static_cast<std::size_t>(std::ceil(rank));
  Window window = windowAround(samples, percent / 100);
  if (lower < window.below || upper >= window.below + window.within.size()) {
    window = {.within = {samples.begin(), samples.end()}};
  }
  const auto found = window.within.begin() + static_cast<std::ptrdiff_t>(lower - window.below);
  std::ranges::nth_element(window.within, found);
  if (lower == upper) {
    return *found;
  }
  return interpolate(*found, *std::min_element(found + 1, window.within.end()), rank - std::floor(rank));
}

} // namespace devs::trace
