#include "plots/quantities.h"

#include "model/address.h"
#include "trace/probe.h"

#include <QDeadlineTimer>

namespace devs::gui {
namespace {

constexpr std::size_t mostQuantities = 60;
constexpr int deepestField = 3;

/// As a part of an address.
std::string asQuantity(const std::string& name) { return model::Address{.name = name}.formatQuantity(); }

} // namespace

void Quantities::declare(Source source, const std::string& name) {
  if (!name.empty()) {
    names_[source].insert(asQuantity(name));
  }
}

void Quantities::learn(Source source, const std::string& name, const Value& value) {
  if (!name.empty()) {
    if (source != Source::State) {
      declare(source, name);
    }
    learnFields(source, asQuantity(name), value, 0);
  }
}

void Quantities::learnFields(Source source, const std::string& name, const Value& value, int depth) {
  std::set<std::string>& names = names_[source];
  if (names.size() >= mostQuantities) {
    return;
  }
  if (value.isList()) {
    names.insert(name + ".length");
  } else if (!value.isRecord() || !signalCoefficients(value).empty()) {
    names.insert(name);
  } else if (depth < deepestField) {
    for (const Field& field : value.fields()) {
      if (!field.name.empty()) {
        learnFields(source, name + '.' + asQuantity(field.name), field.value, depth + 1);
      }
    }
  }
}

bool Quantities::isPort(Source side, const std::string& name) const {
  const std::optional<model::Address> quantity = model::Address::parse(name);
  return quantity && names_.contains(side) && names_.at(side).contains(asQuantity(quantity->name));
}

void Quantities::include(const std::string& name, std::string_view source) {
  for (const Source side : {Source::Output, Source::Input}) {
    if (source == nameOf(side) || (source.empty() && isPort(side, name))) {
      names_[side].insert(name);
      return;
    }
  }
  names_[Source::State].insert(name);
}

std::string Quantities::qualifier(Source source, const std::string& name) const {
  const bool hidden = (source != Source::Output && isPort(Source::Output, name)) ||
                      (source == Source::State && isPort(Source::Input, name));
  return std::string(hidden ? nameOf(source) : "");
}

std::string_view Quantities::nameOf(Source source) {
  if (source == Source::State) {
    return "state";
  }
  return source == Source::Output ? "output" : "input";
}

std::map<ComponentId, Quantities> discoverQuantities(Simulator& simulator, std::span<const ComponentId> components) {
  using Source = Quantities::Source;
  const auto sourceOf = [](Side side) { return side == Side::Output ? Source::Output : Source::Input; };
  const Network& network = simulator.network();
  std::map<ComponentId, Quantities> found;
  std::vector<trace::Probe> probes;
  for (const ComponentId component : components) {
    Quantities& known = found[component];
    const Ports& ports = network.ports(component);
    for (const Side side : {Side::Output, Side::Input}) {
      const auto& names = side == Side::Output ? ports.outputs : ports.inputs;
      for (const std::string& name : std::span(names).first(std::min(names.size(), mostQuantities))) {
        known.declare(sourceOf(side), name);
        probes.push_back({.component = component, .name = name, .port = network.findPort(component, side, name)});
      }
    }
  }
  trace::Sampler sampler(probes, [&](std::size_t index, Moment /*moment*/, const Value& value) {
    const trace::Probe& probe = probes[index];
    found[probe.component].learn(sourceOf(probe.port->side), probe.name, value);
  });
  sampler.attach(simulator);
  std::vector<Variable> state;
  const auto learnStates = [&] {
    for (auto& [component, known] : found) {
      if (network.type(component) != nullptr) {
        const std::vector<ComponentId> members = simulator.membersLike(component);
        simulator.readState(members.empty() ? component : members.front(), state);
        for (const Variable& variable : state) {
          known.learn(Source::State, std::string(variable.name), variable.value);
        }
      }
    }
  };
  const QDeadlineTimer patience(250);
  try {
    learnStates();
    // A busy machine still gets through the first rounds.
    for (int round = 0; round < 2000 && (round < 100 || !patience.hasExpired()) && simulator.round(); ++round) {
      learnStates();
    }
  } catch (const RunError&) { // NOLINT(bugprone-empty-catch): what came before the failure is worth having
  }
  simulator.forget(sampler);
  return found;
}

} // namespace devs::gui
