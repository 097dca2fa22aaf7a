#include "session/level_watch.h"

#include <algorithm>
#include <set>

namespace devs {
namespace {

constexpr std::size_t mostAnimatedRounds = 40;
constexpr std::size_t mostAnimatedMessages = 2000;
constexpr double glanceSeconds = 0.03;

} // namespace

bool isCurve(const Simulator& simulator, ComponentId atomic, const Value& variable) {
  return simulator.network().type(atomic)->info().holdsOutputs && !signalCoefficients(variable).empty();
}

std::vector<Field> stateOf(const Simulator& simulator, ComponentId atomic, Ticks time) {
  std::vector<Variable> variables;
  simulator.readState(atomic, variables, Detail::ForTheEye);
  std::vector<Field> state;
  state.reserve(variables.size());
  for (Variable& variable : variables) {
    if (isCurve(simulator, atomic, variable.value)) {
      const double elapsed = simulator.network().resolution().units(time - simulator.clockStart(atomic));
      variable.value = levelOf(variable.value, elapsed).value_or(0);
    }
    state.push_back({.name = std::string(variable.name), .value = std::move(variable.value)});
  }
  return state;
}

LevelWatch::LevelWatch(const Network& network, std::string path) : network_(network), path_(std::move(path)) {
  const auto level = network.find(path_);
  if (!level || network.type(*level) != nullptr) {
    openAtomic_ = level;
    return;
  }
  level_ = level;
  addSources(*level, Side::Input);
  for (const ComponentId child : network.children(*level)) {
    if (cardOf(child) != child) {
      continue;
    }
    addSources(child, Side::Output);
    if (const Array* array = network.arrayOf(child); array == nullptr && network.type(child) != nullptr) {
      atomics_.push_back(child);
    } else if (array != nullptr && array->isPopulation) {
      prototypes_.push_back(child);
    }
  }
}

ComponentId LevelWatch::cardOf(ComponentId child) const {
  const Array* array = network_.arrayOf(child);
  if (array == nullptr) {
    return child;
  }
  // A fixed array in a population's member has its parts in the same order as the prototype's.
  return array->isPopulation ? array->members.front() : child - (network_.original(child) - array->members.front());
}

std::string LevelWatch::nameOf(ComponentId card) const {
  const Array* array = network_.arrayOf(card);
  return array != nullptr ? array->name : network_.name(card);
}

void LevelWatch::addSources(ComponentId component, Side side) {
  constexpr std::size_t mostMembersFollowed = 1000;
  const Ports& ports = network_.ports(component);
  const auto& names = side == Side::Input ? ports.inputs : ports.outputs;
  const Array* array = component != level_ ? network_.arrayOf(component) : nullptr;
  const std::span<const ComponentId> members =
      array != nullptr ? array->members : std::span<const ComponentId>(&component, 1);
  for (PortIndex port = 0; port < names.size(); ++port) {
    if (network_.type(component) != nullptr || network_.canChange()) {
      taps_[{component, side, port}].push_back({.source = traffic_.size(), .routes = 1});
    } else {
      for (const ComponentId member : members.first(std::min(members.size(), mostMembersFollowed))) {
        for (const auto& [start, routes] : network_.upstreamOf({member, side, port})) {
          taps_[start].push_back({.source = traffic_.size(), .routes = routes});
        }
      }
    }
    traffic_.push_back(
        {.from = {.component = component == level_ ? "" : nameOf(component), .port = names[port]}, .messages = 0});
  }
}

void LevelWatch::addMessage(Endpoint port, const Value& value, RoundView* view) {
  const bool isOfCard = network_.canChange() || network_.type(port.component) != nullptr;
  if (isOfCard && port.component != level_ && network_.parent(port.component) == level_) {
    port.component = cardOf(port.component);
  }
  const auto taps = taps_.find(port);
  for (const Tap& tap : taps != taps_.end() ? taps->second : std::span<const Tap>()) {
    traffic_[tap.source].messages += tap.routes;
    if (view != nullptr && view->messages.size() < mostAnimatedMessages) {
      view->messages.push_back({.from = traffic_[tap.source].from, .value = value});
    }
  }
}

void LevelWatch::onRound(const Simulator& /*simulator*/, const Round& round) {
  const bool animated = ++roundsSeen_ <= mostAnimatedRounds;
  RoundView view{.moment = round.moment};
  for (const Round::Sent& sent : network_.canChange() ? std::span<const Round::Sent>() : round.sent) {
    addMessage(sent.from, *sent.value, animated ? &view : nullptr);
  }
  for (const auto& [port, message] : round.passed) {
    addMessage(port, *round.sent[message].value, animated ? &view : nullptr);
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
    if (child != rootComponent && listed.insert(cardOf(child)).second) {
      view.transitions.push_back({.component = nameOf(child), .kind = transition.kind});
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
  for (const ComponentId prototype : prototypes_) {
    frame.populations[nameOf(prototype)] = simulator.membersLike(prototype).size();
  }
  if (openAtomic_ && simulator.exists(*openAtomic_)) {
    frame.atomics = {{network_.name(*openAtomic_), stateOf(simulator, *openAtomic_, frame.shownTime()),
                      simulator.deadline(*openAtomic_)}};
    frame.contents = simulator.contents(*openAtomic_);
  }
  frame.atomics.reserve(atomics_.size());
  for (const ComponentId atomic : atomics_) {
    frame.atomics.push_back({.component = network_.name(atomic),
                             .state = stateOf(simulator, atomic, frame.shownTime()),
                             .deadline = simulator.deadline(atomic)});
  }
}

} // namespace devs
