#pragma once

#include <devs/network.h>

namespace devs {

/// Components that are coupled in a way that cannot mean anything. `what()` lists them, one to a line.
class WiringError : public std::invalid_argument {
public:
  struct Rejection {
    ComponentId component;
    /// Starts with the component's path.
    std::string message;
  };

  explicit WiringError(std::vector<Rejection> rejections);
  [[nodiscard]] const std::vector<Rejection>& rejections() const { return rejections_; }

private:
  std::vector<Rejection> rejections_;
};

/// A flattened network that is not yet running, as `TypeInfo::wire` sees it.
class Wiring {
public:
  [[nodiscard]] const Network& network() const { return network_; }

  /// The network will not be built. `reason` says what is wrong with the component, and what to write.
  void reject(ComponentId component, const std::string& reason);
  /// Gives the atomic `from` an output for messages to the atomic `to`, whatever lies between them. They arrive on
  /// the port after the last of its inputs.
  PortIndex link(ComponentId from, ComponentId to);
  /// Leaves what was worked out for an atomic where its constructor finds it: see `Network::plan`.
  void setPlan(ComponentId atomic, std::any plan);

private:
  friend class NetworkBuilder;
  Wiring(const Network& network, detail::Topology& topology) : network_(network), topology_(topology) {}
  /// Calls the types' functions, and routes their links. Throws WiringError.
  void run();
  void validateSharedInputs();
  void validatePopulations();
  void routeLinks();

  const Network& network_;
  detail::Topology& topology_;
  std::map<std::pair<ComponentId, ComponentId>, PortIndex> links_;
  std::vector<WiringError::Rejection> rejections_;
};

/// From one node of a graph to another.
using Edge = std::pair<std::size_t, std::size_t>;
/// For each node, how many of those that `counts` marks lie before it on the way that has the most. The nodes of a
/// cycle count as one. It orders the stages of blocks that wait for each other.
std::vector<std::size_t> depthsIn(std::vector<Edge> edges, const std::vector<bool>& counts);

} // namespace devs
