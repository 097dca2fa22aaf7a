#include "experiment/sweep.h"

#include "model/address.h"
#include "model/json.h"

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
  if (quoted || depth != 0) {
    throw std::invalid_argument("a bracket or quote lacks its partner in the swept values " + std::string(text));
  }
  items.push_back(withoutPadding(text.substr(start)));
  return items;
}

bool looksLikeRange(std::string_view item) {
  return item.find_first_not_of("0123456789+-eE.: ") == std::string_view::npos &&
         (item.find("..") != std::string_view::npos || item.find(':') != std::string_view::npos);
}

void appendRange(std::vector<Value>& values, std::string_view item) {
  const auto reject = [&](const std::string& reason) {
    return std::invalid_argument("the range '" + std::string(item) + "' " + reason);
  };
  const auto number = [&](std::string_view text) {
    Value value = model::readCell(withoutPadding(text));
    if (!value.isNumber() || !std::isfinite(value.number()) || text.starts_with('.')) {
      throw reject("must be written FROM..TO or FROM..TO:STEP");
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
      throw reject("has too many decimals");
    }
  }
  const double first = std::round(from.number() * scale);
  const double stride = std::round(step.number() * scale);
  const double steps = (std::round(to.number() * scale) - first) / stride;
  if (std::max(std::abs(first), std::abs(to.number() * scale)) > 1e15) {
    throw reject("needs more than 15 digits");
  }
  if (stride == 0 || steps < 0) {
    throw reject("needs a step that leads from its start to its end");
  }
  if (colon == item.size() && steps != std::floor(steps)) {
    throw reject("does not reach its end in steps of 1, so give a step: FROM..TO:STEP");
  }
  if (steps + static_cast<double>(values.size()) >= mostValues) {
    throw reject("makes more than " + std::to_string(mostValues) + " values");
  }
  for (std::int64_t index = 0; static_cast<double>(index) <= steps; ++index) {
    const Value value = (first + static_cast<double>(index) * stride) / scale;
    // As the tables spell it, so that a row's values reproduce its run.
    values.push_back(value.number() == std::trunc(value.number()) ? Value(value.integer()) : value);
  }
}

Value readItem(std::string_view item) {
  if (item.find_first_of("\"[{") != 0) {
    return model::readCell(item);
  }
  const std::optional<Value> value = model::readJsonValue(item);
  if (!value) {
    throw std::invalid_argument("the swept value '" + std::string(item) +
                                R"(' is not valid JSON, such as [1, 2.5], {"size": 3} or "a text")");
  }
  return *value;
}

} // namespace

Sweep readSweep(std::string_view text) {
  const auto [address, values] = model::splitSetting(withoutPadding(text));
  Sweep sweep{model::overrideName(withoutPadding(address)), {}};
  if (!values || sweep.name.empty()) {
    throw std::invalid_argument("the sweep '" + std::string(text) + "' must be written NAME=V1,V2,…");
  }
  for (const std::string_view item : splitItems(*values)) {
    if (item.empty()) {
      throw std::invalid_argument("the sweep of '" + sweep.name + "' lacks a value");
    }
    if (looksLikeRange(item)) {
      appendRange(sweep.values, item);
    } else {
      sweep.values.push_back(readItem(item));
    }
  }
  std::set<std::string> seen;
  for (const Value& value : sweep.values) {
    if (!seen.insert(toJson(value)).second) {
      throw std::invalid_argument("the sweep of '" + sweep.name + "' has " + toText(value) +
                                  " twice. Commas part values, and decimals take a point");
    }
  }
  return sweep;
}

Sweep readFactor(std::string_view text) {
  const auto [address, written] = model::splitSetting(withoutPadding(text));
  const std::string_view range = withoutPadding(written.value_or(""));
  const std::size_t dots = range.find("..");
  if (dots == std::string_view::npos || !looksLikeRange(range) || range.find(':') != std::string_view::npos ||
      std::ranges::count(range, '.') == 2) {
    return readSweep(text);
  }
  const Value from = model::readCell(withoutPadding(range.substr(0, dots)));
  const Value to = model::readCell(withoutPadding(range.substr(dots + 2)));
  if (!from.isNumber() || !to.isNumber() || !(to.number() > from.number()) || std::isinf(to.number() - from.number())) {
    throw std::invalid_argument("the range '" + std::string(range) + "' must lead from a number to a higher one");
  }
  const int exponent = static_cast<int>(std::floor(std::log10(to.number() - from.number()))) - 3;
  Sweep sweep = readSweep(std::string(address) + '=' + std::string(range) + ":1e" + std::to_string(exponent));
  if (sweep.values.back().number() < to.number()) {
    sweep.values.push_back(to);
  }
  return sweep;
}

model::Scenario readScenario(std::string_view text) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  model::Scenario scenario{.name = std::string(withoutPadding(text.substr(0, colon)))};
  const std::string_view rest = withoutPadding(text.substr(std::min(colon + 1, text.size())));
  const auto reject = [&] {
    return std::invalid_argument("the scenario '" + std::string(text) +
                                 "' must be written as 'lean: servers=2, gap=5'");
  };
  if (scenario.name.find('=') != std::string::npos) {
    throw reject();
  }
  for (const std::string_view item : rest.empty() ? std::vector<std::string_view>() : splitItems(rest)) {
    const auto [address, value] = model::splitSetting(item);
    if (!value || withoutPadding(*value).empty()) {
      throw reject();
    }
    scenario.settings.push_back({std::string(withoutPadding(address)), readItem(withoutPadding(*value))});
  }
  return scenario;
}

Sweep sweepOf(const std::vector<model::Scenario>& scenarios) {
  Sweep sweep{"scenario", {}};
  std::set<std::string_view> names;
  for (const model::Scenario& scenario : scenarios) {
    if (scenario.name.empty() || !names.insert(scenario.name).second) {
      throw std::invalid_argument(scenario.name.empty() ? "a scenario has no name"
                                                        : "two scenarios are named '" + scenario.name + "'");
    }
    sweep.values.emplace_back(scenario.name);
    for (model::Parameter& setting : sweep.bundles.emplace_back(scenario.settings)) {
      setting.name = model::overrideName(setting.name);
    }
  }
  return sweep;
}

std::string formatSweptValue(const Value& value) {
  std::string plain = toText(value);
  try {
    if (readSweep("name=" + plain).values == std::vector{value}) {
      return plain;
    }
  } catch (const std::invalid_argument&) { // NOLINT(bugprone-empty-catch): quotes keep any text whole
  }
  return toJson(value);
}

} // namespace devs::experiment
