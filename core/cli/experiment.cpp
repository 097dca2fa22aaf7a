#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "experiment/cluster.h"
#include "experiment/ledger.h"
#include "experiment/tables.h"
#include "model/json.h"
#include "trace/input_csv.h"

#include <QDir>
#include <QElapsedTimer>
#include <QStandardPaths>
#include <QThread>

#include <unistd.h>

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
    throw UsageError(error.what());
  }
}

std::shared_ptr<const Study> loadStudy(const Arguments& call, Library library) {
  const std::string path = call.modelPath();
  const auto model = std::make_shared<const model::Model>(loadModel(path));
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

std::size_t baselineOf(const Arguments& call, const Design& design) {
  if (call.has("differences") ? design.scenarioCount() < 2 : call.has("baseline")) {
    throw UsageError("--baseline needs --differences, which needs a sweep of two values or more");
  }
  std::vector<model::Parameter> settings;
  for (const std::string& setting : call.texts("baseline")) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      throw UsageError("--baseline needs NAME=VALUE, not '" + setting + "'");
    }
    settings.push_back({setting.substr(0, equals), model::readCell(setting.substr(equals + 1))});
  }
  try {
    return design.findScenario(settings);
  } catch (const std::invalid_argument& error) {
    throw UsageError(std::string("--baseline: ") + error.what());
  }
}

/// The files that a call writes.
class ExperimentFiles {
public:
  /// Adds the runs that are resumed to `results`.
  ExperimentFiles(const Arguments& call, const Study& study, Results& results)
      : results_(results), baseline_(baselineOf(call, study.design())) {
    const bool printsAnother = call.text("runs") == "-" || call.text("differences") == "-";
    ledger_.emplace(ledgerPath(call, study), study);
    if (call.has("resume")) {
      ledger_->resume(results);
      complain("resuming after " + std::to_string(results.finishedCount()) + " finished runs");
    }
    if (call.has("out") || !printsAnother) {
      estimates_.emplace(call.has("out") ? call.text("out") : "-", call.csvStyle());
    }
    if (call.has("differences")) {
      differences_.emplace(call.text("differences"), call.csvStyle());
    }
    if (call.has("runs")) {
      runTable_.emplace(results, runs_.emplace(call.text("runs"), call.csvStyle()).writer);
    }
    if (!call.has("resume")) {
      startLedger();
    }
  }

  /// Before they are added to the results, so that a run shown in any table can be resumed.
  void keep(std::span<const experiment::Outcome> outcomes) {
    if (ledger_) {
      ledger_->append(outcomes);
    }
  }
  void catchUp() {
    if (runTable_) {
      runTable_->catchUp();
    }
  }

  void close() {
    if (runTable_) {
      runTable_->finish();
    }
    if (estimates_) {
      experiment::writeEstimates(results_, estimates_->writer);
    }
    if (differences_) {
      experiment::writeDifferences(results_, baseline_, differences_->writer);
    }
    if (ledger_ && ledgerIsCached_ &&
        results_.finishedCount() - results_.failedCount() == results_.design().runCount()) {
      ledger_->remove();
    }
  }

private:
  /// Beside an output file or, with none, in the user's cache.
  QString ledgerPath(const Arguments& call, const Study& study) {
    QStringList candidates;
    for (const char* option : {"runs", "out", "differences"}) {
      const QFileInfo file(QString::fromStdString(call.text(option)));
      const bool isPlain = !file.absoluteFilePath().startsWith("/dev/") && (file.isFile() || !file.exists());
      if (call.has(option) && call.text(option) != "-" && isPlain) {
        candidates << file.filePath() + ".resume";
      }
    }
    if (!candidates.isEmpty()) {
      // The call that was interrupted may have named fewer files.
      const auto kept = std::ranges::find_if(candidates, [](const QString& path) { return QFile::exists(path); });
      return call.has("resume") && kept != candidates.end() ? *kept : candidates.first();
    }
    ledgerIsCached_ = true;
    const QDir cache(QStandardPaths::writableLocation(QStandardPaths::CacheLocation));
    cache.mkpath(".");
    const QString model = QFileInfo(QString::fromStdString(call.modelPath())).absoluteFilePath();
    const std::uint64_t key = Random::substream(0, model.toStdString() + study.designFingerprint());
    return cache.filePath(QString::number(key, 16) + ".resume");
  }

  void startLedger() {
    try {
      ledger_->start();
    } catch (const std::runtime_error& error) {
      if (!ledgerIsCached_) {
        throw;
      }
      // The user asked for no file, so a home that cannot be written must not stop the experiment.
      complain(std::string("warning: --resume will not be possible: ") + error.what());
      ledger_.reset();
    }
  }

  const Results& results_;
  std::size_t baseline_;
  bool ledgerIsCached_ = false;
  std::optional<experiment::Ledger> ledger_;
  std::optional<CsvFile> estimates_;
  std::optional<CsvFile> differences_;
  std::optional<CsvFile> runs_;
  std::optional<experiment::RunTable> runTable_;
};

/// Drawn on standard error, if that is a terminal.
class ProgressBar {
public:
  explicit ProgressBar(const Results& results) : results_(results), resumed_(results.finishedCount()) {
    timer_.start();
  }
  ~ProgressBar() { draw(""); }

  void update() {
    constexpr qint64 millisecondsApart = 100;
    constexpr std::size_t width = 30;
    if (timer_.elapsed() < nextDraw_) {
      return;
    }
    nextDraw_ = timer_.elapsed() + millisecondsApart;
    const std::size_t done = results_.finishedCount();
    const std::size_t all = results_.design().runCount();
    std::string line = "[" + std::string(width * done / all, '#') + std::string(width - width * done / all, '.') +
                       "] " + std::to_string(done) + "/" + std::to_string(all);
    if (results_.failedCount() > 0) {
      line += ", " + std::to_string(results_.failedCount()) + " failed";
    }
    if (done > resumed_) {
      const std::size_t seconds = static_cast<std::size_t>(timer_.elapsed()) * (all - done) / (done - resumed_) / 1000;
      line += ", " + (seconds < 120 ? std::to_string(seconds) + " s" : std::to_string(seconds / 60) + " min") + " left";
    }
    draw(line);
  }

private:
  void draw(const std::string& line) const {
    if (onTerminal_) {
      std::fprintf(stderr, "\r%s\x1b[K", line.c_str());
    }
  }

  const Results& results_;
  std::size_t resumed_;
  bool onTerminal_ = isatty(STDERR_FILENO) != 0;
  QElapsedTimer timer_;
  qint64 nextDraw_ = 0;
};

/// Says what went wrong, and returns the exit status.
int concludeExperiment(const std::string& path, const Results& results) {
  const std::string place = path + ": ";
  for (const std::string& failure : results.failures()) {
    complain(place + failure);
  }
  for (const std::string& response : results.unobservedResponses()) {
    complain(std::string(place).append("warning: no run gave a number for ").append(response));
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
    cluster->serve(
        [&] { return experiment::Cluster::Assignment{loadStudy(call, Library::standard()), jobsOf(call, 1)}; });
    return 0;
  }
  call.checkOutputs({"out", "runs", "differences"});
  const unsigned jobs = jobsOf(call, cluster ? 1 : QThread::idealThreadCount());
  const std::shared_ptr<const Study> study = loadStudy(call, loadLibrary());
  if (!study->warnings().empty()) {
    complain(faultLines(call.modelPath(), study->warnings()));
  }

  Results results(study->design());
  ExperimentFiles files(call, *study, results);
  const std::atomic<bool>& interrupted = interruption();
  std::optional<ProgressBar> progress(results);
  const auto collect = [&](std::vector<experiment::Outcome> outcomes) {
    files.keep(outcomes);
    for (experiment::Outcome& outcome : outcomes) {
      results.add(std::move(outcome));
    }
    files.catchUp();
    progress->update();
    return !interrupted;
  };
  if (cluster) {
    cluster->lead(study, results.unfinishedRuns(), jobs, collect);
  } else {
    experiment::runOnThreads(study, results.unfinishedRuns(), jobs, collect);
  }
  progress.reset();
  files.close();
  return concludeExperiment(call.modelPath(), results);
}

} // namespace devs::cli
