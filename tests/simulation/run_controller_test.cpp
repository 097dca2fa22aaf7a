#include "run_fixture.h"
#include "session/checkpoints.h"

#include <devs/block.h>

#include <QElapsedTimer>
#include <QSignalSpy>

using namespace devs;
using namespace devs::gui;
using namespace devs::test;

namespace {

/// The one atomic /a, with its output coupled to its input.
std::string loneScript(const std::string& script, const std::string& simulation = R"({"until": 10})") {
  return R"({"format": "devs-studio", "version": 1, "root": "Top", "simulation": )" + simulation +
         R"(, "types": {"A": {"inputs": ["in"], "outputs": ["out"], "script": )" + toJson(script) +
         R"(}, "Top": {"components": [{"name": "a", "type": "A"}], "couplings": [{"from": "a.out", "to": "a.in"}]}}})";
}

struct Uncopyable {
  static void describe(Block<Uncopyable>& block) {
    block.show("n", [](const Uncopyable& atomic) { return *atomic.count; });
  }
  [[nodiscard]] Ticks ta() const { return unit; }
  void internal(Context& /*context*/) { ++*count; }

  std::unique_ptr<int> count = std::make_unique<int>(0);
};

} // namespace

class RunControllerTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void stepsAndRoundsGoBothWays() {
    Rig rig(clockModel);
    const auto after = [&](void (RunController::*move)()) {
      (rig.run.*move)();
      return rig.settle() ? rig.frame().cursor : Moment{.time = -1};
    };
    QCOMPARE(after(&RunController::step), (Moment{unit, 2}));
    QCOMPARE(after(&RunController::stepRound), (Moment{2 * unit, 1}));
    QVERIFY(rig.frame().inStep);
    QCOMPARE(after(&RunController::step), (Moment{2 * unit, 2}));
    QCOMPARE(after(&RunController::stepRoundBack), (Moment{2 * unit, 1}));
    QCOMPARE(after(&RunController::stepRoundBack), (Moment{unit, 2}));
    QCOMPARE(after(&RunController::stepBack), Moment{});
    QCOMPARE(after(&RunController::stepBack), Moment{});
    QCOMPARE(rig.frame().head, (Moment{2 * unit, 2}));
    QCOMPARE(rig.frame().schedule.at(0).deadline, unit);
  }

  void framesShowMessagesCrossingTheLevel() {
    Rig rig(clockModel);
    rig.run.step();
    QVERIFY(rig.settle());
    QCOMPARE(rig.frame().rounds.size(), 2U);
    QCOMPARE(rig.frame().rounds[0].messages.at(0).from, (WireSource{"clock", "tick"}));
    QCOMPARE(rig.frame().rounds[0].transitions.at(1).component, "box");
    QCOMPARE(rig.frame().rounds[1].messages.at(0).from, (WireSource{"box", "out"}));

    rig.run.setLevel("/box");
    rig.run.seek({.time = 3 * unit, .round = 1});
    QVERIFY(rig.settle());
    QVERIFY(rig.frame().jumped);
    QCOMPARE(rig.frame().rounds.size(), 1U);
    QCOMPARE(rig.frame().rounds[0].messages.at(0).from, (WireSource{"", "in"}));
    QCOMPARE(rig.frame().atomics.at(0).state.at(0).value, Value(6));
  }

  void anAtomicThatCannotBeCopiedIsReplayedFromTheStart() {
    Rig rig(R"({"format": "devs-studio", "version": 1, "root": "Top", "simulation": {"until": 2e6},
                "types": {"Top": {"components": [{"name": "a", "type": "test.Uncopyable"}]}}})");
    rig.library->add(makeType<Uncopyable>("test.Uncopyable"));
    rig.run.run();
    rig.run.seek(endOfStep(never));
    rig.run.stepBack();
    QVERIFY(rig.settle());
    QCOMPARE(rig.frame().atomics.at(0).state.at(0).value, Value(1'999'999));
  }

  void aSeriesTickedLateGetsItsPast() {
    Rig rig(clockModel);
    rig.run.seek(endOfStep(3 * unit));
    rig.run.stepBack();
    QVERIFY(rig.settle());
    const QSignalSpy filled(&rig.run, &RunController::seriesFilled);
    rig.run.setPlots({plotOf("/box/adder.sum"), plotOf("/nowhere.x")});
    rig.run.seek(endOfStep(4 * unit));
    QVERIFY(rig.settle());
    QTRY_COMPARE_WITH_TIMEOUT(filled.size(), 1, patience);
    const Samples sums{{{0, 0}, 0}, {{unit, 1}, 1}, {{2 * unit, 1}, 3}, {{3 * unit, 1}, 6}, {{4 * unit, 1}, 10}};
    QCOMPARE(recordedSamples(rig.run, "/box/adder.sum"), sums);
    QVERIFY(!rig.run.series().rejection({.address = "/nowhere.x"}).empty());
  }

  void breakpointsPauseAFullSpeedRun_data() {
    QTest::addColumn<QString>("kind");
    QTest::addColumn<QString>("address");
    QTest::addColumn<QString>("condition");
    QTest::addColumn<QList<int>>("times");
    QTest::newRow("transition") << "transition" << "/box/adder" << "external" << QList{1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    QTest::newRow("other kind") << "transition" << "/clock" << "external" << QList<int>();
    QTest::newRow("message") << "message" << "/box.in" << "value % 4 == 0" << QList{4, 8};
    QTest::newRow("becomes true") << "condition" << "/box/adder" << "sum > 10" << QList{5};
  }

  void breakpointsPauseAFullSpeedRun() {
    QFETCH(QString, kind);
    QFETCH(QString, address);
    QFETCH(QString, condition);
    Rig rig(clockModel);
    rig.run.setBreakpoints({{kind.toStdString(), address.toStdString(), condition.toStdString()},
                            {.kind = "transition", .address = "/clock", .enabled = false}});
    QList<int> paused;
    while (rig.run.state() != RunState::Finished) {
      rig.run.run();
      QVERIFY(rig.settle());
      if (!rig.frame().pauseReason.empty()) {
        paused << static_cast<int>(rig.frame().cursor.time / unit);
      }
    }
    QTEST(paused, "times");
  }

  void aBreakpointOnAContinuousVariablePausesAtTheCrossing() {
    // x = 4t - t², a parabola that needs no event. It is above 3 from time 1 to 3.
    Rig rig(
        QString("{`format`: `devs-studio`, `version`: 1, `root`: `Top`, `simulation`: {`until`: 5}, `types`: {`Top`: "
                "{`components`: [{`name`: `v`, `type`: `signal.Ramp`, `parameters`: {`initial`: 4, `slope`: -2}}, "
                "{`name`: `x`, `type`: `signal.Integrator`}], `couplings`: [{`from`: `v.out`, `to`: `x.in`}]}}}")
            .replace('`', '"')
            .toStdString());
    *rig.library = Library::standard();
    rig.run.setBreakpoints({{"condition", "/x", "x > 3"}, {"condition", "/x", "x < -1.0625 and x > -1.07"}});
    const auto shownX = [&] { return rig.frame().atomics.back().state.front().value.number(); };
    for (const auto& [time, x] : {std::pair(unit, 3.0), std::pair(4 * unit + unit / 4, -1.0625)}) {
      rig.run.run();
      QVERIFY(rig.settle());
      QCOMPARE(rig.run.state(), RunState::Paused);
      QCOMPARE(rig.frame().cursor.time, time + 1);
      QCOMPARE_LT(std::abs(shownX() - x), 1e-8);
    }
    rig.run.run();
    QVERIFY(rig.settle());
    QCOMPARE(rig.run.state(), RunState::Finished);
    QCOMPARE(shownX(), -5.0);
    rig.run.stepBack();
    QVERIFY(rig.settle());
    QCOMPARE(rig.frame().shownTime(), 0);
    rig.run.setBreakpoints({});
    rig.run.run();
    QVERIFY(rig.settle());
    QVERIFY(rig.frame().complete && rig.frame().cursor == rig.frame().head);
  }

  void aBreakpointThatCannotBeCheckedSaysWhy() {
    for (const auto& [breakpoint, cause] : std::vector<std::pair<model::Breakpoint, QString>>{
             {{"condition", "/clock", "waiting > 1"}, "waiting"},
             {{"condition", "/clock", "n + 1"}, "not true or false"},
             {{"condition", "/clock", "(function() while true do end end)()"}, "second"},
             {{"transition", "/gone"}, "no component /gone"},
             {{"message", "/clock.n"}, "not a port"}}) {
      Rig rig(clockModel);
      rig.limits.secondsPerCall = 2;
      rig.run.setBreakpoints({breakpoint});
      rig.run.run();
      QVERIFY(rig.settle());
      QCOMPARE(rig.run.state(), RunState::Paused);
      QVERIFY2(QString::fromStdString(rig.frame().pauseReason).contains(cause), rig.frame().pauseReason.c_str());
    }
  }

  void injectingInThePastDiscardsTheFuture() {
    Rig rig(clockModel);
    const QSignalSpy discarded(&rig.run, &RunController::futureDiscarded);
    rig.run.seek(endOfStep(5 * unit));
    QVERIFY(rig.settle());
    rig.run.inject({.port = rig.input("/box", "in"), .value = 1000});
    rig.run.seek(endOfStep(7 * unit));
    rig.run.seek(endOfStep(2 * unit));
    rig.run.inject({.port = rig.input("/box/adder", "in"), .value = 100});
    rig.run.setLevel("/box");
    rig.run.run();
    QVERIFY(rig.settle());
    QCOMPARE(discarded.size(), 1);
    QCOMPARE(rig.run.journal().size(), 1U);
    QCOMPARE(rig.frame().atomics.at(0).state.at(0).value, Value(155));
  }

  void aFailureKeepsWhatItsRoundPrinted() {
    Rig rig(loneScript("function ta() return 1 end\nfunction internal() print('at', now()) assert(now() < 2) end"));
    rig.run.run();
    QVERIFY(rig.settle());
    QCOMPARE(rig.frame().failure->line, 2);
    QCOMPARE(rig.frame().failure->type, "A");
    QCOMPARE(rig.frame().failure->printed.size(), 1U);
    QVERIFY(rig.frame().failure->printed[0].starts_with("/a: at\t2"));
  }

  void aFaultyModelIsRefused() {
    Rig rig(clockModel);
    rig.model.findType("Top")->components[0].type = "Clok";
    rig.run.run();
    QVERIFY(rig.settle());
    QCOMPARE(rig.run.state(), RunState::Failed);
    QVERIFY(QString::fromStdString(rig.frame().failure->message).contains("Clok"));
    QCOMPARE(rig.frame().failure->item, rig.model.findType("Top")->components[0].id);
  }

  void onlySteppingIsStrict() {
    Rig rig(loneScript("function ta(s) s.asked = now() return 1 end"));
    rig.run.run();
    QVERIFY(rig.settle());
    QCOMPARE(rig.run.state(), RunState::Finished);
    rig.run.reset();
    rig.run.step();
    QVERIFY(rig.settle());
    QCOMPARE(rig.run.state(), RunState::Failed);
  }

  void anEditStopsTheRunAndTheNextStartsAnew() {
    Rig rig(clockModel);
    rig.model.simulation.until.reset();
    rig.run.run();
    QTRY_VERIFY_WITH_TIMEOUT(rig.frame().counts.steps > 0, patience);
    rig.model.findType("Clock")->parameters[0].value = 7;
    rig.run.outdate();
    QVERIFY(rig.run.outdated());
    QCOMPARE(rig.run.state(), RunState::Paused);
    rig.run.step();
    QVERIFY(rig.settle());
    QVERIFY(!rig.run.outdated());
    QCOMPARE(rig.frame().head.time, 7 * unit);
  }

  void aLaterEndTimeExtendsTheRunAndAnEarlierOneOutdatesIt() {
    Rig rig(clockModel);
    rig.run.run();
    QVERIFY(rig.settle());
    QVERIFY(rig.frame().complete);
    rig.run.setUntil(12);
    QTRY_COMPARE_WITH_TIMEOUT(rig.run.state(), RunState::Paused, patience);
    rig.run.step();
    QVERIFY(rig.settle());
    QCOMPARE(rig.frame().cursor.time, 11 * unit);
    rig.run.setUntil(5);
    QTRY_VERIFY_WITH_TIMEOUT(rig.run.outdated(), patience);
  }

  void pacedRunsAreNeverEarly() {
    // Ten steps of two rounds: 10 × 0.02 s in real time, and 19 gaps of 0.01 s by rounds.
    for (const Pace pace : {Pace{Pace::Kind::SecondsPerUnit, 0.02}, Pace{Pace::Kind::RoundsPerSecond, 100}}) {
      Rig rig(clockModel);
      rig.run.setPace(pace);
      QElapsedTimer timer;
      timer.start();
      rig.run.run();
      QVERIFY(rig.settle());
      QVERIFY(timer.elapsed() >= 190);
      QCOMPARE(rig.frame().counts.steps, 10U);
    }
  }

  void aLongWaitEndsWithAChangeOfPace() {
    Rig rig(clockModel);
    rig.run.setPace({.kind = Pace::Kind::SecondsPerUnit, .rate = 1e6});
    rig.run.run();
    rig.run.setLevel("/box"); // The frame for that comes from within the wait.
    QTRY_COMPARE_WITH_TIMEOUT(rig.frame().level, "/box", patience);
    rig.run.setPace({});
    QVERIFY(rig.settle());
    QCOMPARE(rig.run.state(), RunState::Finished);
  }

  void checkpointsAreThinnedToTheirBudget() {
    Rig rig(clockModel);
    rig.model.simulation.until.reset();
    Simulator simulator = rig.straight();
    const std::size_t budget = std::size_t{256} << 20;
    Checkpoints checkpoints(budget);
    for (int step = 0; step < 1000; ++step) {
      simulator.step();
      checkpoints.add(std::make_shared<Checkpoint>(simulator, 0));
      QVERIFY(checkpoints.bytes() <= budget);
    }
    QCOMPARE(checkpoints.latest(simulator.now())->moment(), simulator.now());
    QVERIFY(checkpoints.latest(endOfStep(500 * unit))->moment().time > 250 * unit);
  }

  // Last, since the stuck script keeps a processor busy until the program ends.
  void aFailureLeavesTheCursorAtTheLastCompleteRound_data() {
    QTest::addColumn<QString>("script");
    QTest::addColumn<QString>("simulation");
    QTest::addColumn<QString>("cause");
    QTest::addColumn<int>("time");
    QTest::addColumn<unsigned>("round");
    const QString ticking = "function ta() return 1 end\nfunction internal() if now() == 3 then %1 end end";
    QTest::newRow("error") << ticking.arg("error('boom')") << "{}" << "boom" << 2 << 1U;
    QTest::newRow("stuck") << ticking.arg("string.find(string.rep('a', 400), '.-.-.-.-b')") << "{}" << "second" << 2
                           << 1U;
    QTest::newRow("loop") << ticking.arg("emit('out')") + " function external() emit('out') end"
                          << R"({"max_rounds": 50})" << "zero-time loop" << 3 << 50U;
    QTest::newRow("far") << "function ta() return now() < 2 and 1 or 1e20 end" << "{}" << "resolution" << 2 << 1U;
  }

  void aFailureLeavesTheCursorAtTheLastCompleteRound() {
    QFETCH(QString, script);
    QFETCH(QString, simulation);
    QFETCH(QString, cause);
    QFETCH(int, time);
    QFETCH(unsigned, round);
    Rig rig(loneScript(script.toStdString(), simulation.toStdString()));
    rig.limits.secondsPerCall = cause == "second" ? 0.5 : 10;
    const QSignalSpy failed(&rig.run, &RunController::failed);
    rig.run.run();
    QVERIFY(rig.settle());
    QCOMPARE(rig.run.state(), RunState::Failed);
    QCOMPARE(failed.size(), 1);
    const Failure failure = rig.frame().failure.value();
    QVERIFY2(QString::fromStdString(failure.message).contains(cause), failure.message.c_str());
    QCOMPARE(failure.culprits, std::vector<std::string>{"/a"});
    QCOMPARE(failure.zeroTimeLoop, cause == "zero-time loop");
    QCOMPARE(rig.frame().cursor, (Moment{time * unit, round}));

    rig.run.stepRoundBack();
    QVERIFY(rig.settle());
    QCOMPARE(rig.run.state(), RunState::Paused);
    rig.run.step();
    rig.run.step();
    QVERIFY(rig.settle());
    QCOMPARE(rig.frame().cursor, (Moment{time * unit, round}));
  }
};

QTEST_GUILESS_MAIN(RunControllerTest)
#include "run_controller_test.moc"
