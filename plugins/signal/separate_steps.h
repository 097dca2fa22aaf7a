#pragma once

#include "dependencies.h"
#include "solver.h"

#include <devs/pool.h>

namespace devs::qss {

/// Quantised state integration of a system, from one of a Solver's steps to its next. Slopes read each state's
/// quantised trajectory. A state renews that only when it is a quantum off, and only those that read it then do any
/// work. All that is rare, such as the end of a regime, is left to a step of all together.
class SeparateSteps {
public:
  /// The solver has just planned a step, for which `planSeparateSteps` gave the tolerances.
  SeparateSteps(const Solver& solver, std::shared_ptr<const Dependencies> dependencies, std::vector<double> tolerances,
                const Environment& environment);

  [[nodiscard]] Ticks nextTime() const;
  /// Returns false if all must step together now. `solver` has not changed since this began.
  bool step(const Solver& solver, const Environment& environment);
  /// The variables that have a new cubic after that.
  [[nodiscard]] const std::vector<std::size_t>& renewed() const { return renewed_; }
  [[nodiscard]] bool hasStepped() const { return work_ > 0; }
  /// Whether it has taken less work than steps together would have, its beginning included.
  [[nodiscard]] bool hasPaidOff(const Environment& environment) const;
  [[nodiscard]] const Terms& renewedSeries(std::size_t variable) const {
    return dependencies_->isState(variable) ? quantised_[variable].terms : watches_[variable].exact.terms;
  }
  /// From the last step on.
  [[nodiscard]] Terms seriesOf(std::size_t variable, const Resolution& resolution) const;
  /// Gives the solver the states as they are now.
  void handBack(Solver& solver, const Environment& environment) const;

private:
  struct Trajectory {
    [[nodiscard]] Terms from(Ticks time, const Resolution& resolution) const;

    Terms terms{};
    Ticks since = 0;
  };
  /// There is one for each expression.
  struct Watch {
    /// Of a state itself, where the expression is its slope.
    Trajectory exact{};
    Ticks due = never;
    /// How long the next series may be used at most, where series alone prove nothing.
    double trusted = 0;
  };

  /// Returns false if the expression has no finite series, or one that lasts no tick.
  bool expand(std::size_t index, const Solver& solver, const Environment& environment);
  [[nodiscard]] double quantumOf(std::size_t index, const Solver& solver, double value) const;
  [[nodiscard]] const Trajectory& sourceFor(std::size_t reader, std::size_t source) const;
  /// `duration` or less, so that the series of a nonlinear expression, which was just worked out, holds to the end.
  double confirm(std::size_t index, const Solver& solver, double duration, double tolerance, double tick);
  void reschedule(std::size_t index, Ticks due);
  /// Lists in `stale_` what must be worked out again once these have stepped.
  void listStale(std::span<const std::size_t> due);

  std::shared_ptr<const Dependencies> dependencies_;
  std::vector<double> tolerances_;
  std::vector<Terms> nodes_;
  /// By source.
  std::vector<Trajectory> quantised_;
  std::vector<Watch> watches_;
  PooledSet<std::pair<Ticks, std::size_t>> deadlines_;
  std::vector<std::size_t> renewed_;
  std::vector<std::size_t> stale_;
  std::vector<Terms> read_;
  Ticks lastStep_;
  Ticks began_;
  double stepTogether_;
  Ticks end_;
  double work_ = 0;
  bool hasFailed_ = false;
};

} // namespace devs::qss
