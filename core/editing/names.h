#pragma once

#include "model/model.h"

#include <unordered_map>
#include <unordered_set>

namespace devs {

/// Hands out valid names that nothing else has, in constant time each: "station", then "station2".
class FreshNames {
public:
  /// The `stream` of a component counts as taken too, or a new one of that name would repeat its random draws.
  static FreshNames forComponents(const model::Type& owner);
  static FreshNames forTypes(const model::Model& model);
  /// Avoids the type's inputs, outputs and parameters alike.
  static FreshNames forPorts(const model::Type& type);

  void reserve(std::string name) { taken_.insert(std::move(name)); }
  [[nodiscard]] bool isTaken(const std::string& name) const { return taken_.contains(name); }
  std::string take(std::string wanted);

private:
  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, unsigned long> nextNumber_;
};

/// "SampleHold" for "signal.SampleHold", and "Box" for the library's "/Box".
std::string_view bareTypeName(std::string_view type);
/// A fresh name for a new component of a type: "sample_hold" for "signal.SampleHold".
std::string freshComponentName(const model::Type& owner, std::string_view type);

} // namespace devs
