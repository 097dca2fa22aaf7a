#include "engine.h"

#include <devs/memory.h>

namespace devs::detail {
namespace {

std::string inMebibytes(std::size_t bytes) { return std::to_string(bytes >> 20) + " MiB"; }

} // namespace

std::size_t Engine::bytesOfMail() const {
  std::size_t bytes = mail_.links.size() * sizeof(Mail::Link);
  for (const std::vector<Emission>* messages : {&mail_.messages, &context_.outbox_}) {
    bytes += messages->empty() ? 0 : messages->size() * (sizeof(Emission) + bytesOf(messages->back().value));
  }
  return bytes;
}

Engine::Holdings Engine::holdings() const {
  Holdings found;
  arena_.forEachSlot([&](SlotOffset /*offset*/, const Slot& slot) {
    const std::size_t bytes = slot.behaviour->bytes(slot.state());
    found.total += bytes;
    if (bytes > found.most) {
      found.most = bytes;
      found.holder = slot.caller.id;
    }
  });
  return found;
}

void Engine::watchMemory() {
  constexpr std::int64_t leastWork = 64;
  constexpr std::int64_t mostWork = 1 << 18;
  const std::size_t limit = options_.memoryLimit;
  std::size_t used = limit == 0 ? 0 : memoryInUse();
  // It looks often enough to see the limit coming.
  const bool growsFast = used > memoryAtLastLook_ + limit / 64;
  workBetweenLooks_ = std::clamp(growsFast ? workBetweenLooks_ / 2 : workBetweenLooks_ * 2, leastWork, mostWork);
  workUntilLook_ = workBetweenLooks_;
  memoryAtLastLook_ = used;
  if (used <= limit) {
    return;
  }
  releaseFreeMemory();
  used = memoryInUse();
  // Of the runs that share a process, a small one gives a large one the time to fail first.
  const bool isLarge = holdings().total + bytesOfMail() > limit / 32;
  if (used > limit + (isLarge ? 0 : limit / 8)) {
    throw MemoryLimitPassed();
  }
}

void Engine::rejectForMemory(bool passedLimit) {
  const Holdings held = holdings();
  const std::size_t inMail = bytesOfMail();
  const std::string problem = passedLimit
                                  ? "the run needs more memory than its limit of " + inMebibytes(options_.memoryLimit)
                                  : "the run is out of memory, at " + inMebibytes(memoryInUse());
  if (inMail > held.total && now().round >= firstNotedRound_ && inMail > memoryInUse() / 8) {
    const std::size_t messages = std::max(mail_.messages.size(), context_.outbox_.size());
    context_.outbox_ = std::vector<Emission>();
    rejectEndlessStep(problem + ", with " + std::to_string(messages) + " messages in one round", "");
  }
  const std::string remedy =
      passedLimit ? ". If it is meant to, raise the limit in Simulation → Limits, or with --memory" : "";
  if (held.most < memoryInUse() / 64) {
    throw OutOfMemory(errorAt(problem + remedy, {}));
  }
  throw OutOfMemory(errorAt(problem + ". This block has grown to about " + inMebibytes(held.most) +
                                ", as a line does that gets more jobs than it can serve" + remedy,
                            {held.holder}));
}

} // namespace devs::detail
