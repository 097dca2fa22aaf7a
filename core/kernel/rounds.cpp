#include "engine.h"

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

inline bool Engine::beginStep(Ticks limit) {
  while (!stopped_) {
    const Ticks queued = queue_.earliest();
    const Ticks time = std::min(queued, nextInputTime_);
    if (time > limit || time == never) [[unlikely]] {
      if (options_.until == never && sawFarDeadline_ && nextTime() == tooFar) {
        refuseFarDeadlines();
      }
      return false;
    }
    if (time == queued) {
      queue_.popEarliest(
          [&](SlotOffset offset) {
            if (arena_[offset].deadline == time) {
              imminent_.push_back(offset);
            }
          },
          [&](SlotOffset offset) {
            if (outgrowsCache_) {
              prefetch(*upcoming_.emplace_back(&arena_[offset]));
            }
          });
      if (!upcoming_.empty()) {
        prefetchDeliveries();
      }
    }
    if (imminent_.size() > 1) {
      // The queue's order depends on its history, and a deadline that was moved and moved back is in it twice.
      if (!std::ranges::is_sorted(imminent_)) {
        std::ranges::sort(imminent_);
      }
      imminent_.erase(std::ranges::unique(imminent_).begin(), imminent_.end());
    }
    if (!imminent_.empty() || time == nextInputTime_) {
      context_.moment_ = {time, 0};
      return true;
    }
  }
  return false;
}

inline bool Engine::beginRound(Ticks limit) {
  // Replaced deadlines stay in the queue, so a timer that is always reset would fill it.
  if (queue_.size() > 4 * topology_.components.size() + 4096) [[unlikely]] {
    refillQueue();
  }
  if (inStep() ? now().time > limit : !beginStep(limit)) {
    return false;
  }
  counts_.steps += now().round == 0 ? 1 : 0;
  if (++context_.moment_.round > options_.maxRounds) [[unlikely]] {
    refuseEndlessStep("the step needs more than " + std::to_string(options_.maxRounds) + " rounds", "max_rounds");
  }
  active_.swap(imminent_);
  imminent_.clear();
  return true;
}

inline void Engine::fire() {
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
    injected_.push_back({input.port, topology_.routesFrom(input.port)});
  }
  nextInputTime_ = next == inputs_.end() ? never : next->first.time;
}

inline void Engine::deliver() {
  // The two buffers trade places, so bags stay valid while transitions emit for the next round.
  mail_.messages.clear();
  mail_.messages.swap(context_.outbox_);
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
    Mail::Link* const links = mail_.links.data();
    for (const Route route : routes) {
      if (!route.endsAt(Side::Input)) [[unlikely]] {
        deliverElsewhere(route, index);
        continue;
      }
      Slot& receiver = arena_[route.slot];
      if (receiver.bagSize++ == 0 && !receiver.imminent) {
        active_.push_back(route.slot);
      }
      links[linkCount] = {index, route.port, receiver.chain};
      receiver.chain = linkCount++;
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
    refuseEndlessStep("one round delivers more than " + std::to_string(options_.maxMessages) + " messages",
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
  }
  context_.caller_ = nullptr;
  settings_.clear();
}

inline Ticks Engine::confluent(Slot& slot, const Bag& bag) {
  Behaviour& behaviour = *slot.behaviour;
  if (slot.confluence == Confluence::InternalFirst) [[likely]] {
    return behaviour.externalThenTa(slot.state(), context_, 0, bag);
  }
  const Ticks elapsed = now().time - slot.last;
  if (slot.confluence == Confluence::Custom) {
    behaviour.confluent(slot.state(), context_, elapsed, bag);
  } else {
    behaviour.external(slot.state(), context_, elapsed, bag);
    behaviour.internal(slot.state(), context_);
  }
  return behaviour.ta(slot.state(), context_);
}

[[gnu::always_inline]] inline void Engine::schedule(SlotOffset offset, Slot& slot, Ticks advance) {
  if (advance < 0) [[unlikely]] {
    refuseNegative(advance);
  }
  const Ticks deadline = std::max(later(slot.last, advance), now().time);
  if (deadline == now().time) {
    imminent_.push_back(offset);
  } else if (deadline >= tooFar) {
    sawFarDeadline_ |= deadline == tooFar;
  } else if (deadline != slot.deadline) {
    queue_.push({deadline, offset});
  }
  slot.deadline = deadline;
}

void Engine::refuseNegative(Ticks advance) const {
  throw std::domain_error("ta is negative: " + topology_.resolution.format(advance));
}

void Engine::scheduleFirst(SlotOffset offset) {
  Slot& slot = arena_[offset];
  schedule(offset, slot, slot.behaviour->ta(slot.state(), context_));
}

/// Each atomic is scheduled straight after its transition, while its slot is in the cache. No other atomic
/// can affect its `ta`, so that equals asking at the end of the round.
inline void Engine::receive() {
  const Ticks time = now().time;
  for (const SlotOffset offset : active_) {
    Slot& slot = arena_[offset];
    context_.caller_ = &slot.caller;
    Ticks advance = 0;
    if (!slot.imminent) {
      ++counts_.external;
      advance = slot.behaviour->externalThenTa(slot.state(), context_, time - slot.last, mail_.bagOf(slot));
      slot.last = slot.clock == Clock::Transition ? time : slot.last;
    } else if (slot.bagSize > 0) {
      ++counts_.confluent;
      advance = confluent(slot, mail_.bagOf(slot));
      slot.last = time;
    } else {
      ++counts_.internal;
      if (slot.confluence != Confluence::InternalFirst) [[unlikely]] {
        slot.behaviour->internal(slot.state(), context_);
      }
      advance = slot.behaviour->ta(slot.state(), context_);
      slot.last = time;
    }
    slot.imminent = false;
    slot.bagSize = 0;
    schedule(offset, slot, advance);
  }
  context_.caller_ = nullptr;
}

bool Engine::advance(Extent extent, Ticks limit, const std::atomic<bool>* pause) {
  limit = std::min(limit, options_.until);
  bool ranRound = false;
  try {
    while (!failed_ && beginRound(limit)) {
      fire();
      deliver();
      const bool watched = !subscriptions_.empty() && isWatched();
      if (watched) {
        describeRound();
      }
      receive();
      if (watched) {
        report();
      }
      ranRound = true;
      if (extent != Extent::Run && (extent == Extent::Round || !inStep())) {
        break;
      }
      if (pause != nullptr && pause->load(std::memory_order_relaxed)) {
        return false;
      }
    }
  } catch (...) {
    fail();
  }
  return ranRound || extent == Extent::Run;
}

} // namespace devs::detail
