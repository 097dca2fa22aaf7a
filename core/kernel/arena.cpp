#include "arena.h"

#include "boxed_behaviour.h"

#include <cstring>

namespace devs::detail {

Arena::Arena(const Topology& topology)
    : topology_(topology), behaviours_(topology.types.size()),
      cells_(static_cast<Cell*>(::operator new(topology.cellCount * sizeof(Cell), cacheLine))) {}

Arena::~Arena() {
  forEachSlot([](SlotOffset /*offset*/, Slot& slot) { slot.behaviour->destroy(slot.state()); });
}

void Arena::place(ComponentId atomic, const Fill& fill) {
  const ComponentRecord& component = topology_.components[atomic];
  const AtomicType& type = *topology_.types[component.type];
  if (auto& behaviour = behaviours_[component.type]; !behaviour) {
    behaviour = type.behaviour(workspace_);
    if (!topology_.populations.empty()) {
      behaviour = boxBehaviour(std::move(behaviour), type.info().stateSize);
    }
  }
  constexpr std::uint32_t mostOutputs = (1U << 24) - 1;
  if (component.outputCount > mostOutputs) {
    throw std::length_error("an atomic may have at most " + std::to_string(mostOutputs) + " outputs");
  }
  if (!component.isPrototype()) {
    // Where routes can change, messages go by their senders' own port numbers.
    makeSlot(component.slot, {atomic, topology_.canChange ? 0 : component.firstOutput, component.outputCount}, fill);
  }
  lastPlaced_ = atomic;
}

void Arena::makeSlot(SlotOffset offset, const Caller& caller, const Fill& fill) {
  const ComponentRecord& component = topology_.record(caller.id);
  Slot& slot = *new (cells_.get() + offset) Slot{.caller = caller,
                                                 .confluence = component.confluence,
                                                 .clock = topology_.types[component.type]->info().clock,
                                                 .behaviour = behaviours_[component.type].get()};
  try {
    fill(slot);
  } catch (...) {
    slot.behaviour = nullptr;
    throw;
  }
}

SlotOffset Arena::appendEmptySlot() {
  if (end_ + cellsOfAMember > capacity_) {
    capacity_ = end_ + std::max<SlotOffset>(end_ - topology_.cellCount, 16 * cellsOfAMember);
    auto* larger = static_cast<Cell*>(::operator new(capacity_ * sizeof(Cell), cacheLine));
    std::memcpy(larger, cells_.get(), end_ * sizeof(Cell));
    cells_.reset(larger);
  }
  new (cells_.get() + end_) Slot{};
  return std::exchange(end_, end_ + cellsOfAMember);
}

SlotOffset Arena::placeMember(ComponentId atomic, const Fill& fill) {
  if (free_.empty()) {
    free_.push_back(appendEmptySlot());
  }
  const SlotOffset offset = free_.back();
  makeSlot(offset, {atomic, 0, topology_.record(atomic).outputCount}, fill);
  free_.pop_back();
  return offset;
}

void Arena::removeMember(SlotOffset offset) {
  Slot& slot = (*this)[offset];
  std::exchange(slot.behaviour, nullptr)->destroy(slot.state());
  slot.deadline = never;
  free_.push_back(offset);
}

void Arena::copySlot(Slot& slot, const Slot& original) {
  slot.isScanned = original.isScanned;
  slot.last = original.last;
  slot.deadline = original.deadline;
  slot.behaviour->copy(slot.state(), original.state());
}

void Arena::copyMembers(const Arena& other) {
  while (end_ < other.end_) {
    const SlotOffset offset = appendEmptySlot();
    if (const Slot& original = other[offset]; original.behaviour != nullptr) {
      makeSlot(offset, original.caller, [&](Slot& slot) { copySlot(slot, original); });
    }
  }
  free_ = other.free_;
}

} // namespace devs::detail
