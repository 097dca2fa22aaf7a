#include "planning.h"

#include <algorithm>
#include <cmath>

namespace devs::queueing {

namespace {

/// What is coupled to a Station's `next_room`.
struct NextRooms {
  /// The Stations whose `room` comes unchanged.
  std::set<ComponentId> direct;
  /// Those from whose `room` some number is worked out.
  std::set<ComponentId> indirect;
};

/// Finds the ways from each Station to those that it blocks on.
class BlockingPlanner {
public:
  explicit BlockingPlanner(Planning& planning)
      : planning_(planning), flow_(planning.flow), network_(planning.flow.network()) {}

  void run() {
    const std::vector<ComponentId> stations = flow_.all(Kind::Station);
    std::ranges::copy_if(stations, std::inserter(limited_, limited_.end()),
                         [this](ComponentId each) { return canFill(each); });
    for (const ComponentId station : stations) {
      if (flow_.parameter(station, "block").boolean() ||
          !network_.sourcesOf(flow_.input(station, "next_room")).empty()) {
        plan(station);
      }
    }
    trustPrivateWays();
  }

private:
  [[nodiscard]] bool isRoom(Endpoint source) const {
    return flow_.kind(source.component) == Kind::Station && network_.portName(source) == "room";
  }
  [[nodiscard]] bool canFill(ComponentId station) const {
    return std::isfinite(flow_.parameter(station, "capacity").number());
  }
  [[nodiscard]] bool relays(ComponentId block) const {
    return flow_.kind(block) == Kind::Router || flow_.kind(block) == Kind::Assign;
  }

  /// The output that `source` repeats, behind any Gains of 1.
  [[nodiscard]] Endpoint behindGains(Endpoint source) const {
    std::set<ComponentId> passed;
    while (flow_.kind(source.component) == Kind::Signal && passed.insert(source.component).second) {
      const bool isGain = network_.type(source.component)->info().name == "signal.Gain";
      if (!isGain || flow_.parameter(source.component, "gain").number() != 1) {
        break;
      }
      const std::vector<Endpoint> sources = network_.sourcesOf({source.component, Side::Input, 0});
      if (sources.size() != 1) {
        break;
      }
      source = sources.front();
    }
    return source;
  }

  NextRooms readNextRoom(ComponentId station) {
    NextRooms rooms;
    Plan& plan = planning_.plans[station];
    const Endpoint nextRoom = flow_.input(station, "next_room");
    for (const Endpoint source : network_.sourcesOf(nextRoom)) {
      if (const Endpoint repeated = behindGains(source); isRoom(repeated)) {
        plan.roomSenders.insert(source.component);
        rooms.direct.insert(repeated.component);
      } else {
        plan.gated = true;
      }
    }
    std::set<ComponentId> through;
    for (const Endpoint origin : flow_.originsOf(nextRoom, through)) {
      if (isRoom(origin) && !rooms.direct.contains(origin.component) && canFill(origin.component)) {
        rooms.indirect.insert(origin.component);
      }
    }
    std::erase_if(rooms.direct, [&](ComponentId next) { return !canFill(next); });
    return rooms;
  }

  void plan(ComponentId station) {
    NextRooms rooms = readNextRoom(station);
    const Endpoint out = flow_.output(station, "out");
    if (flow_.parameter(station, "block").boolean()) {
      rooms.direct.merge(flow_.ways({out}, limited_).ends);
    }
    std::set<ComponentId> targets = rooms.direct;
    for (const ComponentId next : rooms.indirect) {
      // Where such a way cannot be followed, the number still works the gate.
      if (faultOf(out, flow_.ways({out}, {next})).empty()) {
        targets.insert(next);
      }
    }
    const Flow::Ways ways = flow_.ways({out}, targets);
    for (const ComponentId next : rooms.direct) {
      if (!ways.ends.contains(next)) {
        planning_.wiring.reject(station, "it blocks on " + network_.path(next) +
                                             ", but its jobs do not go there next. Couple to 'next_room' only the "
                                             "'room' of a Station that 'out' leads to, with no other server between");
        return;
      }
    }
    if (const std::string fault = faultOf(out, ways); !fault.empty()) {
      planning_.wiring.reject(station, "no place can be reserved for its jobs, as " + fault);
      return;
    }
    lay(station, out, ways);
    for (const ComponentId block : ways.between) {
      onWays_.insert(block);
      if (relays(block)) {
        std::ranges::for_each(flow_.exitsOf(block), [&](Endpoint exit) { lay(station, exit, ways); });
      }
      if (flow_.kind(block) == Kind::Assign && isTestedBeyond(block, ways)) {
        planning_.plans[block].assignsAhead.insert(station);
      }
    }
  }

  [[nodiscard]] bool isTestedBeyond(ComponentId block, const Flow::Ways& ways) const {
    return std::ranges::any_of(flow_.ways(flow_.exitsOf(block), ways.ends).between, [&](ComponentId next) {
      return flow_.routesBy(next, "condition") || flow_.routesBy(next, "route");
    });
  }

  /// Why the ways cannot be followed, if they cannot.
  [[nodiscard]] std::string faultOf(Endpoint out, const Flow::Ways& ways) const {
    for (const ComponentId next : ways.ends) {
      if (flow_.parameter(next, "capacity") == 0 && std::isinf(flow_.parameter(next, "servers").number())) {
        return network_.path(next) + " has neither a place to wait nor servers of its own. Give it one of them";
      }
    }
    const std::string remedy = ". Block on a Station before it, or keep the places in a Pool";
    for (const ComponentId block : ways.between) {
      const Kind kind = flow_.kind(block);
      const std::vector<Endpoint> exits = flow_.exitsOf(block);
      const auto leadsOn = [&](Endpoint exit) { return !flow_.takersOf(exit).empty(); };
      if (std::ranges::count(std::array{Kind::Batch, Kind::Unbatch, Kind::Queue, Kind::Split, Kind::Join, Kind::Stock},
                             kind) > 0) {
        return network_.path(block) + " on their way does not pass each job on" + remedy;
      }
      if (kind == Kind::Script && std::ranges::count_if(exits, leadsOn) > 1) {
        return network_.path(block) + " on their way may send a job by several outputs. Let a Router pick";
      }
      if (relays(block) && !flow_.ways(exits, {block}).ends.empty()) {
        return "they can come back to " + network_.path(block) + " on their way" + remedy;
      }
    }
    std::vector<Endpoint> starts{out};
    for (const ComponentId block : ways.between) {
      if (relays(block)) {
        std::ranges::copy(flow_.exitsOf(block), std::back_inserter(starts));
      }
    }
    for (const Endpoint start : starts) {
      if (const std::optional<ComponentId> twice = stretchFrom(start, ways).reachedTwice) {
        return "each would reach " + network_.path(*twice) + " more than once. Let a Router pick one way";
      }
    }
    return {};
  }

  /// A way from an output to the next block that takes part in claims.
  struct Step {
    ComponentId block;
    ComponentId deliverer;
    bool mayChangeJobs;
  };
  struct Stretch {
    std::vector<Step> steps;
    std::optional<ComponentId> reachedTwice;
  };

  [[nodiscard]] Stretch stretchFrom(Endpoint start, const Flow::Ways& ways) const {
    Stretch stretch;
    std::set<ComponentId> reached;
    std::vector<std::pair<Endpoint, bool>> pending{{start, false}};
    while (!pending.empty()) {
      const auto [output, mayChange] = pending.back();
      pending.pop_back();
      for (const ComponentId taker : flow_.takersOf(output)) {
        if (!ways.between.contains(taker) && !ways.ends.contains(taker)) {
          continue;
        }
        if (!reached.insert(taker).second) {
          stretch.reachedTwice = taker;
        } else if (relays(taker) || ways.ends.contains(taker)) {
          stretch.steps.push_back({taker, output.component, mayChange});
        } else {
          const bool changes = flow_.kind(taker) == Kind::Script || flow_.kind(taker) == Kind::Sink;
          for (const Endpoint exit : flow_.exitsOf(taker)) {
            pending.emplace_back(exit, mayChange || changes);
          }
        }
      }
    }
    return stretch;
  }

  void lay(ComponentId origin, Endpoint start, const Flow::Ways& ways) {
    const ComponentId asker = start.component;
    for (const Step& step : stretchFrom(start, ways).steps) {
      planning_.plans[asker].onward[{origin, start.port}].push_back(planning_.wiring.link(asker, step.block));
      Plan& asked = planning_.plans[step.block];
      asked.back[asker] = planning_.wiring.link(step.block, asker);
      Likeness& likeness = asked.approaches[{step.deliverer, asker}];
      likeness = step.mayChangeJobs ? Likeness::SameKey : likeness;
      ticketed_.insert(start);
    }
  }

  /// Where every job has a ticket, a script may change them beyond recognition.
  void trustPrivateWays() {
    std::vector<ComponentId> pending;
    for (const ComponentId block : onWays_) {
      const auto bringsOthers = [&](Endpoint supplier) {
        return !ticketed_.contains(supplier) && (relays(supplier.component) || !onWays_.contains(supplier.component));
      };
      if (std::ranges::any_of(flow_.suppliersOf(block), bringsOthers)) {
        pending.push_back(block);
      }
    }
    std::set<ComponentId> shared;
    while (!pending.empty()) {
      const ComponentId block = pending.back();
      pending.pop_back();
      if (onWays_.contains(block) && shared.insert(block).second) {
        for (const Endpoint exit : flow_.exitsOf(block)) {
          std::ranges::copy(flow_.takersOf(exit), std::back_inserter(pending));
        }
      }
    }
    for (auto& [block, plan] : planning_.plans) {
      for (auto& [approach, likeness] : plan.approaches) {
        if (likeness == Likeness::SameKey && !shared.contains(approach.first)) {
          likeness = Likeness::Any;
        }
      }
    }
  }

  Planning& planning_;
  const Flow& flow_;
  const Network& network_;
  /// The Stations that can fill.
  std::set<ComponentId> limited_;
  /// The blocks between any Station and one that it blocks on.
  std::set<ComponentId> onWays_;
  /// The outputs beyond which claims are made.
  std::set<Endpoint> ticketed_;
};

} // namespace

void planBlocking(Planning& planning) { BlockingPlanner(planning).run(); }

} // namespace devs::queueing
