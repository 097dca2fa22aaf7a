#include "debugger/inject_dialog.h"
#include "debugger/log_panel.h"
#include "debugger/log_view.h"
#include "debugger/table_dialog.h"
#include "document/document.h"
#include "document/focus.h"
#include "support/paths.h"
#include "window_fixture/window_fixture.h"

#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSlider>
#include <QTest>
#include <QToolButton>
#include <QTreeWidget>
#include <QUndoStack>

using namespace devs;
using namespace devs::gui;
using namespace devs::test;

namespace {

constexpr Ticks second = 1'000'000'000;

/// The window, with the steps that these tests share.
struct Bench : WindowFixture {
  [[nodiscard]] bool rests() {
    return QTest::qWaitFor([this] { return run().state() != RunState::Running; }, patience);
  }
  [[nodiscard]] bool pressAndRest(const char* keys) {
    press(keys);
    return rests();
  }
  [[nodiscard]] bool goTo(const QString& time) {
    dialogs.answers << time;
    trigger("goToTime");
    return rests();
  }
  QString label(const QString& name) { return find<QLabel>(name)->text(); }
  bool isInSight(const QString& name) {
    const auto* widget = find<QWidget>(name);
    return window().childAt(widget->mapTo(&window(), widget->rect().center())) == widget;
  }
  void click(const QString& name) { QTest::mouseClick(find<QAbstractButton>(name), Qt::LeftButton); }
  void enter(const QString& name, const QString& text) {
    type(find<QLineEdit>(name), text);
    QTest::keyClick(find<QLineEdit>(name), Qt::Key_Return);
  }

  /// The bytes of the file that `ask` has the window export.
  QByteArray exported(const std::function<void()>& ask) {
    const QString file = path("exported.csv");
    QFile::remove(file);
    dialogs.answers << file;
    ask();
    const auto over = [&] { return !find<QLabel>("exporting")->isVisible(); };
    return QTest::qWaitFor(over, patience) ? readFile(file) : QByteArray();
  }
  QByteArray exportedTrace() {
    return exported([this] { press("Ctrl+E"); });
  }
  QByteArray commandLine(const QStringList& options) {
    return runDevs(QStringList{"run", path("model.devs.json")} + options).out;
  }

  void openScript(const std::string& script) {
    openJson(R"({"format": "devs-studio", "version": 1, "root": "Top", "simulation": {"max_rounds": 100}, "types": {
      "Top": {"components": [{"name": "a", "type": "A", "position": [0, 0]}],
              "couplings": [{"from": "a.out", "to": "a.in"}]},
      "A": {"inputs": ["in"], "outputs": ["out"], "script": )" +
             QByteArray::fromStdString(toJson(script)) + "}}}");
  }

  /// Each row of a tree, its cells joined by bars.
  QStringList rows(const QString& name) {
    QStringList lines;
    for (QTreeWidgetItemIterator item(find<QTreeWidget>(name)); *item != nullptr; ++item) {
      QStringList cells;
      for (int column = 0; column < (*item)->columnCount(); ++column) {
        cells << (*item)->text(column);
      }
      lines << cells.join('|');
    }
    return lines;
  }

  void inject(const QString& port, const QString& value, const QString& time = {}) {
    press("Ctrl+Shift+I");
    auto* dialog = find<InjectDialog>();
    auto* ports = find<QComboBox>("injectPort");
    if (rests()) {
      ports->setCurrentIndex(ports->findData(port));
      find<QLineEdit>("injectValue")->setText(value);
      find<QLineEdit>("injectTime")->setText(time);
      QTest::keyClick(dialog, Qt::Key_Return);
    }
    window().activateWindow();
    settle();
  }
};

} // namespace

class DebuggerTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void everyWayOfRunningExportsTheCommandLinesTrace() {
    Bench bench;
    bench.openExample("gpt");
    const QByteArray expected = bench.commandLine({"--trace", "-"});
    QVERIFY(expected.count('\n') > 200);
    QCOMPARE(bench.exportedTrace(), expected);

    QVERIFY(bench.pressAndRest("F5"));
    QCOMPARE(bench.label("runState"), "Finished");
    QVERIFY(bench.label("runTime").startsWith("Time 100,"));
    QVERIFY(bench.label("runRate").endsWith("transitions/s"));
    QCOMPARE(bench.exportedTrace(), expected);

    bench.press("Shift+F5");
    QCOMPARE(bench.label("runState"), "Ready");
    while (bench.run().state() != RunState::Finished) {
      QVERIFY(bench.pressAndRest("F10"));
    }
    // 20 arrivals, 10 completions and the report.
    QCOMPARE(bench.label("runSteps"), "Steps 31");
    QCOMPARE(bench.exportedTrace(), expected);

    bench.find<QSlider>("speed")->setValue(0);
    bench.press("F5");
    QTRY_VERIFY_WITH_TIMEOUT(!bench.run().frame().rounds.empty(), patience);
    QVERIFY(bench.pressAndRest("F6"));
    QCOMPARE(bench.label("runState"), "Paused");
    const QByteArray soFar = bench.exportedTrace();
    QVERIFY(soFar.size() < expected.size() && expected.startsWith(soFar) && soFar.contains("\n1,1,"));
    bench.find<QSlider>("speed")->setValue(5);
    QVERIFY(bench.pressAndRest("F5"));
    QCOMPARE(bench.exportedTrace(), expected);
  }

  void theKeysAndTheSliderTravelInTime() {
    Bench bench;
    bench.openExample("gpt");
    bench.focus().revealPath("/processor");
    QVERIFY(bench.goTo("12"));
    QCOMPARE(bench.run().frame().cursor.time, 11 * second);
    QVERIFY(bench.pressAndRest("Shift+F10"));
    QCOMPARE(bench.label("runState"), "Paused in the past");
    QCOMPARE(bench.run().frame().cursor.time, 8 * second);
    QVERIFY(bench.pressAndRest("F11"));
    QCOMPARE(bench.label("runTime"), "Time 11, round 1");
    QTRY_VERIFY_WITH_TIMEOUT(bench.rows("momentInspector").contains("At|11, round 1"), patience);
    for (const char* row : {"Last ran|external", "e|3", "phase|idle → working", "Next deadline|18, in 7"}) {
      QVERIFY2(bench.rows("momentInspector").contains(row), qPrintable(bench.rows("momentInspector").join('\n')));
    }
    bench.showDock("schedule");
    QCOMPARE(bench.rows("scheduleView"), (QStringList{"16|5|/generator", "18|7|/processor", "100|89|/transducer"}));

    auto* slider = bench.find<QSlider>("timeSlider");
    slider->setValue(slider->maximum() * 6 / 10);
    QVERIFY(bench.rests());
    // The job of time 6 is dropped, and leaves in a second round.
    QCOMPARE(bench.label("runTime"), "Time 6, round 2");
    QVERIFY(bench.pressAndRest("Shift+F11"));
    QCOMPARE(bench.label("runTime"), "Time 6, round 1");
  }

  void theEndTimeIsAnUndoableEditThatRefusesAmbiguity() {
    Bench bench;
    bench.openExample("gpt");
    bench.enter("endTime", "62,500");
    QCOMPARE(bench.document().model().simulation.until, 100);
    QVERIFY(bench.find<QLineEdit>("endTime")->property("invalid").toBool());
    bench.type(bench.find<QLineEdit>("endTime"), "62,5");
    QVERIFY(bench.pressAndRest("F5"));
    QCOMPARE(bench.run().frame().cursor.time, 61 * second);
    bench.document().undoStack().undo();
    QCOMPARE(bench.find<QLineEdit>("endTime")->text(), "100");
    QTRY_COMPARE_WITH_TIMEOUT(bench.label("runState"), "Paused", patience);
  }

  void anEditDuringARunOutdatesIt() {
    Bench bench;
    bench.openScript("function ta() return 1 end");
    bench.press("F5");
    QTRY_VERIFY_WITH_TIMEOUT(bench.run().frame().counts.steps > 0, patience);
    bench.document().editType("Top", "Move", [](model::Type& top) { top.components[0].position = {5, 5}; });
    QCOMPARE(bench.label("runState"), "Running");
    bench.document().editType("A", "Edit", [](model::Type& type) { type.script = "function ta() return inf end"; });
    QVERIFY(bench.label("runState").startsWith("Outdated"));
    QCOMPARE(bench.label("runTime"), "");
    QCOMPARE(bench.exportedTrace(), "time,round,model,event,name,value\n");
  }

  void aFailureIsShownAndItsTraceKept() {
    Bench bench;
    bench.openScript("function ta() return 1 end\nfunction internal() if now() == 3 then error('<b>boom') end end");
    QVERIFY(bench.pressAndRest("F5"));
    bench.showDock("schedule");
    QVERIFY(bench.isInSight("noticeMessage"));
    QVERIFY(bench.label("noticeMessage").contains("<b>boom"));
    QCOMPARE(bench.find<QPushButton>("noticeReveal")->text(), "Go to Line 2");
    QCOMPARE(bench.exportedTrace(), bench.commandLine({"--trace", "-"}));
    bench.click("noticeReveal");
    QCOMPARE(bench.focus().selectedComponent()->name, "a");

    bench.document().editType("A", "Edit", [](model::Type& type) { type.script = "function ("; });
    QVERIFY(!bench.find<QWidget>("runNotice")->isVisible());
    QVERIFY(bench.pressAndRest("F5"));
    QCOMPARE(bench.label("noticeTitle"), "The model cannot run");
  }

  void aZeroTimeLoopCanBeSteppedThrough() {
    Bench bench;
    bench.openScript(
        "function ta() return 2 end function output() emit('out') end function external() emit('out') end");
    QVERIFY(bench.pressAndRest("F5"));
    bench.click("noticeLoop");
    QVERIFY(bench.rests());
    QVERIFY(bench.pressAndRest("F11"));
    QCOMPARE(bench.label("runTime"), "Time 2, round 2");
    QCOMPARE(bench.run().frame().failure->culprits, std::vector<std::string>{"/a"});
  }

  void breakpointsAreAddedAndSwitchedOff() {
    Bench bench;
    bench.openExample("gpt");
    bench.showDock("breakpoints");
    bench.find<QComboBox>("breakpointKind")->setCurrentIndex(2);
    bench.focus().revealPath("/transducer");
    bench.click("breakpointAdd");
    QVERIFY(bench.find<QLabel>("breakpointProblem")->isVisible());
    bench.enter("breakpointCondition", "arrivals > 3");
    bench.focus().revealPath("/done");
    bench.press("F9");
    QCOMPARE(bench.document().model().breakpoints.size(), 2U);

    QVERIFY(bench.pressAndRest("F5"));
    QCOMPARE(bench.label("noticeTitle"), "Breakpoint: any transition of /done");
    QVERIFY(bench.isInSight("noticeTitle"));
    QCOMPARE(bench.run().frame().cursor.time, 8 * second);
    bench.find<QListWidget>("breakpointList")->item(1)->setCheckState(Qt::Unchecked);
    QVERIFY(bench.pressAndRest("F5"));
    QCOMPARE(bench.run().frame().cursor.time, 16 * second);
    QCOMPARE(bench.focus().selectedComponent()->name, "transducer");
    QVERIFY(bench.pressAndRest("F5"));
    QCOMPARE(bench.label("runState"), "Finished");
    QVERIFY(!bench.find<QWidget>("runNotice")->isVisible());
  }

  void theCommandLineReplaysASavedJournal() {
    Bench bench;
    bench.openJson(readFile(sourcePath("docs/models/car-wash.devs.json")));
    QVERIFY(bench.goTo("50"));
    bench.focus().revealPath("/wash");
    bench.inject("duration", "2,5", "60");
    QVERIFY(bench.goTo("100"));
    QVERIFY(bench.goTo("70"));
    bench.dialogs.answers << "Discard and Inject";
    bench.inject("car", "-van, \"big\"");
    QCOMPARE(bench.dialogs.questions.filter("discards").size(), 1);
    QVERIFY(bench.pressAndRest("F5"));
    QCOMPARE(bench.run().journal().size(), 2U);

    bench.dialogs.answers << bench.path("journal.csv");
    bench.trigger("saveJournal");
    const QByteArray trace = bench.exportedTrace();
    QVERIFY(trace.contains("\n60,1,/wash,input,duration,2.5\n"));
    QCOMPARE(trace, bench.commandLine({"--input", bench.path("journal.csv"), "--trace", "-"}));

    bench.inject("car", "1", "3");
    QVERIFY(bench.label("injectProblem").contains("has passed"));
  }

  void theLogExplainsATie() {
    Bench bench;
    bench.openScript("function ta() return 1 end function output() emit('out') end function internal(s) s.n = 1 end");
    bench.showDock("log");
    QVERIFY(bench.pressAndRest("F10"));
    const auto notes = [&] {
      std::string text;
      const EventLog& log = bench.find<LogPanel>()->log();
      for (EventLog::Row row = log.firstRow(); row < log.endRow(); ++row) {
        const LogEntry* entry = log.entry(row);
        text += entry != nullptr ? entry->note : "";
      }
      return text;
    };
    QTRY_COMPARE_WITH_TIMEOUT(notes(), "internal, then external with e = 0; between them n = 1", patience);
  }

  void aClickInTheLogGoesThereAndWhyLooksBack() {
    Bench bench;
    bench.openExample("gpt");
    bench.showDock("log");
    QVERIFY(bench.goTo("20"));
    bench.type(bench.find<QLineEdit>("logComponent"), "/done");
    bench.find<QComboBox>("logEvents")->setCurrentText("Inputs");
    QTRY_COMPARE_WITH_TIMEOUT(bench.label("logCount"), "2 rows", patience);
    auto* view = bench.find<LogView>();
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                      view->rowRect(bench.find<LogPanel>()->log().firstRow()).center());
    QVERIFY(bench.rests());
    QCOMPARE(bench.label("runTime"), "Time 8, round 1");
    QCOMPARE(bench.focus().selectedComponent()->name, "done");
    bench.click("logWhy");
    const auto* causes = bench.find<QListWidget>("causes");
    QTRY_COMPARE_WITH_TIMEOUT(causes->item(causes->count() - 1)->text(),
                              "Time 0, round 0\nbecause /generator started, next due at 1", patience);
    QCOMPARE(causes->item(2)->text(), "Time 1, round 1\nbecause /processor ran external, next due at 8");
    QCOMPARE(bench.exported([&] { bench.trigger("exportFilteredTrace"); }).count(",/done,input,in,"), 2);
  }

  void aTableIsExportedAsOnTheCommandLine() {
    Bench bench;
    bench.openExample("gpt");
    QVERIFY(bench.pressAndRest("F5"));
    bench.trigger("exportTable");
    bench.find<QPlainTextEdit>("tableColumns")->setPlainText("/nobody.arrivals");
    bench.find<TableDialog>()->accept();
    QVERIFY(bench.label("tableProblem").contains("nobody"));
    bench.find<QPlainTextEdit>("tableColumns")->setPlainText("/transducer.arrivals\n");
    bench.find<QLineEdit>("tableEvery")->setText("2.5");
    bench.dialogs.filter = "CSV with semicolons and decimal commas (*.csv)";
    QByteArray expected = bench.commandLine({"--watch", "/transducer.arrivals", "--every", "2.5", "--table", "-"});
    expected.replace(',', ';').replace(".5", ",5").prepend("\ufeff");
    QVERIFY(expected.contains("\n7,5;2\n"));
    QCOMPARE(bench.exported([&] { bench.find<TableDialog>()->accept(); }), expected);
  }

  void anExportCanBeCancelledAndNeverReplacesTheModel() {
    Bench bench;
    bench.openScript("function ta() return 1 end");
    bench.dialogs.answers << bench.path("model.devs.json") << bench.path("no/such.csv") << bench.path("endless.csv");
    bench.press("Ctrl+E");
    bench.press("Ctrl+E");
    QTRY_COMPARE_WITH_TIMEOUT(bench.dialogs.errors.size(), 2, patience);
    QVERIFY(bench.dialogs.errors[0].contains("own file"));
    QVERIFY(bench.dialogs.errors[1].contains("no/such.csv"));
    bench.press("Ctrl+E");
    bench.click("cancelExport");
    QTRY_VERIFY_WITH_TIMEOUT(QDir(bench.path("")).entryList({"endless*"}).isEmpty(), patience);
  }
};

QTEST_MAIN(DebuggerTest)
#include "debugger_test.moc"
