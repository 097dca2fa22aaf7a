#include "trace/number_table.h"

#include "sheet/sheet.h"

#include <devs/calendar.h>

namespace devs::trace {

Value readTable(std::string_view bytes, std::span<const std::string> columns) {
  Sheet sheet(bytes, columns);
  std::vector<std::size_t> places;
  for (const std::string& name : columns) {
    places.push_back(*sheet.column(name));
    sheet.learnDecimalMark(places.back());
  }
  std::vector<Value> table;
  for (const CsvRow& row : sheet.rows()) {
    std::vector<Value> numbers;
    for (const std::size_t place : places) {
      const Numeral numeral = sheet.numeral(row, place);
      numbers.push_back(numeral.isNumber() ? numeral.value() : Value());
      if (const std::string_view cell = trimmed(sheet.cell(row, place));
          !cell.empty() && Calendar::lengthOfTime(cell) == cell.size()) {
        numbers.back() = cell;
      }
      if (numbers.back().isNone()) {
        row.reject("the " + columns[numbers.size() - 1] + " '" + sheet.cell(row, place) + "' is not a number");
      }
    }
    table.push_back(Value::list(std::move(numbers)));
  }
  return Value::list(std::move(table));
}

} // namespace devs::trace
