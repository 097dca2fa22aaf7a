#include "sheet/timestamp.h"

#include "sheet/numerals.h"
#include "sheet/sheet.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

namespace devs {
namespace {

constexpr std::array<std::string_view, 12> monthNames{"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> weekdayNames{"monday", "tuesday",  "wednesday", "thursday",
                                                       "friday", "saturday", "sunday"};

/// From 1, or 0 unless `word` has at least the first three letters of one.
int numberAmong(std::span<const std::string_view> names, std::string_view word) {
  const auto found =
      std::ranges::find_if(names, [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

bool isDigitHere(std::string_view text) { return !text.empty() && text.front() >= '0' && text.front() <= '9'; }

/// QDateTime reads one format at a time, and would take minutes to try them all on a million rows.
class TimestampReader {
public:
  explicit TimestampReader(std::string_view text) : rest_(text) {}

  std::optional<Timestamp> read() {
    bool isValid = true;
    while (isValid && !stamp_.seconds && skipMarks()) {
      isValid = isDigitHere(rest_) ? readNumber() : readWord();
    }
    isValid = isValid && (!stamp_.seconds || readSuffixes()) && placeMonth();
    const bool hasEnough = stamp_.numberCount >= 2 || (stamp_.numberCount == 0 && stamp_.seconds);
    return isValid && hasEnough ? std::optional(stamp_) : std::nullopt;
  }

private:
  bool skipMarks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" ,./-"), rest_.size()));
    return !rest_.empty();
  }
  void skipSpaces() {
    rest_ = trimmed(rest_);
    take("\u202f");
  }
  bool take(std::string_view mark) {
    const bool isThere = rest_.starts_with(mark);
    rest_.remove_prefix(isThere ? mark.size() : 0);
    return isThere;
  }
  template <class Number> std::optional<Number> number() {
    Number value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (!isDigitHere(rest_) || error != std::errc()) {
      return std::nullopt;
    }
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return value;
  }

  bool readNumber() {
    const std::size_t before = rest_.size();
    const std::optional<int> value = number<int>();
    const std::size_t digits = before - rest_.size();
    if (value && take(":")) {
      return readClock(*value);
    }
    if (!value || stamp_.numberCount == 3 || digits == 3 || digits > 4) {
      return false;
    }
    if (digits == 4 && stamp_.numberCount == 0) {
      stamp_.order = DateOrder::YearFirst;
    }
    stamp_.numbers.at(stamp_.numberCount++) = *value;
    return true;
  }

  bool readWord() {
    const auto isLetter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, isLetter));
    rest_.remove_prefix(word.size());
    if (const int month = numberAmong(monthNames, word); month > 0 && month_ == 0) {
      month_ = month;
      return true;
    }
    namesWeekday_ = namesWeekday_ || numberAmong(weekdayNames, word) > 0;
    return numberAmong(weekdayNames, word) > 0 || (word == "t" && stamp_.numberCount == 3);
  }

  bool readClock(int hours) {
    const int minutes = number<int>().value_or(-1);
    double seconds = take(":") ? number<double>().value_or(-1) : 0;
    if (const std::size_t before = rest_.size(); take(",")) {
      const double fraction = number<double>().value_or(-1e30);
      seconds += fraction / std::pow(10, before - rest_.size() - 1);
    }
    hours_ = hours;
    stamp_.seconds = hours * 3600.0 + minutes * 60 + seconds;
    return minutes >= 0 && minutes < 60 && seconds >= 0 && seconds < 60;
  }

  bool readSuffixes() {
    skipSpaces();
    const bool isMorning = take("am") || take("a.m.");
    if (isMorning || take("pm") || take("p.m.")) {
      if (hours_ < 1 || hours_ > 12) {
        return false;
      }
      *stamp_.seconds += ((isMorning ? 0 : 12) - (hours_ == 12 ? 12 : 0)) * 3600.0;
    }
    skipSpaces();
    if (take("z") || take("utc")) {
      stamp_.zone = 0;
    }
    if (const bool isWest = take("-"); isWest || take("+")) {
      const int first = number<int>().value_or(0);
      const int minutes = take(":") ? first * 60 + number<int>().value_or(0) : first;
      stamp_.zone = isWest ? -minutes : minutes;
    }
    return rest_.empty();
  }

  bool placeMonth() {
    if (month_ == 0) {
      const bool lacksDay = stamp_.order == DateOrder::YearFirst && stamp_.numberCount < 3;
      return !lacksDay && (!namesWeekday_ || stamp_.numberCount > 0);
    }
    if (stamp_.numberCount == 0 || stamp_.numberCount == 3) {
      return false;
    }
    stamp_.numbers = {stamp_.numbers[0], month_, stamp_.numbers[1]};
    ++stamp_.numberCount;
    stamp_.order = stamp_.order == DateOrder::YearFirst ? DateOrder::YearFirst : DateOrder::DayFirst;
    return stamp_.order == DateOrder::DayFirst || stamp_.numberCount == 3;
  }

  std::string_view rest_;
  Timestamp stamp_;
  int month_ = 0;
  int hours_ = 0;
  bool namesWeekday_ = false;
};

} // namespace

std::optional<Timestamp> Timestamp::parse(std::string_view text) {
  constexpr std::size_t longest = 64;
  if (text.size() > longest || Numeral(text).isNumber()) {
    return std::nullopt;
  }
  const std::string lower = lowerCase(trimmed(text));
  return lower.starts_with('-') ? std::nullopt : TimestampReader(lower).read();
}

std::optional<std::int64_t> Timestamp::days(DateOrder asked, int thisYear) const {
  auto [day, month, year] = numbers;
  const DateOrder used = order != DateOrder::Unknown ? order : asked;
  if (used == DateOrder::MonthFirst || (used == DateOrder::YearFirst && numberCount == 2)) {
    std::swap(day, month);
  } else if (used == DateOrder::YearFirst) {
    std::swap(day, year);
  }
  if (numberCount == 2) {
    year = thisYear;
  } else if (year < 100) {
    // The nearest to this year that ends so.
    year += (thisYear + 50 - year) / 100 * 100;
  }
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  const bool exists = month <= 12 && day <= 31 && date.ok();
  return exists ? std::optional<std::int64_t>(std::chrono::sys_days(date).time_since_epoch().count()) : std::nullopt;
}

} // namespace devs
