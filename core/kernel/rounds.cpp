#include "engine.h"

#include <algorithm>

namespace devs::detail {
namespace {

constexpr std::size_t mostHandedOver = 8;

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

[[gnu::always_inline]] inline void Engine::forgetOldWaits() {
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

[[gnu::always_inline]] inline void Engine::fire(Slot& slot) {
  slot.imminent = true;
  context_.caller_ = &slot.caller;
  if (slot.confluence == Confluence::InternalFirst) [[likely]] {
    slot.behaviour->outputThenInternal(slot.state(), context_);
  } else {
    slot.behaviour->output(slot.state(), context_);
  }
}

/// For the only atomic that is due. Returns its `ta`, or `notAsked`.
[[gnu::always_inline]] inline Ticks Engine::fireAlone(Slot& slot) {
  if (!slot.finishesAsItFires) [[unlikely]] {
    fire(slot);
    return Behaviour::notAsked;
  }
  context_.caller_ = &slot.caller;
  return slot.behaviour->outputThenInternalThenTa(slot.state(), context_);
}

[[gnu::always_inline]] inline void Engine::fire() {
  for (const SlotOffset offset : active_) {
    fire(arena_[offset]);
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

[[gnu::always_inline]] inline void Engine::schedule(Slot& slot, Ticks advance) {
  if (advance == never) {
    slot.deadline = never;
    return;
  }
  // A sum that overflows, or an advance that is negative, gives no time after now.
  const auto deadline = static_cast<Ticks>(static_cast<std::uint64_t>(slot.last) + static_cast<std::uint64_t>(advance));
  if (deadline <= now().time || deadline >= tooFar) [[unlikely]] {
    scheduleAtEdge(slot, advance);
    return;
  }
  const Ticks before = std::exchange(slot.deadline, deadline);
  if (slot.isScanned || deadline == before) [[likely]] {
    return;
  }
  if (scans_) [[unlikely]] {
    scanOrStartQueue(slot);
  } else {
    queue_.push({deadline, arena_.offsetOf(slot)});
  }
}

/// For an atomic that is due at this instant, or beyond the last tick.
[[gnu::always_inline]] inline void Engine::scheduleAtEdge(Slot& slot, Ticks advance) {
  if (advance < 0) {
    waitToSettle(slot, advance);
  } else if (advance <= now().time - slot.last) [[likely]] {
    slot.deadline = now().time;
    imminent_.push_back(arena_.offsetOf(slot));
  } else {
    slot.deadline = tooFar;
    sawFarDeadline_ = true;
  }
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

[[gnu::always_inline]] inline void Engine::finishInternal(Slot& slot, Ticks advance) {
  ++counts_.internal;
  if (advance == Behaviour::notAsked) {
    if (slot.confluence != Confluence::InternalFirst) [[unlikely]] {
      slot.behaviour->internal(slot.state(), context_);
    }
    advance = slot.behaviour->ta(slot.state(), context_);
  }
  slot.imminent = false;
  slot.last = now().time;
  schedule(slot, advance);
}

[[gnu::always_inline]] inline void Engine::runExternal(Slot& slot, const Bag& bag) {
  ++counts_.external;
  const Ticks advance = slot.behaviour->externalThenTa(slot.state(), context_, now().time - slot.last, bag);
  slot.last = slot.clock == Clock::Transition ? now().time : slot.last;
  schedule(slot, advance);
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
      finishInternal(slot, Behaviour::notAsked);
    }
    slot.bagSize = 0;
  }
  context_.caller_ = nullptr;
}

[[gnu::always_inline]] inline void Engine::passOn(const Emission& message, std::span<const Route> routes) {
  Message only{0, message.value, message.sender};
  const Bag bag({&only, 1});
  for (const Route& route : routes) {
    Slot& slot = arena_[route.slot];
    context_.caller_ = &slot.caller;
    only.port = route.port;
    runExternal(slot, bag);
  }
}

/// In most rounds no atomic gets two messages or is due as well, and no bags are needed. For any other this does
/// nothing, and returns false. Either no atomic has fired, or `due` has by `fireAlone`, and has sent all that there is.
/// The round has no input from outside.
[[gnu::always_inline]] inline bool Engine::handOver(Slot* due, Ticks advance) {
  if (context_.outbox_.size() != 1) [[unlikely]] {
    return handOverSeveral(due, advance);
  }
  const std::span<const Route> routes = topology_.routes[context_.outbox_.front().output];
  if (!routes.empty() && routes.front().isDirect == 0) [[unlikely]] {
    return false;
  }
  const Emission message = std::move(context_.outbox_.back());
  context_.outbox_.pop_back();
  context_.skipped_ = 0;
  if (due != nullptr) {
    finishInternal(*due, advance);
  }
  passOn(message, routes);
  context_.caller_ = nullptr;
  closeRound(2);
  if (taps_.any()) {
    sampleHandOver(message, due, routes);
  }
  return true;
}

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

[[gnu::noinline]] bool Engine::handOverSeveral(Slot* due, Ticks advance) {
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

[[gnu::always_inline]] inline void Engine::closeRound(std::int64_t work) {
  forgetOldWaits();
  workUntilLook_ -= work;
  if (workUntilLook_ < 0) [[unlikely]] {
    watchMemory();
  }
  if (rounding_.anyDistorted()) [[unlikely]] {
    judgeRounding();
  }
}

[[gnu::always_inline]] inline void Engine::deliverInBags() {
  deliver();
  const bool watched = !subscriptions_.empty() && isWatched();
  if (watched) {
    describeRound();
  }
  receive();
  closeRound(std::ssize(active_));
  if (taps_.any()) {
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

inline void Engine::countEmptyRound() {
  context_.skipped_ = 0;
  ++context_.moment_.round;
  if (rounding_.anyDistorted()) [[unlikely]] {
    judgeRounding();
  }
}

/// Counts the next round without running it, if it has only skipped messages to deliver.
inline void Engine::passEmptyRound() {
  if (context_.skipped_ > 0 && imminent_.empty() && context_.outbox_.empty() && nextInputTime_ != now().time &&
      now().round < options_.maxRounds) {
    countEmptyRound();
  }
}

[[gnu::always_inline]] inline void Engine::runRound(bool mayHandOver) {
  if (!mayHandOver) {
    waitingMessages_ = context_.outbox_.size();
  }
  if (!mayHandOver && changes_) [[unlikely]] {
    runChangingRound();
    return;
  }
  const bool hasOneCause = active_.empty() || (active_.size() == 1 && context_.outbox_.empty());
  if (!mayHandOver || !hasOneCause || nextInputTime_ == now().time || now().round >= firstNotedRound_) {
    fire();
    deliverInBags();
    return;
  }
  Slot* const due = active_.empty() ? nullptr : &arena_[active_.front()];
  const Ticks advance = due != nullptr ? fireAlone(*due) : never;
  if (!handOver(due, advance)) {
    finishInBags(due);
  }
}

/// Runs the rounds that come next for as long as they only pass messages on. The step has no input from outside.
[[gnu::noinline]] void Engine::runPassingRounds() {
  while (!context_.outbox_.empty() && imminent_.empty() && now().round + 1 < firstNotedRound_) {
    ++context_.moment_.round;
    if (!handOver(nullptr, never)) {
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

[[gnu::noinline]] void Engine::finishInBags(Slot* due) {
  context_.caller_ = nullptr;
  active_.clear();
  if (due != nullptr) {
    due->imminent = true;
    active_.push_back(arena_.offsetOf(*due));
  }
  deliverInBags();
}

bool Engine::advance(Extent extent, Ticks limit, const std::atomic<bool>* pause) {
  limit = std::min(limit, options_.until);
  // An observer sees every message, and one may come wherever this returns. The bound leaves an atomic that emits
  // without end to be stopped by the outbox.
  constexpr std::uint32_t mostSkippedInARound = 1U << 16;
  const bool maySkip = extent != Extent::Round && subscriptions_.empty() && !changes_;
  context_.mostSkipped_ = maySkip ? mostSkippedInARound : 0;
  const bool mayHandOver =
      subscriptions_.empty() && options_.maxMessages >= mostHandedOver * Route::mostDirect && !changes_;
  const bool takesShortCuts = extent == Extent::Run && mayHandOver && firstNotedRound_ > 1;
  static constexpr std::atomic<bool> neverPaused = false;
  bool ranRound = false;
  try {
    while (!failed_ && beginRound(limit)) {
      runRound(mayHandOver);
      if (takesShortCuts && !context_.outbox_.empty() && nextInputTime_ != now().time) {
        runPassingRounds();
      }
      passEmptyRound();
      if (takesShortCuts && scans_ && !inStep()) {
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
