#include "document/document.h"
#include "document/focus.h"
#include "document/recovery.h"
#include "support/paths.h"
#include "window/standard_dialogs.h"
#include "window_fixture/window_fixture.h"

#include <QApplication>
#include <QDir>
#include <QMessageBox>
#include <QPushButton>
#include <QTest>
#include <QTimer>

using namespace devs;
using namespace devs::test;

class KeepingWorkTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aSavedNameGetsItsSuffix() {
    const QString models = "DEVS models (*.devs.json *.json)";
    const QString filters = models + ";;All files (*)";
    QCOMPARE(gui::withSuffix("load 0.8", filters, models), "load 0.8.devs.json");
    QCOMPARE(gui::withSuffix("plant.devs", filters, models), "plant.devs.json");
    QCOMPARE(gui::withSuffix("plant.JSON", filters, models), "plant.JSON");
    QCOMPARE(gui::withSuffix("plant", filters, "All files (*)"), "plant");
  }

  void aQuestionDefaultsToItsSafeAnswer() {
    gui::StandardDialogs dialogs;
    QTimer::singleShot(0,
                       [] { qobject_cast<QMessageBox*>(QApplication::activeModalWidget())->defaultButton()->click(); });
    QCOMPARE(dialogs.ask("Title", "Drop your work?", {"Discard", "Cancel"}), 1);
  }

  void anOfferLeavesTheKeyboardAlone() {
    WindowFixture window;
    const QWidget* focused = QApplication::focusWidget();
    gui::StandardDialogs dialogs;
    dialogs.setWindow(&window.window());
    int answer = -1;
    dialogs.offer("Reload?", {"Reload", "Keep Mine"}, [&](int given) { answer = given; });
    window.press("Space");
    window.press("Return");
    QCOMPARE(answer, -1);
    QCOMPARE(QApplication::focusWidget(), focused);
    QTest::mouseClick(window.find<QWidget>("offer")->findChildren<QPushButton*>().at(1), Qt::LeftButton);
    QCOMPARE(answer, 1);
  }

  void aReloadKeepsTheLevelAndTheSelection() {
    WindowFixture window;
    window.openExample("gpt");
    const model::Id selected = window.focus().level()->components.at(0).id;
    window.focus().select({selected});
    const QString path = window.document().filePath();
    writeFile(path, readFile(path).replace(R"("until": 100)", R"("until": 77)"));
    window.trigger("reload");
    QCOMPARE(window.document().model().simulation.until, 77);
    QCOMPARE(window.focus().selection().size(), 1U);
    QCOMPARE(window.focus().level()->components.at(0).id, selected);
  }

  void plotsFollowACutAndAPaste() {
    WindowFixture window;
    window.openExample("mmc");
    const model::Model before = window.document().model();
    window.focus().revealPath("/station");
    window.trigger("cut");
    QVERIFY(window.document().model().plots.empty());
    window.trigger("paste");
    QVERIFY(window.document().model().plots == before.plots);
    QVERIFY(window.document().model().experiment == before.experiment);
  }

  void undoWorksFromWithinADescription() {
    WindowFixture window;
    window.document().edit("Seed", [](model::Model& model) { model.simulation.seed = 7; });
    window.find<QWidget>("typeDescription")->setFocus();
    window.press("Ctrl+Z");
    QVERIFY(!window.document().model().simulation.seed);
  }

  void aNoteIsAutosavedAsItIsTyped() {
    WindowFixture window;
    window.trigger("addNote");
    QTest::keyClicks(QApplication::focusWidget(), "half a thought");
    const auto savedText = [] {
      const QFileInfoList copies = QDir(gui::Recovery::folder()).entryInfoList({"*.devs.json"});
      return copies.isEmpty() ? QByteArray() : readFile(copies.first().filePath());
    };
    QTRY_VERIFY_WITH_TIMEOUT(savedText().contains("half a thought"), patience);
  }

  void quittingAsksAboutAnExport() {
    WindowFixture window;
    window.openExample("mmc");
    window.document().edit("Lengthen", [](model::Model& model) { model.simulation.until = 1e9; });
    window.trigger("save");
    window.dialogs.answers = {"/dev/null"};
    window.trigger("exportTrace");
    QVERIFY(!window.window().close());
    QVERIFY(window.dialogs.questions.last().contains("export is not finished"));
    window.dialogs.answers = {"Quit"};
    QVERIFY(window.window().close());
  }
};

QTEST_MAIN(KeepingWorkTest)
#include "keeping_work_test.moc"
