#include "editing/rename.h"

#include "editing/diagram_edits.h"
#include "editing/lua_text.h"
#include "editing/pool_names.h"
#include "editing/references.h"
#include "editing/types.h"
#include "model/modules.h"
#include "model/response_text.h"

#include <algorithm>
#include <unordered_set>

namespace devs {

namespace {

void requireFree(const std::string& name, bool isTaken, const std::string& what) {
  if (!model::isName(name)) {
    throw EditError(name.empty() ? "A name cannot be empty." : "A name cannot hold '/' or '.'.");
  }
  if (isTaken) {
    throw EditError("There is already " + what + " named '" + name + "'.");
  }
}

bool hasPort(const model::Type& type, Side side, const std::string& name) {
  return std::ranges::count(type.portNames(side), name) > 0;
}

std::ptrdiff_t positionOf(const model::Type& type, Side side, const std::string& name) {
  const std::vector<std::string> names = type.portNames(side);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw EditError("The type '" + type.name + "' has no port or parameter '" + name + "'.");
  }
  return found - names.begin();
}

/// Calls `change` with the list of inputs, outputs or parameters.
void changeList(model::Type& type, Side side, const auto& change) {
  if (side == Side::Parameter) {
    change(type.parameters);
  } else {
    change(side == Side::Input ? type.inputs : type.outputs);
  }
}

/// Whether no wire ends at what has changed. A script's inputs and parameters are both ends of wires.
bool wiresStay(const model::Type& type, Side side, const std::string& name) {
  if (side == Side::Output) {
    return false;
  }
  if (type.isCoupled()) {
    return side == Side::Parameter;
  }
  return hasPort(type, side == Side::Input ? Side::Parameter : Side::Input, name);
}

/// Carries a port's new name, or its removal, to all that names it. The type's own list is already changed.
class PortChange {
public:
  PortChange(model::Model& model, model::Type& type, Side side, std::string from, std::optional<std::string> to)
      : model_(model), type_(type), side_(side), from_(std::move(from)), to_(std::move(to)),
        wiresStay_(wiresStay(type, side, from_)) {}

  Notices apply() {
    if (hasPort(type_, side_, from_)) {
      return {}; // It had a twin, which keeps all.
    }
    notices_ = editReferences(
        model_, [&](Reference& reference) { return !pointsHere(reference) || follow(reference.address.name); });
    for (model::Type& owner : model_.types) {
      followWithin(owner);
    }
    if (side_ == Side::Parameter) {
      followResponses();
      followGoal();
      followExpressions();
    }
    followTests();
    followDiagram();
    followAll(type_.terminals, [&](model::Terminal& terminal) {
      return terminal.side == side_ && terminal.port == from_ ? &terminal.port : nullptr;
    });
    for (const int line : linesMentioning(type_.script.value_or(""), from_, side_ == Side::Parameter)) {
      notices_.push_back("Line " + std::to_string(line) + " of the script of '" + type_.name + "' still uses '" +
                         from_ + "'.");
    }
    return notices_;
  }

private:
  bool follow(std::string& name) const {
    name = to_.value_or(name);
    return to_.has_value();
  }

  /// `mention` gives the name within an item that means this port, or null.
  template <class Item> void followAll(std::vector<Item>& items, const auto& mention) const {
    if (!to_) {
      std::erase_if(items, [&](Item& item) { return mention(item) != nullptr; });
    }
    for (Item& item : items) {
      if (std::string* name = mention(item)) {
        follow(*name);
      }
    }
  }

  [[nodiscard]] bool pointsHere(const Reference& reference) const {
    if (reference.types.back() != &type_ || reference.address.name != from_) {
      return false;
    }
    if (reference.use == Reference::Use::Sweep) {
      return side_ == Side::Parameter;
    }
    if (side_ == Side::Output) {
      return reference.source.empty() || reference.source == "output";
    }
    return !wiresStay_ &&
           (reference.source == "input" || (reference.source.empty() && !hasPort(type_, Side::Output, from_)));
  }

  void followWithin(model::Type& owner) const {
    std::unordered_set<std::string_view> users;
    for (model::Component& component : owner.components) {
      if (component.type != type_.name) {
        continue;
      }
      users.insert(component.name);
      for (std::vector<model::Parameter>* list : {&component.parameters, &component.members}) {
        followAll(*list, [&](model::Parameter& parameter) {
          return side_ == Side::Parameter && parameter.name == from_ ? &parameter.name : nullptr;
        });
      }
    }
    if (wiresStay_) {
      return;
    }
    const bool isOutput = side_ == Side::Output;
    followAll(owner.couplings, [&](model::Coupling& coupling) {
      model::End& end = isOutput ? coupling.from : coupling.to;
      return end.port == from_ && !end.component.empty() && users.contains(end.component) ? &end.port : nullptr;
    });
    followAll(owner.couplings, [&](model::Coupling& coupling) {
      model::End& end = isOutput ? coupling.to : coupling.from;
      return &owner == &type_ && end.port == from_ && end.component.empty() ? &end.port : nullptr;
    });
  }

  /// A test of a port that is gone stays, and fails.
  void followTests() const {
    for (model::Test& test : to_ ? std::span(model_.tests) : std::span<model::Test>()) {
      if ((test.type.empty() ? model_.root : test.type) != type_.name) {
        continue;
      }
      followAll(test.parameters, [&](model::Parameter& given) {
        return side_ == Side::Parameter && given.name == from_ ? &given.name : nullptr;
      });
      Value& rows = side_ == Side::Output ? test.expect : test.input;
      if (rows.isList() && !wiresStay_) {
        std::vector<Value> renamed(rows.items().size());
        std::ranges::transform(rows.items(), renamed.begin(), [&](const Value& row) { return withPortFollowed(row); });
        rows = Value::list(std::move(renamed));
      }
    }
  }

  [[nodiscard]] Value withPortFollowed(const Value& row) const {
    if (!row.isList() || row.items().size() < 2 || row.items()[1] != Value(from_)) {
      return row;
    }
    std::vector<Value> cells(row.items().begin(), row.items().end());
    cells[1] = *to_;
    return Value::list(std::move(cells));
  }

  /// An arrow on a port that is gone stays, and is marked.
  void followDiagram() {
    if (to_ && side_ == Side::Parameter) {
      renameInSnippets(type_, "p", from_, *to_);
    }
    for (model::Arrow& arrow : to_&& type_.diagram ? std::span(type_.diagram->arrows) : std::span<model::Arrow>()) {
      arrow.input = side_ == Side::Input && arrow.input == from_ ? *to_ : arrow.input;
    }
    for (model::Arrow& arrow : type_.diagram ? std::span(type_.diagram->arrows) : std::span<model::Arrow>()) {
      followAll(arrow.outputs, [&](model::Parameter& output) {
        return side_ == Side::Output && output.name == from_ ? &output.name : nullptr;
      });
    }
  }

  void followResponses() {
    for (std::string& response :
         type_.name == model_.root ? std::span(model_.experiment.responses) : std::span<std::string>()) {
      const model::ResponseText parts(response);
      if (parts.name == from_) {
        return; // It hides the parameter from those that follow.
      }
      const std::string_view part = parts.formula.empty() ? parts.condition : parts.formula;
      const std::string sign = parts.formula.empty() ? "" : "=";
      const Value written = sign + std::string(part);
      if (std::ranges::count(variablesOf(written), from_) == 0) {
        continue;
      }
      if (to_ && isVariableName(*to_)) {
        const std::string renamed = substitute(written, {{from_, '=' + *to_}}).text().substr(sign.size());
        response.replace(static_cast<std::size_t>(part.data() - response.data()), part.size(), renamed);
      } else {
        notices_.push_back("The response '" + response + "' still uses '" + from_ + "'.");
      }
    }
  }

  void followGoal() {
    model::Optimisation& goal = model_.experiment.optimisation;
    const auto isHidden = [&](const std::string& response) { return model::ResponseText(response).name == from_; };
    if (type_.name != model_.root || !to_ || !isVariableName(*to_) ||
        std::ranges::any_of(model_.experiment.responses, isHidden)) {
      return;
    }
    const auto follow = [&](std::string& text) {
      if (!text.empty() && !text.starts_with('/')) {
        text = substitute('=' + text, {{from_, '=' + *to_}}).text().substr(1);
      }
    };
    follow(goal.minimise);
    follow(goal.maximise);
    std::ranges::for_each(goal.constraints, follow);
  }

  void followExpressions() {
    forEachExpression(type_, [&](Value& value, const std::string& what, std::span<const std::string_view> hidden) {
      const std::vector<std::string> variables = variablesOf(value);
      if (std::ranges::count(variables, from_) == 0 || std::ranges::count(hidden, from_) > 0) {
        return;
      }
      if (to_ && isVariableName(*to_) && std::ranges::count(variables, *to_) + std::ranges::count(hidden, *to_) == 0) {
        value = substitute(value, {{from_, '=' + *to_}});
      } else {
        notices_.push_back("The expression for " + what + " still uses '" + from_ + "'.");
      }
    });
  }

  model::Model& model_;
  model::Type& type_;
  Side side_;
  std::string from_;
  std::optional<std::string> to_;
  bool wiresStay_;
  Notices notices_;
};

} // namespace

void renameComponent(model::Model& model, const std::string& owner, model::Id component, const std::string& name) {
  model::Type& type = typeNamed(model, owner);
  model::Component& renamed = componentWithId(type, component);
  const std::string old = renamed.name;
  if (name == old) {
    return;
  }
  const auto countNamed = [&](const std::string& text) {
    return std::ranges::count(type.components, text, &model::Component::name);
  };
  requireFree(name, countNamed(name) > 0, "a component");

  if (!old.empty() && countNamed(old) == 1) { // Otherwise what bears the old name means something else too.
    followPoolName(model, type, old, name);
    editReferences(model, [&](Reference& reference) {
      if (const auto step = reference.stepAt(type, old)) {
        renameStep(reference.address.steps[*step], old, name);
      }
      return true;
    });
    for (model::Coupling& coupling : type.couplings) {
      for (model::End* end : {&coupling.from, &coupling.to}) {
        if (end->component == old) {
          end->component = name;
        }
      }
    }
    for (const model::Component& sibling : type.components) {
      if (model::Type* caller = model.findType(sibling.type); caller != nullptr && caller->script) {
        caller->script = renameInStructureCalls(*caller->script, old, name);
      }
    }
    const std::string stream = renamed.stream.value_or(old);
    renamed.stream = stream == name ? std::nullopt : std::optional(stream);
  }
  renamed.name = name;
}

void renameType(model::Model& model, const std::string& type, const std::string& name) {
  model::Type& renamed = typeNamed(model, type);
  if (name == type) {
    return;
  }
  requireFree(name, model.findType(name) != nullptr, "a type");
  if (renamed.isModule() && !isVariableName(name)) {
    throw EditError("A module's name is one word of letters, digits and '_'.");
  }
  const std::string old = std::exchange(renamed.name, name); // `type` may be one of the names that change.
  for (model::Type& owner : model.types) {
    for (model::Component& component : owner.components) {
      if (component.type == old) {
        component.type = name;
      }
    }
  }
  for (model::Type& user : renamed.isModule() ? std::span(model.types) : std::span<model::Type>()) {
    model::renameModuleIn(user, old, name);
  }
  for (model::Test& test : model.tests) {
    test.type = test.type == old ? name : test.type;
  }
  if (model.root == old) {
    model.root = name;
  }
}

Notices renamePort(model::Model& model, const std::string& type, Side side, const std::string& from,
                   const std::string& to) {
  model::Type& owner = typeNamed(model, type);
  const auto position = static_cast<std::size_t>(positionOf(owner, side, from));
  if (from == to) {
    return {};
  }
  for (const auto& [rival, what] : {std::pair{Side::Input, "an input"}, std::pair{Side::Output, "an output"},
                                    std::pair{Side::Parameter, "a parameter"}}) {
    const bool sharesNames = rival == side || (!owner.isCoupled() && rival != Side::Output && side != Side::Output);
    requireFree(to, sharesNames && hasPort(owner, rival, to), what);
  }
  PortChange change(model, owner, side, from, to);
  if (side == Side::Parameter) {
    owner.parameters[position].name = to;
  } else {
    std::vector<std::string>& ports = side == Side::Input ? owner.inputs : owner.outputs;
    ports[position] = to;
  }
  return change.apply();
}

Notices removePort(model::Model& model, const std::string& type, Side side, const std::string& name) {
  model::Type& owner = typeNamed(model, type);
  const std::ptrdiff_t position = positionOf(owner, side, name);
  PortChange change(model, owner, side, name, std::nullopt);
  changeList(owner, side, [&](auto& list) { list.erase(list.begin() + position); });
  return change.apply();
}

void movePort(model::Type& type, Side side, const std::string& name, std::size_t position) {
  const std::ptrdiff_t from = positionOf(type, side, name);
  changeList(type, side, [&](auto& list) {
    auto moved = std::move(list[static_cast<std::size_t>(from)]);
    list.erase(list.begin() + from);
    list.insert(list.begin() + static_cast<std::ptrdiff_t>(std::min(position, list.size())), std::move(moved));
  });
}

} // namespace devs
