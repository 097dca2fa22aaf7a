#pragma once

#include <devs/calendar.h>
#include <devs/parameter.h>
#include <devs/time.h>

namespace devs::queueing {

/// The rows of a parameter such as `rates` or `roster`. Rows at times of the day repeat daily, those at times of the
/// week weekly, and any others every `period`.
struct Timetable {
  struct Row {
    double time;
    double value;
  };

  /// Throws ParameterError.
  Timetable(const Parameters& parameters, const char* name, const Calendar& calendar);
  /// Checks what can be checked with no calendar.
  static void check(const Parameters& parameters, const char* name);
  static ParameterSpec periodParameter(const std::string& table, std::string group);

  /// Their times rise, and their values are finite and not negative.
  std::vector<Row> rows;
  double period;
};

/// A whole number that changes by a timetable. With a period, its last row holds on until its first.
class Roster {
public:
  /// `before` holds until the first row of a table that does not repeat. Throws ParameterError.
  Roster(const Parameters& parameters, const char* name, std::int64_t before, const Calendar& calendar,
         const Resolution& resolution);

  [[nodiscard]] std::int64_t at(Ticks time) const;
  /// The time of the first row after `time`, or `never`.
  [[nodiscard]] Ticks nextChange(Ticks time) const;
  [[nodiscard]] std::int64_t largest() const;

private:
  using Change = std::pair<Ticks, std::int64_t>;

  std::vector<Change> changes_;
  Ticks period_;
  std::int64_t before_;
};

} // namespace devs::queueing
