#pragma once

#include "cli/arguments.h"
#include "cli/output.h"
#include "experiment/ledger.h"
#include "experiment/tables.h"

namespace devs::cli {

/// The files that a call of `devs experiment` writes.
class ExperimentFiles {
public:
  /// Adds the runs that are resumed to `results`.
  ExperimentFiles(const Arguments& call, const experiment::Study& study, experiment::Results& results);

  /// Writes them down, and adds them to the results.
  void add(std::vector<experiment::Outcome> outcomes);
  /// Writes the means and differences. Results that are unfinished replace no file.
  void close();

private:
  void startLedger();
  void closeRuns(bool finished);

  const Arguments& call_;
  experiment::Results& results_;
  std::size_t baseline_;
  bool ledgerIsCached_ = false;
  std::optional<experiment::Ledger> ledger_;
  /// Where the table of runs grows.
  std::string runsPath_;
  std::optional<CsvStream> runs_;
  std::optional<experiment::RunTable> runTable_;
};

} // namespace devs::cli
