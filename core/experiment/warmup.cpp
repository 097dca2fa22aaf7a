#include "experiment/warmup.h"

#include "model/json.h"

#include <algorithm>
#include <cmath>

namespace devs::experiment {

Truncation::Truncation(const Results& results, std::size_t scenario) {
  constexpr std::size_t batchSize = 5;
  const std::vector<std::string>& ends = results.design().responses;
  std::vector<double> starts;
  std::vector<double> batches;
  for (std::size_t first = 0; first + batchSize <= ends.size(); first += batchSize) {
    std::array<double, batchSize> means{};
    for (std::size_t index = 0; index < batchSize; ++index) {
      means.at(index) = results.estimate(scenario, first + index).mean;
    }
    if (const Estimate batch = Estimate::of(means); batch.n > 0) {
      starts.push_back(batches.empty() ? 0 : model::readCell(ends[first - 1]).number());
      batches.push_back(batch.mean);
    }
  }
  for (std::size_t cut = 0; 2 * cut <= batches.size() && batches.size() >= 2 * batchSize; ++cut) {
    const std::span<const double> kept = std::span(batches).subspan(cut);
    const double mean = Estimate::of(kept).mean;
    double squares = 0;
    for (const double batch : kept) {
      squares += (batch - mean) * (batch - mean);
    }
    candidates.push_back({starts[cut], std::sqrt(squares) / static_cast<double>(kept.size())});
  }
  const auto least = std::ranges::min_element(candidates, {}, &Candidate::standardError);
  if (10 * (least - candidates.begin()) < 9 * std::ssize(candidates)) {
    warmup = least->time;
  }
}

Conclusion suggestWarmup(const Results& results) {
  const Design& design = results.design();
  double longest = 0;
  for (std::size_t scenario = 0; scenario < design.scenarioCount(); ++scenario) {
    const Truncation truncation(results, scenario);
    if (!truncation.warmup) {
      const std::string subject = design.overTime + (design.sweeps.empty() ? "" : " at ") + design.label(scenario);
      return {{"No warm-up is suggested: " + subject +
               (truncation.candidates.empty() ? " has too few values."
                                              : " has not settled by the middle of the run. Lengthen the run, or add "
                                                "replications.")}};
    }
    longest = std::max(longest, *truncation.warmup);
  }
  return {.lines = {"MSER-5 suggests a warm-up of " + toText(longest) + "."}, .warmup = longest};
}

} // namespace devs::experiment
