#include "model/literals.h"

#include "script/tokens.h"

#include <algorithm>
#include <cmath>

namespace devs::model {

namespace {

std::string quoteLua(std::string_view text) {
  std::string quoted = "'";
  for (const char byte : text) {
    if (byte == '\n' || byte == '\r') {
      quoted += byte == '\n' ? "\\n" : "\\r";
      continue;
    }
    if (byte == '\'' || byte == '\\') {
      quoted += '\\';
    }
    quoted += byte;
  }
  return quoted + '\'';
}

/// Bare where Lua allows it, as people write it.
std::string formatLuaKey(const std::string& name) {
  return script::isLuaName(name) ? name : '[' + quoteLua(name) + ']';
}

} // namespace

std::string formatReal(double real) {
  std::string text = toText(Value(real));
  if (const std::size_t padded = text.find("e-0"); padded != std::string::npos) {
    text.erase(padded + 2, 1);
  }
  return text;
}

std::string formatAsReal(double real) {
  const std::string text = formatReal(real);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

bool fitsJson(const Value& value) {
  if (value.isList()) {
    return std::ranges::all_of(value.items(), fitsJson);
  }
  if (value.isRecord()) {
    return std::ranges::all_of(value.values(), fitsJson);
  }
  return !value.isNumber() || std::isfinite(value.number());
}

std::string exactJson(const Value& value) {
  std::string json;
  if (value.isList()) {
    for (const Value& item : value.items()) {
      json += (json.empty() ? "" : ",") + exactJson(item);
    }
    return "[" + json + "]";
  }
  if (value.isRecord()) {
    for (const Field& field : value.fields()) {
      json += (json.empty() ? "" : ",") + toJson(field.name) + ":" + exactJson(field.value);
    }
    return "{" + json + "}";
  }
  json = toJson(value);
  const bool looksWhole = json.find_first_not_of("-0123456789") == std::string::npos;
  return value.kind() == Value::Kind::Real && looksWhole ? json + ".0" : json;
}

std::string formatLua(const Value& value) {
  std::string entries;
  switch (value.kind()) {
  case Value::Kind::None:
    return "nil";
  case Value::Kind::Real:
    return std::isnan(value.number()) ? "0/0" : formatAsReal(value.number());
  case Value::Kind::Text:
    return quoteLua(value.text());
  case Value::Kind::List:
    for (const Value& item : value.items()) {
      entries += (entries.empty() ? "" : ", ") + formatLua(item);
    }
    return '{' + entries + '}';
  case Value::Kind::Record:
    for (const Field& field : value.fields()) {
      entries += (entries.empty() ? "" : ", ") + formatLuaKey(field.name) + " = " + formatLua(field.value);
    }
    return '{' + entries + '}';
  default:
    return toText(value);
  }
}

} // namespace devs::model
