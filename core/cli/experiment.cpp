#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/experiment_files.h"
#include "cli/files.h"
#include "cli/progress_bar.h"
#include "experiment/cluster.h"
#include "trace/input_csv.h"

#include <QDeadlineTimer>
#include <QThread>

namespace devs::cli {
namespace {

using experiment::Design;
using experiment::Results;
using experiment::Study;

void declareExperimentOptions(Arguments& call) {
  call.addModel();
  call.add("response",
           "What to measure, such as /station.waiting:mean or /station.out.wait:p95. Percentiles are exact. May be "
           "repeated. With none, the experiment saved in the model is run.",
           "PATH.NAME:STATISTIC");
  call.add("replications", "Runs of each scenario. Default: 10.", "N");
  call.add("sweep", "Try each value: servers=2,3,4, servers=2..8 or mean=1..2:0.25. Several form a grid.",
           "NAME=VALUES");
  call.addRunOptions();
  call.add("jobs", "Threads. Default: one for each core, or under MPI one for each rank.", "N");
  call.add("out", "Write the means and their 95% intervals here. Default: standard output.", "CSV");
  call.add("runs", "Write a row for each run.", "CSV");
  call.add("differences", "Write each scenario's paired difference from the baseline.", "CSV");
  call.add("baseline", "The baseline's value of a swept name. May be repeated. Default: its first.", "NAME=VALUE");
  call.add("resume", "Go on from the runs that the same command finished before.");
}

/// The saved set-up with the call's changes or, if the call names its own responses, the call's alone.
Design designOf(const Arguments& call, model::Experiment saved) {
  if (call.has("response")) {
    saved = {.responses = call.texts("response")};
  }
  if (call.has("sweep")) {
    saved.sweeps = call.texts("sweep");
  }
  if (saved.responses.empty()) {
    throw UsageError("the model has no saved experiment, so name a --response, such as /station.waiting:mean");
  }
  try {
    Design design = Design::of(saved);
    design.replications = call.wholeNumber("replications").value_or(design.replications);
    design.warmup = call.number("warmup").value_or(design.warmup);
    design.seed = call.seed();
    design.build = call.buildOptions();
    std::erase_if(design.sweeps, [&](const experiment::Sweep& sweep) {
      return !call.has("sweep") && std::ranges::count(design.build.overrides, sweep.name, &model::Parameter::name) > 0;
    });
    design.check();
    return design;
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what() +
                     (call.has("response") ? "" : " (with the experiment saved in " + call.modelPath() + ")"));
  }
}

/// A saved warm-up that is dropped unnoticed would bias the means.
void warnOfIgnoredSetup(const Arguments& call, const model::Experiment& saved) {
  if (call.has("response") && !call.has("warmup") && saved.warmup.value_or(0) > 0) {
    complain(call.modelPath() + ": warning: --response replaces the saved experiment, so its warm-up of " +
             toText(*saved.warmup) + " is not used. Give --warmup to choose one");
  }
}

std::shared_ptr<const Study> makeStudy(const Arguments& call, model::Model loaded, Library library) {
  const std::string path = call.modelPath();
  const auto model = std::make_shared<const model::Model>(std::move(loaded));
  Design design = designOf(call, model->experiment);
  if (call.has("input")) {
    design.input = loadBytes(call.text("input"));
  }
  try {
    return std::make_shared<const Study>(model, std::make_shared<const Library>(std::move(library)), std::move(design));
  } catch (const model::ModelError& error) {
    throw std::runtime_error(faultLines(path, error.faults()));
  } catch (const trace::CsvError& error) {
    throw std::runtime_error(call.text("input") + ": " + error.what());
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

unsigned jobsOf(const Arguments& call, int byDefault) {
  constexpr std::uint64_t mostJobs = 4096;
  const std::uint64_t jobs = call.wholeNumber("jobs").value_or(byDefault);
  if (jobs == 0 || jobs > mostJobs) {
    throw UsageError("--jobs must be from 1 to " + std::to_string(mostJobs));
  }
  return static_cast<unsigned>(jobs);
}

/// Says what went wrong, and returns the exit status.
int concludeExperiment(const std::string& path, const Results& results) {
  const std::string place = path + ": ";
  for (const std::string& failure : results.failures()) {
    complain(place + failure);
  }
  for (const std::string& warning : results.warnings()) {
    complain(std::string(place).append("warning: ").append(warning));
  }
  const std::string ofAll = " of " + std::to_string(results.design().runCount()) + " runs";
  if (results.finishedCount() < results.design().runCount()) {
    complain(place + "interrupted after " + std::to_string(results.finishedCount()) + ofAll +
             ". Add --resume to go on");
    return interruptedStatus;
  }
  if (results.failedCount() > 0) {
    complain(place + std::to_string(results.failedCount()) + ofAll + " failed, and are left out of the means");
    return 1;
  }
  return 0;
}

} // namespace

int experimentCommand(const QStringList& arguments) {
  Arguments call("Runs a model many times, for each combination of the swept values, and estimates its responses.");
  declareExperimentOptions(call);
  call.parse(arguments);
  const std::unique_ptr<experiment::Cluster> cluster = experiment::Cluster::join();
  if (cluster && !cluster->leads()) {
    cluster->serve([&] {
      return experiment::Cluster::Assignment{makeStudy(call, loadModel(call.modelPath()), Library::standard()),
                                             jobsOf(call, 1)};
    });
    return 0;
  }
  call.checkOutputs({"out", "runs", "differences"});
  const unsigned jobs = jobsOf(call, cluster ? 1 : QThread::idealThreadCount());
  model::Model model = loadModel(call.modelPath());
  warnOfIgnoredSetup(call, model.experiment);
  const bool hasEnd = model.simulation.until || call.has("until");
  const std::shared_ptr<const Study> study = makeStudy(call, std::move(model), loadLibrary());
  if (!study->warnings().empty()) {
    complain(faultLines(call.modelPath(), study->warnings()));
  }

  Results results(study->design());
  ExperimentFiles files(call, *study, results);
  const std::atomic<bool>& interrupted = interruption();
  std::optional<ProgressBar> progress(results);
  const auto finish = [&] {
    if (progress) {
      progress.reset();
      files.close();
    }
  };
  // Many models end by themselves, so the lack of an end time is mentioned only once a first run is overdue.
  QDeadlineTimer firstRunDue(hasEnd ? -1 : 5000);
  const auto collect = [&](std::vector<experiment::Outcome> outcomes) {
    if (firstRunDue.hasExpired()) {
      complain("\nwarning: the model has no end time, and no run has ended yet. --until gives it one");
    }
    if (firstRunDue.hasExpired() || !outcomes.empty()) {
      firstRunDue = QDeadlineTimer::Forever;
    }
    files.add(std::move(outcomes));
    progress->update();
    if (!interrupted) {
      return true;
    }
    // At once, as a stuck script holds up the end of its thread, and a kill may follow.
    finish();
    return false;
  };
  if (cluster) {
    cluster->lead(study, results.unfinishedRuns(), jobs, collect);
  } else {
    experiment::runOnThreads(study, results.unfinishedRuns(), jobs, collect);
  }
  finish();
  return concludeExperiment(call.modelPath(), results);
}

} // namespace devs::cli
