#include "model/own_atomics.h"

#include "model/diagram_code.h"
#include "model/modules.h"
#include "model/script_review.h"
#include "model/snippets.h"
#include "script/scopes.h"
#include "script/script_type.h"

#include <algorithm>
#include <deque>

namespace devs::model {
namespace {

/// The path of the outermost component of a type, or nothing if it is not used.
std::string firstPathOf(const Model& model, const std::string& wanted) {
  std::unordered_map<std::string_view, const Type*> unseen;
  for (const Type& type : model.types) {
    unseen.emplace(type.name, &type);
  }
  for (std::deque<std::pair<std::string, std::string>> pending{{"", model.root}}; !pending.empty();
       pending.pop_front()) {
    const auto& [path, name] = pending.front();
    if (name == wanted) {
      return path;
    }
    if (const auto type = unseen.extract(name)) {
      for (const Component& component : type.mapped()->components) {
        pending.emplace_back(path + '/' + component.name, component.type);
      }
    }
  }
  return {};
}

class OwnTypeCompiler {
public:
  OwnTypeCompiler(const Model& model, const Type& type, Faults& faults) : model_(model), type_(type), faults_(faults) {}

  AtomicTypePtr compile(std::vector<Field> defaults, const script::Limits& limits) {
    checkKeys();
    std::erase_if(defaults, [](const Field& parameter) { return parameter.value.isNone(); });
    script::Definition definition{.name = type_.name,
                                  .source = type_.script.value_or(""),
                                  .ports = {type_.inputs, type_.outputs},
                                  .parameters = std::move(defaults),
                                  .confluence = type_.confluence,
                                  .clock = type_.clock.value_or(Clock::Transition),
                                  .invariantText = type_.invariant,
                                  .isStrictMealy = type_.strictMealy || model_.simulation.strictMealy};
    if ((type_.isDiagram() && !translateDiagram(definition)) || !addModules(definition)) {
      return nullptr;
    }
    addInvariant(definition);
    try {
      AtomicTypePtr atomic = script::makeScriptType(definition, limits);
      if (type_.isModule()) {
        refuseGlobals();
        return nullptr;
      }
      review(definition);
      return atomic;
    } catch (const ScriptError& error) {
      faults_.error(placeOf(ownerOf(error.line())), error.what(), error.line());
      return nullptr;
    }
  }

private:
  [[nodiscard]] DiagramCode::Owner ownerOf(int line) const {
    if (code_) {
      return code_->ownerOf(line);
    }
    return {.words = "line " + std::to_string(line)};
  }
  [[nodiscard]] Place placeOf(const DiagramCode::Owner& owner) const {
    Place place = Place::of(type_) / (type_.isDiagram() ? "diagram" : "script");
    place.item = owner.item;
    return place;
  }
  [[nodiscard]] std::string inWords(const DiagramCode::Mistake& mistake) const {
    return "type " + quote(type_.name) + (mistake.owner.words.empty() ? "" : ", ") + mistake.owner.words + ": " +
           mistake.reason;
  }

  void checkKeys() {
    const bool hasParts = !type_.components.empty() || !type_.couplings.empty();
    if (hasParts || (type_.script && type_.diagram)) {
      faults_.error(Place::of(type_), quote(type_.name) + (type_.script ? " has a script" : " has a diagram") +
                                          ", so it cannot have " +
                                          (hasParts ? "components or couplings" : "a diagram") + " too");
    }
  }

  bool translateDiagram(script::Definition& definition) {
    code_.emplace(model_, type_, DiagramCode::Purpose::Running);
    for (const DiagramCode::Mistake& mistake : code_->mistakes) {
      faults_.error(placeOf(mistake.owner), inWords(mistake));
    }
    for (const DiagramCode::Mistake& doubt : doubtsAbout(*type_.diagram)) {
      faults_.warning(placeOf(doubt.owner), inWords(doubt));
    }
    definition.source = code_->source;
    definition.arrowCount = type_.diagram->arrows.size();
    std::ranges::transform(code_->lines, std::back_inserter(definition.lineNames), &DiagramCode::Owner::words);
    return code_->mistakes.empty();
  }

  bool addModules(script::Definition& definition) {
    try {
      for (const Type* module : modulesFor(model_, type_)) {
        definition.modules.push_back({module->name, *module->script});
      }
      return true;
    } catch (const std::invalid_argument& error) {
      faults_.error(placeOf({}), error.what());
      return false;
    }
  }

  void addInvariant(script::Definition& definition) {
    try {
      definition.invariant = type_.invariant.empty() ? "" : Snippets(model_, type_).expression(type_.invariant);
    } catch (const std::invalid_argument& error) {
      faults_.error(Place::of(type_) / "invariant", inWords({{.words = "the invariant"}, error.what()}));
    }
  }

  /// A module shares its globals with the script that uses it.
  void refuseGlobals() {
    const script::Scopes scopes(*type_.script);
    const script::Tokens& tokens = scopes.tokens();
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const bool isDefined = scopes.isAssigned(at) || (tokens[at - 1].is("function") && tokens[at + 1].is("("));
      if (scopes.isGlobal(at, tokens[at].text) && isDefined) {
        const std::string reason = "a module has no globals. Make " + quote(tokens[at].text) +
                                   " local, or a field of the table that the module returns";
        faults_.error(placeOf({}), inWords({ownerOf(tokens[at].line), reason}), tokens[at].line);
      }
    }
  }

  void review(const script::Definition& definition) {
    const Type asScript{.inputs = type_.inputs,
                        .outputs = type_.outputs,
                        .parameters = type_.parameters,
                        .script = definition.source,
                        .clock = type_.clock,
                        .strictMealy = definition.isStrictMealy};
    for (const auto& [line, reason] : reviewScript(asScript)) {
      const std::string path = firstPathOf(model_, type_.name);
      std::string message = inWords({ownerOf(line), reason});
      faults_.error(placeOf(ownerOf(line)), path.empty() ? message : message.append(" (in " + path + ")"), line);
    }
  }

  const Model& model_;
  const Type& type_;
  Faults& faults_;
  std::optional<DiagramCode> code_;
};

} // namespace

AtomicTypePtr compileOwnType(const Model& model, const Type& type, std::vector<Field> defaults,
                             const script::Limits& limits, Faults& faults) {
  return OwnTypeCompiler(model, type, faults).compile(std::move(defaults), limits);
}

} // namespace devs::model
