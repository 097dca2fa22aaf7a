#include "topology.h"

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

  detail::ComponentRecord& add(ComponentId parent, std::string_view name, const Ports* ports, std::size_t parameters,
                               const std::optional<std::string>& stream) {
    if (parent >= topology->components.size() || topology->components[parent].isAtomic()) {
      throw std::invalid_argument("the parent of '" + std::string(name) + "' is not a coupled component");
    }
    if (name.empty() || name.find_first_of("/.") != std::string_view::npos) {
      throw std::invalid_argument("'" + std::string(name) + "' is no name: it must be a text without '/' or '.'");
    }
    const std::uint64_t seed = Random::substream(topology->components[parent].stream, stream ? *stream : name);
    const detail::Node firstNode =
        claim(topology->nodeCount, ports->inputs.size() + ports->outputs.size() + parameters);
    return topology->components.emplace_back(detail::ComponentRecord{intern(name), ports, seed, parent, firstNode});
  }

  /// Advances a 32-bit counter, and returns where it stood.
  static std::uint32_t claim(std::uint32_t& counter, std::size_t amount) {
    if (amount >= UINT32_MAX - counter) {
      throw std::invalid_argument("the model has too many ports, or too much state, to be built");
    }
    return std::exchange(counter, counter + static_cast<std::uint32_t>(amount));
  }

  void fillValues(const TypeInfo& info, std::span<const Field> given) {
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

  /// Equal values may still differ to a script, as 1 and 1.0 do, so only plain ones of one kind count.
  [[nodiscard]] bool valuesRepeat(const Precedent& precedent) const {
    const auto stored = std::span(topology->parameters).subspan(precedent.firstParameter, values.size());
    return std::ranges::equal(values, stored, [](const Value& one, const Value& other) {
      return one.kind() == other.kind() && !one.isList() && !one.isRecord() && one == other;
    });
  }

  const Precedent& configure(const AtomicTypePtr& type, std::span<const Field> given) {
    fillValues(type->info(), given);
    const auto [entry, isNew] = precedents.try_emplace(type.get());
    Precedent& precedent = entry->second;
    if (isNew) {
      precedent.type = static_cast<std::uint32_t>(topology->types.size());
      topology->types.push_back(type);
    }
    if (precedent.ports == nullptr || !valuesRepeat(precedent)) {
      precedent.ports = intern(type->ports({type->info().parameters, values}));
      precedent.firstParameter = static_cast<std::uint32_t>(topology->parameters.size());
      topology->parameters.insert(topology->parameters.end(), values.begin(), values.end());
    }
    return precedent;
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

NetworkBuilder::NetworkBuilder(Resolution resolution, const Ports& rootPorts) : draft_(std::make_unique<Draft>()) {
  auto topology = std::make_unique<detail::Topology>();
  draft_->topology = topology.get();
  topology->resolution = resolution;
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
  record.firstOutput = Draft::claim(topology.outputCount, configured.ports->outputs.size());
  constexpr std::size_t cell = sizeof(detail::Cell);
  record.slot = Draft::claim(topology.cellCount, (sizeof(detail::Slot) + info.stateSize + cell - 1) / cell);
  record.confluence = confluence;
  ++topology.atomicCount;
  return draft().componentCount() - 1;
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
  spent->topology->components.shrink_to_fit();
  detail::flatten(*spent->network, *spent->topology, spent->couplings);
  return spent->network;
}

} // namespace devs
