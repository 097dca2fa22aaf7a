#include "blocks.h"
#include "flow.h"
#include "plan.h"
#include "requests.h"
#include "staffing.h"

#include <devs/simulator.h>

#include <cmath>

namespace devs::queueing {

namespace {

/// For each block, the blocks that must move before it can.
using Waits = std::map<ComponentId, std::set<ComponentId>>;
/// By Pool, then by the Pool that their holders wait for.
using UnitsHeld = std::map<ComponentId, std::map<ComponentId, std::int64_t>>;

std::int64_t countIn(const Simulator& simulator, ComponentId atomic, std::string_view variable) {
  return simulator.variable(atomic, simulator.variableIndex(atomic, variable)).integer();
}

/// One cycle in each group of blocks that wait for one another, starting from its first in the file.
std::vector<std::vector<ComponentId>> cyclesOf(const Waits& waits) {
  std::vector<std::vector<ComponentId>> cycles;
  std::set<ComponentId> seen;
  for (const auto& [start, awaited] : waits) {
    std::vector<ComponentId> trail;
    ComponentId block = start;
    while (seen.insert(block).second) {
      trail.push_back(block);
      block = *waits.at(block).begin();
    }
    std::vector<ComponentId> cycle(std::ranges::find(trail, block), trail.end());
    if (!cycle.empty()) {
      std::ranges::rotate(cycle, std::ranges::min_element(cycle));
      cycles.push_back(std::move(cycle));
    }
  }
  return cycles;
}

/// Removes each block that can move, given those that remain, until none can.
void keepStuck(Waits& waits, const std::function<bool(ComponentId)>& canMove) {
  Waits awaitedBy;
  std::vector<ComponentId> pending;
  for (const auto& [block, awaited] : waits) {
    pending.push_back(block);
    for (const ComponentId other : awaited) {
      awaitedBy[other].insert(block);
    }
  }
  while (!pending.empty()) {
    const ComponentId block = pending.back();
    pending.pop_back();
    if (waits.contains(block) && canMove(block)) {
      waits.erase(block);
      std::ranges::copy(awaitedBy[block], std::back_inserter(pending));
    }
  }
  for (auto& [block, awaited] : waits) {
    std::erase_if(awaited, [&](ComponentId other) { return !waits.contains(other); });
  }
}

class DeadlockFinder {
public:
  explicit DeadlockFinder(const Simulator& simulator)
      : simulator_(simulator), network_(simulator.network()), flow_(network_), quiet_(simulator.nextTime() == never) {}

  /// Each Pool waits for those that the holders of its units wait for.
  [[nodiscard]] Waits stuckPools() const {
    UnitsHeld unitsHeldAt;
    for (const ComponentId seize : flow_.all(Kind::Seize)) {
      const std::int64_t jobs = simulator_.exists(seize) ? countIn(simulator_, seize, "waiting") : 0;
      const std::optional<ComponentId> awaited = jobs > 0 ? poolOf(seize, "request") : std::nullopt;
      if (awaited) {
        for (const auto& [pool, units] : heldOnReaching(seize)) {
          unitsHeldAt[pool][*awaited] += jobs * units;
        }
      }
    }
    addHeldByName(unitsHeldAt);
    Waits waits;
    for (const auto& [pool, heldAt] : unitsHeldAt) {
      if (simulator_.exists(pool) && countIn(simulator_, pool, "waiting") > 0) {
        for (const auto& [awaited, units] : heldAt) {
          waits[pool].insert(awaited);
        }
      }
    }
    keepStuck(waits, [&](ComponentId pool) {
      std::int64_t lost = 0;
      for (const auto& [awaited, units] : unitsHeldAt[pool]) {
        lost += waits.contains(awaited) ? units : 0;
      }
      const StaffRole* role = roleOf(pool);
      const std::int64_t units =
          role != nullptr ? role->staffing->crews[role->crew].roster.largest() : countIn(simulator_, pool, "units");
      return lost == 0 || (!quiet_ && units - lost >= firstRequestOf(pool));
    });
    return waits;
  }

  /// Each Station whose servers are all blocked waits for those in which its jobs have claimed places.
  [[nodiscard]] Waits stuckStations() const {
    Waits waits;
    for (const ComponentId station : flow_.all(Kind::Station)) {
      if (simulator_.exists(station) && flow_.network().plan(station).has_value()) {
        const Value contents = simulator_.contents(station);
        const Value* blocking = contents.find("blocking");
        for (const Value& path : blocking != nullptr ? blocking->items() : std::span<const Value>()) {
          waits[network_.find(path.text()).value_or(station)].insert(station);
        }
      }
    }
    keepStuck(waits, [&](ComponentId station) {
      const auto isStuck = [&](ComponentId next) { return waits.contains(next); };
      if (quiet_) {
        return std::ranges::none_of(waits[station], isStuck);
      }
      return mayMakeRoom(station) || !std::ranges::all_of(waits[station], isStuck);
    });
    return waits;
  }

private:
  [[nodiscard]] const StaffRole* roleOf(ComponentId block) const {
    const Plan* plan = std::any_cast<Plan>(&network_.plan(block));
    return plan != nullptr && plan->role ? &*plan->role : nullptr;
  }

  /// A Pool that the client cannot do without, and of which too few units are free.
  [[nodiscard]] std::optional<ComponentId> lackedBy(const Staffing& staffing, std::size_t client) const {
    for (const Need& need : staffing.clients[client].needs) {
      const ComponentId pool = staffing.crews[need.crews.front()].owner;
      if (need.crews.size() == 1 && flow_.kind(pool) == Kind::Pool &&
          simulator_.contents(pool).find("idle")->integer() < need.units) {
        return pool;
      }
    }
    return std::nullopt;
  }

  /// That of the block's jobs or, if all its servers are broken and none is being repaired, of its repairs.
  [[nodiscard]] std::optional<ComponentId> lackedAt(ComponentId block, const StaffRole& role) const {
    const Staffing& staffing = *role.staffing;
    const bool isAllBroken = staffing.clients[role.client].hasServers && staffing.crews[role.crew].breaks &&
                             countIn(simulator_, block, "broken") >= staffing.crews[role.crew].roster.largest();
    return lackedBy(staffing, isAllBroken ? staffing.crews[role.crew].repairs : role.client);
  }

  /// The jobs that are blocked on a Station keep the Pools of their own.
  void addHeldByBlocked(const Value& contents, ComponentId awaited, UnitsHeld& unitsHeldAt) const {
    const Value* blocking = contents.find("blocking");
    for (const Value& path : blocking != nullptr ? blocking->items() : std::span<const Value>()) {
      const StaffRole* role = roleOf(network_.find(path.text()).value_or(rootComponent));
      for (const Need& need :
           role != nullptr ? std::span(role->staffing->clients[role->client].needs) : std::span<const Need>()) {
        const ComponentId pool = role->staffing->crews[need.crews.front()].owner;
        if (need.crews.size() == 1 && flow_.kind(pool) == Kind::Pool) {
          unitsHeldAt[pool][awaited] += need.units;
        }
      }
    }
  }

  void addHeldByName(UnitsHeld& unitsHeldAt) const {
    for (ComponentId block = 0; block < network_.componentCount(); ++block) {
      const StaffRole* role = flow_.kind(block) != Kind::Pool && simulator_.exists(block) ? roleOf(block) : nullptr;
      const std::optional<ComponentId> awaited = role != nullptr ? lackedAt(block, *role) : std::nullopt;
      const Value line = awaited ? *simulator_.contents(block).find("line") : Value::list({});
      if (!line.items().empty()) {
        addHeldByBlocked(simulator_.contents(block), *awaited, unitsHeldAt);
      }
      for (const Value& job : line.items()) {
        const Value* holdings = job.find(field::holding);
        for (const Value& held :
             holdings != nullptr && holdings->isList() ? holdings->items() : std::span<const Value>()) {
          const Value* path = held.find(field::pool);
          if (const auto pool = path != nullptr ? network_.find(toText(*path)) : std::nullopt;
              pool && roleOf(*pool) != nullptr) {
            unitsHeldAt[*pool][*awaited] += attributeOf(held, field::units).integer();
          }
        }
      }
    }
  }

  [[nodiscard]] std::optional<ComponentId> poolOf(ComponentId block, std::string_view output) const {
    std::vector<Endpoint> receivers = network_.receiversOf(flow_.output(block, output));
    std::erase_if(receivers, [&](Endpoint receiver) { return flow_.kind(receiver.component) != Kind::Pool; });
    return receivers.size() == 1 ? std::optional(receivers.front().component) : std::nullopt;
  }

  [[nodiscard]] std::int64_t firstRequestOf(ComponentId pool) const {
    const Value requests = *simulator_.contents(pool).find("requests");
    return requests.items().empty() ? 1 : requests.items().front().find("units")->integer();
  }

  [[nodiscard]] bool mayMakeRoom(ComponentId station) const {
    const Value patience = flow_.parameter(station, "patience");
    const bool mayRenege = !patience.isNumber() || std::isfinite(patience.number());
    const Parameters parameters = network_.parameters(station);
    return parameters["servers"] == unlimited || !parameters["roster"].items().empty() ||
           countIn(simulator_, station, "blocked") < countIn(simulator_, station, "present") ||
           (mayRenege && countIn(simulator_, station, "waiting") > 0) ||
           !network_.sourcesOf(flow_.input(station, "set_servers")).empty();
  }

  /// The blocks that jobs come from, back to the first Seize or Release of `pool` on each way, if there is one.
  [[nodiscard]] std::set<ComponentId> upstreamOf(ComponentId seize, std::optional<ComponentId> pool) const {
    std::set<ComponentId> upstream;
    std::vector<ComponentId> pending{seize};
    while (!pending.empty()) {
      const ComponentId block = pending.back();
      pending.pop_back();
      for (const Endpoint supplier : flow_.suppliersOf(block)) {
        const ComponentId before = supplier.component;
        if (upstream.insert(before).second && before != rootComponent && !(pool && usedPool(before) == pool)) {
          pending.push_back(before);
        }
      }
    }
    return upstream;
  }

  [[nodiscard]] std::optional<ComponentId> usedPool(ComponentId block) const {
    if (flow_.kind(block) == Kind::Seize) {
      return poolOf(block, "request");
    }
    return flow_.kind(block) == Kind::Release ? poolOf(block, "release") : std::nullopt;
  }

  /// The units of each Pool that every job has when it comes to a Seize. Once nothing moves, those that any may have.
  [[nodiscard]] std::map<ComponentId, std::int64_t> heldOnReaching(ComponentId seize) const {
    std::set<ComponentId> pools;
    for (const ComponentId block : upstreamOf(seize, {})) {
      if (const std::optional<ComponentId> pool = usedPool(block)) {
        pools.insert(*pool);
      }
    }
    std::map<ComponentId, std::int64_t> held;
    for (const ComponentId pool : pools) {
      std::set<std::int64_t> amounts;
      for (const ComponentId block : upstreamOf(seize, pool)) {
        const Kind kind = flow_.kind(block);
        if (usedPool(block) == pool) {
          amounts.insert(kind == Kind::Seize ? flow_.parameter(block, "units").integer() : 0);
        } else if (kind == Kind::Coupled || kind == Kind::Unbatch || flow_.suppliersOf(block).empty()) {
          amounts.insert(0);
        }
      }
      if (!amounts.empty() && (quiet_ ? *amounts.rbegin() : *amounts.begin()) > 0) {
        held[pool] = quiet_ ? *amounts.rbegin() : *amounts.begin();
      }
    }
    return held;
  }

  const Simulator& simulator_;
  const Network& network_;
  Flow flow_;
  /// Nothing is scheduled, so whoever waits does so for good.
  bool quiet_;
};

/// "jobs that hold /a wait for /b, and jobs that hold /b wait for /a"
Remark describeCycle(const Network& network, const std::vector<ComponentId>& cycle, std::string_view subject,
                     std::string_view predicate) {
  std::string text = "deadlock: ";
  for (std::size_t index = 0; index < cycle.size(); ++index) {
    if (index > 0) {
      text += index + 1 == cycle.size() ? ", and " : ", ";
    }
    text.append(subject).append(network.path(cycle[index]));
    text.append(predicate).append(network.path(cycle[(index + 1) % cycle.size()]));
  }
  return {text, cycle};
}

} // namespace

void findDeadlocks(const Simulator& simulator, std::vector<Remark>& remarks) {
  const DeadlockFinder finder(simulator);
  for (const std::vector<ComponentId>& cycle : cyclesOf(finder.stuckPools())) {
    remarks.push_back(describeCycle(simulator.network(), cycle, "jobs that hold ", " wait for "));
  }
  for (const std::vector<ComponentId>& cycle : cyclesOf(finder.stuckStations())) {
    remarks.push_back(describeCycle(simulator.network(), cycle, "jobs in ", " wait for a place in "));
  }
}

} // namespace devs::queueing
