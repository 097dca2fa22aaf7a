#pragma once

#include <devs/value.h>

#include <optional>
#include <string>
#include <string_view>

/// Numbers as people type them and spreadsheets save them: with either decimal mark, and perhaps with grouped digits.
namespace devs {

enum class DecimalMark : std::uint8_t { Unknown, Point, Comma };

class Numeral {
public:
  explicit Numeral(std::string_view text);

  [[nodiscard]] bool isNumber() const { return shape_ != Shape::NoNumber; }
  /// The digits of a number that has no mark at all, or else 0.
  [[nodiscard]] std::size_t wholeDigits() const;
  /// The decimal mark that it proves to be in use, as "0,5" does and "1,500" does not.
  [[nodiscard]] DecimalMark provenMark() const;
  /// Whether its one mark may be grouping thousands, as it is not `known` to be the decimal mark.
  [[nodiscard]] bool isAmbiguous(DecimalMark known) const;

  /// With a decimal point and no grouping. It takes an ambiguous mark for the decimal one.
  [[nodiscard]] std::string decimal() const;
  /// The same as an integer or a real. No value if it is out of range.
  [[nodiscard]] Value value() const;

private:
  enum class Shape : std::uint8_t { NoNumber, Whole, DecimalPoint, DecimalComma, PointOrGrouping, CommaOrGrouping };
  static Shape shapeOf(std::string_view text);

  std::string text_;
  Shape shape_;
};

/// Without spaces, tabs and no-break spaces at either end.
std::string_view trimmed(std::string_view text);

} // namespace devs
