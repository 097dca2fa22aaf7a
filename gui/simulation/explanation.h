#pragma once

#include "simulation/event_log.h"

namespace devs::gui {

/// All about one transition of one atomic.
struct TransitionRecord {
  struct Message {
    std::string port;
    Value value;
  };

  Moment moment{};
  TransitionKind kind = TransitionKind::Internal;
  Ticks elapsed = 0;
  std::vector<Message> bag{};
  /// What left in this round, and what this transition set to leave in the next.
  std::vector<Message> sent{};
  std::vector<Message> sentNext{};
  std::vector<Field> stateBefore{};
};

/// An atomic at one moment.
struct AtomicRecord {
  std::vector<Field> state{};
  Value contents{};
  Ticks deadline = never;
  /// Empty if it has made none yet.
  std::optional<TransitionRecord> last{};
};

AtomicRecord inspectAtomic(Replay& replay, ComponentId atomic, Moment at);

/// One link in the chain that led to an event.
struct Cause {
  enum class Kind : std::uint8_t { Transition, Message, FromOutside, Start };

  Kind kind = Kind::Start;
  Moment moment{};
  /// The atomic that made the transition or sent the message, or where the input entered.
  ComponentId component = rootComponent;
  TransitionKind transition = TransitionKind::Internal;
  std::string port{};
  Value value{};
  /// For a transition or a start that the link before follows from by way of a deadline.
  std::optional<Ticks> deadlineSet{};
  /// The other messages that led to the link before, which the chain does not follow.
  std::vector<Cause> others{};
};

/// From the event of a log entry backwards, up to `length` links. It is whole if it ends at a start or an input.
std::vector<Cause> explainEntry(Replay& replay, const LogEntry& entry, std::size_t length);
/// The same from a link of another chain.
std::vector<Cause> explainCause(Replay& replay, Cause cause, std::size_t length);

} // namespace devs::gui
