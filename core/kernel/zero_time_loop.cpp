#include "engine.h"

#include <algorithm>

namespace devs::detail {
namespace {

using Edges = std::vector<std::pair<ComponentId, ComponentId>>;

/// Visits what `start` reaches and `seen` does not hold yet, and appends it to `finished`, deepest first.
void depthFirst(const Rows<ComponentId>& graph, ComponentId start, std::vector<bool>& seen,
                std::vector<ComponentId>& finished) {
  std::vector<std::pair<ComponentId, std::size_t>> path;
  const auto enter = [&](ComponentId component) {
    if (!seen[component]) {
      seen[component] = true;
      path.emplace_back(component, 0);
    }
  };
  for (enter(start); !path.empty();) {
    auto& [component, next] = path.back();
    if (next < graph[component].size()) {
      enter(graph[component][next++]);
    } else {
      finished.push_back(component);
      path.pop_back();
    }
  }
}

/// The components on any cycle, by Kosaraju's two searches.
std::vector<ComponentId> onCycles(std::size_t componentCount, Edges edges) {
  const auto forward = groupPairs(componentCount, edges);
  for (auto& [from, to] : edges) {
    std::swap(from, to);
  }
  const auto backward = groupPairs(componentCount, edges);

  std::vector<bool> seen(componentCount);
  std::vector<ComponentId> order;
  for (ComponentId component = 0; component < componentCount; ++component) {
    depthFirst(forward, component, seen, order);
  }
  seen.assign(componentCount, false);
  std::vector<ComponentId> cyclic;
  for (; !order.empty(); order.pop_back()) {
    const ComponentId start = order.back();
    const std::size_t before = cyclic.size();
    depthFirst(backward, start, seen, cyclic);
    if (cyclic.size() == before + 1 && std::ranges::count(forward[start], start) == 0) {
      cyclic.pop_back();
    }
  }
  std::ranges::sort(cyclic);
  return cyclic;
}

} // namespace

void Engine::noteSenders() {
  if (changes_) {
    for (const auto& [to, message] : received_) {
      if (to.side == Side::Input) {
        changes_->lastDelivered[{mail_.messages[message].sender, topology_.original(to.component)}] = now();
      }
    }
    return;
  }
  lastSent_.resize(topology_.outputCount);
  for (const Emission& message : mail_.messages) {
    if (message.sender != rootComponent) {
      lastSent_[message.output] = now();
    }
  }
}

Edges Engine::deliveriesSince(Moment since) const {
  Edges edges;
  if (changes_) {
    for (const auto& [edge, moment] : changes_->lastDelivered) {
      if (moment >= since) {
        edges.push_back(edge);
      }
    }
  }
  for (ComponentId id = 1; id < topology_.components.size() && !lastSent_.empty(); ++id) {
    const ComponentRecord& sender = topology_.components[id];
    for (std::uint32_t port = 0; port < sender.outputCount; ++port) {
      for (const Route route : topology_.routes[sender.firstOutput + port]) {
        if (lastSent_[sender.firstOutput + port] >= since && route.endsAt(Side::Input)) {
          edges.emplace_back(id, arena_[route.slot].caller.id);
        }
      }
    }
  }
  return edges;
}

void Engine::rejectEndlessStep(const std::string& symptom, const std::string& setting) const {
  // Only the later half of the step counts, which leaves out exchanges that came to an end.
  const Edges edges = deliveriesSince({now().time, std::max(now().round / 2, 1U)});
  std::vector<bool> fed(topology_.components.size());
  for (const auto& [sender, receiver] : edges) {
    fed[receiver] = true;
  }

  std::string cause = "these atomics are on a cycle of messages";
  std::vector<ComponentId> culprits = onCycles(topology_.components.size(), edges);
  if (culprits.empty()) {
    cause = "ta stays zero";
    std::vector<ComponentId> due;
    arena_.forEachSlot([&](SlotOffset /*offset*/, const Slot& slot) {
      if (slot.deadline <= now().time) {
        due.push_back(slot.caller.id);
      }
    });
    std::ranges::copy_if(due, std::back_inserter(culprits),
                         [&](ComponentId id) { return !fed[topology_.original(id)]; });
    if (culprits.empty()) {
      culprits = due;
    }
  }
  for (const ComponentId culprit : culprits) {
    if (rounding_.isDistorted(culprit)) {
      throw ZeroTimeLoop(errorAt("zero-time loop: " + rounding_.describe(culprit, topology_.resolution), {culprit}));
    }
  }
  const std::string remedy = ". If the step is finite, raise " + setting + " in the model's simulation settings";
  throw ZeroTimeLoop(
      errorAt("zero-time loop: " + cause + ", and " + symptom + (setting.empty() ? "" : remedy), std::move(culprits)));
}

} // namespace devs::detail
