#include "experiment/search.h"

#include <devs/random.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace devs::experiment {
namespace {

constexpr std::size_t roughRuns = 10;
constexpr std::size_t fineRuns = 40;

/// How points are compared.
struct Judging {
  std::size_t runs;
  /// A constraint must be met by so many standard errors.
  double margin = 0;
};

class GridSearch {
public:
  GridSearch(Observations& seen, const std::function<bool(std::size_t)>& allowed)
      : seen_(seen), design_(seen.design()), allowed_(allowed) {}

  std::vector<std::size_t> run() {
    constexpr std::size_t starts = 3;
    std::vector<std::size_t> ends;
    for (const std::size_t start : best(sampleGrid(), {roughRuns}, starts)) {
      ends.push_back(descend(start, 1.0 / 4, {roughRuns}));
    }
    if (ends.empty()) {
      return {};
    }
    const std::vector<std::size_t> leader = best(ends, {fineRuns}, 1);
    std::vector<std::size_t> finalists;
    // What only just meets a constraint here may not hold up, so some that are safer go on too.
    for (const double margin : seen_.goal().constraints.empty() ? std::vector{0.0} : std::vector{0.0, 1.5, 4.0}) {
      for (const std::size_t start : leader) {
        descend(start, 1.0 / 16, {fineRuns, margin});
      }
      constexpr std::size_t closest = 6;
      std::ranges::copy(
          best({judged_[fineRuns].begin(), judged_[fineRuns].end()}, {fineRuns, margin}, margin > 0 ? 2 : closest),
          std::back_inserter(finalists));
    }
    std::ranges::sort(finalists);
    finalists.erase(std::ranges::unique(finalists).begin(), finalists.end());
    return finalists;
  }

private:
  using Levels = std::vector<std::size_t>;
  /// By how much the constraints are broken, and then the loss.
  using Score = std::pair<double, double>;

  /// Latin hypercubes, until enough of their points are allowed. The first also has the grid's two far corners.
  std::vector<std::size_t> sampleGrid() {
    constexpr int mostTries = 200;
    const std::size_t count = 20 + 10 * design_.sweeps.size();
    Random random(1);
    std::vector<std::size_t> points{0, design_.pointCount() - 1};
    for (int tries = 0; tries < mostTries && points.size() < count; ++tries) {
      std::vector<Levels> rows(count);
      for (const Sweep& sweep : design_.sweeps) {
        for (std::size_t row = 0; row < count; ++row) {
          const double share = (static_cast<double>(row) + random.unit()) / static_cast<double>(count);
          rows[row].push_back(static_cast<std::size_t>(share * static_cast<double>(sweep.values.size())));
          std::swap(rows[row].back(),
                    rows[static_cast<std::size_t>(random.unit() * static_cast<double>(row + 1))].back());
        }
      }
      std::ranges::transform(rows, std::back_inserter(points), [&](const Levels& row) { return design_.pointAt(row); });
      std::erase_if(points, std::not_fn(allowed_));
    }
    return points;
  }

  [[nodiscard]] Score scoreOf(std::size_t point, Judging judging) const {
    double breach = 0;
    for (std::size_t constraint = 0; constraint < seen_.goal().constraints.size(); ++constraint) {
      const Moments excess = Moments::of(seen_.excesses(point, constraint, judging.runs));
      const double limit = std::abs(Moments::of(seen_.limits(point, constraint, judging.runs)).mean);
      const double cautious =
          excess.mean + judging.margin * std::sqrt(excess.variance / static_cast<double>(judging.runs));
      breach += seen_.isMet(constraint, cautious) ? 0 : std::max(cautious / (limit > 0 ? limit : 1), 1e-300);
    }
    return {breach, Moments::of(seen_.losses(point, judging.runs)).mean};
  }

  /// The best few, in order. Of equals, the first comes first.
  std::vector<std::size_t> best(std::vector<std::size_t> points, Judging judging, std::size_t count) {
    std::set<std::size_t> distinct;
    std::erase_if(points, [&](std::size_t point) { return !distinct.insert(point).second || !allowed_(point); });
    seen_.take(points, judging.runs);
    judged_[judging.runs].insert(points.begin(), points.end());
    std::map<std::size_t, Score> scores;
    for (const std::size_t point : points) {
      scores[point] = scoreOf(point, judging);
    }
    std::ranges::stable_sort(points, {}, [&](std::size_t point) { return scores[point]; });
    points.resize(std::min(count, points.size()));
    return points;
  }

  /// The levels of one factor that lie a step from `level`. A listed factor has no order, so all its others do.
  [[nodiscard]] Levels stepsFrom(std::size_t factor, std::size_t level, double reach) const {
    const std::vector<Value>& values = design_.sweeps[factor].values;
    if (!std::ranges::all_of(values, &Value::isNumber)) {
      Levels all(values.size());
      std::iota(all.begin(), all.end(), 0);
      return all;
    }
    const auto step = std::max<std::size_t>(static_cast<std::size_t>(reach * static_cast<double>(values.size())), 1);
    return {level - std::min(level, step), std::min(level + step, values.size() - 1)};
  }

  /// The point itself, and then those that differ in one factor or, if `inPairs`, in two: that follows a valley or the
  /// edge of a constraint. For such an edge, the two steps come in several ratios.
  [[nodiscard]] std::vector<std::size_t> around(std::size_t point, double reach, bool inPairs) const {
    std::vector<std::size_t> points{point};
    const Levels centre = design_.levelsAt(point);
    const std::vector<double> ratios = seen_.goal().constraints.empty() ? std::vector{1.0} : std::vector{1.0, 0.4, 2.5};
    for (std::size_t one = 0; one < centre.size(); ++one) {
      for (const std::size_t level : stepsFrom(one, centre[one], reach)) {
        Levels moved = centre;
        moved[one] = level;
        points.push_back(design_.pointAt(moved));
        for (std::size_t other = 0; inPairs && other < one; ++other) {
          for (const double ratio : ratios) {
            for (const std::size_t otherLevel : stepsFrom(other, centre[other], reach * ratio)) {
              moved[other] = otherLevel;
              points.push_back(design_.pointAt(moved));
            }
          }
          moved[other] = centre[other];
        }
      }
    }
    return points;
  }

  /// `reach` is the first step, as a share of each factor's range. It halves whenever no neighbour is better.
  std::size_t descend(std::size_t point, double reach, Judging judging) {
    constexpr int mostMoves = 300;
    const auto size = [](const Sweep& sweep) { return sweep.values.size(); };
    const auto mostLevels = static_cast<double>(size(std::ranges::max(design_.sweeps, {}, size)));
    for (int move = 0; move < mostMoves; ++move) {
      std::vector<std::size_t> next = best(around(point, reach, false), judging, 1);
      if (next == std::vector{point}) {
        next = best(around(point, reach, true), judging, 1);
      }
      if (!next.empty() && next.front() != point) {
        point = next.front();
      } else if (reach * mostLevels < 2) {
        break;
      } else {
        reach /= 2;
      }
    }
    return point;
  }

  Observations& seen_;
  const Design& design_;
  const std::function<bool(std::size_t)>& allowed_;
  /// By the number of runs.
  std::map<std::size_t, std::set<std::size_t>> judged_;
};

} // namespace

std::vector<std::size_t> searchForFinalists(Observations& seen, const std::function<bool(std::size_t)>& allowed) {
  return GridSearch(seen, allowed).run();
}

} // namespace devs::experiment
