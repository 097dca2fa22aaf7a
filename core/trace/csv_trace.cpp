#include "trace/csv_trace.h"

namespace devs::trace {

CsvTrace::CsvTrace(const Network& network, CsvWriter& writer)
    : network_(network), writer_(writer), pathCells_(network.componentCount()) {
  for (const char* column : {"time", "round", "model", "event", "name", "value"}) {
    writer_.text(column);
  }
  writer_.endRow();
}

void CsvTrace::write(const Row& row) {
  if (row.moment != moment_) {
    moment_ = row.moment;
    momentCells_ = writer_.capture([this] {
      writer_.decimal(network_.resolution().format(moment_.time));
      writer_.value(moment_.round);
    });
  }
  std::string memberPath;
  std::string& path = row.model < pathCells_.size() ? pathCells_[row.model] : memberPath;
  if (path.empty()) {
    path = writer_.capture([&] { writer_.text(network_.path(row.model)); });
  }
  writer_.repeat(momentCells_);
  writer_.repeat(path);
  writer_.text(eventName(row.event));
  writer_.text(row.name);
  writer_.value(row.value);
  writer_.endRow();
}

} // namespace devs::trace
