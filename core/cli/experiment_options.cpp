#include "cli/experiment_options.h"

#include "cli/console.h"

namespace devs::cli {
namespace {

void declareSharedOptions(Arguments& call) {
  call.addModel();
  call.add("response",
           "What to measure, such as /station.waiting:mean, /station:utilisation or late='/exit.out:share where wait > "
           "5'. NAME=LUA computes one from those before it. May be "
           "repeated. With none, the experiment saved in the model is run.",
           "[NAME=]RESPONSE");
  call.add("precision", "Add replications until each reported half-width is at most this: 0.5, 2% or cost=0.5,line=2%.",
           "WIDTH");
  call.add("max-replications", "The most that are made of one scenario, for a precision or a choice. Default: 5000.",
           "N");
  call.addRunOptions();
  call.add("jobs", "Threads. Default: one for each core, or under MPI one for each rank.", "N");
  call.add("no-mpi", "Under mpirun or srun, make the whole experiment in this process alone.");
  call.add("out", "Write the means and their 95% intervals here. Default: standard output.", "CSV");
  call.add("runs", "Write a row for each run.", "CSV");
  call.add("differences", "Write each scenario's paired difference from the baseline.", "CSV");
  call.add("resume", "Go on from the runs that the same command finished before.");
}

void replaceCount(std::optional<std::int64_t>& count, const Arguments& call, const QString& option) {
  if (const std::optional<std::uint64_t> given = call.wholeNumber(option)) {
    count = static_cast<std::int64_t>(std::min<std::uint64_t>(*given, std::numeric_limits<std::int64_t>::max()));
  }
}

void applyComparison(const Arguments& call, model::Experiment& setup) {
  if (call.has("sweep") || call.has("scenario")) {
    setup.sweeps = call.texts("sweep");
    setup.scenarios.clear();
    std::ranges::transform(call.texts("scenario"), std::back_inserter(setup.scenarios), experiment::readScenario);
  }
  setup.overTime = call.text("over-time");
  if (call.has("replications") && !call.has("precision")) {
    setup.precision.clear();
  }
  replaceCount(setup.replications, call, "replications");
  if (setup.responses.empty() && setup.overTime.empty()) {
    throw UsageError("the model has no saved experiment, so name a --response, such as /station.waiting:mean");
  }
}

void applyOptimisation(const Arguments& call, model::Optimisation& goal) {
  if (call.has("vary")) {
    goal.factors = call.texts("vary");
  }
  if (call.has("minimise") || call.has("maximise")) {
    goal = {.factors = goal.factors, .minimise = call.text("minimise"), .maximise = call.text("maximise")};
  }
  if (call.has("subject-to")) {
    goal.constraints = call.texts("subject-to");
  }
  goal.indifference = call.has("indifference") ? call.number("indifference") : goal.indifference;
  replaceCount(goal.replications, call, "replications");
}

} // namespace

void declareExperimentOptions(Arguments& call) {
  call.add("sweep", "Try each value: servers=2,3,4, servers=2..8 or mean=1..2:0.25. Several form a grid.",
           "NAME=VALUES");
  call.add("scenario", "Try these settings together, as in 'lean: servers=2, gap=5'. May be repeated.",
           "NAME:SETTINGS");
  call.add("replications", "Runs of each scenario. Default: 10.", "N");
  call.add("over-time", "In place of the responses, give this series' mean over time, and suggest a warm-up.",
           "ADDRESS");
  call.add("baseline", "The baseline's value of a swept name. May be repeated. Default: its first.", "NAME=VALUE");
  declareSharedOptions(call);
}

void declareOptimiseOptions(Arguments& call) {
  call.add("vary|sweep", "A factor: servers=1..12, rule=fifo,lifo, or gain=0.5..2.0 for any real. May be repeated.",
           "NAME=VALUES");
  call.add("minimise|minimize", "The objective: a response, or Lua over their names and the root's parameters.",
           "OBJECTIVE");
  call.add("maximise|maximize", "The same, where more is better.", "OBJECTIVE");
  call.add("subject-to", "A limit on a mean, such as 'line < 2'. May be repeated.", "CONSTRAINT");
  call.add("indifference", "Scenarios within this of the best are equally good. Default: 1% of its mean.", "D");
  call.add("replications", "Fresh runs of each scenario that is reported. Default: 30.", "N");
  declareSharedOptions(call);
}

experiment::Design designOf(const Arguments& call, experiment::Task task, const model::Model& model) {
  model::Experiment setup =
      call.has("response") ? model::Experiment{.responses = call.texts("response")} : model.experiment;
  try {
    const bool optimises = task == experiment::Task::Optimise;
    if (optimises) {
      applyOptimisation(call, setup.optimisation);
    } else {
      applyComparison(call, setup);
    }
    replaceCount(setup.maxReplications, call, "max-replications");
    experiment::Design design = experiment::Design::of(setup, task);
    if (call.has("precision")) {
      design.precision = experiment::readPrecision(call.text("precision"));
    }
    design.runWith(call.runSetup(model.simulation.calendar()));
    if (!call.has("sweep")) {
      design.dropSweepsThatAreSet();
    }
    design.check();
    return design;
  } catch (const std::invalid_argument& error) {
    const bool usesSaved = !call.has("response") && model.experiment != model::Experiment();
    throw UsageError(error.what() + (usesSaved ? " (with the experiment saved in " + call.modelPath() + ")" : ""));
  }
}

void warnOfIgnoredSetup(const Arguments& call, const model::Experiment& saved) {
  if (call.has("response") && !call.has("warmup") && saved.warmup.value_or(0) > 0) {
    printError(call.modelPath() + ": warning: --response replaces the saved experiment, so its warm-up of " +
               toText(*saved.warmup) + " is not used. Give --warmup to choose one");
  }
}

} // namespace devs::cli
