#include "blocks.h"
#include "planning.h"
#include "staffing.h"

#include <algorithm>

namespace devs::queueing {

namespace {

/// A Need whose Pools are not yet numbered as crews.
struct NamedNeed {
  std::vector<ComponentId> pools;
  std::int64_t units;
};
using NamedNeeds = std::vector<NamedNeed>;

class StaffingPlanner {
public:
  explicit StaffingPlanner(Planning& planning)
      : planning_(planning), flow_(planning.flow), network_(planning.flow.network()) {}

  void run() {
    for (ComponentId block = 0; block < network_.componentCount(); ++block) {
      refusing(block, [&] { enlist(block); });
    }
    std::map<ComponentId, std::vector<ComponentId>> groups;
    for (const auto& [block, leader] : leaders_) {
      groups[leaderOf(block)].push_back(block);
    }
    for (const auto& [leader, members] : groups) {
      if (!wasRefused_) {
        planGroup(members);
      }
    }
    if (!wasRefused_) {
      planReleases();
    }
  }

private:
  void refusing(ComponentId block, const std::function<void()>& step) {
    try {
      step();
    } catch (const std::invalid_argument& error) {
      planning_.wiring.reject(block, error.what());
      wasRefused_ = true;
    }
  }

  [[nodiscard]] std::optional<ComponentId> findPool(ComponentId user, std::string_view name) const {
    for (ComponentId level = user; level != rootComponent;) {
      level = network_.parent(level);
      if (const std::optional<ComponentId> found = network_.findChild(level, name);
          found && *found < network_.componentCount() && flow_.kind(*found) == Kind::Pool) {
        return found;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<ComponentId> poolsNamed(ComponentId user, const char* parameter,
                                                    std::string_view names) const {
    constexpr std::string_view separator = " or ";
    if (const std::optional<ComponentId> whole = findPool(user, names)) {
      return {*whole};
    }
    const std::size_t split = names.find(separator);
    if (split == std::string_view::npos) {
      throw ParameterError(parameter, "names '" + std::string(names) +
                                          "', but no Pool here or on a level above has that name" + knownPools(user));
    }
    std::vector<ComponentId> pools = poolsNamed(user, parameter, names.substr(0, split));
    std::ranges::copy(poolsNamed(user, parameter, names.substr(split + separator.size())), std::back_inserter(pools));
    return pools;
  }

  [[nodiscard]] std::string knownPools(ComponentId user) const {
    constexpr std::size_t longest = 200;
    std::string names;
    for (const ComponentId pool : flow_.all(Kind::Pool)) {
      if (names.size() < longest && findPool(user, network_.name(pool)) == pool) {
        names += (names.empty() ? "; there are " : ", ") + network_.name(pool);
      }
    }
    return names;
  }

  NamedNeeds readNeeds(ComponentId block, const char* parameter) {
    NamedNeeds needs;
    for (const Field& need : flow_.parameter(block, parameter).fields()) {
      needs.push_back({poolsNamed(block, parameter, need.name), need.value.integer()});
      for (const ComponentId pool : needs.back().pools) {
        const ComponentId poolsLeader = leaderOf(pool);
        leaders_[leaderOf(block)] = poolsLeader;
      }
    }
    return needs;
  }

  /// Makes the block a member of a group, if it is not one yet.
  ComponentId leaderOf(ComponentId block) {
    ComponentId leader = leaders_.try_emplace(block, block).first->second;
    while (leaders_.at(leader) != leader) {
      leader = leaders_.at(leader);
    }
    leaders_[block] = leader;
    return leader;
  }

  void enlist(ComponentId block) {
    const Kind kind = flow_.kind(block);
    if (kind == Kind::Seize && !flow_.parameter(block, "needs").values().empty()) {
      if (!network_.receiversOf(flow_.output(block, "request")).empty()) {
        throw ParameterError("needs", "cannot go with a wire from 'request'. Remove one of the two");
      }
      needs_[block] = readNeeds(block, "needs");
    }
    if (kind == Kind::Station && isStaffed(network_.parameters(block))) {
      if (!flow_.parameter(block, "roster").items().empty() &&
          !network_.sourcesOf(flow_.input(block, "set_servers")).empty()) {
        throw ParameterError("roster", "cannot go with a wire to 'set_servers'. Remove one of the two");
      }
      leaderOf(block);
      needs_[block] = readNeeds(block, "needs");
    }
    if ((kind == Kind::Station || kind == Kind::Pool) && CrewPlan::isWanted(network_.parameters(block))) {
      leaderOf(block);
      repairNeeds_[block] = readNeeds(block, "repair_needs");
    }
  }

  void planGroup(const std::vector<ComponentId>& members) {
    const auto isPool = [&](ComponentId block) { return flow_.kind(block) == Kind::Pool; };
    const auto firstPool = std::ranges::find_if(members, isPool);
    const ComponentId host = firstPool != members.end() ? *firstPool : members.front();
    const auto staffing = std::make_shared<Staffing>();
    for (const ComponentId block : members) {
      StaffRole& role = planning_.plans[block].role.emplace();
      role = {.staffing = staffing,
              .host = host,
              .link = planning_.wiring.link(block, host),
              .crew = staffing->crews.size()};
      if (isPool(block) || (flow_.kind(block) == Kind::Station && flow_.parameter(block, "servers") != unlimited)) {
        refusing(block, [&] {
          staffing->crews.emplace_back(network_, block, isPool(block) ? "units" : "servers");
          staffing->crews.back().link = planning_.wiring.link(host, block);
        });
      }
    }
    for (const ComponentId block : members) {
      if (!wasRefused_) {
        refusing(block, [&] { addClients(*staffing, host, block); });
      }
    }
    for (std::size_t client = 0; client < staffing->clients.size(); ++client) {
      std::set<std::size_t> crews;
      for (const Need& need : staffing->clients[client].needs) {
        crews.insert(need.crews.begin(), need.crews.end());
      }
      for (const std::size_t crew : crews) {
        staffing->crews[crew].users.push_back(client);
      }
    }
  }

  void addClients(Staffing& staffing, ComponentId host, ComponentId block) {
    StaffRole& role = *planning_.plans[block].role;
    role.client = staffing.clients.size();
    ClientPlan client{.kind = ClientPlan::Kind::Seize, .block = block, .link = planning_.wiring.link(host, block)};
    if (flow_.kind(block) == Kind::Pool) {
      client.kind = ClientPlan::Kind::Wires;
      client.needs.push_back({.crews = {role.crew}});
    } else if (flow_.kind(block) == Kind::Station) {
      describeStation(client, role);
    }
    addNeeds(staffing, client, "needs", needs_[block]);
    staffing.clients.push_back(std::move(client));
    if (const auto needs = repairNeeds_.find(block); needs != repairNeeds_.end()) {
      ClientPlan repairs{.kind = ClientPlan::Kind::Repairs, .block = block, .mends = role.crew};
      addNeeds(staffing, repairs, "repair_needs", needs->second);
      staffing.crews[role.crew].repairs = staffing.clients.size();
      staffing.clients.push_back(std::move(repairs));
    }
  }

  void describeStation(ClientPlan& client, const StaffRole& role) const {
    const Parameters parameters = network_.parameters(client.block);
    client.kind = ClientPlan::Kind::Station;
    client.hasServers = parameters["servers"] != unlimited;
    client.yields = parameters["preemption"] != "none";
    if (parameters["discipline"] != "fifo") {
      client.order = parameters["discipline"] == "lifo" ? ClientPlan::Order::Lifo : ClientPlan::Order::Priority;
    }
    if (client.hasServers) {
      client.needs.push_back({.crews = {role.crew}});
    }
  }

  void addNeeds(const Staffing& staffing, ClientPlan& client, const char* parameter, const NamedNeeds& needs) {
    // Every way of meeting them may be tried.
    constexpr std::size_t mostWays = 4096;
    std::size_t ways = 1;
    for (const NamedNeed& named : needs) {
      Need need{.crews = {}, .units = named.units};
      for (const ComponentId pool : named.pools) {
        need.crews.push_back(planning_.plans[pool].role->crew);
      }
      if (std::ranges::none_of(need.crews,
                               [&](std::size_t crew) { return staffing.crews[crew].roster.largest() >= need.units; })) {
        throw ParameterError(parameter, "asks for " + std::to_string(need.units) + " of " +
                                            network_.path(named.pools.front()) + ", which never has so many");
      }
      ways *= need.crews.size();
      if (ways > mostWays) {
        throw ParameterError(parameter, "can be met in over " + std::to_string(mostWays) + " ways, which is the most");
      }
      client.needs.push_back(std::move(need));
    }
  }

  /// The Pools that a job may hold when it comes to a block.
  [[nodiscard]] std::set<ComponentId> poolsHeldAt(ComponentId block) const {
    std::set<ComponentId> pools;
    std::set<ComponentId> seen{block, rootComponent};
    for (std::vector<ComponentId> pending{block}; !pending.empty();) {
      const ComponentId next = pending.back();
      pending.pop_back();
      const auto needs = flow_.kind(next) == Kind::Seize ? needs_.find(next) : needs_.end();
      for (const NamedNeed& need : needs != needs_.end() ? std::span(needs->second) : std::span<const NamedNeed>()) {
        pools.insert(need.pools.begin(), need.pools.end());
      }
      for (const Endpoint supplier : flow_.suppliersOf(next)) {
        if (seen.insert(supplier.component).second) {
          pending.push_back(supplier.component);
        }
      }
    }
    return pools;
  }

  void planReleases() {
    const bool anyKept =
        std::ranges::any_of(needs_, [&](const auto& entry) { return flow_.kind(entry.first) == Kind::Seize; });
    for (const ComponentId sink : anyKept ? flow_.all(Kind::Sink) : std::vector<ComponentId>()) {
      planning_.plans[sink].mayMeetHolders = true;
    }
    for (ComponentId block = 0; anyKept && block < network_.componentCount(); ++block) {
      for (PortIndex port = 0; flow_.kind(block) != Kind::Coupled && port < network_.ports(block).outputs.size();
           ++port) {
        const std::string& name = network_.ports(block).outputs[port];
        const bool isSideExit =
            name == "dropped" || name == "reneged" || name == "lost" || flow_.kind(block) == Kind::Router;
        if (isSideExit && network_.type(block)->info().name.starts_with("queueing.") &&
            network_.receiversOf({block, Side::Output, port}).empty()) {
          planning_.plans[block].deadEnds.insert(port);
        }
      }
    }
    for (const ComponentId release : flow_.all(Kind::Release)) {
      refusing(release, [&] { planRelease(release, anyKept); });
    }
  }

  void planRelease(ComponentId release, bool anyKept) {
    const Value names = flow_.parameter(release, "pools");
    if (!network_.receiversOf(flow_.output(release, "release")).empty()) {
      if (!names.items().empty()) {
        throw ParameterError("pools", "cannot go with a wire from 'release'. Remove one of the two");
      }
      return;
    }
    const std::set<ComponentId> held = anyKept ? poolsHeldAt(release) : std::set<ComponentId>();
    std::set<ComponentId> pools = names.items().empty() ? held : std::set<ComponentId>();
    for (const Value& name : names.items()) {
      for (const ComponentId pool : poolsNamed(release, "pools", toText(name))) {
        if (!held.contains(pool)) {
          throw ParameterError("pools", "names " + network_.path(pool) + ", which no Seize on the way here needs");
        }
        pools.insert(pool);
      }
    }
    if (pools.empty()) {
      throw std::invalid_argument(
          "it has no Pool to give units back to. Put a Seize that 'needs' one on the way here, or "
          "couple its 'release' to a Pool's 'release'");
    }
    for (const ComponentId pool : pools) {
      StaffRole role = *planning_.plans[pool].role;
      role.link = planning_.wiring.link(release, role.host);
      planning_.plans[release].givesBack[network_.path(pool)] = role;
    }
  }

  Planning& planning_;
  const Flow& flow_;
  const Network& network_;
  std::map<ComponentId, NamedNeeds> needs_;
  std::map<ComponentId, NamedNeeds> repairNeeds_;
  /// For each member of a group, one that is nearer to its leader.
  std::map<ComponentId, ComponentId> leaders_;
  bool wasRefused_ = false;
};

} // namespace

void planStaffing(Planning& planning) { StaffingPlanner(planning).run(); }

} // namespace devs::queueing
