#include "station.h"

namespace devs::queueing {

std::vector<ParameterSpec> Station::parameterSpecs() {
  std::vector<ParameterSpec> specs{
      {.name = "service",
       .kind = ParameterKind::Duration,
       .defaultValue = 1,
       .help = "The time that a job needs a server for. It is drawn when the job arrives.",
       .minimum = 0},
      {.name = "servers",
       .kind = ParameterKind::Integer,
       .defaultValue = 1,
       .help = "The number of jobs that can be served at once, until 'set_servers' changes it. With inf, only the "
               "Pools that it needs set a limit.",
       .minimum = 0,
       .maximum = largestSize,
       .meaning = Meaning::Unbounded},
      needsParameter("needs",
                     "The Pools that a job needs besides a server, with the units of each. It takes them all together. "
                     "'a or b' takes either.",
                     {}),
      Discipline::capacityParameter(),
      {.name = "block",
       .kind = ParameterKind::Boolean,
       .defaultValue = false,
       .help = "Whether a finished job keeps its server while the Station that it goes to is full."},
      {.name = "patience",
       .kind = ParameterKind::Duration,
       .defaultValue = unlimited,
       .help = "How long a job waits for its service to begin, before it leaves by 'reneged'.",
       .minimum = 0},
      Discipline::parameter(),
      Discipline::priorityParameter(),
      {.name = "preemption",
       .kind = ParameterKind::Choice,
       .defaultValue = "none",
       .help = "Whether a higher priority, or under lifo a newcomer, interrupts a service, and if so whether that "
               "service later resumes or restarts.",
       .choices = {"none", "resume", "restart"}}};
  std::ranges::move(CrewPlan::parameters(), std::back_inserter(specs));
  specs.push_back({.name = "setup",
                   .kind = ParameterKind::Duration,
                   .defaultValue = 0,
                   .help = "The time that a server needs before its first job, and before one of another kind than its "
                           "last. An expression can read that last kind as 'previous'.",
                   .minimum = 0,
                   .group = "Set-ups"});
  specs.push_back({.name = "setup_attribute",
                   .kind = ParameterKind::Text,
                   .defaultValue = "kind",
                   .help = "The attribute that holds a job's kind.",
                   .group = "Set-ups"});
  return specs;
}

void Station::showState(Block<Station>& block) {
  const auto readBy = [](auto readSimple, auto readGeneral) {
    return [=](const Station& self) {
      const auto* simple = std::get_if<SimpleStation>(&self.kind_);
      return simple != nullptr ? Value(readSimple(*simple))
                               : asGeneral(self, [=](const auto& station) { return Value(readGeneral(station)); });
    };
  };
  // For what never changes in a simple Station.
  const auto show = [&](const char* name, auto readSimple, auto readGeneral) {
    block.show(name, readBy(readSimple, readGeneral), &Station::generalTransitions_);
  };
  using Simple = const SimpleStation&;
  const auto zero = [](Simple /*station*/) { return 0; };
  const auto ifLimited = []<class Kind>(const Kind& station, std::size_t servers) {
    if constexpr (Kind::staffed) {
      return station.servers_.areUnlimited() ? Value() : Value(servers);
    }
    return Value(servers);
  };
  const auto servers = [](Simple station) { return station.servers(); };
  block.show("waiting", &Station::waiting_);
  block.show("busy", &Station::busy_);
  block.show("blocked", &Station::blocked_);
  block.show("jobs", &Station::jobs_);
  show("servers", servers, [=](const auto& station) { return ifLimited(station, station.servers_.count()); });
  show("present", servers, [=](const auto& station) { return ifLimited(station, station.servers_.present()); });
  show("down", zero, []<class Kind>(const Kind& station) {
    if constexpr (Kind::staffed) {
      return Value(station.servers_.shareDown());
    }
    return Value(station.servers_.down() ? 1 : 0);
  });
  show(
      "broken", [](Simple /*station*/) { return Value(); },
      []<class Kind>(const Kind& station) {
        if constexpr (Kind::staffed) {
          return Value(station.servers_.broken());
        }
        return Value();
      });
  block.show("arrivals", readBy(std::mem_fn(&SimpleStation::arrivals),
                                [](const auto& station) { return station.line_.discipline().arrivals(); }));
  block.show("departures",
             readBy(std::mem_fn(&SimpleStation::departures), [](const auto& station) { return station.departures_; }));
  show("drops", zero, [](const auto& station) { return station.drops_; });
  show("reneges", zero, [](const auto& station) { return station.reneges_; });
  show("preemptions", zero, [](const auto& station) { return station.servers_.preemptions(); });
}

void Station::check(const Parameters& parameters) {
  CrewPlan::check(parameters);
  checkNeeds(parameters, "needs");
  if (parameters["servers"] == unlimited && (CrewPlan::isWanted(parameters) || parameters["setup"] != 0)) {
    throw ParameterError("servers",
                         "must be finite with a roster, breakdowns or set-ups, which are those of single servers");
  }
}

void Station::describe(Block<Station>& block) {
  block.help = "A line and its servers. It can need Pools, keep shifts and break down. Any message on 'fail' suspends "
               "service until 'repair'.";
  block.icon = iconOf(R"(<path d="M1.5 7.5H13v9H1.5M9.5 7.5v9M6 7.5v9"/><circle cx="18" cy="12" r="4.5"/>)");
  block.ports = {.inputs = {"in", "fail", "repair", "set_servers", "next_room"},
                 .outputs = {"out", "dropped", "reneged", "load", "room"}};
  block.parameters = parameterSpecs();
  block.levelOutputs = {"load", "room"};
  block.holdsInput = [](std::string_view input) { return input == "set_servers"; };
  block.decidesInStages = true;
  block.wire = wireBlocks;
  block.review = findDeadlocks;

  showState(block);
  block.additiveVariables = {"busy", "present", "waiting", "jobs", "blocked"};
  block.measures = {{"utilisation", "busy:mean", "present:mean"},
                    {"mean line", "waiting:mean"},
                    {"longest line", "waiting:max"},
                    {"mean wait", "out.wait:mean"},
                    {"median wait", "out.wait:p50"},
                    {"95th percentile of wait", "out.wait:p95"},
                    {"longest wait", "out.wait:max"},
                    {"served", "out:count"},
                    {"dropped", "dropped:count"},
                    {"reneged", "reneged:count"},
                    {"still inside", "jobs:final"},
                    {"share of time blocked", "blocked:mean", "present:mean"},
                    {"share of time down", "down:mean"}};
}

void addStation(Plugin& plugin) { plugin.add<Station>("Station"); }

} // namespace devs::queueing
