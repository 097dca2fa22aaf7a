#include "signal/parts.h"

#include <QTest>

#include <cmath>
#include <functional>

using namespace devs;
using namespace devs::test;

namespace {

/// An expression of t, as a text and as a function that is worked out here.
struct Expression {
  std::string text;
  std::function<double(double)> at;
};

class ExpressionMaker {
public:
  explicit ExpressionMaker(std::uint64_t seed) : random_(seed) {}

  /// It is defined at all times, and of a modest size.
  Expression make(int depth) {
    if (depth == 0) {
      return leaf();
    }
    const Expression a = make(depth - 1);
    return random_() % 2 == 0 ? unary(a) : binary(a, make(static_cast<int>(random_() % static_cast<unsigned>(depth))));
  }

private:
  double between(double low, double high) { return std::round(100 * (low + random_.unit() * (high - low))) / 100; }

  Expression leaf() {
    const double centre = between(1, 19);
    const double speed = between(0.2, 6);
    const std::string x = "(" + toText(speed) + "*(t-" + toText(centre) + "))";
    const auto shape = [=](const std::string& text, double (*function)(double)) {
      return Expression{text, [=](double t) { return function(speed * (t - centre)); }};
    };
    switch (random_() % 6) {
    case 0:
      return shape("exp(-" + x + "^2)", [](double u) { return std::exp(-u * u); });
    case 1:
      return shape("1/(1+" + x + "^8)", [](double u) { return 1 / (1 + std::pow(u, 8)); });
    case 2:
      return shape("sin(" + x + ")^20", [](double u) { return std::pow(std::sin(u), 20); });
    case 3:
      return shape("1/(1+exp(-9*" + x + "))", [](double u) { return 1 / (1 + std::exp(-9 * u)); });
    case 4:
      return shape("atan(" + x + ")", [](double u) { return std::atan(u); });
    default:
      return shape("cos(" + x + ")", [](double u) { return std::cos(u); });
    }
  }

  Expression unary(const Expression& a) {
    const auto apply = [&](const std::string& before, const std::string& after, double (*function)(double)) {
      return Expression{before + a.text + after, [=](double t) { return function(a.at(t)); }};
    };
    switch (random_() % 8) {
    case 0:
      return apply("abs(", "-0.3)", [](double u) { return std::abs(u - 0.3); });
    case 1:
      return apply("sqrt(abs(", "))", [](double u) { return std::sqrt(std::abs(u)); });
    case 2:
      return apply("tanh(5*", ")", [](double u) { return std::tanh(5 * u); });
    case 3:
      return apply("log(1+(", ")^2)", [](double u) { return std::log(1 + u * u); });
    case 4:
      return apply("(", ">0.437)", [](double u) { return u > 0.437 ? 1.0 : 0.0; });
    case 5:
      return apply("asin(0.9*sin(", "))", [](double u) { return std::asin(0.9 * std::sin(u)); });
    case 6:
      return apply("2^(", ")", [](double u) { return std::pow(2, u); });
    default:
      return apply("sin(3*", ")", [](double u) { return std::sin(3 * u); });
    }
  }

  Expression binary(const Expression& a, const Expression& b) {
    const auto apply = [&](const std::string& text, double (*function)(double, double)) {
      return Expression{text, [=](double t) { return function(a.at(t), b.at(t)); }};
    };
    switch (random_() % 5) {
    case 0:
      return apply("(" + a.text + "+" + b.text + ")", [](double u, double v) { return u + v; });
    case 1:
      return apply("(" + a.text + "-" + b.text + ")", [](double u, double v) { return u - v; });
    case 2:
      return apply("(" + a.text + "*" + b.text + ")", [](double u, double v) { return u * v; });
    case 3:
      return apply("max(" + a.text + "," + b.text + ")", [](double u, double v) { return std::max(u, v); });
    default:
      return apply("(" + a.text + "/(1+(" + b.text + ")^2))", [](double u, double v) { return u / (1 + v * v); });
    }
  }

  Random random_;
};

constexpr double span = 20;

double midpointIntegral(const Expression& expression) {
  constexpr int slices = 100'000;
  double sum = 0;
  for (int slice = 0; slice < slices; ++slice) {
    sum += expression.at((slice + 0.5) * span / slices);
  }
  return sum * span / slices;
}

} // namespace

class RandomFormulaTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aKinkWhoseSeriesIsAllZerosIsStillBounded() {
    for (const char* text : {"sqrt(abs(t^20))", "sqrt(max(0, t^20))"}) {
      const Value parameters = Value::record({{"expression", text}, {"quantum", 1e-4}});
      Recorder run = runParts({clockRamp, {"f", "Function", toJson(parameters), {"t<t"}}}, 1);
      QCOMPARE_LE(run["f.out"].errorFrom([](double t) { return std::pow(t, 10); }, 1), 1e-4);
    }
  }

  void aFunctionKeepsItsQuantumAndIntegratesAsQuadratureDoes() {
    const int count = std::max(150, qEnvironmentVariableIntValue("DEVS_FORMULAS"));
    for (int seed = 0; seed < count; ++seed) {
      const Expression made = ExpressionMaker(static_cast<std::uint64_t>(seed)).make(seed % 4);
      const double quantum = seed % 3 == 0 ? 1e-2 : 1e-4;
      const Value parameters =
          Value::record({{"expression", made.text}, {"quantum", seed % 3 == 1 ? Value("auto") : Value(quantum)}});
      Recorder run = runParts(
          {clockRamp, {"f", "Function", toJson(parameters), {"t<t"}}, {"sum", "Integrator", "{}", {"in<f"}}}, span);
      // Off the round times, at which a jump may lie within a tick.
      const double error = run["f.out"].errorFrom(made.at, span - 0.00123);
      QVERIFY2(error <= quantum, (made.text + " is off by " + toText(error)).c_str());
      const double miss = std::abs(run["sum.out"].at(span) - midpointIntegral(made));
      QVERIFY2(miss <= span * quantum + 2e-3, (made.text + " integrates off by " + toText(miss)).c_str());
    }
  }
};

QTEST_GUILESS_MAIN(RandomFormulaTest)
#include "random_formula_test.moc"
