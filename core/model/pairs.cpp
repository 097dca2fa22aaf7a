#include "model/pairs.h"

#include "model/faults.h"
#include "model/keys.h"

#include <algorithm>
#include <cmath>

namespace devs::model {
namespace {

/// Calls `take` with each row's position from 1, and its numbers.
void readRows(const Value& rows, const std::string& key, std::size_t width, const auto& take) {
  if (!rows.isList()) {
    throw std::invalid_argument("this pattern needs " + quote(key) + ", a list of rows of whole numbers");
  }
  std::vector<std::int64_t> numbers;
  for (std::size_t position = 1; const Value& row : rows.items()) {
    numbers.clear();
    for (const Value& cell : row.isList() ? row.items() : std::span<const Value>()) {
      if (const auto number = wholeNumberOf(cell)) {
        numbers.push_back(*number);
      }
    }
    if (numbers.size() != width || row.items().size() != width) {
      throw std::invalid_argument("row " + std::to_string(position) + " of " + quote(key) + " must be " +
                                  std::to_string(width) + " whole numbers in [ ], not " + toJson(row).substr(0, 80));
    }
    take(position, numbers);
    ++position;
  }
}

} // namespace

std::string describePattern(const Coupling& coupling) {
  if (!coupling.pattern) {
    return {};
  }
  return std::string(wordsOf<Pattern>.at(static_cast<std::size_t>(*coupling.pattern))) +
         (coupling.wrap ? ", wrapped" : "") + (coupling.bothWays ? ", both ways" : "");
}

std::optional<std::int64_t> wholeNumberOf(const Value& value) {
  const bool isWhole =
      value.isNumber() && value.number() == std::trunc(value.number()) && std::abs(value.number()) <= 1e9;
  return isWhole ? std::optional(static_cast<std::int64_t>(value.number())) : std::nullopt;
}

Pairs::Pairs(const ArrayShape& shape) : senders_(shape), receivers_(shape), offsets_(1) {}

Pairs::Pairs(const Coupling& coupling, ArrayShape senders, ArrayShape receivers, const Value& rows)
    : senders_(std::move(senders)), receivers_(std::move(receivers)), isAll_(coupling.pattern == Pattern::All),
      isOneArray_(coupling.from.component == coupling.to.component), wraps_(coupling.wrap) {
  const Pattern pattern = coupling.pattern.value_or(Pattern::Same);
  if (pattern == Pattern::Edges) {
    setEdges(rows, coupling.bothWays);
  } else if (!isAll_) {
    if (senders_ != receivers_) {
      throw std::invalid_argument("the pattern " + quote(wordsOf<Pattern>.at(static_cast<std::size_t>(pattern))) +
                                  " needs arrays of one shape, but " + quote(coupling.from.component) + " has " +
                                  senders_.format() + " members and " + quote(coupling.to.component) + " has " +
                                  receivers_.format());
    }
    setOffsets(pattern, rows);
  }
}

void Pairs::setOffsets(Pattern pattern, const Value& rows) {
  const std::size_t dimensions = senders_.sizes.size();
  if (pattern == Pattern::Offsets) {
    readRows(rows, "offsets", dimensions, [&](std::size_t /*position*/, const std::vector<std::int64_t>& numbers) {
      std::ranges::copy(numbers, offsets_.emplace_back().begin());
    });
    return;
  }
  if (pattern == Pattern::Next && dimensions > 1) {
    throw std::invalid_argument("the pattern 'next' is for one dimension. For more, use 'offsets'");
  }
  if (pattern == Pattern::Same || pattern == Pattern::Next) {
    offsets_.push_back({pattern == Pattern::Next ? 1 : 0});
    return;
  }
  const ArrayShape around{std::vector<std::uint32_t>(dimensions, 3)};
  for (std::uint32_t number = 1; number <= around.count(); ++number) {
    Offset offset{};
    std::ranges::transform(around.indicesOf(number), offset.begin(), [](std::int64_t index) { return index - 2; });
    const auto moved = std::ranges::count_if(offset, [](std::int64_t step) { return step != 0; });
    if (moved == 1 || (moved > 1 && pattern == Pattern::Moore)) {
      offsets_.push_back(offset);
    }
  }
}

void Pairs::setEdges(const Value& rows, bool bothWays) {
  readRows(rows, "edges", 2, [&](std::size_t position, const std::vector<std::int64_t>& ends) {
    const auto memberOf = [&](const ArrayShape& shape, std::int64_t number) {
      if (number < 1 || static_cast<std::uint64_t>(number) > shape.count()) {
        throw std::invalid_argument("edge " + std::to_string(position) + ", [" + std::to_string(ends[0]) + ", " +
                                    std::to_string(ends[1]) + "], names member " + std::to_string(number) +
                                    ", but they are numbered from 1 to " + std::to_string(shape.count()));
      }
      return static_cast<std::uint32_t>(number - 1);
    };
    edges_.emplace_back(memberOf(senders_, ends[0]), memberOf(receivers_, ends[1]));
    if (bothWays) {
      edges_.emplace_back(memberOf(senders_, ends[1]), memberOf(receivers_, ends[0]));
    }
  });
}

double Pairs::bound() const {
  const std::uint64_t reached = isAll_ ? receivers_.count() : offsets_.size();
  return static_cast<double>(senders_.count()) * static_cast<double>(reached) + static_cast<double>(edges_.size());
}

void Pairs::forEach(const Visit& visit) const {
  for (const auto& [sender, receiver] : edges_) {
    visit(sender, receiver);
  }
  if (!offsets_.empty()) {
    forEachByOffsets(visit);
  }
  const std::uint64_t receivers = receivers_.count();
  for (std::uint32_t sender = 0; isAll_ && sender < senders_.count(); ++sender) {
    for (std::uint32_t receiver = 0; receiver < receivers; ++receiver) {
      if (!isOneArray_ || sender != receiver) {
        visit(sender, receiver);
      }
    }
  }
}

void Pairs::forEachByOffsets(const Visit& visit) const {
  for (std::uint32_t sender = 0; sender < senders_.count(); ++sender) {
    const Indices indices = senders_.indicesOf(sender + 1);
    for (const Offset& offset : offsets_) {
      std::int64_t receiver = 0;
      bool isInside = true;
      for (std::size_t dimension = 0; dimension < indices.size(); ++dimension) {
        const std::int64_t size = senders_.sizes[dimension];
        std::int64_t index = std::int64_t{indices[dimension]} - 1 + offset[dimension];
        if (index < 0 || index >= size) {
          isInside = isInside && wraps_;
          index = (index % size + size) % size;
        }
        receiver = receiver * size + index;
      }
      if (isInside) {
        visit(sender, static_cast<std::uint32_t>(receiver));
      }
    }
  }
}

} // namespace devs::model
