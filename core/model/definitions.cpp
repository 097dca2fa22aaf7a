#include "model/definitions.h"

#include "model/graph.h"
#include "script/script_type.h"

#include <algorithm>

namespace devs::model {

namespace {

constexpr double maxAtomics = 10e6;
constexpr double maxCoupled = 20e6;
constexpr double maxCouplings = 200e6;

/// Adds a name to `index`, unless it is there already. `place` is only called for a fault.
void declare(NameIndex& index, const std::string& name, std::size_t position, const char* what, Faults& faults,
             const auto& place) {
  if (name.empty()) {
    faults.error(place(), std::string("this ") + what + " has no name");
  } else if (!isName(name)) {
    faults.error(place(), "the name " + quote(name) + " may not hold '/' or '.'");
  }
  if (!index.add(name, position) && !name.empty()) {
    faults.error(place(), std::string("another ") + what + " is already named " + quote(name));
  }
}

bool hasGap(const Value& value) {
  return value.isNone() || (value.isList() && std::ranges::any_of(value.items(), hasGap)) ||
         (value.isRecord() && std::ranges::any_of(value.fields(), hasGap, &Field::value));
}

void checkPorts(const Definition& definition, Faults& faults) {
  const Type& type = *definition.source;
  NameIndex inputs;
  for (std::size_t index = 0; const std::string& name : type.inputs) {
    const auto place = [&] { return (Place::of(type) / "inputs")[index]; };
    declare(inputs, name, index, "input", faults, place);
    if (type.script && definition.parameters.contains(name)) {
      faults.error(place(), quote(name) + " names both an input and a parameter");
    }
    ++index;
  }
  NameIndex outputs;
  for (std::size_t index = 0; const std::string& name : type.outputs) {
    declare(outputs, name, index, "output", faults, [&] { return (Place::of(type) / "outputs")[index]; });
    ++index;
  }
}

} // namespace

std::string spellCycle(const std::vector<std::string_view>& names) {
  constexpr std::size_t shown = 12;
  std::string text;
  for (std::size_t index = 0; index < std::min(names.size(), shown); ++index) {
    text += quote(names[index]) + " → ";
  }
  return text + (names.size() > shown ? "… → " : "") + quote(names.front());
}

Definitions::Definitions(const Model& model, const Library& library, const script::Limits& limits, Faults& faults)
    : model_(model), library_(library), limits_(limits), faults_(faults) {
  for (const Type& type : model.types) {
    const auto number = static_cast<std::uint32_t>(definitions_.size());
    declare(byName_, type.name, number, "type", faults, [&] { return Place::of(type); });
    define(definitions_.emplace_back(Definition{.number = number, .name = type.name, .source = &type}));
    typeNames_.push_back(type.name);
  }
  for (const AtomicTypePtr& type : library.types()) {
    typeNames_.push_back(type->info().name);
  }
  for (std::size_t index = 0; index < model.types.size(); ++index) {
    link(definitions_[index]);
  }
  findRoot();
  canUnfold_ = orderTypes() && root_ != nullptr && checkSize();
}

Value Definitions::evaluate(const Value& given, std::span<const Field> scope) {
  if (!isExpression(given)) {
    if (hasGap(given)) {
      throw std::invalid_argument("holds null, which is no value");
    }
    return given;
  }
  if (!evaluator_) {
    evaluator_.emplace(limits_);
  }
  try {
    return evaluator_->evaluate(std::string_view(given.text()).substr(1), scope);
  } catch (const ScriptError& error) {
    const std::string reason = error.what();
    constexpr std::string_view unknownName = "unknown name '";
    std::string hint;
    if (const std::size_t found = reason.find(unknownName); found != std::string::npos) {
      const std::size_t start = found + unknownName.size();
      hint = faults_.hint(reason.substr(start, reason.find('\'', start) - start), scope, &Field::name);
    }
    throw std::invalid_argument("has the expression " + quote(given.text()) + ", which fails: " + reason + hint);
  }
}

void Definitions::define(Definition& definition) {
  const Type& type = *definition.source;
  for (const Parameter& parameter : type.parameters) {
    const auto place = [&] { return Place::of(type) / "parameters" / parameter.name; };
    declare(definition.parameters, parameter.name, definition.defaults.size(), "parameter", faults_, place);
    definition.defaults.push_back({parameter.name, {}});
    try {
      definition.defaults.back().value = evaluate(parameter.value, {});
    } catch (const std::exception& error) {
      faults_.error(place(), "parameter " + quote(parameter.name) + ' ' + error.what());
    }
  }
  checkPorts(definition, faults_);
  if (type.script) {
    compile(definition);
  } else if (type.confluence || type.clock) {
    faults_.error(Place::of(type) / (type.confluence ? "confluence" : "clock"),
                  quote(type.name) + " is coupled, and only an atomic type has a confluence or a clock");
  }
}

void Definitions::compile(Definition& definition) {
  const Type& type = *definition.source;
  if (!type.components.empty() || !type.couplings.empty()) {
    faults_.error(Place::of(type), quote(type.name) + " has a script, so it cannot have components or couplings too");
  }
  script::Definition script{.name = type.name,
                            .source = *type.script,
                            .ports = {type.inputs, type.outputs},
                            .parameters = definition.defaults,
                            .confluence = type.confluence,
                            .clock = type.clock.value_or(Clock::Transition)};
  std::erase_if(script.parameters, [](const Field& parameter) { return parameter.value.isNone(); });
  try {
    definition.atomic = script::makeScriptType(std::move(script), limits_);
  } catch (const ScriptError& error) {
    faults_.error(Place::of(type) / "script", error.what(), error.line());
  }
}

void Definitions::link(Definition& definition) {
  if (!definition.isCoupled()) {
    return;
  }
  const Type& type = *definition.source;

  for (const Component& component : type.components) {
    declare(definition.components, component.name, definition.parts.size(), "component", faults_,
            [&] { return Place::of(type, component) / "name"; });
    const Definition* part = definition.parts.emplace_back(find(component.type));
    if (part == nullptr) {
      faults_.error(Place::of(type, component) / "type", whyUnknown(component.type));
    } else {
      checkComponent(type, component, *part);
    }
  }
}

void Definitions::checkComponent(const Type& type, const Component& component, const Definition& part) {
  for (const Parameter& parameter : component.parameters) {
    if (!part.parameters.contains(parameter.name)) {
      faults_.error(Place::of(type, component) / "parameters" / parameter.name,
                    "type " + quote(part.name) + " has no parameter " + quote(parameter.name) +
                        faults_.hint(parameter.name, part.defaults, &Field::name));
    }
  }
  if (component.confluence && part.isCoupled()) {
    faults_.error(Place::of(type, component) / "confluence",
                  quote(component.name) + " is coupled, and only an atomic has a confluence");
  } else if (component.confluence == Confluence::Custom && part.atomic && !part.atomic->info().hasConfluent) {
    faults_.error(Place::of(type, component) / "confluence",
                  "the confluence is 'custom', but type " + quote(part.name) + " has no confluent function");
  }
}

const Definition* Definitions::find(const std::string& name) {
  if (const auto known = byName_.find(name)) {
    return &definitions_[*known];
  }
  const AtomicTypePtr native = library_.find(name);
  if (!native) {
    return nullptr;
  }
  const auto number = static_cast<std::uint32_t>(definitions_.size());
  Definition& definition = definitions_.emplace_back(Definition{.number = number, .name = name, .atomic = native});
  for (const ParameterSpec& spec : native->info().parameters) {
    definition.parameters.add(spec.name, definition.defaults.size());
    definition.defaults.push_back({spec.name, spec.defaultValue});
  }
  byName_.add(definition.name, number);
  return &definition;
}

std::string Definitions::whyUnknown(const std::string& name) {
  if (name.empty()) {
    return "this component has no type";
  }
  const std::string hint = faults_.hint(name, typeNames_);
  const std::string prefix = name.substr(0, name.find('.') + 1);
  const auto isOfLibrary = [&](const AtomicTypePtr& type) { return type->info().name.starts_with(prefix); };
  if (!hint.empty() || prefix.empty() || std::ranges::any_of(library_.types(), isOfLibrary)) {
    return "unknown type " + quote(name) + hint;
  }
  std::string message = "unknown type " + quote(name) + ": the plugin " + quote(prefix.substr(0, prefix.size() - 1)) +
                        " is not loaded; put it in a folder that DEVS_PLUGIN_PATH names";
  for (const std::string& refusal : library_.refusals()) {
    message += ". Refused: " + refusal;
  }
  return message;
}

void Definitions::findRoot() {
  const Place place{.key = "root"};
  const Definition* root = find(model_.root);
  if (model_.root.empty()) {
    faults_.error(place, "the model has no 'root', the name of its outermost coupled type");
  } else if (root == nullptr) {
    faults_.error(place, "unknown type " + quote(model_.root) + faults_.hint(model_.root, model_.types, &Type::name));
  } else if (!root->isCoupled()) {
    faults_.error(place, "the root must be a coupled type, and " + quote(model_.root) + " is atomic");
  } else {
    root_ = root;
  }
}

bool Definitions::orderTypes() {
  std::vector<Graph::Edge> edges;
  for (const Definition& definition : definitions_) {
    for (const Definition* part : definition.parts) {
      if (part != nullptr && part->isCoupled()) {
        edges.emplace_back(definition.number, part->number);
      }
    }
  }
  const Graph::Walk walk = Graph(model_.types.size(), edges).walk();
  for (const Graph::Node node : walk.postOrder) {
    innermostFirst_.push_back(&definitions_[node]);
  }
  for (const auto& cycle : walk.cycles) {
    std::vector<std::string_view> names;
    names.reserve(cycle.size());
    for (const Graph::Node node : cycle) {
      names.push_back(definitions_[node].name);
    }
    const Type& last = *definitions_[cycle.back()].source;
    const auto closing = std::ranges::find(last.components, names.front(), &Component::type);
    faults_.error(Place::of(last, *closing) / "type",
                  "type " + quote(names.front()) + " contains itself: " + spellCycle(names));
  }
  return walk.cycles.empty();
}

bool Definitions::checkSize() {
  // In doubles, which are exact at the limits and cannot wrap around above them.
  struct Size {
    double atomics = 1;
    double coupled = 0;
    double couplings = 0;
  };
  std::vector<Size> sizes(definitions_.size());
  for (const Definition* definition : innermostFirst_) {
    if (!definition->isCoupled()) {
      continue;
    }
    const Type& type = *definition->source;
    Size size{0, 1, static_cast<double>(type.couplings.size() + type.inputs.size() + type.outputs.size())};
    for (const Definition* part : definition->parts) {
      const Size inner = part != nullptr ? sizes[part->number] : Size{};
      size = {size.atomics + inner.atomics, size.coupled + inner.coupled, size.couplings + inner.couplings};
    }
    sizes[definition->number] = size;
  }

  const auto within = [&](double count, double limit, const std::string& what) {
    if (count > limit) {
      faults_.error({.key = "root"}, "the model unfolds to " + toText(Value(count)) + ' ' + what +
                                         ", and the limit is " + toText(Value(limit)));
    }
    return count <= limit;
  };
  const Size& size = sizes[root_->number];
  return within(size.atomics, maxAtomics, "atomics") && within(size.coupled, maxCoupled, "coupled components") &&
         within(size.couplings, maxCouplings, "couplings and ports of coupled components");
}

} // namespace devs::model
