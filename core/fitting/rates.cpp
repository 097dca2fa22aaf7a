#include "fitting/rates.h"

#include <devs/calendar.h>

#include <QString>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace devs::fitting {
namespace {

constexpr std::int64_t hoursPerDay = 24;

/// Counted from a Monday.
std::int64_t hourOfInstant(double seconds) {
  return static_cast<std::int64_t>(seconds / Calendar::secondsPerHour) + 3 * hoursPerDay;
}

} // namespace

HourlyRates::HourlyRates(std::span<const double> instants, Cycle cycle)
    : counts_((cycle == Cycle::Week ? 7 : 1) * hoursPerDay), covered_(counts_.size()) {
  const auto slotOf = [&](std::int64_t hour) { return static_cast<std::size_t>(hour) % counts_.size(); };
  for (const double instant : instants) {
    ++counts_[slotOf(hourOfInstant(instant))];
  }
  for (std::int64_t hour = hourOfInstant(instants.front()); hour <= hourOfInstant(instants.back()); ++hour) {
    ++covered_[slotOf(hour)];
  }
}

Value HourlyRates::rows(double secondsPerUnit) const {
  constexpr std::array days{"Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "};
  std::vector<Value> table(counts_.size());
  for (std::size_t slot = 0; slot < counts_.size(); ++slot) {
    const QString day = counts_.size() > hoursPerDay ? days.at(slot / hoursPerDay) : "";
    const QString time = day + QStringLiteral("%1:00").arg(slot % hoursPerDay, 2, 10, QChar('0'));
    const double rate = counts_[slot] / std::max(covered_[slot], 1.0) * secondsPerUnit / Calendar::secondsPerHour;
    table[slot] = Value::list({time.toStdString(), QString::number(rate, 'g', 5).toDouble()});
  }
  return Value::list(std::move(table));
}

double HourlyRates::unevenness() const {
  const double rate = std::reduce(counts_.begin(), counts_.end()) / std::reduce(covered_.begin(), covered_.end());
  double statistic = 0;
  for (std::size_t slot = 0; slot < counts_.size(); ++slot) {
    const double expected = rate * covered_[slot];
    statistic += expected > 0 ? std::pow(counts_[slot] - expected, 2) / expected : 0;
  }
  return statistic;
}

bool HourlyRates::coversEveryHour() const { return std::ranges::count(covered_, 0) == 0; }

double HourlyRates::freedom() const {
  // The first and the last hour may be covered only in part, which would look uneven in a short log.
  const bool isLongEnough = std::reduce(covered_.begin(), covered_.end()) > hoursPerDay;
  return isLongEnough ? static_cast<double>(std::ssize(covered_) - std::ranges::count(covered_, 0) - 1) : 0;
}

} // namespace devs::fitting
