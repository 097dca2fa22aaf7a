#include "trace/wide_table.h"

#include "trace/selection.h"

namespace devs::trace {
namespace {

std::vector<Probe> resolveProbes(const Network& network, std::span<const std::string> addresses) {
  std::vector<Probe> probes;
  probes.reserve(addresses.size());
  for (const std::string& address : addresses) {
    probes.push_back(resolveProbe(network, address));
  }
  return probes;
}

} // namespace

std::vector<std::string> WideTable::columnsFor(const Network& network, std::span<const std::string> addresses) {
  std::vector<std::string> columns;
  for (const std::string& address : addresses) {
    for (std::string& column : expandAddress(network, address)) {
      resolveProbe(network, column);
      columns.push_back(std::move(column));
    }
  }
  return columns;
}

WideTable::WideTable(const Network& network, std::span<const std::string> addresses, Ticks every, CsvWriter& writer)
    : resolution_(network.resolution()), every_(every), writer_(writer), columns_(columnsFor(network, addresses)),
      held_(columns_.size()),
      sampler_(resolveProbes(network, columns_), [this](std::size_t column, Moment moment, const Value& value) {
        writeRowsBefore(moment.time);
        held_[column] = {value, moment.time};
      }) {
  writer_.text("time");
  for (const std::string& column : columns_) {
    writer_.text(column);
  }
  writer_.endRow();
}

void WideTable::checkInterval(Ticks every, Ticks end, const Resolution& resolution) {
  if (every > 0 && end < tooFar && end / every > mostRows) {
    throw std::invalid_argument("a row every " + resolution.format(every) + " up to time " + resolution.format(end) +
                                " makes " + std::to_string(end / every + 1) + " rows, and the limit is " +
                                std::to_string(mostRows) + ". Choose a longer interval, or an earlier end");
  }
}

void WideTable::attach(Simulator& simulator) {
  checkInterval(every_, simulator.options().until, resolution_);
  sampler_.attach(simulator);
  if (every_ == 0) {
    simulator.observe(*this);
  }
}

void WideTable::onRound(const Simulator& /*simulator*/, const Round& round) {
  writeRowsBefore(round.moment.time);
  nextRow_ = round.moment.time;
}

void WideTable::close(Ticks end) { writeRowsBefore(later(end, 1)); }

void WideTable::writeRowsBefore(Ticks time) {
  checkInterval(every_, time - 1, resolution_);
  for (; nextRow_ < time && (stop_ == nullptr || !*stop_); nextRow_ = every_ == 0 ? never : later(nextRow_, every_)) {
    writer_.decimal(resolution_.format(nextRow_));
    for (const auto& [value, since] : held_) {
      const bool isCurve = !signalCoefficients(value).empty();
      writer_.value(isCurve ? Value(*levelOf(value, resolution_.units(nextRow_ - since))) : value);
    }
    writer_.endRow();
  }
}

} // namespace devs::trace
