#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "script/stuck.h"
#include "trace/csv_trace.h"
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
  call.add("stats", "Write the run's counts and timings as JSON.", "JSON");
  call.add("strict", "Verify that ta and output leave the state alone, and that script constants stay so.");
}

void checkTableOptions(const Arguments& call) {
  if (call.has("table") != call.has("watch") || (call.has("every") && !call.has("table"))) {
    throw UsageError("--table and --watch need each other, and --every needs both");
  }
}

std::string readableTable(std::span<const trace::Summary::Row> rows, const Network& network) {
  if (rows.empty()) {
    return "No block of this model declares results. --watch and --table follow any variable.\n";
  }
  QString table;
  std::optional<ComponentId> component;
  for (const trace::Summary::Row& row : rows) {
    if (std::exchange(component, row.component) != row.component) {
      table += QString::fromStdString(network.path(row.component)) + "\n";
    }
    const bool isCount = row.value && *row.value == std::trunc(*row.value);
    const QString value = row.value ? QString::number(*row.value, 'g', isCount ? 15 : 6) : "-";
    table += "  " + QString::fromStdString(row.label).leftJustified(32) + value.rightJustified(14) + "\n";
  }
  return table.toStdString();
}

/// The trace, table and summary that a call asks for.
class Reports {
public:
  Reports(const Arguments& call, const Network& network) : call_(call), network_(network) {
    const Ticks every = network.resolution().ticks(call.number("every").value_or(0));
    if (call.has("every") && every == 0) {
      throw UsageError("--every must be at least one tick, " + network.resolution().format(1));
    }
    const std::vector<std::string> watched = call.texts("watch");
    for (const std::string& address : watched) {
      trace::resolveProbe(network, address); // A wrong one must not cost the user a file.
    }
    if (call.has("trace")) {
      trace_.emplace(network, traceFile_.emplace(call.text("trace"), call.csvStyle()).writer);
      rows_.emplace([this](const trace::Row& row) { trace_->write(row); });
    }
    if (call.has("table")) {
      table_.emplace(network, watched, every, tableFile_.emplace(call.text("table"), call.csvStyle()).writer);
    }
    if (call.has("summary") || call.has("results")) {
      summary_.emplace(network, network.resolution().ticks(call.number("warmup").value_or(0)));
    }
    if (call.has("results")) {
      resultsFile_.emplace(call.text("results"), call.csvStyle());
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
  }

  /// Keeps what a run that did not finish has given so far.
  void flush() {
    for (auto* csv : {&traceFile_, &tableFile_, &resultsFile_}) {
      if (*csv) {
        (*csv)->writer.flush();
      }
    }
  }

  void close(Ticks end) {
    if (table_) {
      table_->close(end);
    }
    if (resultsFile_) {
      trace::writeSummary(summary_->rows(end), network_, resultsFile_->writer);
    }
    flush();
    if (call_.has("summary")) {
      OutputFile("-").write(readableTable(summary_->rows(end), network_));
    }
  }

private:
  const Arguments& call_;
  const Network& network_;
  std::optional<CsvFile> traceFile_;
  std::optional<CsvFile> tableFile_;
  std::optional<CsvFile> resultsFile_;
  std::optional<trace::CsvTrace> trace_;
  std::optional<trace::RowObserver> rows_;
  std::optional<trace::WideTable> table_;
  std::optional<trace::Summary> summary_;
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

double takeSeconds(QElapsedTimer& timer) {
  const double seconds = static_cast<double>(timer.nsecsElapsed()) / 1e9;
  timer.start();
  return seconds;
}

} // namespace

int runCommand(const QStringList& arguments) {
  Arguments call("Runs a model to its end time, or until nothing is scheduled.");
  declareRunOptions(call);
  call.parse(arguments);
  call.checkOutputs({"trace", "table", "results", "stats"});
  checkTableOptions(call);
  const std::string path = call.modelPath();
  const model::BuildOptions buildOptions = call.buildOptions();
  const auto seed = call.seed();
  const auto replication = call.wholeNumber("replication");

  const Library library = loadLibrary();
  QElapsedTimer timer;
  timer.start();
  auto [network, options, warnings] = buildLoaded(path, loadModel(path), library, buildOptions);
  const auto inputs = call.has("input") ? loadInputs(call.text("input"), *network) : std::vector<Input>();
  const Resolution resolution = network->resolution();
  if (const auto warmup = call.number("warmup"); warmup && resolution.ticks(*warmup) >= options.until) {
    throw UsageError("--warmup must be before the end time");
  }
  options.seed = seed.value_or(options.seed);
  options.replication = replication.value_or(0);
  options.strict = call.has("strict");
  options.log = [&](Moment moment, const std::string& atomic, std::string_view line) {
    complain(resolution.format(moment.time) + " " + atomic + ": " + std::string(line));
  };

  Reports reports(call, *network);
  std::optional<OutputFile> stats;
  if (call.has("stats")) {
    stats.emplace(call.text("stats"));
  }
  const script::StuckHandler stuck([&](const std::string& message, const std::string& /*atomic*/) {
    complain(path + ": " + message);
    try {
      reports.flush();
    } catch (const std::exception& error) {
      complain(error.what());
    }
    std::_Exit(1);
  });

  try {
    Simulator simulator(network, options);
    for (const Input& input : inputs) {
      simulator.inject(input);
    }
    reports.attach(simulator);
    const std::atomic<bool>& interrupted = interruption();
    const double buildSeconds = takeSeconds(timer);
    simulator.run(never, &interrupted);
    const double simulateSeconds = takeSeconds(timer);

    reports.close(trace::closingTime(simulator));
    if (stats) {
      stats->write(statsJson(simulator, buildSeconds, simulateSeconds));
    }
    if (interrupted) {
      complain(path + ": interrupted at time " + resolution.format(simulator.now().time));
    }
    return interrupted ? interruptedStatus : 0;
  } catch (const RunError& error) {
    complain(path + ": " + error.what());
    reports.flush();
    return 1;
  }
}

} // namespace devs::cli
