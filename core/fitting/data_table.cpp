#include "fitting/data_table.h"

#include "sheet/doubtful_cells.h"
#include "sheet/sheet.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace devs::fitting {
namespace {

std::string_view cellText(const CsvRow& row, std::size_t column) {
  return column < row.cells.size() ? trimmed(row.cells[column]) : std::string_view();
}

/// The seconds of "0:05:30", as a spreadsheet writes a duration.
std::optional<double> spelledDuration(std::string_view cell) {
  static const QRegularExpression form(R"(^(\d+):([0-5]\d):([0-5]\d([.,]\d+)?)$)");
  const QRegularExpressionMatch match = form.match(QString::fromUtf8(cell));
  if (!match.hasMatch()) {
    return std::nullopt;
  }
  return 3600 * match.captured(1).toDouble() + 60 * match.captured(2).toDouble() +
         match.captured(3).replace(',', '.').toDouble();
}

bool isMissing(std::string_view cell) { return cell.empty() || meansMissing(lowerCase(cell)); }

bool isDatum(std::string_view cell) {
  return Numeral(cell).isNumber() || Timestamp::parse(cell) || spelledDuration(cell);
}

/// Pasted cells have tabs between them, and often no header. A single row of them is taken for a column.
std::string withHeader(std::string_view bytes) {
  std::string text = decodeCsv(bytes);
  const std::size_t start = std::min(text.find_first_not_of("\r\n"), text.size());
  const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
  const QStringList cells = QString::fromStdString(text.substr(start, end - start)).split('\t');
  if (!std::ranges::all_of(cells, [](const QString& cell) { return isDatum(trimmed(cell.toStdString())); })) {
    return text;
  }
  const bool isOneRow = text.find_first_not_of("\r\n", end) == std::string::npos;
  if (isOneRow) {
    std::ranges::replace(text, '\t', '\n');
  }
  std::string header;
  for (qsizetype column = 1; column <= (isOneRow ? 1 : cells.size()); ++column) {
    header += "column " + std::to_string(column) + '\t';
  }
  return header + '\n' + text;
}

/// With one column, a comma can only be a decimal one.
std::shared_ptr<Sheet> sheetOf(const std::string& text) {
  try {
    return std::make_shared<Sheet>(text, text.starts_with("column 1\t") ? std::optional('\t') : std::nullopt);
  } catch (const CsvError&) {
    auto lone = std::make_shared<Sheet>(text, '\t');
    if (lone->columnNames().size() > 1 || lone->columnNames().front().find_first_of(",;") != std::string::npos) {
      throw;
    }
    return lone;
  }
}

std::vector<double> gapsBetween(std::vector<double> times) {
  std::ranges::sort(times);
  std::adjacent_difference(times.begin(), times.end(), times.begin());
  times.erase(times.begin(), times.begin() + (times.empty() ? 0 : 1));
  // Equal gaps must stay equal, whatever the subtraction lost.
  std::ranges::transform(times, times.begin(), [](double gap) { return QString::number(gap, 'g', 9).toDouble(); });
  return times;
}

} // namespace

DataTable::DataTable(std::string_view bytes) : sheet_(sheetOf(withHeader(bytes))) {
  for (std::size_t column = 0; column < sheet_->columnNames().size(); ++column) {
    sheet_->learnDecimalMark(column);
  }
}

std::vector<std::string> DataTable::usableColumns() const {
  constexpr std::size_t rowsTried = 200;
  const std::span<const CsvRow> rows = std::span(sheet_->rows()).first(std::min(rowsTried, sheet_->rows().size()));
  std::vector<std::string> names;
  std::vector<std::string> counters;
  for (std::size_t column = 0; column < sheet_->columnNames().size(); ++column) {
    if (!sheet_->columnNames()[column].empty() &&
        std::ranges::any_of(rows, [&](const CsvRow& row) { return isDatum(cellText(row, column)); })) {
      const auto skips = [&](const CsvRow& row, const CsvRow& next) {
        const auto numberIn = [&](const CsvRow& one) { return QString::fromUtf8(cellText(one, column)).toLongLong(); };
        return numberIn(next) - 1 != numberIn(row);
      };
      (std::ranges::adjacent_find(rows, skips) == rows.end() ? counters : names)
          .push_back(sheet_->columnNames()[column]);
    }
  }
  names.insert(names.end(), counters.begin(), counters.end());
  return names;
}

std::size_t DataTable::findColumn(const std::string& name) const {
  const std::vector<std::string> usable = usableColumns();
  if (const auto column = sheet_->column(name.empty() && usable.size() == 1 ? usable.front() : name);
      column && (!name.empty() || usable.size() == 1)) {
    return *column;
  }
  std::string choices;
  for (const std::string& each : usable) {
    choices.append(choices.empty() ? ". Its numbers and times are under '" : ", '").append(each).append("'");
  }
  throw CsvError((name.empty() ? "name one of its columns" : "it has no column '" + name + "'") + choices);
}

std::string_view DataTable::firstCellOf(std::size_t column) const {
  const auto row =
      std::ranges::find_if(sheet_->rows(), [&](const CsvRow& each) { return !isMissing(cellText(each, column)); });
  return row != sheet_->rows().end() ? cellText(*row, column) : std::string_view();
}

std::optional<std::size_t> DataTable::datesFor(std::size_t column) const {
  const std::optional<Timestamp> own = Timestamp::parse(firstCellOf(column));
  for (const std::optional<std::size_t> other : {sheet_->column("date"), std::optional(column - 1)}) {
    const std::optional<Timestamp> date = other ? Timestamp::parse(firstCellOf(*other)) : std::nullopt;
    if (own && own->numberCount == 0 && date && !date->seconds) {
      return other;
    }
  }
  return std::nullopt;
}

bool DataTable::clockMostlyRises(std::size_t column) const {
  std::size_t rises = 0;
  std::size_t falls = 0;
  std::optional<double> last;
  for (const CsvRow& row : sheet_->rows()) {
    const std::optional<double> seconds = spelledDuration(cellText(row, column));
    if (seconds && last) {
      ++(*seconds >= *last ? rises : falls);
    }
    last = seconds ? seconds : last;
  }
  return rises >= 4 * falls;
}

Measurements DataTable::readNumbers(std::size_t column, double secondsPerUnit) const {
  Measurements data;
  for (const CsvRow& row : sheet_->rows()) {
    const std::string cell(cellText(row, column));
    const Numeral numeral = cell.empty() ? Numeral(cell) : sheet_->numeral(row, column);
    if (const Value number = numeral.isNumber() ? numeral.value() : Value();
        number.isNumber() && std::isfinite(number.number())) {
      data.values.push_back(number.number());
    } else if (const std::optional<double> seconds = spelledDuration(cell)) {
      data.values.push_back(*seconds / secondsPerUnit);
    } else if (!isMissing(cell)) {
      row.reject("'" + cell + "' is not a number, or a duration such as 0:05:30");
    }
  }
  return data;
}

Measurements DataTable::readInstants(std::size_t column, const Reading& reading) const {
  // A table of the times alone, in which rows keep their numbers.
  const std::optional<std::size_t> dates = datesFor(column);
  std::string text = "time\n";
  for (std::size_t line = 2; const CsvRow& row : sheet_->rows()) {
    text.append(row.number - std::min(row.number, line), '\n');
    line = std::max(line, row.number) + 1;
    if (!isMissing(cellText(row, column))) {
      text.append(dates ? cellText(row, *dates) : "").append(" ").append(cellText(row, column));
    }
    text += '\n';
  }
  TimedTable table{.format = {.separator = '\t', .dateOrder = reading.dateOrder}};
  try {
    table.read(text, Calendar("second", "1970-01-01"));
  } catch (const CsvError& error) {
    const QString cause =
        QString(error.what()).replace(QRegularExpression("before the model's start.*"), "before 1970");
    throw CsvError(cause.toStdString() + (cause.contains("sort the rows") ? ". Write a duration as 0:05:30" : ""));
  }
  Measurements data{.hasDates = !table.firstDate.empty()};
  std::ranges::transform(table.times, std::back_inserter(data.instants), &Value::number);
  data.values = gapsBetween(data.instants);
  std::ranges::transform(data.values, data.values.begin(), [&](double gap) { return gap / reading.secondsPerUnit; });
  return data;
}

Measurements DataTable::read(const Reading& reading) const {
  const std::size_t column = findColumn(reading.column);
  const std::string_view first = firstCellOf(column);
  const bool isEither = spelledDuration(first).has_value();
  const bool isStamp = !Numeral(first).isNumber() && Timestamp::parse(first);
  const bool areInstants = isStamp && (!isEither || reading.areEvents.value_or(clockMostlyRises(column)));
  Measurements data = areInstants ? readInstants(column, reading) : readNumbers(column, reading.secondsPerUnit);
  if (!areInstants && reading.areEvents == true) {
    data.values = gapsBetween(std::move(data.values));
  }
  data.isOfClock = isEither || isStamp;
  if (isEither && !reading.areEvents) {
    data.remarks.push_back("Cells such as " + std::string(first) +
                           (areInstants ? " mostly rise, so they were read as times of events, and not as durations."
                                        : " were read as durations, and not as times of events."));
  }
  const auto missing =
      std::ranges::count_if(sheet_->rows(), [&](const CsvRow& row) { return isMissing(cellText(row, column)); });
  if (missing > 0) {
    data.remarks.push_back("Rows left out, as they have no value: " + std::to_string(missing) + '.');
  }
  return data;
}

} // namespace devs::fitting
