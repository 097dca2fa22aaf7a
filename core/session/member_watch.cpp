#include "session/member_watch.h"

#include "session/level_watch.h"

#include <algorithm>
#include <unordered_map>

namespace devs {
namespace {

ComponentId nearestMember(const Network& network, ComponentId component) {
  while (component != rootComponent && network.arrayOf(component) == nullptr) {
    component = network.parent(component);
  }
  return component;
}

MemberView::Edges edgesAmong(const Simulator& simulator, std::span<const ComponentId> atomics) {
  const Network& network = simulator.network();
  std::unordered_map<ComponentId, std::uint32_t> positions;
  for (std::uint32_t position = 0; position < atomics.size(); ++position) {
    positions.emplace(nearestMember(network, atomics[position]), position);
  }
  MemberView::Edges edges;
  for (const auto& [member, position] : positions) {
    for (PortIndex port = 0; port < network.ports(member).outputs.size(); ++port) {
      for (const Endpoint target : simulator.targetsOf({member, Side::Output, port})) {
        if (const auto other = positions.find(target.component);
            other != positions.end() && other->second != position) {
          edges.emplace_back(std::minmax(position, other->second));
        }
      }
    }
    if (edges.size() > 2 * MemberWatch::mostEdges) {
      throw std::invalid_argument("A network view shows up to 200,000 edges. Use a grid");
    }
  }
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

} // namespace

MemberWatch::MemberWatch(const Network& network, MemberKey key) : members_{.key = std::move(key)} {
  try {
    const model::Address address = model::Address::require(members_.key.address);
    selection_ = trace::Selection::of(network, address);
    if (selection_.shape.sizes.empty() || address.name.empty() || !address.aggregate.empty()) {
      throw std::invalid_argument("'" + members_.key.address + "' is not a variable of an array, such as /cell.alive");
    }
    if (!selection_.components.empty()) {
      probe_ = trace::resolveProbeOf(network, selection_.components.front(), address.formatQuantity(), "state");
    }
  } catch (const std::invalid_argument& error) {
    members_.rejection = error.what();
  }
}

void MemberWatch::findMembers(const Simulator& simulator) {
  std::vector<ComponentId> atomics;
  members_.shape = selection_.shape;
  for (const ComponentId component : selection_.components) {
    if (simulator.network().isPrototype(component)) {
      std::ranges::copy(simulator.membersLike(component), std::back_inserter(atomics));
      members_.shape = {{static_cast<std::uint32_t>(atomics.size())}};
    } else {
      atomics.push_back(component);
    }
  }
  if (members_.key.withEdges) {
    if (atomics.size() > mostNodes) {
      throw std::invalid_argument("A network view shows up to 10,000 members. Use a grid");
    }
    MemberView::Edges edges = edgesAmong(simulator, atomics);
    if (!members_.edges || *members_.edges != edges) {
      members_.edges = std::make_shared<const MemberView::Edges>(std::move(edges));
    }
  }
  if (!members_.atomics || *members_.atomics != atomics) {
    members_.atomics = std::make_shared<const std::vector<ComponentId>>(std::move(atomics));
  }
}

/// A script's state is slow to read, and changes only in a transition, which restarts its clock.
bool MemberWatch::mayReuseLast(const Simulator& simulator) const {
  const TypeInfo& type = simulator.network().type(probe_.component)->info();
  return last_ && last_->atomics == members_.atomics && simulator.now() >= lastMoment_ && !sawCurve_ &&
         type.hasOpenState && type.clock == Clock::Transition;
}

MemberViewPtr MemberWatch::describe(const Simulator& simulator, Ticks time) {
  const Network& network = simulator.network();
  try {
    if (members_.rejection.empty() && (!members_.atomics || network.canChange())) {
      findMembers(simulator);
    }
    auto view = std::make_shared<MemberView>(members_);
    if (!view->rejection.empty() || view->atomics->empty()) {
      return view;
    }
    const int index = simulator.variableIndex(probe_.component, probe_.name);
    view->values.reserve(view->atomics->size());
    const Ticks knownSince = mayReuseLast(simulator) ? lastMoment_.time : -1;
    for (const ComponentId atomic : *view->atomics) {
      if (simulator.clockStart(atomic) < knownSince) {
        view->values.push_back(last_->values[view->values.size()]);
        continue;
      }
      Value& value = view->values.emplace_back(simulator.variable(atomic, index, probe_.fields));
      if (value.isRecord() && isCurve(simulator, atomic, value)) {
        value = levelOf(value, network.resolution().units(time - simulator.clockStart(atomic))).value_or(0);
        sawCurve_ = true;
      }
    }
    last_ = view;
    lastMoment_ = simulator.now();
    return view;
  } catch (const std::exception& error) {
    return std::make_shared<MemberView>(MemberView{.key = members_.key, .rejection = error.what()});
  }
}

} // namespace devs
