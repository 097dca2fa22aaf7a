#include "trace/percentile.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace devs::trace {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// Unlike std::lerp, it takes infinite ends.
double interpolate(double low, double high, double fraction) {
  return std::isinf(low) || std::isinf(high) ? low + high : std::lerp(low, high, fraction);
}

/// The samples within a range of values, and how many lie below it.
struct Window {
  std::size_t below = 0;
  std::vector<double> within{};
};

Window windowBetween(const Samples& samples, double low, double high) {
  Window window;
  constexpr std::size_t mostAtOnce = 2048;
  std::vector<double> found(std::min(samples.size(), mostAtOnce));
  const auto sift = [&](std::span<const double> some) {
    // With no branch, which could not be predicted.
    std::size_t below = 0;
    std::size_t within = 0;
#pragma GCC unroll 4
    for (const double sample : some) {
      const auto isBelow = static_cast<std::size_t>(sample < low);
      found[within] = sample;
      below += isBelow;
      within += static_cast<std::size_t>(sample <= high) - isBelow;
    }
    window.below += below;
    window.within.insert(window.within.end(), found.begin(), found.begin() + static_cast<std::ptrdiff_t>(within));
  };
  samples.forEachBlock([&](std::span<const double> block) {
    for (std::size_t first = 0; first < block.size(); first += mostAtOnce) {
      sift(block.subspan(first, std::min(mostAtOnce, block.size() - first)));
    }
  });
  return window;
}

/// A narrow window that very likely holds the ranks around `share` of the samples, judged from a few of them.
Window windowAround(const Samples& samples, double share) {
  constexpr std::size_t fewCount = 16'384;
  // Five standard errors of a median's rank among so many.
  constexpr std::size_t margin = 320;
  if (samples.size() < 4 * fewCount) {
    return {};
  }
  std::vector<double> few(fewCount);
  for (std::size_t index = 0; index < fewCount; ++index) {
    few[index] = samples[index * samples.size() / fewCount];
  }
  const auto ranked = [&](std::size_t rank) {
    std::ranges::nth_element(few, few.begin() + static_cast<std::ptrdiff_t>(rank));
    return few[rank];
  };
  const auto middle = static_cast<std::size_t>(share * fewCount);
  const double low = middle >= margin ? ranked(middle - margin) : -endless;
  const double high = middle + margin < fewCount ? ranked(middle + margin) : endless;
  return windowBetween(samples, low, high);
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
    window = windowBetween(samples, -endless, endless);
  }
  const auto found = window.within.begin() + static_cast<std::ptrdiff_t>(lower - window.below);
  std::ranges::nth_element(window.within, found);
  if (lower == upper) {
    return *found;
  }
  return interpolate(*found, *std::min_element(found + 1, window.within.end()), rank - std::floor(rank));
}

} // namespace devs::trace
