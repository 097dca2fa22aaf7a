#pragma once

#include "sheet/timed_table.h"

#include <memory>

namespace devs {
class Sheet;
}

namespace devs::fitting {

/// One column of measurements.
struct Measurements {
  /// In the file's order. For timestamps, the gaps between them, in order of time.
  std::vector<double> values{};
  /// The timestamps, in seconds since 1970 began. Empty for plain numbers.
  std::vector<double> instants{};
  bool hasDates = false;
  /// The values were worked out from clock times, in the unit that was asked for.
  bool isOfClock = false;
  /// What was left out, or how it was read.
  std::vector<std::string> remarks{};
};

/// A CSV file, or cells that were pasted with or without a header. Its functions throw CsvError.
class DataTable {
public:
  explicit DataTable(std::string_view bytes);

  /// Those of numbers or times. Those that only count the rows come last.
  [[nodiscard]] std::vector<std::string> usableColumns() const;

  struct Reading {
    /// May be empty if only one column is usable.
    std::string column{};
    /// What timestamps, and durations such as 0:05:30, are turned into.
    double secondsPerUnit = 60;
    /// Whether the cells are times of events, or else durations. By default dates are, and clock times that rise.
    std::optional<bool> areEvents{};
    DateOrder dateOrder = DateOrder::Unknown;
  };
  [[nodiscard]] Measurements read(const Reading& reading) const;

private:
  [[nodiscard]] std::size_t findColumn(const std::string& name) const;
  [[nodiscard]] Measurements readNumbers(std::size_t column, double secondsPerUnit) const;
  [[nodiscard]] Measurements readInstants(std::size_t column, const Reading& reading) const;
  /// The column of bare dates that goes with one of clock times, if any.
  [[nodiscard]] std::optional<std::size_t> datesFor(std::size_t column) const;
  [[nodiscard]] std::string_view firstCellOf(std::size_t column) const;
  [[nodiscard]] bool clockMostlyRises(std::size_t column) const;

  std::shared_ptr<Sheet> sheet_;
};

} // namespace devs::fitting
