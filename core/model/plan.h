#pragma once

#include "model/binding.h"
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
  /// Of an atomic, those that were given; the rest keep their defaults. Of a coupled one, all.
  std::vector<Field> parameters{};
  Size size{.atomics = 1};

  struct Inside {
    /// For each member of each component; null where its type is unknown.
    std::vector<const Instance*> parts{};
    /// For each component.
    std::vector<Span> spans{};
    /// What a population needs to make this again with other values: the overrides of each part, and each expression
    /// of a count or a pattern with what it gave.
    std::map<std::size_t, std::vector<const Override*>> overrides{};
    std::vector<std::pair<Value, Value>> structure{};
  };
  /// Null for an atomic.
  std::unique_ptr<Inside> inside{};
};

/// A model with every expression evaluated and every name looked up: all of its faults, or if it has no errors,
/// all that is needed to build it. The model must outlive it.
class Plan {
public:
  Plan(const Model& model, const Library& library, const BuildOptions& options, Consent consent = {});

  [[nodiscard]] std::vector<Fault> faults() const { return faults_.inFileOrder(); }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] double atomicCount() const { return atomicCount_; }
  [[nodiscard]] const script::Limits& limits() const { return limits_; }
  [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
  /// Only for a model with no errors.
  [[nodiscard]] const Instance& root() const { return *firstOfType_[definitions_.root()->number]; }
  /// With no faults.
  [[nodiscard]] Report report() const;

private:
  /// A coupled instance whose components are being resolved, in order.
  struct Level {
    const Definition* type;
    Instance* instance;
    Overrides overrides;
    /// How many of its parts are in its size.
    std::size_t counted = 0;

    /// Of the component at hand.
    Indices indices{};
    std::vector<Field> scope{};
    MemberValues memberValues{};
    bool readsIndices = false;
    /// What its members are unless something is said of one in particular.
    const Instance* usual = nullptr;
  };

  void unfold(const Definition& top, const Overrides& overrides);
  Instance& open(const Definition& type, std::vector<Field> given, const Overrides& overrides);
  void beginComponent();
  void beginArray(const Component& component, Span& span);
  void checkMemberNames(const Component& array, const Span& span);
  void resolveNextPart();
  const Instance* instanceOf(const Definition& type, std::vector<Field> given, const Overrides& overrides);
  /// Adds the parts so far to the instance's size. Past a limit it reports that, and ends the descent.
  bool fitsWith(const Size& more, const Place& place);
  void close();
  std::optional<Value> evaluateStructure(const Value& written, const Place& place, const char* key);
  std::vector<Field> evaluate(const Definition& type, std::span<const Parameter> written, std::span<const Field> own,
                              std::span<const Override* const> overrides);
  Value evaluate(const Parameter& parameter, bool isOverride);
  /// Makes the values that a block is given those that it gets.
  void bind(const Definition& type, std::vector<Field>& given, std::span<const Override* const> overrides);
  void setField(const Definition& type, const Parameter& setting, std::vector<Field>& given);
  [[nodiscard]] std::span<const Field> scope() const;
  const Instance& atomic(const Definition& type, std::vector<Field> given);
  const Shape& nativeShape(const Definition& type, std::span<const Field> given);
  const Shape& shapeOf(const Definition& type, Ports ports, bool guessed);
  [[nodiscard]] const Component& current() const;
  void rejectValue(const std::string& parameter, const std::string& message, bool isOverride);

  Faults faults_;
  script::Limits limits_;
  Settings settings_;
  Surroundings surroundings_;
  Definitions definitions_;

  std::vector<Override> overrides_;
  double atomicCount_ = 0;

  std::vector<Level> levels_;
  bool isTooLarge_ = false;
  /// Whether coupled components are entered. If not, each stands for the first instance of its type.
  bool descend_ = false;
  std::deque<Instance> instances_;
  std::unordered_map<std::string, const Instance*> byKey_;
  std::vector<const Instance*> firstOfType_;
  /// For each atomic type, its latest key and instance. A table of all would cost more than it saves.
  std::vector<std::pair<std::string, const Instance*>> latestAtomic_;
  std::map<std::tuple<const Definition*, Ports, bool>, Shape> shapeByPorts_;
  std::map<std::pair<const Definition*, std::vector<const Shape*>>, Shape> shapeByParts_;
  std::deque<Shape> shapesWithArrays_;
  /// Each is reported for the first instance only, and an expression that failed is not tried again.
  std::unordered_set<const Parameter*> failed_;
  std::set<std::pair<const Component*, std::string>> rejected_;
};

/// The network of a plan whose faults so far are given. Null if those hold an error, or if building adds one.
NetworkPtr buildNetwork(const Plan& plan, std::vector<Fault>& faults);

} // namespace devs::model
