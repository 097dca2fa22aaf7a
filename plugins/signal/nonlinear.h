#pragma once

#include "blocks.h"
#include "formula.h"

namespace devs::qss {

/// A block that sends a formula of its inputs, with as many terms as the longest of them. What it cuts off grows
/// with time, and an exact input such as a ramp brings no further message, so it also wakes itself.
class Nonlinear : public Sender {
public:
  void internal(Context& context);
  void external(Context& context, Ticks elapsed, const Bag& bag);

protected:
  Nonlinear(Formula formula, const Parameters& parameters);

private:
  void answer(Context& context);
  /// How long `sent`, the start of `series`, stays within a quantum of the formula.
  Ticks lifetime(const Environment& environment, const Polynomial& series, const Polynomial& sent);
  /// The formula's value, `ahead` ticks from now.
  double valueAhead(const Environment& environment, Ticks ahead);

  std::shared_ptr<const Formula> formula_;
  Quantum quantum_;
  std::vector<Curve> inputs_;
  /// When the formula was last found to have no finite value, if it still has none.
  Ticks undefinedAt_ = never;
  std::vector<Polynomial> stack_;
  Guards guards_;
};

} // namespace devs::qss
