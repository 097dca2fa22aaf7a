#pragma once

#include <devs/value.h>

#include <functional>
#include <string>
#include <string_view>

namespace devs::trace {

enum class CsvStyle : std::uint8_t {
  Comma,
  /// Semicolons between cells and decimal commas, after a byte-order mark, for spreadsheets that expect them.
  Semicolon,
  /// Commas, and texts exactly as they are, for a reader that is no spreadsheet.
  ForProgram,
};

/// Writes RFC 4180 rows of UTF-8 with LF line ends, in large pieces that each end at a row's end.
class CsvWriter {
public:
  /// `sink` may throw, as on a full disk.
  explicit CsvWriter(std::function<void(std::string_view)> sink, CsvStyle style = CsvStyle::Comma);

  /// A text that a spreadsheet would take for a formula gets a leading apostrophe.
  void text(std::string_view text);
  /// A number that is already spelt out, with a decimal point.
  void decimal(std::string_view digits);
  void value(const Value& value);
  void endRow();
  /// Hands over the complete rows that are still held. The destructor does not.
  void flush();

  /// The cells that `write` adds, as bytes for `repeat`, so that a recurring cell is spelt only once.
  std::string capture(const std::function<void()>& write);
  void repeat(std::string_view cells) { buffer_ += cells; }

private:
  void quoted(std::string_view prefix, std::string_view text);

  std::function<void(std::string_view)> sink_;
  char separator_;
  bool guardsFormulas_;
  std::string buffer_;
  std::string scratch_;
  std::size_t completeRows_ = 0;
};

} // namespace devs::trace
