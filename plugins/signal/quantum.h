#pragma once

#include <devs/atomic_type.h>

namespace devs::qss {

/// The error that a block may make, from its parameters `quantum` and `relative_quantum`.
class Quantum {
public:
  /// Adds the two parameters. `help` says what the quantum bounds.
  static void describe(TypeInfo& block, const std::string& help);
  static void check(const Parameters& parameters);

  /// An automatic quantum is `share` of the value, though it follows a value down only to `depth` of its largest size.
  Quantum(const Parameters& parameters, double share, double depth);

  /// As Function has it, also for a block that lacks the two parameters.
  static Quantum ofBlock(const Parameters& parameters);

  /// The same for a state, which may grow again from any size and so is followed all the way down.
  [[nodiscard]] Quantum forState() const { return {given_, relative_, share_, 0}; }

  void follow(double value);
  /// Forgets the sizes so far.
  void restartAt(double value);
  /// Makes an automatic quantum at least `quantum`, though no more than it is for values of ordinary size.
  void widenTo(double quantum);
  /// The same until the value is large enough to need no less, for one that has just passed through zero.
  void holdAt(double quantum) { held_ = quantum; }

  [[nodiscard]] double at(double value) const;
  /// The error that must not be passed. An automatic quantum is far smaller while a value grows from nothing.
  [[nodiscard]] double limit(double value) const;

private:
  Quantum(double given, double relative, double share, double depth);

  /// Zero if it is automatic.
  double given_;
  double relative_;
  double share_;
  double depth_;
  double size_ = 0;
  double startingSize_ = 0;
  double least_;
  double held_ = 0;
};

/// Fails the run of a block that would need steps of `step` to keep its quantum.
[[noreturn]] void rejectCoarseTick(const Environment& environment, double step);

} // namespace devs::qss
