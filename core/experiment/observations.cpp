#include "experiment/observations.h"

#include <algorithm>
#include <cmath>

namespace devs::experiment {

Moments Moments::of(std::span<const double> values) {
  const double mean = Estimate::of(values).mean;
  double squares = 0;
  for (const double value : values) {
    squares += (value - mean) * (value - mean);
  }
  return {mean, squares / static_cast<double>(values.size() - 1)};
}

void Observations::take(std::vector<std::size_t>& points, std::size_t count) {
  std::vector<Run> runs;
  for (const std::size_t point : points) {
    for (std::size_t replication = 0; replication < count; ++replication) {
      runs.push_back({point, first_ + replication});
    }
  }
  obtain_(runs);
  const std::size_t columns = 1 + 2 * goal().constraints.size();
  for (const Run run : runs) {
    const Outcome& outcome = *results_.find(run);
    if (outcome.failed() ||
        !std::ranges::all_of(std::span(outcome.values).last(columns), [](double x) { return std::isfinite(x); })) {
      std::erase(points, run.point);
    }
  }
}

std::vector<double> Observations::column(std::size_t point, std::size_t index, std::size_t count) const {
  std::vector<double> values(count);
  for (std::size_t replication = 0; replication < count; ++replication) {
    const std::span<const double> all = results_.find({point, first_ + replication})->values;
    values[replication] = all.last(1 + 2 * goal().constraints.size())[index];
  }
  return values;
}

std::vector<double> Observations::losses(std::size_t point, std::size_t count) const {
  std::vector<double> values = column(point, 0, count);
  if (goal().maximises) {
    std::ranges::transform(values, values.begin(), std::negate());
  }
  return values;
}

std::vector<double> Observations::limits(std::size_t point, std::size_t constraint, std::size_t count) const {
  return column(point, 2 * constraint + 2, count);
}

std::vector<double> Observations::excesses(std::size_t point, std::size_t constraint, std::size_t count) const {
  const double sign = goal().constraints[constraint].isUpperLimit ? 1 : -1;
  std::vector<double> values = column(point, 2 * constraint + 1, count);
  std::ranges::transform(values, limits(point, constraint, count), values.begin(),
                         [sign](double value, double limit) { return sign * (value - limit); });
  return values;
}

} // namespace devs::experiment
