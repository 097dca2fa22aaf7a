#pragma once

#include "model/definitions.h"

namespace devs::model {

/// A parameter that is set from outside the file.
struct Override {
  struct Step {
    /// Its position in the type that lists it.
    std::size_t component;
    IndexedName name;
  };

  std::string address;
  std::vector<Step> steps;
  /// One that `isField` is named "parameter.field", and replaces that field of a record once the others are set.
  Parameter parameter;
  bool isField;
  /// Whether its indices have fitted a member.
  mutable bool isUsed = false;
};

/// Reports those that name nothing.
std::vector<Override> readOverrides(std::span<const Parameter> given, const Definition& root, Faults& faults);

/// The overrides at or below one component. They must outlive it.
class Overrides {
public:
  Overrides() = default;
  /// For the root.
  explicit Overrides(std::span<const Override> all);

  [[nodiscard]] bool empty() const { return all_.empty(); }
  [[nodiscard]] Overrides within(std::size_t component, std::span<const std::uint32_t> indices) const;
  [[nodiscard]] bool tellsMembersApart(std::size_t component) const;
  /// Those of the component itself, with the fields last. Of two for one parameter, the later counts.
  [[nodiscard]] std::vector<const Override*> own() const;

private:
  std::vector<const Override*> all_;
  std::size_t depth_ = 0;
};

/// The record with the field that `setting` names replaced. Throws std::invalid_argument if it has no such field.
Value withField(const Value& record, const Parameter& setting, const Value& value);

} // namespace devs::model
