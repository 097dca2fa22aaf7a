#pragma once

#include <devs/simulator.h>

#include <functional>
#include <unordered_map>
#include <vector>

namespace devs::trace {

enum class Event : std::uint8_t { Output, Input, Internal, External, Confluent, State, Added, Removed };
std::string_view eventName(Event event);

/// One row of the trace. A view, valid during the call that it is passed to.
struct Row {
  Moment moment;
  ComponentId model;
  Event event;
  std::string_view name;
  const Value& value;
};

/// Turns rounds into the rows of the trace.
class RowObserver final : public Observer {
public:
  explicit RowObserver(std::function<void(const Row&)> sink, Detail detail = Detail::Whole)
      : sink_(std::move(sink)), detail_(detail) {}

  /// Starts to observe. If no round has run yet, it first passes on the rows of the initial state.
  void attach(Simulator& simulator);
  void onRound(const Simulator& simulator, const Round& round) override;

private:
  std::vector<Variable>& lastState(ComponentId atomic) {
    return atomic < states_.size() ? states_[atomic] : memberStates_[atomic];
  }
  void compareState(const Simulator& simulator, ComponentId atomic);

  std::function<void(const Row&)> sink_;
  Detail detail_;
  std::vector<std::vector<Variable>> states_;
  /// For the members of populations.
  std::unordered_map<ComponentId, std::vector<Variable>> memberStates_;
  std::vector<Variable> current_;
};

} // namespace devs::trace
