#pragma once

#include "session/log_filter.h"
#include "session/replay.h"
#include "trace/csv.h"

#include <QString>

namespace devs {

struct ExportRequest {
  QString path{};
  trace::CsvStyle style = trace::CsvStyle::Comma;
  /// Which rows of the trace. Printed lines are never among them.
  LogFilter filter{};
  /// If there are any, a wide table with these addresses is written instead.
  std::vector<std::string> columns{};
  /// The interval between the table's rows, or 0 for a row at each step.
  double every = 0;
  /// If set, the job log is written instead.
  bool ofJobs = false;
};

/// Writes the whole file or, if it throws, leaves what was there. If the run fails on the way, the file holds the
/// rounds before that, and the failure's message is returned.
std::string exportRun(Replay& replay, const ExportRequest& request);

} // namespace devs
