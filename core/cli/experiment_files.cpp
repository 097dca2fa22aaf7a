#include "cli/experiment_files.h"

#include "cli/console.h"

#include <QDateTime>
#include <QDir>
#include <QStandardPaths>

namespace devs::cli {
namespace {

std::size_t baselineOf(const Arguments& call, const experiment::Design& design) {
  if (design.goal) {
    return 0;
  }
  if (call.has("baseline") && !call.has("differences")) {
    throw UsageError("--baseline needs --differences");
  }
  if (call.has("differences") && design.scenarioCount() < 2) {
    throw UsageError("--differences needs a sweep of two values or more");
  }
  try {
    return design.findScenario(call.settings("baseline"));
  } catch (const std::invalid_argument& error) {
    throw UsageError(std::string("--baseline: ") + error.what());
  }
}

/// Empty if the call writes no plain file.
std::optional<QString> ledgerBesideOutput(const Arguments& call) {
  std::vector<QFileInfo> candidates;
  for (const char* option : {"runs", "out", "differences"}) {
    const QFileInfo file(fileNamed(call.text(option)));
    const bool isPlain = !files::isStream(file.filePath());
    if (call.has(option) && call.text(option) != "-" && isPlain) {
      candidates.emplace_back(file.filePath() + ".resume");
    }
  }
  if (candidates.empty()) {
    return std::nullopt;
  }
  // The call that was interrupted may have named fewer files.
  const auto newest = std::ranges::max_element(
      candidates, {}, [](const QFileInfo& file) { return file.lastModified().toMSecsSinceEpoch(); });
  return (call.has("resume") ? *newest : candidates.front()).filePath();
}

QString ledgerInCache(const Arguments& call, const experiment::Study& study) {
  const QDir cache(QStandardPaths::writableLocation(QStandardPaths::CacheLocation));
  cache.mkpath(".");
  const QString model = QFileInfo(QString::fromStdString(call.modelPath())).absoluteFilePath();
  const std::uint64_t key = Random::substream(0, model.toStdString() + study.designFingerprint());
  return cache.filePath(QString::number(key, 16) + ".resume");
}

} // namespace

ExperimentFiles::ExperimentFiles(const Arguments& call, const experiment::Study& study, experiment::Results& results)
    : call_(call), results_(results), baseline_(baselineOf(call, study.design())) {
  const std::optional<QString> besideOutput = ledgerBesideOutput(call);
  ledgerIsCached_ = !besideOutput;
  ledger_.emplace(besideOutput ? *besideOutput : ledgerInCache(call, study), study);
  if (call.has("resume")) {
    ledger_->resume(results);
    printError(results.all().empty() ? "no finished runs of this experiment were found, so it starts from the beginning"
                                     : "resuming after " + std::to_string(results.all().size()) + " finished runs");
  }
  if (call.has("runs")) {
    runsPath_ = pathForUnfinished(call.text("runs"));
    runTable_.emplace(results, runs_.emplace(runsPath_, call.csvStyle()).writer());
  }
  if (!call.has("resume")) {
    startLedger();
  }
}

void ExperimentFiles::add(std::vector<experiment::Outcome> outcomes) {
  // The ledger goes first, so that a run shown in any table can be resumed.
  if (ledger_) {
    ledger_->append(outcomes);
  }
  for (experiment::Outcome& outcome : outcomes) {
    results_.add(std::move(outcome));
  }
  if (runTable_) {
    runTable_->catchUp();
  }
}

void ExperimentFiles::closeRuns(bool finished) {
  runTable_->finish();
  runs_->close();
  const std::string path = call_.text("runs");
  if (!finished) {
    mentionUnfinished(path, runsPath_);
  } else if (runsPath_ != path) {
    const std::string table = files::readFile(fileNamed(runsPath_), std::numeric_limits<std::size_t>::max());
    writeResults(path, true, [&](const files::ByteSink& sink) { sink(table); });
    QFile::remove(fileNamed(runsPath_));
  }
}

void ExperimentFiles::close() {
  const bool isComplete = results_.conclusion.has_value();
  const bool finished = isComplete && results_.failedCount() < results_.finishedCount();
  if (runTable_) {
    closeRuns(finished);
  }
  const bool printsAnother = call_.text("runs") == "-" || call_.text("differences") == "-";
  if (call_.has("out") || !printsAnother) {
    writeResults(call_.has("out") ? call_.text("out") : "-", finished, call_.csvStyle(),
                 [&](trace::CsvWriter& csv) { experiment::writeEstimates(results_, csv); });
  }
  if (call_.has("differences")) {
    writeResults(call_.text("differences"), finished, call_.csvStyle(),
                 [&](trace::CsvWriter& csv) { experiment::writeDifferences(results_, baseline_, csv); });
  }
  if (ledger_ && isComplete) {
    ledger_->markComplete();
    if (ledgerIsCached_ && results_.failures().empty()) {
      ledger_->remove();
    }
  }
}

void ExperimentFiles::startLedger() {
  try {
    if (const std::optional<QString> kept = ledger_->start()) {
      printError("warning: starting afresh, as there is no --resume. An unfinished experiment's runs were moved to " +
                 kept->toStdString() + ". To go on from them, stop, take .old off that name and add --resume");
    }
  } catch (const std::runtime_error& error) {
    if (!ledgerIsCached_) {
      throw;
    }
    // The user asked for no file, so a home that cannot be written must not stop the experiment.
    printError(std::string("warning: --resume will not be possible: ") + error.what());
    ledger_.reset();
  }
}

} // namespace devs::cli
