#include "topology.h"

#include <algorithm>
#include <set>

namespace devs {
namespace {

/// Children of the original of `parent`, as `parent` has them.
std::vector<ComponentId> asIn(const detail::Topology& topology, ComponentId parent,
                              std::span<const ComponentId> originals) {
  std::vector<ComponentId> children(originals.begin(), originals.end());
  if (const std::uint32_t number = topology.memberNumber(parent); number > 0) {
    for (ComponentId& child : children) {
      child = topology.inMember(child, number);
    }
  }
  return children;
}

} // namespace

Network::Network(std::unique_ptr<const detail::Topology> topology) : topology_(std::move(topology)) {}

Network::~Network() = default;

const Resolution& Network::resolution() const { return topology_->resolution; }

const Calendar& Network::calendar() const { return topology_->calendar; }

ComponentId Network::componentCount() const { return static_cast<ComponentId>(topology_->components.size()); }

std::size_t Network::atomicCount() const { return topology_->atomicCount; }

std::string Network::name(ComponentId component) const {
  const Array* array = arrayOf(component);
  if (array == nullptr) {
    return *topology_->record(component).name;
  }
  const std::uint32_t number = numberOf(component);
  return IndexedName{array->name, array->isPopulation ? Indices{number} : array->shape.indicesOf(number)}.format();
}

ComponentId Network::parent(ComponentId component) const {
  return topology_->inMember(topology_->record(component).parent, topology_->memberNumber(component));
}

Confluence Network::confluence(ComponentId atomic) const { return topology_->record(atomic).confluence; }

std::uint64_t Network::stream(ComponentId component) const {
  if (!topology_->isInMember(component)) {
    return topology_->components[component].stream;
  }
  const Indices indices = IndexedName::parse(arrayOf(component) != nullptr ? name(component) : "").indices;
  return detail::streamWithin(stream(parent(component)), topology_->partOf(component).streamNames, indices);
}

const Ports& Network::ports(ComponentId component) const { return *topology_->record(component).ports; }

std::span<const Array> Network::arrays() const { return topology_->arrays; }

const Array* Network::findArray(ComponentId parent, std::string_view name) const {
  const auto found = topology_->arraysByName.find({original(parent), std::string(name)});
  return found == topology_->arraysByName.end() ? nullptr : &topology_->arrays[found->second];
}

const Array* Network::arrayOf(ComponentId component) const {
  const std::uint32_t array = topology_->record(component).array;
  return array == detail::ComponentRecord::none ? nullptr : &topology_->arrays[array];
}

std::uint32_t Network::numberOf(ComponentId member) const {
  const Array& array = topology_->arrays.at(topology_->record(member).array);
  if (array.isPopulation) {
    return topology_->memberNumber(member);
  }
  return static_cast<std::uint32_t>(std::ranges::upper_bound(array.members, original(member)) - array.members.begin());
}

std::vector<ComponentId> Network::members(ComponentId parent, const Array& array) const {
  return asIn(*topology_, parent, array.members);
}

bool Network::canChange() const { return topology_->canChange; }

ComponentId Network::original(ComponentId component) const { return topology_->original(component); }

bool Network::isPrototype(ComponentId component) const {
  return !topology_->isInMember(component) && topology_->components[component].isPrototype();
}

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
  if (original(component) >= topology_->children.size()) {
    return {};
  }
  return asIn(*topology_, component, topology_->children[original(component)]);
}

std::optional<ComponentId> Network::findChild(ComponentId parent, std::string_view name) const {
  const std::uint32_t holder = topology_->memberNumber(parent);
  const IndexedName indexed = IndexedName::parse(name);
  if (const Array* array = indexed.indices.empty() ? nullptr : findArray(parent, indexed.name)) {
    if (array->isPopulation && indexed.indices.size() == 1 && indexed.indices[0] <= topology_->mostMembers()) {
      return topology_->inMember(array->members.front(), indexed.indices[0]);
    }
    if (const auto number = array->shape.numberOf(indexed.indices)) {
      return topology_->inMember(array->members[*number - 1], holder);
    }
  }
  const bool isBuilt = original(parent) < topology_->children.size();
  const auto row = isBuilt ? topology_->children[original(parent)] : std::span<const ComponentId>();
  for (std::size_t position = 0; position < row.size();) {
    const Array* array = arrayOf(row[position]);
    if (array == nullptr && *topology_->components[row[position]].name == name) {
      return topology_->inMember(row[position], holder);
    }
    position += array != nullptr ? array->members.size() : 1;
  }
  return std::nullopt;
}

std::optional<ComponentId> Network::find(std::string_view path) const {
  std::optional<ComponentId> component = path.starts_with('/') ? std::optional(rootComponent) : std::nullopt;
  while (component && path.size() > 1) {
    const std::string_view wanted = path.substr(1, path.find('/', 1) - 1);
    component = findChild(*component, wanted);
    path.remove_prefix(wanted.size() + 1);
  }
  return component;
}

const AtomicType* Network::type(ComponentId component) const {
  const auto& record = topology_->record(component);
  return record.isAtomic() ? topology_->types[record.type].get() : nullptr;
}

Parameters Network::parameters(ComponentId component) const {
  if (type(component) == nullptr) {
    return {{}, {}};
  }
  const auto& specs = type(component)->info().parameters;
  return {specs, std::span(topology_->parameters).subspan(topology_->record(component).firstParameter, specs.size())};
}

const std::string& Network::portName(Endpoint endpoint) const {
  if (isLink(endpoint)) {
    static const std::string input = "link";
    const std::size_t declared = ports(endpoint.component).outputs.size();
    return endpoint.side == Side::Input
               ? input
               : topology_->linkNames.at(original(endpoint.component))[endpoint.port - declared];
  }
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
  if (isLink(endpoint)) {
    return {{endpoint, 1}};
  }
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

std::vector<Endpoint> Network::sourcesOf(Endpoint endpoint) const {
  std::vector<Endpoint> sources;
  for (const auto& [port, routes] : upstreamOf(endpoint)) {
    const bool isAtomicOutput = port.side == Side::Output && type(port.component) != nullptr;
    if (isAtomicOutput || (port.side == Side::Input && port.component == rootComponent)) {
      sources.push_back(port);
    }
  }
  return sources;
}

std::vector<Endpoint> Network::receiversOf(Endpoint output) const {
  std::vector<Endpoint> receivers;
  std::vector<detail::Node> pending{topology_->node(output)};
  while (!pending.empty()) {
    const detail::Node node = pending.back();
    pending.pop_back();
    if (const Endpoint end = topology_->endpoint(node); topology_->isDestination(end)) {
      receivers.push_back(end);
    }
    pending.insert(pending.end(), topology_->couplings[node].rbegin(), topology_->couplings[node].rend());
  }
  return receivers;
}

std::vector<Endpoint> detail::levelSourcesOf(const Network& network, Endpoint port) {
  std::vector<Endpoint> levels;
  std::set<Endpoint> seen;
  for (std::vector<Endpoint> pending = network.sourcesOf(port); !pending.empty();) {
    const Endpoint sender = pending.back();
    pending.pop_back();
    if (network.type(sender.component) == nullptr || !seen.insert(sender).second) {
      continue;
    }
    const TypeInfo& info = network.type(sender.component)->info();
    const bool sendsEvents =
        info.sendsEvents != nullptr && info.sendsEvents(network.parameters(sender.component), network.portName(sender));
    if ((info.holdsOutputs && !sendsEvents) || std::ranges::count(info.levelOutputs, network.portName(sender)) > 0) {
      levels.push_back(sender);
    } else if (info.passesValuesOn) {
      std::ranges::copy(network.sourcesOf({sender.component, Side::Input, 0}), std::back_inserter(pending));
    }
  }
  std::ranges::sort(levels);
  return levels;
}

bool Network::carriesLevels(Endpoint endpoint) const {
  return !isLink(endpoint) && (topology_->holdsInput(endpoint) || !detail::levelSourcesOf(*this, endpoint).empty());
}

bool Network::isLink(Endpoint endpoint) const {
  const detail::ComponentRecord& owner = topology_->record(endpoint.component);
  if (endpoint.side == Side::Output) {
    return endpoint.port >= owner.ports->outputs.size() && endpoint.port < owner.outputCount;
  }
  return endpoint.side == Side::Input && endpoint.port == owner.ports->inputs.size() &&
         topology_->linkNames.contains(original(endpoint.component));
}

const std::any& Network::plan(ComponentId atomic) const {
  static const std::any none;
  const auto found = topology_->plans.find(original(atomic));
  return found == topology_->plans.end() ? none : found->second;
}

} // namespace devs
