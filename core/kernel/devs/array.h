#pragma once

#include <devs/bag.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace devs {

/// A member's place in each dimension of its array, from 1.
using Indices = std::vector<std::uint32_t>;
/// The index that is written "[*]".
inline constexpr std::uint32_t anyIndex = 0;

/// Members are numbered from 1, with the last index fastest.
struct ArrayShape {
  /// It saturates far above any limit.
  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] Indices indicesOf(std::uint32_t number) const;
  /// Empty if there is no such member.
  [[nodiscard]] std::optional<std::uint32_t> numberOf(std::span<const std::uint32_t> indices) const;
  /// "50 × 40".
  [[nodiscard]] std::string format() const;
  bool operator==(const ArrayShape&) const = default;

  std::vector<std::uint32_t> sizes{};
};

/// "cell[3][4]", as a name and its indices.
struct IndexedName {
  /// Takes off only the indices that `format` gives back as they were.
  static IndexedName parse(std::string_view text);
  [[nodiscard]] std::string format() const;
  /// Whether these indices, which may be too few or `anyIndex`, fit a member's.
  [[nodiscard]] bool selects(std::span<const std::uint32_t> member) const;
  bool operator==(const IndexedName&) const = default;

  std::string name;
  Indices indices{};
};

/// Like components under one name.
struct Array {
  ComponentId parent;
  std::string name;
  /// For a population, its size at time 0.
  ArrayShape shape;
  /// Members come and go in a run.
  bool isPopulation = false;
  /// In order. A population has only its prototype, "name[*]", which never runs and which every member is made like.
  std::vector<ComponentId> members{};
};

} // namespace devs
