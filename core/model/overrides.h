#pragma once

#include "model/definitions.h"

#include <map>

namespace devs::model {

/// The parameters that are set from outside the file, as a tree that follows the components.
struct Overrides {
  /// For the root. Reports those that name nothing. Of two for one parameter, the later counts.
  static Overrides sort(std::span<const Parameter> given, const Definition& root, Faults& faults);

  /// Null if nothing is set at or below the component at that position.
  [[nodiscard]] const Overrides* within(std::size_t component) const;

  std::vector<Parameter> parameters;
  /// Each is named "parameter.field", and replaces that field of a record once `parameters` are set.
  std::vector<Parameter> fields;
  std::map<std::size_t, Overrides> components;
};

/// The one spelling of an override's name: "/.servers" is "servers".
std::string overrideName(std::string_view spelt);

} // namespace devs::model
