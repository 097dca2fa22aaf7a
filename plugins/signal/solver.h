#pragma once

#include "inputs.h"
#include "quantum.h"
#include "regime.h"
#include "system.h"

namespace devs::qss {

/// Follows a system, in steps that all its states take together. In a step every variable is a cubic that stays within
/// its quantum. The cubics are the start of Taylor series or, while the system is stiff, come from collocation.
class Solver {
public:
  Solver(std::shared_ptr<const System> system, const Quantum& quantum, Ticks start);

  [[nodiscard]] const System& system() const { return *system_; }
  /// As of the last `plan`.
  [[nodiscard]] const Terms& operator[](Node node) const { return nodes_[node]; }
  [[nodiscard]] double quantumOf(std::size_t variable) const {
    return quanta_[variable].at(nodes_[system_->variables[variable].node][0]);
  }
  /// How far the inputs' errors may put a node off.
  [[nodiscard]] double doubtOf(Node node) const { return doubts_.empty() ? 0 : doubts_[node]; }
  /// Whether the cubics hold until the next jump.
  [[nodiscard]] bool isExact() const { return isExact_; }

  [[nodiscard]] bool isStiff() const { return implicitDuration_ > 0; }

  struct Damping {
    std::size_t state = 0;
    /// The length of the step over the time in which that state's highest terms decay.
    double strength = 0;
  };
  /// Of the state that keeps an explicit step short.
  [[nodiscard]] Damping strongestDamping() const;

  // For SeparateSteps, which goes on from the last `plan`.
  [[nodiscard]] const std::vector<Terms>& nodes() const { return nodes_; }
  [[nodiscard]] const Quantum& quantum(std::size_t variable) const { return quanta_[variable]; }
  [[nodiscard]] const Regime& regime(std::size_t branch) const { return regimes_[branch]; }
  [[nodiscard]] double toleranceOfArgument(double value) const {
    return std::max(jumpQuantum_.limit(0), std::abs(value) / 1000);
  }

  /// Brings the states up to now.
  void advance(const Environment& environment);
  void reset(std::size_t state, double value);
  /// Starts a step from the states and these inputs. Returns the variable that has no finite value, if any.
  const System::Variable* plan(const Environment& environment, const Inputs& inputs);
  /// How long the step lasts.
  [[nodiscard]] double duration() const { return duration_; }

  /// Whether it holds now, and not merely from just after now as in a step.
  bool holdsAtThisInstant(Node condition);
  /// Whether a reset has turned back what just crossed a level, but by less than the part of a tick that it overshot.
  [[nodiscard]] bool hasLostARebound(const Environment& environment) const;

private:
  /// Leaves in the slopes of `trial_` how far each node moves if this one does.
  void nudge(Node node, double amount);
  /// The error in each state that keeps it, and all that reads it, within a quantum.
  std::vector<double> tolerances();
  template <bool Integrates> void expand();
  void weighDoubts(const Environment& environment, const Inputs& inputs);
  bool decideRegimes(const Environment& environment);
  /// How long the terms beyond the cubics stay within the quanta, for the variables from `first` on.
  [[nodiscard]] double seriesDuration(std::size_t first) const;
  [[nodiscard]] bool isAtRest() const;
  /// Shortens a step at whose end the series miss the equations.
  double confirm(double duration, double tick);
  void planExplicitly(const Environment& environment);
  /// Returns false if that gains too little.
  bool planImplicitly(double tick);
  void requireFineTick(const Environment& environment) const;

  std::shared_ptr<const System> system_;
  std::vector<Terms> nodes_;
  std::vector<Terms> trial_;
  std::vector<double> doubts_;
  /// One for each variable.
  std::vector<Quantum> quanta_;
  std::vector<Regime> regimes_;
  Quantum jumpQuantum_;
  Ticks since_;
  double duration_ = 0;
  bool isExact_ = false;
  /// What the next step may be at most, where series alone prove nothing.
  double trusted_ = 0;
  /// The next implicit step, or 0 while it is not stiff.
  double implicitDuration_ = 0;
  /// Explicit steps until an implicit one is tried, and how many there were last time.
  int untilTrial_ = 8;
  int betweenTrials_ = 8;
};

} // namespace devs::qss
