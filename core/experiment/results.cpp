#include "experiment/results.h"

#include <boost/math/distributions/students_t.hpp>

#include <QString>
#include <algorithm>
#include <cmath>
#include <map>

namespace devs::experiment {

namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

bool countsField(std::string_view response) {
  return response.ends_with(":count") && std::ranges::count(response, '.') > 1;
}

/// Whether every run gave just what it did with the first value of that sweep.
bool madeNoDifference(const Results& results, std::size_t sweep) {
  const Design& design = results.design();
  for (std::size_t run = 0; run < design.runCount(); ++run) {
    std::vector<std::size_t> levels = design.levelsAt(design.scenarioOf(run));
    levels[sweep] = 0;
    const std::size_t twin = design.run(design.pointAt(levels), design.replicationOf(run));
    for (std::size_t response = 0; response < design.responses.size(); ++response) {
      if (results.value(run, response) != results.value(twin, response)) {
        return false;
      }
    }
  }
  return true;
}

} // namespace

Estimate Estimate::of(std::span<const double> samples) {
  Estimate estimate{0, unknown, unknown, unknown};
  // Summing distances from one of the samples gives equal samples their exact mean and no width.
  const auto finite = std::ranges::find_if(samples, [](double sample) { return std::isfinite(sample); });
  const double origin = finite == samples.end() ? 0 : *finite;
  double sum = 0;
  for (const double sample : samples) {
    if (!std::isnan(sample)) {
      ++estimate.n;
      sum += sample - origin;
    }
  }
  const auto n = static_cast<double>(estimate.n);
  if (estimate.n > 0) {
    estimate.mean = origin + sum / n;
  }
  if (estimate.n > 1 && std::isfinite(estimate.mean)) {
    double squares = 0;
    for (const double sample : samples) {
      squares += std::isnan(sample) ? 0 : (sample - estimate.mean) * (sample - estimate.mean);
    }
    const double margin = quantile(boost::math::students_t(n - 1), 0.975) * std::sqrt(squares / (n - 1) / n);
    estimate.low = estimate.mean - margin;
    estimate.high = estimate.mean + margin;
  }
  return estimate;
}

std::string roundedText(double number) { return toText(QString::number(number, 'g', 3).toDouble()); }

Results::Results(Design design) { setDesign(std::move(design)); }

void Results::setDesign(Design design) {
  design.checkRuns();
  design_ = std::move(design);
  finished_ = 0;
  failed_ = 0;
  for (const auto& [run, outcome] : outcomes_) {
    count(outcome);
  }
}

void Results::count(const Outcome& outcome) {
  if (outcome.replication < design_.replications &&
      (!design_.points || std::ranges::count(*design_.points, outcome.point) > 0)) {
    ++finished_;
    failed_ += outcome.failed() ? 1 : 0;
  }
}

void Results::add(Outcome outcome) {
  const Run run = outcome.run();
  if (const auto [entry, isNew] = outcomes_.insert(std::pair(run, std::move(outcome))); isNew) {
    count(entry->second);
  }
}

const Outcome* Results::find(Run run) const {
  const auto found = outcomes_.find(run);
  return found != outcomes_.end() ? &found->second : nullptr;
}

std::vector<Run> Results::unfinishedRuns() const {
  std::vector<Run> runs;
  for (std::size_t run = 0; run < design_.runCount(); ++run) {
    if (outcome(run) == nullptr) {
      runs.push_back(design_.runAt(run));
    }
  }
  return runs;
}

double Results::value(std::size_t run, std::size_t response) const {
  const Outcome* found = outcome(run);
  return found != nullptr && !found->values.empty() ? found->values[response] : unknown;
}

Estimate Results::estimate(std::size_t scenario, std::size_t response) const {
  std::vector<double> samples(design_.replications);
  for (std::size_t replication = 0; replication < samples.size(); ++replication) {
    samples[replication] = value(design_.run(scenario, replication), response);
  }
  return Estimate::of(samples);
}

Estimate Results::difference(std::size_t scenario, std::size_t baseline, std::size_t response) const {
  std::vector<double> samples(design_.replications);
  for (std::size_t replication = 0; replication < samples.size(); ++replication) {
    samples[replication] =
        value(design_.run(scenario, replication), response) - value(design_.run(baseline, replication), response);
  }
  return Estimate::of(samples);
}

std::vector<std::string> Results::failures() const {
  std::vector<std::string> lines;
  for (auto entry = outcomes_.begin(); entry != outcomes_.end();) {
    const Outcome& first = (entry++)->second;
    if (!first.failed()) {
      continue;
    }
    std::size_t last = first.replication;
    for (; entry != outcomes_.end() && entry->first == Run{first.point, last + 1} && entry->second.failed() &&
           entry->second.error == first.error;
         ++entry) {
      ++last;
    }
    std::string line = design_.sweeps.empty() ? "" : design_.labelAt(first.point) + ", ";
    line += last == first.replication
                ? "replication " + std::to_string(last)
                : "replications " + std::to_string(first.replication) + " to " + std::to_string(last);
    lines.push_back(line + ": " + first.error);
  }
  return lines;
}

std::vector<std::string> Results::warnings() const {
  std::vector<std::string> lines;
  const std::size_t succeeded = finished_ - failed_;
  for (std::size_t response = 0; succeeded > 0 && design_.overTime.empty() && response < design_.shownResponses();
       ++response) {
    std::size_t numbers = 0;
    std::size_t zeros = 0;
    for (std::size_t run = 0; run < design_.runCount(); ++run) {
      if (outcome(run) != nullptr && !outcome(run)->failed()) {
        numbers += std::isnan(value(run, response)) ? 0 : 1;
        zeros += value(run, response) == 0 ? 1 : 0;
      }
    }
    const std::string& name = design_.responses[response];
    if (numbers == 0) {
      lines.push_back("no run gave a number for " + name + ". It may be misspelt, or hold no numbers");
    } else if (numbers < succeeded) {
      lines.push_back("the means of " + name + " leave out " + std::to_string(succeeded - numbers) + " of " +
                      std::to_string(succeeded) + " runs, which gave no number");
    } else if (zeros == succeeded && countsField(name)) {
      lines.push_back("no message had the field of " + name);
    }
  }
  const bool isWholeGrid = !design_.points && succeeded == design_.runCount();
  for (std::size_t index = 0; isWholeGrid && index < design_.sweeps.size(); ++index) {
    if (const Sweep& sweep = design_.sweeps[index]; sweep.values.size() > 1 && madeNoDifference(*this, index)) {
      lines.push_back(
          "'" + sweep.name +
          "' made no difference in any run. Check that nothing overrides it, as a roster overrides 'servers'");
    }
  }
  return lines;
}

std::vector<std::string> Results::remarks() const {
  constexpr std::size_t mostShown = 10;
  std::vector<std::pair<std::string_view, std::size_t>> firstRuns;
  std::map<std::string_view, std::size_t> counts;
  for (std::size_t run = 0; run < design_.runCount(); ++run) {
    for (const std::string& remark : outcome(run) != nullptr ? outcome(run)->remarks : std::span<const std::string>()) {
      if (++counts[remark] == 1 && firstRuns.size() < mostShown) {
        firstRuns.emplace_back(remark, run);
      }
    }
  }
  std::vector<std::string> lines;
  for (const auto& [remark, run] : firstRuns) {
    const std::string scenario = design_.sweeps.empty() ? "" : design_.label(design_.scenarioOf(run)) + ", ";
    lines.push_back("in " + std::to_string(counts[remark]) + " of " + std::to_string(finished_) + " runs (first " +
                    scenario + "replication " + std::to_string(design_.replicationOf(run)) +
                    "): " + std::string(remark));
  }
  if (counts.size() > mostShown) {
    lines.push_back("the runs had " + std::to_string(counts.size() - mostShown) + " other remarks");
  }
  return lines;
}

} // namespace devs::experiment
