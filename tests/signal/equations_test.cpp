#include "signal/parts.h"
#include "signal/runge_kutta.h"
#include "support/paths.h"

#include <QTest>

#include <cmath>
#include <numbers>

using namespace devs;
using namespace devs::test;

namespace {

Part typed(std::string text, std::vector<std::string> inputs = {}) {
  std::string json = toJson(Value::record({{"equations", std::move(text)}}));
  // Parts take a plain apostrophe for a quotation mark.
  for (std::size_t at = json.find('\''); at != std::string::npos; at = json.find('\'')) {
    json.replace(at, 1, "\\u0027");
  }
  return {"e", "Equations", json, std::move(inputs)};
}

/// Slow pendulums in a row, of which the first is shaken by a fast spring, and the last is pushed by the input.
struct Pendulums {
  static constexpr std::size_t count = 30;
  using State = std::array<double, 2 * count>;

  explicit Pendulums(std::uint64_t seed) {
    Random random(seed);
    for (std::size_t index = 0; index < count; ++index) {
      start[index] = 2 * random.unit() - 1;
    }
  }

  [[nodiscard]] std::string text() const {
    const auto angle = [](std::size_t index) { return "a" + std::to_string(index); };
    std::string lines = "f'' = -1600 * f; f(0) = 1; lead = 3 * a0 * a1; when a9 > 0.1: emit passed = t\n";
    for (std::size_t index = 0; index < count; ++index) {
      const std::string pull = index == 0 ? "f" : angle(index - 1) + (index + 1 == count ? " + abs(push - 7)" : "");
      lines += angle(index) + "'' = 0.05 * (" + pull + ") - 0.2 * sin(" + angle(index) + ")\n";
      lines += angle(index) + "(0) = " + toText(start[index]) + "\n";
    }
    return lines;
  }

  /// At every hundredth of a unit of time.
  [[nodiscard]] std::vector<State> solve(int until) const {
    std::vector<State> states{start};
    State state = start;
    for (int step = 0; step < 1000 * until; ++step) {
      stepByRungeKutta(state, 1e-3, [&](double since, const State& at) {
        const double time = step * 1e-3 + since;
        State slopes{};
        for (std::size_t index = 0; index < count; ++index) {
          const double pull = index == 0 ? std::cos(40 * time) : at[index - 1];
          slopes[index] = at[count + index];
          slopes[count + index] =
              0.05 * (pull + (index + 1 == count ? std::abs(time - 7) : 0)) - 0.2 * std::sin(at[index]);
        }
        return slopes;
      });
      states.insert(states.end(), step % 10 == 9 ? 1 : 0, state);
    }
    return states;
  }

  State start{};
};

} // namespace

class EquationsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void everySpellingGivesTheSameOscillator_data() {
    QTest::addColumn<QString>("text");
    for (const char* text :
         {"x'' = -x\nx(0) = 1", "dx/dt = v\r\ndv/dt = -x # a spring\r\n\r\nx(0) = 1",
          "v' = force / m; force = -k * x; x' = v; k = 2 * m / 2; parameter m = 3; x(0) = k / 3", "x = cos(t)",
          "m = 1e-15; m * x'' + 0 * x' + m * x = 0; x(0) = 1; output x", "d2x/dt2 = −x**1; x(0) = 1",
          "2 * dx/dt = -2 * sin(t); x(0) = 1", "cos(t) * 0 * x' + x' = -sin(t); x(0) = 1",
          "x = x - (sin(t) * x - cos(t) * y); y = y - (cos(t) * x + sin(t) * y - 1)", "x' = -sin(t); x(0) = 1"}) {
      QTest::newRow(text) << text;
    }
  }
  void everySpellingGivesTheSameOscillator() {
    QFETCH(QString, text);
    QCOMPARE_LT(runParts({typed(text.toStdString())}, 10)["e.x"].errorFrom([](double t) { return std::cos(t); }, 10),
                3e-4);
  }

  void unknownNamesAreInputs() {
    Recorder run = runParts({clockRamp, typed("x' = u - x", {"u<t"})}, 10);
    QCOMPARE_LT(run["e.x"].errorFrom([](double t) { return t - 1 + std::exp(-t); }, 10), 3e-4);
  }

  void aLinearLoopIsSolved() {
    // Two resistors in series charge a capacitor: RC is 3.
    Recorder run = runParts({typed("i = 1 - middle\nmiddle = v + 2 * i\nv' = i")}, 10);
    QCOMPARE_LT(run["e.v"].errorFrom([](double t) { return 1 - std::exp(-t / 3); }, 10), 3e-4);
  }

  void slowStatesKeepTheirOwnPaceBesideAFastOne() {
    std::size_t passes = 0;
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
      const Pendulums row(seed);
      const std::vector<Pendulums::State> truth = row.solve(20);
      const auto angleAt = [&](std::size_t index, double time) { return truth[std::lround(100 * time)][index]; };
      Recorder run = runParts({clockRamp, typed(row.text(), {"push<t"})}, 20);
      for (std::size_t index = 0; index < Pendulums::count; ++index) {
        const Wire& angle = run["e.a" + std::to_string(index)];
        QCOMPARE_LT(angle.errorFrom([&](double time) { return angleAt(index, time); }, 20), 3e-4);
      }
      QCOMPARE_LT(run["e.lead"].errorFrom([&](double time) { return 3 * angleAt(0, time) * angleAt(1, time); }, 20),
                  5e-4);
      QCOMPARE_LT(run["e.f"].errorFrom([](double time) { return std::cos(40 * time); }, 20), 1e-3);
      QCOMPARE_LT(3 * run["e.a20"].samples.size(), run["e.f"].samples.size());
      const double sinceLast = 20 - Resolution().units(run.simulator.now().time);
      QCOMPARE_LT(std::abs(levelOf(run.variable("/e", "a20"), sinceLast).value() - angleAt(20, 20)), 3e-4);

      std::vector<double> times;
      for (std::size_t step = 1; step < truth.size(); ++step) {
        if (const double before = truth[step - 1][9]; before <= 0.1 && truth[step][9] > 0.1) {
          times.push_back((static_cast<double>(step - 1) + (0.1 - before) / (truth[step][9] - before)) / 100);
        }
      }
      QCOMPARE(run["e.passed"].samples.size(), times.size());
      for (std::size_t index = 0; index < times.size(); ++index) {
        QCOMPARE_LT(std::abs(run["e.passed"].samples[index].time - times[index]), 1e-3);
      }
      passes += times.size();
    }
    QVERIFY(passes > 3);
  }

  void aCopyMadeAmongSeparateStepsGoesOnAlike() {
    const Recorder whole = runParts({clockRamp, typed(Pendulums(1).text(), {"push<t"})}, 4);
    for (const double time : {0.37, 1.9, 3.2}) {
      Recorder begun = runParts({clockRamp, typed(Pendulums(1).text(), {"push<t"})}, time);
      Simulator copy = begun.simulator;
      // The original runs first, so that anything that the two wrongly shared has moved on.
      for (Simulator* simulator : {&begun.simulator, &copy}) {
        simulator->setUntil(Resolution().ticks(4));
        simulator->run();
        QVERIFY(simulator->counts() == whole.simulator.counts());
        const ComponentId block = *simulator->network().find("/e");
        for (const char* name : {"f", "a0", "a20", "lead"}) {
          QVERIFY(simulator->variable(block, simulator->variableIndex(block, name)) == whole.variable("/e", name));
        }
      }
    }
  }

  void aGainKeepsItsQuantumAmongManySlowStates_data() {
    QTest::addColumn<QString>("text");
    for (const char* text : {"y = 1e4 * x", "y' = 1e4 * x'; y(0) = 1e4", "u' = 100 * x'; u(0) = 100; y = 100 * u",
                             "z'' = -z; z(0) = 1e4; y = 1e4 * (x + z / 1e4) - z"}) {
      QTest::newRow(text) << text;
    }
  }
  void aGainKeepsItsQuantumAmongManySlowStates() {
    QFETCH(QString, text);
    text += "; x'' = -x; x(0) = 1";
    for (int index = 0; index < 60; ++index) {
      text += QString("; s%1' = -0.01 * s%1; s%1(0) = 1").arg(index);
    }
    Recorder run = runParts({typed(text.toStdString())}, 50);
    QCOMPARE_LT(run["e.y"].errorFrom([](double t) { return 1e4 * std::cos(t); }, 50), 5e-4);
    QCOMPARE_LT(3 * run["e.s9"].samples.size(), run["e.y"].samples.size());
  }

  void aFinerInputDoesNotSpoilAStiffSystem() {
    const auto truth = [](double t) {
      const double speed = 0.1 * std::numbers::pi;
      return (std::sin(speed * t) + speed * (std::exp(-t) - std::cos(speed * t))) / (1 + speed * speed) +
             10 * std::exp(-t);
    };
    for (const std::string quantum : {"1e-5", "1e-6", "1e-8"}) {
      Recorder run = runParts({{"u", "Sine", "{'frequency': 0.05, 'quantum': " + quantum + "}"},
                               typed("x' = u - x; x(0) = 10; s' = 1e4 * (x - s); s(0) = 10", {"u<u"})},
                              24);
      QCOMPARE_LT(run["e.x"].errorFrom(truth, 24), 1.5e-4);
    }
  }

  void aSystemTooLargeForImplicitStepsNamesItsStiffState() {
    std::string slow = "x'' = -x; x(0) = 1";
    for (int index = 0; index < 200; ++index) {
      slow += "; a" + std::to_string(index) + "' = 0";
    }
    QVERIFY(runParts({typed(slow + "; f'' = -1e6 * f; f(0) = 1")}, 2).simulator.remarks().empty());
    const std::vector<Remark> remarks = runParts({typed(slow + "; s' = 1e5 * (x - s)")}, 10).simulator.remarks();
    QCOMPARE(remarks.size(), 1);
    QVERIFY2(remarks.front().text.starts_with("/e is stiff, which makes the run crawl. Its state 's'"),
             remarks.front().text.c_str());
  }

  void robertsonsKineticsComeOutRight() {
    Recorder text =
        runParts({typed("a' = -0.04*a + 1e4*b*c\nb' = 0.04*a - 1e4*b*c - 3e7*b^2\nc' = 3e7*b^2\na(0) = 1")}, 4e5);
    Recorder blocks = runParts({{"a", "Integrator", "{'method': 'LIQSS2', 'initial': 1}", {"in<da"}},
                                {"b", "Integrator", "{'method': 'LIQSS2'}", {"in<db"}},
                                {"c", "Integrator", "{'method': 'LIQSS2'}", {"in<dc"}},
                                {"da", "Function", expression("-0.04*a + 1e4*b*c"), {"a<a", "b<b", "c<c"}},
                                {"db", "Function", expression("0.04*a - 1e4*b*c - 3e7*b^2"), {"a<a", "b<b", "c<c"}},
                                {"dc", "Function", expression("3e7*b^2"), {"b<b"}}},
                               4e5);
    // The reference values of the CVODE example.
    for (const auto& [time, a, b] : {std::tuple(40.0, 0.7158271, 9.185535e-6), std::tuple(4e5, 4.938e-3, 1.985e-8)}) {
      QCOMPARE_LT(std::abs(text["e.a"].at(time) / a - 1), 1e-3);
      QCOMPARE_LT(std::abs(text["e.b"].at(time) / b - 1), 1e-3);
      QCOMPARE_LT(std::abs(blocks["a.out"].at(time) / a - 1), 1e-3);
      QCOMPARE_LT(std::abs(blocks["b.out"].at(time) / b - 1), 1e-3);
    }
    QCOMPARE_LT(text.variable("/e", "changes").integer(), 500);
  }

  void stiffnessBetweenTwoStatesCostsFewSteps() {
    // The sum decays at a rate of 1, and the difference at 2e6 + 1.
    Recorder run = runParts({typed("a' = 1e6 * (b - a) - a\nb' = 1e6 * (a - b) - b\na(0) = 2")}, 5);
    QCOMPARE_LT(run["e.b"].errorFrom([](double t) { return std::exp(-t) - std::exp(-2'000'001 * t); }, 5), 3e-4);
    QCOMPARE_LT(run.variable("/e", "changes").integer(), 300);
  }

  void aBallBouncesOnTime() {
    Recorder run = runParts({typed("y' = v; v' = -9.8; y(0) = 1\nwhen y < 0: v = -v; emit hit = v")}, 5);
    const std::vector<Wire::Sample>& hits = run["e.hit"].samples;
    QCOMPARE(hits.size(), 6U);
    QCOMPARE_LT(std::abs(hits[5].time - 11 * std::sqrt(2 / 9.8)), 1e-7);
    QCOMPARE_LT(std::abs(hits[5].value.number() + std::sqrt(2 * 9.8)), 1e-6);
  }

  void theManualsBallLosesATenthOfItsSpeed() {
    Recorder run = runParts(
        {{"air", "Constant", "{'value': 0}"},
         typed("g = 9.8\ny'' = -g - drag * y'\ny(0) = 1\nwhen y < 0: y' = -0.9 * y'; emit bounce", {"drag<air"})},
        2);
    QCOMPARE_LT(std::abs(run["e.bounce"].samples.at(1).time - 2.8 * std::sqrt(2 / 9.8)), 1e-7);
  }

  void aConditionSeesOnlySettledInputs() {
    Recorder run = runParts({{"step", "Step"},
                             {"same", "Gain", "{'gain': 2}", {"in<step"}},
                             typed("n' = 0\nwhen abs(2 * a - b) > 0.5: n = n + 1", {"a<step", "b<same"})},
                            5);
    QCOMPARE(run["e.n"].at(5), 0.0);
  }

  void aNarrowPulseIsNotSteppedOver() {
    Recorder run = runParts({typed("x' = if(abs(t - 700) < 0.001, 500, 0)")}, 1000);
    QCOMPARE_LT(std::abs(run["e.x"].at(1000) - 1), 1e-5);
  }

  void itsOutputsCrossOncePerCrossing() {
    Recorder run =
        runParts({typed("x'' = -x; x(0) = 1"), {"zero", "Crossing", "{}", {"in<e.x"}}}, 200 * std::numbers::pi);
    QCOMPARE(run["zero.rising"].samples.size(), 100U);
    QCOMPARE(run["zero.falling"].samples.size(), 100U);
  }

  void aStateStopsAtALevelWhereverTheTickFalls() {
    for (int index = 0; index < 200; ++index) {
      const std::string start = toText(1 + 1.37e-6 * index);
      Recorder run = runParts({typed("x' = if(x > 0, -1e5, 0); y' = x; x(0) = " + start)}, 1);
      QCOMPARE_LT(std::abs(run["e.x"].at(1)), 3e-4);
      QCOMPARE_LT(std::abs(run["e.y"].at(1)), 3e-4);
    }
  }

  void hardCasesEndRight_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<double>("until");
    QTest::addColumn<double>("expected");
    const auto row = [](const char* text, double until, double expected) {
      QTest::newRow(text) << text << until << expected;
    };
    row("x' = if(t < 40, -x, x); x(0) = 1", 80, 1);
    row("x' = x * (t - 30) / 10; x(0) = 1", 60, 1);
    row("y' = -y; y(0) = 1; x(0) = 1; when y < 0: x = x + 1", 1000, 1);
    row("v' = -1e-6 * sign(v); v(0) = 1e-6; x' = v", 3, 5e-7);
    row("x'' = -9.8; x'(0) = -9.8; when x < 0: x' = -x'", 1, 4.9);
    row("y' = 1; x(0) = 0; when y > 0: x = x + 1", 1, 1);
    row("y' = 1; x(0) = 1; when y >= 0: x = x + 1", 1, 1);
    row("q = 0.5 * sign(x - y) * sqrt(abs(x - y)); x' = -q / 2; y' = q / 1.5; x(0) = 1", 100, 2 / 3.5);
    row("x' = -sign(x - y) * sqrt(abs(x - y)); y' = -x'; x(0) = 1001; y(0) = 1000", 100, 1000.5);
  }
  void hardCasesEndRight() {
    QFETCH(QString, text);
    QFETCH(double, until);
    QFETCH(double, expected);
    Recorder run = runParts({typed(text.toStdString())}, until);
    QCOMPARE_LT(std::abs(run["e.x"].at(until) / expected - 1), 2e-3);
    QCOMPARE_LT(run.simulator.counts().steps, 20'000U);
  }

  void aConditionWaitsForInputsThatChangeAtItsOwnInstant() {
    Recorder run = runParts({{"step", "Step"},
                             {"late", "Gain", "{'gain': 2}", {"in<step"}},
                             typed("n(0) = 0\nwhen t >= 1 and u < 0.5: n = n + 1", {"u<late"})},
                            5);
    QCOMPARE(run["e.n"].at(5), 0.0);
  }

  void frictionSticks() {
    Recorder run = runParts({typed("v' = 0.5 - sign(v); v(0) = 1")}, 5);
    QCOMPARE_LT(run["e.v"].errorFrom([](double t) { return std::max(1 - t / 2, 0.0); }, 5), 3e-4);
  }

  void aVariableThatItLacksIsRefused() {
    const auto watching = [](const char* address) {
      return runDevs({"run", sourcePath("resources/examples/van-der-pol.devs.json"), "--until", "0", "--watch", address,
                      "--table", "-"});
    };
    QCOMPARE(watching("state:/text.x").out.split('\n').at(1), "0,2");
    const Outcome misspelt = watching("/text.xx");
    QCOMPARE(misspelt.status, 1);
    QVERIFY2(misspelt.err.contains("no port or state variable 'xx'"), misspelt.err);
  }

  void faultsAreNamed_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("cause");
    const auto row = [](const char* text, const char* cause) { QTest::newRow(text) << text << cause; };
    row("x' = 1\ny' = (x", "line 2");
    row("x' = 1\nx' = 2", "line 2");
    row("x' = sinus(x)", "sinus");
    row("x' = 1\ny(0) = 1", "line 2");
    row("a = b * b + t\nb = sin(a)", "loop");
    for (const char* text :
         {"y'' = -9.8; y(0) = 1; when y < 0: y' = -0.03 * y'", "y'' = -9.8; y(0) = 1; when y < 0: y' = -1e-3 * y'"}) {
      row(text, "ever faster");
    }
    row("x' = 1 / x", "no finite value");
    row("x' = 1\nk = 2\nwhen x > 1: k = 3", "line 3");
    row("y' = v; v' = -9.8; y(0) = 1\nwhen y < 0: v = -0.5 * v", "ever faster");
  }
  void faultsAreNamed() {
    QFETCH(QString, text);
    QFETCH(QString, cause);
    const QString failure = failureOf({typed(text.toStdString())});
    QVERIFY2(failure.contains(cause), qPrintable(failure));
  }
};

QTEST_GUILESS_MAIN(EquationsTest)
#include "equations_test.moc"
