#include "experiment/selection.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace devs::experiment {
namespace {

constexpr std::size_t firstStage = 20;
constexpr double defaultShare = 0.01;

/// Looking at the sums less often than after each run only lowers the risk, and keeps many cores busy.
std::size_t nextStage(std::size_t count, std::size_t most) {
  return std::min(count + std::max<std::size_t>(count / 5, 4), most);
}

/// A sum of `count` values is decided once it lies outside ± this width, which shrinks to 0.
struct Triangle {
  /// `risk` is that of one sum, and `gap` the least mean that must be told from 0.
  Triangle(double risk, double variance, double gap) : slope(gap / 2) {
    const double freedom = firstStage - 1;
    const double hSquared = (std::pow(2 * risk, -2 / freedom) - 1) * freedom;
    start = variance > 0 ? hSquared * variance / (2 * gap) : 0;
  }
  [[nodiscard]] double meanWidth(std::size_t count) const {
    return std::max(start / static_cast<double>(count) - slope, 0.0);
  }

  double start;
  double slope;
};

/// What the first `count` runs of a point say of one constraint.
struct ConstraintEvidence {
  ConstraintEvidence(const Observations& seen, std::size_t point, std::size_t constraint, std::size_t count,
                     double risk) {
    constexpr double mostStages = 60;
    const Moments excess = Moments::of(seen.excesses(point, constraint, count));
    const double variance =
        std::max(Moments::of(seen.excesses(point, constraint, firstStage)).variance, excess.variance);
    const double limit = Moments::of(seen.limits(point, constraint, count)).mean;
    const double tolerance = limit != 0 ? defaultShare * std::abs(limit) : std::sqrt(variance) / 10;
    const double side = limit + (seen.goal().constraints[constraint].isUpperLimit ? 1 : -1) * excess.mean;
    // A wide spread would keep a gross breach within the triangle for long, so half of the risk goes to t-tests.
    const double t =
        quantile(complement(boost::math::students_t(static_cast<double>(count - 1)), risk / 2 / mostStages));
    const bool isGross = excess.mean > t * std::sqrt(variance / static_cast<double>(count));
    isClear = (isGross || std::abs(excess.mean) >= Triangle(risk / 2, variance, tolerance).meanWidth(count)) &&
              !mayHideRareEvents(side, variance, count);
    isMet = seen.isMet(constraint, excess.mean);
    miss = excess.mean / (limit != 0 ? std::abs(limit) : 1);
    figures = "'" + seen.goal().constraints[constraint].text + "' has " + roundedText(side) + " against " +
              roundedText(limit);
  }

  bool isClear;
  bool isMet;
  double miss;
  std::string figures;
};

} // namespace

Feasibility checkFeasibility(Observations& seen, std::vector<std::size_t> points, double risk) {
  const std::size_t constraints = seen.goal().constraints.size();
  const double eachRisk = risk / static_cast<double>(std::max<std::size_t>(points.size() * constraints, 1));
  const std::size_t most = std::max(seen.design().mostReplications, firstStage);
  Feasibility result;
  double nearestMiss = HUGE_VAL;
  std::set<std::pair<std::size_t, std::size_t>> met;
  for (std::size_t count = firstStage; !points.empty(); count = nextStage(count, most)) {
    seen.take(points, constraints > 0 ? count : 0);
    std::vector<std::size_t> undecided;
    for (const std::size_t point : points) {
      std::optional<ConstraintEvidence> breach;
      bool isOpen = false;
      for (std::size_t constraint = 0; constraint < constraints && !breach; ++constraint) {
        const ConstraintEvidence evidence(seen, point, constraint, count, eachRisk);
        if (met.contains({point, constraint})) {
          continue;
        }
        if (!evidence.isClear && count == most) {
          result.unsettled = "at " + seen.design().labelAt(point) + ", " + evidence.figures;
        }
        if (!evidence.isClear && count < most) {
          isOpen = true;
        } else if (evidence.isMet) {
          met.emplace(point, constraint);
        } else {
          breach = evidence;
        }
      }
      if (!breach) {
        (isOpen ? undecided : result.feasible).push_back(point);
      } else if (breach->miss < nearestMiss) {
        nearestMiss = breach->miss;
        result.nearest = seen.design().labelAt(point) + ", where " + breach->figures;
      }
    }
    points = std::move(undecided);
  }
  std::ranges::sort(result.feasible);
  return result;
}

Selection selectBest(Observations& seen, std::vector<std::size_t> points, double risk) {
  const std::size_t most = std::max(seen.design().mostReplications, firstStage);
  const double eachRisk = risk / std::max(static_cast<double>(points.size()) - 1, 1.0);
  std::map<std::size_t, std::vector<double>> firstLosses;
  Selection result;
  for (std::size_t count = firstStage; !points.empty(); count = nextStage(count, most)) {
    seen.take(points, count);
    std::map<std::size_t, double> means;
    for (const std::size_t point : points) {
      means[point] = Moments::of(seen.losses(point, count)).mean;
      firstLosses.try_emplace(point, seen.losses(point, firstStage));
    }
    std::ranges::stable_sort(points, {}, [&](std::size_t point) { return means[point]; });
    if (count == firstStage && !points.empty()) {
      result.indifference = seen.goal().indifference.value_or(defaultShare * std::abs(means[points.front()]));
    }
    std::vector<std::size_t> left;
    std::vector<std::size_t> beaten;
    for (auto point = points.begin(); point != points.end(); ++point) {
      const auto beatsIt = [&](std::size_t better) {
        std::vector<double> differences(firstStage);
        std::ranges::transform(firstLosses[*point], firstLosses[better], differences.begin(), std::minus());
        const Triangle triangle(eachRisk, Moments::of(differences).variance, result.indifference);
        return means[*point] - means[better] >= triangle.meanWidth(count);
      };
      (std::any_of(points.begin(), point, beatsIt) ? beaten : left).push_back(*point);
    }
    result.ranking.insert(result.ranking.begin(), beaten.begin(), beaten.end());
    points = std::move(left);
    if (points.size() == 1 || count == most) {
      result.wasCutShort = points.size() > 1;
      result.ranking.insert(result.ranking.begin(), points.begin(), points.end());
      break;
    }
  }
  return result;
}

} // namespace devs::experiment
