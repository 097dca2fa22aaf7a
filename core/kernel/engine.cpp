#include "engine.h"

#include <algorithm>

namespace devs::detail {

Engine::Engine(NetworkPtr network, RunOptions options)
    : network_(std::move(network)), topology_(*network_->topology_), options_(std::move(options)), arena_(topology_) {
  if (options_.maxRounds == 0) {
    options_.maxRounds =
        static_cast<std::uint32_t>(std::clamp<std::size_t>(10 * topology_.atomicCount, 100'000, 1U << 31));
  }
  prepareContext({});
  streams_.reserve(topology_.components.size());
  for (const ComponentRecord& component : topology_.components) {
    streams_.emplace_back(options_.seed, options_.replication, component.stream);
  }
  context_.streams_ = streams_.data();
  changes_ = topology_.canChange ? std::make_unique<Changes>(*network_, topology_) : nullptr;
  try {
    for (ComponentId id = 1; id < topology_.components.size(); ++id) {
      if (!topology_.components[id].isAtomic()) {
        continue;
      }
      blamed_.id = id;
      context_.caller_ = &blamed_;
      arena_.place(id, [&](Slot& slot) {
        slot.behaviour->construct(slot.state(), {network_->parameters(id), context_, streams_[id]});
      });
      markUnheardOutputs(id);
      markIfItFinishesAsItFires(id);
      if (!topology_.components[id].isPrototype()) {
        scheduleFirst(topology_.components[id].slot);
      }
    }
    if (changes_) {
      startStructure();
    }
  } catch (...) {
    fail();
  }
  context_.caller_ = nullptr;
}

Engine::Engine(const Engine& other)
    : network_(other.network_), topology_(other.topology_), options_(other.options_), arena_(topology_),
      streams_(other.streams_), scans_(other.scans_), queue_(other.queue_), imminent_(other.imminent_),
      settling_(other.settling_), rounding_(other.rounding_), inputs_(other.inputs_),
      nextInputTime_(other.nextInputTime_), lastSent_(other.lastSent_), counts_(other.counts_),
      stopped_(other.stopped_), sawFarDeadline_(other.sawFarDeadline_) {
  if (other.failed_) {
    throw std::logic_error("a failed run cannot be copied");
  }
  options_.log = nullptr;
  context_.outbox_ = other.context_.outbox_;
  prepareContext(other.now());
  context_.streams_ = streams_.data();
  for (ComponentId id = 1; id < topology_.components.size(); ++id) {
    if (topology_.components[id].isAtomic()) {
      arena_.place(id, [&](Slot& slot) { Arena::copySlot(slot, other.arena_[topology_.components[id].slot]); });
      markUnheardOutputs(id);
      markIfItFinishesAsItFires(id);
    }
  }
  if (other.changes_) {
    changes_ = std::make_unique<Changes>(*other.changes_);
    arena_.copyMembers(other.arena_);
  }
  for (const Slot* slot : other.scanned_) {
    scanned_.push_back(&arena_[other.arena_.offsetOf(*slot)]);
  }
  mostQueued_ = other.mostQueued_;
}

void Engine::prepareContext(Moment moment) {
  context_.engine_ = this;
  context_.moment_ = moment;
  context_.resolution_ = topology_.resolution;
  context_.strict_ = options_.strict;
  context_.streamCount_ = network_->componentCount();
  mail_.isInOrder = topology_.canChange;
  firstNotedRound_ = std::min(firstNotedRound_, options_.maxRounds / 2);
}

void Engine::markUnheardOutputs(ComponentId atomic) {
  constexpr std::uint32_t portsWithABit = 8;
  if (const ComponentRecord& component = topology_.record(atomic); component.isAtomic() && !topology_.canChange) {
    std::uint32_t unheard = 0;
    for (PortIndex port = 0; port < std::min(component.outputCount, portsWithABit); ++port) {
      const std::uint32_t output = component.firstOutput + port;
      unheard |= topology_.routes[output].empty() && !taps_.hears(output) ? 1U << port : 0;
    }
    arena_[component.slot].caller.unheard = unheard;
  }
}

void Engine::markIfItFinishesAsItFires(ComponentId atomic) {
  if (topology_.canChange) {
    return;
  }
  const ComponentRecord& component = topology_.components[atomic];
  const std::vector<std::uint32_t>& starts = topology_.routes.starts;
  const std::span routes(topology_.routes.items.begin() + starts[component.firstOutput],
                         topology_.routes.items.begin() + starts[component.firstOutput + component.outputCount]);
  Slot& slot = arena_[component.slot];
  slot.finishesAsItFires = slot.confluence == Confluence::InternalFirst &&
                           std::ranges::all_of(routes, [](Route route) { return route.isDirect != 0; });
}

const Slot* Engine::findSlot(ComponentId atomic) const {
  const ComponentRecord& component = topology_.record(atomic);
  if (!component.isAtomic()) {
    throw std::invalid_argument(network_->path(atomic) + " is not an atomic");
  }
  if (!changes_) {
    return &arena_[component.slot];
  }
  const Membership& membership = changes_->membership;
  const bool isShown = membership.exists(atomic) || (changes_->showsLeavers && membership.find(atomic) != nullptr);
  return isShown ? &arena_[membership.slotOf(atomic)] : nullptr;
}

RunError Engine::errorAt(const std::string& cause, std::vector<ComponentId> culprits, int line) const {
  constexpr std::size_t mostNamed = 20;
  std::string message = "at time " + topology_.resolution.format(now().time);
  if (now().round > 0) {
    message += ", round " + std::to_string(now().round);
  }
  for (std::size_t index = 0; index < std::min(culprits.size(), mostNamed); ++index) {
    message += (index == 0 ? ", in " : ", ") + network_->path(culprits[index]);
  }
  if (culprits.size() > mostNamed) {
    message += " and " + std::to_string(culprits.size() - mostNamed) + " more";
  }
  return {message + ": " + cause, now(), std::move(culprits), line};
}

void Engine::fail() {
  failed_ = true;
  const Caller* caller = std::exchange(context_.caller_, nullptr);
  try {
    throw;
  } catch (const MemoryLimitPassed&) {
    rejectForMemory(true);
  } catch (const std::bad_alloc&) {
    rejectForMemory(false);
  } catch (...) {
    if (caller == nullptr) {
      throw;
    }
  }
  try {
    throw;
  } catch (const ScriptError& error) {
    throw errorAt(error.what(), {caller->id}, error.line());
  } catch (const std::exception& error) {
    throw errorAt(error.what(), {caller->id});
  } catch (...) {
    throw errorAt("the block threw an exception that is not a std::exception", {caller->id});
  }
}

void Engine::inject(Input input) {
  input.moment.round = std::max(input.moment.round, 1U);
  if (input.moment <= now() || input.moment.time >= tooFar) {
    throw std::invalid_argument("an input must come after the last round, and no later than the last tick");
  }
  if (input.port.side == Side::Output || input.value.isNone() || network_->isLink(input.port)) {
    throw std::invalid_argument("an input needs a value, and an input port or a live parameter");
  }
  static_cast<void>(network_->portName(input.port));
  const Moment moment = input.moment;
  nextInputTime_ = std::min(nextInputTime_, moment.time);
  inputs_.emplace(moment, std::move(input));
  // Skipping replaced deadlines may have taken the queue past the time at which this will wake an atomic.
  if (moment.time < queue_.base()) {
    refillQueue();
  }
}

void Engine::enqueueIfLater(const Slot& slot) {
  if (slot.deadline > now().time && slot.deadline < tooFar) {
    queue_.push({slot.deadline, arena_.offsetOf(slot)});
  }
}

void Engine::refillQueue() {
  queue_.restart(now().time);
  arena_.forEachSlot([&](SlotOffset /*offset*/, const Slot& slot) { enqueueIfLater(slot); });
  mostQueued_ = std::max(mostQueued_, 4 * queue_.size());
}

[[gnu::noinline]] void Engine::scanOrStartQueue(Slot& slot) {
  constexpr std::size_t mostScanned = 12;
  scanned_.insert(std::ranges::upper_bound(scanned_, &slot), &slot);
  slot.isScanned = true;
  if (scanned_.size() <= mostScanned) {
    return;
  }
  scans_ = false;
  for (Slot* const scanned : std::exchange(scanned_, {})) {
    scanned->isScanned = false;
    enqueueIfLater(*scanned);
  }
}

Ticks Engine::nextTime() const {
  if (inStep()) {
    return now().time;
  }
  const auto isCurrent = [&](const DeadlineQueue::Entry& entry) { return arena_[entry.slot].deadline == entry.time; };
  const Ticks next =
      std::min(nextInputTime_, scans_ ? reachable(scanDeadlines().earliest) : queue_.earliestWhere(isCurrent));
  return next == never && !atomicsDueTooFar().empty() ? tooFar : next;
}

std::vector<ComponentId> Engine::atomicsDueTooFar() const {
  std::vector<ComponentId> atomics;
  if (sawFarDeadline_) {
    arena_.forEachSlot([&](SlotOffset /*offset*/, const Slot& slot) {
      if (slot.deadline == tooFar) {
        atomics.push_back(slot.caller.id);
      }
    });
  }
  return atomics;
}

void Engine::validateFarDeadlines() const {
  if (auto atomics = atomicsDueTooFar(); !atomics.empty()) {
    throw errorAt("the only deadlines left are beyond the last tick, " + topology_.resolution.format(tooFar - 1) +
                      ". Choose a coarser resolution, give the run an end time, or write inf for never",
                  std::move(atomics));
  }
}

/// A run with no end would never get its verdict, so that gets it every million steps.
bool Engine::isTimeToJudgeRounding() const {
  constexpr std::uint64_t stepsBetween = 1'000'000;
  if (inStep()) {
    return false;
  }
  if (stopped_ || (options_.until == never && counts_.steps % stepsBetween == 0)) {
    return true;
  }
  const Ticks next = nextTime();
  return next == never || next > options_.until;
}

void Engine::judgeRounding() const {
  if (!isTimeToJudgeRounding()) {
    return;
  }
  const ComponentId atomic = rounding_.firstDistorted();
  throw errorAt(rounding_.describe(atomic, topology_.resolution), {atomic});
}

} // namespace devs::detail
