#include "document/document.h"
#include "document/focus.h"
#include "support/paths.h"
#include "window_fixture/window_fixture.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTest>
#include <QTreeWidget>
#include <QUndoStack>

namespace devs::gui {
namespace {

using test::patience;

struct Street : test::WindowFixture {
  Street() { openJson(test::readFile(test::sourcePath("tests/window/street.devs.json"))); }

  const model::Type& typeCalled(const char* name) { return *document().model().findType(name); }
  void enter(const QString& field, const QString& text) {
    type(find<QWidget>(field), text);
    press("Return");
  }
  void click(const QString& button) { QTest::mouseClick(find<QAbstractButton>(button), Qt::LeftButton); }
  void clickRow(const QString& treeName, const QString& start) {
    auto* tree = find<QTreeWidget>(treeName);
    const QTreeWidgetItem* row = tree->findItems(start, Qt::MatchContains | Qt::MatchRecursive).at(0);
    QTest::mouseClick(tree->viewport(), Qt::LeftButton, {}, tree->visualItemRect(row).center());
  }
  QString rejection() {
    for (const QLabel* label : window().findChildren<QLabel*>("refusal")) {
      if (label->isVisible()) {
        return label->text();
      }
    }
    return {};
  }
};

} // namespace

class PanelsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void thePalettePlacesTheBestMatchFromTheKeyboard() {
    Street app;
    app.press("Ctrl+P");
    QTest::keyClicks(QApplication::focusWidget(), "dela");
    app.press("Return");
    QCOMPARE(app.typeCalled("Street").components.back().type, "queueing.Delay");
    app.enter("paletteSearch", "no such block");
    QCOMPARE(app.document().undoStack().count(), 1);
  }

  void aTypeSavedToTheLibraryIsCopiedIntoAnotherModel() {
    Street app;
    app.focus().revealPath("/baker");
    app.trigger("saveToLibrary");
    app.trigger("save");
    app.trigger("new");
    app.enter("paletteSearch", "my library shop");
    QCOMPARE(app.typeCalled("Model").components.at(0).type, "Shop");
    QVERIFY(app.document().model().findType("Bell") != nullptr);
  }

  void renamingKeepsWiresAndRefusesBadNames() {
    Street app;
    app.focus().revealPath("/baker");
    app.enter("componentName", "grocer");
    QVERIFY(app.rejection().contains("grocer"));
    app.enter("componentName", "a/b");
    QVERIFY(!app.rejection().isEmpty());
    QCOMPARE(app.document().undoStack().count(), 0);

    app.enter("componentName", "<b>butcher");
    QCOMPARE(app.rejection(), "");
    QCOMPARE(app.typeCalled("Street").couplings[0].from.component, "<b>butcher");
    app.trigger("undo");
    QCOMPARE(app.find<QLineEdit>("componentName")->text(), "baker");
  }

  void aTypedValueGoesToItsOwnComponentWhenTheUserClicksAnother() {
    Street app;
    app.showDock("modelTree");
    app.focus().revealPath("/baker");
    app.type(app.find<QWidget>("hours"), "9");
    app.clickRow("modelTreeView", "till");
    QCOMPARE(app.focus().selectedComponent()->name, "till");
    QVERIFY(app.typeCalled("Street").components[0].parameters.at(0).value == Value(9));
    app.focus().revealPath("/baker");
    app.click("unset-hours");
    QVERIFY(app.typeCalled("Street").components[0].parameters.empty());
  }

  void portsAndParametersOfATypeAreEdited() {
    Street app;
    app.focus().revealPath("/baker/door");
    app.click("outputAdd");
    app.settle();
    QTest::keyClicks(QApplication::focusWidget(), "knock");
    app.press("Return");
    app.click("output1Up");
    QCOMPARE(app.typeCalled("Bell").outputs, (std::vector<std::string>{"knock", "ring"}));

    app.enter("output1", "chime");
    QCOMPARE(app.typeCalled("Shop").couplings[0].from.port, "chime");
    QVERIFY(app.find<QLabel>("inspectorNotice")->text().contains("ring"));
    auto* remove = app.find<QAbstractButton>("output1Remove");
    remove->click();
    remove->click();
    QCOMPARE(app.typeCalled("Bell").outputs.size(), 1U);
    QVERIFY(app.typeCalled("Shop").couplings.empty());

    app.enter("default0", "2.5");
    QVERIFY(app.typeCalled("Bell").parameters[0].value == Value(2.5));
    QTest::keyClick(app.find<QComboBox>("typeClock"), Qt::Key_Down);
    QVERIFY(app.typeCalled("Bell").clock == Clock::Internal);
    QTest::keyClick(app.find<QComboBox>("componentConfluence"), Qt::Key_End);
    QVERIFY(app.typeCalled("Shop").components[0].confluence == Confluence::Custom);
  }

  void tabLeadsFromANewParametersNameToItsValue() {
    Street app;
    app.focus().revealPath("/baker/door");
    app.click("parameterAdd");
    app.settle();
    QTest::keyClicks(QApplication::focusWidget(), "pitch");
    app.press("Tab");
    QTest::keyClicks(QApplication::focusWidget(), "440");
    app.press("Return");
    QCOMPARE(app.typeCalled("Bell").parameters.back().name, "pitch");
    QVERIFY(app.typeCalled("Bell").parameters.back().value == Value(440));
  }

  void aNewCoupledTypeOpensEmpty() {
    Street app;
    app.dialogs.answers << "Yard";
    app.trigger("newCoupledType");
    QCOMPARE(app.focus().path(), "/yard");
    QVERIFY(app.typeCalled("Yard").components.empty());
  }

  void aBlockWhoseParametersClashKeepsItsPortsAndSaysWhy() {
    test::WindowFixture app;
    app.openJson("{\"format\": \"devs-studio\", \"version\": 1, \"root\": \"M\", \"types\": {\"M\": {\"components\": "
                 "[{\"name\": \"h\", \"type\": \"signal.Hysteresis\", \"parameters\": {\"lower\": 175}}]}}}");
    app.focus().revealPath("/h");
    QTRY_VERIFY_WITH_TIMEOUT(app.find<QLabel>("componentFaults")->text().contains("upper"), patience);
    const Ports ports = app.document().outline(*app.focus().level(), *app.focus().selectedComponent()).ports;
    QVERIFY(ports == (Ports{.inputs = {"in"}, .outputs = {"out"}}));
  }

  void typingADescriptionIsOneUndoStep() {
    Street app;
    for (const char* letter : {"a", "b", "c"}) {
      QTest::keyClicks(app.find<QPlainTextEdit>("typeDescription"), letter);
    }
    QCOMPARE(app.typeCalled("Street").description, "abc");
    QCOMPARE(app.document().undoStack().count(), 1);
  }

  void makeUniquePartsTheOpenLevelFromTheOthers() {
    Street app;
    app.focus().open("/grocer");
    QVERIFY(app.find<QLabel>("typeUsage")->text().contains("2 components"));
    app.click("makeUnique");
    QCOMPARE(app.focus().path(), "/grocer");
    QVERIFY(app.focus().typeName() != "Shop");
    QCOMPARE(app.typeCalled("Street").components[0].type, "Shop");
    QVERIFY(app.find<QAbstractButton>("makeUnique")->isHidden());
  }

  void theEndTimeIsReadAsAGermanTypesIt() {
    QLocale::setDefault(QLocale(QLocale::German));
    const auto restore = qScopeGuard([] { QLocale::setDefault(QLocale::c()); });
    Street app;
    for (const char* typed : {"1.500", "-1", "nan", "1 000"}) {
      app.enter("until", typed);
      QVERIFY2(!app.rejection().isEmpty(), typed);
    }
    app.enter("seed", "1.000");
    QCOMPARE(app.document().undoStack().count(), 0);
    app.enter("until", "62.5");
    QCOMPARE(app.document().model().simulation.until, 62.5);
    app.enter("until", "1,125");
    QCOMPARE(app.document().model().simulation.until, 1.125);
    QCOMPARE(app.find<QLineEdit>("endTime")->text(), "1,125");
    app.enter("until", "");
    QVERIFY(!app.document().model().simulation.until);
  }

  void problemsFollowEditsAndAClickSelectsTheCulprit() {
    Street app;
    app.showDock("problems");
    app.document().editType("Shop", "Edit", [](model::Type& shop) { shop.components[0].parameters = {{"peroid", 2}}; });
    QTRY_COMPARE_WITH_TIMEOUT(app.find<QAbstractButton>("problemCount")->text(), "1 error", patience);
    app.clickRow("problemList", "peroid");
    QCOMPARE(app.focus().path(), "/baker");
    QCOMPARE(app.focus().selectedComponent()->name, "door");
    app.click("unset-peroid");
    QTRY_COMPARE_WITH_TIMEOUT(app.find<QAbstractButton>("problemCount")->text(), "No problems", patience);
  }

  void theModelTreeMovesAmongLevels() {
    Street app;
    app.showDock("modelTree");
    app.clickRow("modelTreeView", "grocer");
    QCOMPARE(app.focus().path(), "/grocer");
    app.focus().revealPath("/baker/door");
    QCOMPARE(app.find<QTreeWidget>("modelTreeView")->currentItem()->parent()->text(0), "baker");
  }

  void unusedTypesAreDeleted() {
    Street app;
    app.trigger("deleteUnusedTypes");
    QCOMPARE(app.document().model().types.size(), 3U);
    QVERIFY(app.document().model().findType("Spare") == nullptr);
  }
};

} // namespace devs::gui

QTEST_MAIN(devs::gui::PanelsTest)
#include "panels_test.moc"
