#include "trace/summary.h"

namespace devs::trace {

Summary::Summary(const Network& network, Ticks warmup) : statistics_(network, listResponses(network), warmup) {}

std::vector<Response> Summary::listResponses(const Network& network) {
  std::vector<Response> responses;
  for (ComponentId id = 0; id < network.componentCount(); ++id) {
    if (network.type(id) == nullptr) {
      continue;
    }
    for (const Measure& measure : network.type(id)->info().measures) {
      measures_.emplace_back(Row{id, measure.label}, !measure.per.empty());
      responses.push_back(resolveResponse(network, network.path(id) + "." + measure.response));
      if (!measure.per.empty()) {
        responses.push_back(resolveResponse(network, network.path(id) + "." + measure.per));
      }
    }
  }
  return responses;
}

std::vector<Summary::Row> Summary::rows(Ticks end) const {
  const auto results = statistics_.results(end);
  auto next = results.begin();
  std::vector<Row> rows;
  for (const auto& [blank, isRatio] : measures_) {
    Row& row = rows.emplace_back(blank);
    row.value = *next++;
    if (isRatio) {
      const double divisor = next++->value_or(0);
      row.value = row.value && divisor != 0 ? std::optional(*row.value / divisor) : std::nullopt;
    }
  }
  return rows;
}

void writeSummary(std::span<const Summary::Row> rows, const Network& network, CsvWriter& writer) {
  for (const char* column : {"model", "measure", "value"}) {
    writer.text(column);
  }
  writer.endRow();
  for (const Summary::Row& row : rows) {
    writer.text(network.path(row.component));
    writer.text(row.label);
    writer.value(row.value ? Value(*row.value) : Value());
    writer.endRow();
  }
}

} // namespace devs::trace
