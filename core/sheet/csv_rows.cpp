#include "sheet/csv_rows.h"

#include "sheet/numerals.h"

#include <QRegularExpression>
#include <QStringDecoder>

#include <csv.h>

#include <algorithm>
#include <utility>

namespace devs {
namespace {

class Splitter {
public:
  Splitter(char separator, std::size_t firstNumber) : row_{.number = firstNumber} {
    csv_init(&parser_, strictOptions);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    // By default a long cell grows by 128 bytes at a time.
    csv_set_blk_size(&parser_, std::size_t{1} << 20);
  }
  Splitter(const Splitter&) = delete;
  Splitter& operator=(const Splitter&) = delete;
  ~Splitter() { csv_free(&parser_); }

  std::vector<CsvRow> split(std::string_view text) {
    for (text.remove_prefix(parse(text)); !text.empty(); text.remove_prefix(parse(text))) {
      if (csv_error(&parser_) != CSV_EPARSE) {
        throw std::bad_alloc();
      }
      if (parser_.quoted != 0) {
        rejectQuote();
      }
      csv_set_opts(&parser_, CSV_REPALL_NL);
      text.remove_prefix(parse(text.substr(0, 1)));
      csv_set_opts(&parser_, strictOptions);
    }
    if (csv_fini(&parser_, addCell, endRow, this) != 0) {
      rejectQuote();
    }
    return std::move(rows_);
  }

private:
  static constexpr unsigned char strictOptions = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;

  std::size_t parse(std::string_view text) {
    return csv_parse(&parser_, text.data(), text.size(), addCell, endRow, this);
  }
  [[noreturn]] void rejectQuote() const {
    row_.reject("a quoted cell is not closed, or has text after its closing quote");
  }

  static void addCell(void* bytes, std::size_t size, void* splitter) {
    static_cast<Splitter*>(splitter)->row_.cells.emplace_back(size == 0 ? "" : static_cast<const char*>(bytes), size);
  }

  static void endRow(int terminator, void* splitter) {
    Splitter& self = *static_cast<Splitter*>(splitter);
    const bool followsReturn = std::exchange(self.lastTerminator_, terminator) == CSV_CR;
    if (followsReturn && terminator == CSV_LF && self.row_.cells.empty()) {
      return;
    }
    CsvRow row = std::exchange(self.row_, {.number = self.row_.number + 1});
    if (std::ranges::any_of(row.cells, [](const std::string& cell) { return !trimmed(cell).empty(); })) {
      self.rows_.push_back(std::move(row));
    }
  }

  csv_parser parser_{};
  CsvRow row_;
  std::vector<CsvRow> rows_;
  int lastTerminator_ = 0;
};

} // namespace

void CsvRow::reject(const std::string& cause) const { throw CsvError("row " + std::to_string(number) + ": " + cause); }

std::string decodeCsv(std::string_view bytes) {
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

std::vector<CsvRow> splitCsv(std::string_view text, char separator, std::size_t firstNumber) {
  return Splitter(separator, firstNumber).split(text);
}

} // namespace devs
