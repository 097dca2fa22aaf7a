#pragma once

#include "library/library.h"

#include <devs/simulator.h>

#include <algorithm>
#include <map>

namespace devs::test {

inline const Library& standardBlocks() {
  static const Library library = Library::standard();
  return library;
}

/// The messages that left one output.
struct Wire {
  struct Sample {
    double time;
    Value value;
  };

  /// The curve that a receiver holds at `time`.
  [[nodiscard]] double at(double time) const {
    const Sample& last = *std::prev(std::ranges::upper_bound(samples, time, {}, &Sample::time));
    return levelOf(last.value, time - last.time).value();
  }
  /// The largest distance from `truth`, at 2,001 times up to `end`.
  template <class Truth> [[nodiscard]] double errorFrom(const Truth& truth, double end) const {
    double error = 0;
    for (int index = 0; index <= 2000; ++index) {
      const double time = end * index / 2000;
      error = std::max(error, std::abs(at(time) - truth(time)));
    }
    return error;
  }
  /// "time=value time=value …".
  [[nodiscard]] std::string text() const {
    std::string result;
    for (const Sample& sample : samples) {
      result += (result.empty() ? "" : " ") + toText(sample.time) + "=" + toText(sample.value);
    }
    return result;
  }

  std::vector<Sample> samples;
};

/// Runs a network to its end, and keeps all that its atomics send, by "name.port".
class Recorder final : public Observer {
public:
  Recorder(NetworkPtr network, const RunOptions& options) : simulator(std::move(network), options) {
    simulator.observe(*this);
    simulator.run();
  }

  void onRound(const Simulator& /*simulator*/, const Round& round) override {
    const Network& network = simulator.network();
    for (const Round::Sent& sent : round.sent) {
      wires[network.name(sent.from.component) + "." + network.portName(sent.from)].samples.push_back(
          {network.resolution().units(round.moment.time), *sent.value});
    }
  }
  Wire& operator[](const std::string& port) { return wires[port]; }
  [[nodiscard]] Value variable(const std::string& path, std::string_view name) const {
    const ComponentId atomic = simulator.network().find(path).value();
    return simulator.variable(atomic, simulator.variableIndex(atomic, name));
  }

  Simulator simulator;
  std::map<std::string, Wire> wires;
};

} // namespace devs::test
