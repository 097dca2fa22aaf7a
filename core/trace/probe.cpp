#include "trace/probe.h"

#include "model/address.h"
#include "trace/selection.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace devs::trace {
namespace {

bool mayBeVariable(const Network& network, ComponentId component, const std::string& name) {
  const AtomicType* type = network.type(component);
  if (type == nullptr) {
    return false;
  }
  const TypeInfo& info = type->info();
  if (info.hasOpenState || std::ranges::count(info.variables, name) > 0) {
    return true;
  }
  return info.moreVariables != nullptr &&
         std::ranges::count(info.moreVariables(network.parameters(component)), name) > 0;
}

std::string namesOnOffer(const Network& network, ComponentId component) {
  std::vector<std::string> names = network.ports(component).outputs;
  std::ranges::copy(network.ports(component).inputs, std::back_inserter(names));
  if (const AtomicType* type = network.type(component)) {
    std::ranges::copy(type->info().variables, std::back_inserter(names));
  }
  std::string list;
  for (const std::string& name : names) {
    list += (list.empty() ? "; it has " : ", ") + name;
  }
  return list;
}

Aggregate aggregateNamed(std::string_view name) {
  constexpr std::array<std::string_view, 5> names{"", "sum", "mean", "min", "max"};
  return static_cast<Aggregate>(std::ranges::find(names, name) - names.begin());
}

void sampleOne(Simulator& simulator, const Probe& probe, ComponentId component, SampleSink& sink, std::size_t key) {
  if (const std::optional<Side> side = probe.port ? probe.port->side : probe.aggregatedSide) {
    if (const std::optional<Endpoint> port = simulator.network().findPort(component, *side, probe.name)) {
      simulator.sampleMessages(sink, key, *port, probe.fields);
    }
  } else if (const int variable = simulator.variableIndex(component, probe.name); variable >= 0) {
    simulator.sampleVariable(sink, key, component, variable, probe.fields);
  }
}

} // namespace

void spreadOver(Probe& probe, const Network& network, std::vector<ComponentId> members, Aggregate aggregate) {
  const bool isOfPopulation = network.isPrototype(probe.component);
  const bool isLevel = !probe.port || network.carriesLevels(*probe.port);
  if (aggregate == Aggregate::None && isLevel) {
    throw std::invalid_argument("a population's members come and go. Name one, or write sum(…), mean(…), min(…) or "
                                "max(…) around a state variable");
  }
  if (aggregate != Aggregate::None && probe.port) {
    if (isOfPopulation) {
      throw std::invalid_argument("in a population, that is for state variables. Without it, a port gives the "
                                  "messages of all members");
    }
    probe.aggregatedSide = std::exchange(probe.port, std::nullopt)->side;
  }
  const AtomicType* type = network.type(probe.component);
  if ((aggregate == Aggregate::Min || aggregate == Aggregate::Max) && type != nullptr && type->info().holdsOutputs) {
    throw std::invalid_argument("the least or greatest of signals changes between their steps. Take it with a "
                                "Function's min or max");
  }
  probe.members = std::move(members);
  probe.aggregate = aggregate;
}

Probe resolveProbe(const Network& network, std::string_view text, std::string_view source) {
  const std::string quoted = "'" + std::string(text) + "'";
  const std::optional<model::Address> address = model::Address::parse(text);
  if (!address || !address->hasPath || address->name.empty()) {
    throw std::invalid_argument(quoted + " is not a path and a name, such as /station.waiting");
  }
  try {
    const Selection selection = Selection::of(network, *address);
    const Aggregate aggregate = aggregateNamed(address->aggregate);
    if (selection.components.empty() && aggregate != Aggregate::None) {
      return {.name = address->name, .aggregate = aggregate};
    }
    if (selection.components.size() != 1 && aggregate == Aggregate::None) {
      throw std::invalid_argument("it names " + std::to_string(selection.components.size()) +
                                  " members. Name one, or write sum(…), mean(…), min(…) or max(…) around it");
    }
    Probe probe = resolveProbeOf(network, selection.components.front(), address->formatQuantity(),
                                 address->source.empty() ? source : address->source);
    if (aggregate != Aggregate::None || network.isPrototype(probe.component)) {
      spreadOver(probe, network, selection.components, aggregate);
    }
    return probe;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(quoted + ": " + error.what());
  }
}

Probe resolveProbeOf(const Network& network, ComponentId component, std::string_view name, std::string_view source) {
  model::Address quantity = model::Address::require(name);
  Probe probe{.component = component, .name = std::move(quantity.name), .fields = std::move(quantity.fields)};
  if (source.empty() || source == "output") {
    probe.port = network.findPort(component, Side::Output, probe.name);
  }
  if (!probe.port && (source.empty() || source == "input")) {
    probe.port = network.findPort(component, Side::Input, probe.name);
  }
  // A block often shows a live parameter as a variable of the same name, and that is what users mean.
  const bool isOpenToState =
      (source.empty() || source == "state") && (!probe.port || probe.port->side == Side::Parameter);
  const bool isVariable = isOpenToState && mayBeVariable(network, component, probe.name);
  if (isVariable) {
    probe.port.reset();
  }
  if (!probe.port && !isVariable) {
    throw std::invalid_argument(network.path(component) + " has no port or state variable '" + probe.name + "'" +
                                namesOnOffer(network, component));
  }
  return probe;
}

void sampleProbes(Simulator& simulator, std::span<const Probe> probes, SampleSink& sink) {
  simulator.forget(sink);
  for (std::size_t index = 0; index < probes.size(); ++index) {
    const Probe& probe = probes[index];
    if (probe.aggregate == Aggregate::None) {
      for (const ComponentId component : probe.members.empty() ? std::span(&probe.component, 1) : probe.members) {
        sampleOne(simulator, probe, component, sink, index);
      }
      continue;
    }
    std::unique_ptr<SampleRelay> relay = makeAggregator(probe.aggregate, simulator.network().resolution(), sink, index);
    try {
      for (const ComponentId member : probe.members) {
        sampleOne(simulator, probe, member, *relay, member);
      }
    } catch (...) {
      simulator.forget(*relay);
      throw;
    }
    simulator.adopt(sink, std::move(relay));
  }
}

} // namespace devs::trace
