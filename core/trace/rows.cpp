#include "trace/rows.h"

#include <algorithm>
#include <array>

namespace devs::trace {
namespace {

Event eventOf(TransitionKind kind) {
  constexpr std::array events{Event::Internal, Event::External, Event::Confluent};
  return events.at(static_cast<std::size_t>(kind));
}

} // namespace

std::string_view eventName(Event event) {
  constexpr std::array<std::string_view, 8> names{"output",    "input", "internal", "external",
                                                  "confluent", "state", "added",    "removed"};
  return names.at(static_cast<std::size_t>(event));
}

void RowObserver::attach(Simulator& simulator) {
  states_.assign(simulator.network().componentCount(), {});
  memberStates_.clear();
  for (const ComponentId id : simulator.atomics()) {
    if (simulator.now().round == 0) {
      compareState(simulator, id);
    } else {
      simulator.readState(id, lastState(id), detail_);
    }
  }
  simulator.observe(*this);
}

void RowObserver::onRound(const Simulator& simulator, const Round& round) {
  const Network& network = simulator.network();
  const auto portRow = [&](Endpoint port, const Value& value) {
    const Event event = port.side == Side::Output ? Event::Output : Event::Input;
    if (!network.isLink(port)) {
      sink_({round.moment, port.component, event, network.portName(port), value});
    }
  };
  for (const Round::Sent& sent : round.sent) {
    // A value injected straight into an atomic gets its one row below, as that atomic's input.
    if (sent.from.side == Side::Output || network.type(sent.from.component) == nullptr) {
      portRow(sent.from, *sent.value);
    }
  }
  for (const Round::Received& received : round.received) {
    portRow(received.to, *round.sent[received.message].value);
  }
  for (const Round::Transition& transition : round.transitions) {
    sink_({round.moment, transition.atomic, eventOf(transition.kind), {}, Value()});
    compareState(simulator, transition.atomic);
  }
  for (const Round::Received& received : round.received) {
    if (received.to.side == Side::Parameter) {
      compareState(simulator, received.to.component);
    }
  }
  for (const ComponentId atomic : round.added) {
    sink_({round.moment, atomic, Event::Added, {}, Value()});
    compareState(simulator, atomic);
  }
  for (const ComponentId atomic : round.removed) {
    sink_({round.moment, atomic, Event::Removed, {}, Value()});
    memberStates_.erase(atomic);
  }
}

void RowObserver::compareState(const Simulator& simulator, ComponentId atomic) {
  std::vector<Variable>& before = lastState(atomic);
  simulator.readState(atomic, current_, detail_);
  const auto row = [&](std::string_view name, const Value& value) {
    sink_({simulator.now(), atomic, Event::State, name, value});
  };

  if (std::ranges::equal(before, current_, {}, &Variable::name, &Variable::name)) {
    for (std::size_t index = 0; index < before.size(); ++index) {
      if (before[index].value != current_[index].value) {
        row(current_[index].name, current_[index].value);
        before[index].value = std::move(current_[index].value);
      }
    }
    return;
  }

  std::ranges::sort(before, {}, &Variable::name);
  std::vector<bool> kept(before.size());
  for (const Variable& variable : current_) {
    const auto old = std::ranges::lower_bound(before, variable.name, {}, &Variable::name);
    const bool existed = old != before.end() && old->name == variable.name;
    if (existed) {
      kept[static_cast<std::size_t>(old - before.begin())] = true;
    }
    if (!existed || old->value != variable.value) {
      row(variable.name, variable.value);
    }
  }
  for (std::size_t index = 0; index < before.size(); ++index) {
    if (!kept[index]) {
      row(before[index].name, Value());
    }
  }
  before = current_;
}

} // namespace devs::trace
