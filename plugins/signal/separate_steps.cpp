#include "separate_steps.h"

#include "pacing.h"

namespace devs::qss {

Terms SeparateSteps::Trajectory::from(Ticks time, const Resolution& resolution) const {
  Terms shifted = terms;
  if (time != since) {
    shiftTerms(shifted, resolution.units(time - since));
  }
  return shifted;
}

SeparateSteps::SeparateSteps(const Solver& solver, std::shared_ptr<const Dependencies> dependencies,
                             std::vector<double> tolerances, const Environment& environment)
    : dependencies_(std::move(dependencies)), tolerances_(std::move(tolerances)), nodes_(solver.nodes()),
      watches_(dependencies_->expressions.size(), {.trusted = solver.duration()}), lastStep_(environment.now()),
      began_(lastStep_), stepTogether_(solver.duration()),
      end_(instantAfter(environment, stepsPlannedFor * stepTogether_)) {
  quantised_.reserve(dependencies_->sources.size());
  for (const Node source : dependencies_->sources) {
    quantised_.push_back({solver[source], lastStep_});
  }
  for (std::size_t state = 0; dependencies_->isState(state); ++state) {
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
  return deadlines_.empty() ? end_ : std::min(end_, deadlines_.begin()->first);
}

bool SeparateSteps::hasPaidOff(const Environment& environment) const {
  constexpr double stepsToBegin = 3;
  const double stepsSaved = environment.resolution().units(environment.now() - began_) / stepTogether_;
  return work_ < (stepsSaved - stepsToBegin) * dependencies_->wholeCost;
}

bool SeparateSteps::step(const Solver& solver, const Environment& environment) {
  // Paces and gains change, and a system may have become stiff.
  constexpr double mostWholeSteps = 48;
  if (hasFailed_ || environment.now() >= end_ || work_ > mostWholeSteps * dependencies_->wholeCost) {
    return false;
  }
  renewed_.clear();
  for (auto next = deadlines_.begin(); next != deadlines_.end() && next->first <= environment.now(); ++next) {
    if (dependencies_->isBranch(next->second)) {
      return false;
    }
    renewed_.push_back(next->second);
  }
  lastStep_ = environment.now();
  listStale(renewed_);
  std::erase_if(renewed_, [&](std::size_t index) { return !dependencies_->isState(index); });
  for (const std::size_t state : renewed_) {
    quantised_[state] = {watches_[state].exact.from(lastStep_, environment.resolution()), lastStep_};
  }
  for (const std::size_t index : stale_) {
    if (!expand(index, solver, environment)) {
      return false;
    }
    if (!dependencies_->isState(index) && !dependencies_->isBranch(index)) {
      renewed_.push_back(index);
    }
  }
  return true;
}

void SeparateSteps::listStale(std::span<const std::size_t> due) {
  stale_.clear();
  for (const std::size_t index : due) {
    work_ += dependencies_->costs[index];
    if (!dependencies_->isState(index)) {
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
  return !dependencies_->isState(reader) && dependencies_->isState(source) ? watches_[source].exact
                                                                           : quantised_[source];
}

double SeparateSteps::quantumOf(std::size_t index, const Solver& solver, double value) const {
  if (dependencies_->isBranch(index)) {
    return solver.toleranceOfArgument(value);
  }
  const double own = solver.quantum(index).at(value);
  return dependencies_->isState(index) ? std::min(own, tolerances_[index]) : own;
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
  if (dependencies_->isState(index)) {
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

  const double quantum = quantumOf(index, solver, series[0]);
  double duration = timeWithinQuantum(gap, quantum);
  if (dependencies_->isBranch(index)) {
    const std::size_t branch = index - solver.system().variables.size();
    duration = solver.regime(branch).lifetime(tape.branches()[branch], nodes_, resolution.tick(), duration);
  }
  if (!tape.isLinear()) {
    duration = confirm(index, solver, duration, quantum, resolution.tick());
  }
  reschedule(index, instantAfter(environment, duration));
  // A state whose gap is nearly used up may be due at once, but not one that has just stepped.
  return duration >= resolution.tick() || !dependencies_->isState(index) || quantised_[index].since != now;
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
  while (duration > tick) {
    for (std::size_t position = 0; position < read_.size(); ++position) {
      nodes_[dependencies_->sources[expression.reads[position]]][0] = valueAfter(read_[position], duration);
    }
    solver.system().tape.evaluate<0>(expression.part, nodes_);
    const double error = nodes_[expression.node][0] - valueAfter(series, duration);
    if (std::abs(dependencies_->isState(index) ? error * duration : error) <= tolerance) {
      break;
    }
    duration /= 2;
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
  for (std::size_t state = 0; dependencies_->isState(state); ++state) {
    solver.reset(state, watches_[state].exact.from(environment.now(), environment.resolution())[0]);
  }
}

} // namespace devs::qss
