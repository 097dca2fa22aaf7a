#include "experiment/optimiser.h"

#include "experiment/search.h"
#include "experiment/selection.h"
#include "script/expression.h"
#include "script/tokens.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace devs::experiment {
namespace {

constexpr double totalRisk = 0.05;
constexpr std::size_t mostWithoutSearch = 100;
constexpr std::size_t mostReported = 5;

/// The constraints that read only factors, and so rule a point out with no run.
class FactorRules {
public:
  explicit FactorRules(const Design& design) : design_(design), evaluator_(design.setup.build.scriptLimits) {
    const auto isFactor = [&](std::string_view name) {
      return std::ranges::count(design.sweeps, name, &Sweep::name) > 0 &&
             std::ranges::count(design.responses, name) == 0;
    };
    for (const Goal::Constraint& constraint : design.goal->constraints) {
      if (!constraint.text.starts_with('/') && std::ranges::all_of(script::variablesIn(constraint.text), isFactor)) {
        rules_.push_back(constraint.text);
      }
    }
  }

  bool allow(std::size_t point) {
    std::vector<Field> names;
    for (const model::Parameter& setting : design_.settingsAt(point)) {
      names.push_back({setting.name, setting.value});
    }
    return std::ranges::all_of(
        rules_, [&](const std::string& rule) { return evaluator_.evaluate(rule, names) == Value(true); });
  }

private:
  const Design& design_;
  script::Evaluator evaluator_;
  std::vector<std::string> rules_;
};

/// Those of which a run failed, or observed nothing.
std::set<std::size_t> pointsLeftOut(const Results& results) {
  const std::size_t columns = 1 + 2 * results.design().goal->constraints.size();
  std::set<std::size_t> points;
  for (const auto& [run, outcome] : results.all()) {
    if (run.replication >= firstSearchReplication &&
        (outcome.failed() ||
         !std::ranges::all_of(std::span(outcome.values).last(columns), [](double x) { return std::isfinite(x); }))) {
      points.insert(run.point);
    }
  }
  return points;
}

/// Why nothing is guaranteed. Empty if it is.
std::string describeDoubt(const Results& results, const Feasibility& feasibility, const Selection& selection) {
  const Design& design = results.design();
  if (const std::set<std::size_t> leftOut = pointsLeftOut(results); !leftOut.empty()) {
    const std::string others = leftOut.size() > 1 ? " and " + std::to_string(leftOut.size() - 1) + " more" : "";
    return design.labelAt(*leftOut.begin()) + others + " could not be judged, as a run failed or gave no number";
  }
  const std::string atLimit = "at the limit of " + std::to_string(design.mostReplications) + " replications, ";
  if (!feasibility.unsettled.empty()) {
    return atLimit + "a constraint was still in doubt: " + feasibility.unsettled;
  }
  return selection.wasCutShort ? atLimit + design.labelAt(selection.ranking[1]) + " might still be better" : "";
}

std::string describePromise(const Design& design, const Selection& selection, std::size_t candidates,
                            const std::string& doubt) {
  const bool hasConstraints = !design.goal->constraints.empty();
  const bool wasSearched = design.pointCount() > mostWithoutSearch;
  if (!doubt.empty()) {
    return std::string("It had the best mean of those that ") +
           (hasConstraints ? "seemed to meet the constraints" : "were compared") +
           ", but nothing is guaranteed: " + doubt + '.';
  }
  const std::string among = wasSearched ? "the " + std::to_string(candidates) + " finalists of a search"
                                        : "all " + std::to_string(design.pointCount()) + " scenarios";
  return "With 95% confidence it is the best of " + among + (hasConstraints ? " that meet the constraints" : "") +
         ", if runs' values are about normal and the best leads by " + roundedText(selection.indifference) +
         " or more; closer ones count as equally good." +
         (hasConstraints ? " A mean within 1% of its limit may be judged either way." : "") +
         (wasSearched ? " The search is not guaranteed to have found the best of all " +
                            toText(static_cast<double>(design.pointCount())) + " scenarios."
                      : "");
}

Conclusion withNoChoice(const Design& design, const Feasibility& feasibility, const std::string& doubt) {
  const bool isCertain = design.pointCount() <= mostWithoutSearch && doubt.empty();
  std::string line = isCertain ? "Nothing is feasible." : "It found nothing feasible.";
  line += feasibility.nearest.empty() ? "" : " The nearest was " + feasibility.nearest + '.';
  line += doubt.empty() ? "" : " That is not guaranteed: " + doubt + '.';
  return {.lines = {line}, .isFailure = true};
}

} // namespace

Conclusion optimise(Results& results, const Obtain& obtain) {
  Design design = results.design();
  FactorRules rules(design);
  std::vector<std::size_t> candidates;
  if (design.pointCount() > mostWithoutSearch) {
    Observations searched(results, obtain, 1);
    candidates = searchForFinalists(searched, [&](std::size_t point) { return rules.allow(point); });
  } else {
    candidates.resize(design.pointCount());
    std::iota(candidates.begin(), candidates.end(), 0);
    std::erase_if(candidates, [&](std::size_t point) { return !rules.allow(point); });
  }
  const double risk = design.goal->constraints.empty() ? totalRisk : totalRisk / 2;
  Observations checked(results, obtain, 2);
  const Feasibility feasibility = checkFeasibility(checked, candidates, risk);
  Observations compared(results, obtain, 3);
  const Selection selection = selectBest(compared, feasibility.feasible, risk);
  const std::string doubt = describeDoubt(results, feasibility, selection);
  if (selection.ranking.empty()) {
    return withNoChoice(design, feasibility, doubt);
  }

  design.points = selection.ranking;
  design.points->resize(std::min(design.points->size(), mostReported));
  results.setDesign(design);
  obtain(results.unfinishedRuns());
  return {{"Chosen: " + design.label(0) + '.', describePromise(design, selection, candidates.size(), doubt)}};
}

std::string describeEffort(const Results& results) {
  const auto choosing = std::ranges::count_if(
      results.all(), [](const auto& entry) { return entry.first.replication >= firstSearchReplication; });
  return "The intervals come from " + std::to_string(results.design().replications) + " fresh replications. It took " +
         std::to_string(static_cast<std::size_t>(choosing) + results.design().runCount()) + " runs in all.";
}

} // namespace devs::experiment
