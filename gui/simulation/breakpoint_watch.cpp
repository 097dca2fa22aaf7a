#include "simulation/breakpoint_watch.h"

#include "trace/probe.h"

#include <algorithm>

namespace devs::gui {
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

std::string componentOf(const model::Breakpoint& breakpoint) {
  return breakpoint.address.substr(0, breakpoint.address.find('.'));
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
  return breakpoint.address + ": " + condition;
}

BreakpointWatch::BreakpointWatch(Simulator& simulator, std::span<const model::Breakpoint> breakpoints, Moment after,
                                 const script::Limits& limits, std::atomic<bool>& pause)
    : simulator_(simulator), after_(after), evaluator_(limits), pause_(pause) {
  std::vector<ComponentId> components;
  for (const model::Breakpoint& breakpoint : breakpoints) {
    try {
      const Watch& watch = watches_.emplace_back(resolve(breakpoint));
      if (watch.kind != Watch::Kind::Message) {
        components.push_back(watch.component);
      }
      for (const auto& [start, routes] : watch.upstream) {
        components.push_back(start.component);
      }
    } catch (const std::invalid_argument& error) {
      report(breakpoint, error.what());
    }
  }
  simulator.observe(*this, components);
}

BreakpointWatch::~BreakpointWatch() { simulator_.forget(*this); }

BreakpointWatch::Watch BreakpointWatch::resolve(const model::Breakpoint& breakpoint) {
  const Network& network = simulator_.network();
  Watch watch{.breakpoint = breakpoint};
  if (breakpoint.kind == "message") {
    const trace::Probe probe = trace::resolveProbe(network, breakpoint.address);
    if (!probe.port || !probe.fields.empty()) {
      throw std::invalid_argument("'" + breakpoint.address + "' is not a port");
    }
    watch.kind = Watch::Kind::Message;
    watch.upstream = network.upstreamOf(*probe.port);
    return watch;
  }
  const auto atomic = network.find(breakpoint.address);
  if (!atomic || network.type(*atomic) == nullptr) {
    throw std::invalid_argument("there is no atomic '" + breakpoint.address + "'");
  }
  watch.component = *atomic;
  if (breakpoint.kind == "transition") {
    watch.transition = transitionNamed(breakpoint.condition);
  } else if (breakpoint.kind == "condition") {
    watch.kind = Watch::Kind::Condition;
    try {
      watch.held = stateMeets(watch);
    } catch (const ScriptError&) {
      watch.held = false; // The next transition may yet set the variable.
    }
  } else {
    throw std::invalid_argument("'" + breakpoint.kind + "' is not transition, message or condition");
  }
  return watch;
}

void BreakpointWatch::onRound(const Simulator& /*simulator*/, const Round& round) {
  for (Watch& watch : watches_) {
    try {
      if (isMet(watch, round) && round.moment > after_) {
        report(watch.breakpoint);
      }
    } catch (const ScriptError& error) {
      if (round.moment > after_) {
        report(watch.breakpoint, error.what());
      }
    }
  }
}

bool BreakpointWatch::isMet(Watch& watch, const Round& round) {
  if (watch.kind == Watch::Kind::Message) {
    return std::ranges::any_of(round.sent, [&](const Round::Sent& sent) {
      const auto lookup = [&](std::string_view name) { return name == "value" ? *sent.value : Value(); };
      return watch.upstream.contains(sent.from) &&
             (watch.breakpoint.condition.empty() || evaluator_.holds(watch.breakpoint.condition, lookup));
    });
  }
  const auto made = std::ranges::find(round.transitions, watch.component, &Round::Transition::atomic);
  if (made == round.transitions.end()) {
    return false;
  }
  if (watch.kind == Watch::Kind::Transition) {
    return !watch.transition || made->kind == *watch.transition;
  }
  const bool heldBefore = std::exchange(watch.held, stateMeets(watch));
  return watch.held && !heldBefore;
}

bool BreakpointWatch::stateMeets(const Watch& watch) {
  return evaluator_.holds(watch.breakpoint.condition, [&](std::string_view name) {
    const int index = simulator_.variableIndex(watch.component, name);
    return index >= 0 ? simulator_.variable(watch.component, index) : Value();
  });
}

void BreakpointWatch::report(const model::Breakpoint& breakpoint, const std::string& problem) {
  if (!hit_) {
    const std::string name = describeBreakpoint(breakpoint);
    hit_ = {.reason =
                problem.empty() ? "Breakpoint: " + name : "Cannot check the breakpoint \"" + name + "\": " + problem,
            .path = componentOf(breakpoint)};
  }
  pause_ = true;
}

} // namespace devs::gui
