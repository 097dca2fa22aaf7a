#include "model/definitions.h"

#include "model/graph.h"
#include "model/own_atomics.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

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
         (value.isRecord() && std::ranges::any_of(value.values(), hasGap));
}

void checkPorts(const Definition& definition, Faults& faults) {
  const Type& type = *definition.source;
  NameIndex inputs;
  for (std::size_t index = 0; const std::string& name : type.inputs) {
    const auto place = [&] { return (Place::of(type) / "inputs")[index]; };
    declare(inputs, name, index, "input", faults, place);
    if (type.isAtomic() && definition.parameters.contains(name)) {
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

void checkStreams(const Type& type, Faults& faults) {
  if (std::ranges::none_of(type.components, [](const Component& component) { return component.stream.has_value(); })) {
    return;
  }
  std::unordered_map<std::string_view, const Component*> owners;
  for (const Component& component : type.components) {
    if (component.streamPath) {
      continue;
    }
    const auto& [stream, owner] =
        *owners.try_emplace(component.stream ? *component.stream : component.name, &component).first;
    if (owner->name != component.name) {
      faults.warning(Place::of(type, component.stream ? component : *owner) / "stream",
                     quote(owner->name) + " and " + quote(component.name) + " have one stream, " + quote(stream) +
                         ", so they draw the same random numbers. Unless that is meant, give one another stream");
    }
  }
}

} // namespace

void Size::add(const Size& other, double times) {
  atomics += times * other.atomics;
  coupled += times * other.coupled;
  couplings += times * other.couplings;
}

std::string Size::excess() const {
  for (const auto& [count, limit, what] :
       {std::tuple(atomics, maxAtomics, "atomics"), std::tuple(coupled, maxCoupled, "coupled components"),
        std::tuple(couplings, maxCouplings, "couplings and ports of coupled components")}) {
    if (count > limit) {
      return toText(Value(count)) + ' ' + what + ", and the limit is " + toText(Value(limit));
    }
  }
  return {};
}

std::string formatCycle(const std::vector<std::string_view>& names) {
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
  if (!type.isCoupled()) {
    definition.atomic = compileOwnType(model_, type, definition.defaults, limits_, faults_);
  } else if (type.confluence || type.clock) {
    faults_.error(Place::of(type) / (type.confluence ? "confluence" : "clock"),
                  quote(type.name) + " is coupled, and only an atomic type has a confluence or a clock");
  } else if (!type.invariant.empty() || type.strictMealy || type.module) {
    faults_.error(Place::of(type),
                  quote(type.name) + " is coupled, so it has no 'invariant', 'strict_mealy' or 'module'");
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
    definition.hasArrays = definition.hasArrays || component.isArray();
    if (component.name.ends_with(']')) {
      definition.withIndicesInName.push_back(&component);
    }
    const Definition* part = definition.parts.emplace_back(find(component.type));
    if (part == nullptr) {
      faults_.error(Place::of(type, component) / "type", whyUnknown(component.type));
    } else if (part->source != nullptr && part->source->isModule()) {
      faults_.error(Place::of(type, component) / "type",
                    quote(part->name) + " is a module, which only scripts can use");
    } else {
      checkComponent(type, component, *part);
    }
  }
  checkStreams(type, faults_);
}

void Definitions::checkComponent(const Type& type, const Component& component, const Definition& part) {
  for (const auto& [key, parameters] :
       {std::pair("parameters", &component.parameters), std::pair("members", &component.members)}) {
    for (const Parameter& parameter : *parameters) {
      if (!part.parameters.contains(parameter.name)) {
        faults_.error(Place::of(type, component) / key / parameter.name,
                      "type " + quote(part.name) + " has no parameter " + quote(parameter.name) +
                          faults_.hint(parameter.name, part.defaults, &Field::name));
      }
    }
  }
  if (!component.isArray() && (component.dynamic || !component.members.empty())) {
    faults_.error(Place::of(type, component), quote(component.name) + " has no 'count', so it has no members");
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
  if (prefix == "powerdevs.") {
    return quote(name) + " is a placeholder for a block of PowerDEVS that has no counterpart. Replace it";
  }
  const auto isOfLibrary = [&](const AtomicTypePtr& type) { return type->info().name.starts_with(prefix); };
  if (!hint.empty() || prefix.empty() || std::ranges::any_of(library_.types(), isOfLibrary)) {
    return "unknown type " + quote(name) + hint;
  }
  std::string message = "unknown type " + quote(name) + ": the plugin " + quote(prefix.substr(0, prefix.size() - 1)) +
                        " is not loaded; put it in a folder that DEVS_PLUGIN_PATH names";
  for (const std::string& rejection : library_.rejections()) {
    message += ". Refused: " + rejection;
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
                  "type " + quote(names.front()) + " contains itself: " + formatCycle(names));
  }
  return walk.cycles.empty();
}

bool Definitions::checkSize() {
  constexpr Size atomic{.atomics = 1};
  std::vector<Size> sizes(definitions_.size(), atomic);
  for (const Definition* definition : innermostFirst_) {
    if (!definition->isCoupled()) {
      continue;
    }
    const Type& type = *definition->source;
    Size size{0, 1, static_cast<double>(type.couplings.size() + type.inputs.size() + type.outputs.size())};
    for (const Definition* part : definition->parts) {
      size.add(part != nullptr ? sizes[part->number] : atomic);
    }
    sizes[definition->number] = size;
  }
  const std::string excess = sizes[root_->number].excess();
  if (!excess.empty()) {
    faults_.error({.key = "root"}, "the model unfolds to " + excess);
  }
  return excess.empty();
}

} // namespace devs::model
