#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace devs::script {

struct Token {
  enum class Kind : std::uint8_t { None, Name, Keyword, Number, Text, Symbol };

  /// Whether it is this name, keyword or symbol.
  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
  [[nodiscard]] bool isName() const { return kind == Kind::Name; }
  [[nodiscard]] bool isText() const { return kind == Kind::Text; }
  /// What a text has between its quotes or brackets, with any escapes as they are written.
  [[nodiscard]] std::string_view content() const;

  Kind kind = Kind::None;
  /// A view into the source.
  std::string_view text{};
  int line = 0;
};

/// The tokens of Lua source, which may be unfinished or wrong, without its comments.
class Tokens {
public:
  explicit Tokens(std::string_view source);

  /// Of kind None beyond either end, so that a caller may look back from the first or ahead from the last.
  const Token& operator[](std::size_t index) const { return index < list_.size() ? list_[index] : none_; }
  /// The last is 0 from the end.
  [[nodiscard]] const Token& fromEnd(std::size_t count) const {
    return count < size() ? list_[size() - 1 - count] : none_;
  }
  [[nodiscard]] std::size_t size() const { return list_.size(); }
  [[nodiscard]] auto begin() const { return list_.begin(); }
  [[nodiscard]] auto end() const { return list_.end(); }
  /// Whether the source ends within a comment or a text.
  [[nodiscard]] bool endsOpen() const { return endsOpen_; }
  /// Whether the token is a name after a dot or a colon.
  [[nodiscard]] bool isField(std::size_t index) const;

private:
  std::vector<Token> list_;
  Token none_;
  bool endsOpen_ = false;
};

/// The names that an expression reads as variables, as views into it.
std::vector<std::string_view> variablesIn(std::string_view expression);

/// Whether it is one word that is no keyword.
bool isLuaName(std::string_view text);

} // namespace devs::script
