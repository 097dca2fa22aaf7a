#pragma once

#include "model/faults.h"
#include "model/name_index.h"
#include "script/expression.h"

#include <deque>
#include <span>

namespace devs::model {

/// What a component unfolds to. In doubles, which are exact at the limits and cannot wrap around above them.
struct Size {
  void add(const Size& other, double times = 1);
  /// The limit that it passes, in words. Empty if there is none.
  [[nodiscard]] std::string excess() const;

  double atomics = 0;
  double coupled = 0;
  double couplings = 0;
};

/// A type of the file or of a plugin, with its names looked up and its defaults evaluated.
struct Definition {
  std::uint32_t number = 0;
  std::string name{};
  /// Null for a plugin's type.
  const Type* source = nullptr;
  /// Null for a coupled type, and for a script that is at fault.
  AtomicTypePtr atomic{};
  /// In declared order. One whose default is at fault has no value.
  std::vector<Field> defaults{};
  NameIndex parameters{};
  /// The type of each component; null where it is unknown.
  std::vector<const Definition*> parts{};
  NameIndex components{};
  bool hasArrays = false;
  /// Those that a member of an array could be mistaken for.
  std::vector<const Component*> withIndicesInName{};

  [[nodiscard]] bool isCoupled() const { return source != nullptr && source->isCoupled(); }
};

/// The types that a model uses. Making it reports every fault that does not depend on parameter values or ports.
class Definitions {
public:
  Definitions(const Model& model, const Library& library, const script::Limits& limits, Faults& faults);

  /// Null if the root is at fault.
  [[nodiscard]] const Definition* root() const { return root_; }
  /// The file's types, each after those that it contains.
  [[nodiscard]] const std::vector<const Definition*>& innermostFirst() const { return innermostFirst_; }
  /// Whether the root unfolds to a network within the limits, if each array has one member.
  [[nodiscard]] bool canUnfold() const { return canUnfold_; }
  [[nodiscard]] std::size_t size() const { return definitions_.size(); }

  /// The value of a parameter as it is given. Throws std::exception, with a reason that follows its name.
  Value evaluate(const Value& given, std::span<const Field> scope);

private:
  void define(Definition& definition);
  void link(Definition& definition);
  void checkComponent(const Type& type, const Component& component, const Definition& part);
  const Definition* find(const std::string& name);
  std::string whyUnknown(const std::string& name);
  void findRoot();
  bool orderTypes();
  bool checkSize();

  const Model& model_;
  const Library& library_;
  script::Limits limits_;
  Faults& faults_;
  std::optional<script::Evaluator> evaluator_;
  std::deque<Definition> definitions_;
  NameIndex byName_;
  std::vector<std::string_view> typeNames_;
  const Definition* root_ = nullptr;
  std::vector<const Definition*> innermostFirst_;
  bool canUnfold_ = false;
};

/// "a → b → a", shortened in the middle if it is long.
std::string formatCycle(const std::vector<std::string_view>& names);

} // namespace devs::model
