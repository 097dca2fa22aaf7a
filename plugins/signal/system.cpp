#include "system.h"

#include "tape_functions.h"
#include "translator.h"

namespace devs::qss {
namespace {

using EquationLine = EquationText::Definition;

class SystemBuilder {
public:
  SystemBuilder(std::string_view written, System& system)
      : text_(written), system_(system), translator_(text_, declareStates(), system) {}

  void run() {
    for (std::size_t index = 0; index < system_.states.size(); ++index) {
      const System::Variable& state = system_.variables[index];
      system_.states[index].slope =
          system_.tape.traits(state.node).drifts ? translator_.nodeOf(state.name + '\'', state.line) : 0;
    }
    setInitialValues();
    for (const EquationLine& definition : text_.definitions) {
      const Node node = translator_.nodeOf(definition.name, definition.line);
      if (system_.tape.traits(node).isConstant && !std::isfinite(system_.tape.constantValue(node))) {
        rejectLine(definition.line, "gives no finite number");
      }
      const bool isAskedFor = std::ranges::count(text_.outputs, definition.name, &EquationLine::name) > 0;
      if (isAskedFor || (!system_.tape.traits(node).isConstant && !definition.name.ends_with('\''))) {
        system_.variables.push_back({definition.name, node, definition.line});
      }
    }
    chooseOutputs();
    std::ranges::for_each(text_.whens, [this](const EquationText::When& when) { addEvent(when); });
  }

private:
  [[nodiscard]] std::size_t placeOf(const std::string& name) const {
    return static_cast<std::size_t>(std::ranges::find(system_.variables, name, &System::Variable::name) -
                                    system_.variables.begin());
  }

  std::map<std::string, Node> declareStates() {
    std::map<std::string, Node> nodes;
    const auto declare = [&](const std::string& name, int line, bool drifts) {
      if (!nodes.contains(name)) {
        nodes[name] = system_.tape.given({.isConstant = false, .isStepwise = !drifts, .drifts = drifts});
        system_.states.push_back({nodes[name], 0, 0});
        system_.variables.push_back({name, nodes[name], line});
      }
    };
    for (const EquationLine& definition : text_.definitions) {
      for (std::size_t length = definition.name.find('\''); length < definition.name.size(); ++length) {
        declare(definition.name.substr(0, length), definition.line, true);
      }
    }
    for (const EquationLine& initial : text_.initials) {
      const auto resetsIt = [&](const EquationText::When& when) {
        return std::ranges::count(when.resets, initial.name, &EquationLine::name) > 0;
      };
      if (!nodes.contains(initial.name) && std::ranges::none_of(text_.whens, resetsIt)) {
        rejectLine(initial.line,
                   "gives a first value to '" + initial.name + "', which has no derivative, and which no 'when' sets");
      }
      declare(initial.name, initial.line, false);
    }
    return nodes;
  }

  void setInitialValues() {
    for (const EquationLine& initial : text_.initials) {
      if (&*std::ranges::find(text_.initials, initial.name, &EquationLine::name) != &initial) {
        rejectLine(initial.line, "gives '" + initial.name + "' a second first value");
      }
      const Node node = translator_.translate(initial.value, initial.line);
      if (!system_.tape.traits(node).isConstant || !std::isfinite(system_.tape.constantValue(node))) {
        rejectLine(initial.line, "needs a first value made of numbers and parameters");
      }
      system_.states[placeOf(initial.name)].initial = system_.tape.constantValue(node);
    }
  }

  void chooseOutputs() {
    const auto give = [this](System::Variable& variable) {
      if (!variable.output) {
        variable.output = static_cast<PortIndex>(system_.ports.outputs.size());
        system_.ports.outputs.push_back(variable.name);
      }
    };
    for (const EquationLine& output : text_.outputs) {
      if (placeOf(output.name) == system_.variables.size()) {
        rejectLine(output.line, "names '" + output.name + "', which no line defines");
      }
      give(system_.variables[placeOf(output.name)]);
    }
    if (text_.outputs.empty()) {
      std::ranges::for_each(system_.variables, give);
    }
  }

  void addEvent(const EquationText::When& when) {
    System::Event event{recordTruth(system_.tape, translator_.translate(when.condition, when.line)), when.line};
    for (const EquationLine& reset : when.resets) {
      if (placeOf(reset.name) >= system_.states.size()) {
        rejectLine(when.line, "sets '" + reset.name + "', which is no state. Give it a first value, as in " +
                                  reset.name + "(0) = 0");
      }
      event.resets.emplace_back(placeOf(reset.name), translator_.translate(reset.value, when.line));
    }
    std::vector<std::string>& outputs = system_.ports.outputs;
    for (const EquationLine& emission : when.emissions) {
      if (placeOf(emission.name) < system_.variables.size()) {
        rejectLine(when.line,
                   "emits on '" + emission.name + "', which is a variable. Write emit hit = " + emission.name);
      }
      const auto port = static_cast<PortIndex>(std::ranges::find(outputs, emission.name) - outputs.begin());
      outputs.insert(outputs.end(), port == outputs.size() ? 1 : 0, emission.name);
      event.emissions.emplace_back(port, translator_.translate(emission.value, when.line));
    }
    system_.events.push_back(std::move(event));
  }

  EquationText text_;
  System& system_;
  Translator translator_;
};

} // namespace

System::System(std::string_view text) { SystemBuilder(text, *this).run(); }

} // namespace devs::qss
