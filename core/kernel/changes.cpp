// How atomics ask for a change of structure, and how it is made at the end of the round.

#include "engine.h"

namespace devs {

Structure Context::structure() {
  if (!network().type(component())->info().changesStructure) {
    throw std::logic_error("a block that changes the structure must set changesStructure where it is described");
  }
  return Structure(*engine_);
}

Random& Context::memberRandom() {
  return engine_->changes_->membership.find(component())->seats[engine_->topology_.partOf(component()).position].random;
}

std::string Structure::add(std::string_view population, std::vector<Field> parameters) {
  const Network& network = *engine_.network_;
  const Array* array = network.findArray(network.parent(engine_.context_.component()), population);
  if (array == nullptr || !array->isPopulation) {
    throw std::invalid_argument("there is no population '" + std::string(population) + "'" +
                                (array != nullptr ? ": that array is not dynamic" : ""));
  }
  const ComponentId member = engine_.changes_->membership.issue(array->members.front());
  engine_.request(detail::Changes::Addition{member, std::move(parameters)});
  return network.name(member);
}

void Structure::remove(std::string_view member) {
  const Network& network = *engine_.network_;
  const std::optional<ComponentId> found = network.findChild(network.parent(engine_.context_.component()), member);
  const Array* array = found ? network.arrayOf(*found) : nullptr;
  if (array == nullptr || !array->isPopulation || !engine_.changes_->membership.wasIssued(*found)) {
    throw std::invalid_argument("no population has had a member '" + std::string(member) + "'");
  }
  engine_.request(detail::Changes::Removal{*found});
}

void Structure::remove() {
  const detail::Topology& topology = engine_.topology_;
  const ComponentId caller = engine_.context_.component();
  if (!topology.isInMember(caller)) {
    throw std::invalid_argument("only a member of a population can remove itself");
  }
  const ComponentId prototype = topology.populations[topology.partOf(caller).population].parts.front();
  engine_.request(detail::Changes::Removal{topology.inMember(prototype, topology.memberNumber(caller))});
}

void Structure::couple(std::string_view from, std::string_view to) { engine_.requestWiring(from, to, true); }

void Structure::decouple(std::string_view from, std::string_view to) { engine_.requestWiring(from, to, false); }

namespace detail {

void Engine::request(decltype(Changes::Request::change) change) {
  if (changes_->requests.size() >= options_.maxMessages) {
    throw std::length_error("more than " + std::to_string(options_.maxMessages) +
                            " changes of structure were asked for in one round");
  }
  changes_->requests.push_back({context_.component(), context_.outbox_.size(), std::move(change)});
}

void Engine::requestWiring(std::string_view from, std::string_view to, bool couples) {
  WiringOrder order = WiringOrder::parse(*network_, network_->parent(context_.component()), from, to, couples);
  for (const ComponentId end : {order.from.component, order.to.component}) {
    if (topology_.isInMember(end) && !changes_->membership.wasIssued(end)) {
      throw std::invalid_argument("no population has had a member '" + network_->name(end) + "'");
    }
  }
  request(std::move(order));
}

void Engine::startStructure() {
  for (const Population& population : topology_.populations) {
    for (std::uint32_t count = 0; count < population.firstSize; ++count) {
      const ComponentId member = changes_->membership.issue(population.parts.front());
      blaming(member, [&] { addMember(member, {}); });
    }
  }
  for (const StartCoupling& coupling : topology_.startCouplings) {
    blaming(coupling.scope, [&] {
      changes_->rewiring.apply(WiringOrder::parse(*network_, coupling.scope, coupling.from, coupling.to, true),
                               changes_->membership);
    });
  }
}

void Engine::blaming(ComponentId culprit, const std::function<void()>& work) {
  blamed_.id = culprit;
  context_.caller_ = &blamed_;
  work();
  context_.caller_ = nullptr;
}

void Engine::applyChanges() {
  Changes& changes = *changes_;
  changes.added.clear();
  changes.removed.clear();
  std::ranges::stable_sort(changes.requests, {}, [&](const auto& request) { return topology_.rank(request.caller); });
  for (const Changes::Request& request : changes.requests) {
    blaming(request.caller, [&] {
      if (const auto* addition = std::get_if<Changes::Addition>(&request.change)) {
        addMember(addition->member, addition->parameters);
      } else if (const auto* removal = std::get_if<Changes::Removal>(&request.change)) {
        removeMember(removal->member);
      } else {
        changes.rewiring.apply(std::get<WiringOrder>(request.change), changes.membership);
      }
    });
  }
  changes.requests.clear();
  if (!changes.removed.empty()) {
    std::erase_if(imminent_, [&](SlotOffset offset) { return arena_[offset].deadline == never; });
  }
}

void Engine::addMember(ComponentId member, std::span<const Field> given) {
  const Population& population = topology_.populations[topology_.partOf(member).population];
  const std::uint32_t number = topology_.memberNumber(member);
  std::vector<std::vector<Field>> parameters(population.parts.size());
  if (population.parameters) {
    parameters = population.parameters(number, given, arena_.workspace());
  } else {
    for (std::size_t position = 0; position < parameters.size(); ++position) {
      const Parameters own = network_->parameters(population.parts[position]);
      for (std::size_t index = 0; index < own.specs().size(); ++index) {
        parameters[position].push_back({own.specs()[index].name, own.values()[index]});
      }
    }
    parameters.front().insert(parameters.front().end(), given.begin(), given.end());
  }
  Membership::Member& joined = changes_->membership.join(member);
  // Until it is whole, a failed run must not take it for one that exists.
  joined.isLeaving = true;
  for (std::size_t position = 0; position < parameters.size(); ++position) {
    if (topology_.components[population.parts[position]].isAtomic()) {
      seat(topology_.inMember(population.parts[position], number), parameters[position], joined.seats[position]);
    }
  }
  joined.isLeaving = false;
  changes_->rewiring.welcome(member, changes_->membership);
}

void Engine::seat(ComponentId atomic, std::span<const Field> given, Membership::Seat& seat) {
  const AtomicType& type = *network_->type(atomic);
  auto values = std::make_shared<std::vector<Value>>();
  fillParameters(type.info(), given, *values);
  const Parameters parameters(type.info().parameters, *values);
  if (type.ports(parameters) != network_->ports(atomic)) {
    throw std::invalid_argument(network_->path(atomic) + " would have other ports than the rest of its population");
  }
  seat.parameters = values;
  seat.random = Random(options_.seed, options_.replication, network_->stream(atomic));
  const ComponentId asker = std::exchange(blamed_.id, atomic);
  seat.slot = arena_.placeMember(atomic, [&](Slot& slot) {
    slot.last = now().time;
    slot.behaviour->construct(slot.state(), {parameters, context_, seat.random});
  });
  scheduleFirst(seat.slot);
  taps_.welcome(arena_[seat.slot], now());
  changes_->added.push_back(atomic);
  blamed_.id = asker;
}

void Engine::forEachPart(ComponentId member, const std::function<void(ComponentId)>& visit) const {
  for (const ComponentId part : topology_.populations[topology_.partOf(member).population].parts) {
    visit(topology_.inMember(part, topology_.memberNumber(member)));
  }
}

void Engine::removeMember(ComponentId member) {
  if (!changes_->membership.exists(member)) {
    return;
  }
  changes_->membership.find(member)->isLeaving = true;
  changes_->leaving.push_back(member);
  forEachPart(member, [&](ComponentId part) {
    if (topology_.record(part).isAtomic()) {
      arena_[changes_->membership.slotOf(part)].deadline = never;
      taps_.dismiss(part, now());
      changes_->removed.push_back(part);
    }
  });
}

void Engine::freeLeavers() {
  for (const ComponentId member : changes_->leaving) {
    forEachPart(member, [&](ComponentId part) {
      changes_->rewiring.forget(part);
      if (topology_.record(part).isAtomic()) {
        arena_.removeMember(changes_->membership.slotOf(part));
      }
    });
    changes_->membership.erase(member);
  }
  changes_->leaving.clear();
}

} // namespace detail
} // namespace devs
