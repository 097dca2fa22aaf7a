#pragma once

#include "trace/aggregate.h"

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

  /// For a quantity of many components, of which `component` is the first. With no aggregate, it is all the messages of
  /// their ports.
  std::vector<ComponentId> members{};
  /// It is a level, so `port` is empty. If it is of the last message on each member's port, that has a side here.
  Aggregate aggregate = Aggregate::None;
  std::optional<Side> aggregatedSide{};

  friend auto operator<=>(const Probe&, const Probe&) = default;
};

/// Resolves "/station.waiting" or "/station.out.wait". The name is an output, else an input, else a state
/// variable, unless `source` or a prefix, as in "state:/door.open", is "state", "input" or "output".
/// It must be one series: see `expandAddress`. Throws std::invalid_argument.
Probe resolveProbe(const Network& network, std::string_view text, std::string_view source = {});
/// The same for "out.wait" of a component that is known already.
Probe resolveProbeOf(const Network& network, ComponentId component, std::string_view name,
                     std::string_view source = {});

/// Makes a probe of one of `members` a probe of them all. Throws std::invalid_argument.
void spreadOver(Probe& probe, const Network& network, std::vector<ComponentId> members, Aggregate aggregate);

/// Has `sink` take each message through a probed port, and each value of a probed state variable from its present one
/// on. A probe's key is its position.
void sampleProbes(Simulator& simulator, std::span<const Probe> probes, SampleSink& sink);

/// The same for a function.
class Sampler final : public SampleSink {
public:
  /// `value` is no value when the variable or the field is not set.
  using Sink = std::function<void(std::size_t probe, Moment moment, const Value& value)>;

  Sampler(std::vector<Probe> probes, Sink sink) : probes_(std::move(probes)), sink_(std::move(sink)) {}
  void attach(Simulator& simulator) { sampleProbes(simulator, probes_, *this); }
  void onSample(std::size_t key, Moment moment, const Value& value) override { sink_(key, moment, value); }

private:
  std::vector<Probe> probes_;
  Sink sink_;
};

} // namespace devs::trace
