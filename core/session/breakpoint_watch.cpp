#include "session/breakpoint_watch.h"

#include "model/address.h"
#include "model/json.h"
#include "script/tokens.h"
#include "session/curve_search.h"
#include "session/level_watch.h"
#include "trace/probe.h"
#include "trace/selection.h"

#include <algorithm>

namespace devs {
namespace {

std::optional<TransitionKind> transitionNamed(const std::string& name) {
  static const std::map<std::string, TransitionKind> kinds{{"internal", TransitionKind::Internal},
                                                           {"external", TransitionKind::External},
                                                           {"confluent", TransitionKind::Confluent}};
  if (name.empty()) {
    return std::nullopt;
  }
  if (!kinds.contains(name)) {
    throw std::invalid_argument("'" + name + "' is not internal, external or confluent");
  }
  return kinds.at(name);
}

/// Each with either sign.
std::vector<double> numbersIn(const std::string& condition) {
  std::vector<double> numbers;
  for (const script::Token& token : script::Tokens(condition)) {
    if (const Value number = model::readCell(token.text); number.isNumber()) {
      numbers.insert(numbers.end(), {number.number(), -number.number()});
    }
  }
  return numbers;
}

bool isOnDiagram(const model::Breakpoint& breakpoint) {
  return breakpoint.kind == "phase" || breakpoint.kind == "arrow";
}

std::string componentOf(const model::Breakpoint& breakpoint) {
  return model::Address::parse(breakpoint.address).value_or(model::Address()).path();
}

} // namespace

std::string describeBreakpoint(const model::Breakpoint& breakpoint) {
  const std::string& condition = breakpoint.condition;
  if (breakpoint.kind == "transition") {
    return (condition.empty() ? "any" : condition) + " transition of " + breakpoint.address;
  }
  if (breakpoint.kind == "message") {
    return "message at " + breakpoint.address + (condition.empty() ? "" : " where " + condition);
  }
  if (isOnDiagram(breakpoint)) {
    return breakpoint.kind + ' ' + condition + " of " + breakpoint.address;
  }
  return breakpoint.address + ": " + condition;
}

BreakpointWatch::BreakpointWatch(Simulator& simulator, std::span<const model::Breakpoint> breakpoints, Moment after,
                                 const script::Limits& limits, std::atomic<bool>& pause)
    : simulator_(simulator), after_(after), evaluator_(limits), pause_(pause),
      breakpoints_(breakpoints.begin(), breakpoints.end()) {
  for (const model::Breakpoint& breakpoint : breakpoints_) {
    try {
      if (breakpoint.kind == "message") {
        watchMessages(breakpoint);
      } else if (breakpoint.kind == "condition" && !model::Address::require(breakpoint.address).aggregate.empty()) {
        watchAggregate(breakpoint);
      } else {
        watchAtomics(breakpoint);
      }
    } catch (const std::invalid_argument& error) {
      report(breakpoint, error.what());
    }
  }
  std::vector<ComponentId> components;
  std::ranges::transform(watches_, std::back_inserter(components), [](const auto& entry) { return entry.first; });
  for (const MessageWatch& watch : messages_) {
    std::ranges::transform(watch.ports, std::back_inserter(components), &Endpoint::component);
    std::ranges::copy(watch.receivers, std::back_inserter(components));
  }
  simulator.observe(*this, components);
}

BreakpointWatch::~BreakpointWatch() {
  simulator_.forget(*this);
  for (trace::Sampler& sampler : aggregates_) {
    simulator_.forget(sampler);
  }
}

void BreakpointWatch::watchMessages(const model::Breakpoint& breakpoint) {
  const Network& network = simulator_.network();
  MessageWatch watch{&breakpoint};
  for (const std::string_view name : script::variablesIn(breakpoint.condition)) {
    if (name != "value" && name != "math" && name != "inf") {
      watch.variables.emplace_back(name);
    }
  }
  const model::Address address = model::Address::require(breakpoint.address);
  for (const ComponentId component : trace::Selection::of(network, address).components) {
    const trace::Probe probe = trace::resolveProbeOf(network, component, address.formatQuantity(), address.source);
    if (!probe.port || !probe.fields.empty() || !address.aggregate.empty()) {
      throw std::invalid_argument("'" + breakpoint.address + "' is not a port");
    }
    if (!watch.variables.empty()) {
      if (network.type(component) == nullptr || probe.port->side == Side::Output) {
        throw std::invalid_argument("only at an atomic's input can it read '" + watch.variables.front() +
                                    "' of the receiver");
      }
      watch.receivers.insert(component);
      for (const ComponentId receiver :
           simulator_.exists(component) ? std::vector{component} : simulator_.membersLike(component)) {
        remember(watch, receiver);
      }
    }
    if (network.canChange() || !watch.variables.empty()) {
      watch.ports.insert(*probe.port);
      continue;
    }
    for (const auto& [start, routes] : network.upstreamOf(*probe.port)) {
      watch.ports.insert(start);
    }
  }
  messages_.push_back(std::move(watch));
}

void BreakpointWatch::watchAggregate(const model::Breakpoint& breakpoint) {
  const auto follow = [this, &breakpoint, held = std::optional<bool>()](std::size_t /*key*/, Moment moment,
                                                                        const Value& value) mutable {
    if (value.isRecord()) {
      report(breakpoint, "it is continuous. Add the members up in a Sum, and put the breakpoint on that");
      return;
    }
    check(breakpoint, moment, [&] {
      const bool holds = !value.isNone() && valueMeets(breakpoint, value);
      return std::exchange(held, holds) == false && holds;
    });
  };
  aggregates_.emplace_back(std::vector{trace::resolveProbe(simulator_.network(), breakpoint.address)}, follow)
      .attach(simulator_);
}

void BreakpointWatch::watchAtomics(const model::Breakpoint& breakpoint) {
  const Network& network = simulator_.network();
  Watch watch{.breakpoint = &breakpoint, .isCondition = breakpoint.kind == "condition"};
  const model::Address address = model::Address::require(breakpoint.address);
  const std::vector<ComponentId> atomics = trace::Selection::of(network, address).components;
  if (!address.name.empty() || (!atomics.empty() && network.type(atomics.front()) == nullptr)) {
    throw std::invalid_argument("there is no atomic '" + breakpoint.address + "'");
  }
  if (watch.isCondition) {
    watch.levels = numbersIn(breakpoint.condition);
  } else if (breakpoint.kind == "transition") {
    watch.transition = transitionNamed(breakpoint.condition);
  } else if (!isOnDiagram(breakpoint)) {
    throw std::invalid_argument("'" + breakpoint.kind + "' is not transition, message, condition, phase or arrow");
  }
  for (const ComponentId atomic : atomics) {
    if (simulator_.exists(atomic)) {
      start(watch, atomic);
      continue;
    }
    forNewMembers_.emplace(atomic, watch);
    for (const ComponentId member : simulator_.membersLike(atomic)) {
      start(watch, member);
    }
  }
}

void BreakpointWatch::start(Watch watch, ComponentId atomic) {
  watch.component = atomic;
  try {
    if (watch.isCondition) {
      follow(watch, simulator_.now().time);
    } else if (isOnDiagram(*watch.breakpoint)) {
      watch.progress = progressOf(watch);
    }
  } catch (const ScriptError&) {
    watch.held = false; // The next transition may yet set the variable.
  }
  watches_[atomic].push_back(std::move(watch));
}

void BreakpointWatch::check(const model::Breakpoint& breakpoint, Moment moment, const std::function<bool()>& isMet,
                            std::optional<ComponentId> component) {
  try {
    if (isMet() && moment > after_) {
      report(breakpoint, {}, component);
    }
  } catch (const ScriptError& error) {
    if (moment > after_) {
      report(breakpoint, error.what(), component);
    }
  }
}

void BreakpointWatch::remember(MessageWatch& watch, ComponentId receiver) {
  std::vector<Field>& state = watch.states[receiver];
  state.clear();
  for (const std::string& name : watch.variables) {
    const int index = simulator_.variableIndex(receiver, name);
    state.push_back({name, index >= 0 ? simulator_.variable(receiver, index) : Value()});
  }
}

void BreakpointWatch::checkMessages(MessageWatch& watch, const Round& round) {
  const Network& network = simulator_.network();
  const auto look = [&](Endpoint port, const Value& value) {
    if (watch.ports.contains(port) || watch.ports.contains({network.original(port.component), port.side, port.port})) {
      const auto state = watch.states.find(port.component);
      check(*watch.breakpoint, round.moment, [&] {
        return valueMeets(*watch.breakpoint, value, state != watch.states.end() ? state->second : std::span<Field>());
      });
    }
  };
  if (watch.variables.empty()) {
    for (const Round::Sent& sent : network.canChange() ? std::span<const Round::Sent>() : round.sent) {
      look(sent.from, *sent.value);
    }
    for (const auto& [port, message] : round.passed) {
      look(port, *round.sent[message].value);
    }
    return;
  }
  for (const Round::Received& received : round.received) {
    look(received.to, *round.sent[received.message].value);
  }
  const auto refresh = [&](ComponentId atomic) {
    if ((watch.receivers.contains(atomic) || watch.receivers.contains(network.original(atomic))) &&
        simulator_.exists(atomic)) {
      remember(watch, atomic);
    }
  };
  std::ranges::for_each(round.transitions, refresh, &Round::Transition::atomic);
  std::ranges::for_each(round.added, refresh);
  std::ranges::for_each(round.removed, [&](ComponentId atomic) { watch.states.erase(atomic); });
}

void BreakpointWatch::onRound(const Simulator& simulator, const Round& round) {
  const Network& network = simulator.network();
  for (MessageWatch& watch : messages_) {
    checkMessages(watch, round);
  }
  for (const Round::Transition& transition : round.transitions) {
    const auto own = watches_.find(transition.atomic);
    for (Watch& watch : own != watches_.end() ? own->second : std::span<Watch>()) {
      check(
          *watch.breakpoint, round.moment, [&] { return isMet(watch, transition.kind, round.moment.time); },
          transition.atomic);
    }
  }
  for (const ComponentId atomic : round.added) {
    for (const ComponentId named : {atomic, network.original(atomic)}) {
      for (auto [entry, end] = forNewMembers_.equal_range(named); entry != end; ++entry) {
        start(entry->second, atomic);
      }
    }
  }
  for (const ComponentId atomic : round.removed) {
    watches_.erase(atomic);
  }
}

bool BreakpointWatch::valueMeets(const model::Breakpoint& breakpoint, const Value& value,
                                 std::span<const Field> state) {
  const std::span<const Value> signal = signalCoefficients(value);
  const Value& number = signal.empty() ? value : signal.front();
  return breakpoint.condition.empty() || evaluator_.holds(breakpoint.condition, [&](std::string_view name) {
    if (const auto variable = std::ranges::find(state, name, &Field::name); variable != state.end()) {
      return variable->value;
    }
    return name == "value" ? number : Value();
  });
}

std::int64_t BreakpointWatch::progressOf(const Watch& watch) {
  const std::string& wanted = watch.breakpoint->condition;
  if (watch.breakpoint->kind == "phase") {
    const int index = simulator_.variableIndex(watch.component, "phase");
    return index >= 0 && simulator_.variable(watch.component, index) == Value(wanted) ? 1 : 0;
  }
  const Value contents = simulator_.contents(watch.component);
  const Value count = partOf(contents, std::vector<std::string>{"times_taken", wanted});
  if (!count.isNumber()) {
    throw ScriptError("it has no such arrow", 0);
  }
  return count.integer();
}

bool BreakpointWatch::isMet(Watch& watch, TransitionKind kind, Ticks now) {
  if (isOnDiagram(*watch.breakpoint)) {
    const std::int64_t before = std::exchange(watch.progress, progressOf(watch));
    return watch.progress > before;
  }
  if (!watch.isCondition) {
    return !watch.transition || kind == *watch.transition;
  }
  const bool heldBefore = watch.curves.empty() ? watch.held : stateMeets(watch, now);
  follow(watch, now);
  return watch.held && !heldBefore;
}

void BreakpointWatch::follow(Watch& watch, Ticks time) {
  watch.curves.clear();
  watch.read.clear();
  watch.crossing = never;
  watch.since = simulator_.clockStart(watch.component);
  if (simulator_.network().type(watch.component)->info().holdsOutputs) {
    std::vector<Variable> variables;
    simulator_.readState(watch.component, variables);
    for (Variable& variable : variables) {
      if (isCurve(simulator_, watch.component, variable.value)) {
        watch.curves.push_back({std::string(variable.name), std::move(variable.value)});
      } else {
        watch.read.emplace(variable.name, std::move(variable.value));
      }
    }
  }
  watch.held = stateMeets(watch, time);

  const Ticks end = std::min({simulator_.deadline(watch.component), simulator_.options().until, tooFar - 1});
  const Ticks start = std::max(watch.since, after_.time);
  if (watch.curves.empty() || end <= start) {
    return;
  }
  const auto holds = [&](Ticks elapsed) { return stateMeets(watch, std::max(watch.since + elapsed, start)); };
  if (const auto found =
          firstTimeTrue(watch.curves, watch.levels, simulator_.network().resolution(), end - watch.since, holds)) {
    watch.crossing = watch.since + *found;
    followsCurves_ = true;
    pause_ = true;
  }
}

bool BreakpointWatch::stateMeets(Watch& watch, Ticks time) {
  return evaluator_.holds(watch.breakpoint->condition, [&](std::string_view name) {
    if (const auto curve = std::ranges::find(watch.curves, name, &Field::name); curve != watch.curves.end()) {
      return Value(levelOf(curve->value, simulator_.network().resolution().units(time - watch.since)).value_or(0));
    }
    if (const auto known = watch.read.find(name); known != watch.read.end()) {
      return known->second;
    }
    const int index = simulator_.variableIndex(watch.component, name);
    return index >= 0 ? simulator_.variable(watch.component, index) : Value();
  });
}

const BreakpointWatch::Watch* BreakpointWatch::firstToCross() const {
  if (!followsCurves_) {
    return nullptr;
  }
  const Watch* first = nullptr;
  for (const auto& [atomic, own] : watches_) {
    for (const Watch& watch : own) {
      const bool isEarlier =
          first == nullptr || std::pair(watch.crossing, atomic) < std::pair(first->crossing, first->component);
      first = watch.crossing != never && isEarlier ? &watch : first;
    }
  }
  return first;
}

std::optional<Ticks> BreakpointWatch::nextCrossing() const {
  const Watch* first = hit_ ? nullptr : firstToCross();
  return first != nullptr ? std::optional(first->crossing) : std::nullopt;
}

void BreakpointWatch::reachCrossing() {
  Watch& watch = *const_cast<Watch*>(firstToCross());
  watch.crossing = never;
  report(*watch.breakpoint, {}, watch.component);
}

void BreakpointWatch::report(const model::Breakpoint& breakpoint, const std::string& problem,
                             std::optional<ComponentId> component) {
  if (!hit_) {
    const std::string name = describeBreakpoint(breakpoint);
    hit_ = {.reason =
                problem.empty() ? "Breakpoint: " + name : "Cannot check the breakpoint \"" + name + "\": " + problem,
            .path = component ? simulator_.network().path(*component) : componentOf(breakpoint)};
  }
  pause_ = true;
}

} // namespace devs
