#include <devs/value.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace devs {

namespace {

std::optional<std::int64_t> asWhole(double real) {
  if (real >= -0x1p63 && real < 0x1p63 && std::trunc(real) == real) {
    return static_cast<std::int64_t>(real);
  }
  return std::nullopt;
}

bool sameNumber(const Value& left, const Value& right) {
  const bool leftIsInteger = left.kind() == Value::Kind::Integer;
  if (left.kind() != right.kind()) {
    const Value& integer = leftIsInteger ? left : right;
    const Value& real = leftIsInteger ? right : left;
    return asWhole(real.number()) == integer.integer();
  }
  if (leftIsInteger) {
    return left.integer() == right.integer();
  }
  return left.number() == right.number() || (std::isnan(left.number()) && std::isnan(right.number()));
}

Value selectField(const Value& value, const std::string& field) {
  if (const Value* found = value.find(field)) {
    return *found;
  }
  if (!value.isList()) {
    return field == "length" && value.isRecord() ? Value(value.values().size()) : Value();
  }
  if (field == "length") {
    return value.items().size();
  }
  std::size_t position = 0;
  const char* end = field.data() + field.size();
  const bool isPosition = std::from_chars(field.data(), end, position).ptr == end;
  return isPosition && position >= 1 && position <= value.items().size() ? value.items()[position - 1] : Value();
}

} // namespace

void Value::throwWrongKind(const char* wanted) const {
  constexpr std::size_t longestQuote = 60;
  std::string found = isNone() ? "nothing" : toJson(*this);
  if (found.size() > longestQuote) {
    const char* container = isList() ? "a list" : "a record";
    found = isText() ? "a text" : container;
  }
  throw std::invalid_argument(std::string("expected ") + wanted + ", not " + found);
}

bool Value::boolean() const {
  require(kind() == Kind::Boolean, "true or false");
  return data_.integer != 0;
}

std::int64_t Value::wholeReal() const {
  const std::optional<std::int64_t> whole = kind() == Kind::Real ? asWhole(data_.real) : std::nullopt;
  require(whole.has_value(), "a whole number");
  return *whole;
}

std::vector<Field> Value::fields() const {
  const std::span<const FieldKey> names = keys();
  std::vector<Field> fields;
  fields.reserve(names.size() + 1);
  for (std::size_t index = 0; index < names.size(); ++index) {
    fields.push_back({names[index].name, parts()[index], names[index].integerKey});
  }
  return fields;
}

const Value* Value::find(std::string_view name) const {
  if (!isRecord()) {
    return nullptr;
  }
  const std::span<const FieldKey> names = keys();
  const auto found = std::ranges::lower_bound(names, name, std::less<>{}, &FieldKey::name);
  return found != names.end() && found->name == name ? parts().data() + (found - names.begin()) : nullptr;
}

Value Value::with(std::string name, Value value) const {
  std::vector<Field> changed = fields();
  changed.push_back({std::move(name), std::move(value)});
  return record(std::move(changed));
}

[[gnu::noinline]] bool Value::equals(const Value& other) const {
  if (isNumber() && other.isNumber()) {
    return sameNumber(*this, other);
  }
  if (kind() != other.kind()) {
    return false;
  }
  if (!isShared()) {
    return isNone() || boolean() == other.boolean();
  }
  if (data_.shared == other.data_.shared) {
    return true;
  }
  if (isText()) {
    return text() == other.text();
  }
  const bool sharesKeys = isList() || (layout() == other.layout() && layout() != detail::noLayout);
  return (sharesKeys || std::ranges::equal(keys(), other.keys(), {}, &FieldKey::name, &FieldKey::name)) &&
         std::ranges::equal(parts(), other.parts());
}

[[gnu::noinline]] bool Value::updateAny(Value& value) {
  if (equals(value)) {
    return false;
  }
  std::swap(data_, value.data_);
  std::swap(tag_, value.tag_);
  return true;
}

bool identical(const Value& left, const Value& right) {
  if (left.kind() != right.kind()) {
    return false;
  }
  if (left.isList()) {
    return std::ranges::equal(left.items(), right.items(), identical);
  }
  if (left.isRecord()) {
    return std::ranges::equal(left.keys(), right.keys()) &&
           std::ranges::equal(left.values(), right.values(), identical);
  }
  return left == right;
}

[[gnu::noinline]] Value partOf(const Value& value, std::span<const std::string> path) {
  Value part = value;
  for (const std::string& step : path) {
    part = selectField(part, step);
  }
  return part;
}

} // namespace devs
