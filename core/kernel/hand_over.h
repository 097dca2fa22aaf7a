// A round whose messages go straight to their receivers, with no bags.

#pragma once

#include "transitions.h"

namespace devs::detail {

inline constexpr std::size_t mostHandedOver = 8;

[[gnu::always_inline]] inline void Engine::sampleTapped(const Slot& slot) {
  context_.caller_ = &slot.caller;
  taps_.sampleTapped(slot, context_.moment_);
  context_.caller_ = nullptr;
}

[[gnu::always_inline]] inline void Engine::sampleReceivers(std::span<const Route> routes) {
  for (const Route& route : routes) {
    if (const Slot& receiver = arena_[route.slot]; receiver.isTapped) {
      sampleTapped(receiver);
    }
  }
}

[[gnu::always_inline]] inline void Engine::sampleHandOver(const Emission& message, const Slot* due,
                                                          std::span<const Route> routes) {
  taps_.sampleOutput(message.output, context_.moment_, message.value);
  if (due != nullptr && due->isTapped) {
    sampleTapped(*due);
  }
  sampleReceivers(routes);
  taps_.endRound(now());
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

} // namespace devs::detail
