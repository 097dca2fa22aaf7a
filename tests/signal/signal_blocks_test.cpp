#include "signal/parts.h"

#include <QTest>

#include <cmath>
#include <numbers>

using namespace devs;
using namespace devs::test;

namespace {

/// Up from 0 to 4 at time 4, and down to 0 at time 8.
const Part triangle{"wave", "Table", R"({"points": [[0, 0], [4, 4], [8, 0]]})"};

using RealFunction = double (*)(double);

} // namespace

Q_DECLARE_METATYPE(RealFunction)

class SignalBlocksTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void everyBlockDescribesItself() {
    int count = 0;
    for (const AtomicTypePtr& type : standardBlocks().types()) {
      if (const TypeInfo& info = type->info(); info.name.starts_with("signal.")) {
        ++count;
        QVERIFY2(!info.help.empty() && !info.icon.empty() && !info.variables.empty(), info.name.c_str());
        QVERIFY2(std::ranges::none_of(info.parameters, &std::string::empty, &ParameterSpec::help), info.name.c_str());
        const std::string name = info.name.substr(info.name.find('.') + 1);
        const std::map<std::string, std::vector<std::string>> wires{{"Product", {"in1<t", "in2<t"}},
                                                                    {"Function", {"u<t"}}};
        runParts({clockRamp, {"block", name, "{}", wires.contains(name) ? wires.at(name) : std::vector<std::string>()}},
                 3);
      }
    }
    QCOMPARE(count, 34);
  }

  void aSumThatAStateReachesTwiceAnswersOnce() {
    const std::vector<Part> parts{{"one", "Constant", R"({"value": 1})"},
                                  {"x", "Integrator", R"({"method": "QSS1", "quantum": 1})", {"in<one"}},
                                  {"triple", "Gain", R"({"gain": 3})", {"in<x"}},
                                  {"sum", "Sum", R"({"weights": [1, -1]})", {"in1<x", "in2<triple"}}};
    QCOMPARE(sentBy(parts, 2.5), "0=0 1=-2 2=-4");
  }

  void sources() {
    QCOMPARE(sentBy({{"s", "Constant", R"({"value": 2.5})"}}, 9), "0=2.5");
    QCOMPARE(sentBy({{"s", "Step", R"({"time": 2, "before": 3, "after": 4})"}}, 9), "0=3 2=4");
    QCOMPARE(sentBy({{"s", "Step", R"({"time": 0})"}}, 9), "0=1");
    QCOMPARE(sentBy({{"s", "Pulse", R"({"start": 0.1, "width": 0.1, "period": 0.3})"}}, 0.7),
             "0=0 0.1=1 0.2=0 0.4=1 0.5=0 0.7=1");
    QCOMPARE(sentBy({{"s", "Pulse", R"({"width": 2, "period": 1e30})"}}, 9), "0=1 2=0");
    QCOMPARE(sentBy({{"s", "Ramp", R"({"slope": 2, "initial": 1, "start": 1, "duration": 3})"}}, 9),
             R"(0=1 1={"signal":[1,2]} 4=7)");
  }

  void table() {
    const std::string points = R"({"points": [[1, 2], [2, 4], [2, 0], [3, 1]])";
    QCOMPARE(sentBy({{"s", "Table", points + "}"}}, 9), R"(0=2 1={"signal":[2,2]} 2={"signal":[0,1]} 3=1)");
    QCOMPARE(sentBy({{"s", "Table", points + R"(, "interpolation": "hold", "period": 4})"}}, 6),
             "0=1 1=2 2=0 3=1 4=1 5=2 6=0");
  }

  void sineStaysWithinItsQuantum() {
    for (const std::string order : {"1", "2", "3"}) {
      Recorder run = runParts(
          {{"s", "Sine",
            R"({"amplitude": 2, "frequency": 0.5, "phase": 1, "offset": 3, "quantum": 0.01, "order": )" + order + "}"}},
          4);
      const double error =
          run["s.out"].errorFrom([](double t) { return 3 + 2 * std::sin(std::numbers::pi * t + 1); }, 4);
      QCOMPARE_LE(error, 0.01);
      QCOMPARE_GT(error, 0.005);
    }
  }

  void staticBlocksShiftStoredInputsAndKeepTheOrder() {
    const Part step{"step", "Step", R"({"time": 2, "before": 1, "after": 5})"};
    QCOMPARE(sentBy({clockRamp, step, {"b", "Sum", R"({"weights": [3, -1]})", {"in1<t", "in2<step"}}}, 9),
             R"(0={"signal":[-1,3]} 2={"signal":[1,3]})");
    QCOMPARE(sentBy({clockRamp, step, {"b", "Product", "{}", {"in1<t", "in2<step"}}}, 9),
             R"(0={"signal":[0,1]} 2={"signal":[10,5]})");
    QCOMPARE(sentBy({step, {"b", "Gain", R"({"gain": -2})", {"in<step"}}}, 9), "0=-2 2=-10");
    QCOMPARE(sentBy({step, {"b", "Product", R"({"inputs": 3})", {"in1<step", "in2<step", "in3<step"}}}, 9),
             "0=1 2=125");
  }

  void aProductOfRampsRefreshesItself() {
    Recorder run = runParts({clockRamp, {"b", "Product", R"({"quantum": 0.02})", {"in1<t", "in2<t"}}}, 10);
    QCOMPARE_LE(run["b.out"].errorFrom([](double t) { return t * t; }, 10), 0.02);
    QCOMPARE_LT(run["b.out"].samples.size(), 150U);
    QCOMPARE(signalCoefficients(run["b.out"].samples.back().value).size(), 2U);
  }

  void functionFollowsAnExactInput_data() {
    QTest::addColumn<RealFunction>("truth");
    const auto row = [](const char* expression, RealFunction truth) { QTest::newRow(expression) << truth; };
    row("2 + 3*u - u/4", [](double u) { return 2 + 2.75 * u; });
    row("-u^2 + 2^-u", [](double u) { return std::pow(2, -u) - u * u; });
    row("(u/2)^3^2", [](double u) { return std::pow(u / 2, 9); });
    row("1 / (1 + u)", [](double u) { return 1 / (1 + u); });
    row("sqrt(u)", [](double u) { return std::sqrt(u); });
    row("u^1.5", [](double u) { return std::pow(u, 1.5); });
    row("u^u", [](double u) { return std::pow(u, u); });
    row("log(u + 1e-2)", [](double u) { return std::log(u + 0.01); });
    row("exp(-400 * (u - 2)^2)", [](double u) { return std::exp(-400 * (u - 2) * (u - 2)); });
    row("sin(pi * u) * cos(u)", [](double u) { return std::sin(std::numbers::pi * u) * std::cos(u); });
    row("tan(u / 2)", [](double u) { return std::tan(u / 2); });
    row("tanh(50 * (u - 2))", [](double u) { return std::tanh(50 * (u - 2)); });
    row("asin(u/4) - 2*acos(u/5) + atan(u)",
        [](double u) { return std::asin(u / 4) - 2 * std::acos(u / 5) + std::atan(u); });
    row("abs(u - 1) * sign(u - 2.0001)", [](double u) { return std::copysign(u - 1, u - 2.0001); });
    row("max(1, min(u, 2))", [](double u) { return std::clamp(u, 1.0, 2.0); });
    row("sin(5*u) > 0.9", [](double u) { return std::sin(5 * u) > 0.9 ? 1.0 : 0.0; });
    row("(u <= 1) + (u >= 2.0001) + (u < 0)", [](double u) { return u <= 1 || u >= 2.0001 ? 1.0 : 0.0; });
  }
  void functionFollowsAnExactInput() {
    QFETCH(RealFunction, truth);
    Recorder automatic = runParts({clockRamp, {"f", "Function", expression(QTest::currentDataTag()), {"u<t"}}}, 3);
    QCOMPARE_LE(automatic["f.out"].errorFrom(truth, 3), 1e-4);
    const Value parameters = Value::record({{"expression", QTest::currentDataTag()}, {"quantum", 1e-4}});
    Recorder run = runParts({clockRamp, {"f", "Function", toJson(parameters), {"u<t"}}}, 3);
    QCOMPARE_LE(run["f.out"].errorFrom(truth, 3), 1e-4);
    // With a wrong slope it would need a message for each quantum that it moves.
    QCOMPARE_LT(run["f.out"].samples.size(), 2000U);
  }

  void functionWaitsForADivisorWithinTheStep() {
    const std::vector<Part> parts{{"one", "Constant"},
                                  {"four", "Gain", R"({"gain": 4})", {"in<one"}},
                                  {"f", "Function", expression("a / b"), {"a<one", "b<four"}}};
    QCOMPARE(sentBy(parts, 9), "0=0.25");
  }

  void failuresNameTheirCause_data() {
    QTest::addColumn<QString>("type");
    QTest::addColumn<QString>("parameters");
    QTest::addColumn<QString>("message");
    const auto row = [](const char* type, const std::string& parameters, const char* message) {
      QTest::addRow("%s %s", type, parameters.c_str()) << type << parameters.c_str() << message;
    };
    row("Integrator", R"({"quantum": 0})", "'quantum' must be above 0");
    row("Integrator", R"({"method": "RK4"})", "'method'");
    row("Pulse", R"({"width": 2})", "'width'");
    row("Pulse", R"({"width": 0, "period": 1e-12})", "'period' must be at least one tick");
    row("Table", R"({"points": [[2, 0], [1, 0]]})", "row 2");
    row("Table", R"({"period": 0.5})", "'period'");
    row("Sum", R"({"weights": [1, "a"]})", "'weights'");
    row("Hysteresis", R"({"lower": 2})", "'upper'");
    row("Quantizer", R"({"step": 0})", "'step'");
    row("Function", expression("0,5 * u"), "needs an operator at column 2");
    row("Function", expression("(u + 1"), "needs ')' at the end");
    row("Function", expression("min(u)"), "needs ',' at column 6");
    row("Function", expression("sine(u)"), "unknown function 'sine'");
    row("Function", expression(""), "needs a number");
    row("Function", expression("3"), "names no input");
    row("Function", expression("quantum"), "cannot name an input");
  }
  void failuresNameTheirCause() {
    QFETCH(QString, type);
    QFETCH(QString, parameters);
    QFETCH(QString, message);
    const QString failure = failureOf({{"b", type.toStdString(), parameters.toStdString()}});
    QVERIFY2(failure.contains(message), qPrintable(failure));
  }

  void failuresInARun() {
    QString failure = failureOf({clockRamp, {"f", "Function", expression("sqrt(2 - u)"), {"u<t"}}});
    QVERIFY2(failure.contains("/f") && failure.contains("has no finite value at time 2"), qPrintable(failure));
    failure = failureOf({{"x", "Integrator", R"({"initial": 1, "relative_quantum": 0.01})", {"in<x"}}});
    QVERIFY2(failure.contains("no longer finite"), qPrintable(failure));
    failure = failureOf({{"f", "Function", expression(std::string(100000, '('))}});
    QVERIFY2(failure.contains("nested more than"), qPrintable(failure));
  }

  void integratorDecays() {
    for (const std::string method : {"QSS1", "QSS2", "QSS3", "LIQSS1"}) {
      Recorder run = runParts({{"x",
                                "Integrator",
                                toJson(Value::record({{"initial", 1}, {"quantum", 0.001}, {"method", method}})),
                                {"in<k"}},
                               {"k", "Gain", R"({"gain": -1})", {"in<x"}}},
                              10);
      QCOMPARE_LE(run["x.out"].errorFrom([](double t) { return std::exp(-t); }, 10), 0.002);
    }
  }

  void aRelativeQuantumGrowsWithTheState() {
    Recorder run = runParts(
        {{"x", "Integrator", R"({"initial": 1, "method": "QSS1", "relative_quantum": 0.01})", {"in<x"}}}, 10.005);
    // Each step takes 0.01 and multiplies the output by 1.01.
    QCOMPARE(run.variable("/x", "changes").integer(), 1000);
    QCOMPARE_LT(std::abs(run["x.out"].at(10.005) / std::pow(1.01, 1000) - 1), 1e-9);
  }

  void aResetMakesASawtoothThatItsVariableShows() {
    const std::vector<Part> parts{{"one", "Constant"},
                                  {"zero", "Pulse", R"({"width": 1, "high": 0})"},
                                  {"x", "Integrator", R"({"method": "QSS2"})", {"in<one", "reset<zero"}}};
    QCOMPARE(runParts(parts, 3)["x.out"].at(2.75), 0.75);
    // Were two teeth equal, a plot would draw the second as the continuation of the first.
    QVERIFY(runParts(parts, 1).variable("/x", "x") != runParts(parts, 2).variable("/x", "x"));
    QCOMPARE(levelOf(runParts(parts, 1).variable("/x", "x"), 0.5).value(), 0.5);
  }

  void crossingsComeFromRoots() {
    QCOMPARE(sentBy({triangle, {"b", "Comparator", R"({"threshold": 1})", {"in<wave"}}}, 9), "0=0 1=1 7=0");
    QCOMPARE(
        sentBy(
            {triangle, {"two", "Constant", R"({"value": 2})"}, {"b", "Comparator", "{}", {"in<two", "reference<wave"}}},
            9),
        "0=1 2=0 6=1");
    QCOMPARE(sentBy({triangle, {"b", "Hysteresis", R"({"lower": 1, "upper": 3})", {"in<wave"}}}, 9), "0=0 3=1 7=0");
    QCOMPARE(sentBy({triangle, {"b", "Hysteresis", R"({"upper": 5, "starts_high": true})", {"in<wave"}}}, 9), "0=1");
    QCOMPARE(sentBy({triangle, {"b", "Crossing", R"({"level": 0.3})", {"in<wave"}}}, 9, "falling"), "7.7=0.3");
    QCOMPARE(sentBy({triangle, {"b", "Crossing", R"({"level": 4.001})", {"in<wave"}}}, 9, "rising"), "");
    QCOMPARE(sentBy({{"s", "Step", R"({"before": -1})"}, {"b", "Crossing", "{}", {"in<s"}}}, 9, "rising"), "1=0");
    QCOMPARE(sentBy({triangle, {"b", "Quantizer", R"({"step": 2})", {"in<wave"}}}, 9), "0=0 1=2 3=4 5=2 7=0");
    QCOMPARE(sentBy({triangle, {"b", "Quantizer", R"({"step": 3, "rounding": "down"})", {"in<wave"}}}, 9),
             "0=0 3=3 5=0");
    QCOMPARE(sentBy({clockRamp, {"b", "Switch", R"({"threshold": 2})", {"control<t", "above<t"}}}, 9),
             R"(0=0 2={"signal":[2,1]})");
  }

  void aCrossingIsRoundedUpToATick() {
    QCOMPARE(sentBy({{"r", "Ramp", R"({"slope": 3})"}, {"b", "Crossing", R"({"level": 1})", {"in<r"}}}, 9, "rising"),
             "0.333333334=1");
    Recorder run = runParts(
        {{"r", "Ramp", R"({"slope": 0.1})"}, {"b", "Quantizer", R"({"step": 0.1, "rounding": "down"})", {"in<r"}}},
        500);
    QCOMPARE(run["b.out"].samples.size(), 501U);
    QVERIFY(std::ranges::all_of(run["b.out"].samples,
                                [](const Wire::Sample& sample) { return sample.time == std::round(sample.time); }));
  }

  void sampleHold() {
    QCOMPARE(sentBy({triangle, {"b", "SampleHold", R"({"period": 3})", {"in<wave"}}}, 9), "0=0 3=3 6=2 9=0");
    QCOMPARE(
        sentBy({triangle, {"s", "Step", R"({"time": 2.5})"}, {"b", "SampleHold", "{}", {"in<wave", "trigger<s"}}}, 9),
        "0=0 2.5=2.5");
    QCOMPARE(sentBy({{"one", "Constant"},
                     {"sum", "Sum", "{}", {"in1<one", "in2<b"}},
                     {"b", "SampleHold", R"({"period": 1, "start": 1})", {"in<sum"}}},
                    3),
             "1=1 2=2 3=3");
  }
};

QTEST_GUILESS_MAIN(SignalBlocksTest)
#include "signal_blocks_test.moc"
