#include "flow.h"

#include <algorithm>

namespace devs::queueing {

namespace {

Kind kindOf(const AtomicType* type) {
  static const std::map<std::string, Kind, std::less<>> kinds{
      {"queueing.Source", Kind::Source}, {"queueing.Station", Kind::Station},
      {"queueing.Queue", Kind::Queue},   {"queueing.Processor", Kind::Processor},
      {"queueing.Delay", Kind::Delay},   {"queueing.Assign", Kind::Assign},
      {"queueing.Router", Kind::Router}, {"queueing.Pool", Kind::Pool},
      {"queueing.Seize", Kind::Seize},   {"queueing.Release", Kind::Release},
      {"queueing.Batch", Kind::Batch},   {"queueing.Unbatch", Kind::Unbatch},
      {"queueing.Split", Kind::Split},   {"queueing.Join", Kind::Join},
      {"queueing.Gate", Kind::Gate},     {"queueing.Stock", Kind::Stock},
      {"queueing.Sink", Kind::Sink},     {"queueing.Transducer", Kind::Transducer}};
  if (type == nullptr) {
    return Kind::Coupled;
  }
  const TypeInfo& info = type->info();
  if (const auto found = kinds.find(info.name); found != kinds.end()) {
    return found->second;
  }
  return info.holdsOutputs || info.name.starts_with("signal.") ? Kind::Signal : Kind::Script;
}

} // namespace

Flow::Flow(const Network& network) : network_(&network) {
  kinds_.reserve(network.componentCount());
  for (ComponentId component = 0; component < network.componentCount(); ++component) {
    kinds_.push_back(kindOf(network.type(component)));
  }
}

std::vector<ComponentId> Flow::all(Kind kind) const {
  std::vector<ComponentId> components;
  for (ComponentId component = 0; component < kinds_.size(); ++component) {
    if (kinds_[component] == kind) {
      components.push_back(component);
    }
  }
  return components;
}

Value Flow::parameter(ComponentId atomic, std::string_view name) const { return network_->parameters(atomic)[name]; }

bool Flow::routesBy(ComponentId component, std::string_view rule) const {
  return kind(component) == Kind::Router && parameter(component, "rule").text() == rule;
}

bool Flow::routesByLoad(ComponentId component) const {
  return routesBy(component, "shortest_line") || routesBy(component, "free_server");
}

Endpoint Flow::input(ComponentId atomic, std::string_view name) const {
  const std::vector<std::string>& inputs = network_->ports(atomic).inputs;
  return {atomic, Side::Input, static_cast<PortIndex>(std::ranges::find(inputs, name) - inputs.begin())};
}

Endpoint Flow::output(ComponentId atomic, std::string_view name) const {
  const std::vector<std::string>& outputs = network_->ports(atomic).outputs;
  return {atomic, Side::Output, static_cast<PortIndex>(std::ranges::find(outputs, name) - outputs.begin())};
}

bool Flow::takesJobs(Endpoint receiver) const {
  if (receiver.side != Side::Input) {
    return false;
  }
  const Kind taker = kind(receiver.component);
  return taker == Kind::Script || taker == Kind::Join || (taker < Kind::Signal && network_->portName(receiver) == "in");
}

std::vector<ComponentId> Flow::takersOf(Endpoint output) const {
  std::vector<ComponentId> takers;
  for (const Endpoint receiver : network_->receiversOf(output)) {
    if (takesJobs(receiver)) {
      takers.push_back(receiver.component);
    }
  }
  return takers;
}

std::vector<Endpoint> Flow::suppliersOf(ComponentId atomic) const {
  std::vector<Endpoint> suppliers;
  for (PortIndex port = 0; port < network_->ports(atomic).inputs.size(); ++port) {
    if (const Endpoint input{atomic, Side::Input, port}; takesJobs(input)) {
      std::ranges::copy(network_->sourcesOf(input), std::back_inserter(suppliers));
    }
  }
  std::erase_if(suppliers, [&](Endpoint supplier) {
    const Kind sender = kind(supplier.component);
    return sender == Kind::Signal ||
           ((sender == Kind::Station || sender == Kind::Stock) && network_->carriesLevels(supplier));
  });
  return suppliers;
}

std::vector<Endpoint> Flow::exitsOf(ComponentId atomic) const {
  const Kind passer = kind(atomic);
  if (passer == Kind::Station || passer == Kind::Processor) {
    return {};
  }
  const bool usesAll = passer == Kind::Router || passer == Kind::Split || passer == Kind::Script;
  const std::size_t count = usesAll ? network_->ports(atomic).outputs.size() : 1;
  std::vector<Endpoint> exits;
  exits.reserve(count);
  for (PortIndex port = 0; port < count; ++port) {
    exits.push_back({atomic, Side::Output, port});
  }
  return exits;
}

Flow::Ways Flow::ways(const std::vector<Endpoint>& outputs, const std::set<ComponentId>& goals) const {
  Ways found;
  std::map<ComponentId, std::vector<ComponentId>> before;
  std::vector<std::pair<Endpoint, bool>> pending;
  pending.reserve(outputs.size());
  for (const Endpoint output : outputs) {
    pending.emplace_back(output, true);
  }
  while (!pending.empty()) {
    const auto [output, isStart] = pending.back();
    pending.pop_back();
    for (const ComponentId taker : takersOf(output)) {
      const auto [entry, isNew] = before.try_emplace(taker);
      if (!isStart) {
        entry->second.push_back(output.component);
      }
      if (goals.contains(taker)) {
        found.ends.insert(taker);
      } else if (isNew) {
        std::ranges::transform(exitsOf(taker), std::back_inserter(pending),
                               [](Endpoint exit) { return std::pair(exit, false); });
      }
    }
  }

  std::vector<ComponentId> leading(found.ends.begin(), found.ends.end());
  while (!leading.empty()) {
    const ComponentId block = leading.back();
    leading.pop_back();
    for (const ComponentId previous : before[block]) {
      if (found.between.insert(previous).second) {
        leading.push_back(previous);
      }
    }
  }
  return found;
}

std::set<Endpoint> Flow::originsOf(Endpoint input, std::set<ComponentId>& through) const {
  std::set<Endpoint> origins;
  std::vector<Endpoint> pending{input};
  while (!pending.empty()) {
    const Endpoint receiver = pending.back();
    pending.pop_back();
    for (const Endpoint source : network_->sourcesOf(receiver)) {
      const Kind sender = kind(source.component);
      if (sender != Kind::Signal && sender != Kind::Script && sender != Kind::Delay) {
        origins.insert(source);
      } else if (through.insert(source.component).second) {
        for (PortIndex port = 0; port < network_->ports(source.component).inputs.size(); ++port) {
          pending.push_back({source.component, Side::Input, port});
        }
      }
    }
  }
  return origins;
}

} // namespace devs::queueing
