#include "experiment/misspelt_responses.h"
#include "live/poller.h"
#include "python/request.h"
#include "trace/csv_trace.h"
#include "trace/job_log.h"
#include "trace/summary.h"
#include "trace/wide_table.h"

#include <pybind11/stl.h>

namespace devs::python {
namespace {

Ticks intervalOf(const py::dict& options, const Resolution& resolution) {
  const auto every = options["every"].cast<std::optional<double>>();
  const Ticks ticks = every && *every > 0 ? resolution.ticks(*every) : 0;
  if (every && ticks == 0) {
    throw std::invalid_argument("every must be at least one tick, " + resolution.format(1));
  }
  return ticks;
}

} // namespace

py::dict runModel(const py::dict& source, const py::dict& options) {
  const Request request(source, options);
  const PreparedRun run = request.prepare();
  const Network& network = *run.network;
  run.validateWarmup();
  Tables tables;
  const auto watched = options["watch"].cast<std::vector<std::string>>();
  experiment::validateAggregates(*request.model, request.setup, run, watched);
  std::optional<trace::WideTable> table;
  std::optional<trace::CsvTrace> events;
  trace::RowObserver rows([&](const trace::Row& row) { events->write(row); });
  trace::JobLog jobs(network);
  trace::Summary summary(network, run.warmup);
  const bool logsJobs = options["jobs"].cast<bool>();

  Simulator simulator = run.start();
  summary.attach(simulator);
  if (!watched.empty()) {
    table.emplace(network, watched, intervalOf(options, network.resolution()), tables.add("table")).attach(simulator);
  }
  if (options["trace"].cast<bool>()) {
    events.emplace(network, tables.add("trace"));
    rows.attach(simulator);
  }
  if (logsJobs) {
    jobs.attach(simulator);
  }
  std::vector<std::string> failures;
  {
    const WithoutGil released;
    Poller(checkSignals).run(simulator);
    const Ticks end = trace::closingTime(simulator);
    if (table) {
      table->close(end);
    }
    if (logsJobs) {
      jobs.write(tables.add("jobs"));
    }
    const std::vector<trace::Summary::Row> results = summary.rows(end);
    trace::writeSummary(results, network, tables.add("results"));
    failures = trace::failuresIn(results, network);
  }
  for (const Remark& remark : simulator.remarks()) {
    warn(remark.text);
  }
  py::dict outcome = tables.finish();
  outcome["failures"] = failures;
  return outcome;
}

} // namespace devs::python
