#pragma once

#include "system.h"

#include <memory>

namespace devs::qss {

/// Which expressions of a system read which states.
struct Dependencies {
  /// Null if so many read so many that no state could gain from stepping alone.
  static std::shared_ptr<const Dependencies> of(const System& system);

  struct Expression {
    Node node;
    Tape::Part part;
    /// Positions in `sources`.
    std::vector<std::size_t> reads{};
  };
  struct Readers {
    /// The states whose slopes read it, and itself.
    std::vector<std::size_t> states;
    /// Positions in `expressions`.
    std::vector<std::size_t> others;
  };

  /// These two take a position in `expressions`. The first also takes one in `sources`.
  [[nodiscard]] bool isState(std::size_t index) const { return index < readers.size(); }
  [[nodiscard]] bool isBranch(std::size_t index) const { return index >= costs.size(); }

  /// The states, the inputs, and the time if that is read.
  std::vector<Node> sources;
  /// One for each variable, which for a state is its slope, and then the argument of each branch.
  std::vector<Expression> expressions;
  /// By state.
  std::vector<Readers> readers;

  /// In operations on the tape: that of a step of each variable alone, and of a step of all together.
  std::vector<double> costs;
  double wholeCost = 0;
};

} // namespace devs::qss
