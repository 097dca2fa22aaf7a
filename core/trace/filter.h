#pragma once

#include <devs/expression.h>
#include <devs/network.h>

namespace devs::trace {

struct Statistic;
class Tally;

/// What a response's condition or key reads: a message that is a record, or else a record with the field `value`.
Value subjectOf(const Value& sample);

/// How much of a span lies in the hours that meet a condition on `hour()` and `weekday()`.
Ticks timeMeeting(const Expression& hours, Ticks from, Ticks to, const Resolution& resolution,
                  const Calendar& calendar);

/// Gives a Tally the samples that meet a condition. For a share it gives 1 for each `success`, and 0 for each other. A
/// level is judged again as each hour begins, if the condition reads the clock.
class Filter {
public:
  /// `fields` lead from a message to what is tallied.
  Filter(const Network& network, std::optional<Expression> condition, std::optional<Expression> success,
         std::vector<std::string> fields, bool isLevel);

  void pass(Ticks time, const Value& sample, Tally& tally);
  /// As `Tally::result`. It is nan if the condition has failed.
  [[nodiscard]] std::optional<double> result(const Tally& tally, Statistic statistic, Ticks end) const;
  [[nodiscard]] const std::string& failure() const { return failure_; }

private:
  void judge(Ticks time, const Value& sample, Tally& tally);
  void passHoursBefore(Ticks end, Tally& tally);

  Resolution resolution_;
  Calendar calendar_;
  std::optional<Expression> condition_;
  std::optional<Expression> success_;
  std::vector<std::string> fields_;
  bool isLevel_;
  bool followsClock_;
  Value held_;
  Ticks heldSince_ = 0;
  /// Counted from the hour in which the run begins.
  std::int64_t nextHour_ = 1;
  std::string failure_;
};

} // namespace devs::trace
