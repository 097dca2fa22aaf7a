#include "experiment/tables.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace devs::experiment {

namespace {

constexpr std::array estimateColumns{"response", "n", "mean", "ci95_low", "ci95_high"};

bool isOwnColumn(const std::string& name) {
  return name == "replication" || name == "error" || std::ranges::count(estimateColumns, name) > 0;
}

void writeSweptNames(const Design& design, trace::CsvWriter& csv, const std::string& prefix = {}) {
  for (const Sweep& sweep : design.sweeps) {
    // A root parameter may be named as one of the table's own columns is. It then goes by its full address.
    const std::string name = prefix + sweep.name;
    csv.text(isOwnColumn(name) || std::ranges::count(design.responses, name) > 0 ? "/." + name : name);
  }
}

void writeSettings(const Design& design, std::size_t point, trace::CsvWriter& csv) {
  for (const model::Parameter& setting : design.settingsAt(point)) {
    csv.value(setting.value);
  }
}

void writeNumber(double number, trace::CsvWriter& csv) { csv.value(std::isnan(number) ? Value() : Value(number)); }

void endEstimateHeader(const Design& design, trace::CsvWriter& csv) {
  csv.text(design.overTime.empty() ? estimateColumns.front() : "time");
  for (const char* name : std::span(estimateColumns).subspan(1)) {
    csv.text(name);
  }
  csv.endRow();
}

void endEstimateRow(const Design& design, std::size_t response, const Estimate& estimate, trace::CsvWriter& csv) {
  if (design.overTime.empty()) {
    csv.text(design.responses[response]);
  } else {
    csv.decimal(design.responses[response]);
  }
  csv.value(estimate.n);
  for (const double number : {estimate.mean, estimate.low, estimate.high}) {
    writeNumber(number, csv);
  }
  csv.endRow();
}

} // namespace

void writeEstimates(const Results& results, trace::CsvWriter& csv) {
  const Design& design = results.design();
  writeSweptNames(design, csv);
  endEstimateHeader(design, csv);
  for (std::size_t scenario = 0; scenario < design.scenarioCount(); ++scenario) {
    for (std::size_t response = 0; response < design.shownResponses(); ++response) {
      writeSettings(design, design.pointOf(scenario), csv);
      endEstimateRow(design, response, results.estimate(scenario, response), csv);
    }
  }
  csv.flush();
}

void writeDifferences(const Results& results, std::size_t baseline, trace::CsvWriter& csv) {
  const Design& design = results.design();
  writeSweptNames(design, csv);
  writeSweptNames(design, csv, "baseline ");
  endEstimateHeader(design, csv);
  for (std::size_t scenario = 0; scenario < design.scenarioCount(); ++scenario) {
    for (std::size_t response = 0; scenario != baseline && response < design.shownResponses(); ++response) {
      writeSettings(design, design.pointOf(scenario), csv);
      writeSettings(design, design.pointOf(baseline), csv);
      endEstimateRow(design, response, results.difference(scenario, baseline, response), csv);
    }
  }
  csv.flush();
}

RunTable::RunTable(const Results& results, trace::CsvWriter& csv) : results_(results), csv_(csv) {
  writeSweptNames(results.design(), csv);
  csv.text("replication");
  for (const std::string& response : std::span(results.design().responses).first(results.design().shownResponses())) {
    csv.text(response);
  }
  csv.text("error");
  csv.endRow();
}

void RunTable::catchUp() {
  const Design& design = results_.design();
  // Where replications may yet be added, no row is known to be the next.
  for (; design.precision.empty() && !design.goal && next_ < design.runCount() && results_.outcome(next_) != nullptr;
       ++next_) {
    writeRow(*results_.outcome(next_));
  }
  csv_.flush();
}

void RunTable::finish() {
  const Design& design = results_.design();
  for (; next_ < design.runCount(); ++next_) {
    if (const Outcome* outcome = results_.outcome(next_)) {
      writeRow(*outcome);
    }
  }
  for (const auto& [run, outcome] : results_.all()) {
    if (design.goal && run.replication >= firstSearchReplication) {
      writeRow(outcome);
    }
  }
  csv_.flush();
}

void RunTable::writeRow(const Outcome& outcome) {
  writeSettings(results_.design(), outcome.point, csv_);
  csv_.value(outcome.replication);
  for (std::size_t response = 0; response < results_.design().shownResponses(); ++response) {
    writeNumber(outcome.values.empty() ? NAN : outcome.values[response], csv_);
  }
  csv_.text(outcome.error);
  csv_.endRow();
}

} // namespace devs::experiment
