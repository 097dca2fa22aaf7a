#include "model/graph.h"
#include "model/shape.h"

#include <algorithm>

namespace devs::model {

namespace {

/// Where a message can go within one coupled type with no time passing. Each coupled component stands for its
/// passages, so the hierarchy is never unfolded.
class InstantGraph {
public:
  InstantGraph(const Shape& shape, std::span<const Shape* const> parts, bool throughBlocks)
      : parts_(parts), throughBlocks_(throughBlocks) {
    for (const Shape::Link& link : shape.links) {
      if (passes(link.from) && passes(link.to)) {
        link.forEach([this](Endpoint from, Endpoint to) { addEdge(from, to); });
      }
    }
    for (ComponentId component = 1; component <= parts.size(); ++component) {
      if (const Shape* part = parts[component - 1]) {
        for (const auto& [input, output] : throughBlocks ? part->instant : part->wired) {
          addEdge({component, Side::Input, input}, {component, Side::Output, output});
        }
      }
    }
  }

  /// Each as the positions of its parts, starting from the first in the file.
  [[nodiscard]] std::vector<std::vector<std::size_t>> cycles() const {
    std::vector<std::vector<std::size_t>> result;
    for (const auto& cycle : Graph(endpoints_.size(), edges_).walk().cycles) {
      auto& components = result.emplace_back();
      for (const Graph::Node node : cycle) {
        if (endpoints_[node].side == Side::Input) {
          components.push_back(endpoints_[node].component - 1);
        }
      }
      std::ranges::rotate(components, std::ranges::min_element(components));
    }
    return result;
  }

  [[nodiscard]] std::vector<Shape::Passage> passages() const {
    Graph graph(endpoints_.size(), edges_);
    const auto isOwn = [&](Graph::Node node, Side side) {
      return endpoints_[node].component == 0 && endpoints_[node].side == side;
    };
    std::vector<Shape::Passage> result;
    for (Graph::Node start = 0; start < endpoints_.size(); ++start) {
      if (!isOwn(start, Side::Input)) {
        continue;
      }
      for (const Graph::Node node : graph.reachableFrom(start)) {
        if (isOwn(node, Side::Output)) {
          result.emplace_back(endpoints_[start].port, endpoints_[node].port);
        }
      }
    }
    return result;
  }

private:
  [[nodiscard]] bool isAtomic(ComponentId component) const {
    return component != 0 && !parts_[component - 1]->definition->isCoupled();
  }

  [[nodiscard]] bool passes(const Endpoint& end) const {
    if (!isAtomic(end.component)) {
      return true;
    }
    const AtomicTypePtr& type = parts_[end.component - 1]->definition->atomic;
    return throughBlocks_ && end.side != Side::Parameter && type && type->info().answersAtOnce;
  }

  /// All the ports of an atomic are one node.
  Graph::Node nodeOf(Endpoint end) {
    if (isAtomic(end.component)) {
      end = {.component = end.component};
    }
    const std::uint64_t key =
        std::uint64_t{end.component} << 33 | std::uint64_t{end.port} << 1 | (end.side == Side::Output ? 1U : 0U);
    const auto [entry, isNew] = nodes_.try_emplace(key, endpoints_.size());
    if (isNew) {
      endpoints_.push_back(end);
    }
    return entry->second;
  }

  void addEdge(const Endpoint& from, const Endpoint& to) {
    const Graph::Node start = nodeOf(from);
    edges_.emplace_back(start, nodeOf(to));
  }

  std::span<const Shape* const> parts_;
  bool throughBlocks_;
  std::unordered_map<std::uint64_t, Graph::Node> nodes_;
  std::vector<Endpoint> endpoints_;
  std::vector<Graph::Edge> edges_;
};

} // namespace

void checkLoops(Shape& shape, const Contents& contents, Faults& faults) {
  const Type& type = *shape.definition->source;
  const std::span<const Shape* const> parts = contents.parts;
  const auto componentOf = [&](std::size_t part) -> const Component& {
    return type.components[componentAt(contents.spans, part)];
  };
  const auto formatted = [&](const std::vector<std::size_t>& cycle) {
    std::vector<std::string_view> names;
    names.reserve(cycle.size());
    for (const std::size_t position : cycle) {
      names.push_back(componentOf(position).name);
    }
    return formatCycle(names);
  };

  const InstantGraph wires(shape, parts, false);
  const auto wireCycles = wires.cycles();
  for (const auto& cycle : wireCycles) {
    faults.error(Place::of(type, componentOf(cycle.front())),
                 "couplings alone form a cycle, with no atomic on it: " + formatted(cycle));
  }
  const InstantGraph blocks(shape, parts, true);
  if (wireCycles.empty()) {
    for (const auto& cycle : blocks.cycles()) {
      faults.warning(Place::of(type, componentOf(cycle.front())),
                     "every block on the loop " + formatted(cycle) +
                         " answers in zero time, so a message that enters it makes a zero-time loop; "
                         "put a delay or an integrator on it");
    }
  }
  shape.wired = wires.passages();
  shape.instant = blocks.passages();
}

} // namespace devs::model
