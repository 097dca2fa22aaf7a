#include "session/histogram.h"

#include <numeric>

namespace devs {
namespace {

/// Calls `visit(index, weight)`. The weight of a held value is a duration.
template <class Visit> void forEachWeighted(const Population& population, const Visit& visit) {
  const Series& series = *population.series;
  const std::size_t count = series.countThrough(population.through);
  for (std::size_t index = series.firstExact(); index < count; ++index) {
    const Ticks next = index + 1 < count ? series[index + 1].time : population.through.time;
    visit(index, population.held ? series.resolution().units(next - series[index].time) : 1);
  }
}

std::vector<double> normalised(std::vector<double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) {
    weight = total > 0 ? weight / total : 0;
  }
  return weights;
}

/// Judged by the first samples: a wrong guess only makes the bins less apt.
bool looksWhole(const Series& series) {
  for (std::size_t index = 0; index < std::min<std::size_t>(series.size(), 1000); ++index) {
    if (std::isfinite(series[index].level) && series[index].level != std::round(series[index].level)) {
      return false;
    }
  }
  return !series.has(Sample::Kind::Signal);
}

} // namespace

double roundedUp(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= value) {
      return factor * power;
    }
  }
  return 10 * power;
}

Bins chooseBins(std::span<const Population> populations) {
  Extent all;
  bool whole = true;
  for (const auto& [series, through, held] : populations) {
    const std::size_t count = series->countThrough(through);
    if (count > series->firstExact()) {
      all.include(series->extent(series->firstExact(), count));
      all.include(series->extentOf(count - 1, series->timeOf(count - 1), series->resolution().units(through.time)));
      whole = whole && looksWhole(*series);
    }
  }
  constexpr double most = 45;
  const double span = all.high - all.low;
  if (!std::isfinite(span)) {
    return {};
  }
  if (span < std::numeric_limits<double>::min() * most || (whole && span <= most)) {
    return {.start = all.low - 0.5, .width = 1, .count = static_cast<int>(std::ceil(span)) + 1};
  }
  const double width = roundedUp(span / most);
  const double start = std::floor(all.low / width) * width;
  return {
      .start = start, .width = width, .count = static_cast<int>(std::min((all.high - start) / width, most + 1)) + 1};
}

std::vector<double> binShares(const Population& population, const Bins& bins) {
  const Series& series = *population.series;
  std::vector<double> weights(bins.count);
  const auto add = [&](double level, double weight) {
    if (std::isfinite(level) && bins.count > 0) {
      // The margin puts 0.3 in the bin that starts at 0.3, though 0.3 / 0.1 is just under 3.
      const double bin = (level - bins.start) / bins.width + 1e-9;
      weights[static_cast<std::size_t>(std::clamp(bin, 0.0, bins.count - 1.0))] += weight;
    }
  };
  // A curve is spread over the bins that it passes through, more finely when there are few pieces.
  const auto parts = static_cast<int>(std::max<std::size_t>(20'000 / (series.size() + 1), 2));
  forEachWeighted(population, [&](std::size_t index, double weight) {
    if (series[index].kind != Sample::Kind::Signal || !population.held) {
      add(series[index].level, weight);
      return;
    }
    for (int part = 0; part < parts; ++part) {
      add(series.levelAt(index, series.timeOf(index) + weight * (part + 0.5) / parts), weight / parts);
    }
  });
  return normalised(std::move(weights));
}

std::vector<double> textShares(const Population& population) {
  const Series& series = *population.series;
  std::vector<double> weights(series.texts().size());
  forEachWeighted(population, [&](std::size_t index, double weight) {
    if (series[index].kind == Sample::Kind::Text) {
      weights[series[index].detail] += weight;
    }
  });
  return normalised(std::move(weights));
}

} // namespace devs
