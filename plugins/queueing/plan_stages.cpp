#include "planning.h"

#include "blocks.h"

#include <cmath>

namespace devs::queueing {

namespace {

/// Whether what a block decides can depend on a job that comes later in the same instant.
bool waitsToDecide(const Flow& flow, ComponentId block, bool isStaffed) {
  const auto canFill = [&] { return std::isfinite(flow.parameter(block, "capacity").number()); };
  switch (flow.kind(block)) {
  case Kind::Station:
    return canFill() || (isStaffed && flow.parameter(block, "patience") != unlimited);
  case Kind::Queue:
    return canFill() || flow.parameter(block, "discipline").text() == "priority";
  case Kind::Pool:
    return !isStaffed && flow.parameter(block, "discipline").text() != "fifo";
  case Kind::Gate:
  case Kind::Stock:
    return true;
  case Kind::Batch:
    return !flow.parameter(block, "timeout").isNumber() || flow.parameter(block, "timeout").number() == 0;
  default:
    return flow.routesByLoad(block);
  }
}

/// Whether a job can leave by this output because of something that came at the same instant.
bool followsAtOnce(const Flow& flow, Endpoint output) {
  const ComponentId block = output.component;
  const std::string& name = flow.network().portName(output);
  switch (flow.kind(block)) {
  case Kind::Source:
  case Kind::Transducer:
    return false;
  case Kind::Delay:
    return flow.parameter(block, "duration") == Value(0);
  case Kind::Station:
  case Kind::Processor:
    return name == "out" ? flow.parameter(block, "service") == Value(0) : name == "dropped" || name == "reneged";
  default:
    return true;
  }
}

/// The graph of who sends to whom at once has three nodes for each block.
class StageGraph {
public:
  enum Part : std::uint8_t {
    Entrance,
    /// What it does once a Pool or a Dispatcher has answered.
    Exit,
    Dispatching,
  };

  explicit StageGraph(const Planning& planning)
      : planning_(planning), count_(planning.flow.network().componentCount()) {}

  [[nodiscard]] std::size_t size() const { return 3 * count_; }
  [[nodiscard]] std::size_t node(ComponentId block, Part part) const { return part * count_ + block; }
  [[nodiscard]] const StaffRole* roleOf(ComponentId block) const {
    const auto plan = planning_.plans.find(block);
    return plan != planning_.plans.end() && plan->second.role ? &*plan->second.role : nullptr;
  }

  [[nodiscard]] std::vector<Edge> edges() const {
    const Flow& flow = planning_.flow;
    std::vector<Edge> edges;
    for (ComponentId block = 0; block < count_; ++block) {
      const std::size_t outputs = flow.kind(block) == Kind::Coupled ? 0 : flow.network().ports(block).outputs.size();
      for (PortIndex port = 0; port < outputs; ++port) {
        if (const Endpoint output{block, Side::Output, port}; followsAtOnce(flow, output)) {
          for (const Endpoint receiver : flow.network().receiversOf(output)) {
            edges.emplace_back(nodeOf(output), nodeOf(receiver));
          }
        }
      }
    }
    for (const auto& [block, plan] : planning_.plans) {
      if (plan.role) {
        edges.emplace_back(node(block, Entrance), node(plan.role->host, Dispatching));
        edges.emplace_back(node(plan.role->host, Dispatching), node(block, Exit));
      }
      for (const auto& [pool, role] : plan.givesBack) {
        edges.emplace_back(node(block, Entrance), node(role.host, Dispatching));
      }
    }
    return edges;
  }

private:
  [[nodiscard]] std::size_t nodeOf(Endpoint port) const {
    const std::string& name = planning_.flow.network().portName(port);
    const bool isGranting = planning_.flow.kind(port.component) == Kind::Seize && (name == "grant" || name == "out");
    const bool isDispatched = port.side == Side::Output && roleOf(port.component) != nullptr;
    return node(port.component, isGranting || isDispatched ? Exit : Entrance);
  }

  const Planning& planning_;
  std::size_t count_;
};

using Decider = std::pair<ComponentId, StageGraph::Part>;

std::vector<Decider> decidersOf(const Flow& flow, const StageGraph& graph) {
  std::vector<Decider> deciders;
  for (ComponentId block = 0; block < flow.network().componentCount(); ++block) {
    const StaffRole* role = graph.roleOf(block);
    if (waitsToDecide(flow, block, role != nullptr)) {
      deciders.emplace_back(block, role != nullptr ? StageGraph::Exit : StageGraph::Entrance);
    }
    if (role != nullptr && role->host == block) {
      deciders.emplace_back(block, StageGraph::Dispatching);
    }
  }
  return deciders;
}

} // namespace

void planStages(Planning& planning) {
  const Flow& flow = planning.flow;
  const StageGraph graph(planning);
  const std::vector<Decider> deciders = decidersOf(flow, graph);
  if (deciders.size() < 2) {
    return;
  }

  // Blocks of one depth decide together, but Routers one by one, so that each sees the jobs that the last has sent.
  // Dispatchers come after those, and their Stations last.
  std::vector<bool> decides(graph.size());
  for (const auto& [block, part] : deciders) {
    decides[graph.node(block, part)] = true;
  }
  const std::vector<std::size_t> depths = depthsIn(graph.edges(), decides);
  std::map<std::tuple<std::size_t, int, ComponentId>, std::vector<Decider>> turns;
  for (const auto& [block, part] : deciders) {
    const int order = std::array{0, 2, 1}.at(part);
    turns[{depths[graph.node(block, part)], order, flow.kind(block) == Kind::Router ? block : 0}].emplace_back(block,
                                                                                                               part);
  }
  Ticks stage = firstHandOnStage;
  std::vector<std::pair<std::size_t, ComponentId>> routers;
  for (const auto& [turn, together] : turns) {
    for (const auto& [block, part] : together) {
      Plan& plan = planning.plans[block];
      if (part == StageGraph::Dispatching) {
        plan.dispatchStage = stage;
      } else {
        plan.handOnStage = stage;
        plan.dropStage = stage + 1;
      }
    }
    stage += 2;
    if (const auto [depth, order, router] = turn; router != 0) {
      routers.emplace_back(depth, router);
    }
  }

  // Offers of places come from the far end of a way, so for those the deepest Router goes first.
  std::ranges::stable_sort(routers, std::greater(), [](const auto& turn) { return turn.first; });
  stage = firstChoiceStage;
  for (const auto& [depth, router] : routers) {
    planning.plans[router].choiceStage = stage++;
  }
}

} // namespace devs::queueing
