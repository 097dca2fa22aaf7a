#include "run_fixture.h"
#include "session/explanation.h"
#include "session/trace_export.h"
#include "simulation/event_log.h"
#include "support/paths.h"

#include <QDir>
#include <QTemporaryDir>

using namespace devs;
using namespace devs::gui;
using namespace devs::test;

namespace {

/// Asks for every row, a screenful at a time, and spells each much as the trace does.
QStringList readLog(EventLog& log, const Network& network) {
  QStringList lines;
  if (!QTest::qWaitFor([&] { return log.isComplete(); }, patience)) {
    return lines;
  }
  for (EventLog::Row row = log.firstRow(); row < log.endRow(); ++row) {
    log.load(row, row + 30);
    if (log.entry(row) == nullptr && !QTest::qWaitFor([&] { return log.entry(row) != nullptr; }, patience)) {
      break;
    }
    const LogEntry& entry = *log.entry(row);
    lines << QString::fromStdString(network.resolution().format(entry.moment.time) + "," +
                                    std::to_string(entry.moment.round) + "," + network.path(entry.model) + "," +
                                    std::string(entry.event ? trace::eventName(*entry.event) : "print") + "," +
                                    entry.name + "," + toText(entry.value));
  }
  return lines;
}

QStringList chainText(const std::vector<Cause>& chain, const Network& network) {
  QStringList lines;
  for (const Cause& cause : chain) {
    const std::array kinds{"transition", "message", "outside", "start"};
    lines << QString("%1 %2 %3")
                 .arg(cause.moment.time / unit)
                 .arg(network.path(cause.component).c_str(), kinds.at(static_cast<std::size_t>(cause.kind)));
  }
  return lines;
}

} // namespace

class ReplayTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

  std::string exported(Rig& rig, ExportRequest request) {
    request.path = folder_.filePath("out.csv");
    rig.replayed([request](Replay& replay) { return exportRun(replay, request); });
    return readFile(request.path).toStdString();
  }

private Q_SLOTS:
  void theLogHoldsTheTraceAndThePrintedLines() {
    Rig rig(clockModel);
    rig.model.simulation.until = 1500;
    // Burning time brings checkpoints, from which the log is counted backwards.
    *rig.model.findType("Clock")->script += "\nfunction output() for i = 1, 10000 do end end";
    EventLog log(rig.run);
    log.setActive(true);
    rig.run.seek(endOfStep(1000 * unit));
    QVERIFY(rig.settle());
    QTRY_VERIFY_WITH_TIMEOUT(log.isComplete(), patience);
    QVERIFY(log.firstRow() < 0);
    rig.run.run();
    QVERIFY(rig.settle());

    QStringList lines = readLog(log, *rig.frame().network);
    QCOMPARE(lines.first(), "0,0,/clock,print,,wound");
    QCOMPARE(log.entry(log.rowAfter(endOfStep(700 * unit)))->moment, (Moment{701 * unit, 1}));
    QCOMPARE(lines.removeIf([](const QString& line) { return line.contains(",print,"); }), 1501);
    const auto trace = QString::fromStdString(traceThrough(rig.straight(), endOfStep(never)));
    QCOMPARE(lines, trace.split('\n', Qt::SkipEmptyParts).mid(1));
  }

  void aRoundOfManyRowsSpansBlocks() {
    Rig rig(clockModel);
    rig.model.simulation.until = 2;
    *rig.model.findType("Clock")->script += "\nfunction output() for i = 1, 1500 do emit('tick', i) end end";
    EventLog log(rig.run);
    log.setFilter({.events = {trace::Event::Input}});
    log.setActive(true);
    rig.run.run();
    QVERIFY(rig.settle());
    const QStringList lines = readLog(log, *rig.frame().network);
    QCOMPARE(lines.size(), 3002);
    for (int index = 0; index < 1500; ++index) {
      QCOMPARE(lines[index], QString("1,1,/box/adder,input,in,%1").arg(index + 1));
    }
  }

  void theLogIsFiltered() {
    Rig rig(clockModel);
    EventLog log(rig.run);
    log.setActive(true);
    rig.run.run();
    QVERIFY(rig.settle());
    log.setFilter({.component = "/box", .text = "55"});
    QCOMPARE(readLog(log, *rig.frame().network),
             (QStringList{"10,1,/box/adder,state,sum,55", "10,2,/box/adder,output,out,55"}));
    log.setFilter({.component = "CLO", .events = {LogEvent()}});
    QCOMPARE(readLog(log, *rig.frame().network), QStringList{"0,0,/clock,print,,wound"});
    rig.run.reset();
    QCOMPARE(log.endRow(), log.firstRow());
  }

  void anExportCoversTheRunSoFarOrElseAWholeOne() {
    Rig rig(clockModel);
    QCOMPARE(exported(rig, {}), traceThrough(rig.straight(), endOfStep(never)));
    rig.run.seek({.time = 4 * unit, .round = 1});
    rig.run.stepBack();
    QVERIFY(rig.settle());
    QCOMPARE(exported(rig, {}), traceThrough(rig.straight(), {.time = 4 * unit, .round = 1}));
  }

  void partsAndTablesAreExported() {
    Rig rig(clockModel);
    rig.model.simulation.until = 5;
    QCOMPARE(exported(rig, {.filter = {.component = "/clock", .events = {trace::Event::Output}, .text = "4"}}),
             "time,round,model,event,name,value\n4,1,/clock,output,tick,4\n");
    QCOMPARE(exported(rig, {.style = trace::CsvStyle::Semicolon, .columns = {"/clock.n"}, .every = 2.5}),
             "\ufefftime;/clock.n\n0;0\n2,5;2\n5;5\n");
  }

  void anExportThatFailsOrIsCancelledLeavesTheOldFile() {
    Rig rig(clockModel);
    rig.model.simulation.until.reset();
    const QTemporaryDir folder;
    const QString path = folder.filePath("kept.csv");
    writeFile(path, "old");
    QVERIFY_THROWS_EXCEPTION(std::runtime_error, rig.replayed([path](Replay& replay) {
      return exportRun(replay, {.path = path, .columns = {"/nowhere.n"}});
    }));

    auto task =
        rig.run.replay([path](Replay& replay) { return exportRun(replay, {.path = path}); }, [](const auto&) {});
    bool underWay = false;
    connect(task.get(), &ReplayTask::progressed, this, [&] { underWay = true; });
    QTRY_VERIFY_WITH_TIMEOUT(underWay, patience);
    task.reset();
    QTRY_COMPARE_WITH_TIMEOUT(QDir(folder.path()).entryList(QDir::Files), QStringList{"kept.csv"}, patience);
    QCOMPARE(readFile(path), "old");
  }

  void aScriptWhoseStateCannotBeCopiedStillStepsBack() {
    Rig rig(R"json({"format": "devs-studio", "version": 1, "root": "Top", "simulation": {"until": 3e5}, "types": {
      "A": {"script": "function ta() return 1 end function internal(s) s.f = s.f or function() end end"},
      "Box": {"components": [{"name": "a", "type": "A"}]}, "Top": {"components": [{"name": "box", "type": "Box"}]}}})json");
    rig.run.seek(endOfStep(never));
    rig.run.stepBack();
    QVERIFY(rig.settle());
    QCOMPARE(rig.run.state(), RunState::Paused);
    QCOMPARE(rig.frame().cursor.time, 299'999 * unit);
  }

  void anAtomicsLastTransitionIsFound() {
    Rig rig(clockModel);
    rig.run.run();
    QVERIFY(rig.settle());
    const auto inspect = [&](const char* path, Moment at) {
      return rig.replayed([id = rig.id(path), at](Replay& replay) { return inspectAtomic(replay, id, at); });
    };
    const AtomicRecord adder = inspect("/box/adder", endOfStep(3 * unit));
    QCOMPARE(adder.last->moment, (Moment{3 * unit, 1}));
    QCOMPARE(adder.last->kind, TransitionKind::External);
    QCOMPARE(adder.last->elapsed, unit);
    QCOMPARE(adder.last->bag.at(0).value, Value(3));
    QCOMPARE(adder.last->stateBefore.at(0).value, Value(3));
    QCOMPARE(adder.state.at(0).value, Value(6));
    QVERIFY(adder.last->sent.empty());
    QCOMPARE(adder.last->sentNext.at(0).value, Value(6));
    QCOMPARE(adder.deadline, never);

    const AtomicRecord clock = inspect("/clock", endOfStep(3 * unit));
    QCOMPARE(clock.last->sent.at(0).port, "tick");
    QCOMPARE(clock.deadline, 4 * unit);
    QVERIFY(!inspect("/clock", {}).last);
  }

  void whyFollowsMessagesAndDeadlinesToTheStart() {
    Rig rig(clockModel);
    rig.run.seek(endOfStep(2 * unit));
    QVERIFY(rig.settle());
    rig.run.inject({.port = rig.input("/box", "in"), .value = 100});
    rig.run.run();
    QVERIFY(rig.settle());
    const auto why = [&](const LogEntry& entry) {
      return chainText(rig.replayed([entry](Replay& replay) { return explainEntry(replay, entry, 20); }),
                       *rig.frame().network);
    };
    QCOMPARE(why({{2 * unit, 2}, rootComponent, trace::Event::Output, "total", 3}),
             (QStringList{"2 /box/adder message", "2 /box/adder transition", "2 /clock message", "2 /clock transition",
                          "1 /clock transition", "0 /clock start"}));
    QCOMPARE(why({{2 * unit, 3}, rig.id("/box/adder"), trace::Event::State, "sum", 103}),
             (QStringList{"2 /box/adder transition", "2 /box outside"}));
  }

  void whySkipsInputThatLeftTheDeadlineAlone() {
    Rig rig(readFile(sourcePath("resources/examples/gpt.devs.json")).toStdString());
    *rig.library = Library::standard();
    rig.run.run();
    QVERIFY(rig.settle());
    // The job of time 1 is done at 8. The one that came at 6 was dropped.
    const LogEntry done{{8 * unit, 1}, rig.id("/processor"), trace::Event::Internal, {}, {}};
    QCOMPARE(
        chainText(rig.replayed([done](Replay& replay) { return explainEntry(replay, done, 3); }), *rig.frame().network),
        (QStringList{"8 /processor transition", "1 /processor transition", "1 /generator message"}));
  }
};

QTEST_GUILESS_MAIN(ReplayTest)
#include "replay_test.moc"
