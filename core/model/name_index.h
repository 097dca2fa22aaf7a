#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace devs::model {

/// The position of each name in a list. The table is flat and holds short names in place, so that looking up one of
/// 100,000 components costs one cache miss and not the four of std::unordered_map.
class NameIndex {
public:
  /// Returns false, and keeps the earlier position, if the name is there already.
  bool add(std::string_view name, std::size_t position);
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;
  [[nodiscard]] bool contains(std::string_view name) const { return find(name).has_value(); }

private:
  struct Slot {
    std::optional<std::uint32_t> position;
    std::string name;
  };
  /// The slot that holds the name, or else the free one where it belongs.
  [[nodiscard]] std::size_t slotOf(std::string_view name) const;

  /// A power of two of them, at most half in use.
  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

} // namespace devs::model
