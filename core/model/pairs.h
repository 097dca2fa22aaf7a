#pragma once

#include "model/model.h"

#include <functional>

namespace devs::model {

/// Who reaches whom along a coupling between arrays. Members count from 0.
class Pairs {
public:
  using Visit = std::function<void(std::uint32_t sender, std::uint32_t receiver)>;

  /// Each member and the one of its own number.
  explicit Pairs(const ArrayShape& shape);
  /// `rows` are the coupling's offsets or edges, evaluated. Throws std::invalid_argument.
  Pairs(const Coupling& coupling, ArrayShape senders, ArrayShape receivers, const Value& rows);

  /// How many there are at most.
  [[nodiscard]] double bound() const;
  /// A pair may come twice.
  void forEach(const Visit& visit) const;

private:
  using Offset = std::array<std::int64_t, indexNames.size()>;

  void setOffsets(Pattern pattern, const Value& rows);
  void setEdges(const Value& rows, bool bothWays);
  void forEachByOffsets(const Visit& visit) const;

  ArrayShape senders_;
  ArrayShape receivers_;
  bool isAll_ = false;
  bool isOneArray_ = false;
  bool wraps_ = false;
  std::vector<Offset> offsets_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges_;
};

/// Such as "moore, wrapped". Empty if it has none.
std::string describePattern(const Coupling& coupling);
/// The number, if it is whole and at most a billion either way.
std::optional<std::int64_t> wholeNumberOf(const Value& value);

} // namespace devs::model
