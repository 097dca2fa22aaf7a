#include "canvas/canvas.h"
#include "document/document.h"
#include "document/files.h"
#include "document/focus.h"
#include "fmi/packing.h"
#include "powerdevs/pdm_text.h"
#include "simulation/run_controller.h"
#include "support/paths.h"
#include "window_fixture/window_fixture.h"

#include <QDropEvent>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>

using namespace devs;
using namespace devs::test;

class OtherToolsTest : public QObject {
  Q_OBJECT

  static Ports portsOfFirst(WindowFixture& app) {
    const model::Type& root = app.document().model().types.front();
    return app.document().outline(root, root.components.at(0)).ports;
  }
  static void drop(WindowFixture& app, const QString& path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    auto* canvas = app.find<gui::canvas::Canvas>();
    QDragEnterEvent enter({200, 100}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(canvas, &enter);
    QDropEvent dropped({200, 100}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(canvas, &dropped);
  }
  static RunState stateAfterRunning(WindowFixture& app) {
    app.run().reset();
    app.run().goTo(endOfStep(2'000'000'000));
    return QTest::qWaitFor([&] { return app.run().state() != RunState::Running; }, patience) ? app.run().state()
                                                                                             : RunState::Running;
  }

private Q_SLOTS:
  void typedEquationsGiveTheCardItsPorts() {
    WindowFixture app;
    app.openJson(
        R"({"format": "devs-studio", "version": 2, "root": "M", "types": {"M": {"components": [{"name": "e", "type": "signal.Equations"}]}}})");
    app.focus().select({app.document().model().types.front().components.front().id});
    auto* text = app.find<QPlainTextEdit>("lines");
    text->setFocus();
    text->selectAll();
    QTest::keyClicks(text, "h' = q - sqr(h)");
    QTRY_COMPARE_WITH_TIMEOUT(text->extraSelections().size(), 1, patience);
    text->selectAll();
    QTest::keyClicks(text, "h' = q - sqrt(h)");
    QTest::keyClick(text, Qt::Key_Return, Qt::ControlModifier);
    QVERIFY(portsOfFirst(app) == (Ports{{"q"}, {"h"}}));
  }

  void aDroppedFmuRunsOnlyWhileItsContentsAreTrusted() {
    WindowFixture app;
    const QTemporaryDir elsewhere;
    writeArchive(elsewhere.filePath("tank.fmu"), tankFiles(3));
    qputenv("TANK_TELLS", app.path("told").toUtf8());
    app.openJson(
        R"({"format": "devs-studio", "version": 2, "root": "M", "simulation": {"until": 2}, "types": {"M": {}}})");
    writeFile(app.path("tank.fmu"), "another");
    drop(app, elsewhere.filePath("tank.fmu"));
    QTRY_VERIFY_WITH_TIMEOUT(portsOfFirst(app) == (Ports{{"inflow"}, {"tank_level", "echo", "quarters"}}), patience);
    const std::vector<model::Parameter> parameters = app.document().model().types.front().components.front().parameters;
    QCOMPARE(parameters.at(0).value.text(), "tank-2.fmu");
    QCOMPARE(parameters.at(2).value.find("leak")->number(), 2.0);
    QCOMPARE(readFile(app.path("tank.fmu")), "another");

    QVERIFY(app.dialogs.questions.isEmpty());
    QCOMPARE(stateAfterRunning(app), RunState::Failed);
    QTRY_VERIFY_WITH_TIMEOUT(app.dialogs.questions.value(0).contains("tank-2.fmu"), patience);
    QVERIFY(!QFile::exists(app.path("told")));
    app.dialogs.answers << "Trust This File";
    stateAfterRunning(app);
    QTRY_VERIFY_WITH_TIMEOUT(app.dialogs.answers.isEmpty(), patience);
    QCOMPARE(stateAfterRunning(app), RunState::Finished);
    QVERIFY(QFile::exists(app.path("told")));
    app.run().stepBack();
    QTRY_COMPARE_WITH_TIMEOUT(app.run().frame().cursor.time, 1'900'000'000, patience);

    writeArchive(app.path("tank-2.fmu"), tankFiles(2));
    app.document().edit("Seed", [](model::Model& model) { model.simulation.seed = 2; });
    QCOMPARE(stateAfterRunning(app), RunState::Failed);
  }

  void aBlockFromThePaletteTakesAChosenFile() {
    WindowFixture app;
    const QTemporaryDir elsewhere;
    writeArchive(elsewhere.filePath("tank.fmu"), tankFiles(3));
    app.openJson(
        R"({"format": "devs-studio", "version": 2, "root": "M", "types": {"M": {"components": [{"name": "u", "type": "fmi.Unit"}]}}})");
    app.focus().select({app.document().model().types.front().components.front().id});
    app.dialogs.answers << elsewhere.filePath("tank.fmu");
    QTest::mouseClick(app.find<QPushButton>("chooseBlockFile"), Qt::LeftButton);
    QTRY_VERIFY_WITH_TIMEOUT(portsOfFirst(app) == (Ports{{"inflow"}, {"tank_level", "echo", "quarters"}}), patience);
    QCOMPARE(readFile(app.path("tank.fmu")), readFile(elsewhere.filePath("tank.fmu")));
    app.trigger("undo");
    QVERIFY(app.document().model().types.front().components.front().parameters.empty());
  }

  void aPowerDevsFileOpensAsANewModel() {
    WindowFixture app;
    writeFile(app.path("old.pdm"), pdm::lag().toUtf8());
    app.dialogs.answers << app.path("old.pdm");
    app.trigger("open");
    QCOMPARE(app.document().model().root, "demo");
    QVERIFY(app.document().filePath().isEmpty());
    QVERIFY(app.document().model().types.front().notes.back().text.find("in place of QSS4") != std::string::npos);
  }
};

QTEST_MAIN(OtherToolsTest)
#include "other_tools_test.moc"
