#include "engine.h"

#include <algorithm>

namespace devs::detail {

Arena::Arena(const Topology& topology)
    : topology_(topology), behaviours_(topology.types.size()),
      cells_(static_cast<Cell*>(::operator new(topology.cellCount * sizeof(Cell), cacheLine))) {}

Arena::~Arena() {
  for (ComponentId id = 1; id <= lastPlaced_; ++id) {
    if (const ComponentRecord& component = topology_.components[id]; component.isAtomic()) {
      Slot& slot = (*this)[component.slot];
      slot.behaviour->destroy(slot.state());
    }
  }
}

void Arena::place(ComponentId atomic, const std::function<void(Slot&)>& fill) {
  const ComponentRecord& component = topology_.components[atomic];
  const AtomicType& type = *topology_.types[component.type];
  auto& behaviour = behaviours_[component.type];
  if (!behaviour) {
    behaviour = type.behaviour(workspace_);
  }
  const Caller caller{atomic, component.firstOutput, static_cast<std::uint32_t>(component.ports->outputs.size())};
  fill(*new (cells_.get() + component.slot) Slot{
      .caller = caller, .confluence = component.confluence, .clock = type.info().clock, .behaviour = behaviour.get()});
  lastPlaced_ = atomic;
}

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
  Caller unplaced{};
  try {
    for (ComponentId id = 1; id < topology_.components.size(); ++id) {
      if (!topology_.components[id].isAtomic()) {
        continue;
      }
      unplaced.id = id;
      context_.caller_ = &unplaced;
      arena_.place(id, [&](Slot& slot) {
        slot.behaviour->construct(slot.state(), {network_->parameters(id), context_, streams_[id]});
      });
      scheduleFirst(topology_.components[id].slot);
    }
  } catch (...) {
    fail();
  }
  context_.caller_ = nullptr;
}

Engine::Engine(const Engine& other)
    : network_(other.network_), topology_(other.topology_), options_(other.options_), arena_(topology_),
      streams_(other.streams_), queue_(other.queue_), imminent_(other.imminent_), inputs_(other.inputs_),
      nextInputTime_(other.nextInputTime_), lastSent_(other.lastSent_), counts_(other.counts_),
      stopped_(other.stopped_), sawFarDeadline_(other.sawFarDeadline_) {
  if (other.failed_) {
    throw std::logic_error("a failed run cannot be copied");
  }
  options_.log = nullptr;
  context_.outbox_ = other.context_.outbox_;
  prepareContext(other.now());
  for (ComponentId id = 1; id < topology_.components.size(); ++id) {
    if (topology_.components[id].isAtomic()) {
      arena_.place(id, [&original = other.slotOf(id)](Slot& slot) {
        slot.last = original.last;
        slot.deadline = original.deadline;
        slot.behaviour->copy(slot.state(), original.state());
      });
    }
  }
}

void Engine::prepareContext(Moment moment) {
  context_.engine_ = this;
  context_.moment_ = moment;
  context_.resolution_ = topology_.resolution;
  context_.strict_ = options_.strict;
  firstNotedRound_ = std::min(firstNotedRound_, options_.maxRounds / 2);
}

const Slot& Engine::slotOf(ComponentId atomic) const {
  const ComponentRecord& component = topology_.components.at(atomic);
  if (!component.isAtomic()) {
    throw std::invalid_argument(network_->path(atomic) + " is not an atomic");
  }
  return arena_[component.slot];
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
  if (caller == nullptr) {
    throw;
  }
  try {
    throw;
  } catch (const ScriptError& error) {
    throw errorAt(error.what(), {caller->id}, error.line());
  } catch (const std::bad_alloc&) {
    throw errorAt("out of memory", {caller->id});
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
  if (input.port.side == Side::Output || input.value.isNone()) {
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

void Engine::refillQueue() {
  queue_.restart(now().time);
  for (const ComponentRecord& component : topology_.components) {
    if (component.isAtomic()) {
      if (const Ticks deadline = arena_[component.slot].deadline; deadline > now().time && deadline < tooFar) {
        queue_.push({deadline, component.slot});
      }
    }
  }
}

Ticks Engine::nextTime() const {
  if (inStep()) {
    return now().time;
  }
  const Ticks next = std::min(nextInputTime_, queue_.earliestWhere([&](const DeadlineQueue::Entry& entry) {
    return arena_[entry.slot].deadline == entry.time;
  }));
  return next == never && !atomicsDueTooFar().empty() ? tooFar : next;
}

std::vector<ComponentId> Engine::atomicsDueTooFar() const {
  std::vector<ComponentId> atomics;
  for (ComponentId id = 1; sawFarDeadline_ && id < topology_.components.size(); ++id) {
    if (topology_.components[id].isAtomic() && slotOf(id).deadline == tooFar) {
      atomics.push_back(id);
    }
  }
  return atomics;
}

void Engine::refuseFarDeadlines() const {
  if (auto atomics = atomicsDueTooFar(); !atomics.empty()) {
    throw errorAt("the only deadlines left are beyond the last tick, " + topology_.resolution.format(tooFar - 1) +
                      ". Choose a coarser resolution, give the run an end time, or write inf for never",
                  std::move(atomics));
  }
}

} // namespace devs::detail
