#include "editing/diagram_edits.h"

#include "editing/names.h"
#include "editing/references.h"
#include "editing/types.h"
#include "model/diagram_code.h"
#include "model/literals.h"
#include "model/modules.h"
#include "model/snippets.h"
#include "script/scopes.h"

#include <algorithm>
#include <set>

namespace devs {
namespace {

template <class Item> Item& drawnItem(std::vector<Item>& items, model::Id id) {
  const auto found = std::ranges::find(items, id, &Item::id);
  if (found == items.end()) {
    throw EditError("That is no longer in the diagram.");
  }
  return *found;
}

template <class Item> FreshNames namesBeside(const std::vector<Item>& items) {
  FreshNames names;
  for (const Item& item : items) {
    names.reserve(item.name);
  }
  return names;
}

/// Gives each breakpoint of that kind on the type the condition that `follow` returns, and removes it for none.
void followBreakpoints(model::Model& model, const std::string& typeName, std::string_view kind,
                       const std::function<std::string(const std::string&)>& follow) {
  const auto isOnType = [&](const model::Breakpoint& breakpoint) {
    const model::Type* type = model.findType(model.root);
    for (const IndexedName& step : model::Address::parse(breakpoint.address).value_or(model::Address()).steps) {
      const model::Component* component = type != nullptr ? type->findStep(step) : nullptr;
      type = component != nullptr ? model.findType(component->type) : nullptr;
    }
    return breakpoint.kind == kind && type != nullptr && type->name == typeName;
  };
  for (model::Breakpoint& breakpoint : model.breakpoints) {
    breakpoint.condition = isOnType(breakpoint) ? follow(breakpoint.condition) : breakpoint.condition;
  }
  std::erase_if(model.breakpoints, [&](const model::Breakpoint& breakpoint) {
    return breakpoint.condition.empty() && isOnType(breakpoint);
  });
}

void changeArrows(model::Model& model, model::Type& type,
                  const std::function<void(std::vector<model::Arrow>&)>& change) {
  std::vector<model::Arrow>& arrows = type.diagram->arrows;
  std::unordered_map<std::string, model::Id> byOldNumber;
  for (std::size_t index = 0; index < arrows.size(); ++index) {
    byOldNumber[std::to_string(index + 1)] = arrows[index].id;
  }
  change(arrows);
  followBreakpoints(model, type.name, "arrow", [&](const std::string& number) {
    const auto found = std::ranges::find(arrows, byOldNumber[number], &model::Arrow::id);
    return found == arrows.end() ? "" : std::to_string(found - arrows.begin() + 1);
  });
}

/// The variables that its Lua names, and the fields of `s` and `p`.
std::set<std::string> wordsIn(model::Type type) {
  std::set<std::string> words;
  model::forEachCode(type, [&](const std::string& code) {
    const script::Scopes scopes(code);
    for (std::size_t at = 0; at < scopes.tokens().size(); ++at) {
      if (scopes.isVariable(at) || scopes.isGlobal(at - 2, "s") || scopes.isGlobal(at - 2, "p")) {
        words.emplace(scopes.tokens()[at].text);
      }
    }
  });
  return words;
}

bool declaresLocal(model::Type type, std::string_view name) {
  bool isDeclared = false;
  model::forEachCode(type, [&](const std::string& code) {
    const script::Scopes scopes(code);
    for (std::size_t at = 0; at < scopes.tokens().size(); ++at) {
      isDeclared = isDeclared || (scopes.declarationOf(at) == at && scopes.tokens()[at].is(name));
    }
  });
  return isDeclared;
}

/// In all the type's Lua but a script. `replacement` gives nothing for a token that stays.
void replaceTokens(model::Type& type,
                   const std::function<std::string(const script::Scopes&, std::size_t)>& replacement) {
  model::forEachCode(type, [&](std::string& code) {
    if (type.script && &code == &*type.script) {
      return;
    }
    const std::string old = code;
    const script::Scopes scopes(old);
    for (std::size_t at = scopes.tokens().size(); at-- > 0;) {
      const std::string_view text = scopes.tokens()[at].text;
      if (const std::string other = replacement(scopes, at); !other.empty()) {
        code.replace(static_cast<std::size_t>(text.data() - old.data()), text.size(), other);
      }
    }
  });
}

template <class Item, class Name = std::identity>
void addLacking(std::vector<Item>& items, const std::vector<Item>& more, Name name = {}) {
  for (const Item& item : more) {
    if (std::ranges::count(items, std::invoke(name, item), name) == 0) {
      items.push_back(item);
    }
  }
}

} // namespace

model::Type newStateDiagram(std::string name) {
  return {.name = std::move(name),
          .inputs = {"in"},
          .outputs = {"out"},
          .diagram = model::StateDiagram{.phases = {{.name = "idle", .position = model::Point()}}}};
}

model::Phase& phaseWithId(model::Type& type, model::Id id) { return drawnItem(type.diagram->phases, id); }

model::Arrow& arrowWithId(model::Type& type, model::Id id) { return drawnItem(type.diagram->arrows, id); }

model::Phase& addPhase(model::Type& type, const std::string& wantedName, model::Point position) {
  std::vector<model::Phase>& phases = type.diagram->phases;
  return phases.emplace_back(model::Phase{.name = namesBeside(phases).take(wantedName), .position = position});
}

model::Arrow& addArrow(model::Type& type, const std::string& from, const std::string& to, bool isTimeOut) {
  std::vector<model::Arrow>& arrows = type.diagram->arrows;
  model::Arrow arrow{.from = from, .to = to, .keepsTimer = !isTimeOut && from == to};
  if (!isTimeOut) {
    if (type.inputs.empty()) {
      type.inputs.push_back(FreshNames::forPorts(type).take("in"));
    }
    const auto unused = std::ranges::find_if(type.inputs, [&](const std::string& port) {
      return std::ranges::none_of(arrows,
                                  [&](const model::Arrow& other) { return other.from == from && other.input == port; });
    });
    arrow.input = unused != type.inputs.end() ? *unused : type.inputs.front();
  }
  return arrows.emplace_back(std::move(arrow));
}

void renamePhase(model::Model& model, const std::string& type, model::Id phase, const std::string& name) {
  model::Type& owner = typeNamed(model, type);
  const std::string old = phaseWithId(owner, phase).name;
  if (name == old) {
    return;
  }
  if (name.empty() || namesBeside(owner.diagram->phases).isTaken(name)) {
    throw EditError(name.empty() ? "A phase needs a name." : "There is already a phase named '" + name + "'.");
  }
  phaseWithId(owner, phase).name = name;
  const auto follow = [&](const std::string& named) { return named == old ? name : named; };
  for (model::Arrow& arrow : owner.diagram->arrows) {
    arrow.from = follow(arrow.from);
    arrow.to = follow(arrow.to);
  }
  followBreakpoints(model, type, "phase", follow);
  replaceTokens(owner, [&](const script::Scopes& scopes, std::size_t at) {
    const script::Tokens& tokens = scopes.tokens();
    const bool isCompared = tokens[at - 2].is("phase") || tokens[at + 2].is("phase");
    return tokens[at].isText() && tokens[at].content() == old && isCompared ? model::formatLua(name) : "";
  });
}

void makeFirstPhase(model::Type& type, model::Id phase) {
  model::Phase* chosen = &phaseWithId(type, phase);
  std::rotate(type.diagram->phases.data(), chosen, chosen + 1);
}

void moveArrow(model::Model& model, const std::string& type, model::Id arrow, int direction) {
  changeArrows(model, typeNamed(model, type), [&](std::vector<model::Arrow>& arrows) {
    model::Arrow& moved = drawnItem(arrows, arrow);
    for (auto other = &moved - arrows.data() + direction; other >= 0 && other < std::ssize(arrows);
         other += direction) {
      if (arrows[other].from == moved.from) {
        std::swap(arrows[other], moved);
        return;
      }
    }
  });
}

void removeFromDiagram(model::Model& model, const std::string& type, std::span<const model::Id> items) {
  model::Type& owner = typeNamed(model, type);
  const std::unordered_set<model::Id> chosen(items.begin(), items.end());
  std::unordered_set<std::string> gone;
  for (const model::Phase& phase : owner.diagram->phases) {
    if (chosen.contains(phase.id)) {
      gone.insert(phase.name);
    }
  }
  std::erase_if(owner.diagram->phases, [&](const model::Phase& phase) { return chosen.contains(phase.id); });
  std::erase_if(owner.notes, [&](const model::Note& note) { return chosen.contains(note.id); });
  followBreakpoints(model, type, "phase", [&](const std::string& name) { return gone.contains(name) ? "" : name; });
  changeArrows(model, owner, [&](std::vector<model::Arrow>& arrows) {
    std::erase_if(arrows, [&](const model::Arrow& arrow) {
      return chosen.contains(arrow.id) || gone.contains(arrow.from) || gone.contains(arrow.to);
    });
  });
}

void addVariable(model::Type& type) {
  FreshNames names = namesBeside(type.diagram->variables);
  std::ranges::for_each(type.parameters, [&](const model::Parameter& parameter) { names.reserve(parameter.name); });
  type.diagram->variables.push_back({names.take("count"), 0});
}

void renameInSnippets(model::Type& type, std::string_view holder, const std::string& from, const std::string& to) {
  if (type.isDiagram() && declaresLocal(type, to)) {
    throw EditError("An arrow has a local variable named '" + to + "'.");
  }
  replaceTokens(type, [&](const script::Scopes& scopes, std::size_t at) {
    const script::Tokens& tokens = scopes.tokens();
    const bool isUnitOfTime =
        at > 0 && Calendar::lengthOfTime(std::string(tokens[at - 1].text) + ' ' + from) > 0 && !tokens[at + 1].is("=");
    const bool isField = tokens[at].is(from) && tokens[at - 1].is(".") && scopes.isGlobal(at - 2, holder);
    const bool isBare = scopes.isGlobal(at, from) && !tokens[at + 1].is("(") && !isUnitOfTime;
    return (isField || isBare) && script::isLuaName(to) ? to : "";
  });
}

void renameVariable(model::Model& model, const std::string& type, std::size_t index, const std::string& name) {
  model::Type& owner = typeNamed(model, type);
  const std::string old = owner.diagram->variables.at(index).name;
  if (name == old) {
    return;
  }
  if (const std::string reason = model::Snippets::whyNoVariableName(name); !reason.empty()) {
    throw EditError(reason + '.');
  }
  if (namesBeside(owner.diagram->variables).isTaken(name) || namesBeside(owner.parameters).isTaken(name)) {
    throw EditError("There is already a variable or a parameter named '" + name + "'.");
  }
  const bool isPortToo = std::ranges::count(owner.inputs, old) + std::ranges::count(owner.outputs, old) > 0;
  editReferences(model, [&](Reference& reference) {
    const bool meansState = reference.source == "state" || (reference.source.empty() && !isPortToo);
    if (reference.types.back() == &owner && reference.address.name == old && meansState &&
        reference.use != Reference::Use::Sweep) {
      reference.address.name = name;
    }
    return true;
  });
  owner.diagram->variables[index].name = name;
  renameInSnippets(owner, "s", old, name);
}

model::Type copyFromDiagram(const model::Type& type, std::span<const model::Id> items) {
  const std::unordered_set<model::Id> chosen(items.begin(), items.end());
  const auto isLeft = [&](const auto& item) { return !chosen.contains(item.id); };
  model::Type copy = type;
  std::erase_if(copy.diagram->phases, isLeft);
  std::erase_if(copy.notes, isLeft);
  const FreshNames phases = namesBeside(copy.diagram->phases);
  std::erase_if(copy.diagram->arrows,
                [&](const model::Arrow& arrow) { return !phases.isTaken(arrow.from) || !phases.isTaken(arrow.to); });
  copy.invariant.clear();
  std::set<std::string> used = wordsIn(copy);
  for (const model::Arrow& arrow : copy.diagram->arrows) {
    used.insert(arrow.input);
    std::ranges::for_each(arrow.outputs, [&](const model::Parameter& output) { used.insert(output.name); });
  }
  for (std::vector<std::string>* ports : {&copy.inputs, &copy.outputs}) {
    std::erase_if(*ports, [&](const std::string& port) { return !used.contains(port); });
  }
  for (std::vector<model::Parameter>* named : {&copy.parameters, &copy.diagram->variables}) {
    std::erase_if(*named, [&](const model::Parameter& each) { return !used.contains(each.name); });
  }
  return copy;
}

std::vector<model::Id> pasteIntoDiagram(model::Type& target, model::Type copied, model::Point offset) {
  addLacking(target.inputs, copied.inputs);
  addLacking(target.outputs, copied.outputs);
  addLacking(target.parameters, copied.parameters, &model::Parameter::name);
  addLacking(target.diagram->variables, copied.diagram->variables, &model::Parameter::name);
  const auto moved = [&](model::Point point) { return model::Point{point.x + offset.x, point.y + offset.y}; };
  std::vector<model::Id> ids;
  std::unordered_map<std::string, std::string> names;
  for (const model::Phase& phase : copied.diagram->phases) {
    model::Phase& added = addPhase(target, phase.name, moved(phase.position.value_or(model::Point())));
    added.hold = phase.hold;
    names[phase.name] = added.name;
    ids.push_back(added.id);
  }
  for (model::Arrow& arrow : copied.diagram->arrows) {
    arrow.id = model::newId();
    arrow.from = names[arrow.from];
    arrow.to = names[arrow.to];
    arrow.bend = arrow.bend ? std::optional(moved(*arrow.bend)) : std::nullopt;
    ids.push_back(arrow.id);
    target.diagram->arrows.push_back(arrow);
  }
  for (model::Note& note : copied.notes) {
    note.id = model::newId();
    note.position = moved(note.position);
    ids.push_back(note.id);
    target.notes.push_back(note);
  }
  return ids;
}

void convertToScript(model::Model& model, const std::string& type) {
  model::Type& owner = typeNamed(model, type);
  const model::DiagramCode code(model, owner, model::DiagramCode::Purpose::Reading);
  if (!code.mistakes.empty()) {
    throw EditError("Mend the diagram's errors first: " + code.mistakes.front().reason + '.');
  }
  followBreakpoints(model, type, "arrow", [](const std::string& /*number*/) { return std::string(); });
  owner.script = code.source;
  owner.diagram.reset();
}

} // namespace devs
