#include "engine.h"

#include <algorithm>

namespace devs {

using Extent = detail::Engine::Extent;

namespace {

/// Calls `read` on an atomic's slot, and reports what its block throws as a fault of that atomic.
auto readSlot(const detail::Engine& engine, ComponentId atomic, auto read) {
  const detail::Slot& slot = engine.slotOf(atomic);
  try {
    return read(*slot.behaviour, slot.state());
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
  return !engine_->failed_ &&
         std::ranges::all_of(engine_->topology_.types, [](const AtomicTypePtr& type) { return type->info().copyable; });
}

void Simulator::observe(Observer& observer) { engine_->observe(observer, std::nullopt); }

void Simulator::observe(Observer& observer, std::span<const ComponentId> components) {
  engine_->observe(observer, components);
}

void Simulator::forget(Observer& observer) { engine_->forget(observer); }

void Simulator::setLog(Log log) { engine_->options_.log = std::move(log); }

void Simulator::setStrict(bool strict) { engine_->setStrict(strict); }

void Simulator::setUntil(Ticks until) { engine_->options_.until = until; }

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

Ticks Simulator::deadline(ComponentId atomic) const { return engine_->slotOf(atomic).deadline; }

void Simulator::readState(ComponentId atomic, std::vector<Variable>& into) const {
  into.clear();
  readSlot(*engine_, atomic,
           [&](Behaviour& behaviour, const void* state) { behaviour.readState(state, network().resolution(), into); });
}

int Simulator::variableIndex(ComponentId atomic, std::string_view name) const {
  return engine_->slotOf(atomic).behaviour->variableIndex(name);
}

Value Simulator::variable(ComponentId atomic, int index) const {
  return readSlot(*engine_, atomic, [&](Behaviour& behaviour, const void* state) {
    return behaviour.readVariable(state, network().resolution(), index);
  });
}

Value Simulator::contents(ComponentId atomic) const {
  return readSlot(*engine_, atomic, [&](Behaviour& behaviour, const void* state) {
    return behaviour.contents(state, network().resolution());
  });
}

} // namespace devs
