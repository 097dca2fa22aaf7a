#pragma once

#include <devs/atomic_type.h>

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
  /// Components, the root and other coupled ones included, are numbered from 0 in the order they were added.
  [[nodiscard]] ComponentId componentCount() const;
  [[nodiscard]] std::size_t atomicCount() const;

  [[nodiscard]] const std::string& name(ComponentId component) const;
  /// "/shop/door", or "/" for the root.
  [[nodiscard]] std::string path(ComponentId component) const;
  [[nodiscard]] std::optional<ComponentId> find(std::string_view path) const;
  /// The root is its own parent.
  [[nodiscard]] ComponentId parent(ComponentId component) const;
  [[nodiscard]] std::vector<ComponentId> children(ComponentId component) const;
  /// Null for a coupled component.
  [[nodiscard]] const AtomicType* type(ComponentId component) const;
  /// The values that an atomic starts with.
  [[nodiscard]] Parameters parameters(ComponentId component) const;

  [[nodiscard]] const Ports& ports(ComponentId component) const;
  [[nodiscard]] const std::string& portName(Endpoint endpoint) const;
  /// For Side::Input, a live parameter of that name is found too.
  [[nodiscard]] std::optional<Endpoint> findPort(ComponentId component, Side side, std::string_view name) const;
  /// Every port whose messages pass through `endpoint`, itself included, with the number of routes from it.
  [[nodiscard]] std::map<Endpoint, std::size_t> upstreamOf(Endpoint endpoint) const;

private:
  friend class NetworkBuilder;
  friend class detail::Engine;
  explicit Network(std::unique_ptr<const detail::Topology> topology);

  std::unique_ptr<const detail::Topology> topology_;
};

using NetworkPtr = std::shared_ptr<const Network>;

/// Assembles a network. A call that would make it malformed throws std::invalid_argument.
class NetworkBuilder {
public:
  struct AtomicOptions {
    /// Overrides the type's.
    std::optional<Confluence> confluence{};
    /// Stands for the name in the path that seeds the random stream.
    std::optional<std::string> stream{};
  };

  explicit NetworkBuilder(Resolution resolution = {}, const Ports& rootPorts = {});
  ~NetworkBuilder();

  ComponentId addCoupled(ComponentId parent, std::string_view name, const Ports& ports,
                         const std::optional<std::string>& stream = {});
  /// Bags list their senders in the order that these were added. Parameters left out take their defaults.
  ComponentId addAtomic(ComponentId parent, std::string_view name, const AtomicTypePtr& type,
                        std::span<const Field> parameters, const AtomicOptions& options);
  ComponentId addAtomic(ComponentId parent, std::string_view name, const AtomicTypePtr& type,
                        const std::vector<Field>& parameters = {});

  /// Couples two children of one component, or a child and that component. Doing so twice counts once.
  void couple(Endpoint from, Endpoint to);
  /// The same by name, within `parent`. An end that names `parent` itself is one of its own ports.
  void couple(ComponentId parent, ComponentId from, std::string_view fromPort, ComponentId to, std::string_view toPort);

  /// Names and ports of what was added so far.
  [[nodiscard]] const Network& draft() const;
  /// Flattens the couplings, refusing a cycle of them or over `maxRoutes` routes. The builder is then spent.
  NetworkPtr build();
  static constexpr std::size_t maxRoutes = 200'000'000;

private:
  struct Draft;
  std::unique_ptr<Draft> draft_;
};

} // namespace devs
