#pragma once

#include "session/member_watch.h"

#include <devs/simulator.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace devs {

enum class RunState : std::uint8_t {
  /// There is no run: none was started, or it was reset.
  Idle,
  Running,
  Paused,
  /// The cursor is at the run's last round.
  Finished,
  /// The model was refused, or the cursor is at the last round before a failure.
  Failed,
};

/// Where a wire of the open level starts, spelt as the `from` of a coupling.
struct WireSource {
  /// Empty for an input of the level itself.
  std::string component;
  std::string port;

  auto operator<=>(const WireSource&) const = default;
};

/// One round, as seen from the open level.
struct RoundView {
  /// It travels every wire that starts at `from`, which may be a port of a coupled component.
  struct Message {
    WireSource from;
    Value value;
  };
  /// A coupled component is listed once, with the kind of the first transition inside it.
  struct Transition {
    std::string component;
    TransitionKind kind;
  };

  Moment moment{};
  std::vector<Message> messages{};
  std::vector<Transition> transitions{};
};

/// An atomic of the open level, at the cursor.
struct AtomicView {
  std::string component;
  std::vector<Field> state;
  /// `never` if it is passive.
  Ticks deadline;
};

struct Traffic {
  WireSource from;
  /// Relative to the other wires: at full speed, only a sample of the rounds is counted.
  std::uint64_t messages;
};

struct Scheduled {
  ComponentId atomic;
  Ticks deadline;
};

struct Failure {
  std::string message{};
  /// The paths of the atomics at fault; for a zero-time loop, those on the cycle.
  std::vector<std::string> culprits{};
  /// The model's type at fault, if known, and in it a component or coupling, or a line of its script; else 0.
  std::string type{};
  std::uint64_t item = 0;
  int line = 0;
  bool zeroTimeLoop = false;
  /// What the round that failed had printed.
  std::vector<std::string> printed{};
};

/// The run at its cursor, and what happened since the frame before.
struct Frame {
  /// The cursor's time or, once the run has lasted to its end time, that.
  [[nodiscard]] Ticks shownTime() const {
    return state == RunState::Finished && !stopped && until != never ? until : cursor.time;
  }

  /// How far the values of the run are known, wherever the cursor is.
  [[nodiscard]] Ticks knownUntil() const { return complete && !stopped && until != never ? until : head.time; }

  RunState state = RunState::Idle;
  /// Null until the model is built. It gives names, paths and the resolution.
  NetworkPtr network{};
  /// The last round that ran in the moment shown. A breakpoint can pause between steps, at round 0 of a later time.
  Moment cursor{};
  /// The furthest that the cursor has been. Recorded series reach this far.
  Moment head{};
  /// The end time, or `never`.
  Ticks until = never;
  /// Up to the cursor, and up to the head.
  Counts counts{};
  Counts headCounts{};
  /// Whether the run ends at `head` without a failure, wherever the cursor is.
  bool complete = false;
  /// Whether an atomic called `stop` at `head`, so that the run does not last until its end time.
  bool stopped = false;
  /// Whether another round follows at the cursor's instant.
  bool inStep = false;

  /// The path of the level that `rounds`, `traffic` and `atomics` describe.
  std::string level = "/";
  /// Rounds to animate in order. Empty when they come faster than the eye can follow: see `traffic`.
  std::vector<RoundView> rounds{};
  /// How long the animation of each may take.
  double secondsPerRound = 0;
  /// The cursor moved back or skipped ahead, so animations under way should end. `rounds` is then its round alone.
  bool jumped = false;
  std::vector<Traffic> traffic{};
  /// Members of arrays are not among them, and stand under their array's name in all of the above.
  std::vector<AtomicView> atomics{};
  /// If the level is itself an atomic, that is the one in `atomics`, and this is what it holds.
  Value contents{};
  /// How many members each population of the level has.
  std::map<std::string, std::size_t> populations{};
  /// For the grid and network views, at any level.
  std::vector<MemberViewPtr> members{};

  /// The earliest deadlines of the whole network, soonest first.
  std::vector<Scheduled> schedule{};
  /// Kept while the user steps back from it.
  std::optional<Failure> failure{};
  /// Why the run paused by itself, as at a breakpoint, and the path of the component concerned.
  std::string pauseReason{};
  std::string pausePath{};
  /// What the blocks have to say of a run that has finished, such as that it ended in a deadlock.
  std::vector<Remark> remarks{};
};

} // namespace devs
