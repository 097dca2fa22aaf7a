#include "tape_functions.h"

#include <functional>
#include <numbers>
#include <stdexcept>
#include <string>

namespace devs::qss {
namespace {

using BranchKind = Tape::Branch::Kind;
using Hazard = Tape::Hazard;

/// One of three numbers, as `left` is below, at or above `right`.
Node bySign(Tape& tape, Node left, Node right, std::vector<double> results) {
  return tape.entry(std::move(results),
                    tape.add(tape.level(BranchKind::Sign, tape.subtract(left, right)), tape.constant(1)));
}

Node withSlope(Tape& tape, double (*function)(double), Node argument, Hazard hazard,
               const std::function<Node(Node)>& slopeFrom) {
  const Node result = tape.apply(function, argument, hazard);
  tape.setSlope(result, slopeFrom(result));
  return result;
}

Node exponentialOf(Tape& tape, Node u) {
  return withSlope(tape, [](double x) { return std::exp(x); }, u, Hazard::Rise, std::identity());
}

Node logarithmOf(Tape& tape, Node u) {
  return withSlope(
      tape, [](double x) { return std::log(x); }, u, Hazard::None,
      [&](Node /*result*/) { return tape.divide(tape.constant(1), u); });
}

Node arcTangentOf(Tape& tape, Node u) {
  const Node slope = tape.divide(tape.constant(1), tape.add(tape.constant(1), tape.multiply(u, u)));
  return withSlope(
      tape, [](double x) { return std::atan(x); }, u, Hazard::None, [&](Node /*result*/) { return slope; });
}

Node arcSineOf(Tape& tape, Node u) {
  const Node slope = tape.root(tape.subtract(tape.constant(1), tape.multiply(u, u)), -0.5);
  return withSlope(
      tape, [](double x) { return std::asin(x); }, u, Hazard::None, [&](Node /*result*/) { return slope; });
}

std::pair<Node, Node> sineAndCosineOf(Tape& tape, Node u) {
  const Node sine = tape.apply([](double x) { return std::sin(x); }, u, Hazard::Wave);
  const Node cosine = tape.apply([](double x) { return std::cos(x); }, u);
  tape.setSlope(sine, cosine);
  tape.setSlope(cosine, tape.subtract(0, sine));
  return {sine, cosine};
}

Node powerOf(Tape& tape, Node base, Node exponent) {
  constexpr double largestWhole = 1024;
  if (!tape.traits(exponent).isConstant) {
    return exponentialOf(tape, tape.multiply(exponent, logarithmOf(tape, base)));
  }
  const double power = tape.constantValue(exponent);
  if (power != std::floor(power) || std::abs(power) > largestWhole) {
    return tape.root(base, power);
  }
  Node result = tape.constant(1);
  for (auto left = static_cast<unsigned>(std::abs(power)); left > 0; left /= 2) {
    result = left % 2 == 1 ? tape.multiply(result, base) : result;
    base = left > 1 ? tape.multiply(base, base) : base;
  }
  return power < 0 ? tape.divide(tape.constant(1), result) : result;
}

Node angleOf(Tape& tape, Node y, Node x) {
  constexpr double pi = std::numbers::pi;
  const Node flat = tape.add(arcTangentOf(tape, tape.divide(y, x)),
                             tape.multiply(bySign(tape, x, 0, {1, 0, 0}), bySign(tape, y, 0, {-pi, pi, pi})));
  const Node steep = tape.subtract(bySign(tape, y, 0, {-pi / 2, 0, pi / 2}), arcTangentOf(tape, tape.divide(x, y)));
  const Node isFlat = bySign(tape, tape.multiply(x, x), tape.multiply(y, y), {0, 0, 1});
  return tape.select(isFlat, flat, tape.select(recordTruth(tape, y), steep, 0));
}

struct TapeFunction {
  std::string_view name;
  std::size_t arity;
  Node (*record)(Tape&, std::span<const Node>);
};

template <int Below, int At, int Above> Node comparisonOf(Tape& tape, std::span<const Node> u) {
  return bySign(tape, u[0], u[1], {Below, At, Above});
}

constexpr TapeFunction tapeFunctions[] = {
    {"+", 2, [](Tape& t, std::span<const Node> u) { return t.add(u[0], u[1]); }},
    {"-", 2, [](Tape& t, std::span<const Node> u) { return t.subtract(u[0], u[1]); }},
    {"*", 2, [](Tape& t, std::span<const Node> u) { return t.multiply(u[0], u[1]); }},
    {"/", 2, [](Tape& t, std::span<const Node> u) { return t.divide(u[0], u[1]); }},
    {"^", 2, [](Tape& t, std::span<const Node> u) { return powerOf(t, u[0], u[1]); }},
    {"<", 2, comparisonOf<1, 0, 0>},
    {"<=", 2, comparisonOf<1, 1, 0>},
    {">", 2, comparisonOf<0, 0, 1>},
    {">=", 2, comparisonOf<0, 1, 1>},
    {"==", 2, comparisonOf<0, 1, 0>},
    {"~=", 2, comparisonOf<1, 0, 1>},
    {"and", 2,
     [](Tape& t, std::span<const Node> u) { return t.select(recordTruth(t, u[0]), recordTruth(t, u[1]), 0); }},
    {"or", 2,
     [](Tape& t, std::span<const Node> u) {
       return t.select(recordTruth(t, u[0]), t.constant(1), recordTruth(t, u[1]));
     }},
    {"not", 1, [](Tape& t, std::span<const Node> u) { return t.select(recordTruth(t, u[0]), 0, t.constant(1)); }},
    {"if", 3, [](Tape& t, std::span<const Node> u) { return t.select(recordTruth(t, u[0]), u[1], u[2]); }},
    {"abs", 1, [](Tape& t, std::span<const Node> u) { return t.multiply(bySign(t, u[0], 0, {-1, 1, 1}), u[0]); }},
    {"sign", 1, [](Tape& t, std::span<const Node> u) { return t.level(BranchKind::Sign, u[0]); }},
    {"min", 2, [](Tape& t, std::span<const Node> u) { return t.select(comparisonOf<1, 1, 0>(t, u), u[0], u[1]); }},
    {"max", 2, [](Tape& t, std::span<const Node> u) { return t.select(comparisonOf<0, 1, 1>(t, u), u[0], u[1]); }},
    {"floor", 1, [](Tape& t, std::span<const Node> u) { return t.level(BranchKind::Floor, u[0]); }},
    {"mod", 2,
     [](Tape& t, std::span<const Node> u) {
       return t.subtract(u[0], t.multiply(u[1], t.level(BranchKind::Floor, t.divide(u[0], u[1]))));
     }},
    {"sqrt", 1, [](Tape& t, std::span<const Node> u) { return t.root(u[0], 0.5); }},
    {"exp", 1, [](Tape& t, std::span<const Node> u) { return exponentialOf(t, u[0]); }},
    {"log", 1, [](Tape& t, std::span<const Node> u) { return logarithmOf(t, u[0]); }},
    {"sin", 1, [](Tape& t, std::span<const Node> u) { return sineAndCosineOf(t, u[0]).first; }},
    {"cos", 1, [](Tape& t, std::span<const Node> u) { return sineAndCosineOf(t, u[0]).second; }},
    {"tan", 1,
     [](Tape& t, std::span<const Node> u) {
       const auto [sine, cosine] = sineAndCosineOf(t, u[0]);
       return t.divide(sine, cosine);
     }},
    {"asin", 1, [](Tape& t, std::span<const Node> u) { return arcSineOf(t, u[0]); }},
    {"acos", 1,
     [](Tape& t, std::span<const Node> u) { return t.subtract(t.constant(std::numbers::pi / 2), arcSineOf(t, u[0])); }},
    {"atan", 1, [](Tape& t, std::span<const Node> u) { return arcTangentOf(t, u[0]); }},
    {"atan2", 2, [](Tape& t, std::span<const Node> u) { return angleOf(t, u[0], u[1]); }},
    {"tanh", 1,
     [](Tape& t, std::span<const Node> u) {
       return withSlope(
           t, [](double x) { return std::tanh(x); }, u[0], Hazard::Saturation,
           [&](Node f) { return t.subtract(t.constant(1), t.multiply(f, f)); });
     }},
};

/// One dimension of a table, in stretches: one before its first point, and one from each point on.
struct LookupAxis {
  LookupAxis(Tape& tape, Node argument, const std::vector<double>& points) : size(points.size()) {
    if (points.empty() || std::ranges::adjacent_find(points, std::greater_equal()) != points.end()) {
      throw std::invalid_argument("needs points that rise, for a look-up");
    }
    stretch = tape.level(BranchKind::Segment, argument, points);
    std::vector<double> starts;
    std::vector<double> scales;
    for (std::size_t index = 0; index <= size; ++index) {
      const auto [from, to] = endsOf(index);
      starts.push_back(points[from]);
      scales.push_back(from == to ? 0 : 1 / (points[to] - points[from]));
    }
    share = tape.multiply(tape.subtract(argument, tape.entry(starts, stretch)), tape.entry(scales, stretch));
  }
  [[nodiscard]] std::pair<std::size_t, std::size_t> endsOf(std::size_t index) const {
    return {std::max<std::size_t>(index, 1) - 1, std::min(index, size - 1)};
  }

  std::size_t size;
  Node stretch;
  /// How far along its stretch the argument is.
  Node share;
};

Node between(Tape& tape, Node from, Node to, Node share) {
  return tape.add(from, tape.multiply(tape.subtract(to, from), share));
}

} // namespace

Node recordTruth(Tape& tape, Node node) {
  return tape.traits(node).isBoolean ? node : bySign(tape, node, 0, {1, 0, 1});
}

Node recordCall(Tape& tape, std::string_view name, std::span<const Node> arguments) {
  const auto* function = std::ranges::find(tapeFunctions, name, &TapeFunction::name);
  if (function == std::end(tapeFunctions)) {
    std::string message = "calls the unknown function '" + std::string(name) + "'. There are time lookup";
    std::ranges::for_each(std::ranges::find(tapeFunctions, "if", &TapeFunction::name), std::end(tapeFunctions),
                          [&](const TapeFunction& known) { message.append(" ").append(known.name); });
    throw std::invalid_argument(message + ". For an earlier value, use a Delay");
  }
  if (arguments.size() != function->arity) {
    throw std::invalid_argument("gives '" + std::string(name) + "' " + std::to_string(arguments.size()) +
                                " arguments, and it takes " + std::to_string(function->arity));
  }
  return function->record(tape, arguments);
}

Node recordLookup(Tape& tape, Node x, const std::vector<double>& xs, const std::vector<double>& values) {
  return recordLookup(tape, 0, x, {0}, xs, {values});
}

Node recordLookup(Tape& tape, Node x, Node y, const std::vector<double>& xs, const std::vector<double>& ys,
                  const std::vector<std::vector<double>>& rows) {
  if (rows.size() != xs.size() || std::ranges::any_of(rows, [&](const auto& row) { return row.size() != ys.size(); })) {
    throw std::invalid_argument("needs one value for each point of a look-up");
  }
  const LookupAxis down(tape, x, xs);
  const LookupAxis across(tape, y, ys);
  std::array<std::vector<double>, 4> corners;
  for (std::size_t row = 0; row <= xs.size(); ++row) {
    for (std::size_t column = 0; column <= ys.size(); ++column) {
      const auto [top, bottom] = down.endsOf(row);
      const auto [left, right] = across.endsOf(column);
      corners[0].push_back(rows[top][left]);
      corners[1].push_back(rows[top][right]);
      corners[2].push_back(rows[bottom][left]);
      corners[3].push_back(rows[bottom][right]);
    }
  }
  const Node cell =
      tape.add(tape.multiply(down.stretch, tape.constant(static_cast<double>(ys.size() + 1))), across.stretch);
  const auto edge = [&](std::size_t first) {
    return between(tape, tape.entry(corners.at(first), cell), tape.entry(corners.at(first + 1), cell), across.share);
  };
  const Node upper = edge(0);
  return xs.size() == 1 ? upper : between(tape, upper, edge(2), down.share);
}

} // namespace devs::qss
