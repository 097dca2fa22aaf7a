#pragma once

#include "session/setup.h"

namespace devs::experiment {

/// One number that each run gives. A response of an array's members, or by group, becomes several.
struct Column {
  std::string heading;
  /// What `trace::resolveResponse` takes, or else the Lua that computes it.
  std::string measure{};
  std::string formula{};
  /// By which later formulas know it and, if it is one of several, its key in the table of that name.
  std::string name{};
  Value key{};
};

struct Columns {
  /// `corners` are the first and the last scenario, or those of them that can be built. Groups that a response does not
  /// list are found in trial runs of those. Throws std::invalid_argument.
  Columns(std::span<const std::string> responses, const std::function<std::vector<PreparedRun>()>& corners);
  Columns() = default;

  std::vector<Column> all;
  /// For each response whose groups were found by trial, its heading and a count of what falls in none of them.
  std::vector<Column> strays;
};

/// The measure with the scenario's values for `p.name`.
std::string boundMeasure(const Column& column, const PreparedRun& run);

/// Fills in the values of the formulas, each from the root's parameters and the named columns before it. One that reads
/// a nan is nan. Returns why any have failed.
std::string computeFormulas(std::span<const Column> columns, std::span<const Field> parameters,
                            const script::Limits& limits, std::span<double> values);

} // namespace devs::experiment
