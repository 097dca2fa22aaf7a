#include "experiment/conduct.h"

#include "experiment/optimiser.h"
#include "experiment/warmup.h"

#include <cmath>

namespace devs::experiment {
namespace {

struct Stopped {};

/// The interval that is furthest from being as narrow as asked.
struct Widest {
  /// Its half-width, over the one that is asked for.
  double ratio = 0;
  std::string place{};
};

Widest widestInterval(const Results& results) {
  const Design& design = results.design();
  Widest widest;
  for (const Precision& asked : design.precision) {
    for (std::size_t response = 0; response < design.shownResponses(); ++response) {
      for (std::size_t scenario = 0; asked.concerns(design.responses[response]) && scenario < design.scenarioCount();
           ++scenario) {
        const Estimate estimate = results.estimate(scenario, response);
        const double allowed = asked.halfWidth * (asked.isRelative ? std::abs(estimate.mean) : 1);
        const double width = estimate.high - estimate.mean;
        const bool isUnknown = estimate.n < 2 || mayHideRareEvents(estimate.mean, width, estimate.n);
        const double ratio = isUnknown ? HUGE_VAL : width / allowed;
        if (ratio > widest.ratio) {
          widest = {ratio, design.responses[response] + (design.sweeps.empty() ? "" : " at ") + design.label(scenario)};
        }
      }
    }
  }
  return widest;
}

/// All scenarios get the same number, so that their differences stay paired.
std::string replicateUntilPrecise(Results& results, const Obtain& obtain) {
  constexpr double mostGrowth = 4;
  Design design = results.design();
  const std::size_t most = std::min(design.mostReplications, Design::mostRuns / design.scenarioCount());
  for (Widest widest = widestInterval(results); widest.ratio > 1; widest = widestInterval(results)) {
    if (design.replications >= most) {
      return "At the limit of " + std::to_string(design.replications) + " replications, the interval of " +
             widest.place +
             (std::isinf(widest.ratio) ? " is still unknown."
                                       : " is still " + roundedText(widest.ratio) + " times as wide as asked.");
    }
    const double wanted =
        static_cast<double>(design.replications) * std::clamp(widest.ratio * widest.ratio, 1.1, mostGrowth);
    design.replications = std::min(static_cast<std::size_t>(std::ceil(wanted)), most);
    results.setDesign(design);
    obtain(results.unfinishedRuns());
  }
  return "The intervals are as narrow as asked after " + std::to_string(design.replications) + " replications.";
}

} // namespace

void conduct(Results& results, const MakeRuns& makeRuns) {
  const Obtain obtain = [&](std::vector<Run> runs) {
    std::erase_if(runs, [&](Run run) { return results.find(run) != nullptr; });
    if (!runs.empty() && !makeRuns(std::move(runs))) {
      throw Stopped();
    }
  };
  results.conclusion.reset();
  try {
    obtain(results.unfinishedRuns());
    const Design& design = results.design();
    Conclusion conclusion = design.goal ? optimise(results, obtain) : Conclusion();
    if (!design.precision.empty() && !conclusion.isFailure) {
      conclusion.lines.push_back(replicateUntilPrecise(results, obtain));
    }
    if (design.goal && !conclusion.isFailure) {
      conclusion.lines.push_back(describeEffort(results));
    }
    results.conclusion = design.overTime.empty() ? conclusion : suggestWarmup(results);
  } catch (const Stopped&) {
    return;
  }
}

} // namespace devs::experiment
