#include <devs/calendar.h>
#include <devs/syntax.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace devs {
namespace {

bool startsName(char letter) {
  return ((letter | ' ') >= 'a' && (letter | ' ') <= 'z') || letter == '_' || static_cast<unsigned char>(letter) > 0x7f;
}

bool continuesName(char letter) { return startsName(letter) || (letter >= '0' && letter <= '9'); }

std::string inQuotes(std::string_view text, char mark) {
  std::string quoted(1, mark);
  for (const char letter : text) {
    quoted.append(letter == mark ? 2 : 1, letter);
  }
  return quoted + mark;
}

/// Recursive descent. `and`, `or` and `not` are words only where a name could not stand, so they take no name away.
class SyntaxParser {
public:
  explicit SyntaxParser(std::string_view text) : text_(text) {}

  Syntax parse() {
    Syntax whole = disjunction();
    if (!atEnd()) {
      fail(text_[at_] == '=' ? "'==' to compare" : "an operator");
    }
    return whole;
  }

private:
  using Rule = Syntax (SyntaxParser::*)();
  static constexpr int deepest = 200;
  /// A chain of operators is a tree as deep as it is long, which is walked by recursion.
  static constexpr int mostOperators = 2000;

  Syntax applied(std::string_view name, Syntax left, std::optional<Syntax> right) {
    if (++operators_ > mostOperators) {
      throw std::invalid_argument("has more than " + std::to_string(mostOperators) + " operators");
    }
    Syntax call{.kind = Syntax::Kind::Call, .name = std::string(name), .begin = left.begin, .end = at_};
    call.operands.push_back(std::move(left));
    if (right) {
      call.operands.push_back(std::move(*right));
    }
    return call;
  }
  Syntax chain(Rule part, std::initializer_list<std::string_view> symbols) {
    Syntax left = (this->*part)();
    for (std::string_view symbol = takeAny(symbols); !symbol.empty(); symbol = takeAny(symbols)) {
      Syntax right = (this->*part)();
      left = applied(symbol, std::move(left), std::move(right));
    }
    return left;
  }
  Syntax nested(Rule rule) {
    if (++depth_ > deepest) {
      throw std::invalid_argument("is nested more than " + std::to_string(deepest) + " deep");
    }
    Syntax inner = (this->*rule)();
    --depth_;
    return inner;
  }

  Syntax disjunction() { return chain(&SyntaxParser::conjunction, {"or"}); }
  Syntax conjunction() { return chain(&SyntaxParser::negation, {"and"}); }
  Syntax negation() {
    const std::size_t start = at_;
    if (take("not") && !atEnd() && (continuesName(text_[at_]) || text_[at_] == '(' || text_[at_] == '`')) {
      return applied("not", nested(&SyntaxParser::negation), std::nullopt);
    }
    at_ = start;
    return comparison();
  }
  Syntax comparison() {
    Syntax left = sum();
    const std::string_view symbol = takeAny({"<=", ">=", "==", "~=", "!=", "<", ">"});
    if (symbol.empty()) {
      return left;
    }
    Syntax right = sum();
    return applied(symbol == "!=" ? "~=" : symbol, std::move(left), std::move(right));
  }
  Syntax sum() { return chain(&SyntaxParser::product, {"+", "-"}); }
  Syntax product() { return chain(&SyntaxParser::factor, {"*", "/"}); }
  Syntax factor() { return nested(&SyntaxParser::signedPower); }
  Syntax signedPower() {
    if (const std::string_view sign = takeAny({"+", "-"}); !sign.empty()) {
      const Syntax zero{.value = 0, .begin = at_ - 1, .end = at_ - 1};
      return applied(sign, zero, factor());
    }
    Syntax base = operand();
    if (!take("^")) {
      return base;
    }
    Syntax exponent = factor();
    return applied("^", std::move(base), std::move(exponent));
  }

  Syntax operand() {
    if (take("(")) {
      Syntax inner = disjunction();
      expect(")");
      return inner;
    }
    const char first = atEnd() ? ' ' : text_[at_];
    Syntax node{.begin = at_};
    if (const std::size_t length = Calendar::lengthOfTime(text_.substr(at_)); length > 0) {
      node.kind = Syntax::Kind::Time;
      node.name = text_.substr(at_, length);
      at_ += length;
    } else if (take("[")) {
      node.kind = Syntax::Kind::List;
      node.operands = listUpTo("]");
    } else if (first == '\'' || first == '"') {
      node.value = quoted();
    } else if (startsName(first) || first == '`') {
      readNamed(node);
    } else {
      node.value = number();
    }
    node.end = at_;
    return node;
  }
  void readNamed(Syntax& node) {
    node.kind = Syntax::Kind::Name;
    node.name = name();
    const std::size_t end = at_;
    if (node.name == "p" && text_.substr(at_).starts_with('.')) {
      ++at_;
      node.kind = Syntax::Kind::Parameter;
      node.name = name();
    } else if (take("(")) {
      node.kind = Syntax::Kind::Call;
      node.operands = listUpTo(")");
    } else {
      at_ = end;
    }
  }
  std::vector<Syntax> listUpTo(const std::string& closing) {
    std::vector<Syntax> items;
    while (!take(closing)) {
      if (!items.empty() && !take(",")) {
        fail("'" + closing + "'");
      }
      items.push_back(disjunction());
    }
    return items;
  }
  std::string name() {
    if (text_.substr(at_).starts_with('`')) {
      return quoted();
    }
    const std::size_t start = at_;
    while (at_ < text_.size() && continuesName(text_[at_])) {
      ++at_;
    }
    if (at_ == start) {
      fail("a name");
    }
    return std::string(text_.substr(start, at_ - start));
  }
  /// Its mark stands within it doubled.
  std::string quoted() {
    const char mark = text_[at_];
    std::string content;
    while (at_ < text_.size() && text_[at_] == mark) {
      const std::size_t end = text_.find(mark, at_ + 1);
      if (end == std::string_view::npos) {
        at_ = text_.size();
        fail(std::string("a closing ") + mark);
      }
      content.append(text_.substr(at_ + 1, end - at_));
      at_ = end + 1;
    }
    content.pop_back();
    return content;
  }
  Value number() {
    const char* first = text_.data() + at_;
    double real = 0;
    const auto [end, error] = std::from_chars(first, text_.data() + text_.size(), real);
    if (error != std::errc()) {
      fail("a number, a name or '('");
    }
    at_ = static_cast<std::size_t>(end - text_.data());
    std::int64_t integer = 0;
    const auto whole = std::from_chars(first, end, integer);
    return whole.ec == std::errc() && whole.ptr == end ? Value(integer) : Value(real);
  }

  /// Skips any spaces first.
  bool atEnd() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return at_ == text_.size();
  }
  bool take(std::string_view symbol) {
    if (atEnd() || !text_.substr(at_).starts_with(symbol)) {
      return false;
    }
    const std::size_t end = at_ + symbol.size();
    if (startsName(symbol.front()) && end < text_.size() && continuesName(text_[end])) {
      return false;
    }
    at_ = end;
    return true;
  }
  std::string_view takeAny(std::initializer_list<std::string_view> symbols) {
    const auto* taken = std::ranges::find_if(symbols, [this](std::string_view symbol) { return take(symbol); });
    return taken == symbols.end() ? std::string_view() : *taken;
  }
  void expect(const std::string& symbol) {
    if (!take(symbol)) {
      fail("'" + symbol + "'");
    }
  }
  [[noreturn]] void fail(const std::string& wanted) {
    const std::string place = atEnd() ? "the end" : "column " + std::to_string(at_ + 1);
    throw std::invalid_argument("needs " + wanted + " at " + place + " of '" + std::string(text_) + "'");
  }

  std::string_view text_;
  std::size_t at_ = 0;
  int depth_ = 0;
  int operators_ = 0;
};

} // namespace

Syntax Syntax::parse(std::string_view text) { return SyntaxParser(text).parse(); }

std::string Syntax::spellName(std::string_view name) {
  const bool isBare = !name.empty() && startsName(name.front()) && std::ranges::all_of(name, continuesName);
  return isBare ? std::string(name) : inQuotes(name, '`');
}

std::string Syntax::spellValue(const Value& value) {
  if (value.isText()) {
    return inQuotes(value.text(), '\'');
  }
  if (value.isList()) {
    std::string items;
    for (const Value& item : value.items()) {
      items += (items.empty() ? "" : ", ") + spellValue(item);
    }
    return '[' + items + ']';
  }
  if (value.isRecord() || value.isNone() || (value.isNumber() && std::isnan(value.number()))) {
    throw std::invalid_argument("an expression has no way to write " + toJson(value));
  }
  return value.isNumber() && value.number() < 0 ? '(' + toText(value) + ')' : toText(value);
}

void Syntax::forEach(const std::function<void(const Syntax&)>& visit) const {
  for (const Syntax& operand : operands) {
    operand.forEach(visit);
  }
  visit(*this);
}

std::string rewriteExpression(std::string_view text,
                              const std::function<std::optional<std::string>(const Syntax&)>& replacement) {
  std::string rewritten;
  std::size_t copied = 0;
  Syntax::parse(text).forEach([&](const Syntax& node) {
    if (const std::optional<std::string> other = replacement(node)) {
      rewritten.append(text.substr(copied, node.begin - copied)).append(*other);
      copied = node.end;
    }
  });
  return rewritten.append(text.substr(copied));
}

std::string rewriteParameters(std::string_view text,
                              const std::function<std::optional<std::string>(const std::string&)>& replacement) {
  std::string rewritten;
  const auto lengthOfName = [](std::string_view rest) {
    return static_cast<std::size_t>(std::ranges::find_if_not(rest, continuesName) - rest.begin());
  };
  while (!text.empty()) {
    std::size_t length =
        text.starts_with('#') ? std::min(text.find('\n'), text.size()) : std::max<std::size_t>(lengthOfName(text), 1);
    std::optional<std::string> other;
    if (text.starts_with("p.") && lengthOfName(text.substr(2)) > 0) {
      length = 2 + lengthOfName(text.substr(2));
      other = replacement(std::string(text.substr(2, length - 2)));
    }
    rewritten += other.value_or(std::string(text.substr(0, length)));
    text.remove_prefix(length);
  }
  return rewritten;
}

} // namespace devs
