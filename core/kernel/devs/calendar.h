#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace devs {

/// What a model's times mean on a clock. Every day has 24 hours. With a unit but no start, time 0 is Monday at 00:00.
class Calendar {
public:
  static constexpr double secondsPerHour = 3600;
  static constexpr double secondsPerDay = 24 * secondsPerHour;
  static constexpr double secondsPerWeek = 7 * secondsPerDay;

  /// A time as it was written.
  struct Reading {
    enum class Form : std::uint8_t { Length, TimeOfDay, TimeOfWeek, Date };
    Form form;
    /// In the model's units. For a time of the day or the week, the first such from time 0 on.
    double time;
  };

  /// Times are plain numbers.
  Calendar() = default;
  /// `unit` is one of `units()`, and `start` is as "2026-03-02 08:00". Either may be empty. Throws
  /// std::invalid_argument.
  Calendar(std::string_view unit, std::string_view start);
  static std::span<const std::string_view> units();
  /// How much of the start of `text` is a time that `read` takes, or 0.
  static std::size_t lengthOfTime(std::string_view text);

  [[nodiscard]] bool hasUnit() const { return !unit_.empty(); }
  [[nodiscard]] bool hasDate() const { return hasDate_; }
  [[nodiscard]] std::string_view unit() const { return unit_; }
  /// This and all that follows throw std::invalid_argument if the model lacks the unit or the start that they need.
  [[nodiscard]] double secondsPerUnit() const;
  /// Time 0, in seconds since 1970 began.
  [[nodiscard]] double start() const { return start_; }

  /// Reads "90 s", "1 h 30 min", "08:00", "Mon 08:00" or "2026-03-04 08:00". Empty for any other text.
  [[nodiscard]] std::optional<Reading> read(std::string_view text) const;
  /// From 0 to 23.
  [[nodiscard]] int hour(double time) const;
  /// From 1, which is Monday, to 7.
  [[nodiscard]] int weekday(double time) const;
  /// "Wed 2026-03-04 08:05:30" or, with no start, "Wed 08:05:30" and then "Wed 08:05:30, week 2". Whole minutes have no
  /// seconds, and milliseconds are shown only where there are any.
  [[nodiscard]] std::string format(double time) const;

  friend bool operator==(const Calendar&, const Calendar&) = default;

private:
  /// Since 1970 began.
  [[nodiscard]] std::int64_t millisecondsAt(double time) const;

  std::string_view unit_;
  double secondsPerUnit_ = 0;
  /// The first Monday of 1970.
  double start_ = 4 * secondsPerDay;
  bool hasDate_ = false;
};

} // namespace devs
