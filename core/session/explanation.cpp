#include "session/explanation.h"

#include "session/level_watch.h"

#include <algorithm>

namespace devs {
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

enum class Sought : std::uint8_t { Transition, DeadlineSetter, Change };

/// The atomic's last such transition up to `at`, or its start. Input that leaves the deadline alone does not set it.
Cause findLast(Replay& replay, ComponentId atomic, Moment at, Sought sought, const std::string& variable = {}) {
  Cause found{.kind = Cause::Kind::Start, .component = atomic};
  while (at > Moment{} && found.moment == Moment{}) {
    const Moment from = replay.checkpointBefore(at);
    Simulator& simulator = replay.start(from);
    const auto read = [&] {
      const bool readsVariable = sought == Sought::Change && simulator.exists(atomic);
      return readsVariable ? simulator.variable(atomic, simulator.variableIndex(atomic, variable))
                           : Value(simulator.deadline(atomic));
    };
    Value watched = read();
    const RoundListener listener(simulator, atomic, [&](const Round& round) {
      if (const Round::Transition* made = transitionOf(round, atomic)) {
        const Value before = std::exchange(watched, read());
        const bool alwaysCounts = sought == Sought::Transition ||
                                  (sought == Sought::DeadlineSetter && made->kind != TransitionKind::External);
        if (alwaysCounts || !identical(before, watched)) {
          found = {
              .kind = Cause::Kind::Transition, .moment = round.moment, .component = atomic, .transition = made->kind};
        }
      } else if (std::ranges::count(round.added, atomic) > 0) {
        found.moment = round.moment;
        watched = read();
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
    // What blocks tell each other through links is a cause only where no message on a wire is.
    const bool hasWiredInput = std::ranges::any_of(round.received, [&](const Round::Received& received) {
      return received.to.component == receiver && received.to.side == Side::Input && !network.isLink(received.to);
    });
    for (const Round::Received& received : round.received) {
      if (hasWiredInput && network.isLink(received.to)) {
        continue;
      }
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

/// Whether a message was set in the round before the one in which it left.
bool hasWaited(Replay& replay, const Cause& message) {
  bool waited = false;
  const RoundListener listener(replay.start(justBefore(message.moment)), message.component, [&](const Round& round) {
    const auto found = std::ranges::find_if(round.sent, [&](const Round::Sent& sent) {
      return sent.from.component == message.component && sent.from.side == Side::Output &&
             replay.network().portName(sent.from) == message.port && *sent.value == message.value;
    });
    waited = found != round.sent.end() && found->waited;
  });
  replay.runTo(message.moment);
  return waited;
}

Cause causeOf(Replay& replay, const Cause& effect) {
  const ComponentId atomic = effect.component;
  if (effect.kind == Cause::Kind::Message) {
    const bool waited = hasWaited(replay, effect);
    Cause sender = findLast(replay, atomic, waited ? justBefore(effect.moment) : effect.moment, Sought::Transition);
    sender.byTimeOutAlone = !waited && sender.transition == TransitionKind::Confluent;
    return sender;
  }
  if (effect.transition == TransitionKind::External) {
    return firstOf(messagesTo(replay, atomic, effect.moment));
  }
  Cause setter = findLast(replay, atomic, justBefore(effect.moment), Sought::DeadlineSetter);
  setter.deadlineSet = effect.moment.time;
  if (effect.transition == TransitionKind::Confluent && !effect.byTimeOutAlone) {
    setter.others = messagesTo(replay, atomic, effect.moment);
  }
  return setter;
}

TransitionRecord recordTransition(Replay& replay, const Cause& transition) {
  const Network& network = replay.network();
  const ComponentId atomic = transition.component;
  Simulator& simulator = replay.start(justBefore(transition.moment));
  TransitionRecord record{.moment = transition.moment,
                          .kind = transition.transition,
                          .stateBefore = stateOf(simulator, atomic, transition.moment.time)};
  const RoundListener listener(simulator, atomic, [&](const Round& round) {
    const Round::Transition* made = transitionOf(round, atomic);
    const bool isOwnRound = round.moment == record.moment;
    const bool fired = made != nullptr && made->kind != TransitionKind::External;
    for (const Round::Sent& sent : round.sent) {
      if (sent.from.component == atomic && sent.from.side == Side::Output && isOwnRound == fired &&
          !network.isLink(sent.from)) {
        (isOwnRound ? record.sent : record.sentNext).push_back({network.portName(sent.from), *sent.value});
      }
    }
    if (isOwnRound) {
      record.elapsed = made->elapsed;
      for (const Round::Received& received : round.received) {
        if (received.to.component == atomic && received.to.side == Side::Input && !network.isLink(received.to)) {
          record.bag.push_back({network.portName(received.to), *round.sent[received.message].value});
        }
      }
    }
  });
  replay.runTo({.time = record.moment.time, .round = record.moment.round + 1});
  return record;
}

} // namespace

AtomicRecord inspectAtomic(Replay& replay, ComponentId atomic, Moment at, std::optional<Ticks> shownTime) {
  const Simulator& simulator = replay.start(at);
  AtomicRecord record{.state = stateOf(simulator, atomic, shownTime.value_or(at.time)),
                      .contents = simulator.contents(atomic),
                      .deadline = simulator.deadline(atomic)};
  std::vector<Field> curves = replay.network().type(atomic)->info().holdsOutputs ? record.state : std::vector<Field>();
  std::erase_if(curves, [&](const Field& field) {
    return !isCurve(simulator, atomic, simulator.variable(atomic, simulator.variableIndex(atomic, field.name)));
  });
  if (const Cause last = findLast(replay, atomic, at, Sought::Transition); last.kind == Cause::Kind::Transition) {
    record.last = recordTransition(replay, last);
    record.last->tie = tieAt(replay, atomic, last.moment, last.transition);
    // What a curve has done since is not the transition's doing.
    for (Field& before : record.last->stateBefore) {
      const auto curve = std::ranges::find(curves, before.name, &Field::name);
      if (curve != curves.end() && last.moment.time < shownTime.value_or(at.time)) {
        before.value = curve->value;
      }
    }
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

std::vector<Cause> explainVariable(Replay& replay, ComponentId atomic, const std::string& name, Moment at,
                                   std::size_t length) {
  Cause change = findLast(replay, atomic, at, Sought::Change, name);
  const Simulator& simulator = replay.start(at);
  change.port = name;
  change.value = simulator.variable(atomic, simulator.variableIndex(atomic, name));
  return explainCause(replay, std::move(change), length);
}

std::vector<Cause> explainCause(Replay& replay, Cause cause, std::size_t length) {
  std::vector<Cause> chain;
  chain.push_back(std::move(cause));
  while (chain.size() < length &&
         (chain.back().kind == Cause::Kind::Transition || chain.back().kind == Cause::Kind::Message)) {
    chain.push_back(causeOf(replay, chain.back()));
  }
  for (Cause& link : chain) {
    if (link.kind == Cause::Kind::Transition) {
      link.tie = tieAt(replay, link.component, link.moment, link.transition);
    }
  }
  return chain;
}

} // namespace devs
