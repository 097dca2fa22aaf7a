#include <devs/value.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <stdexcept>
#include <variant>

namespace devs {

struct Value::Payload {
  /// As if nothing were shared. It is bounded, as writing, comparing and freeing a value all recurse through it.
  struct Extent {
    std::size_t bytes = 0;
    unsigned depth = 0;

    void enclose(const Value& part, std::size_t nameBytes = 0) {
      const Extent inner = part.isShared() ? part.data_.shared->extent : Extent{};
      bytes += sizeof(Value) + nameBytes + inner.bytes;
      depth = std::max(depth, inner.depth + 1);
      if (depth > 256) {
        throw std::length_error("a value may be nested at most 256 deep");
      }
      if (bytes > std::size_t{1} << 30) {
        throw std::length_error("a list or record may hold at most 1 GiB");
      }
    }
  };

  std::variant<std::string, std::vector<Value>, std::vector<Field>> contents;
  Extent extent;
  std::atomic<std::size_t> owners = 1;
};

namespace {

[[noreturn]] void wrongKind(const char* wanted, const Value& value) {
  constexpr std::size_t longestQuote = 60;
  std::string found = value.isNone() ? "nothing" : toJson(value);
  if (found.size() > longestQuote) {
    found = value.isText() ? "a text" : (value.isList() ? "a list" : "a record");
  }
  throw std::invalid_argument(std::string("expected ") + wanted + ", not " + found);
}

std::optional<std::int64_t> asWhole(double real) {
  if (real >= -0x1p63 && real < 0x1p63 && std::trunc(real) == real) {
    return static_cast<std::int64_t>(real);
  }
  return std::nullopt;
}

bool sameNumber(const Value& left, const Value& right) {
  const bool leftIsInteger = left.kind() == Value::Kind::Integer;
  if (left.kind() != right.kind()) {
    return asWhole((leftIsInteger ? right : left).number()) == (leftIsInteger ? left : right).integer();
  }
  if (leftIsInteger) {
    return left.integer() == right.integer();
  }
  return left.number() == right.number() || (std::isnan(left.number()) && std::isnan(right.number()));
}

} // namespace

Value::Value(std::string text) : kind_(Kind::Text) {
  const Payload::Extent extent{.bytes = text.size()};
  data_.shared = new Payload{std::move(text), extent};
}

Value Value::list(std::vector<Value> items) {
  Payload::Extent extent;
  for (const Value& item : items) {
    extent.enclose(item);
  }
  Value value;
  value.data_.shared = new Payload{std::move(items), extent};
  value.kind_ = Kind::List;
  return value;
}

Value Value::record(std::vector<Field> fields) {
  if (std::ranges::adjacent_find(fields, std::ranges::greater_equal{}, &Field::name) != fields.end()) {
    std::ranges::reverse(fields);
    std::ranges::stable_sort(fields, {}, &Field::name);
    fields.erase(std::ranges::unique(fields, {}, &Field::name).begin(), fields.end());
  }
  Payload::Extent extent;
  for (const Field& field : fields) {
    extent.enclose(field.value, field.name.size());
  }
  Value value;
  value.data_.shared = new Payload{std::move(fields), extent};
  value.kind_ = Kind::Record;
  return value;
}

void Value::retain() const { data_.shared->owners.fetch_add(1, std::memory_order_relaxed); }

void Value::release() {
  if (data_.shared->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    delete data_.shared;
  }
}

bool Value::boolean() const {
  if (kind_ != Kind::Boolean) {
    wrongKind("true or false", *this);
  }
  return data_.integer != 0;
}

std::int64_t Value::integer() const {
  if (kind_ == Kind::Integer) {
    return data_.integer;
  }
  if (const auto whole = kind_ == Kind::Real ? asWhole(data_.real) : std::nullopt) {
    return *whole;
  }
  wrongKind("a whole number", *this);
}

double Value::number() const {
  if (!isNumber()) {
    wrongKind("a number", *this);
  }
  return kind_ == Kind::Real ? data_.real : static_cast<double>(data_.integer);
}

const std::string& Value::text() const {
  if (!isText()) {
    wrongKind("a text", *this);
  }
  return std::get<std::string>(data_.shared->contents);
}

std::span<const Value> Value::items() const {
  if (!isList()) {
    wrongKind("a list", *this);
  }
  return std::get<std::vector<Value>>(data_.shared->contents);
}

std::span<const Field> Value::fields() const {
  if (isRecord()) {
    return std::get<std::vector<Field>>(data_.shared->contents);
  }
  if (!isList() || !items().empty()) {
    wrongKind("a record", *this);
  }
  return {};
}

const Value* Value::find(std::string_view name) const {
  if (!isRecord()) {
    return nullptr;
  }
  const auto all = fields();
  const auto found = std::ranges::lower_bound(all, name, std::less<>{}, &Field::name);
  return found != all.end() && found->name == name ? &found->value : nullptr;
}

Value Value::with(std::string name, Value value) const {
  const auto all = fields();
  const auto place = std::ranges::lower_bound(all, name, {}, &Field::name);
  const bool replaces = place != all.end() && place->name == name;
  std::vector<Field> changed;
  changed.reserve(all.size() + 1);
  changed.insert(changed.end(), all.begin(), place);
  changed.push_back({std::move(name), std::move(value)});
  changed.insert(changed.end(), replaces ? place + 1 : place, all.end());
  return record(std::move(changed));
}

bool operator==(const Value& left, const Value& right) {
  if (left.isNumber() && right.isNumber()) {
    return sameNumber(left, right);
  }
  if (left.kind_ != right.kind_) {
    return false;
  }
  if (!left.isShared()) {
    return left.isNone() || left.boolean() == right.boolean();
  }
  if (left.data_.shared == right.data_.shared) {
    return true;
  }
  if (left.isText()) {
    return left.text() == right.text();
  }
  if (left.isList()) {
    return std::ranges::equal(left.items(), right.items());
  }
  return std::ranges::equal(left.fields(), right.fields(), [](const Field& one, const Field& other) {
    return one.name == other.name && one.value == other.value;
  });
}

Value signalValue(std::span<const double> coefficients) {
  std::vector<Field> fields;
  fields.push_back({"signal", Value::list({coefficients.begin(), coefficients.end()})});
  return Value::record(std::move(fields));
}

std::span<const Value> signalCoefficients(const Value& value) {
  const Value* list = value.find("signal");
  if (list == nullptr || value.fields().size() != 1 || !list->isList() ||
      !std::ranges::all_of(list->items(), &Value::isNumber)) {
    return {};
  }
  return list->items();
}

std::optional<double> levelOf(const Value& value, double elapsed) {
  if (value.isNumber()) {
    return value.number();
  }
  if (value.kind() == Value::Kind::Boolean) {
    return value.boolean() ? 1 : 0;
  }
  const auto coefficients = signalCoefficients(value);
  if (coefficients.empty()) {
    return std::nullopt;
  }
  double level = 0;
  for (std::size_t power = coefficients.size(); power-- > 0;) {
    level = level * elapsed + coefficients[power].number();
  }
  return level;
}

} // namespace devs
