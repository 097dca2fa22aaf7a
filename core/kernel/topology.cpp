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

void fillParameters(const TypeInfo& info, std::span<const Field> given, std::vector<Value>& values) {
  values.clear();
  for (const ParameterSpec& spec : info.parameters) {
    values.push_back(spec.defaultValue);
  }
  for (const Field& field : given) {
    const auto spec = std::ranges::find(info.parameters, field.name, &ParameterSpec::name);
    if (spec == info.parameters.end()) {
      throw ParameterError(field.name, "is not one of those of '" + info.name + "'");
    }
    checkParameter(*spec, field.value);
    values[static_cast<std::size_t>(spec - info.parameters.begin())] = field.value;
  }
}

std::uint64_t streamWithin(std::uint64_t parent, std::span<const std::string> names, Indices indices) {
  if (names.empty()) {
    return parent;
  }
  for (const std::string& name : names.first(names.size() - 1)) {
    parent = Random::substream(parent, name);
  }
  return Random::substream(parent, IndexedName{names.back(), std::move(indices)}.format());
}

const PrototypePart& Topology::partOf(ComponentId id) const {
  if (!isInMember(id)) {
    return prototypeParts.at(components[id].part);
  }
  return prototypeParts.at((id - components.size()) % std::max<std::size_t>(prototypeParts.size(), 1));
}

std::uint32_t Topology::memberNumber(ComponentId id) const {
  return isInMember(id) && !prototypeParts.empty()
             ? static_cast<std::uint32_t>((id - components.size()) / prototypeParts.size() + 1)
             : 0;
}

ComponentId Topology::inMember(ComponentId original, std::uint32_t number) const {
  if (number == 0 || !components[original].isPrototype()) {
    return original;
  }
  return static_cast<ComponentId>(components.size() + (number - 1) * prototypeParts.size() + components[original].part);
}

std::uint32_t Topology::mostMembers() const {
  return static_cast<std::uint32_t>((UINT32_MAX - components.size()) / std::max<std::size_t>(prototypeParts.size(), 1));
}

std::uint64_t Topology::rank(ComponentId id) const {
  const ComponentId place = isInMember(id) ? populations[partOf(id).population].parts.front() : id;
  return std::uint64_t{place} << 32 | id;
}

Node Topology::node(Endpoint endpoint) const {
  const ComponentRecord& owner = record(endpoint.component);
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
  return endpoint.side == Side::Output ? endpoint.component == rootComponent : record(endpoint.component).isAtomic();
}

bool Topology::holdsInput(Endpoint endpoint) const {
  const ComponentRecord& owner = record(endpoint.component);
  if (!owner.isAtomic() || endpoint.side == Side::Output) {
    return false;
  }
  const auto holds = types[owner.type]->info().holdsInput;
  return endpoint.side == Side::Parameter || (holds != nullptr && holds(owner.ports->inputs[endpoint.port]));
}

void Topology::markDirectRoutes() {
  for (const ComponentRecord& sender : components) {
    for (std::uint32_t port = 0; sender.isAtomic() && !canChange && port < sender.outputCount; ++port) {
      const std::uint32_t output = sender.firstOutput + port;
      const std::span<Route> row(routes.items.data() + routes.starts[output], routes[output].size());
      const auto isAlone = [&](Route route) {
        return route.endsAt(Side::Input) && route.slot != sender.slot &&
               std::ranges::count(row, route.slot, &Route::slot) == 1;
      };
      if (!row.empty() && row.size() <= Route::mostDirect && std::ranges::all_of(row, isAlone)) {
        std::ranges::for_each(row, [](Route& route) { route.isDirect = 1; });
        row.back().isLast = 1;
      }
    }
  }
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
