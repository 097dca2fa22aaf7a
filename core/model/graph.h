#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace devs::model {

/// A directed graph on the nodes 0 to n - 1. Nothing here recurses, however deep it is.
class Graph {
public:
  using Node = std::uint32_t;
  using Edge = std::pair<Node, Node>;

  Graph(std::size_t nodeCount, std::span<const Edge> edges);

  struct Walk {
    /// Every node, after all that it leads to, cycles aside.
    std::vector<Node> postOrder;
    /// Cycles with no node in common; at least one if the graph has any.
    std::vector<std::vector<Node>> cycles;
  };
  [[nodiscard]] Walk walk() const;
  /// `start` included.
  [[nodiscard]] std::vector<Node> reachableFrom(Node start);

private:
  std::vector<std::size_t> firstEdge_;
  std::vector<Node> targets_;
  std::vector<bool> reached_;
};

} // namespace devs::model
