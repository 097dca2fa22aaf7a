#pragma once

#include "sheet/numerals.h"
#include "sheet/timestamp.h"

#include <devs/calendar.h>

namespace devs {

/// How a table is read. What is not set is found out from the table.
struct TableFormat {
  /// From the fields `time`, `separator`, `decimal` and `dates` of a parameter. Throws std::invalid_argument.
  static TableFormat read(const Value& record);
  /// The reverse, for those that are set.
  [[nodiscard]] std::vector<Field> fields() const;

  std::string timeColumn{};
  std::optional<char> separator{};
  DecimalMark decimalMark = DecimalMark::Unknown;
  DateOrder dateOrder = DateOrder::Unknown;
};

/// A CSV table whose rows each have a time.
struct TimedTable {
  /// Throws CsvError, and leaves what it has found out so far.
  void read(std::string_view bytes, const Calendar& calendar);
  /// As a block gets it: see `Meaning::TimedRows`.
  [[nodiscard]] Value toValue() const;

  TableFormat format{};
  /// As the header spells them.
  std::vector<std::string> header{};
  /// In the model's units, and in order.
  std::vector<Value> times{};
  /// A list for each other column, by its name in lower case and with '_' for spaces.
  std::vector<Field> columns{};
  /// The day of the earliest row, as "2026-03-02", if rows have dates.
  std::string firstDate{};
};

} // namespace devs
