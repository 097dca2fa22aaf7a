#include <devs/wiring.h>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace devs {

std::vector<std::size_t> depthsIn(std::vector<Edge> edges, const std::vector<bool>& counts) {
  const std::size_t nodes = counts.size();
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(),
                                                   nodes);
  std::vector<std::size_t> cycleOf(nodes);
  const std::size_t cycles = boost::strong_components(
      graph, boost::make_iterator_property_map(cycleOf.begin(), get(boost::vertex_index, graph)));

  std::vector<std::size_t> weights(cycles);
  for (std::size_t node = 0; node < nodes; ++node) {
    if (counts[node]) {
      weights[cycleOf[node]] = 1;
    }
  }
  // Tarjan's algorithm numbers a cycle after all that it leads to.
  std::ranges::sort(edges, std::greater(), [&](const Edge& edge) { return cycleOf[edge.first]; });
  std::vector<std::size_t> depthOfCycle(cycles);
  for (const auto& [from, to] : edges) {
    if (cycleOf[from] != cycleOf[to]) {
      std::size_t& depth = depthOfCycle[cycleOf[to]];
      depth = std::max(depth, depthOfCycle[cycleOf[from]] + weights[cycleOf[from]]);
    }
  }
  std::vector<std::size_t> depths(nodes);
  std::ranges::transform(cycleOf, depths.begin(), [&](std::size_t cycle) { return depthOfCycle[cycle]; });
  return depths;
}

} // namespace devs
