#include "trace/wide_table.h"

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

WideTable::WideTable(const Network& network, std::span<const std::string> addresses, Ticks every, CsvWriter& writer)
    : resolution_(network.resolution()), every_(every), writer_(writer), held_(addresses.size()),
      sampler_(resolveProbes(network, addresses), [this](std::size_t column, Moment moment, const Value& value) {
        writeRowsBefore(moment.time);
        held_[column] = {value, moment.time};
      }) {
  writer_.text("time");
  for (const std::string& address : addresses) {
    writer_.text(address);
  }
  writer_.endRow();
}

void WideTable::attach(Simulator& simulator) {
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
