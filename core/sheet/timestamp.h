#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace devs {

/// How a date that has only numbers is ordered.
enum class DateOrder : std::uint8_t { Unknown, DayFirst, MonthFirst, YearFirst };

/// A date, a clock time or both, as spreadsheets write them: "2026-03-04 08:05", "4.3.26", "Mar 4, 2026 8:05 PM".
struct Timestamp {
  /// Empty for any other text.
  static std::optional<Timestamp> parse(std::string_view text);

  /// Since 1970 began. Empty if there is no such date in that order. `thisYear` is for a date that has none.
  [[nodiscard]] std::optional<std::int64_t> days(DateOrder asked, int thisYear) const;

  /// The date's numbers as they stand, except that a named month comes second, after the day.
  std::array<int, 3> numbers{};
  /// 0, 2 or 3.
  std::size_t numberCount = 0;
  /// Where its spelling shows that.
  DateOrder order = DateOrder::Unknown;
  /// Since midnight.
  std::optional<double> seconds{};
  /// The offset from UTC that it names, in minutes.
  std::optional<int> zone{};
};

} // namespace devs
