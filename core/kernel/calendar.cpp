#include <devs/calendar.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <stdexcept>

namespace devs {
namespace {

using TimeForm = Calendar::Reading::Form;

constexpr std::array<std::string_view, 5> unitNames{"second", "minute", "hour", "day", "week"};
constexpr std::array<double, 5> unitSeconds{1, 60, Calendar::secondsPerHour, Calendar::secondsPerDay,
                                            Calendar::secondsPerWeek};
constexpr std::array<std::string_view, 7> dayNames{"monday", "tuesday",  "wednesday", "thursday",
                                                   "friday", "saturday", "sunday"};
constexpr double firstMonday = 4 * Calendar::secondsPerDay;
constexpr std::int64_t millisecondsPerDay = 86'400'000;

std::optional<double> secondsInUnit(std::string_view word) {
  static constexpr std::array<std::pair<std::string_view, double>, 8> symbols{{{"ms", 0.001},
                                                                               {"s", 1},
                                                                               {"sec", 1},
                                                                               {"min", 60},
                                                                               {"mins", 60},
                                                                               {"h", Calendar::secondsPerHour},
                                                                               {"d", Calendar::secondsPerDay},
                                                                               {"wk", Calendar::secondsPerWeek}}};
  for (const auto& [symbol, seconds] : symbols) {
    if (word == symbol) {
      return seconds;
    }
  }
  word.remove_suffix(word.ends_with('s') ? 1 : 0);
  const auto* name = std::ranges::find(unitNames, word);
  return name == unitNames.end() ? std::nullopt : std::optional(unitSeconds.at(name - unitNames.begin()));
}

/// Takes a time from the start of a text. A part that is not there leaves the position anywhere.
class TimeScanner {
public:
  struct Found {
    TimeForm form;
    /// A length, or the time since midnight, since Monday began or since 1970 began.
    double seconds;
    std::size_t length;
  };

  explicit TimeScanner(std::string_view text) : text_(text) {}

  std::optional<Found> scan() {
    constexpr std::array forms{
        std::pair(TimeForm::Date, &TimeScanner::date), std::pair(TimeForm::TimeOfWeek, &TimeScanner::timeOfWeek),
        std::pair(TimeForm::TimeOfDay, &TimeScanner::timeOfDay), std::pair(TimeForm::Length, &TimeScanner::length)};
    for (const auto& [form, take] : forms) {
      at_ = 0;
      if (const std::optional<double> seconds = (this->*take)()) {
        return Found{form, *seconds, at_};
      }
    }
    return std::nullopt;
  }

private:
  [[nodiscard]] bool atDigit() const { return at_ < text_.size() && text_[at_] >= '0' && text_[at_] <= '9'; }
  void skipSpaces() { at_ = std::min(text_.find_first_not_of(' ', at_), text_.size()); }
  bool take(char mark) {
    const bool isThere = at_ < text_.size() && text_[at_] == mark;
    at_ += isThere ? 1 : 0;
    return isThere;
  }
  /// -1 unless there are so many.
  int digits(std::size_t least, std::size_t most) {
    int number = 0;
    std::size_t count = 0;
    for (; atDigit() && count < most; ++count) {
      number = 10 * number + (text_[at_++] - '0');
    }
    return count >= least && !atDigit() ? number : -1;
  }
  std::string word() {
    std::string lower;
    for (; at_ < text_.size() && (text_[at_] | ' ') >= 'a' && (text_[at_] | ' ') <= 'z'; ++at_) {
      lower += static_cast<char>(text_[at_] | ' ');
    }
    return lower;
  }
  std::optional<double> number() {
    double value = 0;
    const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    if ((!atDigit() && !text_.substr(at_).starts_with('.')) || error != std::errc()) {
      return std::nullopt;
    }
    at_ = static_cast<std::size_t>(end - text_.data());
    return value;
  }

  std::optional<double> length() {
    std::optional<double> total;
    for (std::size_t end = 0;; end = at_) {
      skipSpaces();
      const std::optional<double> count = number();
      skipSpaces();
      const std::optional<double> unit = count ? secondsInUnit(word()) : std::nullopt;
      if (!unit) {
        at_ = end;
        return total;
      }
      total = total.value_or(0) + *count * *unit;
    }
  }
  std::optional<double> timeOfDay() {
    const int hours = digits(1, 2);
    const int minutes = hours >= 0 && take(':') ? digits(2, 2) : -1;
    const double seconds = minutes >= 0 && take(':') ? number().value_or(-1) : 0;
    const double total = hours * Calendar::secondsPerHour + minutes * 60 + seconds;
    const bool isValid = minutes >= 0 && minutes < 60 && seconds >= 0 && seconds < 60;
    return isValid && total <= Calendar::secondsPerDay ? std::optional(total) : std::nullopt;
  }
  /// From 0, which is Monday.
  std::optional<int> dayOfWeek() {
    const std::string name = word();
    const auto* day = std::ranges::find_if(
        dayNames, [&](std::string_view full) { return name == full || name == full.substr(0, 3); });
    skipSpaces();
    return day == dayNames.end() ? std::nullopt : std::optional(static_cast<int>(day - dayNames.begin()));
  }
  std::optional<double> timeOfWeek() {
    const std::optional<int> day = dayOfWeek();
    const std::optional<double> time = day ? timeOfDay() : std::nullopt;
    return time ? std::optional(*day * Calendar::secondsPerDay + *time) : std::nullopt;
  }
  std::optional<double> date() {
    const std::optional<int> weekday = dayOfWeek();
    const int year = weekday || at_ == 0 ? digits(4, 4) : -1;
    const int month = year >= 0 && take('-') ? digits(2, 2) : -1;
    const int day = month >= 0 && take('-') ? digits(2, 2) : -1;
    const std::chrono::year_month_day named = std::chrono::year(year) / month / day;
    if (day < 0 || !named.ok()) {
      return std::nullopt;
    }
    const std::chrono::sys_days days(named);
    if (weekday && static_cast<int>(std::chrono::weekday(days).iso_encoding()) != *weekday + 1) {
      return std::nullopt;
    }
    const std::size_t end = at_;
    const std::optional<double> time = take(' ') || take('T') ? timeOfDay() : std::nullopt;
    at_ = time ? at_ : end;
    return static_cast<double>(days.time_since_epoch().count()) * Calendar::secondsPerDay + time.value_or(0);
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

std::optional<TimeScanner::Found> scanWholeTime(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  const std::optional<TimeScanner::Found> found = TimeScanner(text).scan();
  return found && text.find_first_not_of(' ', found->length) == std::string_view::npos ? found : std::nullopt;
}

double wrapped(double time, double cycle) { return time - std::floor(time / cycle) * cycle; }

std::chrono::sys_days dayOf(std::int64_t milliseconds) {
  return std::chrono::floor<std::chrono::days>(std::chrono::sys_time(std::chrono::milliseconds(milliseconds)));
}

int millisecondsIntoDay(std::int64_t milliseconds) {
  return static_cast<int>(milliseconds - dayOf(milliseconds).time_since_epoch().count() * millisecondsPerDay);
}

std::string padded(int number, std::size_t width) {
  const std::string digits = std::to_string(number);
  return std::string(width - std::min(width, digits.size()), '0') + digits;
}

} // namespace

Calendar::Calendar(std::string_view unit, std::string_view start) {
  if (const auto* name = std::ranges::find(unitNames, unit); name != unitNames.end()) {
    unit_ = *name;
    secondsPerUnit_ = unitSeconds.at(name - unitNames.begin());
  } else if (!unit.empty()) {
    throw std::invalid_argument("the unit of time must be second, minute, hour, day or week, not '" +
                                std::string(unit) + "'");
  }
  if (start.empty()) {
    return;
  }
  const std::optional<TimeScanner::Found> found = scanWholeTime(start);
  if (!found || found->form != TimeForm::Date) {
    throw std::invalid_argument("the start must be a date such as 2026-03-02 or 2026-03-02 08:00, not '" +
                                std::string(start) + "'");
  }
  if (!hasUnit()) {
    throw std::invalid_argument("a model with a start date needs a unit of time too");
  }
  start_ = found->seconds;
  hasDate_ = true;
}

std::span<const std::string_view> Calendar::units() { return unitNames; }

std::size_t Calendar::lengthOfTime(std::string_view text) {
  const std::optional<TimeScanner::Found> found = TimeScanner(text).scan();
  return found ? found->length : 0;
}

double Calendar::secondsPerUnit() const {
  if (!hasUnit()) {
    throw std::invalid_argument("the model has no unit of time. Choose one in its simulation settings");
  }
  return secondsPerUnit_;
}

std::optional<Calendar::Reading> Calendar::read(std::string_view text) const {
  const std::optional<TimeScanner::Found> found = scanWholeTime(text);
  if (!found) {
    return std::nullopt;
  }
  const double perUnit = secondsPerUnit();
  switch (found->form) {
  case TimeForm::TimeOfDay:
    return Reading{found->form, wrapped(found->seconds - start_, secondsPerDay) / perUnit};
  case TimeForm::TimeOfWeek:
    return Reading{found->form, wrapped(found->seconds + firstMonday - start_, secondsPerWeek) / perUnit};
  case TimeForm::Date:
    if (!hasDate_) {
      throw std::invalid_argument("the model has no start date. Give it one in its simulation settings");
    }
    return Reading{found->form, (found->seconds - start_) / perUnit};
  default:
    return Reading{found->form, found->seconds / perUnit};
  }
}

std::int64_t Calendar::millisecondsAt(double time) const {
  // std::chrono's years end at 32767.
  constexpr double farthest = 9e11;
  return std::llround(std::clamp(start_ + time * secondsPerUnit(), -farthest, farthest) * 1000);
}

int Calendar::hour(double time) const { return millisecondsIntoDay(millisecondsAt(time)) / 3'600'000; }

int Calendar::weekday(double time) const {
  return static_cast<int>(std::chrono::weekday(dayOf(millisecondsAt(time))).iso_encoding());
}

std::string Calendar::format(double time) const {
  const std::int64_t milliseconds = millisecondsAt(time);
  std::string text(dayNames.at(static_cast<std::size_t>(weekday(time)) - 1).substr(0, 3));
  text.front() = static_cast<char>(text.front() - 'a' + 'A');
  if (const std::chrono::year_month_day date(dayOf(milliseconds)); hasDate_) {
    text += ' ' + padded(static_cast<int>(date.year()), 4);
    text += '-' + padded(static_cast<int>(static_cast<unsigned>(date.month())), 2);
    text += '-' + padded(static_cast<int>(static_cast<unsigned>(date.day())), 2);
  }
  const int sinceMidnight = millisecondsIntoDay(milliseconds);
  text += ' ' + padded(hour(time), 2) + ':' + padded(sinceMidnight / 60'000 % 60, 2);
  if (sinceMidnight % 60'000 != 0) {
    text += ':' + padded(sinceMidnight / 1000 % 60, 2);
  }
  if (sinceMidnight % 1000 != 0) {
    text += '.' + padded(sinceMidnight % 1000, 3);
  }
  const std::int64_t weeksBefore = (milliseconds - millisecondsAt(0)) / (7 * millisecondsPerDay);
  return hasDate_ || weeksBefore <= 0 ? text : text + ", week " + std::to_string(weeksBefore + 1);
}

} // namespace devs
