#include "model/shape.h"

#include <algorithm>

namespace devs::model {

namespace {

NameIndex indexOf(const std::vector<std::string>& names) {
  NameIndex index;
  for (std::size_t position = 0; position < names.size(); ++position) {
    index.add(names[position], position);
  }
  return index;
}

bool isLive(const Definition& definition, std::uint32_t parameter) {
  return definition.source != nullptr ? !definition.isCoupled() : definition.atomic->info().parameters[parameter].live;
}

class EndResolver {
public:
  EndResolver(const Shape& shape, std::span<const Shape* const> parts, Faults& faults)
      : shape_(shape), type_(*shape.definition->source), parts_(parts), faults_(faults) {}

  std::optional<Endpoint> resolve(const Coupling& coupling, bool isStart) {
    const End& end = isStart ? coupling.from : coupling.to;
    const auto refuse = [&](std::string message) {
      faults_.error(Place::of(type_, coupling) / (isStart ? "from" : "to"), std::move(message));
      return std::nullopt;
    };
    ComponentId component = 0;
    if (!end.component.empty()) {
      const auto found = shape_.definition->components.find(end.component);
      if (!found) {
        return refuse("there is no component " + quote(end.component) +
                      faults_.hint(end.component, type_.components, &Component::name));
      }
      component = *found + 1;
    }
    const Shape* owner = component == 0 ? &shape_ : parts_[component - 1];
    if (owner == nullptr) {
      return std::nullopt;
    }

    const Side side = isStart == (component == 0) ? Side::Input : Side::Output;
    const NameIndex& ports = side == Side::Input ? owner->inputs : owner->outputs;
    if (const auto port = ports.find(end.port)) {
      return Endpoint{component, side, *port};
    }
    const NameIndex& parameters = owner->definition->parameters;
    if (const auto parameter = parameters.find(end.port);
        side == Side::Input && parameter && isLive(*owner->definition, *parameter)) {
      return Endpoint{component, Side::Parameter, *parameter};
    }
    return owner->guessed ? std::nullopt : refuse(whyMissing(*owner, end, side, isStart));
  }

private:
  std::string whyMissing(const Shape& owner, const End& end, Side side, bool isStart) {
    const bool isInput = side == Side::Input;
    const std::string verb = isStart ? "start" : "end";
    if (spell(end).empty()) {
      return "this coupling has no " + verb;
    }
    const std::string subject = end.component.empty() ? "type " + quote(type_.name) : quote(end.component);
    const std::string message = subject + " has no " + (isInput ? "input " : "output ") + quote(end.port);
    if ((isInput ? owner.outputs : owner.inputs).contains(end.port)) {
      return message + ": that is an " + (isInput ? "output" : "input") + ", and a coupling cannot " + verb + " there";
    }
    if (!isStart && isInput && owner.definition->parameters.contains(end.port)) {
      return message + ": that parameter cannot change during a run";
    }
    if (end.component.empty() && shape_.definition->components.contains(end.port)) {
      return message + ": to couple that component, write " + quote(end.port + ".PORT");
    }
    std::string hint = faults_.hint(end.port, isInput ? owner.ports->inputs : owner.ports->outputs);
    if (hint.empty() && isInput && !owner.definition->isCoupled()) {
      hint = faults_.hint(end.port, owner.definition->defaults, &Field::name);
    }
    return message + hint;
  }

  const Shape& shape_;
  const Type& type_;
  std::span<const Shape* const> parts_;
  Faults& faults_;
};

} // namespace

Shape::Shape(const Definition& type, Ports typePorts)
    : definition(&type), ports(std::make_shared<const Ports>(std::move(typePorts))), inputs(indexOf(ports->inputs)),
      outputs(indexOf(ports->outputs)) {}

void resolveCouplings(Shape& shape, std::span<const Shape* const> parts, Faults& faults) {
  EndResolver resolver(shape, parts, faults);
  const std::vector<Coupling>& couplings = shape.definition->source->couplings;
  shape.links.reserve(couplings.size());
  for (const Coupling& coupling : couplings) {
    const auto from = resolver.resolve(coupling, true);
    const auto to = resolver.resolve(coupling, false);
    if (from && to) {
      shape.links.push_back({*from, *to});
    }
  }
}

} // namespace devs::model
