#include "topology.h"

#include <devs/wiring.h>

namespace devs {
namespace {

std::string listRejections(const std::vector<WiringError::Rejection>& rejections) {
  std::string lines;
  for (const WiringError::Rejection& rejection : rejections) {
    lines += (lines.empty() ? "" : "\n") + rejection.message;
  }
  return lines;
}

bool hasLevelOutputs(const AtomicTypePtr& type) {
  return type->info().holdsOutputs || !type->info().levelOutputs.empty();
}

std::optional<std::uint32_t> populationOf(const detail::Topology& topology, ComponentId id) {
  return topology.components[id].isPrototype() ? std::optional(topology.partOf(id).population) : std::nullopt;
}

} // namespace

WiringError::WiringError(std::vector<Rejection> rejections)
    : std::invalid_argument(listRejections(rejections)), rejections_(std::move(rejections)) {}

void Wiring::reject(ComponentId component, const std::string& reason) {
  rejections_.push_back({component, network_.path(component) + ": " + reason});
}

PortIndex Wiring::link(ComponentId from, ComponentId to) {
  if (network_.type(from) == nullptr || network_.type(to) == nullptr) {
    throw std::invalid_argument("a link joins two atomics");
  }
  std::uint32_t& outputCount = topology_.components[from].outputCount;
  const auto [entry, isNew] = links_.try_emplace({from, to}, outputCount);
  if (isNew) {
    ++outputCount;
    topology_.linkNames[from].push_back("link to " + network_.path(to));
    topology_.linkNames.try_emplace(to);
    topology_.linkPeers[from].push_back(to);
  }
  return entry->second;
}

void Wiring::setPlan(ComponentId atomic, std::any plan) { topology_.plans[atomic] = std::move(plan); }

void Wiring::run() {
  if (std::ranges::any_of(topology_.types, hasLevelOutputs)) {
    validateSharedInputs();
  }
  for (const auto wire : topology_.distinctFunctions(&TypeInfo::wire)) {
    wire(*this);
  }
  validatePopulations();
  if (!rejections_.empty()) {
    std::ranges::stable_sort(rejections_, {}, &WiringError::Rejection::component);
    throw WiringError(std::move(rejections_));
  }
  if (!links_.empty()) {
    routeLinks();
  }
}

void Wiring::validateSharedInputs() {
  const auto quoted = [&](Endpoint port) { return network_.path(port.component) + "." + network_.portName(port); };
  for (detail::Node node = 0; node < topology_.nodeCount; ++node) {
    if (topology_.feeders[node].empty()) {
      continue;
    }
    const Endpoint input = topology_.endpoint(node);
    if (!topology_.holdsInput(input)) {
      continue;
    }
    std::vector<Endpoint> levels = detail::levelSourcesOf(network_, input);
    // One level by two ways, as through a Delay and past it, hides itself just the same.
    if (std::vector<Endpoint> direct = network_.sourcesOf(input); levels.size() == 1 && direct.size() > 1) {
      std::erase_if(direct, [&](Endpoint source) { return !network_.carriesLevels(source); });
      levels = std::move(direct);
    }
    if (levels.size() == 1 && network_.isPrototype(levels[0].component) &&
        populationOf(topology_, levels[0].component) != populationOf(topology_, input.component)) {
      reject(input.component, "'" + network_.portName(input) + "' is coupled to " + quoted(levels[0]) +
                                  ", so one member's level would hide the others'");
    }
    if (levels.size() == 1 && !network_.isPrototype(levels[0].component) && network_.isPrototype(input.component)) {
      reject(input.component, "'" + network_.portName(input) + "' is coupled to " + quoted(levels[0]) +
                                  ", whose level a member that joins later would miss. Make it within each member, "
                                  "or pass it as a parameter");
    }
    if (levels.size() > 1) {
      reject(input.component, "'" + network_.portName(input) + "' is coupled to both " + quoted(levels[0]) + " and " +
                                  quoted(levels[1]) +
                                  ", so one level would hide the other. Add them in a Sum, or pick one with a Switch");
    }
  }
}

void Wiring::validatePopulations() {
  for (const auto& [ends, port] : links_) {
    const auto [from, to] = ends;
    if (populationOf(topology_, from) != populationOf(topology_, to)) {
      reject(from, "it works closely with " + network_.path(to) +
                       ", as in sharing a Pool, blocking, choosing the shortest line or " +
                       "finding a crossing, and cannot do so across the border of a population. Use a fixed array");
    }
  }
}

/// Outputs are numbered across the network, so those behind a link all move up.
void Wiring::routeLinks() {
  detail::Rows<detail::Route> routes;
  for (ComponentId id = 0; id < topology_.components.size(); ++id) {
    detail::ComponentRecord& component = topology_.components[id];
    if (!component.isAtomic()) {
      continue;
    }
    const std::size_t declared = component.ports->outputs.size();
    const std::uint32_t oldFirst = std::exchange(component.firstOutput, static_cast<std::uint32_t>(routes.size()));
    for (PortIndex port = 0; port < declared; ++port) {
      std::ranges::copy(topology_.routes[oldFirst + port], std::back_inserter(routes.items));
      routes.endRow();
    }
    const auto peers = topology_.linkPeers.find(id);
    for (const ComponentId peer : peers != topology_.linkPeers.end() ? peers->second : std::span<const ComponentId>()) {
      const auto input = static_cast<PortIndex>(network_.ports(peer).inputs.size());
      routes.items.push_back(topology_.routeTo({peer, Side::Input, input}));
      routes.endRow();
    }
  }
  topology_.outputCount = static_cast<std::uint32_t>(routes.size());
  topology_.routes = std::move(routes);
}

} // namespace devs
