#include "engine.h"

#include <algorithm>

namespace devs {

using Extent = detail::Engine::Extent;

namespace {

/// Calls `read` on an atomic's slot, and reports what its block throws as a fault of that atomic.
auto readSlot(const detail::Engine& engine, ComponentId atomic, auto read) {
  const detail::Slot* slot = engine.findSlot(atomic);
  using Result = decltype(read(*slot->behaviour, slot->state()));
  try {
    return slot != nullptr ? read(*slot->behaviour, slot->state()) : Result();
  } catch (const std::exception& error) {
    throw engine.errorAt(error.what(), {atomic});
  }
}

} // namespace

Simulator::Simulator(NetworkPtr network, RunOptions options)
    : engine_(std::make_unique<detail::Engine>(std::move(network), std::move(options))) {
  engine_->owner_ = this;
}

Simulator::Simulator(const Simulator& other) : engine_(std::make_unique<detail::Engine>(*other.engine_)) {
  engine_->owner_ = this;
}

Simulator::Simulator(Simulator&& other) noexcept : engine_(std::move(other.engine_)) {
  if (engine_) {
    engine_->owner_ = this;
  }
}

Simulator& Simulator::operator=(Simulator other) noexcept {
  engine_.swap(other.engine_);
  if (engine_) {
    engine_->owner_ = this;
  }
  return *this;
}

Simulator::~Simulator() = default;

bool Simulator::copyable() const {
  const auto canCopyAll = [this](const AtomicTypePtr& type) {
    const TypeInfo& info = type->info();
    for (ComponentId id = 0; info.isCopyable != nullptr && id < network().componentCount(); ++id) {
      if (network().type(id) == type.get() && !info.isCopyable(network().parameters(id))) {
        return false;
      }
    }
    return info.copyable;
  };
  return !engine_->failed_ && std::ranges::all_of(engine_->topology_.types, canCopyAll);
}

void Simulator::observe(Observer& observer) { engine_->observe(observer, std::nullopt); }

void Simulator::observe(Observer& observer, std::span<const ComponentId> components) {
  engine_->observe(observer, components);
}

void Simulator::forget(Observer& observer) { engine_->forget(observer); }

void Simulator::sampleMessages(SampleSink& sink, std::size_t key, Endpoint port, const std::vector<std::string>& path) {
  if (network().canChange()) {
    engine_->taps_.addForMessages({&sink, key, path}, port);
    return;
  }
  for (const auto& [start, routes] : network().upstreamOf(port)) {
    for (std::size_t route = 0; route < routes; ++route) {
      engine_->taps_.addForMessages({&sink, key, path}, start);
    }
    engine_->markUnheardOutputs(start.component);
  }
}

void Simulator::sampleVariable(SampleSink& sink, std::size_t key, ComponentId atomic, int index,
                               std::vector<std::string> path) {
  if (!engine_->topology_.record(atomic).isPrototype()) {
    const Value first = variable(atomic, index, path);
    sink.onSample(key, now(), first);
    detail::Slot& slot = engine_->arena_[engine_->topology_.record(atomic).slot];
    engine_->taps_.addForVariable({&sink, key, std::move(path)}, slot, index, first);
    return;
  }
  engine_->taps_.addForMembers({&sink, key, std::move(path)}, atomic, index);
  for (const ComponentId member : network().isPrototype(atomic) ? membersLike(atomic) : std::vector{atomic}) {
    if (exists(member)) {
      engine_->taps_.welcomeToLatest(*engine_->findSlot(member), atomic, now());
    } else {
      sink.onSample(key, now(), {});
    }
  }
}

void Simulator::adopt(const SampleSink& owner, std::unique_ptr<SampleRelay> relay) {
  relay->passOn(now());
  engine_->taps_.adopt(owner, std::move(relay));
}

void Simulator::forget(SampleSink& sink) { engine_->taps_.remove(sink); }

void Simulator::setLog(Log log) { engine_->options_.log = std::move(log); }

void Simulator::setStrict(bool strict) { engine_->setStrict(strict); }

void Simulator::setUntil(Ticks until) { engine_->options_.until = until; }

void Simulator::setMemoryLimit(std::size_t bytes) { engine_->options_.memoryLimit = bytes; }

void Simulator::inject(Input input) { engine_->inject(std::move(input)); }

bool Simulator::round(Ticks limit) { return engine_->advance(Extent::Round, limit, nullptr); }

bool Simulator::step(Ticks limit) { return engine_->advance(Extent::Step, limit, nullptr); }

bool Simulator::run(Ticks limit, const std::atomic<bool>* pause) { return engine_->advance(Extent::Run, limit, pause); }

const Network& Simulator::network() const { return *engine_->network_; }

const RunOptions& Simulator::options() const { return engine_->options_; }

Moment Simulator::now() const { return engine_->now(); }

Ticks Simulator::nextTime() const { return engine_->nextTime(); }

bool Simulator::inStep() const { return engine_->inStep(); }

bool Simulator::stopped() const { return engine_->stopped_; }

bool Simulator::finished() const {
  if (engine_->failed_ || (stopped() && !inStep())) {
    return true;
  }
  const Ticks next = nextTime();
  return next == never || next > options().until;
}

Counts Simulator::counts() const { return engine_->counts_; }

std::size_t Simulator::bytes() const {
  return engine_->topology_.cellCount * sizeof(detail::Cell) + engine_->holdings().total;
}

std::vector<Remark> Simulator::remarks() const {
  std::vector<Remark> remarks;
  if (!engine_->failed_ && !inStep()) {
    for (const auto review : engine_->topology_.distinctFunctions(&TypeInfo::review)) {
      review(*this, remarks);
    }
  }
  return remarks;
}

std::vector<ComponentId> Simulator::atomics() const {
  std::vector<ComponentId> found;
  engine_->arena_.forEachSlot([&](detail::SlotOffset /*offset*/, const detail::Slot& slot) {
    if (exists(slot.caller.id)) {
      found.push_back(slot.caller.id);
    }
  });
  if (network().canChange()) {
    std::ranges::sort(found, {}, [&](ComponentId atomic) { return engine_->topology_.rank(atomic); });
  }
  return found;
}

bool Simulator::exists(ComponentId component) const {
  return !engine_->changes_ || engine_->changes_->membership.exists(component);
}

std::vector<ComponentId> Simulator::membersLike(ComponentId prototype) const {
  std::vector<ComponentId> members;
  if (network().isPrototype(prototype)) {
    engine_->changes_->membership.forEachLike(prototype, [&](ComponentId member) { members.push_back(member); });
  }
  return members;
}

std::vector<Endpoint> Simulator::targetsOf(Endpoint port) const {
  const detail::Topology& topology = engine_->topology_;
  std::vector<Endpoint> targets;
  if (engine_->changes_) {
    engine_->changes_->rewiring.addTargets(port, engine_->changes_->membership, targets);
  } else {
    std::ranges::transform(topology.couplings[topology.node(port)], std::back_inserter(targets),
                           [&](detail::Node node) { return topology.endpoint(node); });
  }
  return targets;
}

Ticks Simulator::deadline(ComponentId atomic) const {
  const detail::Slot* slot = engine_->findSlot(atomic);
  if (slot == nullptr) {
    return never;
  }
  return isSettled(slot->deadline) ? now().time : slot->deadline;
}

bool Simulator::waitsToSettle(ComponentId atomic) const {
  const detail::Slot* slot = engine_->findSlot(atomic);
  return slot != nullptr && isSettled(slot->deadline);
}

Ticks Simulator::clockStart(ComponentId atomic) const {
  const detail::Slot* slot = engine_->findSlot(atomic);
  return slot != nullptr ? slot->last : now().time;
}

void Simulator::readState(ComponentId atomic, std::vector<Variable>& into, Detail detail) const {
  into.clear();
  readSlot(*engine_, atomic, [&](Behaviour& behaviour, const void* state) {
    behaviour.readState(state, network().resolution(), into, detail);
  });
}

int Simulator::variableIndex(ComponentId atomic, std::string_view name) const {
  static_cast<void>(engine_->findSlot(atomic)); // It refuses a coupled component.
  return engine_->arena_.behaviourOf(atomic).variableIndex(name);
}

Value Simulator::variable(ComponentId atomic, int index) const {
  return readSlot(*engine_, atomic, [&](Behaviour& behaviour, const void* state) {
    return behaviour.readVariable(state, network().resolution(), index);
  });
}

Value Simulator::variable(ComponentId atomic, int index, std::span<const std::string> path) const {
  return readSlot(*engine_, atomic, [&](Behaviour& behaviour, const void* state) {
    return behaviour.readPart(state, network().resolution(), index, path);
  });
}

Value Simulator::contents(ComponentId atomic) const {
  return readSlot(*engine_, atomic, [&](Behaviour& behaviour, const void* state) {
    return behaviour.contents(state, network().resolution());
  });
}

} // namespace devs
