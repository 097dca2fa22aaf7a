#include <devs/value.h>

#include <array>
#include <charconv>
#include <cmath>

namespace devs {
namespace {

void appendNumber(std::string& into, auto number) {
  std::array<char, 32> digits{};
  into.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

void appendReal(std::string& into, double real) {
  if (std::isnan(real)) {
    into += "nan";
  } else if (std::abs(real) < 1e15 && std::trunc(real) == real) {
    appendNumber(into, static_cast<std::int64_t>(real));
  } else {
    appendNumber(into, real);
  }
}

void appendJsonText(std::string& into, std::string_view text) {
  constexpr std::string_view escaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  constexpr std::string_view hex = "0123456789abcdef";
  into += '"';
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte >= ' ' && character != '"' && character != '\\') {
      into += character;
    } else if (const auto index = escaped.find(character); index != std::string_view::npos) {
      into += {'\\', letters[index]};
    } else {
      into += {'\\', 'u', '0', '0', hex[byte / 16], hex[byte % 16]};
    }
  }
  into += '"';
}

void appendJson(std::string& into, const Value& value) {
  if (value.isNone()) {
    into += "null";
  } else if (value.isText()) {
    appendJsonText(into, value.text());
  } else if (value.kind() == Value::Kind::Real && !std::isfinite(value.number())) {
    appendJsonText(into, toText(value));
  } else {
    appendText(into, value);
  }
}

void appendList(std::string& into, std::span<const Value> items) {
  char separator = '[';
  for (const Value& item : items) {
    into += std::exchange(separator, ',');
    appendJson(into, item);
  }
  into += items.empty() ? "[]" : "]";
}

void appendRecord(std::string& into, std::span<const FieldKey> keys, std::span<const Value> values) {
  for (std::size_t index = 0; index < keys.size(); ++index) {
    into += index == 0 ? '{' : ',';
    appendJsonText(into, keys[index].name);
    into += ':';
    appendJson(into, values[index]);
  }
  into += keys.empty() ? "[]" : "}";
}

} // namespace

void appendText(std::string& into, const Value& value) {
  switch (value.kind()) {
  case Value::Kind::None:
    break;
  case Value::Kind::Boolean:
    into += value.boolean() ? "true" : "false";
    break;
  case Value::Kind::Integer:
    appendNumber(into, value.integer());
    break;
  case Value::Kind::Real:
    appendReal(into, value.number());
    break;
  case Value::Kind::Text:
    into += value.text();
    break;
  case Value::Kind::List:
    appendList(into, value.items());
    break;
  case Value::Kind::Record:
    appendRecord(into, value.keys(), value.values());
    break;
  }
}

std::string toText(const Value& value) {
  std::string text;
  appendText(text, value);
  return text;
}

std::string toJson(const Value& value) {
  std::string json;
  appendJson(json, value);
  return json;
}

} // namespace devs
