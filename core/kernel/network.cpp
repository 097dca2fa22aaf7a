#include "topology.h"

#include <algorithm>

namespace devs {

Network::Network(std::unique_ptr<const detail::Topology> topology) : topology_(std::move(topology)) {}

Network::~Network() = default;

const Resolution& Network::resolution() const { return topology_->resolution; }

ComponentId Network::componentCount() const { return static_cast<ComponentId>(topology_->components.size()); }

std::size_t Network::atomicCount() const { return topology_->atomicCount; }

const std::string& Network::name(ComponentId component) const { return *topology_->components.at(component).name; }

ComponentId Network::parent(ComponentId component) const { return topology_->components.at(component).parent; }

const Ports& Network::ports(ComponentId component) const { return *topology_->components.at(component).ports; }

std::string Network::path(ComponentId component) const {
  std::vector<ComponentId> ancestry;
  for (; component != rootComponent; component = parent(component)) {
    ancestry.push_back(component);
  }
  std::string path;
  for (; !ancestry.empty(); ancestry.pop_back()) {
    path.append("/").append(name(ancestry.back()));
  }
  return path.empty() ? "/" : path;
}

std::vector<ComponentId> Network::children(ComponentId component) const {
  if (component >= topology_->children.size()) {
    return {};
  }
  const auto row = topology_->children[component];
  return {row.begin(), row.end()};
}

std::optional<ComponentId> Network::find(std::string_view path) const {
  if (!path.starts_with('/')) {
    return std::nullopt;
  }
  ComponentId component = rootComponent;
  while (path.size() > 1) {
    if (component >= topology_->children.size()) {
      return std::nullopt;
    }
    const std::string_view wanted = path.substr(1, path.find('/', 1) - 1);
    const auto row = topology_->children[component];
    const auto found = std::ranges::find_if(row, [&](ComponentId child) { return name(child) == wanted; });
    if (found == row.end()) {
      return std::nullopt;
    }
    component = *found;
    path.remove_prefix(wanted.size() + 1);
  }
  return component;
}

const AtomicType* Network::type(ComponentId component) const {
  const auto& record = topology_->components.at(component);
  return record.isAtomic() ? topology_->types[record.type].get() : nullptr;
}

Parameters Network::parameters(ComponentId component) const {
  if (type(component) == nullptr) {
    return {{}, {}};
  }
  const auto& specs = type(component)->info().parameters;
  return {specs,
          std::span(topology_->parameters).subspan(topology_->components[component].firstParameter, specs.size())};
}

const std::string& Network::portName(Endpoint endpoint) const {
  if (endpoint.side != Side::Parameter) {
    const Ports& all = ports(endpoint.component);
    return (endpoint.side == Side::Input ? all.inputs : all.outputs).at(endpoint.port);
  }
  const auto specs = parameters(endpoint.component).specs();
  if (endpoint.port >= specs.size() || !specs[endpoint.port].live) {
    throw std::out_of_range(path(endpoint.component) + " has no live parameter " + std::to_string(endpoint.port));
  }
  return specs[endpoint.port].name;
}

std::optional<Endpoint> Network::findPort(ComponentId component, Side side, std::string_view name) const {
  if (side != Side::Parameter) {
    const auto& names = side == Side::Input ? ports(component).inputs : ports(component).outputs;
    if (const auto found = std::ranges::find(names, name); found != names.end()) {
      return Endpoint{component, side, static_cast<PortIndex>(found - names.begin())};
    }
  }
  if (side != Side::Output) {
    const auto specs = parameters(component).specs();
    if (const auto found = std::ranges::find(specs, name, &ParameterSpec::name); found != specs.end() && found->live) {
      return Endpoint{component, Side::Parameter, static_cast<PortIndex>(found - specs.begin())};
    }
  }
  return std::nullopt;
}

std::map<Endpoint, std::size_t> Network::upstreamOf(Endpoint endpoint) const {
  // One coupling further up at each pass, with routes of equal length counted together.
  std::map<Endpoint, std::size_t> upstream;
  std::map<detail::Node, std::size_t> frontier{{topology_->node(endpoint), 1}};
  while (!frontier.empty()) {
    for (const auto& [node, routes] : std::exchange(frontier, {})) {
      upstream[topology_->endpoint(node)] += routes;
      for (const detail::Node feeder : topology_->feeders[node]) {
        frontier[feeder] += routes;
      }
    }
  }
  return upstream;
}

} // namespace devs
