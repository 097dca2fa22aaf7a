#pragma once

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

/// A message, a parameter or a state variable. Immutable, and cheap to copy on any thread.
/// An accessor for another kind throws std::invalid_argument, with a message fit for users.
class Value {
public:
  enum class Kind : std::uint8_t { None, Boolean, Integer, Real, Text, List, Record };

  /// No value, as of a variable that is not set.
  Value() = default;
  template <std::same_as<bool> Bool> Value(Bool boolean) : data_{.integer = boolean}, kind_(Kind::Boolean) {}
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool>)
  Value(Integer integer) : data_{.integer = static_cast<std::int64_t>(integer)}, kind_(Kind::Integer) {}
  Value(double real) : data_{.real = real}, kind_(Kind::Real) {}
  Value(std::string text);
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  static Value list(std::vector<Value> items);
  /// Sorts the fields by name. Of two with one name, the later is kept.
  static Value record(std::vector<Field> fields);

  Value(const Value& other) : data_(other.data_), kind_(other.kind_) {
    if (isShared()) {
      retain();
    }
  }
  Value(Value&& other) noexcept : data_(other.data_), kind_(std::exchange(other.kind_, Kind::None)) {}
  Value& operator=(Value other) noexcept {
    std::swap(data_, other.data_);
    std::swap(kind_, other.kind_);
    return *this;
  }
  ~Value() {
    if (isShared()) {
      release();
    }
  }

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool isNone() const { return kind_ == Kind::None; }
  [[nodiscard]] bool isNumber() const { return kind_ == Kind::Integer || kind_ == Kind::Real; }
  [[nodiscard]] bool isText() const { return kind_ == Kind::Text; }
  [[nodiscard]] bool isList() const { return kind_ == Kind::List; }
  [[nodiscard]] bool isRecord() const { return kind_ == Kind::Record; }

  [[nodiscard]] bool boolean() const;
  /// An integer, or a real that is whole.
  [[nodiscard]] std::int64_t integer() const;
  /// An integer or a real.
  [[nodiscard]] double number() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::span<const Value> items() const;
  /// In order of name. An empty list counts as an empty record, as a script cannot tell them apart.
  [[nodiscard]] std::span<const Field> fields() const;

  /// The field of that name; null if there is none, or if this is no record.
  [[nodiscard]] const Value* find(std::string_view name) const;
  /// This record with one field added or replaced.
  [[nodiscard]] Value with(std::string name, Value value) const;

  /// True when both read the same in a trace: 1 equals 1.0, and nan equals nan.
  friend bool operator==(const Value& left, const Value& right);

private:
  struct Payload;
  union Data {
    std::int64_t integer;
    double real;
    Payload* shared;
  };

  [[nodiscard]] bool isShared() const { return kind_ >= Kind::Text; }
  void retain() const;
  void release();

  Data data_{.integer = 0};
  Kind kind_ = Kind::None;
};

struct Field {
  std::string name;
  Value value;
  /// The name spells an integer key of a script's table, and becomes one again in the receiver.
  bool integerKey = false;
};

/// The spelling of a trace cell: texts as they are, lists and records as JSON, nothing for no value.
std::string toText(const Value& value);
void appendText(std::string& into, const Value& value);
/// Compact JSON with sorted keys. Infinities and nan become texts.
std::string toJson(const Value& value);

/// The continuous signal c0 + c1·τ + c2·τ² + …, where τ is the time since the message.
Value signalValue(std::span<const double> coefficients);
/// The coefficients of a `signal` record; empty for any other value.
std::span<const Value> signalCoefficients(const Value& value);
/// A number, a boolean as 0 or 1, or a signal `elapsed` after its message. Empty for any other value.
std::optional<double> levelOf(const Value& value, double elapsed = 0);

} // namespace devs
