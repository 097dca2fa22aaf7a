#include "document/outliner.h"

#include "model/binding.h"

#include <algorithm>

namespace devs::gui {
namespace {

bool holdsExpression(const model::Parameter& parameter) { return model::isExpression(parameter.value); }

/// Whether only a check can tell its ports, as it has an expression or names a file.
bool needsCheck(const model::Component& component, const AtomicType* type) {
  return std::ranges::any_of(component.parameters, holdsExpression) ||
         (type != nullptr && !type->info().fileSuffix.empty());
}

Value usableValue(const ParameterSpec& spec, const Value& value) {
  try {
    if (spec.meaning == Meaning::Lines) {
      return model::bindParameter(spec, value, {}, std::nullopt);
    }
    checkParameter(spec, value);
    return value;
  } catch (const std::exception&) {
    return spec.defaultValue;
  }
}

/// A parameter that is refused, or is an expression, counts as its default.
std::vector<Value> plainValues(const std::vector<ParameterSpec>& specs, const model::Component& component) {
  std::vector<Value> values;
  for (const ParameterSpec& spec : specs) {
    const auto given = std::ranges::find(component.parameters, spec.name, &model::Parameter::name);
    const bool usable = given != component.parameters.end() && !holdsExpression(*given);
    values.push_back(usable ? usableValue(spec, given->value) : spec.defaultValue);
  }
  return values;
}

std::vector<std::string> inputMarksOf(const TypeInfo& info, const model::Component& component) {
  if (info.inputMarks == nullptr || std::ranges::any_of(component.parameters, holdsExpression)) {
    return {};
  }
  try {
    return info.inputMarks({info.parameters, plainValues(info.parameters, component)});
  } catch (const std::exception&) {
    return {};
  }
}

void addOnce(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::find(names, name) == names.end()) {
    names.push_back(name);
  }
}

} // namespace

Outline Outliner::outline(const model::Type& owner, const model::Component& component) {
  Outline outline;
  if (const model::Type* type = model_.findType(component.type)) {
    outline.kind = type->isAtomic() ? Outline::Kind::Scripted : Outline::Kind::Coupled;
    outline.ports = {type->inputs, type->outputs};
    if (type->isAtomic()) {
      std::ranges::transform(type->parameters, std::back_inserter(outline.liveParameters), &model::Parameter::name);
    }
    return outline;
  }
  outline.native = library_.find(component.type);
  if (!outline.native) {
    outline.ports = wiredPorts(owner, component);
    return outline;
  }
  outline.kind = Outline::Kind::Native;
  for (const ParameterSpec& spec : outline.native->info().parameters) {
    if (spec.live) {
      outline.liveParameters.push_back(spec.name);
    }
  }
  if (std::optional<Ports> ports = nativePorts(*outline.native, component)) {
    outline.ports = std::move(*ports);
    outline.inputMarks = inputMarksOf(outline.native->info(), component);
  } else {
    // Until its parameters go together again, it has the ports of its defaults and any others that are wired.
    outline.ports = nativePorts(*outline.native, {}).value_or(Ports());
    const Ports& wired = wiredPorts(owner, component);
    for (const auto side : {&Ports::inputs, &Ports::outputs}) {
      std::ranges::copy_if(wired.*side, std::back_inserter(outline.ports.*side),
                           [&](const std::string& port) { return std::ranges::count(outline.ports.*side, port) == 0; });
    }
    std::erase_if(outline.ports.inputs,
                  [&](const std::string& port) { return std::ranges::count(outline.liveParameters, port) != 0; });
  }
  return outline;
}

bool Outliner::refine(CheckedPorts ports) {
  const auto computedPorts = [this] {
    std::vector<Ports> all;
    for (const model::Type& type : model_.types) {
      for (const model::Component& component : type.components) {
        if (needsCheck(component, library_.find(component.type).get())) {
          all.push_back(outline(type, component).ports);
        }
      }
    }
    return all;
  };
  const std::vector<Ports> before = computedPorts();
  checked_ = std::move(ports);
  return computedPorts() != before;
}

/// Empty if the values do not go together.
std::optional<Ports> Outliner::nativePorts(const AtomicType& type, const model::Component& component) const {
  const auto checked = checked_.find(component.id);
  if (checked != checked_.end() && needsCheck(component, &type)) {
    return *checked->second;
  }
  const std::vector<ParameterSpec>& specs = type.info().parameters;
  try {
    return type.ports({specs, plainValues(specs, component)});
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

const Ports& Outliner::wiredPorts(const model::Type& owner, const model::Component& component) {
  const auto [level, isNew] = wired_.try_emplace(owner.name);
  if (isNew) {
    for (const model::Coupling& coupling : owner.couplings) {
      addOnce(level->second[coupling.from.component].outputs, coupling.from.port);
      addOnce(level->second[coupling.to.component].inputs, coupling.to.port);
    }
  }
  return level->second[component.name];
}

} // namespace devs::gui
