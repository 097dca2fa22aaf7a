// How texts, lists and records lie in memory: each is one pooled block.

#include "layouts.h"

#include <devs/pool.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace devs {

using detail::LayoutId;
using detail::noLayout;
using Known = detail::NameInLayouts;

namespace {

/// Writing, comparing and freeing a value all recurse through it, so it is bounded.
constexpr std::size_t mostBytes = std::size_t{1} << 30;
constexpr std::size_t deepest = 255;

/// A record with no layout has these behind its parts.
using OwnKeys = std::vector<FieldKey>;

OwnKeys& keysBehind(std::span<Value> parts) {
  return *std::launder(reinterpret_cast<OwnKeys*>(parts.data() + parts.size()));
}

[[noreturn, gnu::noinline]] void throwTooLarge() { throw std::length_error("a list or record may hold at most 1 GiB"); }

} // namespace

Value::Value(std::string text) {
  const auto bytes = static_cast<std::uint32_t>(std::min(text.size(), mostBytes));
  data_.shared = new (allocatePooled(sizeof(Payload) + sizeof(std::string))) Payload{.bytes = bytes};
  new (data_.shared + 1) std::string(std::move(text));
  tag_ = tagOf(Kind::Text);
}

const std::string& Value::text() const {
  require(isText(), "a text");
  return *std::launder(reinterpret_cast<const std::string*>(data_.shared + 1));
}

[[gnu::always_inline]] inline Value Value::allocate(Kind kind, std::size_t count, LayoutId layout) {
  if (count > mostBytes / sizeof(Value)) {
    throwTooLarge();
  }
  const bool hasOwnKeys = kind == Kind::Record && layout == noLayout;
  Value value;
  value.data_.shared =
      new (allocatePooled(sizeof(Payload) + count * sizeof(Value) + (hasOwnKeys ? sizeof(OwnKeys) : 0))) Payload;
  value.tag_ = tagOf(kind, count, layout);
  return value;
}

[[gnu::noinline]] void Value::measure(std::size_t nameBytes) {
  std::size_t bytes = parts().size_bytes() + nameBytes;
  Tag levels = 0;
  for (const Value& part : parts()) {
    if (part.isShared()) {
      bytes += part.data_.shared->bytes;
      levels = std::max(levels, part.depth() + 1);
    }
  }
  tag_ |= std::min<Tag>(levels, deepest) << depthShift;
  if (levels > deepest) {
    throw std::length_error("a value may be nested at most 256 deep");
  }
  if (bytes > mostBytes) {
    throwTooLarge();
  }
  data_.shared->bytes = static_cast<std::uint32_t>(bytes);
}

[[gnu::always_inline]] inline bool Value::Payload::disown() {
  // The only owner need not tell anyone.
  return owners.load(std::memory_order_acquire) == 1 || owners.fetch_sub(1, std::memory_order_acq_rel) == 1;
}

[[gnu::flatten]] void Value::release(Payload* payload, Tag tag) noexcept {
  constexpr Tag signalTag = tagOf(Kind::Record, 1, detail::signalLayout) | Tag{1} << depthShift;
  if (!payload->disown()) {
    return;
  }
  // The commonest value with a payload in its payload is a signal. Its terms take its place here.
  if (tag == signalTag) {
    const auto& terms = *std::launder(reinterpret_cast<const Value*>(payload + 1));
    Payload* const record = std::exchange(payload, terms.data_.shared);
    tag = terms.tag_;
    freePooled(record, sizeof(Payload) + sizeof(Value));
    if (!payload->disown()) {
      return;
    }
  }
  const auto kind = static_cast<Kind>(tag & byteMask);
  const bool hasLayout = static_cast<LayoutId>(tag >> layoutShift) != noLayout;
  if ((tag >> depthShift & byteMask) == 0 && (hasLayout || kind == Kind::List)) [[likely]] {
    freePooled(payload, sizeof(Payload) + (tag >> countShift) * sizeof(Value));
  } else {
    destroy(payload, tag);
  }
}

[[gnu::noinline]] void Value::destroy(Payload* payload, Tag tag) noexcept {
  const auto kind = static_cast<Kind>(tag & byteMask);
  const std::span<Value> parts(reinterpret_cast<Value*>(payload + 1), tag >> countShift);
  std::size_t bytes = sizeof(Payload) + parts.size_bytes();
  std::ranges::destroy(parts);
  if (kind == Kind::Text) [[unlikely]] {
    std::destroy_at(std::launder(reinterpret_cast<std::string*>(payload + 1)));
    bytes += sizeof(std::string);
  } else if (kind == Kind::Record && static_cast<LayoutId>(tag >> layoutShift) == noLayout) [[unlikely]] {
    std::destroy_at(&keysBehind(parts));
    bytes += sizeof(OwnKeys);
  }
  freePooled(payload, bytes);
}

Value Value::list(std::vector<Value> items) {
  Value list = allocate(Kind::List, items.size(), noLayout);
  std::uninitialized_move(items.begin(), items.end(), list.parts().data());
  list.measure(0);
  return list;
}

Value Value::list(std::initializer_list<Value> items) {
  Value list = allocate(Kind::List, items.size(), noLayout);
  std::uninitialized_copy(items.begin(), items.end(), list.parts().data());
  list.measure(0);
  return list;
}

Value Value::record(std::vector<Field> fields) { return recordOf(std::move(fields), false); }

Value Value::recordOf(std::vector<Field> fields, bool forBlock) {
  if (std::ranges::adjacent_find(fields, std::ranges::greater_equal{}, &Field::name) != fields.end()) {
    std::ranges::reverse(fields);
    std::ranges::stable_sort(fields, {}, &Field::name);
    fields.erase(std::ranges::unique(fields, {}, &Field::name).begin(), fields.end());
  }
  const LayoutId layout = detail::layoutFor(fields, forBlock ? detail::Asker::Block : detail::Asker::Anyone);
  OwnKeys keys(layout == noLayout ? fields.size() : 0);
  std::size_t nameBytes = detail::layoutOf(layout).nameBytes;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    nameBytes += fields[index].name.size();
    keys[index] = {std::move(fields[index].name), fields[index].integerKey};
  }
  Value record = allocate(Kind::Record, fields.size(), layout);
  Value* part = record.parts().data();
  for (Field& field : fields) {
    std::construct_at(part, std::move(field.value));
    ++part;
  }
  if (layout == noLayout) {
    new (static_cast<void*>(part)) OwnKeys(std::move(keys));
  }
  record.measure(nameBytes);
  return record;
}

[[gnu::flatten]] Value signalValue(std::span<const double> coefficients) {
  Value terms = Value::allocate(Value::Kind::List, coefficients.size(), noLayout);
  std::uninitialized_copy(coefficients.begin(), coefficients.end(), terms.parts().data());
  const auto bytes = static_cast<std::uint32_t>(coefficients.size() * sizeof(Value));
  terms.data_.shared->bytes = bytes;
  Value signal = Value::allocate(Value::Kind::Record, 1, detail::signalLayout);
  signal.data_.shared->bytes = bytes + sizeof(Value);
  signal.tag_ |= Value::Tag{1} << Value::depthShift;
  std::construct_at(signal.parts().data(), std::move(terms));
  return signal;
}

std::span<const FieldKey> Value::keys() const {
  if (values().empty()) {
    return {};
  }
  return layout() == noLayout ? keysBehind(parts()) : detail::layoutOf(layout()).keys;
}

[[gnu::noinline]] const Value* Value::search(FieldName name) const {
  const Value* field = find(name.text());
  if (layout() != noLayout) {
    const auto position = field != nullptr ? Known::first + (field - parts().data()) : Known::absent;
    name.known_->positions[layout()].store(static_cast<std::uint8_t>(position), std::memory_order_relaxed);
  }
  return field;
}

inline void Value::copyBitsTo(Value* place) const {
  std::memcpy(static_cast<void*>(place), static_cast<const void*>(this), sizeof(Value));
}

[[gnu::noinline]] void Value::ownParts(std::size_t nameBytes) {
  for (const Value& part : parts()) {
    if (part.isShared()) {
      part.data_.shared->owners.fetch_add(1, std::memory_order_relaxed);
    }
  }
  measure(nameBytes);
}

template <std::size_t Count>
[[gnu::flatten, gnu::noinline]] Value Value::withByLayout(std::span<const FieldChange, Count> changes) const {
  LayoutId wider = layout();
  bool holdsPayloads = depth() > 0;
#pragma GCC unroll 2
  for (const FieldChange& change : changes) {
    wider = change.name.known_->widened[wider].load(std::memory_order_acquire);
    holdsPayloads |= change.value.isShared();
  }
  const auto positionOf = [wider](const FieldChange& change) {
    return change.name.known_->positions[wider].load(std::memory_order_relaxed) - Known::first;
  };
  std::uint32_t added = 0;
#pragma GCC unroll 2
  for (const FieldChange& change : changes) {
    const int position = positionOf(change);
    const std::uint8_t before = change.name.known_->positions[layout()].load(std::memory_order_relaxed);
    if (position < 0 || before == Known::unknown) [[unlikely]] {
      return withBySearch(changes);
    }
    added |= before == Known::absent ? 1U << position : 0;
  }

  const detail::Layout& target = detail::layoutOf(wider);
  Value record = allocate(Kind::Record, target.keys.size(), wider);
  Value* const fields = record.parts().data();
  record.data_.shared->bytes = static_cast<std::uint32_t>(target.keys.size() * sizeof(Value) + target.nameBytes);
  // The old fields keep their order, around the new ones. All are copied as plain bits, and owned once they are final.
  std::uint32_t oldPositions = ~added;
  for (const Value& old : parts()) {
    old.copyBitsTo(fields + std::countr_zero(oldPositions));
    oldPositions &= oldPositions - 1;
  }
#pragma GCC unroll 2
  for (const FieldChange& change : changes) {
    change.value.copyBitsTo(fields + positionOf(change));
  }
  if (holdsPayloads) {
    record.ownParts(target.nameBytes);
  }
  return record;
}

Value Value::with(std::span<const FieldChange> changes) const {
  switch (changes.size()) {
  case 0:
    return withBySearch(changes);
  case 1:
    return withByLayout(changes.first<1>());
  case 2:
    return withByLayout(changes.first<2>());
  default:
    return withByLayout(changes);
  }
}

/// It notes what `with` needs to know to do the same again with no search.
[[gnu::noinline]] Value Value::withBySearch(std::span<const FieldChange> changes) const {
  if (layout() == noLayout || parts().size() + changes.size() > detail::mostKeysInALayout) {
    std::vector<Field> changed = fields();
    for (const auto& [name, value] : changes) {
      changed.push_back({name.text(), value});
    }
    return recordOf(std::move(changed), false);
  }
  Value record = *this;
  for (const auto& [name, value] : changes) {
    std::vector<Field> changed = record.fields();
    changed.push_back({name.text(), value});
    const LayoutId before = record.layout();
    record = recordOf(std::move(changed), true);
    if (before != noLayout) {
      name.known_->widened[before].store(record.layout(), std::memory_order_release);
    }
  }
  for (const FieldChange& change : changes) {
    static_cast<void>(search(change.name));
    static_cast<void>(record.search(change.name));
  }
  return record;
}

} // namespace devs
