#include "powerdevs/nets.h"

#include <algorithm>
#include <map>
#include <set>

namespace devs::powerdevs {
namespace {

Pin readPin(const Section& line, const QString& key) {
  const QStringList parts = line.parts(key, 4);
  const qsizetype kind = QStringList{"Cmp", "Prt", "Pnt"}.indexOf(parts[0]);
  if (kind < 0) {
    line.reject("this Line ends at the unknown kind " + parts[0]);
  }
  const std::size_t node = parts[1].toUInt() - 1;
  if (static_cast<Pin::Kind>(kind) == Pin::Kind::Junction) {
    return {Pin::Kind::Junction, node, 0, false};
  }
  // A coupled model's own port has one pin, which files number as they please.
  const std::size_t port = static_cast<Pin::Kind>(kind) == Pin::Kind::Port ? 0 : parts[2].toUInt() - 1;
  return {static_cast<Pin::Kind>(kind), node, port, parts[3] == "0"};
}

} // namespace

std::vector<std::pair<Pin, Pin>> wiresOf(const Section& system) {
  std::map<Pin, std::vector<Pin>> neighbours;
  for (const Section& line : system.children) {
    if (line.title == "Line") {
      const Pin source = readPin(line, "Source");
      const Pin sink = readPin(line, "Sink");
      neighbours[source].push_back(sink);
      neighbours[sink].push_back(source);
    }
  }
  std::vector<std::pair<Pin, Pin>> wires;
  for (const auto& [sender, first] : neighbours) {
    std::set<Pin> seen;
    for (std::vector<Pin> open = sender.sends ? first : std::vector<Pin>(); !open.empty();) {
      const Pin pin = open.back();
      open.pop_back();
      if (pin.sends || !seen.insert(pin).second) {
        continue;
      }
      if (pin.kind == Pin::Kind::Junction) {
        std::ranges::copy(neighbours.at(pin), std::back_inserter(open));
      } else {
        wires.emplace_back(sender, pin);
      }
    }
  }
  std::ranges::stable_sort(wires, {}, &std::pair<Pin, Pin>::second);
  return wires;
}

} // namespace devs::powerdevs
