#include "editing/rename.h"

#include "editing/addresses.h"
#include "editing/lua_text.h"
#include "editing/types.h"

#include <algorithm>
#include <unordered_set>

namespace devs::gui {

namespace {

void requireFree(const std::string& name, bool isTaken, const std::string& what) {
  if (!model::isName(name)) {
    throw EditError(name.empty() ? "A name cannot be empty." : "A name cannot hold '/' or '.'.");
  }
  if (isTaken) {
    throw EditError("There is already " + what + " named '" + name + "'.");
  }
}

std::vector<std::string> namesOn(const model::Type& type, Side side) {
  if (side != Side::Parameter) {
    return side == Side::Input ? type.inputs : type.outputs;
  }
  std::vector<std::string> names(type.parameters.size());
  std::ranges::transform(type.parameters, names.begin(), &model::Parameter::name);
  return names;
}

bool hasPort(const model::Type& type, Side side, const std::string& name) {
  return std::ranges::count(namesOn(type, side), name) > 0;
}

std::ptrdiff_t positionOf(const model::Type& type, Side side, const std::string& name) {
  const std::vector<std::string> names = namesOn(type, side);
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

/// Carries a port's new name, or its removal, to all that names it. The type's own list is already changed.
class PortChange {
public:
  PortChange(model::Model& model, model::Type& type, Side side, std::string from, std::optional<std::string> to)
      : model_(model), type_(type), side_(side), from_(std::move(from)), to_(std::move(to)),
        // A script's inputs and parameters are both ends of wires.
        wiresStay_(side != Side::Output &&
                   (type.script ? hasPort(type, side == Side::Input ? Side::Parameter : Side::Input, from_)
                                : side == Side::Parameter)) {}

  Notices apply() {
    if (hasPort(type_, side_, from_)) {
      return {}; // It had a twin, which keeps all.
    }
    notices_ = editAddresses(model_, [&](Address& address) { return !pointsHere(address) || follow(address.name); });
    for (model::Type& owner : model_.types) {
      followWithin(owner);
    }
    if (side_ == Side::Parameter) {
      followExpressions();
    }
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

  [[nodiscard]] bool pointsHere(const Address& address) const {
    if (address.types.back() != &type_ || address.name != from_) {
      return false;
    }
    if (address.use == Address::Use::Sweep) {
      return side_ == Side::Parameter;
    }
    if (side_ == Side::Output) {
      return address.source.empty() || address.source == "output";
    }
    return !wiresStay_ &&
           (address.source == "input" || (address.source.empty() && !hasPort(type_, Side::Output, from_)));
  }

  void followWithin(model::Type& owner) const {
    std::unordered_set<std::string_view> users;
    for (model::Component& component : owner.components) {
      if (component.type != type_.name) {
        continue;
      }
      users.insert(component.name);
      followAll(component.parameters, [&](model::Parameter& parameter) {
        return side_ == Side::Parameter && parameter.name == from_ ? &parameter.name : nullptr;
      });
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

  void followExpressions() {
    for (model::Component& component : type_.components) {
      for (model::Parameter& parameter : component.parameters) {
        const std::vector<std::string> variables = variablesOf(parameter.value);
        if (std::ranges::count(variables, from_) == 0) {
          continue;
        }
        if (to_ && isLuaName(*to_) && std::ranges::count(variables, *to_) == 0) {
          parameter.value = substitute(parameter.value, {{from_, '=' + *to_}});
        } else {
          notices_.push_back("The expression for '" + parameter.name + "' of '" + component.name + "' still uses '" +
                             from_ + "'.");
        }
      }
    }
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
    editAddresses(model, [&](Address& address) {
      if (const auto step = address.stepAt(type, old)) {
        address.path[*step] = name;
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
  const std::string old = std::exchange(renamed.name, name); // `type` may be one of the names that change.
  for (model::Type& owner : model.types) {
    for (model::Component& component : owner.components) {
      if (component.type == old) {
        component.type = name;
      }
    }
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
    const bool sharesNames = rival == side || (owner.script && rival != Side::Output && side != Side::Output);
    requireFree(to, sharesNames && hasPort(owner, rival, to), what);
  }
  PortChange change(model, owner, side, from, to);
  (side == Side::Parameter ? owner.parameters[position].name
                           : (side == Side::Input ? owner.inputs : owner.outputs)[position]) = to;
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

} // namespace devs::gui
