#include "trace/csv.h"

#include <QString>

#include <algorithm>

namespace devs::trace {

// Every cell is followed by a separator, and the end of the row overwrites the last one.

CsvWriter::CsvWriter(std::function<void(std::string_view)> sink, CsvStyle style)
    : sink_(std::move(sink)), separator_(style == CsvStyle::Semicolon ? ';' : ','),
      guardsFormulas_(style != CsvStyle::ForProgram) {
  if (style == CsvStyle::Semicolon) {
    buffer_ = "\xef\xbb\xbf";
    completeRows_ = buffer_.size();
  }
}

void CsvWriter::text(std::string_view text) {
  constexpr std::string_view formulaStarts = "=+-@\t\r";
  const bool looksLikeFormula = !text.empty() && std::ranges::count(formulaStarts, text.front()) > 0;
  quoted(looksLikeFormula && guardsFormulas_ ? "'" : "", text);
}

void CsvWriter::decimal(std::string_view digits) {
  buffer_ += digits;
  if (separator_ == ';') {
    std::replace(buffer_.end() - std::ssize(digits), buffer_.end(), '.', ',');
  }
  buffer_ += separator_;
}

void CsvWriter::value(const Value& value) {
  if (value.isText()) {
    text(value.text());
    return;
  }
  scratch_.clear();
  appendText(scratch_, value);
  if (value.isList() || value.isRecord()) {
    quoted("", scratch_);
  } else {
    decimal(scratch_);
  }
}

void CsvWriter::quoted(std::string_view prefix, std::string_view text) {
  // A script's text is any bytes.
  std::string mended;
  if (std::ranges::any_of(text, [](char byte) { return static_cast<unsigned char>(byte) > 0x7f; }) &&
      !QByteArrayView(text).isValidUtf8()) {
    mended = QString::fromUtf8(QByteArrayView(text)).toStdString();
    text = mended;
  }
  const auto special = [&](char c) { return c == separator_ || c == '"' || c == '\n' || c == '\r'; };
  if (std::ranges::none_of(text, special)) {
    buffer_.append(prefix).append(text);
  } else {
    buffer_.append(1, '"').append(prefix);
    for (const char character : text) {
      if (character == '"') {
        buffer_ += '"';
      }
      buffer_ += character;
    }
    buffer_ += '"';
  }
  buffer_ += separator_;
}

void CsvWriter::endRow() {
  constexpr std::size_t piece = 1 << 16;
  if (buffer_.size() > completeRows_) {
    buffer_.pop_back();
  }
  buffer_ += '\n';
  completeRows_ = buffer_.size();
  if (completeRows_ >= piece) {
    flush();
  }
}

void CsvWriter::flush() {
  if (completeRows_ > 0) {
    sink_(std::string_view(buffer_).substr(0, completeRows_));
    buffer_.erase(0, std::exchange(completeRows_, 0));
  }
}

std::string CsvWriter::capture(const std::function<void()>& write) {
  const std::size_t start = buffer_.size();
  write();
  std::string cells = buffer_.substr(start);
  buffer_.resize(start);
  return cells;
}

} // namespace devs::trace
