#include "fitting/fit_figures.h"

#include <QObject>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace devs::gui {

Figure histogramWithLaw(const fitting::Sample& sample, const fitting::Law& law) {
  // A few far values would squeeze the rest into one class.
  const double least = sample.values.front();
  const double most = std::max(sample.quantile(0.995), sample.values[1]);
  double width = (most - least) / std::clamp(std::round(std::sqrt(sample.size)), 5.0, 30.0);
  double start = least;
  if (sample.isRounded()) {
    // Each class must hold as many of the values that can occur as any other.
    std::vector<double> steps(sample.values.size());
    std::adjacent_difference(sample.values.begin(), sample.values.end(), steps.begin());
    const double step = std::ranges::min(std::span(steps).subspan(1));
    width = std::ceil(width / step) * step;
    start -= step / 2;
  }
  const auto classes = static_cast<int>((most - start) / width) + 1;
  Trace bars{.style = Trace::Style::Bars, .barWidth = 0.92 * width};
  Trace expected{.style = Trace::Style::Path, .colour = 1};
  double highest = 0;
  for (int index = 0; index < classes; ++index) {
    const double from = start + index * width;
    const auto countBelow = [&](double x) {
      const auto next = std::ranges::lower_bound(sample.values, x) - sample.values.begin();
      return next > 0 ? sample.ranks[static_cast<std::size_t>(next) - 1] : 0;
    };
    bars.points.push_back({from + width / 2, 100 * (countBelow(from + width) - countBelow(from)) / sample.size});
    expected.points.push_back({from + width / 2, 100 * (law.below(from + width) - law.below(from))});
    highest = std::max({highest, bars.points.back().y, expected.points.back().y});
  }
  return {.title = QObject::tr("Histogram"),
          .legend = {{QObject::tr("data"), 0}, {QString::fromStdString(law.family), 1, LegendEntry::Sign::Line}},
          .x = {.range = {start - width / 2, start + (classes + 0.5) * width}},
          .y = {.label = QObject::tr("% of the values"), .range = {0, 1.08 * highest}},
          .traces = {bars, expected}};
}

Figure quantileFigure(const fitting::Sample& sample, const fitting::Law& law) {
  const int count = static_cast<int>(std::min(sample.size, 400.0));
  Trace dots{.style = Trace::Style::Dots};
  for (int rank = 0; rank < count; ++rank) {
    const double share = (rank + 0.5) / count;
    dots.points.push_back({law.quantile(share), sample.quantile(share)});
  }
  const double low = std::min(dots.points.front().x, dots.points.front().y);
  const double high = std::max(dots.points.back().x, dots.points.back().y);
  const double margin = std::max(high - low, sample.deviation) / 25;
  const Range range{low - margin, high + margin};
  return {.title = QObject::tr("Q-Q plot"),
          .x = {.label = QString::fromStdString(law.family), .range = range},
          .y = {.label = QObject::tr("data"), .range = range},
          .traces = {{.style = Trace::Style::Path, .colour = 1, .points = {{low, low}, {high, high}}}, dots}};
}

} // namespace devs::gui
