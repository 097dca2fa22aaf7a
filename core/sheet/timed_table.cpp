#include "sheet/timed_table.h"

#include "sheet/doubtful_cells.h"
#include "sheet/sheet.h"

#include <QDate>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace devs {
namespace {

constexpr std::array<std::string_view, 3> markWords{"", ".", ","};
constexpr std::array<std::string_view, 4> orderWords{"", "day-first", "month-first", "year-first"};

template <class Enum> Enum wordIn(const Value& record, const char* key, std::span<const std::string_view> words) {
  const Value* given = record.find(key);
  const auto found = std::ranges::find(words, given != nullptr ? toText(*given) : "");
  if (found == words.end()) {
    std::string choices;
    for (const std::string_view word : words.subspan(1)) {
      choices += (choices.empty() ? "" : " or ") + toJson(word);
    }
    throw std::invalid_argument(std::string("'") + key + "' must be " + choices);
  }
  return static_cast<Enum>(found - words.begin());
}

std::string_view cellIn(const CsvRow& row, std::size_t column) {
  return column < row.cells.size() ? trimmed(row.cells[column]) : std::string_view();
}

std::string attributeNameOf(std::string_view heading) {
  std::string name = lowerCase(heading);
  std::ranges::replace(name, ' ', '_');
  const bool isSetByBlocks = name == "created" || name == "wait" || name == "time_in_system" || name == "holding";
  return isSetByBlocks ? "logged_" + name : name;
}

QDate dateAt(double seconds) {
  return QDate(1970, 1, 1).addDays(std::llround(std::floor(seconds / Calendar::secondsPerDay)));
}

class TableReader {
public:
  TableReader(std::string_view bytes, const Calendar& calendar, TimedTable& table)
      : sheet_(bytes, table.format.separator, table.format.decimalMark), rows_(sheet_.rows()), calendar_(calendar),
        table_(table) {}

  void run() {
    table_.header = sheet_.columnNames();
    table_.format.separator = sheet_.separator();
    if (rows_.empty()) {
      throw CsvError("the table has no row below its header");
    }
    findTimeColumns();
    for (std::size_t column = 0; column < table_.header.size(); ++column) {
      sheet_.learnDecimalMark(column);
    }
    table_.format.decimalMark = sheet_.decimalMark(time_);
    const std::vector<double> times = firstStampOf(time_) ? readStamps() : readNumbers();
    std::vector<std::size_t> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return times[row]; });
    for (std::size_t column = 0; column < table_.header.size(); ++column) {
      if (column != time_ && column != dates_ && !table_.header[column].empty()) {
        addColumn(column, order);
      }
    }
    std::ranges::transform(order, std::back_inserter(table_.times), [&](std::size_t row) { return times[row]; });
  }

private:
  [[nodiscard]] std::optional<Timestamp> firstStampOf(std::size_t column) const {
    return Timestamp::parse(cellIn(rows_.front(), column));
  }

  [[nodiscard]] std::vector<std::size_t> columnsWhere(bool hasDate, bool hasClock) const {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table_.header.size(); ++column) {
      if (const auto stamp = firstStampOf(column);
          stamp && (stamp->numberCount > 0) == hasDate && stamp->seconds.has_value() == hasClock) {
        columns.push_back(column);
      }
    }
    return columns;
  }

  [[nodiscard]] std::size_t likelyTimeColumn() const {
    if (const std::optional<std::size_t> named = sheet_.column("time")) {
      return *named;
    }
    for (const auto& [hasDate, hasClock] : {std::pair(true, true), std::pair(false, true), std::pair(true, false)}) {
      if (const std::vector<std::size_t> columns = columnsWhere(hasDate, hasClock); !columns.empty()) {
        return columns.front();
      }
    }
    throw CsvError("no column is named 'time' or holds dates or clock times. Choose the one that holds the times");
  }

  /// Clock times go with a column of bare dates that is named 'date', or else is just before them.
  void findTimeColumns() {
    const std::string& name = table_.format.timeColumn;
    if (!name.empty() && !sheet_.column(name)) {
      throw CsvError("the table has no column '" + name + "'");
    }
    time_ = name.empty() ? likelyTimeColumn() : *sheet_.column(name);
    table_.format.timeColumn = table_.header[time_];
    const std::optional<Timestamp> first = firstStampOf(time_);
    const std::vector<std::size_t> dates =
        first && first->numberCount == 0 ? columnsWhere(true, false) : std::vector<std::size_t>();
    for (const std::optional<std::size_t> column : {std::optional(time_ - 1), sheet_.column("date")}) {
      dates_ = std::ranges::count(dates, column) > 0 ? column : dates_;
    }
  }

  std::vector<double> readNumbers() {
    std::vector<double> times;
    times.reserve(rows_.size());
    for (const CsvRow& row : rows_) {
      const Numeral numeral = sheet_.numeral(row, time_);
      const Value time = numeral.isNumber() ? numeral.value() : writtenTime(row);
      if (!time.isNumber() || time.number() < 0) {
        row.reject("the time '" + row.cells[time_] +
                   "' is not a number from 0, a clock time or a date like those in the other rows");
      }
      times.push_back(time.number());
    }
    return times;
  }

  /// Such as "90 s" or "Mon 08:00".
  [[nodiscard]] Value writtenTime(const CsvRow& row) const {
    const std::optional<Calendar::Reading> reading = calendar_.read(cellIn(row, time_));
    return reading ? Value(reading->time) : Value();
  }

  [[nodiscard]] Timestamp stampOf(const CsvRow& row) const {
    const std::string clock(cellIn(row, time_));
    const std::string text = dates_ ? std::string(cellIn(row, *dates_)) + ' ' + clock : clock;
    const std::optional<Timestamp> stamp = Timestamp::parse(text);
    if (!stamp || (dates_ && !stamp->seconds)) {
      row.reject("'" + text + "' is not a date or a clock time");
    }
    return *stamp;
  }

  std::vector<double> readStamps() {
    std::vector<Timestamp> stamps;
    stamps.reserve(rows_.size());
    for (const CsvRow& row : rows_) {
      const Timestamp& stamp = stamps.emplace_back(stampOf(row));
      if ((stamp.numberCount == 0) != (stamps.front().numberCount == 0)) {
        row.reject("some rows have a date, and others have none");
      }
      if (stamp.zone != stamps.front().zone) {
        row.reject("its time zone is not that of the first row. Write all times in one");
      }
    }
    std::vector<double> times = stamps.front().numberCount == 0 ? secondsOfClocks(stamps) : secondsOfDates(stamps);
    for (std::size_t index = 0; index < times.size(); ++index) {
      times[index] = (times[index] + stamps[index].seconds.value_or(0)) / calendar_.secondsPerUnit();
      if (times[index] < 0) {
        rows_[index].reject("its time is before the model's start, " + calendar_.format(0) +
                            ". Choose an earlier start");
      }
    }
    return times;
  }

  /// This and the next give the seconds from time 0 to each row's midnight.
  [[nodiscard]] std::vector<double> secondsOfClocks(const std::vector<Timestamp>& stamps) const {
    const auto back = std::ranges::is_sorted_until(stamps, {}, &Timestamp::seconds);
    if (back != stamps.end()) {
      rows_[static_cast<std::size_t>(back - stamps.begin())].reject(
          "its clock time is earlier than the last row's, so it may be of the same day or the next. Add dates, or sort "
          "the rows");
    }
    const double midnight = std::floor(calendar_.start() / Calendar::secondsPerDay) * Calendar::secondsPerDay;
    std::vector<double> seconds(stamps.size(), midnight - calendar_.start());
    return seconds;
  }

  std::vector<double> secondsOfDates(const std::vector<Timestamp>& stamps) {
    const int year = calendar_.hasDate() ? dateAt(calendar_.start()).year() : 2000;
    DateOrder& order = table_.format.dateOrder;
    order = order == DateOrder::Unknown ? provenOrder(stamps, year) : order;
    std::vector<double> seconds;
    seconds.reserve(stamps.size());
    for (const Timestamp& stamp : stamps) {
      const std::optional<std::int64_t> days = stamp.days(order, year);
      if (!days) {
        rows_[seconds.size()].reject("there is no such date, when read " +
                                     std::string(orderWords.at(static_cast<std::size_t>(order))));
      }
      seconds.push_back(static_cast<double>(*days) * Calendar::secondsPerDay - calendar_.start());
    }
    table_.firstDate = dateAt(std::ranges::min(seconds) + calendar_.start()).toString(Qt::ISODate).toStdString();
    if (!calendar_.hasDate()) {
      throw CsvError(
          "the table has dates, and the model has no start date. Give it one in its simulation settings, such as " +
          table_.firstDate);
    }
    return seconds;
  }

  [[nodiscard]] DateOrder provenOrder(const std::vector<Timestamp>& stamps, int year) const {
    std::optional<std::size_t> doubtful;
    for (std::size_t index = 0; index < stamps.size(); ++index) {
      const auto dayFirst = stamps[index].days(DateOrder::DayFirst, year);
      const auto monthFirst = stamps[index].days(DateOrder::MonthFirst, year);
      if (dayFirst.has_value() != monthFirst.has_value()) {
        return dayFirst ? DateOrder::DayFirst : DateOrder::MonthFirst;
      }
      doubtful = !doubtful && dayFirst != monthFirst ? index : doubtful;
    }
    if (doubtful) {
      const CsvRow& row = rows_[*doubtful];
      row.reject("'" + row.cells[dates_.value_or(time_)] +
                 "' is ambiguous. Say whether its 'dates' are day-first or month-first");
    }
    return stamps.front().order != DateOrder::Unknown ? stamps.front().order : DateOrder::DayFirst;
  }

  void addColumn(std::size_t column, const std::vector<std::size_t>& order) {
    const std::string name = attributeNameOf(table_.header[column]);
    if (std::ranges::count(table_.columns, name, &Field::name) > 0) {
      throw CsvError("a job has the attribute '" + name + "' already. Give the column '" + table_.header[column] +
                     "' another name");
    }
    std::ptrdiff_t numbersOverTexts = 0;
    bool holdsCodes = false;
    for (const CsvRow& row : rows_) {
      const std::string_view cell = cellIn(row, column);
      holdsCodes = holdsCodes || (cell.size() > 1 && cell.starts_with('0') &&
                                  cell.find_first_not_of("0123456789") == std::string_view::npos);
      numbersOverTexts += Numeral(cell).isNumber() ? 1 : 0;
      numbersOverTexts -= cell.empty() || Numeral(cell).isNumber() || textOf(cell).meansMissing ? 0 : 1;
    }
    std::vector<Value> cells;
    cells.reserve(order.size());
    for (const std::size_t row : order) {
      cells.push_back(valueOf(rows_[row], column, numbersOverTexts > 0 && !holdsCodes));
    }
    table_.columns.push_back({name, Value::list(std::move(cells))});
  }

  Value valueOf(const CsvRow& row, std::size_t column, bool isAmongNumbers) {
    const std::string_view cell = cellIn(row, column);
    if (cell.empty()) {
      return noCell_;
    }
    if (!isAmongNumbers) {
      return textOf(cell).value;
    }
    if (const Numeral numeral = sheet_.numeral(row, column); numeral.isNumber() && numeral.value().isNumber()) {
      return numeral.value();
    }
    if (textOf(cell).meansMissing) {
      return noCell_;
    }
    validateText(row, row.cells[column]);
    return textOf(cell).value;
  }

  struct Text {
    Value value;
    bool meansMissing;
  };
  /// Most columns of texts have few different ones.
  const Text& textOf(std::string_view cell) {
    const auto [entry, isNew] = texts_.try_emplace(cell);
    if (isNew) {
      const std::string lower = lowerCase(cell);
      constexpr std::size_t longestMissing = 12;
      entry->second = {lower == "true" || lower == "false" ? Value(lower == "true") : Value(cell),
                       cell.size() <= longestMissing && meansMissing(lower)};
    }
    return entry->second;
  }

  Sheet sheet_;
  const std::vector<CsvRow>& rows_;
  const Calendar& calendar_;
  TimedTable& table_;
  std::size_t time_ = 0;
  std::optional<std::size_t> dates_;
  std::unordered_map<std::string_view, Text> texts_;
  Value noCell_ = Value::list({});
};

} // namespace

TableFormat TableFormat::read(const Value& record) {
  constexpr std::array<std::string_view, 4> separators{"", ",", ";", "\t"};
  const std::string_view separator = separators.at(wordIn<std::size_t>(record, "separator", separators));
  const Value* time = record.find("time");
  return {.timeColumn = time != nullptr ? toText(*time) : "",
          .separator = separator.empty() ? std::nullopt : std::optional(separator.front()),
          .decimalMark = wordIn<DecimalMark>(record, "decimal", markWords),
          .dateOrder = wordIn<DateOrder>(record, "dates", orderWords)};
}

std::vector<Field> TableFormat::fields() const {
  std::vector<Field> all{{"time", timeColumn},
                         {"separator", std::string(separator ? 1 : 0, separator.value_or(' '))},
                         {"decimal", markWords.at(static_cast<std::size_t>(decimalMark))},
                         {"dates", orderWords.at(static_cast<std::size_t>(dateOrder))}};
  std::erase_if(all, [](const Field& field) { return field.value.text().empty(); });
  return all;
}

void TimedTable::read(std::string_view bytes, const Calendar& calendar) {
  try {
    TableReader(bytes, calendar, *this).run();
  } catch (const std::invalid_argument& error) {
    throw CsvError(std::string("the table has clock times, and ") + error.what() +
                   (firstDate.empty() ? "" : ", with a start such as " + firstDate));
  }
}

Value TimedTable::toValue() const {
  return Value::record({{"times", Value::list(times)}, {"columns", Value::record(columns)}});
}

} // namespace devs
