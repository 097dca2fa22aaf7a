#include "document/document.h"
#include "document/focus.h"
#include "model/json.h"
#include "window_fixture/window_fixture.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QListWidget>
#include <QTest>
#include <QUndoStack>

namespace devs::test {

namespace {

QByteArray lineOfThree() {
  return QByteArray(
             "{`format`: `devs-studio`, `version`: 1, `root`: `Main`, `types`: {"
             "`Cell`: {`inputs`: [`in`], `outputs`: [`out`], `script`: ``}, `Main`: {`components`: ["
             "{`name`: `a`, `type`: `Cell`, `position`: [0, 0]}, {`name`: `b`, `type`: `Cell`, `position`: [200, 0]},"
             "{`name`: `c`, `type`: `Cell`, `position`: [400, 0]}],"
             "`couplings`: [{`from`: `a.out`, `to`: `b.in`}, {`from`: `b.out`, `to`: `c.in`}]}}}")
      .replace('`', '"');
}

/// The components of the open level, and then its wires.
std::string contentsOf(WindowFixture& fixture) {
  std::string text;
  for (const model::Component& component : fixture.focus().level()->components) {
    text += component.name + ' ';
  }
  for (const model::Coupling& coupling : fixture.focus().level()->couplings) {
    text += coupling.from.component + '>' + coupling.to.component + ' ';
  }
  return text;
}

void selectFirstTwo(WindowFixture& fixture) {
  const auto& components = fixture.focus().level()->components;
  fixture.focus().select({components[0].id, components[1].id});
  fixture.window().setFocus();
}

} // namespace

class EditingWindowTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void cutsInOneWindowAndPastesInAnother() {
    WindowFixture fixture;
    fixture.openJson(lineOfThree());
    selectFirstTwo(fixture);
    fixture.press("Ctrl+X");
    QCOMPARE(contentsOf(fixture), "c ");

    fixture.restart();
    fixture.window().setFocus();
    fixture.press("Ctrl+V");
    QCOMPARE(contentsOf(fixture), "a b a>b ");
    QVERIFY(fixture.document().model().findType("Cell"));
    fixture.press("Ctrl+D");
    QCOMPARE(contentsOf(fixture), "a b a2 b2 a>b a2>b2 ");
    QCOMPARE(fixture.document().undoStack().count(), 2);
  }

  void copyingAWireOrPastingJunkLeavesNoUndoStep() {
    WindowFixture fixture;
    fixture.openJson(lineOfThree());
    fixture.focus().select({fixture.focus().level()->couplings[0].id});
    fixture.window().setFocus();
    for (const char* junk : {"", "hello", "{\"format\": \"devs-studio\", \"version\": 1}"}) {
      QApplication::clipboard()->setText(junk);
      for (const char* keys : {"Ctrl+C", "Ctrl+X", "Ctrl+D", "Ctrl+G"}) {
        fixture.press(keys);
      }
      fixture.trigger("paste");
      QCOMPARE(QApplication::clipboard()->text(), junk);
    }
    QCOMPARE(fixture.document().undoStack().count(), 0);
    QVERIFY(fixture.dialogs.errors.isEmpty());
  }

  void aListKeepsItsOwnCopyKeys() {
    WindowFixture fixture;
    fixture.openJson(lineOfThree());
    selectFirstTwo(fixture);
    auto* list = new QListWidget(&fixture.window());
    list->addItem("a row");
    list->setCurrentRow(0);
    list->show();
    list->setFocus();
    fixture.press("Ctrl+C");
    QCOMPARE(QApplication::clipboard()->text(), "a row");
    fixture.window().setFocus();
    fixture.press("Ctrl+C");
    QCOMPARE(model::readModel(QApplication::clipboard()->text().toStdString()).types.size(), 2U);
  }

  void groupsMakesUniqueAndUngroups() {
    WindowFixture fixture;
    fixture.openJson(lineOfThree());
    selectFirstTwo(fixture);
    fixture.press("Ctrl+G");
    QCOMPARE(fixture.document().undoStack().count(), 0);
    fixture.dialogs.answers = QStringList{"Pair"};
    fixture.press("Ctrl+G");
    QCOMPARE(contentsOf(fixture), "pair c pair>c ");
    QVERIFY(!fixture.find<QAction>("makeUnique")->isEnabled());

    fixture.press("Ctrl+C");
    QVERIFY(fixture.focus().open("/pair"));
    fixture.trigger("paste");
    QCOMPARE(fixture.dialogs.errors, {"This cannot be pasted here: the type 'Pair' would contain itself."});

    fixture.focus().up();
    fixture.trigger("duplicate");
    fixture.trigger("makeUnique");
    QCOMPARE(fixture.focus().selectedComponent()->type, "Pair2");
    fixture.trigger("ungroup");
    QCOMPARE(contentsOf(fixture), "pair c a b pair>c a>b ");
  }
};

} // namespace devs::test

QTEST_MAIN(devs::test::EditingWindowTest)
#include "editing_window_test.moc"
