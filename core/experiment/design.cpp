#include "experiment/design.h"

#include "model/address.h"
#include "model/response_text.h"
#include "trace/statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

namespace devs::experiment {

namespace {

std::size_t countOf(std::optional<std::int64_t> given, std::size_t byDefault) {
  return given ? static_cast<std::size_t>(std::max<std::int64_t>(*given, 0)) : byDefault;
}

} // namespace

bool isSetUp(Task task, const model::Experiment& setup) {
  if (task == Task::Compare) {
    return !setup.responses.empty() || (!setup.sweeps.empty() && setup.overTime.empty());
  }
  return task == Task::Optimise ? !setup.optimisation.factors.empty() : !setup.overTime.empty();
}

model::Experiment partFor(Task task, model::Experiment setup) {
  if (task == Task::Optimise) {
    return {.responses = setup.responses,
            .warmup = setup.warmup,
            .maxReplications = setup.maxReplications,
            .optimisation = setup.optimisation};
  }
  if (task == Task::FollowOverTime) {
    return {.sweeps = setup.sweeps,
            .replications = setup.replications,
            .scenarios = setup.scenarios,
            .overTime = setup.overTime};
  }
  setup.overTime.clear();
  setup.optimisation = {};
  return setup;
}

Design Design::of(const model::Experiment& saved, Task task) {
  const model::Experiment part = partFor(task, saved);
  Design design{.responses = part.responses,
                .replications = countOf(part.replications, defaultReplications),
                .setup = {.warmup = part.warmup},
                .precision = readPrecision(part.precision),
                .mostReplications = countOf(part.maxReplications, defaultMostReplications),
                .overTime = part.overTime};
  if (!part.scenarios.empty()) {
    design.sweeps.push_back(sweepOf(part.scenarios));
  }
  std::ranges::transform(part.sweeps, std::back_inserter(design.sweeps), readSweep);
  if (task == Task::FollowOverTime && part.overTime.empty()) {
    throw std::invalid_argument("name what to follow over time, such as /station.waiting");
  }
  if (task == Task::Optimise) {
    if (part.optimisation.factors.empty()) {
      throw std::invalid_argument("an optimisation needs a factor to vary, such as servers=1..12");
    }
    std::ranges::transform(part.optimisation.factors, std::back_inserter(design.sweeps), readFactor);
    design.goal.emplace(part.optimisation, design.responses);
    design.replications = countOf(part.optimisation.replications, defaultFreshReplications);
    design.points.emplace();
  }
  return design;
}

void Design::runWith(RunSetup given) {
  if (!given.warmup) {
    given.warmup = setup.warmup;
  }
  setup = std::move(given);
}

void Design::dropSweepsThatAreSet() {
  std::erase_if(sweeps, [this](const Sweep& sweep) {
    return std::ranges::count(setup.build.overrides, sweep.name, &model::Parameter::name) > 0;
  });
}

void putInWaves(std::span<Run> runs) {
  // Each wave builds every scenario again, so they are few: they end at 4, 16, 64 and so on.
  std::ranges::stable_sort(runs, {}, [](const Run& run) { return (std::bit_width(run.replication / 4) + 1) / 2; });
}

void Design::check() const {
  if (responses.empty() && overTime.empty()) {
    throw std::invalid_argument("an experiment needs a response, such as /station.waiting:mean");
  }
  std::set<std::string_view> names;
  for (const std::string& response : responses) {
    const model::ResponseText parts(response);
    if (parts.formula.empty() && parts.statistic.empty()) {
      throw std::invalid_argument("the response '" + response + "' names no statistic, as in /station.waiting:mean");
    }
    if (const auto address = model::Address::parse(parts.address);
        parts.formula.empty() && !(address && address->name.empty())) {
      trace::Statistic::parse(parts.statistic);
    }
    if (const std::string_view name = parts.name.empty() ? std::string_view(response) : parts.name;
        !names.insert(name).second) {
      throw std::invalid_argument("the response '" + std::string(name) + "' is named twice");
    }
    if (parts.name == "replication" || parts.name == "error") {
      throw std::invalid_argument("a response cannot be named '" + std::string(parts.name) +
                                  "', as a column of the runs is");
    }
  }
  if (!overTime.empty() && !precision.empty()) {
    throw std::invalid_argument("a course over time takes a number of replications, and no precision");
  }
  checkRuns();
}

void Design::checkRuns() const {
  if (replications == 0) {
    throw std::invalid_argument("an experiment needs at least one replication");
  }
  if (const double warmup = setup.warmup.value_or(0); !(warmup >= 0) || std::isinf(warmup)) {
    throw std::invalid_argument("the warm-up must be a time of 0 or more, not " + toText(warmup));
  }
  std::set<std::string> names;
  for (const model::Parameter& fixed : setup.build.overrides) {
    names.insert(fixed.name);
  }
  double combinations = 1;
  for (const Sweep& sweep : sweeps) {
    std::set<std::string> own{sweep.name};
    for (const std::vector<model::Parameter>& bundle : sweep.bundles) {
      std::ranges::transform(bundle, std::inserter(own, own.end()), &model::Parameter::name);
    }
    for (const std::string& name : own) {
      if (!names.insert(name).second) {
        throw std::invalid_argument("'" + name + "' is swept, and so cannot be set or swept again");
      }
    }
    combinations *= static_cast<double>(sweep.values.size());
  }
  const double runs = static_cast<double>(replications) * (goal ? 1 : combinations);
  if (runs > mostRuns) {
    throw std::invalid_argument("the experiment has " + toText(runs) + " runs; the most is " + toText(mostRuns));
  }
  if (constexpr double mostPoints = 1e19; combinations > mostPoints) {
    throw std::invalid_argument("the factors have " + toText(combinations) +
                                " combinations; the most is 1e19. Give some a step, as in 0.5..2:0.05");
  }
  if (mostReplications < 2 || mostReplications > mostRuns / 10) {
    throw std::invalid_argument("the most replications must be from 2 to " + std::to_string(mostRuns / 10));
  }
}

std::size_t Design::pointCount() const {
  std::size_t count = 1;
  for (const Sweep& sweep : sweeps) {
    count *= sweep.values.size();
  }
  return count;
}

std::vector<std::size_t> Design::levelsAt(std::size_t point) const {
  std::vector<std::size_t> result(sweeps.size());
  for (std::size_t index = sweeps.size(); index-- > 0;) {
    result[index] = point % sweeps[index].values.size();
    point /= sweeps[index].values.size();
  }
  return result;
}

std::size_t Design::pointAt(std::span<const std::size_t> levels) const {
  std::size_t point = 0;
  for (std::size_t index = 0; index < sweeps.size(); ++index) {
    point = point * sweeps[index].values.size() + levels[index];
  }
  return point;
}

std::vector<model::Parameter> Design::settingsAt(std::size_t point) const {
  std::vector<model::Parameter> result;
  for (const std::size_t level : levelsAt(point)) {
    const Sweep& sweep = sweeps[result.size()];
    result.push_back({sweep.name, sweep.values[level]});
  }
  return result;
}

std::vector<model::Parameter> Design::overridesAt(std::size_t point) const {
  std::vector<model::Parameter> result;
  for (std::size_t index = 0; const std::size_t level : levelsAt(point)) {
    const Sweep& sweep = sweeps[index++];
    if (sweep.bundles.empty()) {
      result.push_back({sweep.name, sweep.values[level]});
    } else {
      std::ranges::copy(sweep.bundles[level], std::back_inserter(result));
    }
  }
  return result;
}

std::string Design::labelAt(std::size_t point) const {
  std::string text;
  for (const model::Parameter& setting : settingsAt(point)) {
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
  return pointAt(chosen);
}

} // namespace devs::experiment
