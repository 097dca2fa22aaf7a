#include "script/tokens.h"

#include <algorithm>
#include <array>
#include <string>

namespace devs::script {

namespace {

constexpr auto unclosed = std::string_view::npos;

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

bool isWordLetter(char letter) {
  return isDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool isKeyword(std::string_view word) {
  static constexpr auto keywords = std::to_array<std::string_view>(
      {"and", "break", "do",  "else", "elseif", "end",    "false",  "for",  "function", "goto",  "if",
       "in",  "local", "nil", "not",  "or",     "repeat", "return", "then", "true",     "until", "while"});
  return std::ranges::binary_search(keywords, word);
}

/// The length of the `[==[` that starts `rest`, or 0.
std::size_t openingBracketLength(std::string_view rest) {
  const std::size_t second = rest.find_first_not_of('=', 1);
  return rest.starts_with('[') && second != unclosed && rest[second] == '[' ? second + 1 : 0;
}

/// Where the long bracket that opens at `start` ends.
std::size_t endOfLongBracket(std::string_view rest, std::size_t start) {
  const std::size_t opening = openingBracketLength(rest.substr(start));
  const std::size_t close = rest.find(']' + std::string(opening - 2, '=') + ']', start + opening);
  return close == unclosed ? unclosed : close + opening;
}

std::size_t endOfQuoted(std::string_view rest) {
  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == rest.front() || rest[at] == '\n') {
      return at + 1;
    }
    if (rest.substr(at).starts_with("\\z")) {
      at = std::min(rest.find_first_not_of(" \t\r\n", at + 2), rest.size()) - 1;
    } else if (rest[at] == '\\') {
      at += rest.substr(at + 1).starts_with("\r\n") ? 2 : 1;
    }
  }
  return unclosed;
}

std::size_t endOfNumber(std::string_view rest) {
  const std::string_view exponentMarks = rest.starts_with("0x") || rest.starts_with("0X") ? "pP" : "eE";
  std::size_t at = 1;
  for (; at < rest.size(); ++at) {
    const bool isExponentSign = (rest[at] == '+' || rest[at] == '-') && exponentMarks.find(rest[at - 1]) != unclosed;
    if (!isWordLetter(rest[at]) && rest[at] != '.' && !isExponentSign) {
      break;
    }
  }
  return at;
}

/// The kind and the length of what starts `rest`. A comment or a space is of kind None.
std::pair<Token::Kind, std::size_t> scanToken(std::string_view rest) {
  using Kind = Token::Kind;
  const char first = rest.front();
  if (rest.starts_with("--")) {
    return {Kind::None, openingBracketLength(rest.substr(2)) > 0 ? endOfLongBracket(rest, 2) : rest.find('\n')};
  }
  if (openingBracketLength(rest) > 0) {
    return {Kind::Text, endOfLongBracket(rest, 0)};
  }
  if (first == '"' || first == '\'') {
    return {Kind::Text, endOfQuoted(rest)};
  }
  if (isDigit(first) || (first == '.' && rest.size() > 1 && isDigit(rest[1]))) {
    return {Kind::Number, endOfNumber(rest)};
  }
  if (isWordLetter(first)) {
    const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, isWordLetter));
    return {isKeyword(word) ? Kind::Keyword : Kind::Name, word.size()};
  }
  for (const std::string_view symbol : {"...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"}) {
    if (rest.starts_with(symbol)) {
      return {Kind::Symbol, symbol.size()};
    }
  }
  return {static_cast<unsigned char>(first) > ' ' ? Kind::Symbol : Kind::None, 1};
}

} // namespace

std::string_view Token::content() const {
  const std::size_t delimiter = std::max<std::size_t>(openingBracketLength(text), 1);
  return text.size() < 2 * delimiter ? std::string_view() : text.substr(delimiter, text.size() - 2 * delimiter);
}

Tokens::Tokens(std::string_view source) {
  int line = 1;
  while (!source.empty()) {
    const auto [kind, length] = scanToken(source);
    const std::string_view text = source.substr(0, length);
    endsOpen_ = length == unclosed;
    if (kind != Token::Kind::None) {
      list_.push_back({kind, text, line});
    }
    line += static_cast<int>(std::ranges::count(text, '\n'));
    source.remove_prefix(text.size());
  }
}

bool Tokens::isField(std::size_t index) const {
  return (*this)[index].isName() && ((*this)[index - 1].is(".") || (*this)[index - 1].is(":"));
}

std::vector<std::string_view> variablesIn(std::string_view expression) {
  const Tokens tokens(expression);
  std::vector<std::string_view> names;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].isName() && !tokens.isField(index) && !tokens[index + 1].is("=")) {
      names.push_back(tokens[index].text);
    }
  }
  return names;
}

bool isLuaName(std::string_view text) {
  return !text.empty() && scanToken(text) == std::pair(Token::Kind::Name, text.size());
}

} // namespace devs::script
