#include "model/literals.h"

#include <cmath>

namespace devs::model {

namespace {

std::string quoteLua(std::string_view text) {
  std::string quoted = "'";
  for (const char byte : text) {
    if (byte == '\'' || byte == '\\' || byte == '\n' || byte == '\r') {
      quoted += '\\';
    }
    quoted += byte == '\n' ? 'n' : byte == '\r' ? 'r' : byte;
  }
  return quoted + '\'';
}

/// Bare where Lua allows it, as people write it.
std::string spellLuaKey(const std::string& name) {
  constexpr std::string_view keywords = " and break do else elseif end false for function goto if in local nil not or "
                                        "repeat return then true until while ";
  const bool bare = !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos &&
                    keywords.find(' ' + name + ' ') == std::string_view::npos;
  return bare ? name : '[' + quoteLua(name) + ']';
}

} // namespace

std::string spellReal(double real) {
  std::string text = toText(Value(real));
  if (const std::size_t padded = text.find("e-0"); padded != std::string::npos) {
    text.erase(padded + 2, 1);
  }
  return text;
}

std::string spellAsReal(double real) {
  const std::string text = spellReal(real);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

std::string spellLua(const Value& value) {
  std::string entries;
  switch (value.kind()) {
  case Value::Kind::None:
    return "nil";
  case Value::Kind::Real:
    return std::isnan(value.number()) ? "0/0" : spellAsReal(value.number());
  case Value::Kind::Text:
    return quoteLua(value.text());
  case Value::Kind::List:
    for (const Value& item : value.items()) {
      entries += (entries.empty() ? "" : ", ") + spellLua(item);
    }
    return '{' + entries + '}';
  case Value::Kind::Record:
    for (const Field& field : value.fields()) {
      entries += (entries.empty() ? "" : ", ") + spellLuaKey(field.name) + " = " + spellLua(field.value);
    }
    return '{' + entries + '}';
  default:
    return toText(value);
  }
}

} // namespace devs::model
