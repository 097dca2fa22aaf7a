#include "topology.h"

#include <algorithm>
#include <numeric>

namespace devs::detail {

Rows<std::uint32_t> groupPairs(std::size_t rowCount, std::span<const std::pair<std::uint32_t, std::uint32_t>> pairs) {
  Rows<std::uint32_t> rows{std::vector<std::uint32_t>(rowCount + 1), std::vector<std::uint32_t>(pairs.size())};
  for (const auto& pair : pairs) {
    ++rows.starts[pair.first];
  }
  std::partial_sum(rows.starts.begin(), rows.starts.end(), rows.starts.begin());
  for (std::size_t index = pairs.size(); index-- > 0;) {
    rows.items[--rows.starts[pairs[index].first]] = pairs[index].second;
  }
  return rows;
}

Node Topology::node(Endpoint endpoint) const {
  const ComponentRecord& owner = components[endpoint.component];
  std::size_t index = endpoint.port;
  if (endpoint.side != Side::Input) {
    index += owner.ports->inputs.size();
  }
  if (endpoint.side == Side::Parameter) {
    index += owner.ports->outputs.size();
  }
  return owner.firstNode + static_cast<Node>(index);
}

Endpoint Topology::endpoint(Node node) const {
  const auto after = std::ranges::upper_bound(components, node, {}, &ComponentRecord::firstNode);
  return endpoint(static_cast<ComponentId>(after - components.begin() - 1), node);
}

Endpoint Topology::endpoint(ComponentId owner, Node node) const {
  const ComponentRecord& record = components[owner];
  const auto inputs = static_cast<PortIndex>(record.ports->inputs.size());
  const auto outputs = static_cast<PortIndex>(record.ports->outputs.size());
  const PortIndex index = node - record.firstNode;
  if (index < inputs) {
    return {owner, Side::Input, index};
  }
  if (index < inputs + outputs) {
    return {owner, Side::Output, index - inputs};
  }
  return {owner, Side::Parameter, index - inputs - outputs};
}

bool Topology::isDestination(Endpoint endpoint) const {
  return endpoint.side == Side::Output ? endpoint.component == rootComponent
                                       : components[endpoint.component].isAtomic();
}

Route Topology::routeTo(Endpoint destination) const {
  return {components[destination.component].slot, destination.port, static_cast<std::uint32_t>(destination.side)};
}

std::vector<Route> Topology::routesFrom(Endpoint entry) const {
  std::vector<Route> found;
  std::vector<Node> pending{node(entry)};
  while (!pending.empty()) {
    const Node next = pending.back();
    pending.pop_back();
    if (const Endpoint end = endpoint(next); isDestination(end)) {
      found.push_back(routeTo(end));
    }
    pending.insert(pending.end(), couplings[next].rbegin(), couplings[next].rend());
  }
  return found;
}

} // namespace devs::detail
