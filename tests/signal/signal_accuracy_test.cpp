#include "signal/parts.h"

#include <QTest>

#include <cmath>
#include <numbers>

using namespace devs;
using namespace devs::test;

namespace {

using Parts = std::vector<Part>;

/// "rises/falls" of the last part through `level`.
QString crossingsOf(Parts parts, double level, double until) {
  parts.push_back({"watch", "Crossing", toJson(Value::record({{"level", level}})), {"in<" + parts.back().name}});
  const Recorder run = runParts(parts, until);
  return QString::fromStdString(toText(run.variable("/watch", "rises")) + "/" +
                                toText(run.variable("/watch", "falls")));
}

/// How often the last part's level changes after time 0.
std::size_t changesOf(const Parts& parts, double until) {
  Recorder run = runParts(parts, until);
  const Wire& wire = run[parts.back().name + ".out"];
  std::size_t changes = 0;
  double level = wire.at(0);
  for (const Wire::Sample& sample : wire.samples) {
    changes += std::exchange(level, wire.at(sample.time)) != wire.at(sample.time) ? 1 : 0;
  }
  return changes;
}

/// x' = rate · (goal - x), with x last.
Parts lag(const std::string& integrator, double goal = 0, double rate = 1) {
  return {{"goal", "Constant", toJson(Value::record({{"value", goal}}))},
          {"slope", "Sum", toJson(Value::record({{"weights", Value::list({rate, -rate})}})), {"in1<goal", "in2<x"}},
          {"x", "Integrator", "{" + integrator + "}", {"in<slope"}}};
}

Parts with(Parts parts, const Parts& more) {
  parts.insert(parts.end(), more.begin(), more.end());
  return parts;
}

/// u - 1·u for a step of 5 at time 1, which is 5 for a round.
Parts glitch() {
  return {{"u", "Step", "{'after': 5}"},
          {"copy", "Gain", "{}", {"in<u"}},
          {"zero", "Sum", "{'weights': [1, -1]}", {"in1<u", "in2<copy"}}};
}

} // namespace

class SignalAccuracyTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void everyWatcherSeesEachCycleOnce_data() {
    QTest::addColumn<QString>("sine");
    for (const char* order : {"1", "2", "3"}) {
      for (const char* quantum : {"0.01", "0.0003"}) {
        QTest::addRow("%s %s", order, quantum)
            << QString("{'frequency': 50, 'phase': 0.1, 'order': %1, 'quantum': %2}").arg(order, quantum);
      }
    }
  }
  void everyWatcherSeesEachCycleOnce() {
    QFETCH(QString, sine);
    const Part mains{"u", "Sine", sine.toStdString()};
    const double until = sine.contains("'order': 1") ? 0.1 : 4;
    const auto cycles = static_cast<std::size_t>(std::lround(50 * until));
    const QString each = QString("%1/%1").arg(cycles);
    QCOMPARE(crossingsOf({mains}, 0, until), each);
    QCOMPARE(crossingsOf({mains, {"g", "Gain", "{'gain': 325}", {"in<u"}}}, 100, until), each);
    QCOMPARE(crossingsOf({mains, {"f", "Function", expression("u + u^3"), {"u<u"}}}, 0.7, until), each);
    QCOMPARE(crossingsOf({mains, {"d", "queueing.Delay", "{'duration': 1}", {"in<u"}}}, 0, until + 1), each);
    const Part hum{"v", "Sine", "{'frequency': 50, 'amplitude': 0.7, 'phase': 0.2, 'quantum': 0.004}"};
    QCOMPARE(crossingsOf({mains, hum, {"s", "Sum", "{}", {"in1<u", "in2<v"}}}, 0, until), each);
    QCOMPARE(changesOf({mains, {"b", "Comparator", "{}", {"in<u"}}}, until), 2 * cycles);
    QCOMPARE(changesOf({mains, {"b", "Hysteresis", "{'lower': -1e-7, 'upper': 1e-7}", {"in<u"}}}, until), 2 * cycles);
    QCOMPARE(changesOf({mains, {"b", "Function", expression("sign(u)"), {"u<u"}}}, until), 2 * cycles);
    QCOMPARE(changesOf({mains, {"one", "Constant"}, {"b", "Switch", "{}", {"control<u", "above<one"}}}, until),
             2 * cycles);
    QCOMPARE(changesOf({mains, {"b", "Quantizer", "{}", {"in<u"}}}, until), 4 * cycles);
  }

  void aCrossingKeepsTheAccuracyOfItsInput() {
    Recorder run = runParts({{"u", "Sine"}, {"watch", "Crossing", "{}", {"in<u"}}}, 200.2);
    QCOMPARE(run["watch.rising"].samples.size(), 200U);
    for (const Wire::Sample& rise : run["watch.rising"].samples) {
      QCOMPARE_LT(std::abs(rise.time - std::round(rise.time)), 1.05e-4 / (2 * std::numbers::pi));
    }
  }

  void touchingALevelIsNoCrossing() {
    for (const char* text : {"(t-2)^2", "sin(t)^2", "(t-2)^4", "1-cos(3*t)", "exp(-t)", "abs(sin(t))"}) {
      QCOMPARE(crossingsOf({clockRamp, {"f", "Function", expression(text), {"t<t"}}}, 0, 30), "0/0");
    }
    for (const char* sine : {"{}", "{'order': 2}", "{'phase': 1.5707963267948966}"}) {
      QCOMPARE(crossingsOf({{"u", "Sine", sine}}, 1, 50), "0/0");
    }
    QCOMPARE(crossingsOf({{"u", "Sine"}, {"p", "Product", "{}", {"in1<u", "in2<u"}}}, 0, 50), "0/0");
    // A tank is filled to the mark, and emptied again.
    const Part flow{"flow", "Table", "{'points': [[0, 1], [5, -1]], 'interpolation': 'hold'}"};
    QCOMPARE(crossingsOf({flow, {"tank", "Integrator", "{}", {"in<flow"}}}, 5, 9), "0/0");
    QCOMPARE(
        sentBy({flow, {"tank", "Integrator", "{}", {"in<flow"}}, {"b", "Comparator", "{'threshold': 2}", {"in<tank"}}},
               9),
        "0=0 2=1 8=0");
  }

  void signalsThatCancelCrossNothing() {
    const Parts phases{{"a", "Sine"},
                       {"b", "Sine", "{'phase': 2.0943951023931953}"},
                       {"c", "Sine", "{'phase': 4.1887902047863905}"},
                       {"sum", "Sum", "{'weights': [1, 1, 1]}", {"in1<a", "in2<b", "in3<c"}}};
    QCOMPARE(crossingsOf(phases, 0, 10), "0/0");
    QCOMPARE(sentBy(with(phases, {{"high", "Comparator", "{}", {"in<sum"}}}), 10), "0=0");
    QCOMPARE(crossingsOf({clockRamp, {"f", "Function", expression("sin(t) + sin(t + pi)"), {"t<t"}}}, 0, 10), "0/0");
  }

  void aCrestThatBarelyPassesALevelCounts() {
    QCOMPARE(crossingsOf({{"u", "Sine"}}, 0.99999, 100), "100/100");
    QCOMPARE(crossingsOf({{"u", "Sine", "{'quantum': 0.01}"}}, 0.995, 100), "100/100");
    QCOMPARE(crossingsOf({clockRamp, {"f", "Function", expression("sin(2*pi*t)"), {"t<t"}}}, 0.99999, 100), "100/100");
  }

  void aStateThatHasShrunkKeepsItsDigits() {
    // It decays for 15 time constants and grows for 15, back to where it began.
    Recorder run = runParts({{"k", "Step", "{'time': 15, 'before': -1}"},
                             {"rate", "Product", "{}", {"in1<k", "in2<x"}},
                             {"x", "Integrator", "{'initial': 1}", {"in<rate"}}},
                            30);
    QCOMPARE_LT(std::abs(run["x.out"].at(30) - 1), 2e-3);
    Recorder decay = runParts(with(lag("'initial': 1"), {{"watch", "Crossing", "{'level': 1e-9}", {"in<x"}}}), 30);
    QCOMPARE_LT(std::abs(decay["watch.falling"].samples.at(0).time - 9 * std::numbers::ln10), 2e-3);
  }

  void aDecayPassesEachLevelOnceAndNeverItsGoal() {
    for (const std::string method : {"QSS1", "QSS2", "QSS3", "LIQSS1"}) {
      for (const std::string quantum : {"'auto'", "1e-4", "0.0037"}) {
        std::string parameters = "'initial': 1, 'method': '" + method + "', 'quantum': ";
        parameters += quantum;
        for (const double level : {0.5, 0.0123, quantum == "0.0037" ? 0.02 : 0.0004}) {
          QVERIFY2(crossingsOf(lag(parameters), level, 200) == "0/1", (parameters + " " + toText(level)).c_str());
        }
        if (method != "QSS1") {
          QVERIFY2(crossingsOf(lag(parameters), 0, 2000) == "0/0", parameters.c_str());
          QVERIFY2(crossingsOf(lag(parameters, 3, 7), 3, 200) == "0/0", parameters.c_str());
        }
      }
    }
  }

  void anOscillatorCrossesTwiceInEachTurn() {
    for (const std::string method : {"QSS1", "QSS2", "QSS3"}) {
      const std::string parameters = "{'quantum': 0.001, 'method': '" + method + "'";
      QCOMPARE(crossingsOf({{"pull", "Gain", "{'gain': -1}", {"in<x"}},
                            {"v", "Integrator", parameters + "}", {"in<pull"}},
                            {"x", "Integrator", parameters + ", 'initial': 1}", {"in<v"}}},
                           0.2, 80 * std::numbers::pi),
               "40/40");
    }
  }

  void anOvershootWithinTheQuantumStaysInTheDomain() {
    for (const std::string method : {"QSS1", "QSS2", "QSS3"}) {
      // Torricelli's tank has x = (1 - t/2)², and is empty from time 2.
      Recorder run = runParts({{"drain", "Function", expression("-sqrt(x)"), {"x<x"}},
                               {"x", "Integrator", "{'initial': 1, 'method': '" + method + "'}", {"in<drain"}}},
                              5);
      QCOMPARE_LT(run["x.out"].errorFrom([](double t) { return t < 2 ? std::pow(1 - t / 2, 2) : 0; }, 5), 3e-4);
    }
    Recorder run =
        runParts({{"u", "Sine"}, {"f", "Function", expression("asin(u) + acos(u) + (1-u)^1.5"), {"u<u"}}}, 9);
    const auto truth = [](double t) {
      return std::numbers::pi / 2 + std::pow(1 - std::sin(2 * std::numbers::pi * t), 1.5);
    };
    QCOMPARE_LT(run["f.out"].errorFrom(truth, 9), 1e-3);
    const QString failure = failureOf({{"u", "Sine"}, {"f", "Function", expression("sqrt(u)"), {"u<u"}}});
    QVERIFY2(failure.contains("has no finite value at time 0.500"), qPrintable(failure));
  }

  void theAutomaticQuantumSuitsAnySize() {
    for (const double size : {1e-20, 1e-6, 1.0}) {
      for (const std::string method : {"QSS1", "QSS2", "QSS3", "LIQSS1"}) {
        const std::string named = "'method': '" + method + "'";
        const double allowed = (method.ends_with('1') ? 3e-3 : 3e-4) * size;
        Recorder decay = runParts(lag(named + ", 'initial': " + toText(size)), 5);
        QCOMPARE_LT(decay["x.out"].errorFrom([&](double t) { return size * std::exp(-t); }, 5), allowed);
        Recorder rise = runParts(lag(named, size), 5);
        QCOMPARE_LT(rise["x.out"].errorFrom([&](double t) { return size * (1 - std::exp(-t)); }, 5), allowed);
      }
      Recorder run = runParts({clockRamp,
                               {"u", "Sine", toJson(Value::record({{"amplitude", size}}))},
                               {"f", "Function", expression(toText(size) + "*sin(t)"), {"t<t"}}},
                              5);
      const auto wave = [&](double t) { return size * std::sin(2 * std::numbers::pi * t); };
      QCOMPARE_LT(run["u.out"].errorFrom(wave, 5), 1.01e-4 * size);
      QCOMPARE_LT(run["f.out"].errorFrom([&](double t) { return size * std::sin(t); }, 5), 1.01e-4 * size);
    }
  }

  void frictionThatHoldsAStateAtZeroDoesNotChatterAtEveryTick() {
    for (const std::string method : {"QSS1", "QSS2", "QSS3"}) {
      Recorder run = runParts({{"force", "Function", expression("0.5 - sign(v)"), {"v<v"}},
                               {"v", "Integrator", "{'method': '" + method + "'}", {"in<force"}}},
                              0.01);
      QCOMPARE_LT(run.variable("/v", "changes").integer(), 1000);
      QCOMPARE_LT(std::abs(run["v.out"].at(0.01)), 5e-4);
    }
  }

  void aTickThatIsTooCoarseFailsTheRunAndTheOneSuggestedWillDo_data() {
    QTest::addColumn<int>("index");
    for (int index = 0; index < 7; ++index) {
      QTest::addRow("%d", index) << index;
    }
  }
  void aTickThatIsTooCoarseFailsTheRunAndTheOneSuggestedWillDo() {
    QFETCH(int, index);
    const std::vector<Parts> models{lag("", 1, 1e9),
                                    lag("'method': 'QSS1'", 1, 1e8),
                                    lag("'method': 'QSS2', 'quantum': 0.001", 1, 1e9),
                                    lag("'initial': 1e-6", 0, 1e9),
                                    lag("", 1e-6, 1e9),
                                    {{"x", "Sine", "{'frequency': 1e9}"}},
                                    {clockRamp, {"x", "Function", expression("sin(1e9*t)"), {"t<t"}}}};
    const Parts& parts = models[static_cast<std::size_t>(index)];
    const QString failure = failureOf(parts, 1e-7);
    QVERIFY2(failure.contains("/x") && failure.contains("resolution to 1e-"), qPrintable(failure));
    const double tick = failure.section("resolution to ", 1).section(',', 0, 0).toDouble();
    QCOMPARE_LT(std::abs(runParts(parts, 1e-7, Resolution::of(tick).value())["x.out"].at(1e-7)), 1.01);
  }

  void aJumpOfTheInputNeedsNoFinerTick() {
    Recorder run =
        runParts({{"u", "Step"}, {"x", "Integrator", "{'quantum': 1e-4}", {"in<u"}}}, 3, *Resolution::of(0.01));
    QCOMPARE(run["x.out"].at(3), 2.0);
  }

  void whatHoldsForNoTimeDecidesNothing() {
    QCOMPARE(sentBy(with(glitch(), {{"b", "Hysteresis", "{}", {"in<zero"}}}), 3), "0=0");
    QCOMPARE(sentBy(with(glitch(), {{"b", "Comparator", "{}", {"in<zero"}}}), 3), "0=0");
    QCOMPARE(sentBy(with(glitch(), {{"b", "Quantizer", "{}", {"in<zero"}}}), 3), "0=0");
    QCOMPARE(crossingsOf(glitch(), 1, 3), "0/0");
    QCOMPARE(sentBy(with(glitch(), {{"b", "SampleHold", "{}", {"in<zero", "trigger<u"}}}), 3), "0=0 1=0");
    // The relay must wait for the Comparator, which itself waits.
    QCOMPARE(sentBy({{"u", "Step", "{'after': 5}"},
                     {"copy", "Comparator", "{'high': 5}", {"in<u"}},
                     {"zero", "Sum", "{'weights': [1, -1]}", {"in1<u", "in2<copy"}},
                     {"b", "Hysteresis", "{}", {"in<zero"}}},
                    3),
             "0=0");
  }

  void sampleHoldsOnOneTriggerShift() {
    for (const char* gain : {"in<first", "in<copy"}) {
      QCOMPARE(sentBy({clockRamp,
                       {"beat", "queueing.Source", "{'first': 1}"},
                       {"first", "SampleHold", "{}", {"in<t", "trigger<beat"}},
                       {"copy", "Gain", "{}", {"in<first"}},
                       {"second", "SampleHold", "{}", {gain, "trigger<beat"}}},
                      3),
               "1=0 2=1 3=2");
    }
  }

  void blocksSendTheirValueFromTimeZero() {
    const Part late{"u", "SampleHold", "{'period': 9, 'start': 5}", {"in<t"}};
    const auto sent = [&](const Part& block) { return sentBy({clockRamp, late, block}, 6); };
    QCOMPARE(sent({"b", "Function", expression("1 - u"), {"u<u"}}), "0=1 5=-4");
    QCOMPARE(sent({"b", "Comparator", "{'low': 7}", {"in<u"}}), "0=7 5=1");
    QCOMPARE(sent({"b", "Hysteresis", "{'starts_high': true}", {"in<u"}}), "0=1");
    QCOMPARE(sent({"b", "Sum", "{}", {"in1<u"}}), "0=0 5=5");
    QCOMPARE(sent({"b", "Gain", "{}", {"in<u"}}), "5=5");
    QCOMPARE(crossingsOf({clockRamp, late}, 2, 6), "1/0");
    // A reset is an event, and none has happened yet.
    QCOMPARE(runParts({clockRamp,
                       late,
                       {"f", "Function", expression("1 - u"), {"u<u"}},
                       {"x", "Integrator", "{'initial': 3}", {"reset<f"}}},
                      6)["x.out"]
                 .at(4),
             3.0);
  }

  void wiresThatCannotBeMeantAreRefused() {
    QString failure = failureOf({clockRamp, {"f", "Function", expression("e^t"), {"t<t"}}});
    QVERIFY2(failure.contains("/f: no wire reaches the input 'e'") && failure.contains("exp("), qPrintable(failure));
    failure = failureOf({clockRamp, {"p", "Product", "{}", {"in1<t"}}});
    QVERIFY2(failure.contains("/p: no wire reaches the input 'in2'"), qPrintable(failure));
    failure = failureOf({clockRamp, {"one", "Constant"}, {"g", "Gain", "{}", {"in<t", "in<one"}}});
    QVERIFY2(failure.contains("/g: 'in' is coupled to both"), qPrintable(failure));
    failure = failureOf({clockRamp,
                         {"one", "Constant"},
                         {"d", "queueing.Delay", "{}", {"in<t", "in<one"}},
                         {"g", "Gain", "{}", {"in<d"}}});
    QVERIFY2(failure.contains("/g: 'in' is coupled to both /t.out and /one.out"), qPrintable(failure));
    QCOMPARE(failureOf({{"a", "Step"}, {"b", "Step"}, {"x", "Integrator", "{}", {"reset<a", "reset<b"}}}),
             "no failure");
  }
};

QTEST_GUILESS_MAIN(SignalAccuracyTest)
#include "signal_accuracy_test.moc"
