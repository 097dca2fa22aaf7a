// Loops for the rounds and steps that have no ties and no observer. Messages go straight to their receivers.

#include "transitions.h"

namespace devs::detail {

[[gnu::always_inline]] inline void Engine::sampleIfTapped(const Slot& slot) {
  if (slot.isTapped) {
    taps_.sampleTapped(slot, context_.moment_);
  }
}

/// Only if it `finishesAsItFires`, and is the only atomic that is due.
[[gnu::always_inline]] inline void Engine::fireAndFinish(Slot& slot) {
  context_.caller_ = &slot.caller;
  finishInternal(slot, slot.behaviour->outputThenInternalThenTa(slot.state(), context_));
  sampleIfTapped(slot);
}

/// Gives the parcel to the receivers from `route` on, and empties it.
[[gnu::always_inline]] inline void Engine::passOn(const Route* route) {
  for (; route != nullptr; route = route->isLast != 0 ? nullptr : route + 1) {
    Slot& slot = arena_[route->slot];
    context_.caller_ = &slot.caller;
    runExternal(slot, parcel_.addressedTo(route->port, route->isLast != 0));
    sampleIfTapped(slot);
  }
  parcel_.empty();
}

[[gnu::always_inline]] inline bool Engine::handOverOne() {
  const std::uint32_t output = context_.outbox_.back().output;
  const Route* const route = topology_.routes.firstOf(output);
  if (route != nullptr && route->isDirect == 0) [[unlikely]] {
    return false;
  }
  parcel_.fill(std::move(context_.outbox_.back()));
  context_.outbox_.pop_back();
  if (taps_.any()) {
    context_.caller_ = nullptr;
    taps_.sampleOutput(output, context_.moment_, parcel_.value());
  }
  passOn(route);
  workUntilLook_ -= 2;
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

[[gnu::always_inline]] inline bool Engine::handOverSeveral() {
  if (context_.outbox_.size() > mostHandedOver || !haveReceiversApart(context_.outbox_)) [[unlikely]] {
    return false;
  }
  mail_.messages.clear();
  mail_.messages.swap(context_.outbox_);
  if (taps_.any()) {
    context_.caller_ = nullptr;
    sampleMessages();
  }
  for (Emission& message : mail_.messages) {
    parcel_.fill(std::move(message));
    passOn(topology_.routes.firstOf(message.output));
  }
  workUntilLook_ -= mostHandedOver;
  return true;
}

inline bool Engine::isCalm() const {
  return !stopped_ && imminent_.empty() && settling_.empty() && !rounding_.anyDistorted();
}

[[gnu::noinline]] void Engine::closeWithCare() {
  context_.caller_ = nullptr;
  closeRound(0);
  taps_.endRound(now());
  needsCare_ = !isCalm() || taps_.haveRelays();
}

/// Delivers the messages of this round, in which no atomic is still due and nothing comes from outside. Then it runs
/// the next rounds, for as long as they only pass messages on.
[[gnu::always_inline]] inline void Engine::passMessagesOn() {
  while (true) {
    context_.skipped_ = 0;
    // In most rounds no atomic gets two messages, and so no bags need be gathered.
    if (!(context_.outbox_.size() == 1 ? handOverOne() : handOverSeveral())) [[unlikely]] {
      finishInBags();
    } else if (workUntilLook_ < 0 || needsCare_) [[unlikely]] {
      closeWithCare();
    }
    if (context_.outbox_.empty() || !imminent_.empty() || now().round + 1 >= firstNotedRound_) {
      return;
    }
    ++context_.moment_.round;
  }
}

/// Only if the round that has begun `hasOneCause`.
[[gnu::noinline]] void Engine::runOneCause() {
  if (!active_.empty()) {
    fireAndFinish(arena_[active_.front()]);
  }
  passMessagesOn();
  context_.caller_ = nullptr;
}

/// In a small network, most steps are begun by one atomic, and then only pass messages on. This runs those that come
/// next, up to the first that is not so. It leaves the rest of that step, and all that is rare, to the general loop.
[[gnu::noinline]] void Engine::runLoneSteps(Ticks limit, const std::atomic<bool>& pause) {
  limit = std::min({limit, nextInputTime_ - 1, tooFar - 1});
  while ((!needsCare_ || isCalm()) && context_.outbox_.empty() && !pause.load(std::memory_order_relaxed)) {
    const Scan scan = scanDeadlines();
    if (scan.earliest > limit || scan.first != scan.last || !scan.first->finishesAsItFires) {
      break;
    }
    context_.moment_ = {scan.earliest, 1};
    ++counts_.steps;
    fireAndFinish(*scan.first);
    passMessagesOn();
  }
  context_.caller_ = nullptr;
}

} // namespace devs::detail
