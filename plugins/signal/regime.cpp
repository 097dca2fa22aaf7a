#include "regime.h"
#include <utility>

namespace devs::qss {

Polynomial Regime::ahead(const Tape::Branch& branch, std::span<const Terms> nodes, double tick) const {
  Polynomial argument = polynomialOf(nodes[branch.argument]);
  argument.c[0] -= floor_;
  return (isFinite(argument) ? trimmed(argument) : argument.resized(1)).shifted(tick / 2);
}

void Regime::followRoot(const Terms& argument, const Terms& root, double tick) {
  constexpr double nearRounding = 1e-9;
  const bool endsInFiniteTime = root[1] < 0 && 4 * root[0] * root[2] < root[1] * root[1];
  const bool isLostInRounding = endsInFiniteTime && argument[0] < nearRounding * largest_;
  if (root[0] > 0 && (root[0] + 2 * tick * root[1] <= 0 || isLostInRounding)) {
    floor_ = std::max(floor_, 4 * argument[0]);
  }
}

void Regime::noteChange(const Polynomial& argument, double outside, const Circumstances& at) {
  constexpr Ticks quick = 20;
  constexpr int mostQuickChanges = 8;
  const double nearness = 2 * quick * at.tick * std::abs(argument.c[1]) + at.doubt + at.quantum / 1000;
  const bool isAtEdge = outside <= at.quantum && (outside <= nearness || at.now == lastChange_);
  quickChanges_ = at.now - lastChange_ <= quick && isAtEdge ? quickChanges_ + 1 : 0;
  lastChange_ = at.now;
  slopeAtChange_ = argument.c[1];
  if (quickChanges_ >= mostQuickChanges) {
    constexpr double share = 1e-4;
    constexpr double ticksToCross = 1e5;
    slack_ = std::min(at.quantum, std::max({share * largest_, ticksToCross * at.tick * steepest_, at.doubt}));
  }
}

bool Regime::decide(const Tape::Branch& branch, std::span<Terms> nodes, const Circumstances& at) {
  double& level = nodes[branch.level][0];
  followRoot(nodes[branch.argument], nodes[branch.root], at.tick);
  const Polynomial argument = ahead(branch, nodes, at.tick);
  const double value = argument.c[0];
  if (!std::isfinite(value)) {
    return !std::isnan(value) && std::exchange(level, branch.levelAt(value)) != branch.levelAt(value);
  }
  largest_ = std::max(largest_, std::abs(value));
  steepest_ = std::max(steepest_, std::abs(argument.c[1]));
  const int heading = signOf(argument.derivative());
  const double wanted = branch.levelAt(heading == 0 ? value : std::nextafter(value, heading * infinity));
  const auto [low, high] = branch.rangeOf(level);
  const double outside = std::max(low - value, value - high);
  if (outside < -4 * slack_) {
    slack_ = 0;
  }
  const bool isWithinSlack = slack_ > 0 && outside < slack_;
  const bool isComingBack = outside <= at.doubt && outside > 0 && heading == (value < low ? 1 : -1);
  const bool isHeld = std::exchange(isDecided_, true) && (isWithinSlack || isComingBack || hasDiedAway(argument));
  if (isHeld || wanted == level) {
    return false;
  }
  if (branch.root == 0) {
    noteChange(argument, outside, at);
  }
  level = wanted;
  return true;
}

bool Regime::hasDiedAway(const Polynomial& argument) const {
  constexpr double share = 1e-25;
  return argument.c[1] != 0 && std::abs(argument.c[0]) < share * largest_ &&
         std::abs(argument.c[1]) < share * steepest_;
}

bool Regime::reboundsTooLittle(const Terms& argument, Ticks now, double tick) const {
  const bool hasOvershot =
      argument[0] * slopeAtChange_ >= 0 && std::abs(argument[0]) <= 2 * tick * std::abs(slopeAtChange_);
  if (now != lastChange_ || !hasOvershot || argument[1] * slopeAtChange_ >= 0) {
    return false;
  }
  const Polynomial curve = trimmed(polynomialOf(argument));
  const double turn = firstCrossing(curve.derivative());
  return turn <= tick || (turn < infinity && curve.at(turn) * slopeAtChange_ >= 0);
}

double Regime::lifetime(const Tape::Branch& branch, std::span<const Terms> nodes, double tick, double longest) const {
  const Polynomial argument = ahead(branch, nodes, tick);
  if (argument.size == 1 || !isFinite(argument) || hasDiedAway(argument)) {
    return longest;
  }
  double reach = 0;
  for (std::size_t k = argument.size - 1; k > 0; --k) {
    reach = (reach + std::abs(argument.c[k])) * longest;
  }
  const auto [low, high] = branch.rangeOf(nodes[branch.level][0]);
  for (const double edge : {low - slack_, high + slack_}) {
    if (std::isfinite(edge) && std::abs(argument.c[0] - edge) <= reach) {
      longest = std::min(longest, tick / 2 + firstCrossing(argument - Polynomial{edge}));
    }
  }
  const bool isBelow = argument.c[0] < low - slack_;
  if (!isBelow && argument.c[0] <= high + slack_) {
    return longest;
  }
  // It may stay outside its range only while it is on its way back.
  const Polynomial slope = argument.derivative();
  return std::min(longest, signOf(slope) == (isBelow ? 1 : -1) ? firstCrossing(slope) : tick);
}

} // namespace devs::qss
