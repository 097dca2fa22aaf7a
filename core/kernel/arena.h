#pragma once

#include "topology.h"

#include <new>

namespace devs::detail {

/// The slots and states of every atomic in one block, and the behaviours that they point to. With populations the block
/// must be free to grow, so each state is then kept elsewhere, and the slot has a pointer to it.
class Arena {
public:
  using Fill = std::function<void(Slot&)>;

  explicit Arena(const Topology& topology);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  Slot& operator[](SlotOffset offset) const { return *std::launder(reinterpret_cast<Slot*>(cells_.get() + offset)); }
  [[nodiscard]] SlotOffset offsetOf(const Slot& slot) const {
    return static_cast<SlotOffset>(reinterpret_cast<const Cell*>(&slot) - cells_.get());
  }
  [[nodiscard]] Behaviour& behaviourOf(ComponentId atomic) const { return *behaviours_[topology_.record(atomic).type]; }
  [[nodiscard]] Workspace& workspace() { return workspace_; }

  /// Makes an atomic's slot and has `fill` make its state. Atomics are placed in the order of their ids. Of a
  /// prototype it makes only the behaviour.
  void place(ComponentId atomic, const Fill& fill);
  /// The same for a part of a member. Every slot may move.
  SlotOffset placeMember(ComponentId atomic, const Fill& fill);
  void removeMember(SlotOffset offset);
  /// Places copies of the members that `other` has, at the same offsets.
  void copyMembers(const Arena& other);
  static void copySlot(Slot& slot, const Slot& original);

  /// Calls `visit` with the offset and the slot of each atomic that is placed.
  void forEachSlot(const auto& visit) const {
    for (ComponentId id = 1; id <= lastPlaced_; ++id) {
      if (const ComponentRecord& component = topology_.components[id];
          component.isAtomic() && !component.isPrototype()) {
        visit(component.slot, (*this)[component.slot]);
      }
    }
    for (SlotOffset offset = topology_.cellCount; offset < end_; offset += cellsOfAMember) {
      if ((*this)[offset].behaviour != nullptr) {
        visit(offset, (*this)[offset]);
      }
    }
  }

private:
  static constexpr SlotOffset cellsOfAMember = sizeof(Slot) / sizeof(Cell) + 1;
  static constexpr std::align_val_t cacheLine{64};
  struct Release {
    void operator()(Cell* cells) const { ::operator delete(cells, cacheLine); }
  };

  void makeSlot(SlotOffset offset, const Caller& caller, const Fill& fill);
  SlotOffset appendEmptySlot();

  const Topology& topology_;
  Workspace workspace_;
  std::vector<std::unique_ptr<Behaviour>> behaviours_;
  std::unique_ptr<Cell, Release> cells_;
  ComponentId lastPlaced_ = rootComponent;
  /// Members' slots follow those of the topology, up to `end_`. One with no behaviour is free.
  SlotOffset end_ = topology_.cellCount;
  SlotOffset capacity_ = topology_.cellCount;
  std::vector<SlotOffset> free_;
};

} // namespace devs::detail
