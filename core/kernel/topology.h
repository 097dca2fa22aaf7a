#pragma once

#include <devs/network.h>

#include <deque>
#include <vector>

namespace devs::detail {

/// Every port and parameter of every component is a node: a component's inputs, outputs, then parameters.
using Node = std::uint32_t;
/// Where an atomic's slot lies in a simulator's arena, in cells. Ascends with the component's id.
using SlotOffset = std::uint32_t;

struct alignas(std::max_align_t) Cell {
  std::byte bytes[alignof(std::max_align_t)];
};

/// The kernel's record of one atomic. Its state follows directly, so that both share cache lines.
struct alignas(Cell) Slot {
  Caller caller;
  Confluence confluence;
  Clock clock;
  bool imminent = false;
  Behaviour* behaviour = nullptr;
  /// When the atomic's clock was last restarted.
  Ticks last = 0;
  Ticks deadline = never;
  /// This round's bag: the newest link of its chain, and its length.
  std::uint32_t chain = 0;
  std::uint32_t bagSize = 0;

  void* state() { return this + 1; }
  [[nodiscard]] const void* state() const { return this + 1; }
};

/// Where a message ends up.
struct Route {
  SlotOffset slot;
  PortIndex port : 30;
  /// A `Side`. Output stands for the root's.
  std::uint32_t side : 2;

  [[nodiscard]] bool endsAt(Side end) const { return side == static_cast<std::uint32_t>(end); }
};

/// Rows of differing length in two flat arrays.
template <class T> struct Rows {
  std::vector<std::uint32_t> starts{0};
  std::vector<T> items{};

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  std::span<const T> operator[](std::size_t row) const {
    return {items.data() + starts[row], items.data() + starts[row + 1]};
  }
  void endRow() { starts.push_back(static_cast<std::uint32_t>(items.size())); }
};

/// Groups the second of each pair by the first, keeping their order.
Rows<std::uint32_t> groupPairs(std::size_t rowCount, std::span<const std::pair<std::uint32_t, std::uint32_t>> pairs);

struct ComponentRecord {
  static constexpr std::uint32_t coupled = UINT32_MAX;

  const std::string* name;
  const Ports* ports;
  std::uint64_t stream;
  ComponentId parent;
  Node firstNode;
  /// An index into `Topology::types`.
  std::uint32_t type = coupled;
  std::uint32_t firstParameter = 0;
  std::uint32_t firstOutput = 0;
  SlotOffset slot = 0;
  Confluence confluence = Confluence::InternalFirst;

  [[nodiscard]] bool isAtomic() const { return type != coupled; }
};

struct Topology {
  Resolution resolution;
  std::vector<ComponentRecord> components;
  std::vector<AtomicTypePtr> types;
  std::vector<Value> parameters;
  /// Each distinct name and set of ports is stored once.
  std::deque<std::string> names;
  std::deque<Ports> portSets;
  std::size_t atomicCount = 0;
  Node nodeCount = 0;
  std::uint32_t outputCount = 0;
  SlotOffset cellCount = 0;

  Rows<ComponentId> children;
  /// By node: the couplings as they were given, less those that lead nowhere.
  Rows<Node> couplings;
  /// By node: where the couplings that end at it start.
  Rows<Node> feeders;
  /// By `Emission::output`: the couplings flattened.
  Rows<Route> routes;

  [[nodiscard]] Node node(Endpoint endpoint) const;
  [[nodiscard]] Endpoint endpoint(Node node) const;
  [[nodiscard]] Endpoint endpoint(ComponentId owner, Node node) const;
  /// Whether messages stop there, rather than pass through.
  [[nodiscard]] bool isDestination(Endpoint endpoint) const;
  [[nodiscard]] Route routeTo(Endpoint destination) const;
  /// The routes of a message that enters at `entry`.
  [[nodiscard]] std::vector<Route> routesFrom(Endpoint entry) const;
};

/// Fills in the rows of `topology` from its components and these couplings.
void flatten(const Network& network, Topology& topology, std::span<const std::pair<Node, Node>> couplings);

} // namespace devs::detail
