#include "staffing.h"

#include "blocks.h"

#include <devs/network.h>

#include <algorithm>

namespace devs::queueing {

namespace {

/// The position of a Choice's value among its choices.
template <class Enum> Enum choiceOf(const Parameters& parameters, std::string_view name) {
  const std::vector<std::string>& choices = std::ranges::find(parameters.specs(), name, &ParameterSpec::name)->choices;
  return static_cast<Enum>(std::ranges::find(choices, parameters[name].text()) - choices.begin());
}

} // namespace

CrewPlan::CrewPlan(const Network& network, ComponentId block, const char* countName)
    : owner(block), roster(network.parameters(block), "roster", network.parameters(block)[countName].integer(),
                           network.calendar(), network.resolution()),
      shiftEnd(choiceOf<ShiftEnd>(network.parameters(block), "shift_end")),
      wear(choiceOf<Wear>(network.parameters(block), "uptime_by")),
      breaks(network.parameters(block)["uptime"] != unlimited), uptime(network.parameters(block), "uptime"),
      jobsBetweenBreakdowns(network.parameters(block)["uptime"]), repairTime(network.parameters(block), "repair_time") {
  if (roster.largest() > largestCrew) {
    throw ParameterError(countName, "can be at most " + std::to_string(largestCrew) +
                                        " with a roster, breakdowns, set-ups or Pools by name");
  }
}

std::vector<ParameterSpec> CrewPlan::parameters() {
  std::vector<ParameterSpec> specs{
      {.name = "roster",
       .kind = ParameterKind::Table,
       .defaultValue = Value::list({}),
       .help = "How many are at work from each row's time on.",
       .choices = {"time", "number"},
       .meaning = Meaning::Timetable,
       .group = "Shifts"},
      Timetable::periodParameter("roster", "Shifts"),
      {.name = "shift_end",
       .kind = ParameterKind::Choice,
       .defaultValue = "finish",
       .help =
           "What one who is busy does at a shift's end: finish the job, finish it and come back that much later, or "
           "put it back in its line.",
       .choices = {"finish", "put_back_break", "interrupt"},
       .group = "Shifts"},
      {.name = "uptime",
       .kind = ParameterKind::Duration,
       .defaultValue = unlimited,
       .help = "How long each one lasts from a repair to its next breakdown.",
       .minimum = 0,
       .group = "Breakdowns"},
      {.name = "uptime_by",
       .kind = ParameterKind::Choice,
       .defaultValue = "clock",
       .help = "What the uptime counts: all time, only the time at work on a job, or finished jobs.",
       .choices = {"clock", "work", "jobs"},
       .group = "Breakdowns"},
      {.name = "repair_time",
       .kind = ParameterKind::Duration,
       .defaultValue = 1,
       .help = "How long a repair takes.",
       .minimum = 0,
       .group = "Breakdowns"}};
  specs.push_back(
      needsParameter("repair_needs", "The Pools that a repair needs, with the units of each.", "Breakdowns"));
  return specs;
}

void CrewPlan::check(const Parameters& parameters) {
  Timetable::check(parameters, "roster");
  requireNoJob(parameters, "uptime");
  requireNoJob(parameters, "repair_time");
  checkNeeds(parameters, "repair_needs");
}

bool CrewPlan::isWanted(const Parameters& parameters) {
  return !parameters["roster"].items().empty() || parameters["uptime"] != unlimited;
}

ParameterSpec needsParameter(std::string name, std::string help, std::string group) {
  return {.name = std::move(name),
          .kind = ParameterKind::Record,
          .defaultValue = Value::record({}),
          .help = std::move(help),
          .meaning = Meaning::Resources,
          .group = std::move(group)};
}

void checkNeeds(const Parameters& parameters, const char* name) {
  for (const Field& need : parameters[name].fields()) {
    if (!need.value.isNumber() || !isCount(need.value) || need.value == 0) {
      throw ParameterError(name,
                           "must give '" + need.name + "' a whole number of units from 1, not " + toJson(need.value));
    }
  }
}

bool isStaffed(const Parameters& station) {
  return CrewPlan::isWanted(station) || !station["needs"].values().empty() || station["setup"] != 0 ||
         station["servers"] == unlimited;
}

void requireAsPlanned(const Setup& setup, std::initializer_list<const char*> names) {
  const Parameters planned = setup.environment.network().parameters(setup.environment.component());
  for (const ParameterSpec& spec : planned.specs()) {
    const bool matters =
        spec.group == "Shifts" || spec.group == "Breakdowns" || std::ranges::count(names, spec.name) > 0;
    if (matters && setup.parameters[spec.name] != planned[spec.name]) {
      throw ParameterError(spec.name, "must be the same in every member of a population, where there are rosters, "
                                      "breakdowns, set-ups or Pools by name");
    }
  }
}

} // namespace devs::queueing
