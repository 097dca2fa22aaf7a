#include "trace/member_table.h"

#include "model/json.h"
#include "model/pairs.h"
#include "sheet/doubtful_cells.h"
#include "sheet/sheet.h"

namespace devs::trace {
namespace {

Value memberCell(const Sheet& sheet, const CsvRow& row, std::size_t column) {
  const Numeral numeral = sheet.numeral(row, column);
  if (numeral.isNumber()) {
    return numeral.value();
  }
  const std::string& cell = sheet.cell(row, column);
  const std::string word = lowerCase(cell);
  return meansMissing(cell) ? Value() : model::readCell(word == "true" || word == "false" ? word : cell);
}

std::vector<std::size_t> indexColumns(Sheet& sheet, const ArrayShape& shape) {
  std::vector<std::size_t> columns;
  for (const std::string_view name : std::span(model::indexNames).first(shape.sizes.size())) {
    if (const std::optional<std::size_t> column = sheet.column(name)) {
      sheet.learnDecimalMark(*column);
      columns.push_back(*column);
    }
  }
  if (columns.size() != shape.sizes.size() && (!columns.empty() || sheet.rows().size() != shape.count())) {
    throw CsvError("it needs a column for each index (i, j, k), or else one row for each of the " + shape.format() +
                   " members. It has " + std::to_string(sheet.rows().size()) + " rows");
  }
  return columns;
}

} // namespace

std::map<std::string, std::map<Indices, Value>> readMemberTable(std::string_view bytes, const ArrayShape& shape,
                                                                std::span<const std::string> parameters) {
  Sheet sheet(bytes);
  std::map<std::string, std::size_t> columns;
  std::string known;
  for (const std::string& name : parameters) {
    known += (known.empty() ? "" : ", ") + name;
    if (const std::optional<std::size_t> column = sheet.column(name)) {
      sheet.learnDecimalMark(*column);
      columns.emplace(name, *column);
    }
  }
  if (columns.empty()) {
    throw CsvError("its header must name one of the parameters: " + known);
  }
  const std::vector<std::size_t> indexes = indexColumns(sheet, shape);
  std::map<std::string, std::map<Indices, Value>> values;
  for (std::uint32_t number = 1; const CsvRow& row : sheet.rows()) {
    Indices indices = indexes.empty() ? shape.indicesOf(number) : Indices();
    for (const std::size_t column : indexes) {
      const std::int64_t index = model::wholeNumberOf(memberCell(sheet, row, column)).value_or(0);
      if (index < 1) {
        row.reject("'" + sheet.cell(row, column) + "' is no index: those are whole numbers from 1");
      }
      indices.push_back(static_cast<std::uint32_t>(index));
    }
    if (!shape.numberOf(indices)) {
      row.reject("there is no such member among the " + shape.format());
    }
    for (const auto& [name, column] : columns) {
      if (!values[name].emplace(indices, memberCell(sheet, row, column)).second) {
        row.reject("an earlier row is for the same member");
      }
    }
    ++number;
  }
  return values;
}

} // namespace devs::trace
