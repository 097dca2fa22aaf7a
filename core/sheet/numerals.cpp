#include "sheet/numerals.h"

#include <QRegularExpression>

#include <algorithm>
#include <charconv>
#include <vector>

namespace devs {
namespace {

/// A cell without its padding, the no-break spaces with which some spreadsheets group digits, or a typographic minus.
std::string bareNumeral(std::string_view cell) {
  std::string text(trimmed(cell));
  if (constexpr std::string_view minus = "\u2212"; text.starts_with(minus)) {
    text.replace(0, minus.size(), "-");
  }
  for (const std::string_view space : {"\u00a0", "\u202f"}) {
    for (std::size_t at = text.find(space); at != std::string::npos && text.size() < 64; at = text.find(space)) {
      text.erase(at, space.size());
    }
  }
  return text;
}

} // namespace

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view padding : {" ", "\t", "\u00a0"}) {
      text.remove_prefix(text.starts_with(padding) ? padding.size() : 0);
      text.remove_suffix(text.ends_with(padding) ? padding.size() : 0);
    }
  }
  return text;
}

Numeral::Numeral(std::string_view text) : text_(bareNumeral(text)), shape_(shapeOf(text_)) {}

Numeral::Shape Numeral::shapeOf(std::string_view text) {
  if (text.find_first_not_of("0123456789+-.,eE") != std::string_view::npos) {
    return Shape::NoNumber;
  }
  // The commonest shapes, with no pattern, as a sheet may have millions of them.
  const std::size_t mark = text.find_first_not_of("0123456789");
  if (mark == std::string_view::npos) {
    return text.empty() ? Shape::NoNumber : Shape::Whole;
  }
  const std::string_view decimals = text.substr(mark + 1);
  if ((text[mark] == '.' || text[mark] == ',') && !decimals.empty() &&
      decimals.find_first_not_of("0123456789") == std::string_view::npos) {
    const bool mayGroup = decimals.size() == 3 && mark >= 1 && mark <= 3 && text.front() != '0';
    if (text[mark] == '.') {
      return mayGroup ? Shape::PointOrGrouping : Shape::DecimalPoint;
    }
    return mayGroup ? Shape::CommaOrGrouping : Shape::DecimalComma;
  }
  const auto whole = [](const char* pattern) {
    return QRegularExpression(QRegularExpression::anchoredPattern(QString(pattern)));
  };
  static const std::vector<std::pair<QRegularExpression, Shape>> patterns{
      {whole(R"([-+]?\d+([eE][-+]?\d+)?)"), Shape::Whole},
      {whole(R"([-+]?[1-9]\d{0,2}\.\d{3})"), Shape::PointOrGrouping},
      {whole(R"([-+]?[1-9]\d{0,2},\d{3})"), Shape::CommaOrGrouping},
      {whole(R"([-+]?(\d+\.\d*|\.\d+|[1-9]\d{0,2}(,\d{3})+\.\d+)([eE][-+]?\d+)?)"), Shape::DecimalPoint},
      {whole(R"([-+]?(\d*,\d+|[1-9]\d{0,2}(\.\d{3})+,\d+)([eE][-+]?\d+)?)"), Shape::DecimalComma}};
  const QString latin = QString::fromLatin1(QByteArrayView(text));
  for (const auto& [pattern, shape] : patterns) {
    if (pattern.match(latin).hasMatch()) {
      return shape;
    }
  }
  return Shape::NoNumber;
}

std::size_t Numeral::wholeDigits() const {
  return shape_ == Shape::Whole ? text_.size() - text_.find_first_not_of("+-") : 0;
}

DecimalMark Numeral::provenMark() const {
  if (shape_ == Shape::DecimalPoint) {
    return DecimalMark::Point;
  }
  return shape_ == Shape::DecimalComma ? DecimalMark::Comma : DecimalMark::Unknown;
}

bool Numeral::isAmbiguous(DecimalMark known) const {
  return (shape_ == Shape::PointOrGrouping && known != DecimalMark::Point) ||
         (shape_ == Shape::CommaOrGrouping && known != DecimalMark::Comma);
}

std::string Numeral::decimal() const {
  std::string digits = text_.substr(text_.starts_with('+') ? 1 : 0);
  const bool hasDecimalComma = shape_ == Shape::DecimalComma || shape_ == Shape::CommaOrGrouping;
  std::erase(digits, hasDecimalComma ? '.' : ',');
  std::ranges::replace(digits, ',', '.');
  return digits;
}

Value Numeral::value() const {
  const std::string digits = decimal();
  const char* end = digits.data() + digits.size();
  std::int64_t integer = 0;
  if (const auto read = std::from_chars(digits.data(), end, integer); read.ptr == end && read.ec == std::errc()) {
    return integer;
  }
  double real = 0;
  return std::from_chars(digits.data(), end, real).ec == std::errc() ? Value(real) : Value();
}

} // namespace devs
