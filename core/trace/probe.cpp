#include "trace/probe.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace devs::trace {
namespace {

std::vector<std::string> splitAtDots(std::string_view text) {
  std::vector<std::string> parts(1);
  for (const char character : text) {
    if (character == '.') {
      parts.emplace_back();
    } else {
      parts.back() += character;
    }
  }
  return parts;
}

bool mayBeVariable(const AtomicType* type, const std::string& name) {
  return type != nullptr && (type->info().hasOpenState || std::ranges::count(type->info().variables, name) > 0);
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

Value selectField(const Value& value, const std::string& field) {
  if (const Value* found = value.find(field)) {
    return *found;
  }
  if (!value.isList()) {
    return field == "length" && value.isRecord() ? Value(value.fields().size()) : Value();
  }
  if (field == "length") {
    return value.items().size();
  }
  std::size_t position = 0;
  const char* end = field.data() + field.size();
  const bool isPosition = std::from_chars(field.data(), end, position).ptr == end;
  return isPosition && position >= 1 && position <= value.items().size() ? value.items()[position - 1] : Value();
}

} // namespace

Probe resolveProbe(const Network& network, std::string_view address, std::string_view source) {
  const std::string quoted = "'" + std::string(address) + "'";
  for (const std::string_view prefix : {"state:", "input:", "output:"}) {
    if (address.starts_with(prefix)) {
      source = prefix.substr(0, prefix.size() - 1);
      address.remove_prefix(prefix.size());
    }
  }
  const std::vector<std::string> parts = splitAtDots(address);
  if (parts.size() < 2 || !address.starts_with('/') || std::ranges::count(parts, "") > 0) {
    throw std::invalid_argument(quoted + " is not a path and a name, such as /station.waiting");
  }
  const auto component = network.find(parts[0]);
  if (!component) {
    throw std::invalid_argument(quoted + ": there is no component " + parts[0]);
  }
  Probe probe{.component = *component, .name = parts[1], .fields = {parts.begin() + 2, parts.end()}};
  if (source.empty() || source == "output") {
    probe.port = network.findPort(*component, Side::Output, probe.name);
  }
  if (!probe.port && (source.empty() || source == "input")) {
    probe.port = network.findPort(*component, Side::Input, probe.name);
  }
  // A block often shows a live parameter as a variable of the same name, and that is what users mean.
  const bool isVariable = (source.empty() || source == "state") && mayBeVariable(network.type(*component), probe.name);
  if (isVariable && probe.port && probe.port->side == Side::Parameter) {
    probe.port.reset();
  }
  if (!probe.port && !isVariable) {
    throw std::invalid_argument(quoted + ": " + parts[0] + " has no port or state variable '" + probe.name + "'" +
                                namesOnOffer(network, *component));
  }
  return probe;
}

bool carriesLevels(const Network& network, Endpoint port) {
  return std::ranges::any_of(network.upstreamOf(port), [&](const auto& route) {
    const AtomicType* type = network.type(route.first.component);
    return route.first.side == Side::Output && type != nullptr && type->info().holdsOutputs;
  });
}

Value selectFields(const Value& value, std::span<const std::string> fields) {
  Value selected = value;
  for (const std::string& field : fields) {
    selected = selectField(selected, field);
  }
  return selected;
}

Sampler::Sampler(std::vector<Probe> probes, Sink sink) : probes_(std::move(probes)), sink_(std::move(sink)) {}

void Sampler::attach(Simulator& simulator) {
  states_.clear();
  ports_.clear();
  std::vector<ComponentId> watched{rootComponent};
  for (std::size_t index = 0; index < probes_.size(); ++index) {
    const Probe& probe = probes_[index];
    if (probe.port) {
      for (const auto& [start, routes] : simulator.network().upstreamOf(*probe.port)) {
        ports_[start].insert(ports_[start].end(), routes, index);
        if (start.side == Side::Output) {
          watched.push_back(start.component);
        }
      }
    } else if (const int variable = simulator.variableIndex(probe.component, probe.name); variable >= 0) {
      const Value first = selectFields(simulator.variable(probe.component, variable), probe.fields);
      sink_(index, simulator.now(), first);
      states_[probe.component].push_back({index, variable, first});
      watched.push_back(probe.component);
    }
  }
  simulator.observe(*this, watched);
}

void Sampler::onRound(const Simulator& simulator, const Round& round) {
  for (const Round::Sent& sent : round.sent) {
    if (const auto passed = ports_.find(sent.from); passed != ports_.end()) {
      for (const std::size_t probe : passed->second) {
        sink_(probe, round.moment, selectFields(*sent.value, probes_[probe].fields));
      }
    }
  }

  const auto sample = [&](ComponentId atomic) {
    const auto watches = states_.find(atomic);
    if (watches == states_.end()) {
      return;
    }
    for (StateWatch& watch : watches->second) {
      Value value = selectFields(simulator.variable(atomic, watch.variable), probes_[watch.probe].fields);
      if (value != watch.last) {
        sink_(watch.probe, round.moment, value);
        watch.last = std::move(value);
      }
    }
  };
  for (const Round::Transition& transition : round.transitions) {
    sample(transition.atomic);
  }
  for (const Round::Received& received : round.received) {
    if (received.to.side == Side::Parameter) {
      sample(received.to.component);
    }
  }
}

} // namespace devs::trace
