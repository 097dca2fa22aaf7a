#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/output.h"
#include "experiment/misspelt_responses.h"
#include "script/stuck.h"
#include "trace/csv_trace.h"
#include "trace/job_log.h"
#include "trace/summary.h"
#include "trace/wide_table.h"

#include <QElapsedTimer>

#include <cmath>

namespace devs::cli {
namespace {

void declareRunOptions(Arguments& call) {
  call.addModel();
  call.addRunOptions();
  call.add("replication", "Draw the random numbers of an experiment's replication K. Default: 0.", "K");
  call.add("trace", "Write every event as CSV. The file - is standard output.", "CSV");
  call.add("watch", "A column for --table, such as /clock.n. May be repeated.", "PATH.NAME");
  call.add("table", "Write the watched values as CSV, with a row for each step.", "CSV");
  call.add("every", "Give --table a row at this interval instead.", "T");
  call.add("summary", "Print the blocks' results, such as utilisation.");
  call.add("results", "Write the same results as CSV.", "CSV");
  call.add("job-log", "Write a row for each job as CSV, with its attributes and its times at each step.", "CSV");
  call.add("stats", "Write the run's counts and timings as JSON.", "JSON");
  call.add("strict", "Verify that ta and output leave the state alone.");
}

void checkTableOptions(const Arguments& call) {
  if (call.has("table") != call.has("watch") || (call.has("every") && !call.has("table"))) {
    throw UsageError("--table and --watch need each other, and --every needs both");
  }
}

/// The model's own warm-up matters only to results.
void validateWarmup(const Arguments& call, const PreparedRun& run) {
  try {
    if (call.has("warmup") || call.has("summary") || call.has("results")) {
      run.validateWarmup();
    }
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what() + std::string(". Give a shorter --warmup"));
  }
}

std::string readableNumber(std::optional<double> number) {
  if (!number) {
    return "-";
  }
  const bool isCount = *number == std::trunc(*number);
  return QString::number(*number, 'g', isCount ? 15 : 6).toStdString();
}

std::string readableTable(std::span<const trace::Summary::Row> rows, const Network& network) {
  if (rows.empty()) {
    return "No block of this model declares results. --watch and --table follow any variable.\n";
  }
  QString table;
  std::string heading;
  for (const trace::Summary::Row& row : rows) {
    if (const std::string path = row.path(network); path != heading) {
      heading = path;
      table += QString::fromStdString(heading) + "\n";
    }
    const QString value = QString::fromStdString(readableNumber(row.value));
    table += "  " + QString::fromStdString(row.label).leftJustified(32) + value.rightJustified(14) + "\n";
  }
  return table.toStdString();
}

/// The trace, table and summary that a call asks for.
class Reports {
public:
  Reports(const Arguments& call, const PreparedRun& run) : call_(call), network_(*run.network) {
    const Network& network = network_;
    const Ticks every = network.resolution().ticks(call.time("every", network.calendar()).value_or(0));
    if (call.has("every") && every == 0) {
      throw UsageError("--every must be at least one tick, " + network.resolution().format(1));
    }
    try {
      trace::WideTable::checkInterval(every, run.options.until, network.resolution());
    } catch (const std::invalid_argument& error) {
      throw UsageError(std::string("--every: ") + error.what());
    }
    const std::vector<std::string> watched = call.texts("watch");
    trace::WideTable::columnsFor(network, watched); // A wrong one must not cost the user a file.
    if (call.has("trace")) {
      trace_.emplace(network, traceFile_.emplace(call.text("trace"), call.csvStyle()).writer());
      rows_.emplace([this](const trace::Row& row) { trace_->write(row); });
    }
    if (call.has("table")) {
      table_.emplace(network, watched, every, tableFile_.emplace(call.text("table"), call.csvStyle()).writer());
    }
    if (call.has("summary") || call.has("results")) {
      summary_.emplace(network, run.warmup);
    }
    if (call.has("job-log")) {
      jobs_.emplace(network);
    }
    if (network.calendar().hasUnit()) {
      heading_ = "Times are in " + std::string(network.calendar().unit()) + "s.\n";
    }
    if (run.warmup > 0 && !call.has("warmup")) {
      heading_ += "After the model's warm-up of " + network.resolution().format(run.warmup) + ":\n";
    }
  }

  void attach(Simulator& simulator) {
    if (rows_) {
      rows_->attach(simulator);
    }
    if (table_) {
      table_->attach(simulator);
      table_->stopAt(interruption());
    }
    if (summary_) {
      summary_->attach(simulator);
    }
    if (jobs_) {
      jobs_->attach(simulator);
    }
  }

  /// Keeps what a run that did not finish has given so far.
  void closeStreams() {
    for (auto* stream : {&traceFile_, &tableFile_}) {
      if (*stream) {
        (*stream)->close();
      }
    }
  }

  /// Returns a line for each result that has failed.
  std::vector<std::string> close(Ticks end, bool finished) {
    if (table_) {
      table_->close(end);
    }
    closeStreams();
    const auto rows = summary_ ? summary_->rows(end) : std::vector<trace::Summary::Row>();
    if (call_.has("results")) {
      writeResults(call_.text("results"), finished, call_.csvStyle(),
                   [&](trace::CsvWriter& writer) { trace::writeSummary(rows, network_, writer); });
    }
    if (jobs_) {
      writeResults(call_.text("job-log"), finished, call_.csvStyle(),
                   [&](trace::CsvWriter& writer) { jobs_->write(writer); });
    }
    if (call_.has("summary")) {
      print(heading_ + readableTable(rows, network_));
    }
    return trace::failuresIn(rows, network_);
  }

private:
  const Arguments& call_;
  const Network& network_;
  std::string heading_;
  std::optional<CsvStream> traceFile_;
  std::optional<CsvStream> tableFile_;
  std::optional<trace::CsvTrace> trace_;
  std::optional<trace::RowObserver> rows_;
  std::optional<trace::WideTable> table_;
  std::optional<trace::Summary> summary_;
  std::optional<trace::JobLog> jobs_;
};

std::string statsJson(const Simulator& simulator, double buildSeconds, double simulateSeconds) {
  const Counts counts = simulator.counts();
  return toJson(Value::record({{"atomics", simulator.network().atomicCount()},
                               {"steps", counts.steps},
                               {"internal", counts.internal},
                               {"external", counts.external},
                               {"confluent", counts.confluent},
                               {"build_seconds", buildSeconds},
                               {"simulate_seconds", simulateSeconds}})) +
         "\n";
}

PreparedRun prepareCalledFor(const Arguments& call, const Library& library) {
  const model::Model model = loadModel(call.modelPath());
  RunSetup setup = call.runSetup(model.simulation.calendar());
  setup.replication = call.wholeNumber("replication").value_or(0);
  PreparedRun run = prepareLoaded(call.modelPath(), model, library, setup, call.text("input"));
  experiment::validateAggregates(model, setup, run, call.texts("watch"));
  return run;
}

double takeSeconds(QElapsedTimer& timer) {
  const double seconds = static_cast<double>(timer.nsecsElapsed()) / 1e9;
  timer.start();
  return seconds;
}

/// Says what the user should know, and returns the exit status.
int concludeRun(const std::string& path, const Simulator& simulator, std::span<const std::string> failures,
                bool interrupted) {
  const std::string place = path + ": ";
  for (const Remark& remark : simulator.remarks()) {
    warn(path, remark.text);
  }
  for (const std::string& failure : failures) {
    printError(place + failure);
  }
  if (interrupted) {
    printError(place + "interrupted at time " + simulator.network().resolution().format(simulator.now().time));
    return interruptedStatus;
  }
  return failures.empty() ? 0 : 1;
}

} // namespace

int runCommand(const QStringList& arguments) {
  Arguments call("Runs a model to its end time, or until nothing is scheduled.");
  declareRunOptions(call);
  call.parse(arguments);
  call.checkOutputs({"trace", "table", "results", "job-log", "stats"});
  checkTableOptions(call);
  const std::string path = call.modelPath();
  const Library library = loadLibrary(call.has("trust-fmus"));
  QElapsedTimer timer;
  timer.start();
  const PreparedRun run = prepareCalledFor(call, library);
  validateWarmup(call, run);
  const Resolution resolution = run.network->resolution();
  RunOptions options = run.options;
  options.strict = call.has("strict");
  options.log = [&](Moment moment, const std::string& atomic, std::string_view line) {
    printError(resolution.format(moment.time) + " " + atomic + ": " + std::string(line));
  };

  Reports reports(call, run);
  const script::StuckHandler stuck([&](const std::string& message, const std::string& /*atomic*/) {
    printError(path + ": " + message);
    try {
      reports.closeStreams();
    } catch (const std::exception& error) {
      printError(error.what());
    }
    std::_Exit(1);
  });

  try {
    Simulator simulator = run.startWith(options);
    reports.attach(simulator);
    const std::atomic<bool>& interrupted = interruption();
    const double buildSeconds = takeSeconds(timer);
    simulator.run(never, &interrupted);
    const double simulateSeconds = takeSeconds(timer);

    const std::vector<std::string> failures = reports.close(trace::closingTime(simulator), !interrupted);
    if (call.has("stats")) {
      writeResults(call.text("stats"), !interrupted,
                   [&](const files::ByteSink& sink) { sink(statsJson(simulator, buildSeconds, simulateSeconds)); });
    }
    return concludeRun(path, simulator, failures, interrupted);
  } catch (const RunError& error) {
    printError(path + ": " + error.what());
    reports.closeStreams();
    return 1;
  }
}

} // namespace devs::cli
