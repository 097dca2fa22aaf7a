#include "topology.h"

#include <algorithm>
#include <stdexcept>

namespace devs::detail {
namespace {

constexpr Node noNode = UINT32_MAX;

/// `rows` with each item kept once in its row, and only if `wanted` says so.
Rows<Node> distinctItems(const Rows<Node>& rows, auto wanted) {
  Rows<Node> kept;
  kept.starts.reserve(rows.starts.size());
  kept.items.reserve(rows.items.size());
  std::vector<Node> lastRow(rows.size(), noNode);
  for (Node row = 0; row < rows.size(); ++row) {
    for (const Node item : rows[row]) {
      if (std::exchange(lastRow[item], row) != row && wanted(item)) {
        kept.items.push_back(item);
      }
    }
    kept.endRow();
  }
  return kept;
}

class Flattener {
public:
  Flattener(const Network& network, Topology& topology) : network_(network), topology_(topology) {
    owners_.resize(topology.nodeCount);
    const auto& components = topology.components;
    for (ComponentId id = 0; id < components.size(); ++id) {
      const Node end = id + 1 < components.size() ? components[id + 1].firstNode : topology.nodeCount;
      std::fill(owners_.begin() + components[id].firstNode, owners_.begin() + end, id);
    }
  }

  void run(std::span<const std::pair<Node, Node>> couplings) {
    const auto all = [](Node) { return true; };
    topology_.couplings = distinctItems(groupPairs(topology_.nodeCount, couplings), all);
    std::vector<std::pair<Node, Node>> reversed;
    reversed.reserve(couplings.size());
    for (const auto& [from, to] : couplings) {
      reversed.emplace_back(to, from);
    }
    topology_.feeders = distinctItems(groupPairs(topology_.nodeCount, reversed), all);

    countRoutes();
    // A dead end may still branch without limit, so it is cut before any route is followed.
    Rows<Node> whole = std::move(topology_.couplings);
    topology_.couplings = distinctItems(whole, [&](Node node) { return routeCounts_[node] > 0; });
    listRoutes();
    if (topology_.canChange) {
      topology_.couplings = std::move(whole);
    }
  }

private:
  [[nodiscard]] Endpoint endpoint(Node node) const { return topology_.endpoint(owners_[node], node); }

  /// Works back from the nodes that lead nowhere. What is never reached lies on or before a cycle.
  void countRoutes() {
    routeCounts_.assign(topology_.nodeCount, 0);
    std::vector<std::uint32_t> uncounted(topology_.nodeCount);
    std::vector<Node> ready;
    for (Node node = 0; node < topology_.nodeCount; ++node) {
      uncounted[node] = static_cast<std::uint32_t>(topology_.couplings[node].size());
      if (uncounted[node] == 0) {
        routeCounts_[node] = topology_.isDestination(endpoint(node)) ? 1 : 0;
        ready.push_back(node);
      }
    }
    while (!ready.empty()) {
      const Node node = ready.back();
      ready.pop_back();
      for (const Node feeder : topology_.feeders[node]) {
        routeCounts_[feeder] += routeCounts_[node];
        checkRouteCount(routeCounts_[feeder]);
        if (--uncounted[feeder] == 0) {
          ready.push_back(feeder);
        }
      }
    }
    if (const auto stuck = std::ranges::find_if(uncounted, std::identity{}); stuck != uncounted.end()) {
      rejectCycle(static_cast<Node>(stuck - uncounted.begin()), uncounted);
    }
  }

  [[noreturn]] void rejectCycle(Node node, const std::vector<std::uint32_t>& uncounted) const {
    std::vector<bool> seen(topology_.nodeCount);
    while (!seen[node]) {
      seen[node] = true;
      node = *std::ranges::find_if(topology_.couplings[node], [&](Node next) { return uncounted[next] > 0; });
    }
    throw std::invalid_argument("a cycle made of couplings alone passes through port '" +
                                network_.portName(endpoint(node)) + "' of " + network_.path(owners_[node]));
  }

  static void checkRouteCount(std::size_t count) {
    if (count > NetworkBuilder::maxRoutes) {
      throw std::invalid_argument("the couplings flatten to more than " + std::to_string(NetworkBuilder::maxRoutes) +
                                  " routes");
    }
  }

  void listRoutes() {
    std::vector<Node> outputs;
    std::size_t total = 0;
    for (ComponentId id = 0; id < topology_.components.size(); ++id) {
      const ComponentRecord& component = topology_.components[id];
      for (PortIndex port = 0; component.isAtomic() && port < component.ports->outputs.size(); ++port) {
        outputs.push_back(topology_.node({id, Side::Output, port}));
        total += routeCounts_[outputs.back()];
      }
    }
    checkRouteCount(total);
    topology_.routes.items.reserve(total);
    topology_.routes.starts.reserve(outputs.size() + 1);

    std::vector<Node> pending;
    for (const Node output : outputs) {
      pending.push_back(output);
      while (!pending.empty()) {
        const Node node = pending.back();
        pending.pop_back();
        const auto onward = topology_.couplings[node];
        if (onward.empty() && node != output) {
          topology_.routes.items.push_back(topology_.routeTo(endpoint(node)));
        }
        pending.insert(pending.end(), onward.rbegin(), onward.rend());
      }
      topology_.routes.endRow();
    }
  }

  const Network& network_;
  Topology& topology_;
  std::vector<ComponentId> owners_;
  std::vector<std::uint32_t> routeCounts_;
};

} // namespace

void flatten(const Network& network, Topology& topology, std::span<const std::pair<Node, Node>> couplings) {
  Flattener(network, topology).run(couplings);

  std::vector<std::pair<ComponentId, ComponentId>> parents;
  for (ComponentId id = 1; id < topology.components.size(); ++id) {
    parents.emplace_back(topology.components[id].parent, id);
  }
  topology.children = groupPairs(topology.components.size(), parents);
}

} // namespace devs::detail
