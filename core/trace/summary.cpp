#include "trace/summary.h"

#include "trace/selection.h"

#include <cmath>

namespace devs::trace {

Summary::Summary(const Network& network, Ticks warmup) : statistics_(network, listResponses(network), warmup) {}

std::vector<Response> Summary::listResponses(const Network& network) {
  std::vector<ComponentId> blocks;
  std::map<std::string, std::vector<ComponentId>> likes;
  for (ComponentId id = 0; id < network.componentCount(); ++id) {
    if (network.type(id) != nullptr && !network.type(id)->info().measures.empty()) {
      blocks.push_back(id);
      if (!network.arrays().empty()) {
        likes[pathOfAll(network, id)].push_back(id);
      }
    }
  }
  std::vector<Response> responses;
  for (const ComponentId id : blocks) {
    if (const auto like = likes.empty() ? likes.end() : likes.find(pathOfAll(network, id));
        like != likes.end() && like->second.front() == id && like->first != network.path(id)) {
      addTotals(network, like->second, responses);
    }
    for (const Measure& measure :
         network.isPrototype(id) ? std::span<const Measure>() : network.type(id)->info().measures) {
      blankRows_.push_back({id, measure.label});
      responses.push_back(responseFor(network, id, measure));
    }
  }
  return responses;
}

void Summary::addTotals(const Network& network, const std::vector<ComponentId>& members,
                        std::vector<Response>& responses) {
  const ComponentId first = members.front();
  for (const Measure& measure : network.type(first)->info().measures) {
    if (std::optional<Response> total = totalFor(network, members, measure)) {
      blankRows_.push_back({.component = first, .label = measure.label, .pathOfAll = pathOfAll(network, first)});
      responses.push_back(std::move(*total));
    }
  }
}

std::vector<Summary::Row> Summary::rows(Ticks end) const {
  const auto results = statistics_.results(end);
  std::vector<Row> rows = blankRows_;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    rows[index].value = results[index];
    if (std::isnan(results[index].value_or(0))) {
      rows[index].failure = statistics_.failure(index, end);
    }
  }
  return rows;
}

std::vector<std::string> failuresIn(std::span<const Summary::Row> rows, const Network& network) {
  std::vector<std::string> failures;
  for (const Summary::Row& row : rows) {
    if (!row.failure.empty()) {
      failures.push_back(row.path(network) + ": '" + row.label + "' has failed: " + row.failure);
    }
  }
  return failures;
}

void writeSummary(std::span<const Summary::Row> rows, const Network& network, CsvWriter& writer) {
  for (const char* column : {"model", "measure", "value"}) {
    writer.text(column);
  }
  writer.endRow();
  for (const Summary::Row& row : rows) {
    writer.text(row.path(network));
    writer.text(row.label);
    writer.value(row.value ? Value(*row.value) : Value());
    writer.endRow();
  }
}

} // namespace devs::trace
