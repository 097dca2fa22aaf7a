#pragma once

#include "tape.h"

#include <devs/atomic_type.h>

#include <optional>

namespace devs::qss {

/// Equations, sorted and put on a tape.
struct System {
  /// Throws LineError.
  explicit System(std::string_view text);

  struct State {
    Node node;
    /// 0 for one that only events change.
    Node slope;
    double initial;
  };
  struct Variable {
    std::string name;
    Node node;
    int line;
    std::optional<PortIndex> output{};
  };
  struct Event {
    Node condition;
    int line;
    /// A state's position, or an output, with its value.
    std::vector<std::pair<std::size_t, Node>> resets{};
    std::vector<std::pair<PortIndex, Node>> emissions{};
  };

  Tape tape;
  std::vector<State> states;
  /// The states, and then what is worked out from them.
  std::vector<Variable> variables;
  std::vector<Event> events;
  std::vector<Node> inputs;
  /// 0 if nothing reads it.
  Node time = 0;
  /// The variables' outputs come before those of events.
  Ports ports;
};

} // namespace devs::qss
