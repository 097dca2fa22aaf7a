#include "planning.h"

#include "blocks.h"
#include "timetable.h"

#include <algorithm>

namespace devs::queueing {

namespace {

/// Where the messages of an output end, beyond any blocks that only pass them on.
std::set<Endpoint> destinationsOf(const Flow& flow, Endpoint output) {
  std::set<Endpoint> destinations;
  std::set<ComponentId> passed;
  std::vector<Endpoint> pending{output};
  while (!pending.empty()) {
    const Endpoint sender = pending.back();
    pending.pop_back();
    for (const Endpoint receiver : flow.network().receiversOf(sender)) {
      const Kind kind = flow.kind(receiver.component);
      if (kind != Kind::Delay && kind != Kind::Assign && kind != Kind::Router) {
        destinations.insert(receiver);
      } else if (passed.insert(receiver.component).second) {
        std::ranges::copy(flow.exitsOf(receiver.component), std::back_inserter(pending));
      }
    }
  }
  return destinations;
}

/// A script, or whatever is outside the model, may stand in for a Pool.
bool mayReach(const Flow& flow, const std::set<Endpoint>& destinations, Kind kind, std::string_view input) {
  return std::ranges::any_of(destinations, [&](Endpoint end) {
    const Kind found = flow.kind(end.component);
    return found == kind ? flow.network().portName(end) == input : found >= Kind::Signal;
  });
}

void checkResources(Planning& planning) {
  const Flow& flow = planning.flow;
  const Network& network = flow.network();
  std::map<ComponentId, std::set<Endpoint>> granted;
  std::set<ComponentId> mayGrantAny;
  for (const ComponentId pool : flow.all(Kind::Pool)) {
    granted[pool] = destinationsOf(flow, flow.output(pool, "grant"));
    if (std::ranges::any_of(granted[pool], [&](Endpoint end) { return flow.kind(end.component) == Kind::Script; })) {
      mayGrantAny.insert(pool);
    }
  }
  for (const ComponentId seize : flow.all(Kind::Seize)) {
    if (!flow.parameter(seize, "needs").values().empty()) {
      continue;
    }
    const std::set<Endpoint> asked = destinationsOf(flow, flow.output(seize, "request"));
    const Endpoint grant = flow.input(seize, "grant");
    const bool hearsNothing = network.sourcesOf(grant).empty();
    const auto unheard = std::ranges::find_if(asked, [&](Endpoint end) {
      const auto pool = granted.find(end.component);
      return pool != granted.end() && !pool->second.contains(grant) && !mayGrantAny.contains(end.component);
    });
    if (!mayReach(flow, asked, Kind::Pool, "request")) {
      planning.wiring.reject(
          seize, "it has no Pool, so every job would wait for ever. Name one in 'needs', or couple its 'request' to a "
                 "Pool's 'request', and that Pool's 'grant' to its 'grant'");
    } else if (unheard != asked.end() || hearsNothing) {
      const std::string pool = unheard != asked.end() ? network.path(unheard->component) : "its Pool";
      planning.wiring.reject(seize, "no grant can reach it, so every job would wait for ever. Couple 'grant' of " +
                                        pool + " to its 'grant'");
    }
  }
  for (const ComponentId release : flow.all(Kind::Release)) {
    const Endpoint output = flow.output(release, "release");
    if (!network.receiversOf(output).empty() && !mayReach(flow, destinationsOf(flow, output), Kind::Pool, "release")) {
      planning.wiring.reject(release,
                             "it has no Pool to give units back to. Couple its 'release' to a Pool's 'release'");
    }
  }
}

/// The Stations and scripts whose loads come to an input of a Router.
std::set<ComponentId> reportersOf(const Flow& flow, Endpoint load) {
  std::set<ComponentId> reporters;
  const std::set<Endpoint> origins = flow.originsOf(load, reporters);
  std::erase_if(reporters, [&](ComponentId block) { return flow.kind(block) != Kind::Script; });
  for (const Endpoint origin : origins) {
    if (flow.kind(origin.component) == Kind::Station && flow.network().carriesLevels(origin)) {
      reporters.insert(origin.component);
    }
  }
  return reporters;
}

/// The blocks that hold jobs between one of a Router's outputs and those that report its load.
std::vector<ComponentId> holdersBefore(const Flow& flow, Endpoint output, const std::set<ComponentId>& reporters) {
  // A job that comes back to the Router is not yet bound for any line.
  std::set<ComponentId> goals = reporters;
  goals.insert(output.component);
  std::vector<ComponentId> holders;
  for (const ComponentId block : flow.ways({output}, goals).between) {
    const bool holds =
        flow.kind(block) == Kind::Delay || flow.kind(block) == Kind::Seize || flow.kind(block) == Kind::Gate;
    if (holds && std::ranges::any_of(flow.ways(flow.exitsOf(block), goals).ends,
                                     [&](ComponentId end) { return reporters.contains(end); })) {
      holders.push_back(block);
    }
  }
  return holders;
}

void addOnce(std::vector<PortIndex>& links, PortIndex link) {
  if (std::ranges::count(links, link) == 0) {
    links.push_back(link);
  }
}

void countHolders(Planning& planning, Endpoint output, const std::set<ComponentId>& reporters) {
  std::vector<ComponentId> holders = holdersBefore(planning.flow, output, reporters);
  for (const ComponentId holder : holders) {
    addOnce(planning.plans[holder].counters, planning.wiring.link(holder, output.component));
  }
  planning.plans[output.component].holders.push_back(std::move(holders));
}

void planShortestLine(Planning& planning, ComponentId router) {
  const Flow& flow = planning.flow;
  for (const Endpoint output : flow.exitsOf(router)) {
    const Endpoint load{router, Side::Input, output.port + 1};
    if (flow.network().sourcesOf(load).empty()) {
      planning.wiring.reject(router, "the rule 'shortest_line' needs the load of every line. Couple the 'load' of the "
                                     "Station behind '" +
                                         flow.network().portName(output) + "' to '" + flow.network().portName(load) +
                                         "'");
      return;
    }
    countHolders(planning, output, reportersOf(flow, load));
  }
}

void planFreeServer(Planning& planning, ComponentId router, const std::set<ComponentId>& stations) {
  for (const Endpoint output : planning.flow.exitsOf(router)) {
    const std::set<ComponentId> reached = planning.flow.ways({output}, stations).ends;
    if (reached.size() != 1) {
      planning.wiring.reject(router, "the rule 'free_server' needs each output to lead to one Station, and '" +
                                         planning.flow.network().portName(output) + "' leads to " +
                                         std::to_string(reached.size()));
      return;
    }
    addOnce(planning.plans[*reached.begin()].watchers, planning.wiring.link(*reached.begin(), router));
    planning.plans[router].stations.push_back(*reached.begin());
    countHolders(planning, output, reached);
  }
}

/// A route may name the block at the end of a wire, or the first Station beyond it.
void planRoutes(Planning& planning, ComponentId router, const std::set<ComponentId>& stations) {
  const Flow& flow = planning.flow;
  std::map<std::string, std::set<PortIndex>> outputs;
  std::set<ComponentId> goals = stations;
  goals.insert(router);
  for (const Endpoint output : flow.exitsOf(router)) {
    std::set<ComponentId> blocks = flow.ways({output}, goals).ends;
    std::ranges::copy(flow.takersOf(output), std::inserter(blocks, blocks.end()));
    for (ComponentId block : blocks) {
      for (; block != rootComponent; block = flow.network().parent(block)) {
        outputs[flow.network().name(block)].insert(output.port);
      }
    }
  }
  for (const auto& [name, ports] : outputs) {
    if (ports.size() == 1) {
      planning.plans[router].destinations[name] = *ports.begin();
    }
  }
}

void planRouters(Planning& planning) {
  const std::vector<ComponentId> listed = planning.flow.all(Kind::Station);
  const std::set<ComponentId> stations(listed.begin(), listed.end());
  for (const ComponentId router : planning.flow.all(Kind::Router)) {
    if (planning.flow.routesBy(router, "shortest_line")) {
      planShortestLine(planning, router);
    } else if (planning.flow.routesBy(router, "free_server")) {
      planFreeServer(planning, router, stations);
    } else if (planning.flow.routesBy(router, "route")) {
      planRoutes(planning, router, stations);
    }
  }
}

/// Clock times need the model's calendar, which a block's own check lacks.
void checkTimetables(Planning& planning) {
  const Network& network = planning.flow.network();
  for (const auto& [kind, name] : {std::pair(Kind::Source, "rates"), std::pair(Kind::Gate, "hours")}) {
    for (const ComponentId block : planning.flow.all(kind)) {
      try {
        const Timetable table(network.parameters(block), name, network.calendar());
      } catch (const ParameterError& error) {
        planning.wiring.reject(block, error.what());
      }
    }
  }
}

} // namespace

void wireBlocks(Wiring& wiring) {
  Planning planning{.wiring = wiring, .flow = Flow(wiring.network())};
  checkResources(planning);
  checkTimetables(planning);
  planStaffing(planning);
  planRouters(planning);
  planBlocking(planning);
  planStages(planning);
  for (auto& [atomic, plan] : planning.plans) {
    wiring.setPlan(atomic, std::move(plan));
  }
}

const Plan& planOf(const Environment& environment) {
  static const Plan plain;
  const Plan* plan = std::any_cast<Plan>(&environment.network().plan(environment.component()));
  return plan != nullptr ? *plan : plain;
}

} // namespace devs::queueing
