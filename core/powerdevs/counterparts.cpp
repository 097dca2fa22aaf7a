#include "powerdevs/counterparts.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace devs::powerdevs {
namespace {

/// `parameters` are Scilab, in which $1 is the original's first setting.
struct Rule {
  std::string type;
  std::vector<std::string> inputs;
  std::vector<std::pair<std::string, QString>> parameters{};
  /// For a Function.
  QString expression{};
};

const std::map<QString, Rule> rules{
    {"constant_sci", {"Constant", {}, {{"value", "$1"}}}},
    {"step_sci", {"Step", {}, {{"before", "$1"}, {"time", "$2"}, {"after", "$3"}}}},
    {"ramp_sci", {"Table", {}, {{"points", "[[$1, 0], [$1 + $2, $3]]"}}}},
    {"pulse_sci",
     {"Pulse", {}, {{"low", "$1"}, {"high", "$1 + $2"}, {"start", "$3"}, {"width", "$4 - $3"}, {"period", "%inf"}}}},
    {"square_sci", {"Pulse", {}, {{"high", "$1"}, {"period", "1 / $2"}, {"width", "$3 / 100 / $2"}}}},
    {"triangular_sci", {"Triangle", {}, {{"low", "-$1"}, {"high", "$1"}, {"period", "1 / $2"}}}},
    {"saw_sci", {"Triangle", {}, {{"low", "-$1"}, {"high", "$1"}, {"period", "1 / $2"}, {"rising", "1"}}}},
    {"trapezoidal_sci",
     {"Table",
      {},
      {{"points", "[[0, $2], [$5, $1], [$5 + $3, $1], [$5 + $3 + $6, $2]]"}, {"period", "$3 + $4 + $5 + $6"}}}},
    {"sinegen_sci", {"Sine", {}, {{"amplitude", "$1"}, {"frequency", "$2"}, {"phase", "$3"}}}},
    {"qss_integrator", {"Integrator", {"in"}, {{"initial", "$4"}, {"quantum", "$2"}, {"relative_quantum", "$3"}}}},
    {"res_qss_integrator",
     {"Integrator", {"in", "reset"}, {{"initial", "$4"}, {"quantum", "$2"}, {"relative_quantum", "$3"}}}},
    {"pure_integrator", {"Integrator", {"in"}, {{"initial", "$1"}}}},
    {"qss_gain", {"Gain", {"in"}, {{"gain", "$1"}}}},
    {"qss_wsum", {"Sum", {}}},
    {"qss_multiplier", {"Product", {"in1", "in2"}}},
    {"qss_multiplier_step", {"Product", {"in1", "in2"}}},
    {"qss_nlfunction", {"Function", {}}},
    {"qss_nlfunction_step", {"Function", {}}},
    {"inverse_function", {"Function", {"u"}, {}, "1 / u"}},
    {"xpower2", {"Function", {"u"}, {}, "u^2"}},
    {"xpowern", {"Function", {"u"}, {}, "u^$1"}},
    {"sin_function", {"Function", {"u"}, {}, "sin(u)"}},
    {"sin_function_step", {"Function", {"u"}, {}, "sin(u)"}},
    {"qss_saturation", {"Limiter", {"in"}, {{"minimum", "$1"}, {"maximum", "$2"}}}},
    {"qss_switch", {"Switch", {"above", "control", "below"}, {{"threshold", "$1"}}}},
    {"compare", {"Comparator", {"in", "reference"}, {{"low", "$1"}, {"high", "$2"}}}},
    {"hysteretic", {"Hysteresis", {"in"}, {{"lower", "$1"}, {"upper", "$2"}, {"low", "$3"}, {"high", "$4"}}}},
    {"qss_quantizer", {"Quantizer", {"in"}, {{"step", "$1"}}}},
    {"cross_detect", {"Equations", {"u"}}},
    {"samplehold", {"SampleHold", {"in"}, {{"period", "$1"}, {"start", "$2"}}}},
    {"command_sampler", {"SampleHold", {"in", "trigger"}}},
    {"qoperator_sci", {"UnitDelay", {"in"}, {{"initial", "$1"}, {"period", "$2"}}}},
    {"qss_delay", {"Delay", {"in"}, {{"delay", "$1"}}}},
    {"dqssv2o3", {"VariableDelay", {"delay", "in"}}}};

class Conversion {
public:
  Conversion(const std::vector<Setting>& settings, Scilab& scilab) : settings_(settings), scilab_(scilab) {}

  Counterpart apply(const QString& kind, const Rule& rule, int inputCount) {
    block_ = {.type = "signal." + rule.type, .inputs = rule.inputs};
    for (const auto& [name, pattern] : rule.parameters) {
      add(name, value(pattern));
    }
    if (rule.type == "Function") {
      describeFunction(rule, inputCount);
    } else if (rule.type == "Sum") {
      describeSum(inputCount);
    } else if (kind.endsWith("qss_integrator")) {
      chooseMethod();
    } else if (rule.type == "VariableDelay") {
      describeHistory();
    } else {
      finishOthers(kind, rule);
    }
    if (rule.type == "Function" || rule.type == "Product") {
      add("quantum", 1e-6);
      add("relative_quantum", 1e-4);
    }
    return block_;
  }

private:
  [[nodiscard]] const Setting& setting(std::size_t number) const {
    if (number > settings_.size()) {
      throw std::invalid_argument("has too few parameters");
    }
    return settings_[number - 1];
  }
  void add(const std::string& name, const Value& given) { block_.parameters.push_back({name, given}); }

  /// Hands `pattern` to `use`, with the settings filled in.
  template <class Use> auto withSettings(const QString& pattern, const Use& use) const {
    QStringList pieces = pattern.split('$');
    QStringList read;
    for (QString& piece : std::span(pieces).subspan(1)) {
      const Setting& named = setting(piece.front().digitValue());
      piece.replace(0, 1, '(' + named.text + ')');
      read << named.name + " = " + named.text;
    }
    try {
      return use(pieces.join(""));
    } catch (const std::invalid_argument&) {
      read.removeDuplicates();
      throw std::invalid_argument("has Scilab that is not understood in " + read.join(", ").toStdString());
    }
  }
  Value value(const QString& pattern) {
    return withSettings(pattern, [this](const QString& text) { return scilab_.value(text); });
  }
  std::string formula(const QString& pattern) {
    return withSettings(pattern, [this](const QString& text) { return scilab_.formula(text); });
  }

  /// Cut towards 0.
  std::string wholePower() {
    if (const Value power = value("$1"); power.isNumber()) {
      return '(' + toText(std::trunc(power.number())) + ')';
    }
    return "(sign(" + formula("$1") + ") * floor(" + formula("abs$1") + "))";
  }
  void describeFunction(const Rule& rule, int inputCount) {
    if (!rule.expression.isEmpty()) {
      const bool hasPower = rule.expression.contains('$');
      add("expression", hasPower ? "u^" + wholePower() : rule.expression.toStdString());
      return;
    }
    static const QRegularExpression naturalLogarithm(R"(\bln\b)");
    QString text = setting(1).text;
    static const QRegularExpression tower(R"(\^\s*-?(?:[\w.]|(\((?:[^()]|(?1))*\)))+\s*\^)");
    if (text.contains(tower)) {
      throw std::invalid_argument("has a power of a power, which needs brackets");
    }
    text.replace(naturalLogarithm, "log");
    add("expression", text.toStdString());
    for (int input = 0; input < inputCount; ++input) {
      const QString name = 'u' + QString::number(input);
      block_.inputs.push_back(text.contains(QRegularExpression("\\b" + name + "\\b")) ? name.toStdString() : "");
    }
  }
  void describeSum(int inputCount) {
    constexpr int mostInputs = 8;
    QStringList weights;
    for (int input = 1; input <= std::min(inputCount, mostInputs); ++input) {
      weights << '$' + QString::number(input);
      block_.inputs.push_back("in" + std::to_string(input));
    }
    add("weights", value('[' + weights.join(", ") + ']'));
  }
  void chooseMethod() {
    static const std::map<QString, std::string> same{
        {"QSS", "QSS1"}, {"QSS2", "QSS2"}, {"QSS3", "QSS3"}, {"LIQSS", "LIQSS1"}, {"LIQSS2", "LIQSS2"}};
    static const std::map<QString, std::string> nearest{
        {"QSS4", "QSS3"}, {"BQSS", "LIQSS1"}, {"CQSS", "QSS2"}, {"LIQSS3", "LIQSS2"}};
    const QString& method = setting(1).text;
    if (nearest.contains(method)) {
      block_.difference = "uses " + nearest.at(method) + " in place of " + method.toStdString();
    } else if (!same.contains(method)) {
      throw std::invalid_argument("has the unknown method " + method.toStdString());
    }
    add("method", (same.contains(method) ? same : nearest).at(method));
  }
  /// A constant, or a column of the time at which a polynomial starts and its coefficients.
  void describeHistory() {
    QString text = setting(2).text;
    QStringList terms = text.remove('[').remove(']').split(';');
    if (terms.size() == 1) {
      add("history", value("[$2]"));
      return;
    }
    const QString start = terms.takeFirst();
    if (terms.size() > 4 || text.contains(',')) {
      throw std::invalid_argument("has a history of several pieces");
    }
    for (qsizetype done = 0; done + 1 < terms.size(); ++done) {
      for (qsizetype power = terms.size() - 1; power > done; --power) {
        terms[power - 1] = QString("(%1) - (%2) * (%3)").arg(terms[power - 1], terms[power], start);
      }
    }
    add("history", scilab_.value('[' + terms.join(", ") + ']'));
  }
  void finishOthers(const QString& kind, const Rule& rule) {
    if (kind == "qss_quantizer") {
      add("rounding", setting(2).text == "Yes" ? "reached" : "down");
      block_.difference = setting(2).text == "Yes" ? "rounds up, and not down, where its input jumps down" : "";
    } else if (kind == "hysteretic") {
      const Value lower = value("$1");
      add("starts_high", lower.isNumber() ? Value(lower.number() < 0) : Value(lower.text() + " < 0"));
    } else if (kind == "cross_detect") {
      const std::string rest = formula("$1") + ": emit out = " + formula("$2");
      add("equations", Value::list({"when u > " + rest, "when u < " + rest}));
    } else if (kind == "command_sampler") {
      block_.difference = "samples once in an instant, however many commands come";
    } else if (kind == "saw_sci" && setting(3).text == "Negative") {
      std::swap(block_.parameters[0].value, block_.parameters[1].value);
    }
    const bool isStepped = std::ranges::count(settings_, "QSS", &Setting::text) > 0;
    if (rule.type == "Sine" || (rule.inputs.empty() && isStepped)) {
      block_.difference = "sends the true curve, and not pieces of it";
    }
  }

  const std::vector<Setting>& settings_;
  Scilab& scilab_;
  Counterpart block_;
};

} // namespace

Counterpart counterpartOf(const QString& kind, const std::vector<Setting>& settings, int inputCount, Scilab& scilab) {
  const auto rule = rules.find(kind);
  if (rule == rules.end()) {
    throw std::invalid_argument("has no counterpart");
  }
  return Conversion(settings, scilab).apply(kind, rule->second, inputCount);
}

} // namespace devs::powerdevs
