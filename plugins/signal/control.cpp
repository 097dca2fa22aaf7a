#include "state_space.h"
#include "system_block.h"

#include <devs/syntax.h>

/// Blocks that are a few equations each.
namespace devs::qss {
namespace {

std::string spelt(const Value& value) { return Syntax::spellValue(value); }

/// `expression`, kept between the parameters `minimum` and `maximum`.
std::string limited(std::string expression, const Parameters& parameters) {
  requireLimitsInOrder(parameters);
  for (const auto& [function, limit] : {std::pair("max(", "minimum"), std::pair("min(", "maximum")}) {
    if (std::isfinite(parameters[limit].number())) {
      expression.insert(0, function).append(", ").append(spelt(parameters[limit])).append(")");
    }
  }
  return expression;
}

/// `Kind` has `describe`, and `equations` that read the inputs in the order of their ports.
template <class Kind> class Composed : public SystemBlock {
public:
  static void describe(Block<Composed>& block) {
    Kind::describe(block);
    block.group = controlGroup;
    describeSignalBlock(block);
    block.review = remarkOnStiffness;
    block.holdsOutputs = true;
    block.show("value", [](const Composed& self, const Resolution& resolution) {
      const std::vector<System::Variable>& variables = self.system().variables;
      return self.shown(static_cast<std::size_t>(std::ranges::find(variables, PortIndex{0}, &System::Variable::output) -
                                                 variables.begin()),
                        resolution);
    });
  }
  static Ports ports(const Parameters& parameters) {
    requireFinite(parameters, {"minimum", "maximum"});
    const std::string equations = Kind::equations(parameters);
    try {
      return System(equations).ports;
    } catch (const std::invalid_argument&) {
      throw ParameterError(parameters.specs().front().name,
                           "gives numbers that are too large, with the other parameters");
    }
  }
  explicit Composed(const Setup& setup) : SystemBlock(equationsFor(setup), setup) {}

private:
  static std::string equationsFor(const Setup& setup) {
    if constexpr (requires { Kind::equations(setup.parameters, 1.0); }) {
      // A period is a whole number of ticks, as that of a sampled block is.
      return Kind::equations(setup.parameters, setup.environment.resolution().units(positiveTicks(setup, "period")));
    } else {
      return Kind::equations(setup.parameters);
    }
  }
};

struct Limiter {
  static void describe(TypeInfo& block) {
    block.help = "Passes its input on, but no lower than the minimum and no higher than the maximum.";
    block.icon = pathIcon("M3 18h5l8-12h5");
    block.answersAtOnce = true;
    block.parameters = {realParameter("minimum", -1, "The lowest output."),
                        realParameter("maximum", 1, "The highest output.")};
  }
  static std::string equations(const Parameters& parameters) { return "out = " + limited("in", parameters); }
};

struct DeadZone {
  static void describe(TypeInfo& block) {
    block.help =
        "Sends 0 while its input is between the minimum and the maximum, and otherwise how far beyond them that is.";
    block.icon = pathIcon("M3 20l5-8h8l5-8");
    block.answersAtOnce = true;
    block.parameters = {realParameter("minimum", -1, "Where the zone begins."),
                        realParameter("maximum", 1, "Where it ends.")};
  }
  static std::string equations(const Parameters& parameters) {
    return "out = in - " + limited("in", parameters) + "\noutput out";
  }
};

std::string risingPoints(const StateSpace::Row& points, const std::string& parameter) {
  if (points.empty() || std::ranges::adjacent_find(points, std::greater_equal()) != points.end()) {
    throw ParameterError(parameter, "needs points that rise from each to the next");
  }
  return spelt(Value::list({points.begin(), points.end()}));
}

struct Lookup {
  static void describe(TypeInfo& block) {
    block.help = "A characteristic curve: straight lines between the points of a table, and level beyond its ends.";
    block.icon = pathIcon("M4 4v16h16M7 16l4-8 4 4 5-6");
    block.answersAtOnce = true;
    block.parameters = {{.name = "points",
                         .kind = ParameterKind::Table,
                         .defaultValue = Value::list({Value::list({0, 0}), Value::list({1, 1})}),
                         .help = "Inputs in rising order, with their outputs.",
                         .choices = {"in", "out"}}};
  }
  static std::string equations(const Parameters& parameters) {
    StateSpace::Row inputs;
    std::vector<Value> outputs;
    for (const StateSpace::Row& row : rowsIn(parameters["points"], "points")) {
      inputs.push_back(row.at(0));
      outputs.emplace_back(row.at(1));
    }
    return "out = lookup(in, " + risingPoints(inputs, "points") + ", " + spelt(Value::list(outputs)) + ")\noutput out";
  }
};

struct Lookup2D {
  static void describe(TypeInfo& block) {
    block.help = "A map of two inputs: bilinear between the points of a grid, and level beyond its edges.";
    block.icon = pathIcon("M4 4h16v16H4zM4 10h16M4 15h16M10 4v16M15 4v16");
    block.answersAtOnce = true;
    const Value unit = Value::list({0, 1});
    block.parameters = {{.name = "x_points",
                         .kind = ParameterKind::List,
                         .defaultValue = unit,
                         .help = "Values of x, in rising order."},
                        {.name = "y_points",
                         .kind = ParameterKind::List,
                         .defaultValue = unit,
                         .help = "Values of y, in rising order."},
                        {.name = "values",
                         .kind = ParameterKind::List,
                         .defaultValue = Value::list({Value::list({0, 0}), unit}),
                         .help = "A row for each x, with an output for each y."}};
  }
  static std::string equations(const Parameters& parameters) {
    const StateSpace::Row xs = numbersIn(parameters["x_points"], "x_points");
    const StateSpace::Row ys = numbersIn(parameters["y_points"], "y_points");
    std::vector<Value> rows;
    for (const StateSpace::Row& row : rowsIn(parameters["values"], "values")) {
      rows.insert(rows.end(), row.size() == ys.size() ? 1 : 0, Value::list({row.begin(), row.end()}));
    }
    if (rows.size() != xs.size() || rows.size() != parameters["values"].items().size()) {
      throw ParameterError("values", "must have " + std::to_string(xs.size()) + " rows of " +
                                         std::to_string(ys.size()) + " numbers");
    }
    return "out = lookup(x, y, " + risingPoints(xs, "x_points") + ", " + risingPoints(ys, "y_points") + ", " +
           spelt(Value::list(rows)) + ")\noutput out";
  }
};

struct Pid {
  static void describe(TypeInfo& block) {
    block.help = "A controller, whose input is the error: kp + ki / s + kd s / (1 + filter s). At a limit, its "
                 "integral is drawn back so that it does not wind up.";
    block.icon = pathIcon("M3 19V5h2c1 6 2 8 5 8 4 0 7-3 11-7");
    block.parameters = {realParameter("kp", 1, "The proportional gain."),
                        realParameter("ki", 0, "The integral gain."),
                        realParameter("kd", 0, "The derivative gain."),
                        realParameter("filter", 0.01,
                                      "The time constant of the derivative's filter, which starts at 0.",
                                      std::numeric_limits<double>::min()),
                        realParameter("minimum", -infinity, "The lowest output."),
                        realParameter("maximum", infinity, "The highest output."),
                        realParameter("tracking", 0,
                                      "The time constant with which the integral is drawn back. With auto it is kp / "
                                      "ki or, if kp is 0, the filter's.",
                                      std::numeric_limits<double>::min())};
    block.parameters.back().defaultValue = "auto";
    Quantum::describe(block, "How far the output may be from the controller's.");
  }
  static std::string equations(const Parameters& parameters) {
    Quantum::check(parameters);
    const double kp = parameters["kp"].number();
    const double ki = parameters["ki"].number();
    std::string text = "wanted = " + spelt(kp) + " * in";
    std::string states;
    if (ki != 0) {
      const Value tracking = parameters["tracking"].isNumber()
                                 ? parameters["tracking"]
                                 : Value(kp != 0 ? std::abs(kp / ki) : parameters["filter"].number());
      text += " + integral";
      states = "integral' = " + spelt(ki) + " * in + (out - wanted) / " + spelt(tracking) + '\n';
    }
    if (parameters["kd"].number() != 0) {
      text += " + " + spelt(parameters["kd"]) + " * lagged'";
      states += "lagged' = (in - lagged) / " + spelt(parameters["filter"]) + '\n';
    }
    return states + text + "\nout = " + limited("wanted", parameters) + "\noutput out";
  }
};

struct Pwm {
  static void describe(TypeInfo& block) {
    block.help = "Pulse-width modulation. It is high while its input, a duty from 0 to 1, is above a sawtooth that "
                 "rises from 0 to 1 in each period.";
    block.icon = pathIcon("M2 18V6h2v12h4V6h4v12h3V6h6v12h1");
    block.parameters = {realParameter("period", 0.001, "Of the sawtooth.", std::numeric_limits<double>::min()),
                        realParameter("low", 0, "The level between pulses."),
                        realParameter("high", 1, "The level during a pulse.")};
  }
  static std::string equations(const Parameters& parameters, double period = 1) {
    return "out = if(in > mod(t / " + spelt(period) + ", 1), " + spelt(parameters["high"]) + ", " +
           spelt(parameters["low"]) + ')';
  }
};

std::string equationsOf(const StateSpace& system) {
  const Ports ports = system.ports();
  const auto sum = [&](const StateSpace::Row& ofStates, const StateSpace::Row& ofInputs) {
    std::string text = "0";
    for (std::size_t input = 0; input < ofInputs.size(); ++input) {
      text.append(" + ").append(spelt(ofInputs[input])).append(" * ").append(ports.inputs[input]);
    }
    for (std::size_t state = 0; state < ofStates.size(); ++state) {
      text.append(" + ").append(spelt(ofStates[state])).append(" * x").append(std::to_string(state));
    }
    return text + '\n';
  };
  std::string text;
  for (std::size_t state = 0; state < system.a.size(); ++state) {
    const std::string name = 'x' + std::to_string(state);
    text.append(name)
        .append("(0) = ")
        .append(spelt(system.initial[state]))
        .append("; ")
        .append(name)
        .append("' = ")
        .append(sum(system.a[state], system.b[state]));
  }
  for (std::size_t output = 0; output < ports.outputs.size(); ++output) {
    text.append(ports.outputs[output])
        .append(" = ")
        .append(sum(system.c[output], system.d[output]))
        .append("output ")
        .append(ports.outputs[output])
        .append("\n");
  }
  return text;
}

struct ContinuousStateSpace {
  static void describe(TypeInfo& block) {
    block.help = "A linear system: x' = A x + B u, and y = C x + D u.";
    block.icon = pathIcon("M7 4H4v16h3M17 4h3v16h-3M9 9h1M14 9h1M9 15h1M14 15h1");
    StateSpace::describeMatrices(block);
    Quantum::describe(block, "How far an output may be from the system's.");
  }
  static std::string equations(const Parameters& parameters) {
    Quantum::check(parameters);
    return equationsOf(StateSpace::of(parameters));
  }
};

struct TransferFunction : ContinuousStateSpace {
  static void describe(TypeInfo& block) {
    block.help = "A ratio of two polynomials in s. It starts at rest.";
    block.icon = pathIcon("M4 11h16M12 3v5M14.5 14.5c-4-1.5-6 1.5-2.5 2.5s1.5 4-2.5 2.5");
    StateSpace::describeRatio(block, "s");
    Quantum::describe(block, "How far the output may be from the system's.");
  }
};

} // namespace

void addControl(Plugin& plugin) {
  plugin.add<Composed<Pid>>("PID");
  plugin.add<Composed<TransferFunction>>("TransferFunction");
  plugin.add<Composed<ContinuousStateSpace>>("StateSpace");
  plugin.add<Composed<Limiter>>("Limiter");
  plugin.add<Composed<DeadZone>>("DeadZone");
  plugin.add<Composed<Lookup>>("Lookup");
  plugin.add<Composed<Lookup2D>>("Lookup2D");
  plugin.add<Composed<Pwm>>("PWM");
}

} // namespace devs::qss
