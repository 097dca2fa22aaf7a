#include "solver.h"

#include "collocation.h"
#include <utility>

namespace devs::qss {
namespace {

double slopeAfter(const Terms& terms, double time) {
  return (((5 * terms[5] * time + 4 * terms[4]) * time + 3 * terms[3]) * time + 2 * terms[2]) * time + terms[1];
}

} // namespace

Solver::Solver(std::shared_ptr<const System> system, const Quantum& quantum, Ticks start)
    : system_(std::move(system)), nodes_(system_->tape.blank()), trial_(nodes_),
      quanta_(system_->variables.size(), quantum), regimes_(system_->tape.branches().size()), jumpQuantum_(quantum),
      since_(start) {
  for (std::size_t state = 0; state < system_->states.size(); ++state) {
    reset(state, system_->states[state].initial);
    quanta_[state] = quantum.forState();
    quanta_[state].restartAt(system_->states[state].initial);
  }
}

void Solver::reset(std::size_t state, double value) { nodes_[system_->states[state].node] = {value}; }

void Solver::advance(const Environment& environment) {
  if (const Ticks elapsed = environment.now() - std::exchange(since_, environment.now()); elapsed > 0) {
    const double time = environment.resolution().units(elapsed);
    if (isStiff() && 2 * time < duration_) {
      // Within a step a collocation is less exact than at its end, and inputs that keep cutting it short add that up.
      implicitDuration_ = std::min(implicitDuration_, std::max(1.5 * time, duration_ / 4));
    }
    for (const System::State& state : system_->states) {
      nodes_[state.node][0] = valueAfter(nodes_[state.node], time);
    }
  }
}

template <bool Integrates> void Solver::expand() {
  forEachOrder([this]<std::size_t Order>() {
    if constexpr (Integrates && Order > 0) {
      for (const System::State& state : system_->states) {
        nodes_[state.node][Order] = nodes_[state.slope][Order - 1] * (1.0 / Order);
      }
    }
    // No state needs the last term of anything else.
    if (Order + 1 < termCount || system_->variables.size() > system_->states.size() || !regimes_.empty()) {
      system_->tape.evaluate<Order>(nodes_);
    }
  });
}

void Solver::nudge(Node node, double amount) {
  std::ranges::transform(nodes_, trial_.begin(), [](const Terms& terms) { return Terms{terms[0]}; });
  trial_[node][1] = amount;
  system_->tape.evaluate<1>(trial_);
}

bool Solver::holdsAtThisInstant(Node condition) {
  trial_ = nodes_;
  for (const Tape::Branch& branch : system_->tape.branches()) {
    const double level = branch.levelAt(trial_[branch.argument][0]);
    if (std::exchange(trial_[branch.level][0], level) != level) {
      system_->tape.evaluate<0>(trial_);
    }
  }
  return trial_[condition][0] != 0;
}

bool Solver::hasLostARebound(const Environment& environment) const {
  for (std::size_t index = 0; index < regimes_.size(); ++index) {
    const Terms& argument = nodes_[system_->tape.branches()[index].argument];
    if (regimes_[index].reboundsTooLittle(argument, environment.now(), environment.resolution().tick())) {
      return true;
    }
  }
  return false;
}

void Solver::weighDoubts(const Environment& environment, const Inputs& inputs) {
  doubts_.assign(inputs.areExact() ? 0 : nodes_.size(), 0);
  for (std::size_t input = 0; input < inputs.size() && !doubts_.empty(); ++input) {
    nudge(system_->inputs[input], inputs.accuracy(environment, input).bound);
    std::ranges::transform(doubts_, trial_, doubts_.begin(), [](double doubt, const Terms& terms) {
      return std::isfinite(terms[1]) ? doubt + std::abs(terms[1]) : doubt;
    });
  }
}

bool Solver::decideRegimes(const Environment& environment) {
  bool hasChanged = false;
  for (std::size_t index = 0; index < regimes_.size(); ++index) {
    const Tape::Branch& branch = system_->tape.branches()[index];
    if (regimes_[index].decide(
            branch, nodes_,
            {environment.now(), environment.resolution().tick(), doubtOf(branch.argument), jumpQuantum_.limit(0)})) {
      // Later branches may read this one.
      expand<true>();
      hasChanged = true;
    }
  }
  return hasChanged;
}

double Solver::seriesDuration(std::size_t first) const {
  double fourth = 0;
  double fifth = 0;
  const auto include = [&](const Terms& terms, double quantum) {
    const double share = 1.25 / quantum;
    fourth = std::max(fourth, std::abs(terms[4]) * share);
    fifth = std::max(fifth, std::abs(terms[5]) * share);
  };
  for (std::size_t variable = first; variable < quanta_.size(); ++variable) {
    include(nodes_[system_->variables[variable].node], quantumOf(variable));
  }
  for (const Tape::Branch& branch : system_->tape.branches()) {
    const Terms& argument = nodes_[branch.argument];
    include(argument, toleranceOfArgument(argument[0]));
  }
  const double duration = 1 / std::sqrt(std::sqrt(fourth));
  const bool isFifthSmall = fifth == 0 || 4 * fifth * duration <= fourth;
  return isFifthSmall ? duration : std::min(duration, std::pow(4 * fifth, -0.2));
}

bool Solver::isAtRest() const {
  const auto isStill = [this](Node node) {
    return std::ranges::count(std::span(nodes_[node]).subspan(1), 0) == termCount - 1;
  };
  return system_->time == 0 && std::ranges::all_of(system_->states, isStill, &System::State::node) &&
         std::ranges::all_of(system_->inputs, isStill);
}

double Solver::confirm(double duration, double tick) {
  for (const Tape::Branch& branch : system_->tape.branches()) {
    trial_[branch.level] = nodes_[branch.level];
  }
  while (duration > tick) {
    for (const System::State& state : system_->states) {
      trial_[state.node][0] = valueAfter(nodes_[state.node], duration);
    }
    evaluateLater(*system_, nodes_, duration, trial_);
    bool holds = true;
    for (std::size_t index = 0; index < quanta_.size() && holds; ++index) {
      const Node node = system_->variables[index].node;
      const double error =
          index < system_->states.size()
              ? (trial_[system_->states[index].slope][0] - slopeAfter(nodes_[node], duration)) * duration / 4
              : trial_[node][0] - valueAfter(nodes_[node], duration);
      // One that starts from nothing has no size yet to go by.
      holds = std::abs(error) <= std::max(quanta_[index].at(trial_[node][0]), 1e-10 * quanta_[index].limit(0));
    }
    if (holds) {
      break;
    }
    duration /= 2;
  }
  return duration;
}

void Solver::planExplicitly(const Environment& environment) {
  constexpr double growth = 8;
  const double tick = environment.resolution().tick();
  duration_ = seriesDuration(0);
  isExact_ = duration_ == infinity && (system_->tape.isLinear() || isAtRest());
  if (!isExact_ && !system_->tape.isLinear()) {
    duration_ = std::min(duration_, std::max(trusted_, 1000 * tick));
    duration_ = confirm(system_->tape.safeDuration(nodes_, duration_, tick), tick);
    trusted_ = std::min(growth * duration_, tick * static_cast<double>(tooFar));
  }
}

std::vector<double> Solver::tolerances() {
  constexpr double clearOfRounding = 1e-12;
  const std::size_t count = system_->states.size();
  std::vector<double> allowed(count);
  for (std::size_t state = 0; state < count; ++state) {
    allowed[state] = quantumOf(state);
    if (quanta_.size() == count) {
      continue;
    }
    const Node node = system_->states[state].node;
    nudge(node, 1);
    for (std::size_t other = count; other < quanta_.size(); ++other) {
      const Terms& terms = trial_[system_->variables[other].node];
      const double harmless = quanta_[other].limit(terms[0]) / std::abs(terms[1]);
      allowed[state] = std::min(allowed[state], std::max(harmless, clearOfRounding * std::abs(nodes_[node][0])));
    }
  }
  return allowed;
}

bool Solver::planImplicitly(double tick) {
  constexpr std::size_t mostStates = 200;
  const std::size_t count = system_->states.size();
  // About what an implicit step costs in explicit ones, as it factors a matrix.
  const double leastGain = 4 + std::pow(count, 3) / static_cast<double>(4 * system_->tape.stepCount() + 4 * count + 1);
  const double trialGain = 2.5 * leastGain;
  const double shortest = std::max(leastGain * duration_, tick);
  double duration = implicitDuration_ > 0 ? implicitDuration_ : trialGain * std::max(duration_, tick);
  if (count == 0 || count > mostStates) {
    return false;
  }
  const std::vector<double> quanta = tolerances();
  Collocation collocation(*system_, nodes_);
  double error = infinity;
  while (duration >= shortest && (error = collocation.attempt(duration, quanta)) > 1) {
    duration *= implicitDuration_ > 0 ? std::max(0.8 / std::sqrt(std::sqrt(error)), 0.2) : 0;
  }
  if (duration < shortest) {
    return false;
  }
  std::vector<Terms> cubics(count);
  for (std::size_t state = 0; state < count; ++state) {
    cubics[state] = collocation.cubic(state);
  }
  for (std::size_t state = 0; state < count; ++state) {
    nodes_[system_->states[state].node] = cubics[state];
  }
  expand<false>();
  duration_ = system_->tape.safeDuration(nodes_, std::min(duration, seriesDuration(count)), tick);
  constexpr double mostGrowth = 5;
  implicitDuration_ = std::min(
      {duration * 0.8 / std::sqrt(std::sqrt(error)), mostGrowth * duration_, tick * static_cast<double>(tooFar)});
  return true;
}

Solver::Damping Solver::strongestDamping() const {
  Damping found;
  double largest = 0;
  for (std::size_t state = 0; state < system_->states.size() && !isStiff() && !isExact_; ++state) {
    const Terms& terms = nodes_[system_->states[state].node];
    if (const double share = std::abs(terms[5]) / quantumOf(state); share > largest && terms[4] != 0) {
      largest = share;
      found = {state, -5 * terms[5] / terms[4] * duration_};
    }
  }
  return found;
}

void Solver::requireFineTick(const Environment& environment) const {
  for (std::size_t index = 0; index < system_->states.size(); ++index) {
    const Terms& terms = nodes_[system_->states[index].node];
    const double needed = std::sqrt(std::sqrt(quanta_[index].limit(terms[0]) / std::abs(terms[4])));
    if (needed < environment.resolution().tick() / 2) {
      rejectCoarseTick(environment, needed);
    }
  }
}

const System::Variable* Solver::plan(const Environment& environment, const Inputs& inputs) {
  constexpr int mostPasses = 30;
  const double tick = environment.resolution().tick();
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    std::ranges::copy(inputs[input].now(environment).c, nodes_[system_->inputs[input]].begin());
  }
  if (system_->time != 0) {
    nodes_[system_->time] = {environment.resolution().units(environment.now()), 1};
  }
  expand<true>();
  if (inputs.size() > 0) {
    weighDoubts(environment, inputs);
  }
  for (int pass = 0; pass < mostPasses && decideRegimes(environment); ++pass) {
  }
  for (std::size_t index = 0; index < quanta_.size(); ++index) {
    const Terms& terms = nodes_[system_->variables[index].node];
    if (!areFinite(terms)) {
      return &system_->variables[index];
    }
    quanta_[index].follow(terms[0]);
  }
  planExplicitly(environment);
  if (!isExact_ && (implicitDuration_ > 0 || --untilTrial_ == 0 || duration_ < tick)) {
    constexpr int mostBetweenTrials = 1024;
    const bool wasStiff = implicitDuration_ > 0;
    const bool isStiff = planImplicitly(tick);
    implicitDuration_ = isStiff ? implicitDuration_ : 0;
    betweenTrials_ = isStiff || wasStiff ? 8 : std::min(2 * betweenTrials_, mostBetweenTrials);
    untilTrial_ = betweenTrials_;
    if (!isStiff && duration_ < tick) {
      requireFineTick(environment);
    }
  }
  for (std::size_t index = 0; index < regimes_.size(); ++index) {
    duration_ = regimes_[index].lifetime(system_->tape.branches()[index], nodes_, tick, duration_);
  }
  return nullptr;
}

} // namespace devs::qss
