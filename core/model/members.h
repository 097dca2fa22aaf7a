#pragma once

#include "model/faults.h"

#include <map>

/// What a component says of its members.
namespace devs::model {

/// Where a component's instances lie among the parts of a coupled instance.
struct Span {
  /// A population has one for its prototype, and an array with no members has one that gives its ports.
  [[nodiscard]] std::uint32_t width() const {
    return isPopulation ? 1 : static_cast<std::uint32_t>(std::max<std::uint64_t>(shape.count(), 1));
  }
  [[nodiscard]] bool isArray() const { return !shape.sizes.empty(); }

  std::uint32_t first = 0;
  ArrayShape shape{};
  bool isPopulation = false;
  /// False if its count is at fault. It then has no members.
  bool isKnown = true;
};

/// The position of the component that has this part.
std::size_t componentAt(std::span<const Span> spans, std::size_t part);

/// From a `count` whose expressions are evaluated. Throws std::invalid_argument.
ArrayShape shapeOfCount(const Value& count, bool isPopulation);
/// Which of `indexNames` the value reads, among the first `dimensions`.
std::vector<std::string_view> indicesReadBy(const Value& value, std::size_t dimensions);
/// `scope`, behind a member's indices.
std::vector<Field> withIndices(std::span<const Field> scope, std::span<const std::uint32_t> indices);

/// A component's `members`, by their indices.
using MemberValues = std::map<Indices, std::vector<Field>>;
/// Throws std::invalid_argument.
MemberValues readMemberValues(const Component& component, std::size_t dimensions);
/// Gives some members a value of their own for a parameter. No value takes theirs away.
void setMemberValues(Component& component, const std::string& parameter, const std::map<Indices, Value>& values);

} // namespace devs::model
