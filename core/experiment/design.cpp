#include "experiment/design.h"

#include "model/json.h"
#include "trace/statistics.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace devs::experiment {

namespace {

constexpr std::size_t mostValues = 100'000;

std::string_view withoutPadding(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Splits at the commas that are outside any brackets and quotes.
std::vector<std::string_view> splitItems(std::string_view text) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quoted) {
      quoted = letter != '"';
      at += letter == '\\' ? 1 : 0;
    } else if (letter == '"') {
      quoted = true;
    } else if (letter == '[' || letter == '{' || letter == '(') {
      ++depth;
    } else if (letter == ']' || letter == '}' || letter == ')') {
      --depth;
    } else if (letter == ',' && depth == 0) {
      items.push_back(withoutPadding(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  items.push_back(withoutPadding(text.substr(start)));
  return items;
}

bool looksLikeRange(std::string_view item) {
  return item.find_first_not_of("0123456789+-eE.: ") == std::string_view::npos &&
         (item.find("..") != std::string_view::npos || item.find(':') != std::string_view::npos);
}

void appendRange(std::vector<Value>& values, std::string_view item) {
  const auto refuse = [&](const std::string& reason) {
    return std::invalid_argument("the range '" + std::string(item) + "' " + reason);
  };
  const auto number = [&](std::string_view text) {
    Value value = model::readCell(withoutPadding(text));
    if (!value.isNumber() || !std::isfinite(value.number()) || text.starts_with('.')) {
      throw refuse("must be written FROM..TO or FROM..TO:STEP");
    }
    return value;
  };
  const std::size_t colon = std::min(item.find(':'), item.size());
  const std::size_t dots = std::min(item.find(".."), colon);
  const Value from = number(item.substr(0, dots));
  const Value to = number(item.substr(0, colon).substr(std::min(dots + 2, colon)));
  const Value step = colon < item.size() ? number(item.substr(colon + 1)) : Value(1);

  // Counting in the last decimal place makes the third step of 0.1 the same number as a typed 0.3.
  constexpr double finestScale = 1e22;
  double scale = 1;
  const auto fits = [&](const Value& value) { return std::round(value.number() * scale) / scale == value.number(); };
  while (!(fits(from) && fits(to) && fits(step))) {
    scale *= 10;
    if (scale > finestScale) {
      throw refuse("has too many decimals");
    }
  }
  const double first = std::round(from.number() * scale);
  const double stride = std::round(step.number() * scale);
  const double steps = (std::round(to.number() * scale) - first) / stride;
  if (std::max(std::abs(first), std::abs(to.number() * scale)) > 1e15) {
    throw refuse("needs more than 15 digits");
  }
  if (stride == 0 || steps < 0) {
    throw refuse("needs a step that leads from its start to its end");
  }
  if (steps + static_cast<double>(values.size()) >= mostValues) {
    throw refuse("makes more than " + std::to_string(mostValues) + " values");
  }
  const bool whole = from.kind() == Value::Kind::Integer && step.kind() == Value::Kind::Integer;
  for (std::int64_t index = 0; static_cast<double>(index) <= steps; ++index) {
    const Value value = (first + static_cast<double>(index) * stride) / scale;
    values.push_back(whole ? Value(value.integer()) : value);
  }
}

} // namespace

Sweep readSweep(std::string_view text) {
  const std::size_t equals = text.find('=');
  Sweep sweep{std::string(withoutPadding(text.substr(0, equals))), {}};
  if (equals == std::string_view::npos || sweep.name.empty()) {
    throw std::invalid_argument("the sweep '" + std::string(text) + "' must be written NAME=V1,V2,…");
  }
  for (const std::string_view item : splitItems(text.substr(equals + 1))) {
    if (item.empty()) {
      throw std::invalid_argument("the sweep of '" + sweep.name + "' lacks a value");
    }
    if (looksLikeRange(item)) {
      appendRange(sweep.values, item);
    } else {
      sweep.values.push_back(model::readCell(item));
    }
  }
  return sweep;
}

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
