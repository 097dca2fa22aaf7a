#include "sheet/sheet.h"

#include "sheet/timestamp.h"

#include <algorithm>
#include <array>

namespace devs {
namespace {

constexpr std::array separators{',', ';', '\t'};

/// One line, split by itself, since a title may have any quotes and must not swallow the header.
struct Line {
  CsvRow row;
  std::string_view rest;
};

Line lineAfter(const Line& last, char separator) {
  const std::size_t end = std::min(last.rest.find_first_of("\r\n"), last.rest.size());
  Line line{{.number = last.row.number + 1}, last.rest.substr(end)};
  line.rest.remove_prefix(std::min<std::size_t>(line.rest.starts_with("\r\n") ? 2 : 1, line.rest.size()));
  try {
    for (CsvRow& row : splitCsv(last.rest.substr(0, end), separator)) {
      line.row.cells = std::move(row.cells);
    }
  } catch (const CsvError&) {
    line.row.cells.clear();
  }
  return line;
}

bool isFilled(const std::string& cell) { return !trimmed(cell).empty(); }

std::string foldedName(std::string_view name) { return lowerCase(trimmed(name)); }

} // namespace

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& character : lower) {
    character = character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a') : character;
  }
  return lower;
}

Sheet::Sheet(std::string_view bytes, std::span<const std::string> columns) {
  constexpr std::size_t mostLinesAbove = 1000;
  const std::string text = decodeCsv(bytes);
  for (const char separator : separators) {
    std::vector<CsvRow> above;
    for (Line line{{}, text}; !line.rest.empty() && above.size() < mostLinesAbove; above.push_back(line.row)) {
      line = lineAfter(line, separator);
      const auto isNamed = [&](const std::string& name) {
        return std::ranges::count(line.row.cells, lowerCase(name), foldedName) > 0;
      };
      if (!std::ranges::all_of(columns, isNamed)) {
        continue;
      }
      readFrom(line.row, separator, line.rest);
      for (const CsvRow& row : above) {
        const auto has = [&](const std::string& name) {
          return *column(name) < row.cells.size() && isFilled(row.cells[*column(name)]);
        };
        if (std::ranges::all_of(columns, has) && Numeral(row.cells[*column(columns.front())]).isNumber()) {
          row.reject("it looks like data, but is above the header");
        }
      }
      return;
    }
  }
  std::string names;
  for (const std::string& name : columns) {
    names += (names.empty() ? "" : ", ") + name;
  }
  throw CsvError("no row is a header with the columns " + names + ", separated by commas, semicolons or tabs");
}

Sheet::Sheet(std::string_view bytes, std::optional<char> given, DecimalMark mark) : givenMark_(mark) {
  constexpr std::size_t linesTried = 50;
  const std::string text = decodeCsv(bytes);
  Line header;
  std::ptrdiff_t mostNames = 0;
  const auto isNumber = [](const std::string& cell) { return Numeral(cell).isNumber(); };
  const auto isData = [&](const std::string& cell) { return isNumber(cell) || Timestamp::parse(cell); };
  for (const char separator : given ? std::span(&*given, 1) : std::span<const char>(separators)) {
    for (Line line{{}, text}; !line.rest.empty() && line.row.number < linesTried;) {
      line = lineAfter(line, separator);
      // The header comes before the first number or time, except one that stands in a title.
      if (std::ranges::any_of(line.row.cells, isData)) {
        if (std::ranges::any_of(line.row.cells, isNumber) ||
            std::ranges::count_if(line.row.cells, isFilled) <= mostNames) {
          break;
        }
        continue;
      }
      if (const std::ptrdiff_t names = std::ranges::count_if(line.row.cells, isFilled); names > mostNames) {
        mostNames = names;
        header = line;
        separator_ = separator;
      }
    }
  }
  if (mostNames == 0) {
    throw CsvError("no row of names comes before the numbers. Add a header");
  }
  readFrom(header.row, separator_, header.rest);
}

void Sheet::readFrom(CsvRow header, char separator, std::string_view rest) {
  separator_ = separator;
  header_ = std::move(header);
  for (std::string& name : header_.cells) {
    name = std::string(trimmed(name));
  }
  while (header_.cells.back().empty()) {
    header_.cells.pop_back();
  }
  mayBeGrouped_.assign(header_.cells.size(), false);
  rows_ = splitCsv(rest, separator, header_.number + 1);
  for (const CsvRow& row : rows_) {
    const auto beyondHeader = std::span(row.cells).subspan(std::min(row.cells.size(), header_.cells.size()));
    if (std::ranges::any_of(beyondHeader, isFilled)) {
      row.reject(std::string("it has more cells than the header. A cell that holds the separator '") + separator_ +
                 "' needs quotes around it");
    }
  }
}

std::optional<std::size_t> Sheet::column(std::string_view name) const {
  const std::string wanted = lowerCase(name);
  const auto found = std::ranges::find(header_.cells, wanted, lowerCase);
  if (found == header_.cells.end()) {
    return std::nullopt;
  }
  if (std::ranges::count(header_.cells, wanted, lowerCase) > 1) {
    header_.reject("two columns are named '" + wanted + "'");
  }
  return found - header_.cells.begin();
}

const std::string& Sheet::cell(const CsvRow& row, std::size_t column) const {
  if (column >= row.cells.size()) {
    row.reject("it has no cell for the column '" + lowerCase(header_.cells[column]) + "'");
  }
  return row.cells[column];
}

std::vector<std::string> Sheet::filledColumns() const {
  std::vector<std::string> names;
  for (std::size_t column = 0; column < header_.cells.size(); ++column) {
    const auto hasCell = [&](const CsvRow& row) { return column < row.cells.size() && isFilled(row.cells[column]); };
    if (!header_.cells[column].empty() && std::ranges::any_of(rows_, hasCell)) {
      names.push_back(lowerCase(header_.cells[column]));
    }
  }
  return names;
}

void Sheet::learnDecimalMark(std::size_t column) {
  constexpr std::size_t digitsInAGroup = 3;
  std::size_t longestWhole = 0;
  for (const CsvRow& row : rows_) {
    const Numeral found(column < row.cells.size() ? std::string_view(row.cells[column]) : "");
    sawDecimalComma_ |= found.provenMark() == DecimalMark::Comma;
    sawDecimalPoint_ |= found.provenMark() == DecimalMark::Point;
    longestWhole = std::max(longestWhole, found.wholeDigits());
  }
  mayBeGrouped_[column] = longestWhole > 0 && longestWhole <= digitsInAGroup;
}

DecimalMark Sheet::decimalMark(std::size_t column) const {
  if (givenMark_ != DecimalMark::Unknown) {
    return givenMark_;
  }
  if (sawDecimalComma_ != sawDecimalPoint_) {
    return sawDecimalComma_ ? DecimalMark::Comma : DecimalMark::Point;
  }
  // Tabs are used in every country, so they say nothing by themselves.
  if (sawDecimalComma_ || (separator_ == '\t' && mayBeGrouped_[column])) {
    return DecimalMark::Unknown;
  }
  return separator_ == ';' ? DecimalMark::Comma : DecimalMark::Point;
}

Numeral Sheet::numeral(const CsvRow& row, std::size_t column) const {
  Numeral found(cell(row, column));
  if (found.isAmbiguous(decimalMark(column)) && givenMark_ != DecimalMark::Unknown) {
    std::string digits = cell(row, column);
    std::erase(digits, givenMark_ == DecimalMark::Comma ? '.' : ',');
    return Numeral(digits);
  }
  if (found.isAmbiguous(decimalMark(column))) {
    row.reject("'" + std::string(trimmed(cell(row, column))) +
               "' is ambiguous: its mark may be a decimal mark or a thousands separator. "
               "Use one decimal mark throughout, and no thousands separators");
  }
  return found;
}

} // namespace devs
