#include "timetable.h"

#include "blocks.h"

#include <algorithm>
#include <cmath>

namespace devs::queueing {

namespace {

Calendar::Reading readRowTime(const Value& time, const char* name, const Calendar& calendar) {
  std::optional<Calendar::Reading> reading;
  try {
    reading =
        time.isText() ? calendar.read(time.text()) : Calendar::Reading{Calendar::Reading::Form::Length, time.number()};
  } catch (const std::invalid_argument& error) {
    throw ParameterError(name, "has " + toJson(time) + ", but " + error.what());
  }
  if (!reading) {
    throw ParameterError(name, "has " + toJson(time) + ", which is no time such as 08:00 or Mon 08:00");
  }
  return *reading;
}

double cycleOf(Calendar::Reading::Form form, const Calendar& calendar) {
  if (form == Calendar::Reading::Form::TimeOfDay) {
    return Calendar::secondsPerDay / calendar.secondsPerUnit();
  }
  return form == Calendar::Reading::Form::TimeOfWeek ? Calendar::secondsPerWeek / calendar.secondsPerUnit() : unlimited;
}

} // namespace

Timetable::Timetable(const Parameters& parameters, const char* name, const Calendar& calendar)
    : period(parameters["period"].number()) {
  std::optional<double> cycle;
  for (const Value& row : parameters[name].items()) {
    const auto [form, time] = readRowTime(row.items()[0], name, calendar);
    const double value = row.items()[1].number();
    const std::string where = " in row " + std::to_string(rows.size() + 1);
    if (cycle.value_or(cycleOf(form, calendar)) != cycleOf(form, calendar)) {
      throw ParameterError(name, "must write every time in one way, but has " + toJson(row.items()[0]) + where);
    }
    cycle = cycleOf(form, calendar);
    const bool isInOrder = rows.empty() || time > rows.back().time || std::isfinite(*cycle);
    if (!std::isfinite(time) || time < 0 || !isInOrder) {
      throw ParameterError(name,
                           "needs finite times that rise from 0 or later, but has " + toText(row.items()[0]) + where);
    }
    if (!std::isfinite(value) || value < 0) {
      throw ParameterError(name, "needs finite values of at least 0, but has " + toText(value) + where);
    }
    rows.push_back({time, value});
  }
  if (std::isfinite(cycle.value_or(unlimited))) {
    if (std::isfinite(period) && period != *cycle) {
      throw ParameterError("period",
                           std::string("is not needed, as the clock times in '") + name + "' repeat by themselves");
    }
    period = *cycle;
    std::ranges::sort(rows, {}, &Row::time);
    if (const auto twin = std::ranges::adjacent_find(rows, {}, &Row::time); twin != rows.end()) {
      throw ParameterError(name, "has two rows for " + calendar.format(twin->time));
    }
  }
  if (!rows.empty() && period <= rows.back().time) {
    throw ParameterError("period",
                         std::string("must be above the last time in '") + name + "', " + toText(rows.back().time));
  }
}

void Timetable::check(const Parameters& parameters, const char* name) {
  if (std::ranges::none_of(parameters[name].items(), [](const Value& row) { return row.items()[0].isText(); })) {
    const Timetable table(parameters, name, {});
  }
}

ParameterSpec Timetable::periodParameter(const std::string& table, std::string group) {
  return {.name = "period",
          .kind = ParameterKind::Real,
          .defaultValue = unlimited,
          .help =
              "The time after which '" + table + "' starts over. Times such as 08:00 or Mon 08:00 repeat without it.",
          .minimum = 0,
          .group = std::move(group)};
}

Roster::Roster(const Parameters& parameters, const char* name, std::int64_t before, const Calendar& calendar,
               const Resolution& resolution)
    : before_(before) {
  const Timetable table(parameters, name, calendar);
  period_ = table.rows.empty() ? never : resolution.ticks(table.period);
  for (const auto& [time, value] : table.rows) {
    if (value != std::floor(value) || value > largestSize) {
      throw ParameterError(name, "needs whole numbers up to " + toText(largestSize) + ", not " + toText(value));
    }
    const Ticks tick = resolution.ticks(time);
    if (tick >= period_ || (!changes_.empty() && tick == changes_.back().first)) {
      throw ParameterError(name, "has rows that are less than a tick apart, or beyond the last tick");
    }
    changes_.emplace_back(tick, static_cast<std::int64_t>(value));
  }
  if (!changes_.empty() && (period_ < tooFar || changes_.front().first == 0)) {
    before_ = changes_.back().second;
  }
}

std::int64_t Roster::at(Ticks time) const {
  const auto next = std::ranges::upper_bound(changes_, time % period_, {}, &Change::first);
  return next == changes_.begin() ? before_ : std::prev(next)->second;
}

Ticks Roster::nextChange(Ticks time) const {
  const Ticks periodStart = time - time % period_;
  if (const auto next = std::ranges::upper_bound(changes_, time % period_, {}, &Change::first);
      next != changes_.end()) {
    return later(periodStart, next->first);
  }
  return changes_.empty() ? never : later(later(periodStart, period_), changes_.front().first);
}

std::int64_t Roster::largest() const {
  return changes_.empty() ? before_ : std::max(before_, std::ranges::max(changes_, {}, &Change::second).second);
}

} // namespace devs::queueing
