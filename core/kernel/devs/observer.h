#pragma once

#include <devs/network.h>

#include <span>

namespace devs {

class Simulator;

enum class TransitionKind : std::uint8_t { Internal, External, Confluent };

/// All that happened in one round. A view, valid during the call that it is passed to.
struct Round {
  struct Sent {
    /// An atomic's output or, for input from outside, the port where it entered.
    Endpoint from;
    const Value* value;
  };
  struct Received {
    /// An atomic's input or parameter, or an output of the root.
    Endpoint to;
    /// An index into `sent`.
    std::uint32_t message;
  };
  struct Transition {
    ComponentId atomic;
    TransitionKind kind;
    /// The time on the atomic's clock as the round began.
    Ticks elapsed;
  };

  Moment moment;
  /// Both in bag order.
  std::span<const Sent> sent;
  std::span<const Received> received;
  std::span<const Transition> transitions;
};

/// Watches a run. It may read the simulator but not advance it.
class Observer {
public:
  virtual ~Observer() = default;
  /// Called when the round is complete, so states and deadlines are those that it left.
  virtual void onRound(const Simulator& simulator, const Round& round) = 0;
};

} // namespace devs
