#include "experiment/conduct.h"
#include "experiment/pool.h"
#include "experiment/tables.h"
#include "model/address.h"
#include "python/request.h"

#include <QThread>

#include <pybind11/stl.h>

namespace devs::python {
namespace {

/// As on the command line, responses replace the whole saved experiment, and anything else that part of it.
experiment::Design designFor(const Request& request, const py::dict& options) {
  const auto responses = options["responses"].cast<std::vector<std::string>>();
  model::Experiment saved = responses.empty() ? request.model->experiment : model::Experiment{.responses = responses};
  if (saved.responses.empty()) {
    throw std::invalid_argument(
        "the model has no saved experiment, so name responses, such as '/station.waiting:mean'");
  }
  if (!responses.empty() && !request.setup.warmup && request.model->experiment.warmup.value_or(0) > 0) {
    warn("responses replace the saved experiment, so its warm-up is not used. Give warmup to choose one");
  }
  if (const auto replications = options["replications"].cast<std::optional<std::int64_t>>()) {
    saved.replications = replications;
    saved.precision.clear();
  }
  saved.precision = options["precision"].cast<std::optional<std::string>>().value_or(saved.precision);
  const bool isSwept = !options["sweep"].is_none();
  if (isSwept) {
    saved.sweeps.clear();
    saved.scenarios.clear();
  }
  experiment::Design design = experiment::Design::of(saved);
  design.runWith(request.setup);
  design.dropSweepsThatAreSet();
  for (const auto& [name, given] : isSwept ? py::dict(options["sweep"]) : py::dict()) {
    const Value values = fromPython(given);
    if (!values.isList() || values.items().empty()) {
      throw std::invalid_argument("the sweep of '" + name.cast<std::string>() + "' needs a list of values");
    }
    design.sweeps.push_back(
        {model::overrideName(name.cast<std::string>()), {values.items().begin(), values.items().end()}});
  }
  design.check();
  return design;
}

} // namespace

py::dict runExperiment(const py::dict& source, const py::dict& options) {
  constexpr int mostThreads = 4096;
  const Request request(source, options);
  const int threads = options["threads"].cast<std::optional<int>>().value_or(QThread::idealThreadCount());
  if (threads < 1 || threads > mostThreads) {
    throw std::invalid_argument("threads must be from 1 to " + std::to_string(mostThreads));
  }
  const auto study =
      std::make_shared<const experiment::Study>(request.model, request.library, designFor(request, options));
  for (const model::Fault& fault : study->warnings()) {
    warn(describe(fault));
  }
  std::ranges::for_each(study->inputRemarks(), warn);

  experiment::Results results(study->design());
  const auto collect = [&](std::vector<experiment::Outcome> outcomes) {
    for (experiment::Outcome& outcome : outcomes) {
      results.add(std::move(outcome));
    }
    checkSignals();
    return true;
  };
  Tables tables;
  {
    const WithoutGil released;
    experiment::conduct(results, [&](const std::vector<experiment::Run>& runs) {
      experiment::runOnThreads(study, runs, threads, collect);
      return true;
    });
    experiment::writeEstimates(results, tables.add("summary"));
    experiment::writeDifferences(results, 0, tables.add("differences"));
    experiment::RunTable(results, tables.add("runs")).finish();
  }
  std::ranges::for_each(results.warnings(), warn);
  std::ranges::for_each(results.remarks(), warn);
  py::dict outcome = tables.finish();
  outcome["failures"] = results.failures();
  outcome["notes"] = results.conclusion->lines;
  return outcome;
}

} // namespace devs::python
