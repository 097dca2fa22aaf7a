// Loops for the rounds and steps that have no ties and no observer.

#include "hand_over.h"

namespace devs::detail {

[[gnu::always_inline]] inline bool Engine::haveReceiversApart(std::span<const Emission> messages) {
  // No bag is in use, so its place in each slot can hold a mark. One that is there by chance only costs time.
  --lastMark_;
  for (const Emission& message : messages) {
    for (const Route& route : topology_.routes[message.output]) {
      if (route.isDirect == 0 || std::exchange(arena_[route.slot].chain, lastMark_) == lastMark_) {
        return false;
      }
    }
  }
  return true;
}

[[gnu::always_inline]] inline bool Engine::handOverEach(Slot* due, Ticks advance) {
  if (context_.outbox_.size() > mostHandedOver || !haveReceiversApart(context_.outbox_)) {
    return false;
  }
  mail_.messages.clear();
  mail_.messages.swap(context_.outbox_);
  context_.skipped_ = 0;
  if (due != nullptr) {
    finishInternal(*due, advance);
  }
  for (const Emission& message : mail_.messages) {
    passOn(message, topology_.routes[message.output]);
  }
  context_.caller_ = nullptr;
  closeRound(mostHandedOver);
  if (taps_.any()) {
    sampleSeveral(due);
  }
  return true;
}

[[gnu::noinline]] bool Engine::handOverSeveral(Slot* due, Ticks advance) { return handOverEach(due, advance); }

[[gnu::noinline]] void Engine::sampleSeveral(const Slot* due) {
  sampleMessages();
  if (due != nullptr && due->isTapped) {
    sampleTapped(*due);
  }
  for (const Emission& message : mail_.messages) {
    sampleReceivers(topology_.routes[message.output]);
  }
  taps_.endRound(now());
}

/// Runs the rounds that come next for as long as they only pass messages on. The step has no input from outside.
[[gnu::noinline]] void Engine::runPassingRounds() {
  while (!context_.outbox_.empty() && imminent_.empty() && now().round + 1 < firstNotedRound_) {
    ++context_.moment_.round;
    if (!(context_.outbox_.size() == 1 ? handOver(nullptr, never) : handOverEach(nullptr, never))) {
      finishInBags(nullptr);
    }
  }
}

/// In a small network, most steps are begun by one atomic, and then only pass messages on. This runs those that come
/// next, up to the first that is not so. It leaves the rest of that step, and all that is rare, to the general loop.
[[gnu::noinline]] void Engine::runLoneSteps(Ticks limit, const std::atomic<bool>& pause) {
  limit = std::min({limit, nextInputTime_ - 1, tooFar - 1});
  while (!stopped_ && !pause.load(std::memory_order_relaxed)) {
    const Scan scan = scanDeadlines();
    if (scan.earliest > limit || scan.first != scan.last) {
      return;
    }
    context_.moment_ = {scan.earliest, 1};
    ++counts_.steps;
    Slot& due = *scan.first;
    const Ticks advance = fireAlone(due);
    if (!handOver(&due, advance)) {
      finishInBags(&due);
    }
    if (!context_.outbox_.empty()) {
      runPassingRounds();
      if (!context_.outbox_.empty()) {
        return;
      }
    }
    if (!imminent_.empty() || !settling_.empty()) {
      return;
    }
    if (context_.skipped_ > 0) {
      countEmptyRound();
    }
  }
}

} // namespace devs::detail
