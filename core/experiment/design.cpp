#include "experiment/design.h"

#include "trace/statistics.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace devs::experiment {

Design Design::of(const model::Experiment& saved) {
  Design design{.responses = saved.responses, .warmup = saved.warmup.value_or(0)};
  design.replications =
      static_cast<std::size_t>(std::max<std::int64_t>(saved.replications.value_or(defaultReplications), 0));
  for (const std::string& sweep : saved.sweeps) {
    design.sweeps.push_back(readSweep(sweep));
  }
  return design;
}

void Design::check() const {
  if (responses.empty()) {
    throw std::invalid_argument("an experiment needs a response, such as /station.waiting:mean");
  }
  for (const std::string& response : responses) {
    if (response.find(':') == std::string::npos) {
      throw std::invalid_argument("the response '" + response + "' names no statistic, as in /station.waiting:mean");
    }
    trace::Statistic::parse(response.substr(response.rfind(':') + 1));
    if (std::ranges::count(responses, response) > 1) {
      throw std::invalid_argument("the response '" + response + "' is named twice");
    }
  }
  if (replications == 0) {
    throw std::invalid_argument("an experiment needs at least one replication");
  }
  if (!(warmup >= 0) || std::isinf(warmup)) {
    throw std::invalid_argument("the warm-up must be a time of 0 or more, not " + toText(warmup));
  }
  std::set<std::string> names;
  for (const model::Parameter& fixed : build.overrides) {
    names.insert(fixed.name);
  }
  auto runs = static_cast<double>(replications);
  for (const Sweep& sweep : sweeps) {
    if (!names.insert(sweep.name).second) {
      throw std::invalid_argument("'" + sweep.name + "' is swept, and so cannot be set or swept again");
    }
    runs *= static_cast<double>(sweep.values.size());
  }
  if (runs > mostRuns) {
    throw std::invalid_argument("the experiment has " + toText(runs) + " runs; the most is " + toText(mostRuns));
  }
}

std::size_t Design::scenarioCount() const {
  std::size_t count = 1;
  for (const Sweep& sweep : sweeps) {
    count *= sweep.values.size();
  }
  return count;
}

std::vector<std::size_t> Design::runsInWaves() const {
  // Each wave builds every scenario again, so they are few.
  constexpr std::size_t growth = 4;
  std::vector<std::size_t> runs;
  for (std::size_t from = 0, to = growth; from < replications; from = std::exchange(to, to * growth)) {
    for (std::size_t scenario = 0; scenario < scenarioCount(); ++scenario) {
      for (std::size_t replication = from; replication < std::min(to, replications); ++replication) {
        runs.push_back(run(scenario, replication));
      }
    }
  }
  return runs;
}

std::vector<std::size_t> Design::levels(std::size_t scenario) const {
  std::vector<std::size_t> result(sweeps.size());
  for (std::size_t index = sweeps.size(); index-- > 0;) {
    result[index] = scenario % sweeps[index].values.size();
    scenario /= sweeps[index].values.size();
  }
  return result;
}

std::vector<model::Parameter> Design::settings(std::size_t scenario) const {
  std::vector<model::Parameter> result;
  for (const std::size_t level : levels(scenario)) {
    const Sweep& sweep = sweeps[result.size()];
    result.push_back({sweep.name, sweep.values[level]});
  }
  return result;
}

std::string Design::label(std::size_t scenario) const {
  std::string text;
  for (const model::Parameter& setting : settings(scenario)) {
    text += (text.empty() ? "" : ", ") + setting.name + "=" + toText(setting.value);
  }
  return text;
}

std::size_t Design::findScenario(const std::vector<model::Parameter>& wanted) const {
  std::vector<std::size_t> chosen(sweeps.size());
  for (const model::Parameter& setting : wanted) {
    const auto sweep = std::ranges::find(sweeps, setting.name, &Sweep::name);
    if (sweep == sweeps.end() || std::ranges::count(sweep->values, setting.value) == 0) {
      throw std::invalid_argument("no scenario has " + setting.name + "=" + toText(setting.value));
    }
    chosen[static_cast<std::size_t>(sweep - sweeps.begin())] =
        static_cast<std::size_t>(std::ranges::find(sweep->values, setting.value) - sweep->values.begin());
  }
  std::size_t scenario = 0;
  for (std::size_t index = 0; index < sweeps.size(); ++index) {
    scenario = scenario * sweeps[index].values.size() + chosen[index];
  }
  return scenario;
}

} // namespace devs::experiment
