#pragma once

#include <devs/value.h>

#include <functional>

namespace devs {

/// An expression of the small language that blocks evaluate during a run, as a tree.
struct Syntax {
  enum class Kind : std::uint8_t {
    /// A number or a text, in `value`.
    Constant,
    /// An attribute or an input.
    Name,
    /// `p.name`. This and the next are written out as a model is built, so a block meets them only in a check.
    Parameter,
    /// `90 s` or `Mon 08:00`, in `name`.
    Time,
    /// A function or an operator. A sign is an operator after a 0, and `!=` is named "~=".
    Call,
    List,
  };

  /// Throws std::invalid_argument, with a message that gives the column and can follow a parameter's name.
  static Syntax parse(std::string_view text);
  /// `name` as an expression must write it: bare, or else in backquotes.
  static std::string spellName(std::string_view name);
  /// The same for a value. Throws std::invalid_argument for a record.
  static std::string spellValue(const Value& value);

  /// Each node after its operands, and so the leaves from left to right.
  void forEach(const std::function<void(const Syntax&)>& visit) const;

  Kind kind = Kind::Constant;
  std::string name{};
  Value value{};
  std::vector<Syntax> operands{};
  /// Where it stands in the text.
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// An expression's text, with each leaf for which `replacement` gives a text replaced by that. It sees the other nodes
/// too, and must give nothing for those.
std::string rewriteExpression(std::string_view text,
                              const std::function<std::optional<std::string>(const Syntax&)>& replacement);

/// Any text, with each `p.name` for which `replacement` gives a text replaced by that. A '#' starts a comment.
std::string rewriteParameters(std::string_view text,
                              const std::function<std::optional<std::string>(const std::string&)>& replacement);

} // namespace devs
