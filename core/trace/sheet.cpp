#include "trace/sheet.h"

#include "trace/input_csv.h"

#include <QRegularExpression>
#include <QStringDecoder>

#include <algorithm>

namespace devs::trace {
namespace {

std::string decode(std::string_view bytes) {
  const QByteArrayView view(bytes);
  QStringDecoder decoder(QStringDecoder::encodingForData(view).value_or(QStringDecoder::Utf8),
                         QStringDecoder::Flag::Stateless);
  const QString text = decoder(view);
  if (decoder.hasError() || text.contains(QChar(0))) {
    const qsizetype line = text.left(text.indexOf(QRegularExpression(R"([\x00\x{fffd}])"))).count('\n') + 1;
    throw CsvError("line " + std::to_string(line) + " is not UTF-8 text. Save the file as \"CSV UTF-8\"");
  }
  return text.toStdString();
}

/// Splits text into rows of cells.
class RowReader {
public:
  RowReader(std::string_view text, char separator) : rest_(text), cellEnds_{separator, '\r', '\n'} {}

  /// Unless `strict`, a stray quote is plain text: a title may hold one, or the separator may be the wrong guess.
  std::optional<Sheet::Row> next(bool strict) {
    if (rest_.empty()) {
      return std::nullopt;
    }
    Sheet::Row row{.number = ++rowCount_};
    do {
      row.cells.push_back(nextCell(row, strict));
    } while (skip(cellEnds_[0]));
    skip('\r');
    skip('\n');
    return row;
  }

private:
  bool skip(char character) {
    const bool found = rest_.starts_with(character);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  std::string_view takePlain() {
    const std::string_view cell = rest_.substr(0, rest_.find_first_of(cellEnds_));
    rest_.remove_prefix(cell.size());
    return trimmed(cell);
  }

  /// Reads on from an opening quote. Empty unless a closing one ends the cell.
  std::optional<std::string> takeQuoted() {
    std::string cell;
    do {
      const std::size_t quote = rest_.find('"');
      if (quote == std::string_view::npos) {
        return std::nullopt;
      }
      cell += rest_.substr(0, quote + 1);
      rest_.remove_prefix(quote + 1);
    } while (skip('"'));
    cell.pop_back();
    return takePlain().empty() ? std::optional(cell) : std::nullopt;
  }

  std::string nextCell(const Sheet::Row& row, bool strict) {
    const std::string_view start = rest_;
    const std::string_view plain = takePlain();
    if (!plain.starts_with('"')) {
      return std::string(plain);
    }
    const std::string_view afterPlain = std::exchange(rest_, start.substr(start.find('"') + 1));
    if (auto cell = takeQuoted()) {
      return *cell;
    }
    if (strict) {
      Sheet::refuse(row, "a quoted cell is not closed, or has text after its closing quote");
    }
    rest_ = afterPlain;
    return std::string(plain);
  }

  std::string_view rest_;
  std::string cellEnds_;
  std::size_t rowCount_ = 0;
};

enum class Spelling : std::uint8_t { NoNumber, Whole, DecimalPoint, DecimalComma, PointOrGrouping, CommaOrGrouping };

/// A cell without its padding, the no-break spaces with which some spreadsheets group digits, or a typographic minus.
std::string numeral(std::string_view cell) {
  std::string text(trimmed(cell));
  if (constexpr std::string_view minus = "\u2212"; text.starts_with(minus)) {
    text.replace(0, minus.size(), "-");
  }
  for (const std::string_view space : {"\u00a0", "\u202f"}) {
    for (std::size_t at = text.find(space); at != std::string::npos && text.size() < 64; at = text.find(space)) {
      text.erase(at, space.size());
    }
  }
  return text;
}

Spelling spellingOf(std::string_view cell) {
  if (cell.find_first_not_of("0123456789+-.,eE") != std::string_view::npos) {
    return Spelling::NoNumber;
  }
  const auto whole = [](const char* pattern) {
    return QRegularExpression(QRegularExpression::anchoredPattern(QString(pattern)));
  };
  static const std::vector<std::pair<QRegularExpression, Spelling>> patterns{
      {whole(R"([-+]?\d+([eE][-+]?\d+)?)"), Spelling::Whole},
      {whole(R"([-+]?[1-9]\d{0,2}\.\d{3})"), Spelling::PointOrGrouping},
      {whole(R"([-+]?[1-9]\d{0,2},\d{3})"), Spelling::CommaOrGrouping},
      {whole(R"([-+]?(\d+\.\d*|\.\d+|[1-9]\d{0,2}(,\d{3})+\.\d+)([eE][-+]?\d+)?)"), Spelling::DecimalPoint},
      {whole(R"([-+]?(\d*,\d+|[1-9]\d{0,2}(\.\d{3})+,\d+)([eE][-+]?\d+)?)"), Spelling::DecimalComma}};
  const QString text = QString::fromLatin1(QByteArrayView(cell));
  for (const auto& [pattern, spelling] : patterns) {
    if (pattern.match(text).hasMatch()) {
      return spelling;
    }
  }
  return Spelling::NoNumber;
}

} // namespace

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view padding : {" ", "\t", "\u00a0"}) {
      text.remove_prefix(text.starts_with(padding) ? padding.size() : 0);
      text.remove_suffix(text.ends_with(padding) ? padding.size() : 0);
    }
  }
  return text;
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& character : lower) {
    character = character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a') : character;
  }
  return lower;
}

Sheet::Sheet(std::string_view bytes, std::span<const std::string> columns) {
  const std::string text = decode(bytes);
  for (const char separator : {',', ';', '\t'}) {
    separator_ = separator;
    if (readBelowHeader(text, columns)) {
      return;
    }
  }
  std::string names;
  for (const std::string& name : columns) {
    names += (names.empty() ? "" : ", ") + name;
  }
  throw CsvError("no row is a header with the columns " + names + ", separated by commas, semicolons or tabs");
}

bool Sheet::readBelowHeader(std::string_view text, std::span<const std::string> columns) {
  RowReader reader(text, separator_);
  std::vector<Row> above;
  do {
    auto row = reader.next(false);
    if (!row) {
      return false;
    }
    if (row->cells.size() >= columns.size()) {
      above.push_back(*row);
    }
    header_ = std::move(*row);
    for (std::string& name : header_.cells) {
      name = lowerCase(trimmed(name));
    }
  } while (!std::ranges::all_of(columns, [&](const std::string& name) { return column(name).has_value(); }));
  while (header_.cells.back().empty()) {
    header_.cells.pop_back();
  }

  const auto filled = [](const std::string& cell) { return !trimmed(cell).empty(); };
  for (const Row& row : above) {
    const auto has = [&](const std::string& name) {
      return *column(name) < row.cells.size() && filled(row.cells[*column(name)]);
    };
    if (std::ranges::all_of(columns, has) &&
        spellingOf(numeral(row.cells[*column(columns.front())])) != Spelling::NoNumber) {
      refuse(row, "it looks like data, but is above the header");
    }
  }
  while (auto row = reader.next(true)) {
    const auto beyondHeader = std::span(row->cells).subspan(std::min(row->cells.size(), header_.cells.size()));
    if (std::ranges::any_of(beyondHeader, filled)) {
      refuse(*row, std::string("it has more cells than the header. A cell that holds the separator '") + separator_ +
                       "' needs quotes around it");
    }
    if (std::ranges::any_of(row->cells, filled)) {
      rows_.push_back(std::move(*row));
    }
  }
  return true;
}

std::optional<std::size_t> Sheet::column(std::string_view name) const {
  const std::string wanted = lowerCase(name);
  const auto found = std::ranges::find(header_.cells, wanted);
  if (found == header_.cells.end()) {
    return std::nullopt;
  }
  if (std::ranges::count(header_.cells, wanted) > 1) {
    refuse(header_, "two columns are named '" + wanted + "'");
  }
  return found - header_.cells.begin();
}

const std::string& Sheet::cell(const Row& row, std::size_t column) const {
  if (column >= row.cells.size()) {
    refuse(row, "it has no cell for the column '" + header_.cells[column] + "'");
  }
  return row.cells[column];
}

void Sheet::learnDecimalMark(std::size_t column) {
  for (const Row& row : rows_) {
    const Spelling spelling = spellingOf(numeral(cell(row, column)));
    sawDecimalComma_ |= spelling == Spelling::DecimalComma;
    sawDecimalPoint_ |= spelling == Spelling::DecimalPoint;
  }
}

std::optional<std::string> Sheet::decimal(const Row& row, std::size_t column) const {
  std::string text = numeral(cell(row, column));
  const Spelling spelling = spellingOf(text);
  if (spelling == Spelling::NoNumber) {
    return std::nullopt;
  }
  const bool pointIsDecimal = !sawDecimalComma_ && (sawDecimalPoint_ || separator_ != ';');
  const bool commaIsDecimal = !sawDecimalPoint_ && (sawDecimalComma_ || separator_ == ';');
  if ((spelling == Spelling::PointOrGrouping && !pointIsDecimal) ||
      (spelling == Spelling::CommaOrGrouping && !commaIsDecimal)) {
    refuse(row, "'" + text +
                    "' is ambiguous: its mark may be a decimal mark or a thousands separator. "
                    "Use one decimal mark throughout, and no thousands separators");
  }
  const bool comma = spelling == Spelling::DecimalComma || spelling == Spelling::CommaOrGrouping;
  std::erase(text, comma ? '.' : ',');
  std::ranges::replace(text, ',', '.');
  return text;
}

void Sheet::refuse(const Row& row, const std::string& cause) {
  throw CsvError("row " + std::to_string(row.number) + ": " + cause);
}

} // namespace devs::trace
