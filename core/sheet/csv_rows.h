#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace devs {

/// A CSV file that cannot be read with certainty. The message gives the row and the cause.
class CsvError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct CsvRow {
  /// As a spreadsheet numbers it.
  std::size_t number = 0;
  /// Padding is removed, except inside quotes.
  std::vector<std::string> cells{};

  [[noreturn]] void reject(const std::string& cause) const;
};

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark.
std::string decodeCsv(std::string_view bytes);

/// Empty rows count, but are left out. A quote in a cell that does not start with one is plain text.
std::vector<CsvRow> splitCsv(std::string_view text, char separator, std::size_t firstNumber = 1);

} // namespace devs
