#include "experiment/results.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>

namespace devs::experiment {

namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

bool countsField(std::string_view response) {
  return response.ends_with(":count") && std::ranges::count(response, '.') > 1;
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

Results::Results(Design design) : design_(std::move(design)) {
  design_.check();
  outcomes_.resize(design_.runCount());
}

void Results::add(Outcome outcome) {
  if (std::optional<Outcome>& slot = outcomes_.at(design_.run(outcome.scenario, outcome.replication)); !slot) {
    ++finished_;
    failed_ += outcome.failed() ? 1 : 0;
    slot = std::move(outcome);
  }
}

std::vector<std::size_t> Results::unfinishedRuns() const {
  std::vector<std::size_t> runs;
  for (std::size_t run = 0; run < outcomes_.size(); ++run) {
    if (!outcomes_[run]) {
      runs.push_back(run);
    }
  }
  return runs;
}

double Results::value(std::size_t run, std::size_t response) const {
  return outcomes_[run] && !outcomes_[run]->failed() ? outcomes_[run]->values[response] : unknown;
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
  for (std::size_t run = 0; run < outcomes_.size(); ++run) {
    if (!outcomes_[run] || !outcomes_[run]->failed()) {
      continue;
    }
    const Outcome& first = *outcomes_[run];
    const auto alike = [&](const std::optional<Outcome>& other) {
      return other && other->scenario == first.scenario && other->failed() && other->error == first.error;
    };
    while (run + 1 < outcomes_.size() && alike(outcomes_[run + 1])) {
      ++run;
    }
    const std::size_t last = design_.replicationOf(run);
    std::string line = design_.sweeps.empty() ? "" : design_.label(first.scenario) + ", ";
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
  for (std::size_t response = 0; succeeded > 0 && response < design_.responses.size(); ++response) {
    std::size_t numbers = 0;
    std::size_t zeros = 0;
    for (std::size_t run = 0; run < outcomes_.size(); ++run) {
      numbers += std::isnan(value(run, response)) ? 0 : 1;
      zeros += value(run, response) == 0 ? 1 : 0;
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
  return lines;
}

} // namespace devs::experiment
