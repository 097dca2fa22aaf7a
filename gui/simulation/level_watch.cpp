#include "simulation/level_watch.h"

#include <algorithm>
#include <set>

namespace devs::gui {
namespace {

constexpr std::size_t mostAnimatedRounds = 40;
constexpr std::size_t mostAnimatedMessages = 2000;
constexpr double glanceSeconds = 0.03;

} // namespace

std::vector<Field> stateOf(const Simulator& simulator, ComponentId atomic) {
  std::vector<Variable> variables;
  simulator.readState(atomic, variables);
  std::vector<Field> state;
  state.reserve(variables.size());
  for (Variable& variable : variables) {
    state.push_back({.name = std::string(variable.name), .value = std::move(variable.value)});
  }
  return state;
}

LevelWatch::LevelWatch(const Network& network, std::string path) : network_(network), path_(std::move(path)) {
  const auto level = network.find(path_);
  if (!level || network.type(*level) != nullptr) {
    level_ = network.componentCount();
    return;
  }
  level_ = *level;
  addSources(level_, Side::Input);
  for (const ComponentId child : network.children(level_)) {
    addSources(child, Side::Output);
    if (network.type(child) != nullptr) {
      atomics_.push_back(child);
    }
  }
}

void LevelWatch::addSources(ComponentId component, Side side) {
  const Ports& ports = network_.ports(component);
  const auto& names = side == Side::Input ? ports.inputs : ports.outputs;
  for (PortIndex port = 0; port < names.size(); ++port) {
    const Endpoint endpoint{.component = component, .side = side, .port = port};
    if (network_.type(component) != nullptr) {
      taps_[endpoint].push_back({.source = traffic_.size(), .routes = 1});
    } else {
      for (const auto& [start, routes] : network_.upstreamOf(endpoint)) {
        taps_[start].push_back({.source = traffic_.size(), .routes = routes});
      }
    }
    traffic_.push_back({.from = {.component = component == level_ ? "" : network_.name(component), .port = names[port]},
                        .messages = 0});
  }
}

void LevelWatch::onRound(const Simulator& /*simulator*/, const Round& round) {
  const bool animated = ++roundsSeen_ <= mostAnimatedRounds;
  RoundView view{.moment = round.moment};
  for (const Round::Sent& sent : round.sent) {
    const auto taps = taps_.find(sent.from);
    if (taps == taps_.end()) {
      continue;
    }
    for (const Tap& tap : taps->second) {
      traffic_[tap.source].messages += tap.routes;
      if (animated && view.messages.size() < mostAnimatedMessages) {
        view.messages.push_back({.from = traffic_[tap.source].from, .value = *sent.value});
      }
    }
  }
  if (animated) {
    addTransitions(round, view);
    rounds_.push_back(std::move(view));
  }
}

void LevelWatch::addTransitions(const Round& round, RoundView& view) const {
  std::set<ComponentId> listed;
  for (const Round::Transition& transition : round.transitions) {
    ComponentId child = transition.atomic;
    while (child != rootComponent && network_.parent(child) != level_) {
      child = network_.parent(child);
    }
    if (child != rootComponent && listed.insert(child).second) {
      view.transitions.push_back({.component = network_.name(child), .kind = transition.kind});
    }
  }
}

void LevelWatch::clear() {
  rounds_.clear();
  roundsSeen_ = 0;
  for (Traffic& wire : traffic_) {
    wire.messages = 0;
  }
}

void LevelWatch::describe(const Simulator& simulator, double seconds, Frame& frame) {
  frame.level = path_;
  const double share = seconds / static_cast<double>(std::max<std::size_t>(roundsSeen_, 1));
  if (roundsSeen_ <= mostAnimatedRounds && share >= glanceSeconds) {
    frame.rounds = std::move(rounds_);
    frame.secondsPerRound = share;
  } else {
    std::ranges::copy_if(traffic_, std::back_inserter(frame.traffic),
                         [](const Traffic& wire) { return wire.messages > 0; });
  }
  clear();
  frame.atomics.reserve(atomics_.size());
  for (const ComponentId atomic : atomics_) {
    frame.atomics.push_back({.component = network_.name(atomic),
                             .state = stateOf(simulator, atomic),
                             .deadline = simulator.deadline(atomic)});
  }
}

} // namespace devs::gui
