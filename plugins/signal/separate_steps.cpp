#include "separate_steps.h"

#include "expansion.h"

namespace devs::qss {
namespace {

Terms shiftedTerms(Terms terms, double time) {
#pragma GCC unroll 5
  for (std::size_t done = 0; done + 1 < termCount; ++done) {
#pragma GCC unroll 5
    for (std::size_t k = termCount - 1; k > done; --k) {
      terms[k - 1] += terms[k] * time;
    }
  }
  return terms;
}

/// How long a gap whose terms are at most these stays within a quantum. The fourth nearly always decides.
double timeWithinQuantum(const Terms& gap, double quantum) {
  const double room = quantum - gap[0];
  if (!(room > 0)) {
    return 0;
  }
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

/// What a cubic leaves out.
Terms tailOf(const Terms& terms) { return {0, 0, 0, 0, std::abs(terms[4]), std::abs(terms[5])}; }

} // namespace

Terms SeparateSteps::Trajectory::from(Ticks time, const Resolution& resolution) const {
  return time == since ? terms : shiftedTerms(terms, resolution.units(time - since));
}

bool SeparateSteps::wouldGain(const Solver& solver, const Dependencies& dependencies, const Environment& environment) {
  constexpr double leastGain = 1.5;
  constexpr double fewestTicks = 1000;
  if (solver.isStiff() || solver.duration() < fewestTicks * environment.resolution().tick()) {
    return false;
  }
  // Both are work for a unit of time. Only a quantum counts, as whatever else ends a step would end this too.
  double alone = 0;
  double together = 0;
  for (std::size_t index = 0; index < dependencies.costs.size(); ++index) {
    const Terms& terms = solver[solver.system().variables[index].node];
    const double pace = 1 / timeWithinQuantum(tailOf(terms), solver.quantumOf(index));
    alone += pace * dependencies.costs[index];
    together = std::max(together, pace * dependencies.wholeCost);
  }
  return leastGain * alone < together && 4 * together * solver.duration() > dependencies.wholeCost;
}

SeparateSteps::SeparateSteps(const Solver& solver, std::shared_ptr<const Dependencies> dependencies,
                             const Environment& environment)
    : dependencies_(std::move(dependencies)), stateCount_(solver.system().states.size()), nodes_(solver.nodes()),
      watches_(dependencies_->expressions.size(), {.trusted = solver.duration()}), lastStep_(environment.now()),
      began_(lastStep_), stepTogether_(solver.duration()) {
  quantised_.reserve(dependencies_->sources.size());
  for (const Node source : dependencies_->sources) {
    quantised_.push_back({solver[source], lastStep_});
  }
  for (std::size_t state = 0; state < stateCount_; ++state) {
    watches_[state].exact = quantised_[state];
  }
  for (std::size_t index = 0; index < watches_.size() && !hasFailed_; ++index) {
    hasFailed_ = !expand(index, solver, environment);
  }
}

Ticks SeparateSteps::nextTime() const {
  if (hasFailed_) {
    return later(lastStep_, 1);
  }
  return deadlines_.empty() ? never : deadlines_.begin()->first;
}

bool SeparateSteps::hasPaidOff(const Environment& environment) const {
  constexpr double stepsToBegin = 3;
  const double stepsSaved = environment.resolution().units(environment.now() - began_) / stepTogether_;
  return work_ < (stepsSaved - stepsToBegin) * dependencies_->wholeCost;
}

bool SeparateSteps::step(const Solver& solver, const Environment& environment) {
  // Paces change, and a system may have become stiff.
  constexpr double mostWholeSteps = 64;
  if (hasFailed_ || work_ > mostWholeSteps * dependencies_->wholeCost) {
    return false;
  }
  renewed_.clear();
  for (auto next = deadlines_.begin(); next != deadlines_.end() && next->first <= environment.now(); ++next) {
    if (next->second >= dependencies_->costs.size()) {
      return false;
    }
    renewed_.push_back(next->second);
  }
  lastStep_ = environment.now();
  listStale(renewed_);
  std::erase_if(renewed_, [&](std::size_t index) { return index >= stateCount_; });
  for (const std::size_t state : renewed_) {
    quantised_[state] = {watches_[state].exact.from(lastStep_, environment.resolution()), lastStep_};
  }
  for (const std::size_t index : stale_) {
    if (!expand(index, solver, environment)) {
      return false;
    }
    if (index >= stateCount_ && index < dependencies_->costs.size()) {
      renewed_.push_back(index);
    }
  }
  return true;
}

void SeparateSteps::listStale(std::span<const std::size_t> due) {
  stale_.clear();
  for (const std::size_t index : due) {
    work_ += dependencies_->costs[index];
    if (index >= stateCount_) {
      stale_.push_back(index);
      continue;
    }
    for (const std::size_t reader : dependencies_->readers[index].states) {
      const std::vector<std::size_t>& others = dependencies_->readers[reader].others;
      stale_.push_back(reader);
      stale_.insert(stale_.end(), others.begin(), others.end());
    }
  }
  std::ranges::sort(stale_);
  stale_.erase(std::ranges::unique(stale_).begin(), stale_.end());
}

/// What is no slope reads the states themselves, so that it adds no error of its own.
const SeparateSteps::Trajectory& SeparateSteps::sourceFor(std::size_t reader, std::size_t source) const {
  return reader >= stateCount_ && source < stateCount_ ? watches_[source].exact : quantised_[source];
}

bool SeparateSteps::expand(std::size_t index, const Solver& solver, const Environment& environment) {
  const Dependencies::Expression& expression = dependencies_->expressions[index];
  const Tape& tape = solver.system().tape;
  const Resolution& resolution = environment.resolution();
  const Ticks now = environment.now();
  for (const std::size_t source : expression.reads) {
    nodes_[dependencies_->sources[source]] = sourceFor(index, source).from(now, resolution);
  }
  forEachOrder([&]<std::size_t Order> { tape.evaluate<Order>(expression.part, nodes_); });

  Watch& watch = watches_[index];
  Terms series = nodes_[expression.node];
  Terms gap = tailOf(series);
  if (index < stateCount_) {
    const double state = valueAfter(watch.exact.terms, resolution.units(now - watch.exact.since));
    series = {state, series[0], series[1] / 2, series[2] * (1.0 / 3), series[3] / 4, series[4] * (1.0 / 5)};
    // Slopes read the whole quantised trajectory, and the block's output is its cubic.
    const Terms& first = quantised_[index].terms;
    const Terms whole = quantised_[index].from(now, resolution);
    const Terms cubic =
        Trajectory{{first[0], first[1], first[2], first[3]}, quantised_[index].since}.from(now, resolution);
    for (std::size_t k = 0; k < termCount; ++k) {
      gap[k] = std::max(std::abs(series[k] - whole[k]), std::abs(series[k] - cubic[k]));
    }
  }
  if (!areFinite(series)) {
    return false;
  }
  watch.exact = {series, now};

  const std::size_t variableCount = dependencies_->costs.size();
  const double quantum =
      index < variableCount ? solver.quantum(index).at(series[0]) : solver.toleranceOfArgument(series[0]);
  double duration = timeWithinQuantum(gap, quantum);
  if (index >= variableCount) {
    const std::size_t branch = index - variableCount;
    duration = solver.regime(branch).lifetime(tape.branches()[branch], nodes_, resolution.tick(), duration);
  }
  if (!tape.isLinear()) {
    duration = confirm(index, solver, duration, quantum, resolution.tick());
  }
  reschedule(index, instantAfter(environment, duration));
  // A state whose gap is nearly used up may be due at once, but not one that has just stepped.
  return duration >= resolution.tick() || index >= stateCount_ || quantised_[index].since != now;
}

double SeparateSteps::confirm(std::size_t index, const Solver& solver, double duration, double tolerance, double tick) {
  constexpr double growth = 8;
  const Dependencies::Expression& expression = dependencies_->expressions[index];
  read_.clear();
  bool isAtRest = true;
  for (const std::size_t source : expression.reads) {
    const Terms& terms = read_.emplace_back(nodes_[dependencies_->sources[source]]);
    isAtRest = isAtRest && terms == Terms{terms[0]};
  }
  if (isAtRest) {
    return duration;
  }
  double& trusted = watches_[index].trusted;
  const Terms series = nodes_[expression.node];
  duration = Tape::safeDuration(expression.part.hazards, nodes_, std::min(duration, growth * trusted), tick);
  for (; duration > tick; duration /= 2) {
    for (std::size_t position = 0; position < read_.size(); ++position) {
      nodes_[dependencies_->sources[expression.reads[position]]][0] = valueAfter(read_[position], duration);
    }
    solver.system().tape.evaluate<0>(expression.part, nodes_);
    const double error = nodes_[expression.node][0] - valueAfter(series, duration);
    if (std::abs(index < stateCount_ ? error * duration : error) <= tolerance) {
      break;
    }
  }
  trusted = std::min(std::max(trusted / 2, duration), tick * static_cast<double>(tooFar));
  return duration;
}

void SeparateSteps::reschedule(std::size_t index, Ticks due) {
  const Ticks before = std::exchange(watches_[index].due, due);
  if (before != never) {
    deadlines_.erase({before, index});
  }
  if (due != never) {
    deadlines_.emplace(due, index);
  }
}

Terms SeparateSteps::seriesOf(std::size_t variable, const Resolution& resolution) const {
  return watches_[variable].exact.from(lastStep_, resolution);
}

void SeparateSteps::handBack(Solver& solver, const Environment& environment) const {
  solver.advance(environment);
  for (std::size_t state = 0; state < stateCount_; ++state) {
    solver.reset(state, watches_[state].exact.from(environment.now(), environment.resolution())[0]);
  }
}

} // namespace devs::qss
