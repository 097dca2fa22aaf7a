#include "session/trace_export.h"

#include "files/files.h"
#include "trace/csv_trace.h"
#include "trace/job_log.h"
#include "trace/statistics.h"
#include "trace/wide_table.h"

namespace devs {
namespace {

void writeTraceRows(Replay& replay, const LogFilter& filter, trace::CsvWriter& writer) {
  trace::CsvTrace csv(replay.network(), writer);
  RowMatcher matcher(replay.network(), filter);
  trace::RowObserver rows([&](const trace::Row& row) {
    if (matcher.matches(row.model, row.event, row.name, row.value)) {
      csv.write(row);
    }
  });
  rows.attach(replay.start());
  replay.runToEnd();
}

void writeWideTable(Replay& replay, const ExportRequest& request, trace::CsvWriter& writer) {
  const Resolution& resolution = replay.network().resolution();
  const Ticks every = resolution.ticks(request.every);
  if (request.every > 0 && every == 0) {
    throw std::invalid_argument("the interval must be at least one tick, " + resolution.format(1));
  }
  trace::WideTable table(replay.network(), request.columns, every, writer);
  Simulator& simulator = replay.start();
  table.attach(simulator);
  replay.runToEnd();
  table.close(trace::closingTime(simulator));
}

void writeJobLog(Replay& replay, trace::CsvWriter& writer) {
  trace::JobLog log(replay.network());
  log.attach(replay.start());
  try {
    replay.runToEnd();
  } catch (const RunError&) {
    log.write(writer);
    throw;
  }
  log.write(writer);
}

} // namespace

std::string exportRun(Replay& replay, const ExportRequest& request) {
  std::string failure;
  files::replaceFile(request.path, [&](const files::ByteSink& sink) {
    trace::CsvWriter writer(
        [&](std::string_view bytes) {
          // A table with a short interval can write for long between two rounds.
          replay.throwIfCancelled();
          sink(bytes);
        },
        request.style);
    try {
      if (request.ofJobs) {
        writeJobLog(replay, writer);
      } else if (request.columns.empty()) {
        writeTraceRows(replay, request.filter, writer);
      } else {
        writeWideTable(replay, request, writer);
      }
    } catch (const RunError& error) {
      failure = error.what();
    }
    writer.flush();
    replay.throwIfCancelled(); // Cancelling makes a running script fail.
  });
  return failure;
}

} // namespace devs
