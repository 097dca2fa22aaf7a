// How texts, lists and records lie in memory: each is one pooled block.

#include "layouts.h"

#include <devs/pool.h>

#include <algorithm>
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

/// The record of a signal, which lies before its list.
constexpr std::size_t signalHeadBytes = sizeof(std::int64_t) + sizeof(Value);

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
  constexpr Tag kindAndDepth = byteMask | byteMask << depthShift;
  if (!payload->disown()) {
    return;
  }
  if ((tag & kindAndDepth) == tagOf(Kind::Record) && layoutIn(tag) != noLayout) {
    freePooled(payload, sizeof(Payload) + (tag >> countShift) * sizeof(Value));
    return;
  }
  const std::size_t terms = plainTermsIn(tag);
  if (terms == 0) {
    destroy(payload, tag);
  } else if (termsIn(payload)->disown()) {
    freePooled(payload, signalHeadBytes + sizeof(Payload) + terms * sizeof(Value));
  }
}

[[gnu::noinline]] void Value::destroy(Payload* payload, Tag tag) noexcept {
  const auto kind = static_cast<Kind>(tag & byteMask);
  const std::span<Value> parts(payload->parts(), tag >> countShift);
  std::size_t bytes = sizeof(Payload) + parts.size_bytes();
  if (layoutIn(tag) == detail::termsLayout) [[unlikely]] {
    freePooled(reinterpret_cast<std::byte*>(payload) - signalHeadBytes, signalHeadBytes + bytes);
    return;
  }
  std::ranges::destroy(parts);
  if (kind == Kind::Text) [[unlikely]] {
    std::destroy_at(std::launder(reinterpret_cast<std::string*>(payload + 1)));
    bytes += sizeof(std::string);
  } else if (kind == Kind::Record && layoutIn(tag) == noLayout) [[unlikely]] {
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

Value Value::longSignal(std::span<const double> coefficients) {
  return record({{"signal", list(std::vector<Value>(coefficients.begin(), coefficients.end()))}});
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

[[gnu::noinline]] Value::Tag Value::ownParts(Payload* payload, Tag tag) {
  Value record(payload, tag);
  for (const Value& part : record.parts()) {
    if (part.isShared()) {
      part.data_.shared->owners.fetch_add(1, std::memory_order_relaxed);
    }
  }
  record.measure(detail::layoutOf(record.layout()).nameBytes);
  return std::exchange(record.tag_, 0);
}

std::optional<Value::Widening> Value::widening(std::span<const FieldChange> changes, std::uint8_t* positions) const {
  LayoutId wider = layout();
  for (const FieldChange& change : changes) {
    wider = change.name.known_->widened[wider].load(std::memory_order_acquire);
  }
  std::uint32_t added = 0;
  for (const FieldChange& change : changes) {
    const std::uint8_t before = change.name.known_->positions[layout()].load(std::memory_order_relaxed);
    const std::uint8_t after = change.name.known_->positions[wider].load(std::memory_order_relaxed);
    if (after < Known::first || before == Known::unknown) [[unlikely]] {
      return std::nullopt;
    }
    *positions = after - Known::first;
    added |= before == Known::absent ? 1U << *positions : 0;
    ++positions;
  }
  const detail::Layout& target = detail::layoutOf(wider);
  const std::size_t count = target.keys.size();
  return Widening{.tag = tagOf(Kind::Record, count, wider),
                  .bytes = static_cast<std::uint32_t>(count * sizeof(Value) + target.nameBytes),
                  .oldPositions = static_cast<std::uint32_t>((Tag{1} << count) - 1) & ~added};
}

[[gnu::flatten]] Value Value::with(std::span<const FieldChange> changes) const {
  std::array<std::uint8_t, detail::mostKeysInALayout> positions; // NOLINT(*-member-init): `widening` fills it
  const bool mayBeKnown = !changes.empty() && changes.size() <= positions.size();
  const std::optional<Widening> how = mayBeKnown ? widening(changes, positions.data()) : std::nullopt;
  if (!how) [[unlikely]] {
    return withBySearch(changes);
  }
  Payload* const record = widened(*how);
  bool holdsPayloads = depth() > 0;
  for (std::size_t index = 0; index < changes.size(); ++index) {
    changes[index].value.copyBitsTo(record->parts() + positions[index]);
    holdsPayloads |= changes[index].value.isShared();
  }
  return adopting(record, how->tag, holdsPayloads);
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
