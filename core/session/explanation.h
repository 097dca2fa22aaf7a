#pragma once

#include "session/log_scan.h"
#include "session/ties.h"

namespace devs {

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
  Tie tie{};
};

/// An atomic at one moment.
struct AtomicRecord {
  std::vector<Field> state{};
  Value contents{};
  Ticks deadline = never;
  /// Empty if it has made none yet.
  std::optional<TransitionRecord> last{};
};

/// Continuous variables are read at `shownTime`, if that is given.
AtomicRecord inspectAtomic(Replay& replay, ComponentId atomic, Moment at, std::optional<Ticks> shownTime = {});

/// One link in the chain that led to an event.
struct Cause {
  enum class Kind : std::uint8_t { Transition, Message, FromOutside, Start };

  Kind kind = Kind::Start;
  Moment moment{};
  /// The atomic that made the transition or sent the message, or where the input entered.
  ComponentId component = rootComponent;
  TransitionKind transition = TransitionKind::Internal;
  /// For the first link of `explainVariable`, that variable and the value that it was given.
  std::string port{};
  Value value{};
  /// For a transition or a start that the link before follows from by way of a deadline.
  std::optional<Ticks> deadlineSet{};
  /// Of a confluent transition, only the time-out led to the link before. Its input came after that.
  bool byTimeOutAlone = false;
  Tie tie{};
  /// What else led to the link before, which the chain does not follow.
  std::vector<Cause> others{};
};

/// From the event of a log entry backwards, up to `length` links. It is whole if it ends at a start or an input.
std::vector<Cause> explainEntry(Replay& replay, const LogEntry& entry, std::size_t length);
/// The same from the transition that last changed a variable, up to `at`.
std::vector<Cause> explainVariable(Replay& replay, ComponentId atomic, const std::string& name, Moment at,
                                   std::size_t length);
/// The same from a link of another chain.
std::vector<Cause> explainCause(Replay& replay, Cause cause, std::size_t length);

} // namespace devs
