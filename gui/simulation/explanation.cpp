#include "simulation/explanation.h"

#include "simulation/level_watch.h"

#include <algorithm>

namespace devs::gui {
namespace {

/// Watches the rounds that concern one component.
template <class Function> class RoundListener final : public Observer {
public:
  RoundListener(Simulator& simulator, ComponentId component, Function function)
      : simulator_(simulator), function_(std::move(function)) {
    simulator.observe(*this, std::array{component});
  }
  RoundListener(const RoundListener&) = delete;
  RoundListener& operator=(const RoundListener&) = delete;
  ~RoundListener() override { simulator_.forget(*this); }
  void onRound(const Simulator& /*simulator*/, const Round& round) override { function_(round); }

private:
  Simulator& simulator_;
  Function function_;
};

const Round::Transition* transitionOf(const Round& round, ComponentId atomic) {
  const auto found = std::ranges::find(round.transitions, atomic, &Round::Transition::atomic);
  return found == round.transitions.end() ? nullptr : &*found;
}

enum class Sought : std::uint8_t { Transition, DeadlineSetter };

/// The atomic's last transition up to `at`, or its start. Input that leaves the deadline alone does not set it.
Cause findLast(Replay& replay, ComponentId atomic, Moment at, Sought sought) {
  Cause found{.kind = Cause::Kind::Start, .component = atomic};
  while (at > Moment{} && found.kind == Cause::Kind::Start) {
    const Moment from = replay.checkpointBefore(at);
    Simulator& simulator = replay.start(from);
    Ticks deadline = simulator.deadline(atomic);
    const RoundListener listener(simulator, atomic, [&](const Round& round) {
      if (const Round::Transition* made = transitionOf(round, atomic)) {
        const bool moved = std::exchange(deadline, simulator.deadline(atomic)) != simulator.deadline(atomic);
        if (sought == Sought::Transition || moved || made->kind != TransitionKind::External) {
          found = {
              .kind = Cause::Kind::Transition, .moment = round.moment, .component = atomic, .transition = made->kind};
        }
      }
    });
    replay.runTo(at);
    at = from;
  }
  return found;
}

/// The messages that `receiver` got in one round, each as its sending.
std::vector<Cause> messagesTo(Replay& replay, ComponentId receiver, Moment moment, const LogEntry* like = nullptr) {
  constexpr std::size_t mostMessages = 100;
  const Network& network = replay.network();
  std::vector<Cause> messages;
  const RoundListener listener(replay.start(justBefore(moment)), receiver, [&](const Round& round) {
    for (const Round::Received& received : round.received) {
      const Round::Sent& sent = round.sent[received.message];
      const bool wanted = received.to.component == receiver && messages.size() < mostMessages &&
                          (like != nullptr ? network.portName(received.to) == like->name && *sent.value == like->value
                                           : received.to.side != Side::Parameter);
      if (wanted) {
        messages.push_back({.kind = sent.from.side == Side::Output ? Cause::Kind::Message : Cause::Kind::FromOutside,
                            .moment = moment,
                            .component = sent.from.component,
                            .port = network.portName(sent.from),
                            .value = *sent.value});
      }
    }
  });
  replay.runTo(moment);
  return messages;
}

Cause firstOf(std::vector<Cause> causes) {
  Cause first = std::move(causes.at(0));
  first.others.assign(causes.begin() + 1, causes.end());
  return first;
}

Cause causeOf(Replay& replay, const Cause& effect) {
  const ComponentId atomic = effect.component;
  if (effect.kind == Cause::Kind::Message) {
    // What an external transition emits leaves a round later, so one in this very round is not the sender.
    const Cause last = findLast(replay, atomic, effect.moment, Sought::Transition);
    const bool tooLate = last.moment == effect.moment && last.transition == TransitionKind::External;
    return tooLate ? findLast(replay, atomic, justBefore(effect.moment), Sought::Transition) : last;
  }
  if (effect.transition == TransitionKind::External) {
    return firstOf(messagesTo(replay, atomic, effect.moment));
  }
  Cause setter = findLast(replay, atomic, justBefore(effect.moment), Sought::DeadlineSetter);
  setter.deadlineSet = effect.moment.time;
  if (effect.transition == TransitionKind::Confluent) {
    setter.others = messagesTo(replay, atomic, effect.moment);
  }
  return setter;
}

TransitionRecord recordTransition(Replay& replay, const Cause& transition) {
  const Network& network = replay.network();
  const ComponentId atomic = transition.component;
  Simulator& simulator = replay.start(justBefore(transition.moment));
  TransitionRecord record{
      .moment = transition.moment, .kind = transition.transition, .stateBefore = stateOf(simulator, atomic)};
  const RoundListener listener(simulator, atomic, [&](const Round& round) {
    const Round::Transition* made = transitionOf(round, atomic);
    const bool isOwnRound = round.moment == record.moment;
    const bool fired = made != nullptr && made->kind != TransitionKind::External;
    for (const Round::Sent& sent : round.sent) {
      if (sent.from.component == atomic && sent.from.side == Side::Output && isOwnRound == fired) {
        (isOwnRound ? record.sent : record.sentNext).push_back({network.portName(sent.from), *sent.value});
      }
    }
    if (isOwnRound) {
      record.elapsed = made->elapsed;
      for (const Round::Received& received : round.received) {
        if (received.to.component == atomic && received.to.side == Side::Input) {
          record.bag.push_back({network.portName(received.to), *round.sent[received.message].value});
        }
      }
    }
  });
  replay.runTo({.time = record.moment.time, .round = record.moment.round + 1});
  return record;
}

} // namespace

AtomicRecord inspectAtomic(Replay& replay, ComponentId atomic, Moment at) {
  const Simulator& simulator = replay.start(at);
  AtomicRecord record{.state = stateOf(simulator, atomic),
                      .contents = simulator.contents(atomic),
                      .deadline = simulator.deadline(atomic)};
  if (const Cause last = findLast(replay, atomic, at, Sought::Transition); last.kind == Cause::Kind::Transition) {
    record.last = recordTransition(replay, last);
  }
  return record;
}

std::vector<Cause> explainEntry(Replay& replay, const LogEntry& entry, std::size_t length) {
  const bool atRoot = entry.model == rootComponent;
  if (entry.event == (atRoot ? trace::Event::Output : trace::Event::Input)) {
    return explainCause(replay, firstOf(messagesTo(replay, entry.model, entry.moment, &entry)), length);
  }
  if (entry.event == trace::Event::Output || entry.event == trace::Event::Input) {
    const Cause::Kind kind = entry.event == trace::Event::Output ? Cause::Kind::Message : Cause::Kind::FromOutside;
    return explainCause(
        replay,
        {.kind = kind, .moment = entry.moment, .component = entry.model, .port = entry.name, .value = entry.value},
        length);
  }
  return explainCause(replay, findLast(replay, entry.model, entry.moment, Sought::Transition), length);
}

std::vector<Cause> explainCause(Replay& replay, Cause cause, std::size_t length) {
  std::vector<Cause> chain;
  chain.push_back(std::move(cause));
  while (chain.size() < length &&
         (chain.back().kind == Cause::Kind::Transition || chain.back().kind == Cause::Kind::Message)) {
    chain.push_back(causeOf(replay, chain.back()));
  }
  return chain;
}

} // namespace devs::gui
