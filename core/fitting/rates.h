#pragma once

#include <devs/value.h>

#include <span>

namespace devs::fitting {

/// How many events came in each hour of the day or the week. A log is taken to cover every hour from that of its first
/// event to that of its last.
class HourlyRates {
public:
  enum class Cycle : std::uint8_t { Day, Week };

  /// `instants` are in order, in seconds since 1970 began.
  HourlyRates(std::span<const double> instants, Cycle cycle);

  /// As a Source's `rates` takes them, for each unit of time: rows such as ["Mon 08:00", 0.1]. An hour that the log
  /// does not cover has the rate 0.
  [[nodiscard]] Value rows(double secondsPerUnit) const;
  /// Pearson's statistic against one rate for all hours, and its degrees of freedom.
  [[nodiscard]] double unevenness() const;
  [[nodiscard]] double freedom() const;
  [[nodiscard]] bool coversEveryHour() const;

private:
  std::vector<double> counts_;
  /// How many times the log covers each hour.
  std::vector<double> covered_;
};

} // namespace devs::fitting
