#include "system_block.h"

#include "pacing.h"

#include <utility>

namespace devs::qss {
namespace {

constexpr int mostSystemCorrections = 16;

[[noreturn]] void rejectEndlessEvents(const System::Event& event) {
  throw std::domain_error("the 'when' on line " + std::to_string(event.line) +
                          " fires ever faster, as a ball's bounces do. Add a case in which it comes to rest or, if "
                          "that is meant, a finer resolution");
}

Piece cubicFrom(const Terms& terms) {
  Piece cubic;
  cubic.c = {terms[0], terms[1], terms[2], terms[3]};
  for (cubic.size = 4; cubic.size > 1 && cubic.c[cubic.size - 1] == 0;) {
    --cubic.size;
  }
  return cubic;
}

} // namespace

SystemBlock::SystemBlock(std::string_view equations, const Setup& setup)
    : Timed(setup.environment),
      solver_(std::make_shared<const System>(equations), Quantum::ofBlock(setup.parameters), start()),
      // Those who watch an output for crossings must know how long it will last.
      dependencies_(plan().readers.empty() ? Dependencies::of(system()) : nullptr),
      inputs_(setup.environment, system().inputs.size()), shown_(system().variables.size()), sent_(shown_.size()),
      events_(system().events.size()), restart_(start()), corrections_(mostSystemCorrections) {
  for (std::size_t state = 0; state < system().states.size(); ++state) {
    shown_[state].set(setup.environment, Piece(system().states[state].initial));
  }
  wakeAt(start());
}

Piece SystemBlock::cubicOf(const System::Variable& variable) const {
  const Terms& terms = solver_[variable.node];
  return undefined_ == nullptr ? cubicFrom(terms) : Piece(terms[0]);
}

Value SystemBlock::shown(std::size_t variable, const Resolution& resolution) const {
  const bool hasMovedOn = separate_ && separate_->hasStepped();
  return hasMovedOn ? toValue(cubicFrom(separate_->seriesOf(variable, resolution))) : shown_[variable].shown();
}

[[gnu::noinline]] bool SystemBlock::stepSeparately(Context& context) {
  if (!separate_->step(solver_, context)) {
    return false;
  }
  ++changes_;
  for (const std::size_t index : separate_->renewed()) {
    if (const std::optional<PortIndex> output = system().variables[index].output) {
      const Piece cubic = cubicFrom(separate_->renewedSeries(index));
      sent_[index] = {cubic, context.now()};
      context.emitLazily(*output, [&] { return toValue(cubic); });
    }
  }
  wakeAt(separate_->nextTime());
  return true;
}

[[gnu::noinline]] void SystemBlock::considerSeparateSteps(const Context& context) {
  constexpr int stepsBetweenLooks = 16;
  if (untilConsidered_ > 0) {
    --untilConsidered_;
  } else if (auto tolerances = planSeparateSteps(solver_, *dependencies_, context.resolution().tick())) {
    separate_.emplace(solver_, dependencies_, std::move(*tolerances), context);
    wakeAt(separate_->nextTime());
  } else {
    untilConsidered_ = stepsBetweenLooks;
  }
}

bool SystemBlock::replan(Context& context) {
  if (separate_) [[unlikely]] {
    constexpr int mostStepsBetween = 4096;
    stepsAfterLoss_ = separate_->hasPaidOff(context) ? 0 : std::min(4 * stepsAfterLoss_ + 16, mostStepsBetween);
    untilConsidered_ = stepsAfterLoss_;
    separate_->handBack(solver_, context);
    separate_.reset();
  }
  solver_.advance(context);
  undefined_ = solver_.plan(context, inputs_);
  for (std::size_t index = 0; index < shown_.size(); ++index) {
    const Piece cubic = cubicOf(system().variables[index]);
    shown_[index].set(context, std::isfinite(cubic.c[0]) ? cubic : shown_[index].now(context));
  }
  if (undefined_ != nullptr) {
    // A divisor may yet arrive in a later round. Only a step that ends this way is a failure.
    for (std::size_t state = 0; state < system().states.size(); ++state) {
      if (!sent_[state]) {
        sendVariable(context, state, context.now());
      }
    }
    wakeAt(settledStage(lastStage));
  }
  return undefined_ == nullptr;
}

void SystemBlock::sendVariable(Context& context, std::size_t index, Ticks due) {
  const System::Variable& variable = system().variables[index];
  const Piece cubic = cubicOf(variable);
  if (!variable.output || (sent_[index] && sent_[index]->now(context) == cubic)) {
    return;
  }
  sent_[index] = {cubic, context.now()};
  if (plan().readers.empty()) {
    context.emitLazily(*variable.output, [&] { return toValue(cubic); });
    return;
  }
  const bool isExact = solver_.isExact() || system().tape.traits(variable.node).isStepwise;
  const double own = isExact ? 0 : solver_.quantumOf(index);
  const double inherited = solver_.doubtOf(variable.node);
  const double error = context.now() == restart_ ? 0 : own;
  emitWithAccuracy(context, plan(), cubic, {error + inherited / 2, 2.5 * own + inherited, due}, *variable.output);
}

bool SystemBlock::hasNewConditions() const {
  if (!hasJudgedStart_) {
    return !events_.empty();
  }
  return !std::ranges::equal(
      system().events, events_, {}, [this](const System::Event& event) { return solver_[event.condition][0] != 0; },
      &EventRecord::holds);
}

void SystemBlock::refuseEndlessEvents(const Environment& environment, std::size_t event) {
  constexpr Ticks briefGap = 10'000;
  constexpr int mostAtOneInstant = 100;
  EventRecord& record = events_[event];
  const Ticks gap = record.last < 0 ? never : environment.now() - record.last;
  const bool isCloser = gap == 0 || (gap <= briefGap && gap + 2 < record.lastGap && record.lastGap != never);
  record.closerGaps = isCloser ? record.closerGaps + 1 : 0;
  record.last = environment.now();
  record.lastGap = gap;
  if (record.closerGaps >= (gap == 0 ? mostAtOneInstant : 2)) {
    rejectEndlessEvents(system().events[event]);
  }
}

bool SystemBlock::fireEvents(Context& context) {
  std::vector<std::pair<std::size_t, double>> resets;
  bool hasFired = false;
  for (std::size_t index = 0; index < events_.size(); ++index) {
    const System::Event& event = system().events[index];
    const bool holds = solver_[event.condition][0] != 0;
    if (std::exchange(events_[index].holds, holds) || !holds) {
      continue;
    }
    refuseEndlessEvents(context, index);
    hasFired = true;
    for (const auto& [state, value] : event.resets) {
      resets.emplace_back(state, solver_[value][0]);
    }
    for (const auto& [output, value] : event.emissions) {
      context.emit(output, solver_[value][0]);
    }
  }
  for (const auto& [state, value] : resets) {
    solver_.reset(state, value);
  }
  return hasFired;
}

bool SystemBlock::fireAllEvents(Context& context) {
  if (!std::exchange(hasJudgedStart_, true)) {
    // What holds from the start has not become true.
    for (std::size_t index = 0; index < events_.size(); ++index) {
      events_[index].holds = solver_.holdsAtThisInstant(system().events[index].condition);
    }
  }
  while (fireEvents(context)) {
    restart_ = context.now();
    corrections_ = mostSystemCorrections;
    if (!replan(context)) {
      return false;
    }
    if (solver_.hasLostARebound(context)) {
      const auto latest = std::ranges::max_element(events_, {}, &EventRecord::last) - events_.begin();
      rejectEndlessEvents(system().events[static_cast<std::size_t>(latest)]);
    }
  }
  return true;
}

/// Notes how an output jumps, to see next time how strongly the loop outside has answered that.
void SystemBlock::watchForStiffness(const Context& context) {
  const auto first = std::ranges::find(system().variables, PortIndex{0}, &System::Variable::output);
  const auto index = static_cast<std::size_t>(first - system().variables.begin());
  if (index == sent_.size() || !sent_[index]) {
    return;
  }
  const double meanStep = context.resolution().units(context.now() - jump_.time) / StiffnessWatch::interval;
  stiffness_.add(context, -jump_.feedback * meanStep);
  const Terms& terms = solver_[first->node];
  jump_ = {context.now(), first->node, terms[0] - sent_[index]->now(context).c[0], terms[1]};
}

[[gnu::noinline]] void SystemBlock::watchOwnStiffness(const Context& context) {
  // A step of the fifth order stays stable for about this many times as long as an Integrator's.
  constexpr double longerSteps = 4;
  changesAtLastLook_ = changes_;
  if (const auto [state, strength] = solver_.strongestDamping(); !system().states.empty()) {
    ownStiffness_.add(context, strength / longerSteps, system().variables[state].name);
  }
}

void SystemBlock::internal(Context& context) {
  if (undefined_ != nullptr) {
    rejectUndefined(context);
  }
  if (separate_ && stepSeparately(context)) {
    return;
  }
  const bool hasSettled = isWaiting() || inputs_.size() == 0;
  if (!replan(context) || (hasSettled && !events_.empty() && !fireAllEvents(context))) {
    return;
  }
  ++changes_;
  if (changes_ % StiffnessWatch::interval == 0 && inputs_.size() > 0) [[unlikely]] {
    watchForStiffness(context);
  }
  if (changes_ - changesAtLastLook_ >= 4 * StiffnessWatch::interval) [[unlikely]] {
    watchOwnStiffness(context);
  }
  const Ticks due = instantAfter(context, solver_.duration());
  for (std::size_t index = 0; index < sent_.size(); ++index) {
    sendVariable(context, index, due);
  }
  wakeAt(due);
  if (!hasSettled && hasNewConditions()) {
    waitToSettle();
  } else if (dependencies_) {
    considerSeparateSteps(context);
  }
}

void SystemBlock::external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
  inputs_.receive(context, bag);
  std::uint64_t changed = undefined_ != nullptr ? ~std::uint64_t{0} : 0;
  for (const Message& message : bag) {
    changed |= message.port < inputs_.size() ? Tape::bitOf(message.port) : 0;
  }
  if (!replan(context)) {
    return;
  }
  if (context.now() == jump_.time && jump_.size != 0) {
    jump_.feedback = (solver_[jump_.node][1] - jump_.slopeBefore) / jump_.size;
  }
  const bool corrects = context.now() == restart_ && corrections_ > 0;
  corrections_ -= corrects ? 1 : 0;
  double duration = solver_.duration();
  const Ticks horizon = instantAfter(context, duration);
  for (std::size_t index = 0; index < sent_.size(); ++index) {
    const System::Variable& variable = system().variables[index];
    const Tape::Traits& traits = system().tape.traits(variable.node);
    if (corrects || !sent_[index] || traits.isStepwise || (traits.inputs & changed) != 0) {
      sendVariable(context, index, horizon);
    } else {
      const double quantum = solver_.quantumOf(index);
      duration = std::min(duration, timeBetween(cubicOf(variable) - sent_[index]->now(context), -quantum, quantum));
    }
  }
  wakeAt(instantAfter(context, duration));
  if (hasNewConditions()) {
    waitToSettle();
  }
}

void SystemBlock::rejectUndefined(const Environment& environment) const {
  std::string message = "'" + undefined_->name + "', of line " + std::to_string(undefined_->line) +
                        ", or its slope has no finite value at time " +
                        environment.resolution().format(environment.now());
  constexpr std::size_t mostNamed = 8;
  std::vector<std::pair<std::string, Node>> named;
  named.reserve(system().states.size() + inputs_.size());
  for (std::size_t state = 0; state < system().states.size(); ++state) {
    named.emplace_back(system().variables[state].name, system().states[state].node);
  }
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    named.emplace_back(system().ports.inputs[input], system().inputs[input]);
  }
  for (std::size_t index = 0; index < std::min(named.size(), mostNamed); ++index) {
    message.append(index == 0 ? ", where " : ", ")
        .append(named[index].first)
        .append(" = ")
        .append(toText(solver_[named[index].second][0]));
  }
  throw std::domain_error(message);
}

} // namespace devs::qss
