#pragma once

#include "sheet/csv_rows.h"
#include "sheet/numerals.h"

#include <optional>
#include <span>

namespace devs {

/// A CSV file as a spreadsheet or a person saved it: any of three separators, either decimal mark, any title
/// above the header, and columns in any order and letter case. What it cannot read throws CsvError.
class Sheet {
public:
  /// The header is the first row that names all of `columns`.
  Sheet(std::string_view bytes, std::span<const std::string> columns);
  /// For columns that are not known beforehand. The header is the first row of names that is as wide as any.
  /// A separator or a decimal mark that is given is not looked for.
  explicit Sheet(std::string_view bytes, std::optional<char> given = {}, DecimalMark mark = DecimalMark::Unknown);

  /// As the header spells them.
  [[nodiscard]] const std::vector<std::string>& columnNames() const { return header_.cells; }
  /// Those below the header that are not empty.
  [[nodiscard]] const std::vector<CsvRow>& rows() const { return rows_; }
  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;
  [[nodiscard]] const std::string& cell(const CsvRow& row, std::size_t column) const;
  /// The names of the columns that hold something, in lower case. Those with no name are left out.
  [[nodiscard]] std::vector<std::string> filledColumns() const;
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] bool separatedByCommas() const { return separator_ == ','; }

  /// Takes the numbers in a column as evidence of the file's decimal mark. Call it before `numeral` for that column.
  void learnDecimalMark(std::size_t column);
  [[nodiscard]] bool usesDecimalCommas() const { return sawDecimalComma_; }
  [[nodiscard]] DecimalMark decimalMark(std::size_t column) const;
  /// Refuses a cell whose mark could be a decimal one or a thousands separator.
  [[nodiscard]] Numeral numeral(const CsvRow& row, std::size_t column) const;

private:
  /// `rest` is what follows the header's line.
  void readFrom(CsvRow header, char separator, std::string_view rest);

  char separator_ = ',';
  CsvRow header_;
  std::vector<CsvRow> rows_;
  DecimalMark givenMark_ = DecimalMark::Unknown;
  bool sawDecimalComma_ = false;
  bool sawDecimalPoint_ = false;
  /// For each column, whether it has short whole numbers and no long ones, as it would if thousands were grouped.
  std::vector<bool> mayBeGrouped_;
};

/// For ASCII letters only, so that it is the same in every locale.
std::string lowerCase(std::string_view text);

} // namespace devs
