#include "topology.h"

#include <devs/wiring.h>

#include <algorithm>
#include <set>
#include <unordered_map>

namespace devs {

struct NetworkBuilder::Draft {
  struct ByContents {
    bool operator()(const Ports* left, const Ports* right) const { return *left < *right; }
  };
  /// A type's latest component. Most are alike, and then share their ports and stored parameters.
  struct Precedent {
    std::uint32_t type = 0;
    std::uint32_t firstParameter = 0;
    const Ports* ports = nullptr;
  };

  /// Owned by `network`, through which it is read while it grows.
  detail::Topology* topology = nullptr;
  std::shared_ptr<Network> network;
  std::vector<std::pair<detail::Node, detail::Node>> couplings;
  std::unordered_map<std::string_view, const std::string*> names;
  std::set<const Ports*, ByContents> portSets;
  std::unordered_map<const AtomicType*, Precedent> precedents;
  std::vector<Value> values;
  /// By parent: the array that still lacks members.
  std::unordered_map<ComponentId, std::uint32_t> openArrays;

  const std::string* intern(std::string_view name) {
    if (const auto found = names.find(name); found != names.end()) {
      return found->second;
    }
    const std::string& stored = topology->names.emplace_back(name);
    return names[stored] = &stored;
  }

  const Ports* intern(const Ports& ports) {
    if (const auto found = portSets.find(&ports); found != portSets.end()) {
      return *found;
    }
    return *portSets.insert(&topology->portSets.emplace_back(ports)).first;
  }

  void validatePlace(ComponentId parent, std::string_view name) const {
    if (parent >= topology->components.size() || topology->components[parent].isAtomic()) {
      throw std::invalid_argument("the parent of '" + std::string(name) + "' is not a coupled component");
    }
    if (name.empty() || name.find_first_of("/.") != std::string_view::npos) {
      throw std::invalid_argument("'" + std::string(name) + "' is no name: it must be a text without '/' or '.'");
    }
  }

  detail::ComponentRecord& add(ComponentId parent, std::string_view name, const Ports* ports, std::size_t parameters,
                               const std::optional<std::string>& stream) {
    validatePlace(parent, name);
    const auto id = static_cast<ComponentId>(topology->components.size());
    const detail::Node firstNode =
        claim(topology->nodeCount, ports->inputs.size() + ports->outputs.size() + parameters);
    auto& record =
        topology->components.emplace_back(detail::ComponentRecord{intern(name), ports, 0, parent, firstNode});
    joinArray(id, record);
    const Array* array = network->arrayOf(id);
    if (array != nullptr && array->isPopulation) {
      addPrototypePart(id, topology->populations.size() - 1);
    } else if (network->isPrototype(parent)) {
      addPrototypePart(id, topology->partOf(parent).population);
    }
    const std::string streamName(stream ? *stream : name);
    setStream(id, {&streamName, 1});
    return record;
  }

  void joinArray(ComponentId id, detail::ComponentRecord& record) {
    if (const auto open = openArrays.find(record.parent); open != openArrays.end()) {
      record.array = open->second;
      Array& array = topology->arrays[record.array];
      array.members.push_back(id);
      if (array.isPopulation || array.members.size() == array.shape.count()) {
        openArrays.erase(open);
      }
    }
  }

  void addPrototypePart(ComponentId id, std::size_t population) {
    std::vector<ComponentId>& parts = topology->populations[population].parts;
    topology->components[id].part = static_cast<std::uint32_t>(topology->prototypeParts.size());
    topology->prototypeParts.push_back(
        {id, static_cast<std::uint32_t>(population), static_cast<std::uint32_t>(parts.size()), {}});
    parts.push_back(id);
  }

  void setStream(ComponentId id, std::span<const std::string> streamNames) {
    detail::ComponentRecord& record = topology->components.at(id);
    Indices indices;
    if (const Array* array = network->arrayOf(id)) {
      const bool isLast = array->members.back() == id;
      const auto number = isLast ? static_cast<std::uint32_t>(array->members.size()) : network->numberOf(id);
      indices = array->isPopulation ? Indices{anyIndex} : array->shape.indicesOf(number);
      streamNames = streamNames.empty() ? std::span(&array->name, 1) : streamNames;
    }
    record.stream = detail::streamWithin(topology->components[record.parent].stream, streamNames, std::move(indices));
    if (record.isPrototype()) {
      topology->prototypeParts[record.part].streamNames.assign(streamNames.begin(), streamNames.end());
    }
  }

  void addArray(Array array) {
    validatePlace(array.parent, array.name);
    const auto index = static_cast<std::uint32_t>(topology->arrays.size());
    if (array.shape.sizes.empty() || openArrays.contains(array.parent) ||
        !topology->arraysByName.try_emplace({array.parent, array.name}, index).second) {
      throw std::invalid_argument("the array '" + array.name + "' needs a size, and a name and a place of its own");
    }
    if (array.isPopulation || array.shape.count() > 0) {
      openArrays.emplace(array.parent, index);
    }
    topology->arrays.push_back(std::move(array));
  }

  /// Advances a 32-bit counter, and returns where it stood.
  static std::uint32_t claim(std::uint32_t& counter, std::size_t amount) {
    if (amount >= UINT32_MAX - counter) {
      throw std::invalid_argument("the model has too many ports, or too much state, to be built");
    }
    return std::exchange(counter, counter + static_cast<std::uint32_t>(amount));
  }

  [[nodiscard]] bool valuesRepeat(const Precedent& precedent) const {
    const auto stored = std::span(topology->parameters).subspan(precedent.firstParameter, values.size());
    return std::ranges::equal(values, stored, identical);
  }

  const Precedent& configure(const AtomicTypePtr& type, std::span<const Field> given) {
    detail::fillParameters(type->info(), given, values);
    const auto [entry, isNew] = precedents.try_emplace(type.get());
    Precedent& precedent = entry->second;
    if (isNew) {
      precedent.type = static_cast<std::uint32_t>(topology->types.size());
      topology->types.push_back(type);
      topology->canChange = topology->canChange || type->info().changesStructure;
    }
    if (precedent.ports == nullptr || !valuesRepeat(precedent)) {
      precedent.ports = intern(type->ports({type->info().parameters, values}));
      precedent.firstParameter = static_cast<std::uint32_t>(topology->parameters.size());
      topology->parameters.insert(topology->parameters.end(), values.begin(), values.end());
    }
    return precedent;
  }

  void validateNamesDiffer() const {
    std::vector<const std::string*> siblings;
    for (ComponentId parent = 0; parent < topology->children.size(); ++parent) {
      siblings.clear();
      for (const ComponentId child : topology->children[parent]) {
        if (const Array* array = network->arrayOf(child); array == nullptr || array->members.front() == child) {
          siblings.push_back(topology->components[child].name);
        }
      }
      // Each name is stored once, so its address stands for it.
      std::ranges::sort(siblings);
      if (const auto repeated = std::ranges::adjacent_find(siblings); repeated != siblings.end()) {
        throw std::invalid_argument("two components of " + network->path(parent) + " are named '" + **repeated + "'");
      }
    }
  }

  /// The coupled component inside which a coupling starts or ends at `end`.
  [[nodiscard]] std::optional<ComponentId> scope(Endpoint end, bool starts) const {
    const bool seenFromOutside = (end.side == Side::Output) == starts;
    if (seenFromOutside) {
      return end.component == rootComponent ? std::nullopt : std::optional(network->parent(end.component));
    }
    return network->type(end.component) != nullptr ? std::nullopt : std::optional(end.component);
  }
};

NetworkBuilder::NetworkBuilder(Resolution resolution, const Ports& rootPorts, const Calendar& calendar)
    : draft_(std::make_unique<Draft>()) {
  auto topology = std::make_unique<detail::Topology>();
  draft_->topology = topology.get();
  topology->resolution = resolution;
  topology->calendar = calendar;
  topology->components.push_back({draft_->intern(""), draft_->intern(rootPorts), 0, rootComponent, 0});
  Draft::claim(topology->nodeCount, rootPorts.inputs.size() + rootPorts.outputs.size());
  draft_->network = std::shared_ptr<Network>(new Network(std::move(topology)));
}

NetworkBuilder::~NetworkBuilder() = default;

const Network& NetworkBuilder::draft() const { return *draft_->network; }

ComponentId NetworkBuilder::addCoupled(ComponentId parent, std::string_view name, const Ports& ports,
                                       const std::optional<std::string>& stream) {
  draft_->add(parent, name, draft_->intern(ports), 0, stream);
  return draft().componentCount() - 1;
}

ComponentId NetworkBuilder::addAtomic(ComponentId parent, std::string_view name, const AtomicTypePtr& type,
                                      const std::vector<Field>& parameters) {
  return addAtomic(parent, name, type, parameters, AtomicOptions{});
}

ComponentId NetworkBuilder::addAtomic(ComponentId parent, std::string_view name, const AtomicTypePtr& type,
                                      std::span<const Field> parameters, const AtomicOptions& options) {
  const TypeInfo& info = type->info();
  const Confluence confluence = options.confluence.value_or(info.confluence);
  if (confluence == Confluence::Custom && !info.hasConfluent) {
    throw std::invalid_argument("confluence 'custom' needs a confluent function, which '" + info.name + "' lacks");
  }
  const Draft::Precedent& configured = draft_->configure(type, parameters);
  detail::Topology& topology = *draft_->topology;
  auto& record = draft_->add(parent, name, configured.ports, info.parameters.size(), options.stream);
  record.type = configured.type;
  record.firstParameter = configured.firstParameter;
  record.outputCount = static_cast<std::uint32_t>(configured.ports->outputs.size());
  record.firstOutput = Draft::claim(topology.outputCount, record.outputCount);
  constexpr std::size_t cell = sizeof(detail::Cell);
  record.slot = Draft::claim(topology.cellCount,
                             (sizeof(detail::Slot) + std::max(info.stateSize, sizeof(void*)) + cell - 1) / cell);
  record.confluence = confluence;
  const ComponentId id = draft().componentCount() - 1;
  topology.atomicCount += record.isPrototype() ? topology.populations[topology.partOf(id).population].firstSize : 1;
  return id;
}

void NetworkBuilder::addArray(ComponentId parent, std::string_view name, ArrayShape shape) {
  draft_->addArray({parent, std::string(name), std::move(shape)});
}

void NetworkBuilder::addPopulation(ComponentId parent, std::string_view name, std::uint32_t size,
                                   MemberParameters parameters) {
  draft_->validatePlace(parent, name);
  if (draft().isPrototype(parent)) {
    throw std::invalid_argument("a member of a population cannot hold the population '" + std::string(name) + "'");
  }
  draft_->addArray({parent, std::string(name), {{size}}, true});
  draft_->topology->populations.push_back({.firstSize = size, .parameters = std::move(parameters)});
  draft_->topology->canChange = true;
}

void NetworkBuilder::coupleAtStart(ComponentId parent, std::string from, std::string to) {
  draft_->topology->startCouplings.push_back({parent, std::move(from), std::move(to)});
  draft_->topology->canChange = true;
}

void NetworkBuilder::setStreamPath(ComponentId component, std::span<const std::string> names) {
  draft_->setStream(component, names);
}

void NetworkBuilder::couple(Endpoint from, Endpoint to) {
  const auto describe = [&](Endpoint end) { return draft().path(end.component) + "." + draft().portName(end); };
  try {
    static_cast<void>(draft().portName(from));
    static_cast<void>(draft().portName(to));
  } catch (const std::out_of_range&) {
    throw std::invalid_argument("a coupling names a component or a port that does not exist");
  }
  const auto scope = draft_->scope(from, true);
  if (!scope || scope != draft_->scope(to, false)) {
    throw std::invalid_argument("no coupling can lead from " + describe(from) + " to " + describe(to));
  }
  draft_->couplings.emplace_back(draft_->topology->node(from), draft_->topology->node(to));
}

void NetworkBuilder::couple(ComponentId parent, ComponentId from, std::string_view fromPort, ComponentId to,
                            std::string_view toPort) {
  const auto resolve = [&](ComponentId component, Side side, std::string_view port) {
    if (const auto found = draft().findPort(component, side, port)) {
      return *found;
    }
    throw std::invalid_argument(draft().path(component) + " has no " + (side == Side::Input ? "input" : "output") +
                                " '" + std::string(port) + "'");
  };
  couple(resolve(from, from == parent ? Side::Input : Side::Output, fromPort),
         resolve(to, to == parent ? Side::Output : Side::Input, toPort));
}

NetworkPtr NetworkBuilder::build() {
  const std::unique_ptr<Draft> spent = std::move(draft_);
  if (!spent->openArrays.empty()) {
    throw std::invalid_argument("an array lacks some of its members");
  }
  spent->topology->components.shrink_to_fit();
  detail::flatten(*spent->network, *spent->topology, spent->couplings);
  spent->validateNamesDiffer();
  Wiring(*spent->network, *spent->topology).run();
  spent->topology->markDirectRoutes();
  return spent->network;
}

} // namespace devs
