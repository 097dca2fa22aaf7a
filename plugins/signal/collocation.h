#pragma once

#include "system.h"

namespace devs::qss {

/// Implicit steps for a stiff system: the cubics that meet its equations at Radau's three points (Hairer and Wanner,
/// Solving Ordinary Differential Equations II, IV.5 and IV.8).
class Collocation {
public:
  /// `nodes` hold the states, the inputs and the levels as the step begins.
  Collocation(const System& system, std::span<const Terms> nodes);

  /// Returns the largest error as a share of its state's quantum, or infinity if it finds no solution.
  double attempt(double duration, std::span<const double> quanta);
  /// Of the last attempt.
  [[nodiscard]] Terms cubic(std::size_t state) const;

private:
  using Vector = std::vector<double>;
  /// `moves` are from the states' first values.
  Vector slopesAt(double time, std::span<const double> moves);
  bool solveStages(std::span<const double> quanta);

  const System& system_;
  std::span<const Terms> start_;
  std::vector<Terms> trial_;
  std::size_t size_;
  /// Row by row.
  Vector jacobian_;
  double duration_ = 0;
  /// For each of the three points, how far each state has moved.
  Vector moves_;
};

/// Sets the first terms of the inputs and the time in `into` to their values `time` later, and works out all others.
void evaluateLater(const System& system, std::span<const Terms> nodes, double time, std::span<Terms> into);

} // namespace devs::qss
