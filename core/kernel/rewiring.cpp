#include "rewiring.h"

namespace devs::detail {
namespace {

using End = WiringOrder::End;

End parseEnd(const Network& network, ComponentId scope, std::string_view text, bool isStart) {
  const std::size_t dot = text.rfind('.');
  if (dot == std::string_view::npos) {
    return {scope, nullptr, isStart ? Side::Input : Side::Output, std::string(text)};
  }
  const std::string_view name = text.substr(0, dot);
  const Array* array = network.findArray(scope, name);
  const std::optional<ComponentId> component = array != nullptr ? scope : network.findChild(scope, name);
  if (!component || (array == nullptr && network.isPrototype(*component))) {
    throw std::invalid_argument("there is no component '" + std::string(name) + "'");
  }
  return {*component, array, isStart ? Side::Output : Side::Input, std::string(text.substr(dot + 1))};
}

/// `member` is at the other end, and its number stands for any '#'.
Endpoint portAt(const Network& network, const End& end, ComponentId component, std::optional<ComponentId> member) {
  std::string name = end.port;
  if (const std::size_t mark = name.find('#'); member && mark != std::string::npos) {
    name.replace(mark, 1, std::to_string(network.numberOf(*member)));
  }
  const std::optional<Endpoint> port = network.findPort(component, end.side, name);
  if (!port) {
    throw std::invalid_argument(network.path(component) + " has no " + (end.side == Side::Input ? "input" : "output") +
                                " '" + name + "'");
  }
  return *port;
}

bool isPopulation(const End& end) { return end.array != nullptr && end.array->isPopulation; }

} // namespace

WiringOrder WiringOrder::parse(const Network& network, ComponentId scope, std::string_view from, std::string_view to,
                               bool couples) {
  WiringOrder order{parseEnd(network, scope, from, true), parseEnd(network, scope, to, false), couples};
  for (const End* end : {&order.from, &order.to}) {
    if (end->array != nullptr && !end->array->members.empty()) {
      portAt(network, *end, end->array->members.front(), std::nullopt);
    } else if (end->array == nullptr && end->port.find('#') == std::string::npos) {
      portAt(network, *end, end->component, std::nullopt);
    }
  }
  const bool joinsFixedArrays =
      order.from.array != nullptr && order.to.array != nullptr && !isPopulation(order.from) && !isPopulation(order.to);
  if (joinsFixedArrays && couples && order.from.array->shape != order.to.array->shape) {
    throw std::invalid_argument("'" + order.from.array->name + "' and '" + order.to.array->name + "' differ in size");
  }
  return order;
}

void Rewiring::apply(const WiringOrder& order, const Membership& membership) {
  applyTo(order, membership, std::nullopt);
  if (isPopulation(order.from) || isPopulation(order.to)) {
    const Ends ends = isPopulation(order.from) ? Ends(order.to, order.from) : Ends(order.from, order.to);
    if (const auto old = standingByEnds_.find(ends); old != standingByEnds_.end()) {
      withdraw(old);
    }
    standingByEnds_[ends] = ++orderCount_;
    for (const End& end : {order.from, order.to}) {
      if (isPopulation(end)) {
        standing_[end.array][orderCount_] = order;
      }
    }
  }
}

Rewiring::OrderNumbers::iterator Rewiring::withdraw(OrderNumbers::iterator order) {
  for (const End& end : {order->first.first, order->first.second}) {
    if (isPopulation(end)) {
      standing_[end.array].erase(order->second);
    }
  }
  return standingByEnds_.erase(order);
}

void Rewiring::welcome(ComponentId member, const Membership& membership) {
  for (const auto& [number, order] : standing_[network_.arrayOf(member)]) {
    applyTo(order, membership, member);
  }
}

void Rewiring::applyTo(const WiringOrder& order, const Membership& membership, std::optional<ComponentId> only) {
  const auto componentsAt = [&](const End& end) {
    std::vector<ComponentId> components;
    if (isPopulation(end)) {
      membership.forEachLike(end.array->members.front(), [&](ComponentId member) { components.push_back(member); });
    } else if (membership.exists(end.component)) {
      components = end.array != nullptr ? network_.members(end.component, *end.array) : std::vector{end.component};
    }
    return components;
  };
  const bool joinsArrays = order.from.array != nullptr && order.to.array != nullptr;
  const auto setPair = [&](ComponentId sender, ComponentId receiver) {
    const auto numbering = [&](const End& end, ComponentId member) {
      return end.array != nullptr && !joinsArrays ? std::optional(member) : std::nullopt;
    };
    set(portAt(network_, order.from, sender, numbering(order.to, receiver)),
        portAt(network_, order.to, receiver, numbering(order.from, sender)), order.couples);
  };
  const auto setAll = [&](const std::vector<ComponentId>& senders, const std::vector<ComponentId>& receivers) {
    for (const ComponentId sender : senders) {
      for (const ComponentId receiver : receivers) {
        if (!joinsArrays || sender != receiver) {
          setPair(sender, receiver);
        }
      }
    }
  };
  if (only) {
    if (order.from.array == network_.arrayOf(*only)) {
      setAll({*only}, componentsAt(order.to));
    }
    if (order.to.array == network_.arrayOf(*only)) {
      setAll(componentsAt(order.from), {*only});
    }
  } else if (joinsArrays && !isPopulation(order.from) && !isPopulation(order.to) && !order.couples) {
    for (const ComponentId sender : componentsAt(order.from)) {
      cutFromArray(portAt(network_, order.from, sender, std::nullopt), order.to, membership);
    }
  } else if (joinsArrays && !isPopulation(order.from) && !isPopulation(order.to)) {
    const std::vector<ComponentId> receivers = componentsAt(order.to);
    for (const ComponentId sender : componentsAt(order.from)) {
      setPair(sender, receivers[network_.numberOf(sender) - 1]);
    }
  } else {
    setAll(componentsAt(order.from), componentsAt(order.to));
  }
}

void Rewiring::cutFromArray(Endpoint from, const End& array, const Membership& membership) {
  std::vector<Endpoint> targets;
  addTargets(from, membership, targets);
  for (const Endpoint to : targets) {
    if (network_.arrayOf(to.component) == array.array && to == portAt(network_, array, to.component, std::nullopt)) {
      set(from, to, false);
    }
  }
}

bool Rewiring::staysInMember(Endpoint from) const {
  return topology_.isInMember(from.component) &&
         (from.side != Side::Output || topology_.partOf(from.component).position > 0);
}

void Rewiring::set(Endpoint from, Endpoint to, bool coupled) {
  const bool isOwnMember = topology_.isInMember(from.component) && from.component == to.component;
  const bool wasBuilt = std::ranges::count(topology_.couplings[topology_.node(from)], topology_.node(to)) > 0 &&
                        (staysInMember(from) || !isOwnMember);
  if (coupled == wasBuilt) {
    changed_.erase({from, to});
    byTarget_.erase({to, from});
    return;
  }
  // What blocks worked out from the couplings as they were built would no longer hold.
  std::vector<Endpoint> ends = network_.sourcesOf(from);
  std::erase_if(ends, [&](Endpoint source) { return network_.carriesLevels(source); });
  std::ranges::copy(network_.receiversOf(to), std::back_inserter(ends));
  for (const Endpoint end : ends) {
    if (topology_.linkNames.contains(end.component) || (end.side == Side::Input && topology_.holdsInput(end))) {
      throw std::invalid_argument("the couplings of " + network_.path(end.component) +
                                  " cannot change in a run, as it holds levels or takes part in blocking. "
                                  "Choose with a Switch or a Router");
    }
  }
  changed_[{from, to}] = coupled;
  byTarget_.emplace(to, from);
}

void Rewiring::forget(ComponentId component) {
  auto order = standingByEnds_.lower_bound({{.component = component}, {}});
  while (order != standingByEnds_.end() && order->first.first.component == component) {
    order = withdraw(order);
  }
  const Pair first{{component}, {}};
  for (auto pair = changed_.lower_bound(first); pair != changed_.end() && pair->first.first.component == component;) {
    byTarget_.erase({pair->first.second, pair->first.first});
    pair = changed_.erase(pair);
  }
  for (auto pair = byTarget_.lower_bound(first); pair != byTarget_.end() && pair->first.component == component;) {
    changed_.erase({pair->second, pair->first});
    pair = byTarget_.erase(pair);
  }
}

void Rewiring::addTargets(Endpoint from, const Membership& membership, std::vector<Endpoint>& targets) const {
  const std::uint32_t number = topology_.memberNumber(from.component);
  if (network_.isLink(from)) {
    const std::size_t link = from.port - network_.ports(from.component).outputs.size();
    const ComponentId peer =
        topology_.inMember(topology_.linkPeers.at(topology_.original(from.component))[link], number);
    targets.push_back({peer, Side::Input, static_cast<PortIndex>(network_.ports(peer).inputs.size())});
    return;
  }
  const auto addUnlessCut = [&](Endpoint to) {
    if (!changed_.contains({from, to})) {
      targets.push_back(to);
    }
  };
  for (const Node node : topology_.couplings[topology_.node(from)]) {
    const Endpoint to = topology_.endpoint(node);
    if (staysInMember(from) || !topology_.components[to.component].isPrototype()) {
      addUnlessCut({topology_.inMember(to.component, number), to.side, to.port});
      continue;
    }
    membership.forEachLike(to.component, [&](ComponentId member) {
      if (member != from.component) {
        addUnlessCut({member, to.side, to.port});
      }
    });
  }
  for (auto pair = changed_.lower_bound({from, {}}); pair != changed_.end() && pair->first.first == from; ++pair) {
    if (pair->second) {
      targets.push_back(pair->first.second);
    }
  }
}

} // namespace devs::detail
