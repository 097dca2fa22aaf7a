#include "session/ties.h"

#include "session/level_watch.h"

#include <algorithm>

namespace devs {
namespace {

std::string orderOf(const Network& network, const Round::Transition& transition) {
  const std::string elapsed = "e = " + network.resolution().format(transition.elapsed);
  switch (network.confluence(transition.atomic)) {
  case Confluence::InternalFirst:
    return "internal, then external with e = 0";
  case Confluence::ExternalFirst:
    return "external with " + elapsed + ", then internal";
  default:
    return "its own confluent function, with " + elapsed;
  }
}

bool isScript(const Network& network, ComponentId component) {
  return network.type(component) != nullptr && network.type(component)->info().hasOpenState;
}

} // namespace

std::string describeOrder(const Tie& tie) {
  constexpr std::size_t longest = 300;
  std::string state;
  for (const Field& field : tie.between) {
    if (const std::string value = toText(field.value); state.size() < longest) {
      state += (state.empty() ? "; between them " : ", ") + field.name + " = " + (value.size() < longest ? value : "…");
    }
  }
  return tie.order + state;
}

std::string describeLateInput(const Network& network, ComponentId atomic, std::uint32_t lateRound) {
  const bool wantsInputFirst = network.confluence(atomic) == Confluence::ExternalFirst;
  return "Its time-out ran in round 1, and input for the same instant came in round " + std::to_string(lateRound) +
         (wantsInputFirst ? ", so external-first could not put the input first. " : ", so confluent never ran. ") +
         "To wait for such input, let ta return settled after the time-out, and decide in the internal that follows.";
}

void TieWatch::onBetween(const Simulator& simulator, ComponentId atomic) {
  between_[atomic] = stateOf(simulator, atomic, simulator.now().time);
}

void TieWatch::onRound(const Simulator& simulator, const Round& round) {
  ties_.clear();
  for (const Round::Transition& transition : round.transitions) {
    if (transition.kind == TransitionKind::Confluent) {
      ties_[transition.atomic] = {orderOf(simulator.network(), transition), std::move(between_[transition.atomic])};
    }
  }
  between_.clear();
  followTimeOuts(simulator, round);
}

void TieWatch::followTimeOuts(const Simulator& simulator, const Round& round) {
  if (round.moment.round == 1) {
    heardOf_.clear();
    timedOut_.clear();
    for (const auto& [atomic, kind, elapsed] : round.transitions) {
      if (kind == TransitionKind::Internal && isScript(simulator.network(), atomic) &&
          !simulator.waitsToSettle(atomic)) {
        heardOf_[atomic] = {atomic};
        timedOut_.insert(atomic);
      }
    }
  }
  // What a message carries is what its sender had heard as the round began.
  constexpr std::size_t mostFollowed = 32;
  std::vector<std::pair<ComponentId, ComponentId>> news;
  for (const Round::Received& received : heardOf_.empty() ? std::span<const Round::Received>() : round.received) {
    const ComponentId receiver = received.to.component;
    const auto sender = heardOf_.find(round.sent[received.message].from.component);
    const std::span<const ComponentId> causes =
        sender == heardOf_.end() ? std::span<const ComponentId>() : sender->second;
    const bool timedOut = timedOut_.contains(receiver);
    const bool mayBeAnswer = causes.size() == mostFollowed || std::ranges::count(causes, receiver) > 0;
    if (timedOut && !mayBeAnswer && received.to.side == Side::Input) {
      ties_[receiver].lateRound = round.moment.round;
    }
    for (const ComponentId cause : causes) {
      news.emplace_back(receiver, cause);
    }
  }
  for (const auto& [receiver, cause] : news) {
    if (std::vector<ComponentId>& heard = heardOf_[receiver];
        heard.size() < mostFollowed && std::ranges::count(heard, cause) == 0) {
      heard.push_back(cause);
    }
  }
}

const Tie* TieWatch::tieOf(ComponentId atomic) const {
  const auto found = ties_.find(atomic);
  return found == ties_.end() ? nullptr : &found->second;
}

Tie tieAt(Replay& replay, ComponentId atomic, Moment moment, TransitionKind kind) {
  const bool isTimeOut = kind == TransitionKind::Internal && moment.round == 1;
  const bool mayBeLate = kind != TransitionKind::Internal && moment.round > 1 && moment.round <= TieWatch::mostRounds;
  const bool needsInstant = (isTimeOut || mayBeLate) && isScript(replay.network(), atomic);
  if (!needsInstant && kind != TransitionKind::Confluent) {
    return {};
  }
  Simulator& simulator = replay.start(justBefore(needsInstant ? Moment{moment.time, 1} : moment));
  TieWatch watch;
  simulator.observe(watch);
  const std::uint32_t lastRound = isTimeOut ? TieWatch::mostRounds : moment.round;
  Tie found;
  try {
    while (simulator.round(moment.time) && simulator.now().round <= lastRound) {
      replay.throwIfCancelled();
      const Tie* tie = watch.tieOf(atomic);
      if (tie != nullptr && isTimeOut && tie->lateRound) {
        found.lateRound = tie->lateRound;
        break;
      }
      if (simulator.now() == moment && !isTimeOut) {
        found = tie != nullptr ? *tie : Tie();
        break;
      }
    }
  } catch (const RunError&) { // NOLINT(bugprone-empty-catch): the run fails later in this instant, with no tie so far
  }
  simulator.forget(watch);
  return found;
}

} // namespace devs
