#include "signal/parts.h"

#include <QTest>

#include <cmath>
#include <numbers>
#include <numeric>

using namespace devs;
using namespace devs::test;

namespace {

/// 2 sin t.
const Part wave{"wave", "Sine", "{'amplitude': 2, 'frequency': 0.15915494309189535, 'quantum': 1e-7}"};
const Part unitLevel{"one", "Constant", "{'value': 1}"};

/// How far the last part's output gets from `truth`.
template <class Truth> double strayOf(const std::vector<Part>& parts, double until, const Truth& truth) {
  return runParts(parts, until)[parts.back().name + ".out"].errorFrom(truth, until);
}

} // namespace

class ControlBlocksTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aDelayIsExactOnPolynomials() {
    const std::vector<Part> parts{clockRamp,
                                  {"square", "Integrator", "{}", {"in<t"}},
                                  {"late", "Delay", "{'delay': 2.5, 'initial': 7}", {"in<square"}}};
    QCOMPARE_LT(strayOf(parts, 10, [](double t) { return t < 2.5 ? 7 : (t - 2.5) * (t - 2.5) / 2; }), 1e-12);
  }

  void aDelayClosesALoop() {
    // x' = -x(t - 1), with a history of 1.
    Recorder run = runParts({{"x", "Integrator", "{'initial': 1, 'quantum': 1e-7}", {"in<minus"}},
                             {"late", "Delay", "{'delay': 1, 'initial': 1}", {"in<x"}},
                             {"minus", "Gain", "{'gain': -1}", {"in<late"}}},
                            3);
    QCOMPARE_LT(std::abs(run["x.out"].at(2) + 0.5), 1e-6);
    QCOMPARE_LT(std::abs(run["x.out"].at(3) + 1.0 / 6), 1e-6);
  }

  void aDelayedWaveCrossesOncePerCrossing() {
    Recorder run = runParts({{"wave", "Sine", "{'frequency': 1}"},
                             {"late", "Delay", "{'delay': 0.25, 'initial': -1}", {"in<wave"}},
                             {"zero", "Crossing", "{'level': 0.5}", {"in<late"}}},
                            10);
    QCOMPARE(run["zero.rising"].samples.size(), 10U);
    QCOMPARE_LT(std::abs(run["zero.rising"].samples.back().time - (9.25 + 1.0 / 12)), 1e-4);
  }

  void aVariableDelayReadsThePastForwardsAndBackwards() {
    const std::vector<Part> parts{
        wave,
        {"lag", "Sine", "{'offset': 1, 'frequency': 0.5, 'quantum': 1e-7}"},
        {"late", "VariableDelay", "{'history': [0, 2], 'longest': 2}", {"in<wave", "delay<lag"}}};
    const auto truth = [](double t) {
      const double then = t - 1 - std::sin(std::numbers::pi * t);
      return 2 * (then < 0 ? then : std::sin(then));
    };
    QCOMPARE_LT(strayOf(parts, 20, truth), 2e-4);
    QVERIFY(failureOf({wave, {"late", "VariableDelay", "{}", {"in<wave", "delay<wave"}}}).contains("must be from 0"));
  }

  void aQuantizerCanWaitUntilALevelIsReached() {
    QCOMPARE(sentBy({{"wave", "Triangle", "{'period': 5, 'high': 2.5}"},
                     {"q", "Quantizer", "{'rounding': 'reached'}", {"in<wave"}}},
                    4.9),
             "0=0 1=1 2=2 4=1");
  }

  void aRateLimiterKeepsItsSlowRate() {
    const std::vector<Part> parts{{"step", "Step", "{'before': 0.5, 'after': 0}"},
                                  {"slow", "RateLimiter", "{'rise': 1e9, 'fall': 0.1, 'initial': 0.5}", {"in<step"}}};
    QCOMPARE_LT(strayOf(parts, 10, [](double t) { return std::clamp(0.6 - 0.1 * t, 0.0, 0.5); }), 1e-9);
  }

  void aSharpDerivativeIsRight() {
    const std::vector<Part> parts{{"wave", "Sine", "{'frequency': 0.15915494309189535}"},
                                  {"pid", "PID", "{'kp': 0, 'kd': 1, 'filter': 1e-4}", {"in<wave"}},
                                  {"back", "Integrator", "{}", {"in<pid"}}};
    QCOMPARE_LT(strayOf(parts, 6, [](double t) { return std::sin(t); }), 2e-3);
  }

  void aSamplerKeepsInStepWithPulsesOfTheSamePeriod() {
    const std::string period = "'period': " + toText(1.0 / 3);
    QCOMPARE(runParts({{"duty", "Constant", "{'value': 0.5}"},
                       {"pwm", "PWM", "{" + period + "}", {"in<duty"}},
                       {"seen", "UnitDelay", "{" + period + "}", {"in<pwm"}}},
                      100)["seen.out"]
                 .at(100),
             1.0);
  }

  void aStiffLoopOfBlocksIsNamed() {
    const Recorder run =
        runParts({unitLevel,
                  {"error", "Sum", "{'weights': [1, -1]}", {"in1<one", "in2<plant"}},
                  {"plant", "TransferFunction", "{'numerator': [1e4], 'denominator': [1, 1]}", {"in<error"}}},
                 3);
    QVERIFY(run.simulator.remarks().at(0).text.starts_with("/plant is stiff"));
  }

  void aTankRunsDryAndStaysSo_data() {
    QTest::addColumn<QString>("method");
    for (const char* method : {"QSS1", "QSS2", "QSS3", "LIQSS1", "LIQSS2"}) {
      QTest::newRow(method) << method;
    }
  }
  void aTankRunsDryAndStaysSo() {
    QFETCH(QString, method);
    Recorder run = runParts(
        {{"h", "Integrator", "{'initial': 1, 'minimum': 0, 'method': '" + method.toStdString() + "'}", {"in<f"}},
         {"f", "Function", expression("-sqrt(h)"), {"h<h"}}},
        100);
    QCOMPARE_LT(run["h.out"].errorFrom([](double t) { return std::pow(std::max(1 - t / 2, 0.0), 2); }, 4), 2e-3);
    QCOMPARE(run["h.out"].at(2.1), 0.0);
    QCOMPARE(run.simulator.nextTime(), never);
  }

  void aLimitedIntegratorDoesNotWindUp() {
    const std::vector<Part> parts{wave, {"x", "Integrator", "{'minimum': -1, 'maximum': 1}", {"in<wave"}}};
    const auto truth = [](double t) {
      const double phase = std::fmod(t, 2 * std::numbers::pi);
      if (phase > std::numbers::pi) {
        return std::max(-1 - 2 * std::cos(t), -1.0);
      }
      return std::min((t == phase ? 2 : 1) - 2 * std::cos(t), 1.0);
    };
    QCOMPARE_LT(strayOf(parts, 20, truth), 3e-4);
  }

  void staticBlocksFollowTheirCurves() {
    const auto through = [](const std::string& type, const std::string& parameters, const auto& curve) {
      return strayOf({wave, {"block", type, parameters, {"in<wave"}}}, 20,
                     [&](double t) { return curve(2 * std::sin(t)); });
    };
    QCOMPARE_LT(through("Limiter", "{'minimum': -0.5}", [](double u) { return std::clamp(u, -0.5, 1.0); }), 1e-6);
    QCOMPARE_LT(through("DeadZone", "{'maximum': 0.5}", [](double u) { return u - std::clamp(u, -1.0, 0.5); }), 1e-6);
    const auto valley = [](double u) { return std::min(u < 0 ? -u : 3 * u, u < 0 ? 1.0 : 3.0); };
    QCOMPARE_LT(through("Lookup", "{'points': [[-1, 1], [0, 0], [1, 3]]}", valley), 1e-6);
  }

  void aMapIsBilinear() {
    // The table holds x y + x, which bilinear interpolation gives exactly.
    const Part map{"map",
                   "Lookup2D",
                   "{'x_points': [-1, 0, 3], 'y_points': [0, 5], 'values': [[-1, -6], [0, 0], [3, 18]]}",
                   {"x<wave", "y<t"}};
    const auto truth = [](double t) { return std::max(2 * std::sin(t), -1.0) * (std::min(t, 5.0) + 1); };
    QCOMPARE_LT(strayOf({wave, clockRamp, map}, 10, truth), 3e-4);
  }

  void aRateLimiterFollowsAFixedStepSolution() {
    Recorder run = runParts({wave, {"slow", "RateLimiter", "{'rise': 1, 'fall': 1.5, 'initial': 1}", {"in<wave"}}}, 20);
    double output = 1;
    for (int index = 1; index < 200'000; ++index) {
      output += std::clamp(2 * std::sin(1e-4 * index) - output, -1.5e-4, 1e-4);
      QCOMPARE_LT(std::abs(run["slow.out"].at(1e-4 * index) - output), 5e-4);
    }
    QCOMPARE_LT(run["slow.out"].samples.size(), 2 * run["wave.out"].samples.size());
  }

  void aControllerAnswersAStep() {
    const Part pid{"pid", "PID", "{'kp': 2, 'ki': 3, 'kd': 0.5, 'filter': 0.1}", {"in<one"}};
    QCOMPARE_LT(strayOf({unitLevel, pid}, 5, [](double t) { return 2 + 3 * t + 5 * std::exp(-10 * t); }), 1e-3);
  }

  void aControllerLeavesItsLimitAsSoonAsTheErrorTurns() {
    // Back-calculation holds the integral at 1, so the output falls from 1 - 0.5 at once.
    Recorder run = runParts({{"error", "Step", "{'time': 100, 'before': 1, 'after': -0.5}"},
                             {"pid", "PID", "{'ki': 1, 'maximum': 1}", {"in<error"}}},
                            102);
    QCOMPARE(run["pid.out"].at(99), 1.0);
    QCOMPARE_LT(std::abs(run["pid.out"].at(101)), 3e-4);
  }

  void linearSystemsGiveTheirStepResponses() {
    const auto ringing = [](double t) { return 1 - std::exp(-t) * (std::cos(2 * t) + std::sin(2 * t) / 2); };
    const Part ratio{"ratio", "TransferFunction", "{'numerator': [10], 'denominator': [2, 4, 10]}", {"in<one"}};
    QCOMPARE_LT(strayOf({unitLevel, ratio}, 10, ringing), 3e-4);
    const Part matrices{
        "matrices", "StateSpace", "{'A': [[0, 1], [-5, -2]], 'B': [[0], [5]], 'C': [[1, 0]]}", {"in<one"}};
    QCOMPARE_LT(strayOf({unitLevel, matrices}, 10, ringing), 3e-4);
    const Part lead{"lead", "TransferFunction", "{'numerator': [3, 1], 'denominator': [1, 1]}", {"in<one"}};
    QCOMPARE_LT(strayOf({unitLevel, lead}, 10, [](double t) { return 1 + 2 * std::exp(-t); }), 3e-4);
  }

  void aControllerAndAPlantCloseALoop() {
    // (2 + 2 / s) × 1 / (s + 1) is 2 / s.
    const std::vector<Part> loop{unitLevel,
                                 {"error", "Sum", "{'weights': [1, -1]}", {"in1<one", "in2<plant"}},
                                 {"pid", "PID", "{'kp': 2, 'ki': 2}", {"in<error"}},
                                 {"plant", "TransferFunction", "{'denominator': [1, 1]}", {"in<pid"}}};
    QCOMPARE_LT(strayOf(loop, 10, [](double t) { return 1 - std::exp(-2 * t); }), 3e-4);
  }

  void sampledSystemsFollowTheirDifferenceEquations() {
    const auto held = [](const std::vector<Part>& parts) {
      Recorder run = runParts(parts, 5);
      QStringList levels;
      for (const double time : {0.5, 1.5, 2.5, 3.5}) {
        levels.append(QString::number(run[parts.back().name + ".out"].at(time)));
      }
      return levels.join(' ');
    };
    const Part first{"first", "UnitDelay", "{'initial': 9}", {"in<t"}};
    QCOMPARE(held({clockRamp, first}), "9 0 1 2");
    QCOMPARE(held({clockRamp, first, {"second", "UnitDelay", "{}", {"in<first"}}}), "0 9 0 1");
    QCOMPARE(held({unitLevel, {"last", "UnitDelay", "{}", {"in<sum"}}, {"sum", "Sum", "{}", {"in1<one", "in2<last"}}}),
             "1 2 3 4");
    QCOMPARE(
        held({unitLevel,
              {"ratio", "SampledTransferFunction", "{'numerator': [1, 0], 'denominator': [1, -0.5]}", {"in<one"}}}),
        "1 1.5 1.75 1.875");
    QCOMPARE(held({clockRamp, {"matrices", "SampledStateSpace", "{'A': [[2]], 'initial': [1]}", {"in<t"}}}),
             "1 2 5 12");
  }

  void pulsesAreAsWideAsTheDuty() {
    const auto pulses = [](const std::string& duty) {
      Recorder run = runParts({{"duty", "Constant", "{'value': " + duty + "}"},
                               {"pwm", "PWM", "{'period': 0.1, 'high': 5}", {"in<duty"}},
                               {"area", "Integrator", "{}", {"in<pwm"}}},
                              100);
      return run["area.out"].at(100);
    };
    QCOMPARE_LT(std::abs(pulses("0.3") - 150), 2e-4);
    QCOMPARE_LT(std::abs(pulses("0")), 2e-4);
    QCOMPARE_LT(std::abs(pulses("1") - 500), 2e-4);
  }

  void aTriangleRisesAndFalls() {
    const auto truth = [](double t) { return std::min(2 * std::fmod(t, 4), (4 - std::fmod(t, 4)) / 1.5) - 1; };
    QCOMPARE_LT(strayOf({{"wave", "Triangle", "{'period': 4, 'low': -1, 'rising': 0.25}"}}, 20, truth), 1e-12);
  }

  void noiseHasItsMeanAndSpread() {
    Recorder run = runParts({{"noise", "Noise", "{'mean': 3, 'sd': 2}"}}, 999.95);
    QCOMPARE(run["noise.out"].samples.size(), 10'000U);
    double sum = 0;
    double squares = 0;
    for (const Wire::Sample& sample : run["noise.out"].samples) {
      sum += sample.value.number() - 3;
      squares += std::pow(sample.value.number() - 3, 2);
    }
    // Four standard errors.
    QCOMPARE_LT(std::abs(sum / 10'000), 0.08);
    QCOMPARE_LT(std::abs(squares / 10'000 - 4), 0.23);
  }

  void aFunctionRoundsAndTakesAngles() {
    const auto of = [](const std::string& text, const auto& truth) {
      return strayOf({clockRamp, {"f", "Function", expression(text), {"t<t"}}}, 9.87654321, truth);
    };
    QCOMPARE_LT(of("floor(3 - t)", [](double t) { return t == 0 ? 2 : std::floor(3 - t); }), 1e-12);
    QCOMPARE_LT(of("mod(t - 5, 2)", [](double t) { return std::fmod(t + 1, 2); }), 1e-8);
    QCOMPARE_LT(of("atan2(sin(t), cos(t))", [](double t) { return std::remainder(t, 2 * std::numbers::pi); }), 2e-4);
  }

  void badParametersAreNamed_data() {
    QTest::addColumn<QString>("type");
    QTest::addColumn<QString>("parameters");
    QTest::addColumn<QString>("named");
    const auto row = [](const char* type, const char* parameters, const char* named) {
      QTest::addRow("%s %s", type, parameters) << type << parameters << named;
    };
    row("Limiter", "{'minimum': 2}", "minimum");
    row("Integrator", "{'minimum': 2}", "initial");
    row("Lookup", "{'points': [[1, 1], [0, 0]]}", "rise");
    row("Lookup2D", "{'values': [[1, 2]]}", "2 rows of 2");
    row("TransferFunction", "{'numerator': [1, 0, 0]}", "numerator");
    row("TransferFunction", "{'denominator': [0]}", "denominator");
    row("StateSpace", "{'A': [[1, 2]]}", "A");
    row("Delay", "{'delay': 0}", "delay");
  }
  void badParametersAreNamed() {
    QFETCH(QString, type);
    QFETCH(QString, parameters);
    QFETCH(QString, named);
    const QString failure = failureOf({{"block", type.toStdString(), parameters.toStdString()}});
    QVERIFY2(failure.contains(named), qPrintable(failure));
  }
};

QTEST_GUILESS_MAIN(ControlBlocksTest)
#include "control_blocks_test.moc"
