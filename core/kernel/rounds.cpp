#include "transitions.h"

#include <algorithm>

namespace devs::detail {
namespace {

/// With the start of the state behind it, which is often on the next cache line.
void prefetch(const Slot& slot) {
  __builtin_prefetch(&slot);
  __builtin_prefetch(reinterpret_cast<const char*>(&slot) + 64);
}

} // namespace

/// In a network larger than the cache, an event misses it four times in a row: for its slot, the start of its routes,
/// the routes, and the receiver. Following that chain for several events at once lets their misses overlap.
void Engine::prefetchDeliveries() {
  constexpr std::size_t mostReceivers = 4;
  const Rows<Route>& routes = topology_.routes;
  for (const Slot* slot : upcoming_) {
    __builtin_prefetch(routes.starts.data() + slot->caller.firstOutput);
  }
  for (const Slot* slot : upcoming_) {
    __builtin_prefetch(routes.items.data() + routes.starts[slot->caller.firstOutput]);
  }
  for (const Slot* slot : upcoming_) {
    const std::size_t first = routes.starts[slot->caller.firstOutput];
    const std::size_t last = routes.starts[slot->caller.firstOutput + slot->caller.outputCount];
    for (std::size_t index = first; index < std::min(last, first + mostReceivers); ++index) {
      if (const Route route = routes.items[index]; route.endsAt(Side::Input)) {
        prefetch(arena_[route.slot]);
      }
    }
  }
  upcoming_.clear();
}

/// Makes those that are due active, in the order of their ids.
[[gnu::always_inline]] inline void Engine::takeDue(Ticks time, const Scan& scan) {
  const auto take = [&](SlotOffset offset) {
    if (arena_[offset].deadline == time) {
      active_.push_back(offset);
    }
  };
  if (scans_) {
    if (scan.first == scan.last) [[likely]] {
      active_.push_back(arena_.offsetOf(*scan.first));
    } else {
      std::ranges::for_each(scanned_, take, [&](const Slot* slot) { return arena_.offsetOf(*slot); });
    }
    return;
  }
  queue_.popEarliest(take, [&](SlotOffset offset) {
    if (outgrowsCache_) {
      prefetch(*upcoming_.emplace_back(&arena_[offset]));
    }
  });
  if (!upcoming_.empty()) {
    prefetchDeliveries();
  }
  if (active_.size() > 1) {
    // The queue's order depends on its history, and a deadline that was moved and moved back is in it twice.
    if (!std::ranges::is_sorted(active_)) {
      std::ranges::sort(active_);
    }
    active_.erase(std::ranges::unique(active_).begin(), active_.end());
  }
}

/// And its first round.
[[gnu::always_inline]] inline bool Engine::beginStep(Ticks limit) {
  active_.clear();
  while (!stopped_) {
    const Scan scan = scanDeadlines();
    const Ticks due = scans_ ? reachable(scan.earliest) : queue_.earliest();
    const Ticks time = std::min(due, nextInputTime_);
    if (time > limit || time == never) [[unlikely]] {
      if (options_.until == never && sawFarDeadline_ && nextTime() == tooFar) {
        validateFarDeadlines();
      }
      return false;
    }
    if (time == due) {
      takeDue(time, scan);
    }
    if (!active_.empty() || time == nextInputTime_) {
      context_.moment_ = {time, 1};
      ++counts_.steps;
      return true;
    }
  }
  return false;
}

/// Input for a later round does not hold them up, since a replay knows of it and the run that it repeats did not.
void Engine::wakeSettled() {
  if (nextInputTime_ == now().time && inputs_.begin()->first <= now()) {
    return;
  }
  for (const Ticks stage = settling_.top().first; !settling_.empty() && settling_.top().first == stage;) {
    const SlotOffset offset = settling_.top().second;
    settling_.pop();
    if (arena_[offset].deadline == stage) {
      arena_[offset].deadline = now().time;
      imminent_.push_back(offset);
    }
  }
}

[[gnu::noinline]] void Engine::forgetOldWaits() {
  while (!settling_.empty() && arena_[settling_.top().second].deadline != settling_.top().first) {
    settling_.pop();
  }
}

[[gnu::always_inline]] inline bool Engine::beginRound(Ticks limit) {
  // Replaced deadlines stay in the queue, so a timer that is always reset would fill it.
  if (queue_.size() > mostQueued_) [[unlikely]] {
    refillQueue();
  }
  if (!inStep()) {
    return beginStep(limit);
  }
  if (now().time > limit) {
    return false;
  }
  counts_.steps += now().round == 0 ? 1 : 0;
  if (++context_.moment_.round > options_.maxRounds) [[unlikely]] {
    rejectEndlessStep("the step needs more than " + std::to_string(options_.maxRounds) + " rounds", "max_rounds");
  }
  if (!settling_.empty() && imminent_.empty() && !outputWaits()) {
    wakeSettled();
  }
  active_.clear();
  if (!imminent_.empty()) {
    active_.swap(imminent_);
  }
  return true;
}

[[gnu::always_inline]] inline void Engine::fire() {
  for (const SlotOffset offset : active_) {
    Slot& slot = arena_[offset];
    slot.imminent = true;
    context_.caller_ = &slot.caller;
    if (slot.confluence == Confluence::InternalFirst) [[likely]] {
      slot.behaviour->outputThenInternal(slot.state(), context_);
    } else {
      slot.behaviour->output(slot.state(), context_);
    }
  }
  context_.caller_ = nullptr;
}

void Engine::admitInputs() {
  injected_.clear();
  auto next = inputs_.begin();
  for (; next != inputs_.end() && next->first <= now(); next = inputs_.erase(next)) {
    Input& input = next->second;
    mail_.messages.push_back({static_cast<std::uint32_t>(injected_.size()), rootComponent, std::move(input.value)});
    injected_.push_back({input.port, changes_ ? std::vector<Route>() : topology_.routesFrom(input.port)});
  }
  nextInputTime_ = next == inputs_.end() ? never : next->first.time;
}

[[gnu::always_inline]] inline void Engine::deliver() {
  // The two buffers trade places, so bags stay valid while transitions emit for the next round.
  mail_.messages.clear();
  mail_.messages.swap(context_.outbox_);
  context_.skipped_ = 0;
  if (nextInputTime_ == now().time) [[unlikely]] {
    admitInputs();
  }
  if (now().round >= firstNotedRound_) [[unlikely]] {
    noteSenders();
  }

  sawOtherDelivery_ = false;
  std::uint32_t linkCount = 0;
  std::uint32_t index = 0;
  for (const Emission& message : mail_.messages) {
    const std::span<const Route> routes = routesOf(message);
    if (linkCount + routes.size() > mail_.links.size()) [[unlikely]] {
      growLinks(linkCount + routes.size());
    }
    for (const Route route : routes) {
      if (!route.endsAt(Side::Input)) [[unlikely]] {
        deliverElsewhere(route, index);
        continue;
      }
      addToBag(route.slot, {index, route.port}, linkCount);
      ++linkCount;
    }
    ++index;
  }
  if (!settings_.empty()) [[unlikely]] {
    applySettings();
  }
}

/// There are never more links than a round may deliver, so the hot loop has one bound to test, not two.
void Engine::growLinks(std::size_t needed) {
  if (needed > options_.maxMessages) {
    noteSenders();
    rejectEndlessStep("one round delivers more than " + std::to_string(options_.maxMessages) + " messages",
                      "max_messages");
  }
  mail_.links.resize(std::min<std::size_t>(needed + needed / 2, options_.maxMessages));
}

void Engine::deliverElsewhere(Route route, std::uint32_t message) {
  sawOtherDelivery_ = true;
  if (route.endsAt(Side::Parameter)) {
    settings_.push_back({route.slot, route.port, message});
  }
}

void Engine::applySettings() {
  const auto target = [](const Setting& setting) { return std::pair(setting.slot, setting.parameter); };
  std::ranges::sort(settings_, [&](const Setting& one, const Setting& other) {
    return target(one) != target(other) ? target(one) < target(other) : mail_.precedes(other.message, one.message);
  });
  settings_.erase(std::ranges::unique(settings_, {}, target).begin(), settings_.end());
  for (const Setting& setting : settings_) {
    Slot& slot = arena_[setting.slot];
    context_.caller_ = &slot.caller;
    const Value& value = mail_.messages[setting.message].value;
    const auto signal = signalCoefficients(value);
    checkParameter(network_->parameters(slot.caller.id).specs()[setting.parameter], signal.empty() ? value : signal[0]);
    slot.behaviour->setParameter(slot.state(), context_, setting.parameter, value);
    if (taps_.any()) {
      reconfigured_.push_back(setting.slot);
    }
  }
  context_.caller_ = nullptr;
  settings_.clear();
}

inline Ticks Engine::confluent(Slot& slot, const Bag& bag) {
  Behaviour& behaviour = *slot.behaviour;
  if (slot.confluence == Confluence::InternalFirst) [[likely]] {
    if (!subscriptions_.empty()) {
      reportBetween(slot);
    }
    return behaviour.externalThenTa(slot.state(), context_, 0, bag);
  }
  const Ticks elapsed = now().time - slot.last;
  if (slot.confluence == Confluence::Custom) {
    behaviour.confluent(slot.state(), context_, elapsed, bag);
  } else {
    behaviour.external(slot.state(), context_, elapsed, bag);
    reportBetween(slot);
    behaviour.internal(slot.state(), context_);
  }
  return behaviour.ta(slot.state(), context_);
}

[[gnu::noinline]] void Engine::waitToSettle(Slot& slot, Ticks advance) {
  if (!isSettled(advance)) {
    throw std::domain_error("ta is negative: " + topology_.resolution.format(advance));
  }
  if (slot.deadline != advance) {
    slot.deadline = advance;
    settling_.emplace(advance, arena_.offsetOf(slot));
  }
}

void Engine::scheduleFirst(SlotOffset offset) {
  Slot& slot = arena_[offset];
  schedule(slot, slot.behaviour->ta(slot.state(), context_));
}

/// Each atomic is scheduled straight after its transition, while its slot is in the cache. No other atomic
/// can affect its `ta`, so that equals asking at the end of the round.
[[gnu::always_inline]] inline void Engine::receive() {
  for (const SlotOffset offset : active_) {
    Slot& slot = arena_[offset];
    context_.caller_ = &slot.caller;
    if (!slot.imminent) {
      if (slot.bagSize == 1) [[likely]] {
        const Message only = mail_.messageAt(slot.chain);
        runExternal(slot, Bag({&only, 1}));
      } else {
        runExternal(slot, mail_.bagOf(slot));
      }
    } else if (slot.bagSize > 0) {
      ++counts_.confluent;
      const Ticks advance = confluent(slot, mail_.bagOf(slot));
      slot.last = now().time;
      slot.imminent = false;
      schedule(slot, advance);
    } else {
      if (slot.confluence != Confluence::InternalFirst) [[unlikely]] {
        slot.behaviour->internal(slot.state(), context_);
      }
      slot.imminent = false;
      finishInternal(slot, slot.behaviour->ta(slot.state(), context_));
    }
    slot.bagSize = 0;
  }
  context_.caller_ = nullptr;
}

[[gnu::always_inline]] inline void Engine::deliverInBags(const Slot* finished) {
  deliver();
  const bool watched = !subscriptions_.empty() && isWatched();
  if (watched) {
    describeRound();
  }
  receive();
  closeRound(std::ssize(active_));
  if (taps_.any()) {
    if (finished != nullptr) {
      active_.insert(active_.begin(), arena_.offsetOf(*finished));
    }
    sampleRound();
    taps_.endRound(now());
  }
  if (watched) {
    report();
  }
}

[[gnu::noinline]] void Engine::runChangingRound() {
  putActiveInBagOrder();
  fire();
  routeMessages();
  putActiveInBagOrder();
  describeTransitions();
  receive();
  if (taps_.any()) {
    sampleRound();
  }
  applyChanges();
  closeRound(std::ssize(active_) + std::ssize(changes_->added));
  taps_.endRound(now());
  report();
}

/// Counts the next round without running it, if it has only skipped messages to deliver.
inline void Engine::passEmptyRound() {
  if (context_.skipped_ > 0 && imminent_.empty() && context_.outbox_.empty() && nextInputTime_ != now().time &&
      now().round < options_.maxRounds) {
    context_.skipped_ = 0;
    ++context_.moment_.round;
    if (rounding_.anyDistorted()) [[unlikely]] {
      judgeRounding();
    }
  }
}

/// Whether no atomic can be due and get a message as well, in the round that has begun.
[[gnu::always_inline]] inline bool Engine::hasOneCause() const {
  return nextInputTime_ != now().time && (active_.empty() || (active_.size() == 1 && context_.outbox_.empty() &&
                                                              arena_[active_.front()].finishesAsItFires));
}

[[gnu::always_inline]] inline void Engine::runRound() {
  waitingMessages_ = context_.outbox_.size();
  if (changes_) [[unlikely]] {
    runChangingRound();
  } else {
    fire();
    deliverInBags();
  }
}

[[gnu::noinline]] void Engine::finishInBags(const Slot* finished) {
  context_.caller_ = nullptr;
  active_.clear();
  deliverInBags(finished);
}

bool Engine::advance(Extent extent, Ticks limit, const std::atomic<bool>* pause) {
  limit = std::min(limit, options_.until);
  // An observer sees every message, and one may come wherever this returns. The bound leaves an atomic that emits
  // without end to be stopped by the outbox.
  constexpr std::uint32_t mostSkippedInARound = 1U << 16;
  const bool maySkip = extent != Extent::Round && subscriptions_.empty() && !changes_;
  context_.mostSkipped_ = maySkip ? mostSkippedInARound : 0;
  const bool takesShortCuts = maySkip && options_.maxMessages >= mostHandedOver * Route::mostDirect;
  static constexpr std::atomic<bool> neverPaused = false;
  needsCare_ = true;
  bool ranRound = false;
  try {
    while (!failed_ && beginRound(limit)) {
      if (takesShortCuts && now().round < firstNotedRound_ && hasOneCause()) {
        runOneCause();
      } else {
        runRound();
      }
      passEmptyRound();
      if (takesShortCuts && extent == Extent::Run && scans_ && firstNotedRound_ > 1 && !inStep()) {
        runLoneSteps(limit, pause != nullptr ? *pause : neverPaused);
        passEmptyRound();
      }
      ranRound = true;
      if (extent != Extent::Run && (extent == Extent::Round || !inStep())) {
        break;
      }
      if (pause != nullptr && pause->load(std::memory_order_relaxed)) [[unlikely]] {
        if (context_.skipped_ == 0) {
          return false;
        }
        context_.mostSkipped_ = 0;
      }
    }
  } catch (...) {
    fail();
  }
  return ranRound || extent == Extent::Run;
}

} // namespace devs::detail
