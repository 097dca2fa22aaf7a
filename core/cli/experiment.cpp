#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/experiment_files.h"
#include "cli/loading.h"
#include "cli/progress_bar.h"
#include "experiment/cluster.h"
#include "experiment/overridden_settings.h"
#include "trace/input_csv.h"

#include "cli/experiment_options.h"
#include "experiment/conduct.h"
#include "experiment/launcher.h"

#include <QDeadlineTimer>
#include <QThread>

namespace devs::cli {
namespace {

using experiment::Design;
using experiment::Results;
using experiment::Study;
using experiment::Task;

std::shared_ptr<const Study> makeStudy(const Arguments& call, Task task, model::Model loaded, Library library) {
  const std::string path = call.modelPath();
  const auto model = std::make_shared<const model::Model>(std::move(loaded));
  Design design = designOf(call, task, *model);
  try {
    return std::make_shared<const Study>(model, std::make_shared<const Library>(std::move(library)), std::move(design));
  } catch (const model::ModelError& error) {
    throw std::runtime_error(faultLines(path, error.faults()));
  } catch (const CsvError& error) {
    throw std::runtime_error(call.text("input") + ": " + error.what());
  } catch (const experiment::OverriddenSetting& error) {
    throw UsageError(error.what());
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
    printError(place + failure);
  }
  for (const std::string& warning : results.warnings()) {
    warn(path, warning);
  }
  for (const std::string& remark : results.remarks()) {
    warn(path, remark);
  }
  const Design& design = results.design();
  const std::string ofAll = (design.goal ? "" : " of " + std::to_string(design.runCount())) + " runs";
  if (!results.conclusion) {
    printError(place + "interrupted after " +
               std::to_string(design.goal ? results.all().size() : results.finishedCount()) + ofAll +
               ". Add --resume to go on");
    return interruptedStatus;
  }
  std::ranges::for_each(results.conclusion->lines, printError);
  if (!results.failures().empty()) {
    printError(place + (design.goal ? "the scenarios whose runs failed are left out of the choice"
                                    : std::to_string(results.failedCount()) + ofAll +
                                          " failed, and what failed is left out of the means"));
    return 1;
  }
  return results.conclusion->isFailure ? 1 : 0;
}

int conductAndWrite(const Arguments& call, const std::shared_ptr<const Study>& study, experiment::Cluster* cluster,
                    bool hasEnd) {
  const unsigned jobs = jobsOf(call, cluster != nullptr ? 1 : QThread::idealThreadCount());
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
      printError("\nwarning: the model has no end time, and no run has ended yet. --until gives it one");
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
  experiment::conduct(results, [&](const std::vector<experiment::Run>& runs) {
    if (cluster != nullptr) {
      cluster->lead(study, runs, jobs, collect);
    } else {
      experiment::runOnThreads(study, runs, jobs, collect);
    }
    return progress.has_value();
  });
  finish();
  return concludeExperiment(call.modelPath(), results);
}

int runTask(const Arguments& call, Task task) {
  const std::unique_ptr<experiment::Cluster> cluster = call.has("no-mpi") ? nullptr : experiment::Cluster::join();
  experiment::makeRoomForThreads(jobsOf(call, 1));
  if (cluster && !cluster->leads()) {
    cluster->serve([&] {
      return experiment::Cluster::Assignment{
          makeStudy(call, task, loadModel(call.modelPath()), Library::standard(call.has("trust-fmus"))),
          jobsOf(call, 1)};
    });
    return 0;
  }
  call.checkOutputs({"out", "runs", "differences"});
  model::Model model = loadModel(call.modelPath());
  warnOfIgnoredSetup(call, model.experiment);
  const bool hasEnd = model.simulation.until || call.has("until");
  const std::shared_ptr<const Study> study =
      makeStudy(call, task, std::move(model), loadLibrary(call.has("trust-fmus")));
  if (!study->warnings().empty()) {
    printError(faultLines(call.modelPath(), study->warnings()));
  }
  for (const std::string& remark : study->inputRemarks()) {
    warn(call.text("input"), remark);
  }

  return conductAndWrite(call, study, cluster.get(), hasEnd);
}

} // namespace

int experimentCommand(const QStringList& arguments) {
  Arguments call("Runs a model many times, for each combination of the swept values, and estimates its responses.");
  declareExperimentOptions(call);
  call.parse(arguments);
  return runTask(call, call.has("over-time") ? Task::FollowOverTime : Task::Compare);
}

int optimiseCommand(const QStringList& arguments) {
  Arguments call("Finds the values of the factors at which a response is best, and says what is guaranteed.");
  declareOptimiseOptions(call);
  call.parse(arguments);
  return runTask(call, Task::Optimise);
}

} // namespace devs::cli
