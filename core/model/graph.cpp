#include "model/graph.h"

#include <algorithm>
#include <numeric>

namespace devs::model {

Graph::Graph(std::size_t nodeCount, std::span<const Edge> edges)
    : firstEdge_(nodeCount + 1), targets_(edges.size()), reached_(nodeCount) {
  for (const auto& [from, to] : edges) {
    ++firstEdge_[from];
  }
  std::partial_sum(firstEdge_.begin(), firstEdge_.end(), firstEdge_.begin());
  std::for_each(edges.rbegin(), edges.rend(),
                [&](const Edge& edge) { targets_[--firstEdge_[edge.first]] = edge.second; });
}

Graph::Walk Graph::walk() const {
  constexpr std::size_t unseen = SIZE_MAX;
  constexpr std::size_t finished = SIZE_MAX - 1;
  std::vector<std::size_t> depthOf(reached_.size(), unseen);
  std::vector<std::size_t> nextEdge = firstEdge_;
  std::vector<Node> path;
  std::size_t claimed = 0; // The path's nodes from here on are on no cycle found so far.
  Walk result;

  const auto enter = [&](Node node) {
    depthOf[node] = path.size();
    path.push_back(node);
  };
  for (Node start = 0; start < depthOf.size(); ++start) {
    if (depthOf[start] == unseen) {
      enter(start);
    }
    while (!path.empty()) {
      const Node node = path.back();
      if (nextEdge[node] == firstEdge_[node + 1]) {
        depthOf[node] = finished;
        result.postOrder.push_back(node);
        path.pop_back();
        claimed = std::min(claimed, path.size());
        continue;
      }
      const Node target = targets_[nextEdge[node]++];
      if (const std::size_t depth = depthOf[target]; depth == unseen) {
        enter(target);
      } else if (depth != finished && depth >= claimed) {
        result.cycles.emplace_back(path.begin() + static_cast<std::ptrdiff_t>(depth), path.end());
        claimed = path.size();
      }
    }
  }
  return result;
}

std::vector<Graph::Node> Graph::reachableFrom(Node start) {
  std::vector<Node> found{start};
  reached_[start] = true;
  for (std::size_t next = 0; next < found.size(); ++next) {
    const Node node = found[next];
    for (std::size_t edge = firstEdge_[node]; edge < firstEdge_[node + 1]; ++edge) {
      if (!reached_[targets_[edge]]) {
        reached_[targets_[edge]] = true;
        found.push_back(targets_[edge]);
      }
    }
  }
  for (const Node node : found) {
    reached_[node] = false;
  }
  return found;
}

} // namespace devs::model
