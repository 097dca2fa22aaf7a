#include "pacing.h"

#include "expansion.h"

#include <numeric>

namespace devs::qss {
namespace {

/// For each expression, how far it moves if each state that it reads does, in the order of `reads`.
std::vector<std::vector<double>> gainsOf(const Solver& solver, const Dependencies& dependencies) {
  std::vector<Terms> nodes = solver.nodes();
  std::ranges::for_each(nodes, [](Terms& terms) { terms[1] = 0; });
  std::vector<std::vector<double>> gains;
  gains.reserve(dependencies.expressions.size());
  for (const Dependencies::Expression& expression : dependencies.expressions) {
    std::vector<double>& row = gains.emplace_back();
    row.reserve(expression.reads.size());
    for (const std::size_t source : expression.reads) {
      nodes[dependencies.sources[source]][1] = 1;
      solver.system().tape.evaluate<1>(expression.part, nodes);
      row.push_back(std::abs(nodes[expression.node][1]));
      nodes[dependencies.sources[source]][1] = 0;
    }
  }
  return gains;
}

/// Passes each expression's tolerance back to the states that it reads, and from them to theirs.
class ToleranceSearch {
public:
  ToleranceSearch(const Solver& solver, const Dependencies& dependencies)
      : solver_(solver), dependencies_(dependencies), gains_(gainsOf(solver, dependencies)) {
    for (std::size_t index = 0; index < gains_.size(); ++index) {
      const double value = seriesOf(index)[0];
      tolerances_.push_back(dependencies.isBranch(index) ? solver.toleranceOfArgument(value)
                                                         : solver.quantum(index).limit(value));
    }
  }

  /// Empty if they do not settle.
  std::optional<std::vector<double>> run() {
    constexpr std::size_t mostVisitsEach = 16;
    open_.resize(gains_.size());
    std::iota(open_.begin(), open_.end(), 0);
    for (std::size_t visits = 0; !open_.empty(); ++visits) {
      const std::size_t reader = open_.back();
      open_.pop_back();
      if (visits > mostVisitsEach * gains_.size() || !tightenSourcesOf(reader)) {
        return std::nullopt;
      }
    }
    tolerances_.resize(dependencies_.readers.size());
    return tolerances_;
  }

private:
  [[nodiscard]] const Terms& seriesOf(std::size_t index) const {
    return solver_[dependencies_.isState(index) ? dependencies_.sources[index] : dependencies_.expressions[index].node];
  }

  /// How long an error in a state goes on adding to one whose slope reads it: until its motion turns, unless the reader
  /// damps it sooner. Somewhat less is taken, so that an oscillator does not tighten itself without end.
  [[nodiscard]] double timeOfEffect(std::size_t source, std::size_t reader) const {
    constexpr double shareOfRadian = 0.8;
    const double longest = stepsPlannedFor * solver_.duration();
    const Terms& terms = seriesOf(source);
    const double second = 2 * std::abs(terms[2]) + 6 * std::abs(terms[3]) * solver_.duration();
    const double fourth = 24 * std::abs(terms[4]) + 120 * std::abs(terms[5]) * solver_.duration();
    const double time = fourth > 0 ? std::min(shareOfRadian * std::sqrt(second / fourth), longest) : longest;
    const std::vector<std::size_t>& reads = dependencies_.expressions[reader].reads;
    const auto own = static_cast<std::size_t>(std::ranges::find(reads, reader) - reads.begin());
    return own < reads.size() ? std::min(time, 1 / gains_[reader][own]) : time;
  }

  /// Returns false if a gain has no value.
  bool tightenSourcesOf(std::size_t reader) {
    constexpr double worthwhile = 0.7;
    constexpr double clearOfRounding = 1e-12;
    const std::vector<std::size_t>& reads = dependencies_.expressions[reader].reads;
    for (std::size_t position = 0; position < reads.size(); ++position) {
      const std::size_t source = reads[position];
      if (!dependencies_.isState(source) || source == reader) {
        continue;
      }
      const double gain = gains_[reader][position] * (dependencies_.isState(reader) ? timeOfEffect(source, reader) : 1);
      if (!std::isfinite(gain)) {
        return false;
      }
      const double wanted = std::max(tolerances_[reader] / gain, clearOfRounding * std::abs(seriesOf(source)[0]));
      if (wanted < worthwhile * tolerances_[source]) {
        tolerances_[source] = wanted;
        open_.push_back(source);
      }
    }
    return true;
  }

  const Solver& solver_;
  const Dependencies& dependencies_;
  std::vector<std::vector<double>> gains_;
  std::vector<double> tolerances_;
  std::vector<std::size_t> open_;
};

/// `tolerances` has one for each state, or none.
bool isLessWorkApart(const Solver& solver, const Dependencies& dependencies, std::span<const double> tolerances) {
  constexpr double leastGain = 1.5;
  // Both are work for a unit of time.
  double apart = 0;
  double together = 0;
  for (std::size_t index = 0; index < dependencies.costs.size(); ++index) {
    const Terms tail = tailOf(solver[solver.system().variables[index].node]);
    const double quantum = solver.quantumOf(index);
    const double step = timeWithinQuantum(tail, quantum);
    const bool isTighter = index < tolerances.size() && tolerances[index] < quantum;
    apart += dependencies.costs[index] / (isTighter ? timeWithinQuantum(tail, tolerances[index]) : step);
    together = std::max(together, dependencies.wholeCost / step);
  }
  // Whatever else but a quantum ends the solver's step soon would end separate ones too.
  const bool isBoundByQuantum = 4 * together * solver.duration() > dependencies.wholeCost;
  return leastGain * apart < together && isBoundByQuantum;
}

} // namespace

double timeWithinQuantum(const Terms& gap, double quantum) {
  const double room = quantum - gap[0];
  if (!(room > 0)) {
    return 0;
  }
  // The fourth term nearly always decides.
  double time = std::sqrt(std::sqrt(room / 2 / gap[4]));
  for (const std::size_t power : {1, 2, 3, 5}) {
    double reach = gap[power];
    for (std::size_t k = 0; k < power; ++k) {
      reach *= time;
    }
    if (gap[power] > 0 && !(reach <= room / 8)) {
      time = power == 1 ? room / 8 / gap[power] : rootOf(room / 8 / gap[power], power);
    }
  }
  return time;
}

std::optional<std::vector<double>> planSeparateSteps(const Solver& solver, const Dependencies& dependencies,
                                                     double tick) {
  constexpr double fewestTicks = 1000;
  if (solver.isStiff() || solver.duration() < fewestTicks * tick || !isLessWorkApart(solver, dependencies, {})) {
    return std::nullopt;
  }
  std::optional<std::vector<double>> tolerances = ToleranceSearch(solver, dependencies).run();
  return tolerances && isLessWorkApart(solver, dependencies, *tolerances) ? tolerances : std::nullopt;
}

} // namespace devs::qss
