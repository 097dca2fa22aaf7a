#pragma once

#include "polynomial.h"

#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

namespace devs::qss {

inline constexpr std::size_t termCount = 6;
/// The start of a Taylor series.
using Terms = std::array<double, termCount>;
using Node = std::uint32_t;

Polynomial polynomialOf(const Terms& terms);
inline bool areFinite(const Terms& terms) {
  return std::isfinite(terms[0] + terms[1] + terms[2] + terms[3] + terms[4] + terms[5]);
}
/// Calls `work<0>()`, `work<1>()` and so on for each term.
void forEachOrder(const auto& work) {
  [&]<std::size_t... Orders>(std::index_sequence<Orders...>) {
    (work.template operator()<Orders>(), ...);
  }(std::make_index_sequence<termCount>());
}

/// Many expressions as one list of operations, which works out their Taylor series a term at a time. So an expression
/// may be the slope of something that it reads.
class Tape {
public:
  struct Traits {
    bool isConstant = true;
    /// It changes only in jumps.
    bool isStepwise = true;
    bool isBoolean = false;
    /// It moves with a state or with the time.
    bool drifts = false;
    /// A bit for each input that it reads. The last stands for all the rest.
    std::uint64_t inputs = 0;
  };
  static std::uint64_t bitOf(std::size_t input) { return std::uint64_t{1} << std::min<std::size_t>(input, 63); }

  /// Which of some ranges an argument lies in. That *level* is decided from outside, and holds for a whole step.
  struct Branch {
    enum class Kind : std::uint8_t { Sign, Floor, Segment };

    [[nodiscard]] double levelAt(double value) const;
    [[nodiscard]] std::pair<double, double> rangeOf(double level) const;

    Kind kind;
    Node argument;
    Node level;
    /// For a segment, whose level is how many of these are not above the argument.
    std::vector<double> breaks{};
    /// The root that is taken of the argument, if that is what this is for.
    Node root = 0;
  };

  /// Where a function hides a change from the series that starts before it.
  enum class Hazard : std::uint8_t { None, Pole, Rise, Saturation, Wave };

  /// What it takes to work out one node.
  struct Part {
    /// Positions on the tape, in order.
    std::vector<std::uint32_t> steps;
    /// The given nodes that it reads, but for constants.
    std::vector<Node> sources;
    std::vector<std::pair<Node, Hazard>> hazards;
  };

  Node constant(double value);
  /// Its terms are set from outside.
  Node given(Traits traits);
  Node add(Node left, Node right);
  Node subtract(Node left, Node right);
  Node multiply(Node left, Node right);
  Node divide(Node left, Node right);
  /// For an exponent that is not whole. A base a shade below 0 counts as 0.
  Node root(Node base, double exponent);
  /// `setSlope` must follow, with the function's derivative at that argument, which may read the result.
  Node apply(double (*function)(double), Node argument, Hazard hazard = Hazard::None);
  void setSlope(Node applied, Node slope);
  Node level(Branch::Kind kind, Node argument, std::vector<double> breaks = {});
  Node entry(std::vector<double> table, Node index);
  /// `test` is 1 or 0.
  Node select(Node test, Node whenTrue, Node whenFalse);

  [[nodiscard]] const Traits& traits(Node node) const { return traits_[node]; }
  [[nodiscard]] double constantValue(Node node) const { return blank_[node][0]; }
  [[nodiscard]] const std::vector<Branch>& branches() const { return branches_; }
  /// Between jumps.
  [[nodiscard]] bool isLinear() const { return isLinear_; }
  /// Terms for every node, with the constants in place.
  [[nodiscard]] const std::vector<Terms>& blank() const { return blank_; }

  /// Works out one term of every node, from the given nodes' up to that one, and the levels.
  template <std::size_t Order> void evaluate(std::span<Terms> nodes) const;
  /// `duration` or less, so that no hazard is stepped over.
  [[nodiscard]] double safeDuration(std::span<const Terms> nodes, double duration, double shortest) const {
    return safeDuration(hazards_, nodes, duration, shortest);
  }

  [[nodiscard]] std::size_t stepCount() const { return steps_.size(); }
  [[nodiscard]] Part partFor(Node node) const;
  /// These two do the same for a part.
  template <std::size_t Order> void evaluate(const Part& part, std::span<Terms> nodes) const;
  [[nodiscard]] static double safeDuration(std::span<const std::pair<Node, Hazard>> hazards,
                                           std::span<const Terms> nodes, double duration, double shortest);

private:
  enum class Code : std::uint8_t { Add, Subtract, Scale, Multiply, Divide, Root, Apply, Entry, Select };
  struct Step {
    Code code;
    Node left;
    Node right = 0;
    Node third = 0;
    double number = 0;
    double (*function)(double) = nullptr;
    Node result = 0;
  };

  Node record(Step step, Traits traits);
  [[nodiscard]] Traits traitsOf(Node left, Node right) const;
  [[nodiscard]] bool is(Node node, double value) const {
    return traits_[node].isConstant && constantValue(node) == value;
  }
  template <std::size_t Order> [[nodiscard]] double termOf(const Step& step, std::span<const Terms> nodes) const;

  /// Node 0 is the constant 0.
  std::vector<Terms> blank_{Terms{}};
  std::vector<Traits> traits_{Traits{}};
  std::vector<Step> steps_;
  std::map<std::tuple<Code, Node, Node, Node, double>, Node> known_;
  std::vector<Branch> branches_;
  std::vector<std::vector<double>> tables_;
  std::vector<std::pair<Node, Hazard>> hazards_;
  bool isLinear_ = true;
};

template <std::size_t Order> double Tape::termOf(const Step& step, std::span<const Terms> nodes) const {
  const Terms& left = nodes[step.left];
  const Terms& right = nodes[step.right];
  const Terms& own = nodes[step.result];
  double sum = 0;
  switch (step.code) {
  case Code::Add:
    return left[Order] + right[Order];
  case Code::Subtract:
    return left[Order] - right[Order];
  case Code::Scale:
    return step.number * left[Order];
  case Code::Multiply:
    for (std::size_t k = 0; k <= Order; ++k) {
      sum += left[k] * right[Order - k];
    }
    return sum;
  case Code::Divide:
    for (std::size_t k = 1; k <= Order; ++k) {
      sum += right[k] * own[Order - k];
    }
    return (left[Order] - sum) / right[0];
  case Code::Root:
    if (right[0] <= 0 || left[0] <= 0) {
      constexpr double shade = 1e-3;
      return Order == 0 && (!(left[0] > -shade) || step.number < 0) ? NAN : 0;
    }
    for (std::size_t k = 1; k <= Order; ++k) {
      sum += (step.number * static_cast<double>(k) - static_cast<double>(Order - k)) * left[k] * own[Order - k];
    }
    return Order == 0 ? std::pow(left[0], step.number) : sum / (Order * left[0]);
  case Code::Apply:
    for (std::size_t k = 1; k <= Order; ++k) {
      sum += left[k] == 0 ? 0 : static_cast<double>(k) * left[k] * right[Order - k];
    }
    return Order == 0 ? step.function(left[0]) : sum / std::max<std::size_t>(Order, 1);
  case Code::Entry:
    return Order == 0 ? tables_[step.third][static_cast<std::size_t>(left[0])] : 0;
  default:
    return left[0] != 0 ? right[Order] : nodes[step.third][Order];
  }
}

template <std::size_t Order> void Tape::evaluate(std::span<Terms> nodes) const {
  for (const Step& step : steps_) {
    nodes[step.result][Order] = termOf<Order>(step, nodes);
  }
}

template <std::size_t Order> void Tape::evaluate(const Part& part, std::span<Terms> nodes) const {
  for (const std::uint32_t position : part.steps) {
    nodes[steps_[position].result][Order] = termOf<Order>(steps_[position], nodes);
  }
}

} // namespace devs::qss
