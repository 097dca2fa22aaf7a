#include "translator.h"

#include "tape_functions.h"

#include <numbers>

namespace devs::qss {
namespace {

std::string namesOfLoop(std::span<const EquationText::Definition* const> loop) {
  std::string names;
  for (const EquationText::Definition* member : loop) {
    names += (names.empty() ? "" : ", ") + member->name;
  }
  return names;
}

} // namespace

Translator::Translator(const EquationText& text, std::map<std::string, Node> known, System& system)
    : system_(system), tape_(system.tape), nodes_(std::move(known)) {
  for (const Definition& definition : text.definitions) {
    if (nodes_.contains(definition.name)) {
      rejectLine(definition.line, "defines '" + definition.name + "', which is a state. For its first value, write " +
                                      definition.name + "(0) = …");
    }
    if (const auto [other, isNew] = definitions_.try_emplace(definition.name, &definition); !isNew) {
      rejectLine(definition.line,
                 "defines '" + definition.name + "' again, after line " + std::to_string(other->second->line));
    }
  }
}

Node Translator::timeNode() {
  system_.time =
      system_.time != 0 ? system_.time : tape_.given({.isConstant = false, .isStepwise = false, .drifts = true});
  return system_.time;
}

Node Translator::nodeOf(const std::string& name, int line) {
  if (const auto definition = definitions_.find(name); definition != definitions_.end() && !nodes_.contains(name)) {
    define(*definition->second);
  }
  if (const auto found = nodes_.find(name); found != nodes_.end()) {
    return found->second;
  }
  if (name == "pi" || name == "t") {
    return name == "t" ? timeNode() : tape_.constant(std::numbers::pi);
  }
  if (name.ends_with('\'')) {
    rejectLine(line, "reads " + name + ", which no line defines");
  }
  const Node input =
      tape_.given({.isConstant = false, .isStepwise = false, .inputs = Tape::bitOf(system_.inputs.size())});
  system_.inputs.push_back(input);
  system_.ports.inputs.push_back(name);
  nodes_[name] = input;
  return input;
}

std::size_t Translator::define(const Definition& definition) {
  const std::size_t place = trail_.size();
  trail_.push_back(&definition);
  std::vector<const Definition*> read;
  definition.value.forEach([&](const Syntax& node) {
    if (node.kind == Syntax::Kind::Name && definitions_.contains(node.name)) {
      read.push_back(definitions_[node.name]);
    }
  });
  std::size_t earliest = trail_.size();
  for (const Definition* other : read) {
    const auto onTrail = static_cast<std::size_t>(std::ranges::find(trail_, other) - trail_.begin());
    if (!nodes_.contains(other->name)) {
      earliest = std::min(earliest, onTrail < trail_.size() ? onTrail : define(*other));
    }
  }
  if (earliest < place) {
    return earliest;
  }
  const std::vector<const Definition*> loop(trail_.begin() + static_cast<std::ptrdiff_t>(place), trail_.end());
  trail_.resize(place);
  if (earliest == place) {
    solveLoop(loop);
  } else {
    const Node node = translate(definition.value, definition.line);
    nodes_[definition.name] = node;
  }
  return std::numeric_limits<std::size_t>::max();
}

Translator::LinearForm Translator::linearForm(const Syntax& expression, std::span<const Definition* const> loop,
                                              int line) {
  const auto placeOf = [&](const Syntax& node) {
    return node.kind == Syntax::Kind::Name
               ? static_cast<std::size_t>(std::ranges::find(loop, node.name, &Definition::name) - loop.begin())
               : loop.size();
  };
  const auto isKnown = [&](const Syntax& part) {
    bool known = true;
    part.forEach([&](const Syntax& node) { known = known && placeOf(node) == loop.size(); });
    return known;
  };
  LinearForm form(loop.size() + 1);
  if (isKnown(expression) || expression.kind == Syntax::Kind::Name) {
    form[placeOf(expression)] = isKnown(expression) ? translate(expression, line) : tape_.constant(1);
    return form;
  }
  const std::string& name = expression.name;
  const std::vector<Syntax>& parts = expression.operands;
  const bool isSum = name == "+" || name == "-";
  const bool isChoice = name == "if" && parts.size() == 3 && isKnown(parts[0]);
  if (!isSum && !isChoice && !(name == "*" && isKnown(parts[0])) &&
      !((name == "*" || name == "/") && isKnown(parts[1]))) {
    rejectLine(line, "is in the algebraic loop " + namesOfLoop(loop) +
                         ", which is not linear. Solve it by hand, or make one of them a state");
  }
  std::vector<LinearForm> forms;
  std::ranges::transform(parts, std::back_inserter(forms),
                         [&](const Syntax& part) { return linearForm(part, loop, line); });
  for (std::size_t index = 0; index < form.size(); ++index) {
    std::vector<Node> arguments;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const bool isFactor = isChoice ? part == 0 : !isSum && isKnown(parts[part]);
      arguments.push_back(isFactor ? forms[part].back() : forms[part][index]);
    }
    form[index] = name == "/" && arguments[0] == 0 ? 0 : recordCall(tape_, name, arguments);
  }
  return form;
}

void Translator::raiseLargest(std::span<LinearForm> rows, std::size_t column) {
  LinearForm& first = rows.front();
  for (LinearForm& other : rows.subspan(1)) {
    if (other[column] == 0) {
      continue;
    }
    const Node swaps = recordCall(
        tape_, ">",
        std::array{tape_.multiply(other[column], other[column]), tape_.multiply(first[column], first[column])});
    for (std::size_t index = column; index < first.size(); ++index) {
      const Node raised = tape_.select(swaps, other[index], first[index]);
      other[index] = tape_.select(swaps, first[index], other[index]);
      first[index] = raised;
    }
  }
}

/// Gauss and Jordan's elimination, written onto the tape. The largest constant is the pivot, or else whichever is
/// largest at the time.
void Translator::solveLoop(std::span<const Definition* const> loop) {
  constexpr std::size_t largestLoop = 50;
  constexpr double rounding = 1e-13;
  if (loop.size() > largestLoop) {
    rejectLine(loop.front()->line,
               "is in an algebraic loop of more than " + std::to_string(largestLoop) + " equations");
  }
  std::vector<LinearForm> rows;
  for (const Definition* member : loop) {
    LinearForm row = linearForm(member->value, loop, member->line);
    row[rows.size()] = tape_.subtract(row[rows.size()], tape_.constant(member->isImplicit ? 0 : 1));
    rows.push_back(std::move(row));
  }
  const auto lessenedBy = [&](Node from, Node amount) {
    const Node rest = tape_.subtract(from, amount);
    const bool cancels = tape_.traits(rest).isConstant &&
                         std::abs(tape_.constantValue(rest)) < rounding * std::abs(tape_.constantValue(from));
    return cancels ? 0 : rest;
  };
  for (std::size_t column = 0; column < loop.size(); ++column) {
    const auto worth = [&](const LinearForm& row) {
      return tape_.traits(row[column]).isConstant ? std::abs(tape_.constantValue(row[column]))
                                                  : std::numeric_limits<double>::min();
    };
    std::swap(rows[column], *std::ranges::max_element(std::span(rows).subspan(column), {}, worth));
    if (!tape_.traits(rows[column][column]).isConstant) {
      raiseLargest(std::span(rows).subspan(column), column);
    }
    const LinearForm pivot = rows[column];
    if (pivot[column] == 0) {
      rejectLine(loop[column]->line,
                 "is in the algebraic loop " + namesOfLoop(loop) + ", which has no single solution");
    }
    for (LinearForm& row : rows) {
      const Node factor = &row == &rows[column] || row[column] == 0 ? 0 : tape_.divide(row[column], pivot[column]);
      for (std::size_t index = column + 1; index < row.size(); ++index) {
        row[index] = lessenedBy(row[index], tape_.multiply(factor, pivot[index]));
      }
    }
  }
  for (std::size_t index = 0; index < loop.size(); ++index) {
    nodes_[loop[index]->name] = tape_.divide(tape_.subtract(0, rows[index].back()), rows[index][index]);
  }
}

std::vector<double> Translator::numbersOf(const Syntax& list, int line) {
  std::vector<double> numbers;
  for (const Syntax& item : list.operands) {
    const Node node = translate(item, line);
    if (list.kind != Syntax::Kind::List || !tape_.traits(node).isConstant) {
      throw std::invalid_argument("needs lists of constants, as in lookup(x, [0, 1], [5, 7])");
    }
    numbers.push_back(tape_.constantValue(node));
  }
  return numbers;
}

Node Translator::translateLookup(std::span<const Syntax> arguments, int line) {
  if (arguments.size() == 3) {
    return recordLookup(tape_, translate(arguments[0], line), numbersOf(arguments[1], line),
                        numbersOf(arguments[2], line));
  }
  if (arguments.size() != 5) {
    throw std::invalid_argument("needs lookup(x, xs, values) or lookup(x, y, xs, ys, rows)");
  }
  const Node x = translate(arguments[0], line);
  const Node y = translate(arguments[1], line);
  std::vector<std::vector<double>> rows;
  std::ranges::transform(arguments[4].operands, std::back_inserter(rows),
                         [&](const Syntax& row) { return numbersOf(row, line); });
  return recordLookup(tape_, x, y, numbersOf(arguments[2], line), numbersOf(arguments[3], line), rows);
}

Node Translator::translateCall(const Syntax& call, int line) {
  if (call.name == "time" && call.operands.empty()) {
    return timeNode();
  }
  if (call.name == "lookup") {
    return translateLookup(call.operands, line);
  }
  std::vector<Node> arguments;
  std::ranges::transform(call.operands, std::back_inserter(arguments),
                         [&](const Syntax& operand) { return translate(operand, line); });
  if (call.name == "==" && std::ranges::any_of(arguments, [&](Node node) { return tape_.traits(node).drifts; })) {
    throw std::invalid_argument("tests with == what only passes through a value. Write < or >");
  }
  return recordCall(tape_, call.name, arguments);
}

Node Translator::translate(const Syntax& expression, int line) {
  try {
    switch (expression.kind) {
    case Syntax::Kind::Name:
      return nodeOf(expression.name, line);
    case Syntax::Kind::Call:
      return translateCall(expression, line);
    case Syntax::Kind::Parameter:
      // Only a check meets one, and any ordinary number serves it.
      return tape_.constant(std::numbers::egamma);
    case Syntax::Kind::Time:
      throw std::invalid_argument("needs '*' within '" + expression.name + "', or a plain number for a time");
    default:
      return expression.value.isNumber() ? tape_.constant(expression.value.number())
                                         : throw std::invalid_argument("has a text or a list, where it needs a number");
    }
  } catch (const LineError&) {
    throw;
  } catch (const std::invalid_argument& error) {
    rejectLine(line, error.what());
  }
}

} // namespace devs::qss
