#pragma once

#include "blocks.h"
#include "expansion.h"
#include "quantum.h"

namespace devs::qss {

/// A block that sends a formula of its inputs, with as many terms as the longest of them. What it cuts off grows
/// with time, and an exact input such as a ramp brings no further message, so it also wakes itself.
class Nonlinear : public Sender {
public:
  void internal(Context& context);
  void external(Context& context, Ticks elapsed, const Bag& bag);

protected:
  Nonlinear(Formula formula, const Setup& setup);

private:
  void answer(Context& context);
  /// Returns false if it cannot.
  template <std::size_t Terms> bool answerAsProduct(Context& context);
  void answerByExpansion(Context& context);
  void beginInstant(const Environment& environment);
  void keepSides();
  /// Keeps each jump on the side that the true inputs are on. Returns when to look again.
  Ticks judgeJumps(const Environment& environment);
  /// The first instant, this one included, at which an argument may be further outside its domain than the inputs'
  /// errors explain. It looks no further than `end`.
  Ticks leavesDomain(const Environment& environment, Ticks end);
  /// What to send in place of `sent`, which does not last a tick. Fails the run if that goes on.
  Polynomial forOneTick(const Environment& environment, const Polynomial& sent);
  /// Whether nothing of the series was cut off.
  [[nodiscard]] bool isWhole(const Polynomial& sent) const;
  Accuracy accuracyOf(const Environment& environment, const Polynomial& sent, Ticks due);
  /// Widens the expansion by one of the measures of the inputs' accuracy.
  Interval widen(const Environment& environment, double Accuracy::* measure, double time = 0);
  [[nodiscard]] Ticks inputsHorizon(const Environment& environment) const;
  [[noreturn]] void rejectUndefined(const Environment& environment) const;

  Expansion expansion_;
  Quantum quantum_;
  Inputs inputs_;
  bool isPlainProduct_;
  bool isUndefined_ = false;

  // A value that holds for no time must leave no trace, so what lasts is taken up as the next instant begins.
  Ticks instant_ = 0;
  double value_ = 0;
  std::vector<LevelSide> sides_;
  std::vector<LevelSide> sidesBefore_;
  bool missesQuantum_ = false;
  int ticksMissed_ = 0;
  std::vector<double> errors_;
};

} // namespace devs::qss
