// Loops for the rounds and steps that have no ties and no observer. Messages go straight to their receivers.

#include "transitions.h"

namespace devs::detail {

/// Only if it `finishesAsItFires`, and is the only atomic that is due.
[[gnu::always_inline]] inline void Engine::fireAndFinish(Slot& slot) {
  context_.caller_ = &slot.caller;
  finishInternal(slot, slot.behaviour->outputThenInternalThenTa(slot.state(), context_));
}

/// Gives the parcel to the receivers from `first` on. Unless it is still needed, the last may take its value.
[[gnu::always_inline]] inline void Engine::passOn(const Route* first, bool isStillNeeded) {
  for (const Route* route = first; route != nullptr; route = route->nextDirect()) {
    Slot& slot = arena_[route->slot];
    context_.caller_ = &slot.caller;
    runExternal(slot, parcel_.addressedTo(route->port, route->isLast != 0 && !isStillNeeded));
  }
}

inline bool Engine::isCalm() const {
  return !stopped_ && imminent_.empty() && settling_.empty() && !rounding_.anyDistorted();
}

[[gnu::noinline]] void Engine::closeWithCare() {
  context_.caller_ = nullptr;
  closeRound(0);
  needsCare_ = !isCalm();
}

/// As `closeRound`. Samples are taken only after it, so that a round that fails gives none.
[[gnu::always_inline]] inline void Engine::closeHandOver(std::int64_t work) {
  workUntilLook_ -= work;
  if (workUntilLook_ < 0 || needsCare_) [[unlikely]] {
    closeWithCare();
  }
}

[[gnu::always_inline]] inline void Engine::sampleIfTapped(const Slot* slot) {
  if (slot != nullptr && slot->isTapped) {
    context_.caller_ = &slot->caller;
    taps_.sampleTapped(*slot, context_.moment_);
  }
}

[[gnu::always_inline]] inline void Engine::sampleReceivers(const Route* first) {
  for (const Route* route = first; route != nullptr; route = route->nextDirect()) {
    sampleIfTapped(&arena_[route->slot]);
  }
}

[[gnu::always_inline]] inline void Engine::endSampling() {
  if (taps_.haveRelays()) [[unlikely]] {
    context_.caller_ = nullptr;
    taps_.endRound(now());
  }
}

[[gnu::always_inline]] inline bool Engine::handOverOne(const Slot* finished) {
  const std::uint32_t output = context_.outbox_.back().output;
  const Route* const route = topology_.routes.firstOf(output);
  if (route != nullptr && route->isDirect == 0) [[unlikely]] {
    return false;
  }
  parcel_.fillFrom(context_.outbox_.back());
  context_.outbox_.pop_back();
  const Taps::Interest interest = taps_.interestIn(output);
  passOn(route, interest == Taps::Interest::Values);
  closeHandOver(2);
  if (taps_.any()) {
    if (interest != Taps::Interest::None) {
      const Value counted = true;
      context_.caller_ = nullptr;
      taps_.sampleOutput(output, context_.moment_, interest == Taps::Interest::Values ? parcel_.value() : counted);
    }
    sampleIfTapped(finished);
    sampleReceivers(route);
    endSampling();
  }
  parcel_.empty();
  return true;
}

[[gnu::always_inline]] inline bool Engine::haveReceiversApart(std::span<const Emission> messages) {
  // No bag is in use, so its place in each slot can hold a mark. One that is there by chance only costs time.
  const std::uint32_t mark = --lastMark_;
  for (const Emission& message : messages) {
    for (const Route& route : topology_.routes[message.output]) {
      if (route.isDirect == 0 || std::exchange(arena_[route.slot].chain, mark) == mark) {
        return false;
      }
    }
  }
  return true;
}

[[gnu::always_inline]] inline bool Engine::handOverSeveral(const Slot* finished) {
  if (context_.outbox_.size() > mostHandedOver || !haveReceiversApart(context_.outbox_)) [[unlikely]] {
    return false;
  }
  mail_.messages.clear();
  mail_.messages.swap(context_.outbox_);
  bool isAnyHeard = false;
  for (Emission& message : mail_.messages) {
    const bool isHeard = taps_.hears(message.output);
    isAnyHeard |= isHeard;
    parcel_.fillFrom(message);
    passOn(topology_.routes.firstOf(message.output), isHeard);
    if (isHeard) {
      message.value = parcel_.empty();
    } else {
      parcel_.empty();
    }
  }
  closeHandOver(mostHandedOver);
  if (taps_.any()) {
    if (isAnyHeard) {
      context_.caller_ = nullptr;
      sampleMessages();
    }
    sampleIfTapped(finished);
    for (const Emission& message : mail_.messages) {
      sampleReceivers(topology_.routes.firstOf(message.output));
    }
    endSampling();
  }
  return true;
}

/// Delivers the messages of this round, in which nothing comes from outside and the only atomic that was due, if any,
/// has `finished`. Then it runs the next rounds, for as long as they only pass messages on.
[[gnu::always_inline]] inline void Engine::passMessagesOn(const Slot* finished) {
  for (;; finished = nullptr) {
    // Those skipped so far belong to this round or an earlier step, and call for no further round.
    context_.skipped_ = 0;
    // In most rounds no atomic gets two messages, and so no bags need be gathered.
    if (!(context_.outbox_.size() == 1 ? handOverOne(finished) : handOverSeveral(finished))) [[unlikely]] {
      finishInBags(finished);
    }
    if (context_.outbox_.empty() || !imminent_.empty() || now().round + 1 >= firstNotedRound_) {
      return;
    }
    ++context_.moment_.round;
  }
}

/// Only if the round that has begun `hasOneCause`.
[[gnu::noinline]] void Engine::runOneCause() {
  Slot* const due = active_.empty() ? nullptr : &arena_[active_.front()];
  if (due != nullptr) {
    fireAndFinish(*due);
  }
  passMessagesOn(due);
  context_.caller_ = nullptr;
}

/// In a small network, most steps are begun by one atomic, and then only pass messages on. This runs those that come
/// next, up to the first that is not so. It leaves the rest of that step, and all that is rare, to the general loop.
[[gnu::noinline]] void Engine::runLoneSteps(Ticks limit, const std::atomic<bool>& pause) {
  limit = std::min({limit, nextInputTime_ - 1, tooFar - 1});
  // `needsCare_` may be left over from a round that has since calmed down.
  while ((!needsCare_ || isCalm()) && context_.outbox_.empty() && !pause.load(std::memory_order_relaxed)) {
    const Scan scan = scanDeadlines();
    if (scan.earliest > limit || scan.first != scan.last || !scan.first->finishesAsItFires) {
      break;
    }
    context_.moment_ = {scan.earliest, 1};
    ++counts_.steps;
    fireAndFinish(*scan.first);
    passMessagesOn(scan.first);
  }
  context_.caller_ = nullptr;
}

} // namespace devs::detail
