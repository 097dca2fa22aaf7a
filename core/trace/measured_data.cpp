#include "trace/measured_data.h"

#include "sheet/doubtful_cells.h"
#include "sheet/sheet.h"

#include <algorithm>
#include <cmath>

namespace devs::trace {
namespace {

/// They are saved in the model.
constexpr std::size_t mostMeasuredPoints = 500'000;

std::size_t timeColumnOf(const Sheet& sheet) {
  const std::vector<std::string>& names = sheet.columnNames();
  const auto isTime = [](const std::string& name) {
    const std::string word = lowerCase(name.substr(0, name.find_first_of(" ([/_")));
    return word == "time" || word == "t";
  };
  const auto time = std::ranges::find_if(names, isTime);
  // R and pandas number the rows in a first column with no name.
  return static_cast<std::size_t>((time != names.end() ? time : std::ranges::find_if_not(names, &std::string::empty)) -
                                  names.begin());
}

bool holdsNumbers(const Sheet& sheet, std::size_t column) {
  return std::ranges::any_of(sheet.rows(),
                             [&](const CsvRow& row) { return Numeral(sheet.cell(row, column)).isNumber(); });
}

double measuredNumber(const Sheet& sheet, const CsvRow& row, std::size_t column) {
  const Numeral numeral = sheet.numeral(row, column);
  const Value number = numeral.isNumber() ? numeral.value() : Value();
  if (!number.isNumber() || !std::isfinite(number.number())) {
    row.reject("'" + sheet.cell(row, column) + "' in the column '" + sheet.columnNames()[column] + "' is not a number");
  }
  return number.number();
}

} // namespace

std::vector<model::Measured> readMeasured(std::string_view bytes) {
  Sheet sheet(bytes);
  const std::size_t time = timeColumnOf(sheet);
  std::vector<std::size_t> columns;
  sheet.learnDecimalMark(time);
  for (std::size_t column = 0; column < sheet.columnNames().size(); ++column) {
    if (column != time && !sheet.columnNames()[column].empty() && holdsNumbers(sheet, column)) {
      sheet.learnDecimalMark(column);
      columns.push_back(column);
    }
  }
  if (columns.empty()) {
    throw CsvError("it has no column of numbers beside '" + sheet.columnNames()[time] + "'");
  }
  if (columns.size() * sheet.rows().size() > mostMeasuredPoints) {
    throw CsvError("it has more than " + std::to_string(mostMeasuredPoints) +
                   " values. Leave out some rows or columns");
  }

  std::vector<model::Measured> series;
  for (const std::size_t column : columns) {
    model::Measured& measured = series.emplace_back(model::Measured{.name = sheet.columnNames()[column]});
    for (const CsvRow& row : sheet.rows()) {
      if (!meansMissing(sheet.cell(row, column))) {
        measured.points.push_back({measuredNumber(sheet, row, time), measuredNumber(sheet, row, column)});
      }
    }
  }
  return series;
}

} // namespace devs::trace
