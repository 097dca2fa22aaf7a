#pragma once

#include <devs/field_name.h>
#include <devs/pool.h>

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace devs {

struct Field;
struct FieldChange;
template <std::size_t Count> class Stamp;

/// A message, a parameter or a state variable. Immutable, and cheap to copy on any thread.
/// An accessor for another kind throws std::invalid_argument, with a message fit for users.
class Value {
public:
  enum class Kind : std::uint8_t { None, Boolean, Integer, Real, Text, List, Record };

  /// No value, as of a variable that is not set.
  Value() = default;
  template <std::same_as<bool> Bool> Value(Bool boolean) : data_{.integer = boolean}, tag_(tagOf(Kind::Boolean)) {}
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool>)
  Value(Integer integer) : data_{.integer = static_cast<std::int64_t>(integer)}, tag_(tagOf(Kind::Integer)) {}
  Value(double real) : data_{.real = real}, tag_(tagOf(Kind::Real)) {}
  Value(std::string text);
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  static Value list(std::vector<Value> items);
  static Value list(std::initializer_list<Value> items);
  /// Sorts the fields by name. Of two with one name, the later is kept.
  static Value record(std::vector<Field> fields);

  Value(const Value& other) : data_(other.data_), tag_(other.tag_) {
    if (isShared()) {
      data_.shared->owners.fetch_add(1, std::memory_order_relaxed);
    }
  }
  Value(Value&& other) noexcept : data_(other.data_), tag_(std::exchange(other.tag_, 0)) {}
  Value& operator=(Value other) noexcept {
    std::swap(data_, other.data_);
    std::swap(tag_, other.tag_);
    return *this;
  }
  ~Value() {
    if (isShared()) {
      release(data_.shared, tag_);
    }
  }

  /// A real with a mark, which copies keep and which no comparison, output or script sees. A job's `created` is marked
  /// with the block that made it, so that an observer can tell two like jobs apart.
  static Value marked(double real, std::uint32_t mark) {
    Value value(real);
    value.tag_ = tagOf(Kind::Real, mark);
    return value;
  }
  /// 0 for none.
  [[nodiscard]] std::uint32_t mark() const { return kind() == Kind::Real ? tag_ >> countShift : 0; }

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(tag_ & byteMask); }
  [[nodiscard]] bool isNone() const { return kind() == Kind::None; }
  [[nodiscard]] bool isNumber() const { return kind() == Kind::Integer || kind() == Kind::Real; }
  [[nodiscard]] bool isText() const { return kind() == Kind::Text; }
  [[nodiscard]] bool isList() const { return kind() == Kind::List; }
  [[nodiscard]] bool isRecord() const { return kind() == Kind::Record; }

  [[nodiscard]] bool boolean() const;
  /// An integer, or a real that is whole.
  [[nodiscard]] std::int64_t integer() const { return kind() == Kind::Integer ? data_.integer : wholeReal(); }
  /// An integer or a real.
  [[nodiscard]] double number() const {
    require(isNumber(), "a number");
    return kind() == Kind::Real ? data_.real : static_cast<double>(data_.integer);
  }
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::span<const Value> items() const {
    require(isList(), "a list");
    return parts();
  }

  // A record's fields are in order of name. An empty list counts as an empty record, as a script cannot tell them
  // apart.
  [[nodiscard]] std::span<const FieldKey> keys() const;
  [[nodiscard]] std::span<const Value> values() const {
    require(isRecord() || (isList() && parts().empty()), "a record");
    return parts();
  }
  /// A copy of both.
  [[nodiscard]] std::vector<Field> fields() const;

  /// The field of that name; null if there is none, or if this is no record.
  [[nodiscard]] const Value* find(std::string_view name) const;
  [[nodiscard]] const Value* find(FieldName name) const {
    using Known = detail::NameInLayouts;
    const std::uint8_t position = name.known_->positions[layout()].load(std::memory_order_relaxed);
    if (position >= Known::first) [[likely]] {
      return parts().data() + (position - Known::first);
    }
    return position == Known::absent ? nullptr : search(name);
  }
  /// This record with fields added or replaced.
  [[nodiscard]] Value with(std::string name, Value value) const;
  [[nodiscard]] Value with(std::span<const FieldChange> changes) const;
  [[nodiscard]] Value with(std::initializer_list<FieldChange> changes) const;

  /// True when both read the same in a trace: 1 equals 1.0, and nan equals nan.
  friend bool operator==(const Value& left, const Value& right) {
    if (left.tag_ == tagOf(Kind::Integer) && right.tag_ == left.tag_) {
      return left.data_.integer == right.data_.integer;
    }
    return left.equals(right);
  }

  /// Becomes `value`, and returns true, unless it equals that.
  bool update(Value&& value) {
    if (value.tag_ == tagOf(Kind::Integer) && tag_ == value.tag_) [[likely]] {
      return std::exchange(data_.integer, value.data_.integer) != value.data_.integer;
    }
    return updateAny(value);
  }
  /// The same for a `signalValue`. If this is one as long, with no other owner, it is changed in place.
  bool updateSignal(std::span<const double> coefficients);

private:
  friend Value signalValue(std::span<const double> coefficients);
  friend std::span<const Value> signalCoefficients(const Value& value);
  friend class PlainSignal;
  friend class SampleBuffer;
  template <std::size_t Count> friend class Stamp;

  /// The start of a block on the heap. A text follows it, or the parts of a list or a record.
  struct alignas(std::int64_t) Payload {
    /// Whether that was the last owner.
    bool disown();
    Value* parts() { return reinterpret_cast<Value*>(this + 1); }

    std::atomic<std::uint32_t> owners = 1;
    /// As if nothing were shared.
    std::uint32_t bytes = 0;
  };
  union Data {
    std::int64_t integer;
    double real;
    Payload* shared;
  };

  /// From its lowest byte: the kind, how deep payloads lie within the parts, two bytes of layout, and the number of
  /// parts.
  using Tag = std::uint64_t;
  static constexpr Tag byteMask = 0xff;
  static constexpr int depthShift = 8;
  static constexpr int layoutShift = 16;
  static constexpr int countShift = 32;
  static constexpr Tag tagOf(Kind kind, Tag count = 0, Tag layout = detail::noLayout) {
    return static_cast<Tag>(kind) | layout << layoutShift | count << countShift;
  }

  Value(Payload* payload, Tag tag) : data_{.shared = payload}, tag_(tag) {}

  [[nodiscard]] bool isShared() const { return kind() >= Kind::Text; }
  [[nodiscard]] Tag depth() const { return tag_ >> depthShift & byteMask; }
  [[nodiscard]] detail::LayoutId layout() const { return layoutIn(tag_); }
  static detail::LayoutId layoutIn(Tag tag) { return static_cast<detail::LayoutId>(tag >> layoutShift); }
  /// 0 unless it is a signal in one block.
  static std::size_t plainTermsIn(Tag tag) {
    const std::size_t terms = std::size_t{layoutIn(tag)} - detail::signalLayout;
    return terms <= detail::mostTermsInOneBlock ? terms : 0;
  }
  /// Of such a signal: that of its list, which follows the record's only part.
  static Payload* termsIn(Payload* signal) { return reinterpret_cast<Payload*>(signal->parts() + 1); }
  [[nodiscard]] std::span<Value> parts() const {
    return {data_.shared->parts(), static_cast<std::size_t>(tag_ >> countShift)};
  }

  void require(bool holds, const char* wanted) const {
    if (!holds) [[unlikely]] {
      throwWrongKind(wanted);
    }
  }
  [[noreturn]] void throwWrongKind(const char* wanted) const;
  [[nodiscard]] std::int64_t wholeReal() const;
  [[nodiscard]] bool equals(const Value& other) const;
  /// May leave its old self in `value`.
  bool updateAny(Value& value);
  [[nodiscard]] const Value* search(FieldName name) const;

  /// What the records of one layout become when some fields are set.
  struct Widening {
    Tag tag;
    /// As in Payload, if no part has one.
    std::uint32_t bytes;
    /// A bit for each position that an old field goes to.
    std::uint32_t oldPositions;
  };
  /// Empty until `withBySearch` has made these changes to such a record. Fills in where each one goes.
  [[nodiscard]] std::optional<Widening> widening(std::span<const FieldChange> changes, std::uint8_t* positions) const;
  /// The block of a record, with the old fields in their places as plain bits. The new ones are still to be put in.
  [[nodiscard]] Payload* widened(const Widening& how) const;
  /// The record in such a block, once it is filled.
  static Value adopting(Payload* payload, Tag tag, bool holdsPayloads) {
    return {payload, holdsPayloads ? ownParts(payload, tag) : tag};
  }
  [[nodiscard]] Value withBySearch(std::span<const FieldChange> changes) const;

  /// A list or a record whose parts are still to be made, after which `measure` completes it.
  static Value allocate(Kind kind, std::size_t count, detail::LayoutId layout);
  void measure(std::size_t nameBytes);
  /// Such a copy owns nothing until its holder calls `ownParts`, which also measures.
  void copyBitsTo(Value* place) const {
    place->data_ = data_;
    place->tag_ = tag_;
  }
  /// Returns the tag, with the depth.
  static Tag ownParts(Payload* payload, Tag tag);
  static Value longSignal(std::span<const double> coefficients);
  static Value recordOf(std::vector<Field> fields, bool forBlock);
  static void release(Payload* payload, Tag tag) noexcept;
  static void destroy(Payload* payload, Tag tag) noexcept;

  Data data_{.integer = 0};
  Tag tag_ = 0;
};

struct Field {
  std::string name;
  Value value;
  /// As in FieldKey.
  bool integerKey = false;
};

struct FieldChange {
  FieldName name;
  Value value;
};

[[gnu::always_inline]] inline Value::Payload* Value::widened(const Widening& how) const {
  const std::size_t size = sizeof(Payload) + (how.tag >> countShift) * sizeof(Value);
  auto* const record = new (allocatePooled(size)) Payload{.bytes = how.bytes};
  const Value* old = parts().data();
  for (std::uint32_t left = how.oldPositions; left != 0; left &= left - 1) {
    old->copyBitsTo(record->parts() + static_cast<unsigned>(std::countr_zero(left)));
    ++old;
  }
  return record;
}

inline Value Value::with(std::initializer_list<FieldChange> changes) const { return with(std::span(changes)); }

/// Unlike ==, it tells 1 from 1.0 at any depth, as a script can.
bool identical(const Value& left, const Value& right);

/// What `path` leads to, or no value. A step is a record's field, a list's item counted from 1, or "length".
Value partOf(const Value& value, std::span<const std::string> path);

/// The spelling of a trace cell: texts as they are, lists and records as JSON, nothing for no value.
std::string toText(const Value& value);
void appendText(std::string& into, const Value& value);
/// Compact JSON with sorted keys. Infinities and nan become texts.
std::string toJson(const Value& value);

/// The continuous signal c0 + c1·τ + c2·τ² + …, where τ is the time since the message.
inline Value signalValue(std::span<const double> coefficients) {
  using Payload = Value::Payload;
  const std::size_t count = coefficients.size();
  if (count == 0 || count > detail::mostTermsInOneBlock) [[unlikely]] {
    return Value::longSignal(coefficients);
  }
  // One block holds the record and then its list, which frees it.
  const auto listBytes = static_cast<std::uint32_t>(count * sizeof(Value));
  const auto bytes = static_cast<std::uint32_t>(listBytes + sizeof(Value));
  Value signal;
  signal.data_.shared = new (allocatePooled(2 * sizeof(Payload) + bytes)) Payload{.bytes = bytes};
  signal.tag_ = Value::tagOf(Value::Kind::Record, 1, detail::signalLayout + count) | Value::Tag{1} << Value::depthShift;
  auto* const list = new (signal.data_.shared + 1) Value;
  list->data_.shared = new (list + 1) Payload{.bytes = listBytes};
  list->tag_ = Value::tagOf(Value::Kind::List, count, detail::termsLayout);
  Value* const terms = list->parts().data();
#pragma GCC unroll 4
  for (std::size_t power = 0; power < count; ++power) {
    new (terms + power) Value(coefficients[power]);
  }
  return signal;
}

/// Reads a signal that `signalValue` made, with no test of each coefficient. A view.
class PlainSignal {
public:
  explicit PlainSignal(const Value& value) : value_(value) {}
  explicit PlainSignal(const Value&& value) = delete;
  /// 0 for any other value, which may still be a signal.
  [[nodiscard]] std::size_t size() const { return Value::plainTermsIn(value_.tag_); }
  [[nodiscard]] double operator[](std::size_t power) const {
    return Value::termsIn(value_.data_.shared)->parts()[power].data_.real;
  }

private:
  const Value& value_;
};

inline bool Value::updateSignal(std::span<const double> coefficients) {
  const auto isOwn = [](const Value& value) { return value.data_.shared->owners.load(std::memory_order_acquire) == 1; };
  const PlainSignal old(*this);
  // Most changes show in the first two terms.
  const auto differsAt = [&](std::size_t power) { return std::islessgreater(old[power], coefficients[power]); };
  const std::size_t count = coefficients.size();
  if (count < 2 || old.size() != count || !isOwn(*this) || !isOwn(parts().front()) || !(differsAt(0) || differsAt(1)))
      [[unlikely]] {
    return update(signalValue(coefficients));
  }
  Value* const terms = termsIn(data_.shared)->parts();
  for (std::size_t power = 0; power < count; ++power) {
    terms[power].data_.real = coefficients[power];
  }
  return true;
}

/// The coefficients of a `signal` record; empty for any other value.
inline std::span<const Value> signalCoefficients(const Value& value) {
  if (Value::plainTermsIn(value.tag_) > 0) {
    return value.parts().front().parts();
  }
  if (value.layout() != detail::signalLayout || !value.parts().front().isList()) {
    return {};
  }
  const std::span<const Value> terms = value.parts().front().parts();
  for (const Value& term : terms) {
    if (!term.isNumber()) {
      return {};
    }
  }
  return terms;
}

/// A number, a boolean as 0 or 1, or a signal `elapsed` after its message. Empty for any other value.
inline std::optional<double> levelOf(const Value& value, double elapsed = 0) {
  if (value.isNumber()) [[likely]] {
    return value.number();
  }
  if (value.kind() == Value::Kind::Boolean) {
    return value.boolean() ? 1 : 0;
  }
  const std::span<const Value> coefficients = signalCoefficients(value);
  if (coefficients.empty()) {
    return std::nullopt;
  }
  double level = 0;
  for (std::size_t power = coefficients.size(); power > 0; --power) {
    level = level * elapsed + coefficients[power - 1].number();
  }
  return level;
}

} // namespace devs
