#pragma once

#include "model/build.h"
#include "model/check_file.h"
#include "model/overrides.h"
#include "model/shape.h"

#include <set>

namespace devs::model {

/// A type with values for its parameters. Coupled components with the same type and values share one, so a
/// model of a million atomics from nested types may have a dozen.
struct Instance {
  const Shape* shape = nullptr;
  /// Those that were given; the rest keep their defaults.
  std::vector<Field> parameters{};
  /// For each component of a coupled type; null where its type is unknown.
  std::vector<const Instance*> parts{};
};

/// A model with every expression evaluated and every name looked up: all of its faults, or if it has no errors,
/// all that is needed to build it. The model must outlive it.
class Plan {
public:
  Plan(const Model& model, const Library& library, const BuildOptions& options);

  [[nodiscard]] std::vector<Fault> faults() const { return faults_.inFileOrder(); }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// Only for a model with no errors.
  [[nodiscard]] const Instance& root() const { return *firstOfType_[definitions_.root()->number]; }
  [[nodiscard]] std::unordered_map<Id, std::shared_ptr<const Ports>> ports() const;

private:
  /// A coupled instance whose components are being resolved, in order.
  struct Level {
    const Definition* type;
    Instance* instance;
    std::vector<Field> scope;
    const Overrides* overrides;
  };

  void unfold(const Definition& top, const Overrides* overrides);
  Instance& open(const Definition& type, std::vector<Field> given, const Overrides* overrides);
  void resolveNextComponent();
  void close();
  std::vector<Field> evaluate(const Definition& type, std::span<const Parameter> written, const Overrides* overrides);
  Value evaluate(const Definition& type, const Parameter& parameter, bool isOverride);
  void setField(const Definition& type, const Parameter& setting, std::vector<Field>& given);
  const Instance& atomic(const Definition& type, std::vector<Field> given);
  const Shape& nativeShape(const Definition& type, std::span<const Field> given);
  const Shape& shapeOf(const Definition& type, Ports ports, bool guessed);
  [[nodiscard]] const Component& current() const;
  void refuseValue(const std::string& parameter, const std::string& message, bool isOverride);

  Faults faults_;
  Settings settings_;
  Definitions definitions_;

  std::vector<Level> levels_;
  /// Whether coupled components are entered. If not, each stands for the first instance of its type.
  bool descend_ = false;
  std::deque<Instance> instances_;
  std::unordered_map<std::string, const Instance*> coupledByKey_;
  std::vector<const Instance*> firstOfType_;
  /// For each atomic type, its latest key and instance. A table of all would cost more than it saves.
  std::vector<std::pair<std::string, const Instance*>> latestAtomic_;
  std::map<std::tuple<const Definition*, Ports, bool>, Shape> shapeByPorts_;
  std::map<std::pair<const Definition*, std::vector<const Shape*>>, Shape> shapeByParts_;
  /// Each is reported for the first instance only, and an expression that failed is not tried again.
  std::unordered_set<const Parameter*> failed_;
  std::set<std::pair<const Component*, std::string>> refused_;
};

} // namespace devs::model
