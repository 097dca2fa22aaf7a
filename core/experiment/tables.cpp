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
    csv.text(isOwnColumn(name) ? "/." + name : name);
  }
}

void writeSettings(const Design& design, std::size_t scenario, trace::CsvWriter& csv) {
  for (const model::Parameter& setting : design.settings(scenario)) {
    csv.value(setting.value);
  }
}

void writeNumber(double number, trace::CsvWriter& csv) { csv.value(std::isnan(number) ? Value() : Value(number)); }

void endEstimateHeader(trace::CsvWriter& csv) {
  for (const char* name : estimateColumns) {
    csv.text(name);
  }
  csv.endRow();
}

void endEstimateRow(const std::string& response, const Estimate& estimate, trace::CsvWriter& csv) {
  csv.text(response);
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
  endEstimateHeader(csv);
  for (std::size_t scenario = 0; scenario < design.scenarioCount(); ++scenario) {
    for (std::size_t response = 0; response < design.responses.size(); ++response) {
      writeSettings(design, scenario, csv);
      endEstimateRow(design.responses[response], results.estimate(scenario, response), csv);
    }
  }
  csv.flush();
}

void writeDifferences(const Results& results, std::size_t baseline, trace::CsvWriter& csv) {
  const Design& design = results.design();
  writeSweptNames(design, csv);
  writeSweptNames(design, csv, "baseline ");
  endEstimateHeader(csv);
  for (std::size_t scenario = 0; scenario < design.scenarioCount(); ++scenario) {
    for (std::size_t response = 0; scenario != baseline && response < design.responses.size(); ++response) {
      writeSettings(design, scenario, csv);
      writeSettings(design, baseline, csv);
      endEstimateRow(design.responses[response], results.difference(scenario, baseline, response), csv);
    }
  }
  csv.flush();
}

RunTable::RunTable(const Results& results, trace::CsvWriter& csv) : results_(results), csv_(csv) {
  writeSweptNames(results.design(), csv);
  csv.text("replication");
  for (const std::string& response : results.design().responses) {
    csv.text(response);
  }
  csv.text("error");
  csv.endRow();
}

void RunTable::catchUp() {
  for (; next_ < results_.design().runCount() && results_.outcome(next_); ++next_) {
    writeRow(next_);
  }
  csv_.flush();
}

void RunTable::finish() {
  for (; next_ < results_.design().runCount(); ++next_) {
    if (results_.outcome(next_)) {
      writeRow(next_);
    }
  }
  csv_.flush();
}

void RunTable::writeRow(std::size_t run) {
  const Outcome& outcome = *results_.outcome(run);
  writeSettings(results_.design(), outcome.scenario, csv_);
  csv_.value(outcome.replication);
  for (std::size_t response = 0; response < results_.design().responses.size(); ++response) {
    writeNumber(results_.value(run, response), csv_);
  }
  csv_.text(outcome.error);
  csv_.endRow();
}

} // namespace devs::experiment
