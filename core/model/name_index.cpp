#include "model/name_index.h"

#include <algorithm>
#include <utility>

namespace devs::model {

bool NameIndex::add(std::string_view name, std::size_t position) {
  if (size_ * 2 >= slots_.size()) {
    for (Slot& old : std::exchange(slots_, std::vector<Slot>(std::max<std::size_t>(slots_.size() * 2, 4)))) {
      if (old.position) {
        const std::size_t slot = slotOf(old.name);
        slots_[slot] = std::move(old);
      }
    }
  }
  Slot& slot = slots_[slotOf(name)];
  if (slot.position) {
    return false;
  }
  slot = {static_cast<std::uint32_t>(position), std::string(name)};
  ++size_;
  return true;
}

std::optional<std::uint32_t> NameIndex::find(std::string_view name) const {
  return slots_.empty() ? std::nullopt : slots_[slotOf(name)].position;
}

std::size_t NameIndex::slotOf(std::string_view name) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = std::hash<std::string_view>()(name) & mask;
  while (slots_[slot].position && slots_[slot].name != name) {
    slot = (slot + 1) & mask;
  }
  return slot;
}

} // namespace devs::model
