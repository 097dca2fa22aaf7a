#include "session/plotted.h"

namespace devs {

bool showsMembers(const model::Plot& plot) { return plot.kind == "grid" || plot.kind == "network"; }

std::optional<MemberKey> memberKeyOf(const model::Plot& plot) {
  if (!showsMembers(plot) || plot.series.empty()) {
    return std::nullopt;
  }
  return MemberKey{plot.series.back().address, plot.kind == "network"};
}

std::vector<model::Series> seriesToRecord(const model::Plot& plot, const Network* network) {
  if (plot.kind == "sequence" || showsMembers(plot)) {
    return {};
  }
  if (network == nullptr || network->arrays().empty()) {
    return plot.series;
  }
  std::vector<model::Series> all;
  for (const model::Series& series : plot.series) {
    for (const std::string& address : trace::expandAddress(*network, series.address, mostPlottedMembers)) {
      all.push_back(series);
      all.back().address = address;
      all.back().name = address == series.address ? series.name : "";
    }
  }
  return all;
}

} // namespace devs
