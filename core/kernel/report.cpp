#include "engine.h"

#include <algorithm>
#include <numeric>

namespace devs::detail {

void Engine::observe(Observer& observer, std::optional<std::span<const ComponentId>> components) {
  forget(observer);
  Subscription& subscription = subscriptions_.emplace_back(Subscription{&observer, std::nullopt});
  if (components) {
    subscription.components.emplace(components->begin(), components->end());
  }
  updateWatched();
}

void Engine::forget(Observer& observer) {
  std::erase_if(subscriptions_, [&](const Subscription& subscription) { return subscription.observer == &observer; });
  updateWatched();
}

void Engine::updateWatched() {
  watchesAll_ = false;
  watched_.assign(topology_.components.size(), 0);
  for (const Subscription& subscription : subscriptions_) {
    if (!subscription.components || topology_.canChange) {
      watchesAll_ = true;
      continue;
    }
    for (const ComponentId component : *subscription.components) {
      watched_.at(component) = 1;
    }
  }
}

bool Engine::isWatched() const {
  std::uint8_t watched = watchesAll_ || sawOtherDelivery_ ? 1 : 0;
  for (const SlotOffset offset : active_) {
    watched |= watched_[arena_[offset].caller.id];
  }
  for (const Emission& message : mail_.messages) {
    watched |= watched_[message.sender];
  }
  return watched != 0;
}

void Engine::orderMessages() {
  sentOrder_.resize(mail_.messages.size());
  std::iota(sentOrder_.begin(), sentOrder_.end(), 0);
  if (!std::ranges::is_sorted(mail_.messages, {}, &Emission::sender)) {
    std::ranges::sort(sentOrder_, [&](std::uint32_t one, std::uint32_t other) { return mail_.precedes(one, other); });
  }
}

inline void Engine::sampleMessage(const Emission& message) {
  if (message.sender == rootComponent) [[unlikely]] {
    taps_.samplePassage(injected_[message.output].port, now(), message.value);
  } else if (taps_.hears(message.output)) {
    taps_.sampleOutput(message.output, now(), message.value);
  }
}

inline void Engine::sampleVariables(const Slot& slot) {
  if (taps_.watches(slot.caller.id)) {
    context_.caller_ = &slot.caller;
    taps_.sampleVariables(slot, now());
    context_.caller_ = nullptr;
  }
}

void Engine::sampleMessages() {
  const auto isHeard = [&](const Emission& message) {
    return message.sender == rootComponent || taps_.hears(message.output);
  };
  if (std::ranges::none_of(mail_.messages, isHeard)) {
    return;
  }
  orderMessages();
  for (const std::uint32_t index : sentOrder_) {
    sampleMessage(mail_.messages[index]);
  }
}

void Engine::sampleRound() {
  if (changes_) {
    for (const auto& [port, message] : changes_->passed) {
      taps_.samplePassage(port, now(), mail_.messages[message].value);
    }
  } else {
    sampleMessages();
  }
  for (const SlotOffset offset : active_) {
    sampleVariables(arena_[offset]);
  }
  for (const SlotOffset offset : reconfigured_) {
    sampleVariables(arena_[offset]);
  }
  reconfigured_.clear();
}

void Engine::describeRound() {
  orderMessages();
  sent_.clear();
  received_.clear();
  for (const std::uint32_t index : sentOrder_) {
    const Emission& message = mail_.messages[index];
    for (const Route route : routesOf(message)) {
      const ComponentId receiver = route.endsAt(Side::Output) ? rootComponent : arena_[route.slot].caller.id;
      received_.push_back(
          {{receiver, static_cast<Side>(route.side), route.port}, static_cast<std::uint32_t>(sent_.size())});
    }
    const PortIndex port = message.output - topology_.components[message.sender].firstOutput;
    sent_.push_back({message.sender == rootComponent ? injected_[message.output].port
                                                     : Endpoint{message.sender, Side::Output, port},
                     &message.value, index < waitingMessages_});
  }
  describeTransitions();
}

void Engine::describeTransitions() {
  transitions_.clear();
  for (const SlotOffset offset : active_) {
    const Slot& slot = arena_[offset];
    const TransitionKind due = slot.bagSize > 0 ? TransitionKind::Confluent : TransitionKind::Internal;
    transitions_.push_back({slot.caller.id, slot.imminent ? due : TransitionKind::External, now().time - slot.last});
  }
}

void Engine::reportBetween(const Slot& slot) {
  for (const Subscription& subscription : subscriptions_) {
    subscription.observer->onBetween(*owner_, slot.caller.id);
  }
}

void Engine::report() {
  Round round{now(), sent_, received_, transitions_};
  if (changes_) {
    round.passed = changes_->passed;
    round.added = changes_->added;
    round.removed = changes_->removed;
    changes_->showsLeavers = true;
  }
  for (const Subscription& subscription : subscriptions_) {
    subscription.observer->onRound(*owner_, round);
  }
  if (changes_) {
    changes_->showsLeavers = false;
  }
}

} // namespace devs::detail
