#include "trace/percentile.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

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
  samples.forEachBlock([&](std::span<const double> block) {
    const std::size_t before = window.within.size();
    window.within.resize(before + block.size());
    double* const first = window.within.data() + before;
    // With no branch, which could not be predicted.
    std::size_t below = 0;
    std::size_t within = 0;
    for (const double sample : block) {
      const auto isBelow = static_cast<std::size_t>(sample < low);
      first[within] = sample;
      below += isBelow;
      within += static_cast<std::size_t>(sample <= high) - isBelow;
    }
    window.below += below;
    window.within.resize(before + within);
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
  std::vector<double> few;
  few.reserve(fewCount);
  std::size_t passed = 0;
  samples.forEachBlock([&](std::span<const double> block) {
    const auto next = [&] { return few.size() * samples.size() / fewCount; };
    while (next() < passed + block.size()) {
      few.push_back(block[next() - passed]);
    }
    passed += block.size();
  });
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

[[gnu::noinline]] void Samples::startBlockWith(double sample) {
  constexpr std::size_t smallest = 16;
  constexpr std::size_t largest = 8192;
  countBeforeLast_ += last_.size();
  if (!last_.empty()) {
    full_.push_back(std::exchange(last_, {}));
  }
  last_.resize(std::clamp(countBeforeLast_ / 2, smallest, largest));
  last_.front() = sample;
  used_ = 1;
}

std::optional<double> percentileOf(const Samples& samples, double percent) {
  if (samples.size() == 0) {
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
