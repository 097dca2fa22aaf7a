#pragma once

#include <devs/simulator.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace devs::trace {

/// A quantity of a run that can be plotted, tabulated or summarised.
struct Probe {
  ComponentId component = rootComponent;
  std::string name{};
  /// Empty for a state variable. It may be a port of a coupled component.
  std::optional<Endpoint> port{};
  /// Steps into the value: a record's field, a list's item counted from 1, or "length".
  std::vector<std::string> fields{};
};

/// Resolves "/station.waiting" or "/station.out.wait". The name is an output, else an input, else a state
/// variable, unless `source` or a prefix, as in "state:/door.open", is "state", "input" or "output".
/// Throws std::invalid_argument.
Probe resolveProbe(const Network& network, std::string_view address, std::string_view source = {});

/// Whether a block that holds its outputs sends to or through the port.
bool carriesLevels(const Network& network, Endpoint port);

/// The part of `value` that `fields` lead to, or no value.
Value selectFields(const Value& value, std::span<const std::string> fields);

/// Passes on each message through a probed port, and each change of a probed state variable.
class Sampler final : public Observer {
public:
  /// `value` is no value when the variable or the field is not set.
  using Sink = std::function<void(std::size_t probe, Moment moment, const Value& value)>;

  Sampler(std::vector<Probe> probes, Sink sink);
  /// Starts to observe, and passes on the present value of each state variable.
  void attach(Simulator& simulator);
  void onRound(const Simulator& simulator, const Round& round) override;

private:
  struct StateWatch {
    std::size_t probe;
    int variable;
    Value last;
  };

  std::vector<Probe> probes_;
  std::map<ComponentId, std::vector<StateWatch>> states_;
  /// By where messages start: the probes that they pass, once for each route.
  std::map<Endpoint, std::vector<std::size_t>> ports_;
  Sink sink_;
};

} // namespace devs::trace
