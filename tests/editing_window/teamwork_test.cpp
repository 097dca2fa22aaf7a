#include "document/document.h"
#include "document/focus.h"
#include "editing/types.h"
#include "editing/user_library.h"
#include "simulation/run_controller.h"
#include "support/paths.h"
#include "window_fixture/window_fixture.h"

#include <QAccessible>
#include <QDir>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>
#include <QToolButton>
#include <QUndoStack>

namespace devs::test {
namespace {

struct LoopBench : WindowFixture {
  LoopBench() { openExample("networked-control"); }

  const model::Component& component(const std::string& name) {
    return *std::ranges::find(focus().level()->components, name, &model::Component::name);
  }
  void select(const std::vector<std::string>& names) {
    std::vector<model::Id> ids;
    std::ranges::transform(names, std::back_inserter(ids), [&](const auto& name) { return component(name).id; });
    focus().select(ids);
    find<QWidget>("canvas")->setFocus();
  }
  /// What the command line makes of the model as it is now.
  QByteArray angles() {
    trigger("save");
    return runDevs({"run", path("model.devs.json"), "--table", "-", "--watch", "/controller.angle"}).out;
  }
};

} // namespace

class TeamworkTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aChangedLibraryIsNoticedAndTakenInOneStep() {
    LoopBench bench;
    QVERIFY(QDir().mkdir(bench.path("team")));
    bench.dialogs.answers = QStringList{bench.path("team"), "Library: team"};
    bench.trigger("addLibraryFolder");
    bench.select({"uplink"});
    bench.trigger("saveToLibrary");
    const model::Model before = bench.document().model();

    model::Model colleagues = before;
    typeNamed(colleagues, "Channel").outputs.emplace_back("dropped");
    *typeNamed(colleagues, "Channel").script += "\n-- mended";
    UserLibrary(bench.path("team").toStdString()).save(colleagues, "Channel");
    QTRY_VERIFY_WITH_TIMEOUT(bench.find<QToolButton>("libraryUpdates")->isVisible(), patience);
    bench.find<QToolButton>("libraryUpdates")->click();
    const QString differences = bench.find<QPlainTextEdit>("typeDifferences")->toPlainText();
    QVERIFY(differences.contains("dropped") && differences.contains("+ -- mended"));
    bench.find<QPushButton>("updateTypes")->click();
    QCOMPARE(bench.document().model().findType("Channel")->outputs.back(), "dropped");
    QCOMPARE(bench.document().model().types.size(), before.types.size());
    QTRY_VERIFY_WITH_TIMEOUT(!bench.find<QToolButton>("libraryUpdates")->isVisible(), patience);
    bench.document().undoStack().undo();
    QVERIFY(bench.document().model() == before);
  }

  void changeTypeKeepsTheWires() {
    LoopBench bench;
    const std::vector<model::Coupling> wires = bench.focus().level()->couplings;
    bench.select({"uplink"});
    bench.trigger("changeType");
    QTest::keyClicks(bench.find<QLineEdit>("pickerQuery"), "gain");
    QTest::keyClick(bench.find<QLineEdit>("pickerQuery"), Qt::Key_Return);
    QTRY_COMPARE(bench.component("uplink").type, "signal.Gain");
    QVERIFY(bench.component("uplink").parameters.empty());
    QVERIFY(bench.focus().level()->couplings == wires);
  }

  void aBreakpointIsRememberedButNotWrittenToTheFile() {
    LoopBench bench;
    bench.select({"actuator"});
    bench.press("F9");
    QCOMPARE(bench.document().model().breakpoints.size(), 1U);
    QVERIFY(!bench.window().isWindowModified());
    bench.trigger("save");
    QVERIFY(!readFile(bench.path("model.devs.json")).contains("breakpoints"));
    bench.restart();
    bench.openExample("networked-control");
    QCOMPARE(bench.document().model().breakpoints.at(0).address, "/actuator");
  }

  void groupingAndMovingKeepTheRun() {
    LoopBench bench;
    const QByteArray angles = bench.angles();
    QVERIFY(angles.count('\n') > 50);
    bench.run().seek(endOfStep(2'000'000'000));
    QTRY_COMPARE_WITH_TIMEOUT(bench.run().state(), RunState::Paused, patience);
    const Moment debugged = bench.run().frame().cursor;
    bench.select({"sampler", "uplink"});
    bench.dialogs.answers = QStringList{"Sensor"};
    bench.press("Ctrl+G");
    QTRY_VERIFY_WITH_TIMEOUT(!bench.run().outdated() && bench.run().frame().cursor == debugged, patience);
    QCOMPARE(bench.angles(), angles);

    bench.select({"downlink"});
    bench.press("Ctrl+X");
    QVERIFY(bench.focus().open("/sensor"));
    bench.trigger("paste");
    QVERIFY(bench.component("downlink").streamNames() == std::vector<std::string>{"downlink"});
  }

  void severalComponentsAreEditedTogether() {
    LoopBench bench;
    bench.select({"uplink", "downlink"});
    bench.type(bench.find<QWidget>("loss"), "0.5");
    bench.press("Return");
    for (const char* name : {"uplink", "downlink"}) {
      QVERIFY(bench.component(name).parameters.at(0) == (model::Parameter{"loss", 0.5}));
    }
    QCOMPARE(bench.document().undoStack().count(), 1);
  }

  void theCanvasIsReadAndWalkedWithoutAPointer() {
    LoopBench bench;
    bench.select({"actuator"});
    const QAccessibleInterface* canvas = QAccessible::queryAccessibleInterface(bench.find<QWidget>("canvas"));
    QStringList names;
    for (int step = 0; step < 12; ++step) {
      names << canvas->focusChild()->text(QAccessible::Name);
      bench.press("Tab");
    }
    QCOMPARE(names.front(), "actuator, Actuator");
    QVERIFY(names.contains("Wire from uplink.out to controller.angle"));
    QCOMPARE(names.removeDuplicates(), 0);
  }
};

} // namespace devs::test

QTEST_MAIN(devs::test::TeamworkTest)
#include "teamwork_test.moc"
