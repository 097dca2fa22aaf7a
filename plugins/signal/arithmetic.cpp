#include "nonlinear.h"

namespace devs::qss {

namespace {

constexpr std::size_t mostInputs = 1000;
constexpr const char* formulaQuantumHelp = "How far the output may drift from the true result before it is sent again.";

template <class T> void describeStatic(Block<T>& block, std::string_view icon, std::string help) {
  block.help = std::move(help);
  block.icon = pathIcon(icon);
  block.answersAtOnce = true;
  describeSender(block);
}

/// Sends the sum of its inputs, each multiplied by its weight.
class WeightedSum : public Sender {
public:
  static constexpr bool inlinesAll = true;

  void internal(Context& context) { answer<mostTermsOnAWire>(context); }
  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    const bool needsAnswer = inputs_.receive(context, bag);
    forTerms(inputs_.mostTerms(), [&]<std::size_t Terms> {
      if (needsAnswer) {
        answer<Terms>(context);
      } else {
        keepValue<Terms>(context);
      }
    });
  }

protected:
  WeightedSum(const Setup& setup, std::span<const Value> weights)
      : Sender(setup.environment), inputs_(setup.environment, weights.size()) {
    std::ranges::transform(weights, std::back_inserter(weights_), &Value::number);
    if (maySend(inputs_, 0)) {
      waitToSettle();
    }
  }

private:
  template <std::size_t Terms> void answer(Context& context) {
    const PieceOf<Terms> first = inputs_[0].now<Terms>(context);
    auto sum = PieceOf<Terms>::generate(first.size, [&](std::size_t k) { return weights_[0] * first.c[k]; });
    for (std::size_t index = 1; index < inputs_.size(); ++index) {
      sum = addCleanly(sum, weights_[index], inputs_[index].now<Terms>(context));
    }
    send(context, sum, plan().readers.empty() ? Accuracy() : accuracyOfSum(context));
    wakeAt(never);
  }

  [[nodiscard, gnu::noinline]] Accuracy accuracyOfSum(const Environment& environment) const {
    Accuracy accuracy;
    for (std::size_t index = 0; index < weights_.size(); ++index) {
      accuracy = accuracy + weights_[index] * inputs_.accuracy(environment, index);
    }
    return accuracy;
  }

  std::vector<double> weights_;
  Inputs inputs_;
};

class Gain : public WeightedSum {
public:
  static void describe(Block<Gain>& block) {
    describeStatic(block, "M6 5v14l13-7zM2 12h4M19 12h3", "Multiplies its input by a constant.");
    block.ports = {.inputs = {"in"}, .outputs = {"out"}};
    block.parameters = {realParameter("gain", 1, "The constant.")};
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }

  explicit Gain(const Setup& setup) : WeightedSum(setup, {&setup.parameters["gain"], 1}) {}
};

class Sum : public WeightedSum {
public:
  static void describe(Block<Sum>& block) {
    describeStatic(block, "M18 8V5H6l7 7-7 7h12v-3",
                   "Adds its inputs, each multiplied by its weight. An input is 0 until its first message.");
    block.parameters = {{.name = "weights",
                         .kind = ParameterKind::List,
                         .defaultValue = Value::list({1, 1}),
                         .help = "A number for each input: [1, -1] subtracts the second from the first."}};
    block.inputMarks = signsOf;
  }
  static std::vector<std::string> signsOf(const Parameters& parameters) {
    std::vector<std::string> signs;
    for (const Value& weight : parameters["weights"].items()) {
      signs.emplace_back(weight.number() < 0 ? "−" : "+");
    }
    return signs;
  }
  static Ports ports(const Parameters& parameters) {
    const std::span<const Value> weights = parameters["weights"].items();
    const auto isWeight = [](const Value& weight) { return weight.isNumber() && std::isfinite(weight.number()); };
    if (weights.empty() || weights.size() > mostInputs || !std::ranges::all_of(weights, isWeight)) {
      throw ParameterError("weights", "must list from 1 to " + std::to_string(mostInputs) + " finite numbers, not " +
                                          toText(parameters["weights"]));
    }
    return {.inputs = numberedInputs(weights.size()), .outputs = {"out"}};
  }

  explicit Sum(const Setup& setup) : WeightedSum(setup, setup.parameters["weights"].items()) {}
};

class Product : public Nonlinear {
public:
  static constexpr bool inlinesAll = true;

  static void describe(Block<Product>& block) {
    describeStatic(block, "M12 3a9 9 0 1 0 0 18a9 9 0 1 0 0-18M8.5 8.5l7 7M15.5 8.5l-7 7",
                   "Multiplies its inputs. Each needs a wire, and is 0 until its first message.");
    block.parameters = {{.name = "inputs",
                         .kind = ParameterKind::Integer,
                         .defaultValue = 2,
                         .help = "How many inputs it has.",
                         .minimum = 2,
                         .maximum = mostFactors}};
    Quantum::describe(block, formulaQuantumHelp);
  }
  static Ports ports(const Parameters& parameters) {
    requireFinite(parameters);
    Quantum::check(parameters);
    return {.inputs = formula(parameters).variables(), .outputs = {"out"}};
  }

  explicit Product(const Setup& setup) : Nonlinear(formula(setup.parameters), setup) {}

private:
  /// With one digit, alphabetical order is numerical order.
  static constexpr int mostFactors = 9;

  static Formula formula(const Parameters& parameters) {
    std::string text;
    for (const std::string& input : numberedInputs(static_cast<std::size_t>(parameters["inputs"].integer()))) {
      text += (text.empty() ? "" : " * ") + input;
    }
    return Formula(text);
  }
};

class Function : public Nonlinear {
public:
  static void describe(Block<Function>& block) {
    describeStatic(block, "M12 5c-3-1.5-4 .5-4.5 3l-1.5 9c-.4 2-1.5 3-3 2.5M4.5 10h6M14 11l7 8M21 11l-7 8",
                   "Sends an expression of its inputs. Each name in the expression becomes an input, which needs "
                   "a wire, and is 0 until its first message.");
    std::string help =
        "Numbers, names, pi, p.name, time(), + - * / ^, comparisons (1 or 0), and, or, not, and the functions";
    for (const Operation& function : functions()) {
      help.append(" ").append(function.name);
    }
    block.parameters = {{.name = "expression",
                         .kind = ParameterKind::Text,
                         .defaultValue = "u^2",
                         .help = help + ".",
                         .meaning = Meaning::Expression}};
    Quantum::describe(block, formulaQuantumHelp);
  }
  static Ports ports(const Parameters& parameters) {
    requireFinite(parameters);
    Quantum::check(parameters);
    const Formula parsed = formula(parameters);
    const std::vector<std::string> inputs = parsed.inputs();
    if (parsed.variables().empty()) {
      throw ParameterError("expression", "names no input; a Constant sends a fixed number");
    }
    for (const ParameterSpec& spec : parameters.specs()) {
      if (std::ranges::binary_search(inputs, spec.name)) {
        throw ParameterError("expression", "cannot name an input '" + spec.name + "', which is a parameter");
      }
    }
    return {.inputs = inputs, .outputs = {"out"}};
  }

  explicit Function(const Setup& setup) : Nonlinear(formula(setup.parameters), setup) {}

private:
  static Formula formula(const Parameters& parameters) {
    try {
      return Formula(parameters["expression"].text());
    } catch (const std::invalid_argument& error) {
      throw ParameterError("expression", error.what());
    }
  }
};

} // namespace

bool hasSensitiveFormula(const Parameters& parameters) {
  return Formula(parameters["expression"].text()).isSensitive();
}

void addArithmetic(Plugin& plugin) {
  plugin.add<Gain>("Gain");
  plugin.add<Sum>("Sum");
  plugin.add<Product>("Product");
  plugin.add<Function>("Function");
}

} // namespace devs::qss
