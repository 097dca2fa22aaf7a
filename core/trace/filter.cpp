#include "trace/filter.h"

#include "trace/statistics.h"

#include <cmath>

namespace devs::trace {
namespace {

/// The same level, for a message that much later.
Value levelAfter(const Value& level, double elapsed) {
  std::vector<double> terms;
  std::ranges::transform(signalCoefficients(level), std::back_inserter(terms), &Value::number);
  for (std::size_t done = 0; done + 1 < terms.size(); ++done) {
    for (std::size_t power = terms.size() - 1; power > done; --power) {
      terms[power - 1] += terms[power] * elapsed;
    }
  }
  return terms.empty() ? level : signalValue(terms);
}

bool readsClock(const std::optional<Expression>& test) {
  return test && (test->calls("hour") || test->calls("weekday"));
}

Ticks startOfHour(std::int64_t number, const Resolution& resolution, const Calendar& calendar) {
  const double first =
      std::floor(calendar.start() / Calendar::secondsPerHour) * Calendar::secondsPerHour - calendar.start();
  return resolution.ticksRoundedUp((first + static_cast<double>(number) * Calendar::secondsPerHour) /
                                   calendar.secondsPerUnit());
}

} // namespace

Ticks timeMeeting(const Expression& hours, Ticks from, Ticks to, const Resolution& resolution,
                  const Calendar& calendar) {
  Ticks total = 0;
  for (std::int64_t next = 1; from < to; ++next) {
    if (const Ticks end = std::min(startOfHour(next, resolution, calendar), to); end > from) {
      total += hours.holds({Value(), from, resolution, calendar}) ? end - from : 0;
      from = end;
    }
  }
  return total;
}

Value subjectOf(const Value& sample) {
  static const FieldName valueField("value");
  static const Value empty = Value::record({});
  return sample.isRecord() ? sample : empty.with({{valueField, sample}});
}

Filter::Filter(const Network& network, std::optional<Expression> condition, std::optional<Expression> success,
               std::vector<std::string> fields, bool isLevel)
    : resolution_(network.resolution()), calendar_(network.calendar()), condition_(std::move(condition)),
      success_(std::move(success)), fields_(std::move(fields)), isLevel_(isLevel),
      followsClock_(isLevel && (readsClock(condition_) || readsClock(success_))) {}

[[gnu::noinline]] void Filter::pass(Ticks time, const Value& sample, Tally& tally) {
  if (followsClock_) {
    passHoursBefore(time, tally);
    held_ = sample;
    heldSince_ = time;
  }
  judge(time, sample, tally);
}

void Filter::passHoursBefore(Ticks end, Tally& tally) {
  for (Ticks hour = startOfHour(nextHour_, resolution_, calendar_); hour < end && hour < tooFar;
       hour = startOfHour(++nextHour_, resolution_, calendar_)) {
    judge(hour, levelAfter(held_, resolution_.units(hour - heldSince_)), tally);
  }
}

void Filter::judge(Ticks time, const Value& sample, Tally& tally) {
  if (!failure_.empty()) {
    return;
  }
  try {
    const Value subject = sample.isNone() ? sample : subjectOf(sample);
    const Expression::Scope scope{subject, time, resolution_, calendar_};
    if (!sample.isNone() && (!condition_ || condition_->holds(scope))) {
      tally.add(time, success_ ? Value(success_->holds(scope) ? 1 : 0) : partOf(sample, fields_));
    } else if (isLevel_) {
      tally.add(time, {});
    }
  } catch (const std::runtime_error& error) {
    const bool isSignal = !signalCoefficients(sample).empty();
    failure_ = isSignal ? "a signal changes between its messages, so a condition cannot read it. Use a Comparator"
                        : "at time " + resolution_.format(time) + ", " + error.what();
  }
}

std::optional<double> Filter::result(const Tally& tally, Statistic statistic, Ticks end) const {
  if (!failure_.empty()) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  if (!followsClock_) {
    return tally.result(statistic, end);
  }
  Filter rest = *this;
  Tally whole = tally;
  rest.passHoursBefore(end, whole);
  return whole.result(statistic, end);
}

} // namespace devs::trace
