#pragma once

#include "experiment/results.h"
#include "trace/csv.h"

/// The CSV files of an experiment. Each starts with a column for each swept name, and leaves an unknown number empty.
namespace devs::experiment {

/// A row for each scenario and response.
void writeEstimates(const Results& results, trace::CsvWriter& csv);
/// The same for each other scenario's paired difference from `baseline`.
void writeDifferences(const Results& results, std::size_t baseline, trace::CsvWriter& csv);

/// A row for each finished run, in the order of their numbers. An optimiser's other runs follow.
class RunTable {
public:
  /// Writes the header.
  RunTable(const Results& results, trace::CsvWriter& csv);

  /// Writes the new rows, up to the first run that has not finished.
  void catchUp();
  /// Writes the rest, passing over runs that have not finished.
  void finish();

private:
  void writeRow(const Outcome& outcome);

  const Results& results_;
  trace::CsvWriter& csv_;
  std::size_t next_ = 0;
};

} // namespace devs::experiment
