#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace devs::trace {

/// A CSV file as a spreadsheet or a person saved it: any of three separators, either decimal mark, any title
/// above the header, and columns in any order and letter case. What it cannot read throws CsvError.
class Sheet {
public:
  struct Row {
    /// As a spreadsheet numbers it.
    std::size_t number = 0;
    /// Padding is removed, except inside quotes.
    std::vector<std::string> cells{};
  };

  /// The header is the first row that names all of `columns`.
  Sheet(std::string_view bytes, std::span<const std::string> columns);

  /// Those below the header that are not empty.
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;
  [[nodiscard]] const std::string& cell(const Row& row, std::size_t column) const;
  [[nodiscard]] bool separatedByCommas() const { return separator_ == ','; }

  /// Takes the numbers in a column as evidence of the file's decimal mark.
  void learnDecimalMark(std::size_t column);
  [[nodiscard]] bool usesDecimalCommas() const { return sawDecimalComma_; }
  /// The cell as a decimal with a point and no grouping; empty if it is no number.
  [[nodiscard]] std::optional<std::string> decimal(const Row& row, std::size_t column) const;

  [[noreturn]] static void refuse(const Row& row, const std::string& cause);

private:
  bool readBelowHeader(std::string_view text, std::span<const std::string> columns);

  char separator_ = ',';
  Row header_;
  std::vector<Row> rows_;
  bool sawDecimalComma_ = false;
  bool sawDecimalPoint_ = false;
};

/// Without spaces, tabs and no-break spaces at either end.
std::string_view trimmed(std::string_view text);
/// For ASCII letters only, so that it is the same in every locale.
std::string lowerCase(std::string_view text);

} // namespace devs::trace
