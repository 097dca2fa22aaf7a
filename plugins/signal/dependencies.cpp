#include "dependencies.h"

namespace devs::qss {
namespace {

// What keeping a variable up to date costs besides its expression, in operations on the tape.
constexpr double upkeepTogether = 3;
constexpr double upkeepAlone = 12;

std::vector<Node> expressionNodes(const System& system) {
  std::vector<Node> nodes;
  nodes.reserve(system.variables.size() + system.tape.branches().size());
  for (std::size_t index = 0; index < system.variables.size(); ++index) {
    nodes.push_back(index < system.states.size() ? system.states[index].slope : system.variables[index].node);
  }
  std::ranges::transform(system.tape.branches(), std::back_inserter(nodes), &Tape::Branch::argument);
  return nodes;
}

void listReaders(Dependencies& found, std::size_t stateCount) {
  found.readers.resize(stateCount);
  for (std::size_t state = 0; state < stateCount; ++state) {
    found.readers[state].states.push_back(state);
  }
  for (std::size_t index = 0; index < found.expressions.size(); ++index) {
    for (const std::size_t source : found.expressions[index].reads) {
      if (source < stateCount && source != index) {
        Dependencies::Readers& readers = found.readers[source];
        (index < stateCount ? readers.states : readers.others).push_back(index);
      }
    }
  }
}

void addUpCosts(Dependencies& found, const System& system) {
  const auto costOf = [&](std::size_t expression) {
    return upkeepAlone + static_cast<double>(found.expressions[expression].part.steps.size());
  };
  std::vector<double> withOthers;
  withOthers.reserve(system.states.size());
  for (std::size_t state = 0; state < system.states.size(); ++state) {
    withOthers.push_back(costOf(state));
    for (const std::size_t other : found.readers[state].others) {
      withOthers.back() += costOf(other);
    }
  }
  found.costs.resize(system.variables.size());
  for (std::size_t index = 0; index < system.variables.size(); ++index) {
    if (index >= system.states.size()) {
      found.costs[index] = costOf(index);
      continue;
    }
    for (const std::size_t reader : found.readers[index].states) {
      found.costs[index] += withOthers[reader];
    }
  }
}

} // namespace

std::shared_ptr<const Dependencies> Dependencies::of(const System& system) {
  constexpr double mostRepeats = 32;
  Dependencies found;
  found.wholeCost =
      static_cast<double>(system.tape.stepCount()) + upkeepTogether * static_cast<double>(system.variables.size());
  if (found.wholeCost < 4 * upkeepAlone || system.states.size() < 2) {
    return nullptr;
  }
  std::ranges::transform(system.states, std::back_inserter(found.sources), &System::State::node);
  found.sources.insert(found.sources.end(), system.inputs.begin(), system.inputs.end());
  found.sources.insert(found.sources.end(), system.time != 0 ? 1 : 0, system.time);
  std::map<Node, std::size_t> positions;
  for (const Node source : found.sources) {
    positions.emplace(source, positions.size());
  }

  double steps = 0;
  for (const Node node : expressionNodes(system)) {
    Expression& expression = found.expressions.emplace_back(Expression{node, system.tape.partFor(node)});
    steps += static_cast<double>(expression.part.steps.size() * expression.part.sources.size());
    if (steps > mostRepeats * found.wholeCost) {
      return nullptr;
    }
    for (const Node source : expression.part.sources) {
      // Any other is a branch's level.
      if (const auto position = positions.find(source); position != positions.end()) {
        expression.reads.push_back(position->second);
      }
    }
  }
  listReaders(found, system.states.size());
  addUpCosts(found, system);
  return std::make_shared<const Dependencies>(std::move(found));
}

} // namespace devs::qss
