#pragma once

#include <devs/network.h>

#include <span>

namespace devs {

class SampleBuffer;
class Simulator;

enum class TransitionKind : std::uint8_t { Internal, External, Confluent };

/// All that happened in one round. A view, valid during the call that it is passed to.
struct Round {
  struct Sent {
    /// An atomic's output or, for input from outside, the port where it entered.
    Endpoint from;
    const Value* value;
    /// It was set in the round before, by a transition that had input.
    bool waited = false;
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
  /// The rest is set only where the network `canChange`. Every port that a message passed, its first and last included.
  std::span<const Received> passed{};
  /// Atomics. The last state of those that were removed can still be read.
  std::span<const ComponentId> added{};
  std::span<const ComponentId> removed{};
};

/// Takes the values of chosen ports and variables, at far less cost than an Observer's whole rounds. A round that fails
/// gives none.
class SampleSink {
public:
  virtual ~SampleSink() = default;
  /// `key` is what the port or variable was asked for with. `value` is no value if it is not set.
  virtual void onSample(std::size_t key, Moment moment, const Value& value) = 0;
  /// If it gives one, the samples that this takes may go there instead, for as long as the sink is sampling. The sink
  /// must then read it before any later sample.
  virtual SampleBuffer* bufferFor(std::size_t /*key*/) { return nullptr; }
  /// If so, it may be given `true` in place of a message.
  [[nodiscard]] virtual bool onlyCounts(std::size_t /*key*/) const { return false; }
};

/// Makes one value for another sink out of the samples of a whole round.
class SampleRelay : public SampleSink {
public:
  /// Called once it is adopted, and after each round that may have had samples.
  virtual void passOn(Moment moment) = 0;
};

/// Watches a run. It may read the simulator but not advance it.
class Observer {
public:
  virtual ~Observer() = default;
  /// Called when the round is complete, so states and deadlines are those that it left.
  virtual void onRound(const Simulator& simulator, const Round& round) = 0;
  /// Called between `internal` and `external`, in whichever order, where these two make up a confluent transition.
  /// Only that atomic's state may be read.
  virtual void onBetween(const Simulator& /*simulator*/, ComponentId /*atomic*/) {}
};

} // namespace devs
