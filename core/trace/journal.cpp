#include "trace/journal.h"

#include "model/literals.h"
#include "trace/csv.h"

#include <cmath>

namespace devs::trace {

std::string writeInputs(std::span<const Input> inputs, const Network& network) {
  std::string bytes;
  CsvWriter writer([&](std::string_view piece) { bytes += piece; });
  for (const std::string_view column : journalColumns) {
    writer.text(column);
  }
  writer.endRow();
  for (const Input& input : inputs) {
    writer.decimal(network.resolution().format(input.moment.time));
    writer.text(network.portName(input.port));
    const bool isNumber = input.value.isNumber();
    if (isNumber) {
      writer.decimal(std::isfinite(input.value.number()) ? model::exactJson(input.value) : toText(input.value));
    } else {
      writer.text(model::exactJson(input.value));
    }
    writer.text(network.path(input.port.component));
    writer.value(input.moment.round);
    writer.text(isNumber ? "" : "json");
    writer.endRow();
  }
  writer.flush();
  return bytes;
}

} // namespace devs::trace
