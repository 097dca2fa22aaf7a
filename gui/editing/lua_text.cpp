#include "editing/lua_text.h"

#include "model/literals.h"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace devs::gui {

namespace {

struct LuaToken {
  enum class Kind : std::uint8_t { Variable, Field, Key, Text };

  Kind kind;
  /// Within the source; for a text, without its quotes.
  std::string_view text;
};

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

bool isWordLetter(char letter) {
  return isDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

/// The length of the `[==[ … ]==]` that starts `rest`, or 0.
std::size_t longBracketLength(std::string_view rest) {
  const std::size_t second = rest.find_first_not_of('=', 1);
  if (!rest.starts_with('[') || second == std::string_view::npos || rest[second] != '[') {
    return 0;
  }
  const std::size_t close = rest.find(']' + std::string(second - 1, '=') + ']');
  return close == std::string_view::npos ? rest.size() : close + second + 1;
}

std::size_t closingQuote(std::string_view rest) {
  std::size_t at = 1;
  while (at < rest.size() && rest[at] != rest.front() && rest[at] != '\n') {
    at += rest[at] == '\\' ? 2 : 1;
  }
  return std::min(at, rest.size());
}

bool startsWithAssignment(std::string_view rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
  return rest.starts_with('=') && !rest.starts_with("==");
}

std::vector<LuaToken> scanLua(std::string_view rest) {
  using Kind = LuaToken::Kind;
  std::vector<LuaToken> tokens;
  bool afterDot = false;
  while (!rest.empty()) {
    const char first = rest.front();
    std::size_t length = std::max<std::size_t>(longBracketLength(rest), 1);
    if (rest.starts_with("--")) {
      const std::size_t bracket = longBracketLength(rest.substr(2));
      length = bracket > 0 ? bracket + 2 : rest.find('\n');
    } else if (rest.starts_with("..")) {
      length = 2;
    } else if (first == '"' || first == '\'') {
      length = closingQuote(rest) + 1;
      tokens.push_back({Kind::Text, rest.substr(1, length - 2)});
    } else if (isWordLetter(first)) {
      const auto goesOn = [&](char letter) { return isWordLetter(letter) || (letter == '.' && isDigit(first)); };
      length = static_cast<std::size_t>(std::ranges::find_if_not(rest, goesOn) - rest.begin());
      const Kind bare = startsWithAssignment(rest.substr(length)) ? Kind::Key : Kind::Variable;
      if (!isDigit(first)) {
        tokens.push_back({afterDot ? Kind::Field : bare, rest.substr(0, length)});
      }
    }
    if (static_cast<unsigned char>(first) > ' ') {
      afterDot = length == 1 && (first == '.' || first == ':');
    }
    rest.remove_prefix(std::min(length, rest.size()));
  }
  return tokens;
}

std::vector<std::string_view> variableTokens(const Value& value) {
  std::vector<std::string_view> names;
  for (const LuaToken& token : scanLua(model::isExpression(value) ? value.text() : std::string_view())) {
    if (token.kind == LuaToken::Kind::Variable) {
      names.push_back(token.text);
    }
  }
  return names;
}

std::string asOperand(const Value& value) {
  const std::string text = model::isExpression(value) ? value.text().substr(1) : model::spellLua(value);
  if (std::ranges::all_of(text, isWordLetter)) {
    return text.empty() || isDigit(text.front()) || !isLuaName(text) ? '(' + text + ')' : text;
  }
  return '(' + text + (text.find("--") == std::string::npos ? ")" : "\n)"); // A comment would swallow the bracket.
}

} // namespace

std::vector<int> linesMentioning(std::string_view script, std::string_view name, bool asField) {
  std::vector<int> lines;
  const char* counted = script.data();
  int line = 1;
  for (const LuaToken& token : scanLua(script)) {
    if (token.text == name &&
        (token.kind == LuaToken::Kind::Text || (asField && token.kind == LuaToken::Kind::Field))) {
      line += static_cast<int>(std::count(counted, token.text.begin(), '\n'));
      counted = token.text.begin();
      if (lines.empty() || lines.back() != line) {
        lines.push_back(line);
      }
    }
  }
  return lines;
}

std::vector<std::string> variablesOf(const Value& value) {
  const std::vector<std::string_view> names = variableTokens(value);
  return {names.begin(), names.end()};
}

std::vector<model::Parameter> parametersUsed(const model::Type& owner, std::span<const model::Component> components) {
  std::unordered_set<std::string_view> read;
  for (const model::Component& component : components) {
    for (const model::Parameter& parameter : component.parameters) {
      const std::vector<std::string_view> names = variableTokens(parameter.value);
      read.insert(names.begin(), names.end());
    }
  }
  std::vector<model::Parameter> used = owner.parameters;
  std::erase_if(used, [&](const model::Parameter& parameter) { return !read.contains(parameter.name); });
  return used;
}

bool isLuaName(std::string_view name) {
  static constexpr auto reserved = std::to_array<std::string_view>(
      {"and",   "break", "do",  "else", "elseif", "end",    "false", "for",  "function", "goto",  "if",   "in",
       "local", "nil",   "not", "or",   "repeat", "return", "then",  "true", "until",    "while", "math", "inf"});
  return !name.empty() && !isDigit(name.front()) && std::ranges::all_of(name, isWordLetter) &&
         std::ranges::count(reserved, name) == 0;
}

Value substitute(const Value& value, const std::unordered_map<std::string, Value>& replacements) {
  if (!model::isExpression(value)) {
    return value;
  }
  const std::string_view source = value.text();
  std::string result;
  const char* copied = source.begin();
  for (const std::string_view name : variableTokens(value)) {
    const auto replacement = replacements.find(std::string(name));
    if (replacement == replacements.end()) {
      continue;
    }
    if (name.size() + 1 == source.size()) {
      return replacement->second;
    }
    result.append(copied, name.begin()).append(asOperand(replacement->second));
    copied = name.end();
  }
  return result.append(copied, source.end());
}

} // namespace devs::gui
