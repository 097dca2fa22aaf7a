#pragma once

#include <devs/array.h>
#include <devs/atomic_type.h>
#include <devs/calendar.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace devs {

inline constexpr ComponentId rootComponent = 0;

enum class Side : std::uint8_t { Input, Output, Parameter };

/// A port or a live parameter of a component.
struct Endpoint {
  ComponentId component = rootComponent;
  Side side = Side::Input;
  PortIndex port = 0;

  friend auto operator<=>(const Endpoint&, const Endpoint&) = default;
};

namespace detail {
struct Topology;
}

/// A model with its hierarchy flattened, ready to run. Immutable: simulators on any thread may share it.
class Network {
public:
  ~Network();

  [[nodiscard]] const Resolution& resolution() const;
  [[nodiscard]] const Calendar& calendar() const;
  /// Components, the root and other coupled ones included, are numbered from 0 in the order they were added. Each
  /// higher id stands for a part of a member that a population may come to have. The network can describe those too,
  /// and only a simulator knows which of them exist.
  [[nodiscard]] ComponentId componentCount() const;
  /// At time 0.
  [[nodiscard]] std::size_t atomicCount() const;

  [[nodiscard]] std::string name(ComponentId component) const;
  /// "/shop/door", or "/" for the root.
  [[nodiscard]] std::string path(ComponentId component) const;
  [[nodiscard]] std::optional<ComponentId> find(std::string_view path) const;
  [[nodiscard]] std::optional<ComponentId> findChild(ComponentId parent, std::string_view name) const;
  /// The root is its own parent.
  [[nodiscard]] ComponentId parent(ComponentId component) const;
  [[nodiscard]] std::vector<ComponentId> children(ComponentId component) const;
  /// Null for a coupled component.
  [[nodiscard]] const AtomicType* type(ComponentId component) const;
  /// The values that an atomic starts with. In a population, those of the prototype.
  [[nodiscard]] Parameters parameters(ComponentId component) const;
  [[nodiscard]] Confluence confluence(ComponentId atomic) const;
  /// What its random numbers follow from. It outlasts a rename or a move in the window.
  [[nodiscard]] std::uint64_t stream(ComponentId component) const;

  [[nodiscard]] std::span<const Array> arrays() const;
  [[nodiscard]] const Array* findArray(ComponentId parent, std::string_view name) const;
  /// Null unless the component is a member or a prototype.
  [[nodiscard]] const Array* arrayOf(ComponentId component) const;
  /// Of a member. A prototype's is `anyIndex`.
  [[nodiscard]] std::uint32_t numberOf(ComponentId member) const;
  /// The members of an array of `parent`, or its prototype.
  [[nodiscard]] std::vector<ComponentId> members(ComponentId parent, const Array& array) const;
  /// Whether a run may add, remove or couple anything.
  [[nodiscard]] bool canChange() const;
  /// For a part of a population's member, that part of the prototype. Any other component is its own.
  [[nodiscard]] ComponentId original(ComponentId component) const;
  /// Whether it is a prototype or lies within one.
  [[nodiscard]] bool isPrototype(ComponentId component) const;

  [[nodiscard]] const Ports& ports(ComponentId component) const;
  [[nodiscard]] const std::string& portName(Endpoint endpoint) const;
  /// For Side::Input, a live parameter of that name is found too.
  [[nodiscard]] std::optional<Endpoint> findPort(ComponentId component, Side side, std::string_view name) const;
  /// Every port whose messages pass through `endpoint`, itself included, with the number of routes from it.
  /// This and the next two tell of the couplings as they were built, and of a prototype in place of its members.
  [[nodiscard]] std::map<Endpoint, std::size_t> upstreamOf(Endpoint endpoint) const;
  /// The atomics' outputs and the root's inputs whose messages reach `endpoint`, each once.
  [[nodiscard]] std::vector<Endpoint> sourcesOf(Endpoint endpoint) const;
  /// Where the messages of an atomic's output end, once for each route.
  [[nodiscard]] std::vector<Endpoint> receiversOf(Endpoint output) const;
  /// Whether a value on this port holds until the next, so that its statistics are weighted by time.
  [[nodiscard]] bool carriesLevels(Endpoint endpoint) const;

  /// Whether this is the end of a link that `Wiring` derived. `portName` knows those, and `ports` does not list them.
  [[nodiscard]] bool isLink(Endpoint endpoint) const;
  /// What `Wiring::setPlan` left for an atomic, if anything.
  [[nodiscard]] const std::any& plan(ComponentId atomic) const;

private:
  friend class NetworkBuilder;
  friend class detail::Engine;
  explicit Network(std::unique_ptr<const detail::Topology> topology);

  std::unique_ptr<const detail::Topology> topology_;
};

using NetworkPtr = std::shared_ptr<const Network>;

/// The parameters that a new member gives to each part of its prototype, in the order in which those were added.
/// `given` is from the atomic that asked for it. What this throws fails the run.
using MemberParameters =
    std::function<std::vector<std::vector<Field>>(std::uint32_t number, std::span<const Field> given, Workspace&)>;

/// Assembles a network. A call that would make it malformed throws std::invalid_argument.
class NetworkBuilder {
public:
  struct AtomicOptions {
    /// Overrides the type's.
    std::optional<Confluence> confluence{};
    /// Stands for the name in the path that seeds the random stream.
    std::optional<std::string> stream{};
  };

  explicit NetworkBuilder(Resolution resolution = {}, const Ports& rootPorts = {}, const Calendar& calendar = {});
  ~NetworkBuilder();

  ComponentId addCoupled(ComponentId parent, std::string_view name, const Ports& ports,
                         const std::optional<std::string>& stream = {});
  /// Bags list their senders in the order that these were added. Parameters left out take their defaults.
  ComponentId addAtomic(ComponentId parent, std::string_view name, const AtomicTypePtr& type,
                        std::span<const Field> parameters, const AtomicOptions& options);
  ComponentId addAtomic(ComponentId parent, std::string_view name, const AtomicTypePtr& type,
                        const std::vector<Field>& parameters = {});

  /// The components that are next added to `parent` are its members, and are each given its name.
  void addArray(ComponentId parent, std::string_view name, ArrayShape shape);
  /// The component that is next added to `parent` is its prototype. Every member has the couplings of that, and one
  /// from the prototype to itself leads to every other member.
  void addPopulation(ComponentId parent, std::string_view name, std::uint32_t size, MemberParameters parameters = {});
  /// Has a run begin as if a component of `parent` had called `Structure::couple`.
  void coupleAtStart(ComponentId parent, std::string from, std::string to);

  /// Lets these names, which may be none, stand for a component's in the path that seeds random streams. Call it
  /// before anything is added to that component.
  void setStreamPath(ComponentId component, std::span<const std::string> names);

  /// Couples two children of one component, or a child and that component. Doing so twice counts once.
  void couple(Endpoint from, Endpoint to);
  /// The same by name, within `parent`. An end that names `parent` itself is one of its own ports.
  void couple(ComponentId parent, ComponentId from, std::string_view fromPort, ComponentId to, std::string_view toPort);

  /// Names and ports of what was added so far.
  [[nodiscard]] const Network& draft() const;
  /// Flattens the couplings. It refuses a cycle of them, over `maxRoutes` routes and two siblings of one name, and
  /// throws WiringError for what the blocks refuse. The builder is then spent.
  NetworkPtr build();
  static constexpr std::size_t maxRoutes = 200'000'000;

private:
  struct Draft;
  std::unique_ptr<Draft> draft_;
};

} // namespace devs
