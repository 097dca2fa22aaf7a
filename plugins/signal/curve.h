#pragma once

#include "polynomial.h"

#include <devs/context.h>

namespace devs::qss {

/// A polynomial and the instant that its τ counts from. It is always shifted from there, so errors do not add up.
struct Curve {
  /// Takes up a message: a number, a boolean or a signal. Throws std::invalid_argument for any other.
  void receive(const Environment& environment, const Message& message);
  /// Takes up the last message on `port`, and returns whether there was one.
  bool receive(const Environment& environment, const Bag& bag, PortIndex port);

  [[nodiscard]] Polynomial now(const Environment& environment) const {
    return polynomial.shifted(environment.resolution().units(environment.now() - since));
  }

  Polynomial polynomial{};
  Ticks since = 0;
};

/// A curve that is shown as a state variable.
class ShownCurve {
public:
  void set(const Environment& environment, const Polynomial& polynomial);
  [[nodiscard]] Polynomial now(const Environment& environment) const { return curve_.now(environment); }
  /// As it was set.
  [[nodiscard]] const Polynomial& polynomial() const { return curve_.polynomial; }
  [[nodiscard]] Value shown() const;

private:
  Curve curve_;
  /// What is shown now, and what was as this instant began.
  Polynomial shown_;
  Polynomial before_;
};

/// A number for a single term, and otherwise a signal.
Value toValue(const Polynomial& polynomial);

/// The first tick that is at least `duration` from now, and never this one.
Ticks instantAfter(const Environment& environment, double duration);
/// The first tick at which `curve`, whose τ counts from now, has changed its sign.
inline Ticks crossingInstant(const Environment& environment, const Polynomial& curve) {
  return instantAfter(environment, curve.firstCrossing());
}

} // namespace devs::qss
