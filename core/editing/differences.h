#pragma once

#include "model/model.h"

/// How two versions differ, in a short line for each thing. Layout and descriptions do not count.
namespace devs {

/// Such as "seed: 1 → 2" and "Shop › till: service: 3 → 4".
std::vector<std::string> describeDifferences(const model::Model& before, const model::Model& after);
/// Ports, parameters, confluence, clock, components and couplings. Of a script it says only that it has changed.
std::vector<std::string> describeDifferences(const model::Type& before, const model::Type& after);
std::vector<std::string> describeDifferences(const std::vector<model::Parameter>& before,
                                             const std::vector<model::Parameter>& after);

struct LineChange {
  enum class Kind : std::uint8_t { Same, Removed, Added };

  Kind kind;
  std::string text;

  bool operator==(const LineChange&) const = default;
};
/// Every line of both texts, with as many in common as can be.
std::vector<LineChange> compareLines(const std::string& before, const std::string& after);

} // namespace devs
