#pragma once

#include <devs/value.h>

#include <string>
#include <vector>

namespace devs::experiment {

/// A parameter, and the values that an experiment gives it.
struct Sweep {
  /// As for an override: "servers" or "/station.capacity".
  std::string name;
  std::vector<Value> values;
};

/// Reads "NAME=V1,V2,…", where an item may be a range, "2..5" or "0..1:0.25", and a text may be in JSON's quotes.
/// Throws std::invalid_argument.
Sweep readSweep(std::string_view text);
/// The item that `readSweep` takes for `value`.
std::string spellSweptValue(const Value& value);

} // namespace devs::experiment
