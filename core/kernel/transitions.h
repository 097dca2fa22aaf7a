// The parts of a round that the general loop and the short cuts both inline.

#pragma once

#include "engine.h"

namespace devs::detail {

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
  if (slot.isScanned) [[likely]] {
    return;
  }
  if (deadline == before) {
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
  needsCare_ = true;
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

[[gnu::always_inline]] inline void Engine::finishInternal(Slot& slot, Ticks advance) {
  ++counts_.internal;
  slot.last = now().time;
  schedule(slot, advance);
}

[[gnu::always_inline]] inline void Engine::runExternal(Slot& slot, const Bag& bag) {
  ++counts_.external;
  const Ticks advance = slot.behaviour->externalThenTa(slot.state(), context_, now().time - slot.last, bag);
  slot.last = slot.clock == Clock::Transition ? now().time : slot.last;
  schedule(slot, advance);
}

[[gnu::always_inline]] inline void Engine::closeRound(std::int64_t work) {
  if (!settling_.empty()) [[unlikely]] {
    forgetOldWaits();
  }
  workUntilLook_ -= work;
  if (workUntilLook_ < 0) [[unlikely]] {
    watchMemory();
  }
  if (rounding_.anyDistorted()) [[unlikely]] {
    judgeRounding();
  }
}

} // namespace devs::detail
