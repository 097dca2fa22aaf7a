#pragma once

#include <devs/network.h>

#include <algorithm>
#include <deque>
#include <unordered_map>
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
  /// Its deadline is found by a scan, and so needs no entry in the queue.
  bool isScanned : 1 = false;
  /// Its internal transition goes with its output, and none of its messages can come back to it in that round.
  bool finishesAsItFires : 1 = false;
  /// A variable of it has been tapped. Not kept for members of populations.
  bool isTapped : 1 = false;
  Behaviour* behaviour = nullptr;
  /// When the atomic's clock was last restarted.
  Ticks last = 0;
  /// An instant or, while the atomic waits for this one to settle, its `settledStage`.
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
  PortIndex port : 28;
  /// A `Side`. Output stands for the root's.
  std::uint32_t side : 2;
  /// It is one of at most `mostDirect` from its output, which all end at inputs of different atomics, and none at the
  /// sender.
  std::uint32_t isDirect : 1 = 0;
  /// Of those that are direct.
  std::uint32_t isLast : 1 = 0;

  static constexpr std::size_t mostDirect = 8;

  [[nodiscard]] const Route* nextDirect() const { return isLast != 0 ? nullptr : this + 1; }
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
  /// Null for an empty row.
  [[nodiscard]] const T* firstOf(std::size_t row) const {
    return starts[row] != starts[row + 1] ? &items[starts[row]] : nullptr;
  }
  void endRow() { starts.push_back(static_cast<std::uint32_t>(items.size())); }
};

/// Groups the second of each pair by the first, keeping their order.
Rows<std::uint32_t> groupPairs(std::size_t rowCount, std::span<const std::pair<std::uint32_t, std::uint32_t>> pairs);

struct ComponentRecord {
  static constexpr std::uint32_t none = UINT32_MAX;

  /// A member has that of its array.
  const std::string* name;
  const Ports* ports;
  std::uint64_t stream;
  ComponentId parent;
  Node firstNode;
  /// An index into `Topology::types`.
  std::uint32_t type = none;
  std::uint32_t firstParameter = 0;
  std::uint32_t firstOutput = 0;
  /// Its links included.
  std::uint32_t outputCount = 0;
  SlotOffset slot = 0;
  /// Indices into `Topology::arrays` and `Topology::prototypeParts`.
  std::uint32_t array = none;
  std::uint32_t part = none;
  Confluence confluence = Confluence::InternalFirst;

  [[nodiscard]] bool isAtomic() const { return type != none; }
  [[nodiscard]] bool isPrototype() const { return part != none; }
};

struct Population {
  /// The prototype, and then all that lies within it.
  std::vector<ComponentId> parts{};
  std::uint32_t firstSize = 0;
  MemberParameters parameters{};
};

struct PrototypePart {
  ComponentId id;
  std::uint32_t population;
  /// Among the population's parts.
  std::uint32_t position;
  std::vector<std::string> streamNames;
};

struct StartCoupling {
  ComponentId scope;
  std::string from;
  std::string to;
};

/// The values of all of a type's parameters. Throws ParameterError.
void fillParameters(const TypeInfo& info, std::span<const Field> given, std::vector<Value>& values);
/// The stream of a component that `names` stand for. A member's `indices` follow the last of them.
std::uint64_t streamWithin(std::uint64_t parent, std::span<const std::string> names, Indices indices);

struct Topology {
  Resolution resolution;
  Calendar calendar;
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
  std::vector<Array> arrays;
  std::map<std::pair<ComponentId, std::string>, std::uint32_t> arraysByName;
  std::vector<Population> populations;
  /// The ids above the components' go round these: once for every population's first member, and so on.
  std::vector<PrototypePart> prototypeParts;
  std::vector<StartCoupling> startCouplings;
  bool canChange = false;

  /// By node: the couplings as they were given, less those that lead nowhere and never can.
  Rows<Node> couplings;
  /// By node: where the couplings that end at it start.
  Rows<Node> feeders;
  /// By `Emission::output`: the couplings flattened.
  Rows<Route> routes;
  /// What `Wiring` derived: the names of an atomic's links, and its plan.
  std::unordered_map<ComponentId, std::vector<std::string>> linkNames;
  std::unordered_map<ComponentId, std::vector<ComponentId>> linkPeers;
  std::unordered_map<ComponentId, std::any> plans;

  /// The functions that the types have as this member, each once.
  template <class Function> [[nodiscard]] std::vector<Function> distinctFunctions(Function TypeInfo::* member) const {
    std::vector<Function> functions;
    for (const AtomicTypePtr& type : types) {
      if (const Function function = type->info().*member; function && std::ranges::count(functions, function) == 0) {
        functions.push_back(function);
      }
    }
    return functions;
  }

  [[nodiscard]] bool isInMember(ComponentId id) const { return id >= components.size(); }
  [[nodiscard]] ComponentId original(ComponentId id) const { return isInMember(id) ? partOf(id).id : id; }
  /// That of the original. Throws std::out_of_range for an id that means nothing.
  [[nodiscard]] const ComponentRecord& record(ComponentId id) const { return components[original(id)]; }
  /// For a part of a member or of a prototype.
  [[nodiscard]] const PrototypePart& partOf(ComponentId id) const;
  /// Of the member that it is a part of, or else 0.
  [[nodiscard]] std::uint32_t memberNumber(ComponentId id) const;
  /// What a member has for a part of its prototype. Any other component, or the number 0, gives `original`.
  [[nodiscard]] ComponentId inMember(ComponentId original, std::uint32_t number) const;
  /// The last number that there are ids for.
  [[nodiscard]] std::uint32_t mostMembers() const;
  /// Ascends in bag order.
  [[nodiscard]] std::uint64_t rank(ComponentId id) const;

  [[nodiscard]] Node node(Endpoint endpoint) const;
  [[nodiscard]] Endpoint endpoint(Node node) const;
  [[nodiscard]] Endpoint endpoint(ComponentId owner, Node node) const;
  /// Whether messages stop there, rather than pass through.
  [[nodiscard]] bool isDestination(Endpoint endpoint) const;
  /// Whether an atomic keeps the last value that came to this input or parameter.
  [[nodiscard]] bool holdsInput(Endpoint endpoint) const;
  /// Call once the routes are complete.
  void markDirectRoutes();
  [[nodiscard]] Route routeTo(Endpoint destination) const;
  /// The routes of a message that enters at `entry`.
  [[nodiscard]] std::vector<Route> routesFrom(Endpoint entry) const;
};

/// The outputs that hold levels and reach `port`, also through blocks that pass values on.
std::vector<Endpoint> levelSourcesOf(const Network& network, Endpoint port);

/// Fills in the rows of `topology` from its components and these couplings.
void flatten(const Network& network, Topology& topology, std::span<const std::pair<Node, Node>> couplings);

} // namespace devs::detail
