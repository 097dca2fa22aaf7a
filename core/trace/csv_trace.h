#pragma once

#include "trace/csv.h"
#include "trace/rows.h"

namespace devs::trace {

/// Writes rows as the CSV trace, header first. The command line and the window both export through it.
class CsvTrace {
public:
  CsvTrace(const Network& network, CsvWriter& writer);
  void write(const Row& row);

private:
  const Network& network_;
  CsvWriter& writer_;
  Moment moment_{.time = -1};
  std::string momentCells_;
  std::vector<std::string> pathCells_;
};

} // namespace devs::trace
