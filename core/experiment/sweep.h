#pragma once

#include "model/model.h"

#include <string>
#include <vector>

namespace devs::experiment {

/// A parameter, and the values that an experiment gives it.
struct Sweep {
  /// As for an override: "servers" or "/station.capacity".
  std::string name;
  std::vector<Value> values;
  /// For named scenarios, whose names the values are: what each sets.
  std::vector<std::vector<model::Parameter>> bundles{};
};

/// Reads "NAME=V1,V2,…", where an item may be a range, "2..5" or "0..1:0.25", and a text may be in JSON's quotes.
/// Throws std::invalid_argument.
Sweep readSweep(std::string_view text);
/// The same, but "0.5..2.0" stands for any real between, in a thousand steps or more.
Sweep readFactor(std::string_view text);
/// Reads "NAME: SETTING, SETTING, …".
model::Scenario readScenario(std::string_view text);
Sweep sweepOf(const std::vector<model::Scenario>& scenarios);
/// The item that `readSweep` takes for `value`.
std::string formatSweptValue(const Value& value);

} // namespace devs::experiment
