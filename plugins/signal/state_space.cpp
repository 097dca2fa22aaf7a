#include "state_space.h"

#include "blocks.h"

namespace devs::qss {
namespace {

constexpr std::size_t mostLinearStates = 200;

ParameterSpec listParameter(std::string name, Value defaultValue, std::string help) {
  return {.name = std::move(name),
          .kind = ParameterKind::List,
          .defaultValue = std::move(defaultValue),
          .help = std::move(help)};
}

void requireShape(const StateSpace::Matrix& matrix, std::size_t rows, std::size_t columns,
                  const std::string& parameter) {
  if (matrix.size() != rows ||
      std::ranges::any_of(matrix, [&](const StateSpace::Row& row) { return row.size() != columns; })) {
    throw ParameterError(parameter,
                         "must have " + std::to_string(rows) + " rows of " + std::to_string(columns) + " numbers");
  }
}

/// In the observable canonical form, whose first state is the output.
StateSpace ofRatio(const Parameters& parameters) {
  StateSpace::Row numerator = numbersIn(parameters["numerator"], "numerator");
  StateSpace::Row denominator = numbersIn(parameters["denominator"], "denominator");
  for (StateSpace::Row* terms : {&numerator, &denominator}) {
    terms->erase(terms->begin(), std::ranges::find_if(*terms, [](double term) { return term != 0; }));
  }
  if (denominator.empty() || denominator.size() < numerator.size() || denominator.size() > mostLinearStates) {
    throw ParameterError("denominator", "must not be 0, and needs a degree from that of the numerator up to 199");
  }
  numerator.insert(numerator.begin(), denominator.size() - numerator.size(), 0);
  const std::size_t order = denominator.size() - 1;
  const double direct = numerator[0] / denominator[0];
  StateSpace system{StateSpace::Matrix(order, StateSpace::Row(order)),
                    {},
                    {StateSpace::Row(order)},
                    {{direct}},
                    StateSpace::Row(order)};
  for (std::size_t row = 0; row < order; ++row) {
    system.a[row][0] = -denominator[row + 1] / denominator[0];
    if (row + 1 < order) {
      system.a[row][row + 1] = 1;
    }
    system.b.push_back({(numerator[row + 1] - direct * denominator[row + 1]) / denominator[0]});
    system.c[0][0] = 1;
  }
  return system;
}

} // namespace

StateSpace::Row numbersIn(const Value& list, const std::string& parameter) {
  StateSpace::Row numbers;
  for (const Value& item : list.isList() ? list.items() : std::span(&list, 1)) {
    if (!item.isNumber() || !std::isfinite(item.number())) {
      throw ParameterError(parameter, "must hold finite numbers, not " + toJson(item));
    }
    numbers.push_back(item.number());
  }
  return numbers;
}

StateSpace::Matrix rowsIn(const Value& list, const std::string& parameter) {
  StateSpace::Matrix rows;
  std::ranges::transform(list.items(), std::back_inserter(rows),
                         [&](const Value& row) { return numbersIn(row, parameter); });
  return rows;
}

void StateSpace::describeMatrices(TypeInfo& block) {
  const auto single = [](double number) { return Value::list({Value::list({number})}); };
  block.parameters = {
      listParameter("A", single(-0.5), "A row for each state, such as [0, 1]."),
      listParameter("B", single(1), "A row for each state, with a number for each input."),
      listParameter("C", single(1), "A row for each output, with a number for each state."),
      listParameter("D", Value::list({}), "A row for each output, with a number for each input. If empty, zeros."),
      listParameter("initial", Value::list({}), "The states at time 0. If empty, zeros.")};
}

void StateSpace::describeRatio(TypeInfo& block, const std::string& variable) {
  const std::string help = "The coefficients, from the highest power of " + variable + " down.";
  block.parameters = {listParameter("numerator", Value::list({1}), help),
                      listParameter("denominator", Value::list({1, 0.5}), help)};
}

StateSpace StateSpace::of(const Parameters& parameters) {
  if (parameters.specs().front().name == "numerator") {
    return ofRatio(parameters);
  }
  StateSpace system{rowsIn(parameters["A"], "A"), rowsIn(parameters["B"], "B"), rowsIn(parameters["C"], "C"),
                    rowsIn(parameters["D"], "D"), numbersIn(parameters["initial"], "initial")};
  const std::size_t states = system.a.size();
  if (states == 0 || states > mostLinearStates) {
    throw ParameterError("A", "must have from 1 to " + std::to_string(mostLinearStates) + " rows");
  }
  const std::size_t inputs = system.b.empty() ? 1 : std::max<std::size_t>(system.b.front().size(), 1);
  const std::size_t outputs = std::max<std::size_t>(system.c.size(), 1);
  system.d = system.d.empty() ? Matrix(outputs, Row(inputs)) : system.d;
  system.initial = system.initial.empty() ? Row(states) : system.initial;
  requireShape(system.a, states, states, "A");
  requireShape(system.b, states, inputs, "B");
  requireShape(system.c, outputs, states, "C");
  requireShape(system.d, outputs, inputs, "D");
  if (system.initial.size() != states) {
    throw ParameterError("initial", "must have " + std::to_string(states) + " numbers");
  }
  return system;
}

Ports StateSpace::ports() const {
  const auto named = [](const std::string& stem, std::size_t count) {
    std::vector<std::string> names(count, stem);
    for (std::size_t index = 0; count > 1 && index < count; ++index) {
      names[index] += std::to_string(index + 1);
    }
    return names;
  };
  return {named("in", d.front().size()), named("out", d.size())};
}

} // namespace devs::qss
