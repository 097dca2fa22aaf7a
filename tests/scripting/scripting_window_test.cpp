#include "document/document.h"
#include "document/focus.h"
#include "scripting/code_editor.h"
#include "simulation/run_controller.h"
#include "support/paths.h"
#include "window_fixture/window_fixture.h"

#include "base/background.h"

#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QTableWidget>
#include <QTest>
#include <QToolButton>
#include <QTreeWidget>
#include <QUndoStack>

using namespace devs;
using namespace devs::test;

namespace {

const QByteArray tickingModel = R"({"format": "devs-studio", "version": 1, "root": "Main", "simulation": {"until": 5},
  "types": {
    "Main": {"components": [{"name": "clock", "type": "Clock", "parameters": {"gain": 3}, "position": [0, 0]}]},
    "Clock": {"inputs": ["in"], "outputs": ["tick"], "parameters": {"gain": 1}, "script": [
      "function external(s, e, bag, p) emit('tick', p.gain * bag:last('in')) end",
      "function ta() return 4 end",
      ""]}}})";

class EditingSession : public WindowFixture {
public:
  /// Opens the model, with the cursor on the empty third line of the script.
  EditingSession() {
    openJson(tickingModel);
    focus().requestScript("Clock", 3);
    editor = find<gui::CodeEditor>("scriptEditor");
  }

  void write(const QString& text) const {
    for (const QChar character : text) {
      if (character == '\n') {
        QTest::keyClick(editor, Qt::Key_Return);
      } else {
        QTest::keyClick(editor, character.toLatin1());
      }
    }
  }
  /// What the document holds from the third line on.
  QString written() { return QString::fromStdString(*document().model().findType("Clock")->script).section('\n', 2); }
  QString label(const char* name) { return find<QLabel>(name)->text(); }

  gui::CodeEditor* editor;
};

} // namespace

class ScriptingWindowTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void findsAndReplacesWholeWords() {
    EditingSession session;
    session.write("-- n, nn, N\n-- n");
    const QString before = session.written();
    session.press("Ctrl+H");
    session.find<QToolButton>("wholeWords")->click();
    QTest::keyClicks(session.find<QLineEdit>("findText"), "n");
    QCOMPARE(session.label("findCount"), "1 of 3");
    session.find<QToolButton>("matchCase")->click();
    QTest::keyClicks(session.find<QLineEdit>("replaceText"), "count");
    session.find<QToolButton>("replaceAll")->click();
    QCOMPARE(session.written(), "-- count, nn, N\n-- count");
    session.document().undoStack().undo();
    QCOMPARE(session.written(), before);
  }

  void anInputMethodTakesBackItsDraft() {
    EditingSession session;
    session.write("-- x");
    QInputMethodEvent draft("^", {});
    QApplication::sendEvent(session.editor, &draft);
    QInputMethodEvent composed;
    composed.setCommitString("^2 é");
    QApplication::sendEvent(session.editor, &composed);
    QCOMPARE(session.written(), "-- x^2 é");
    QTest::keyClick(session.editor, Qt::Key_L, Qt::ControlModifier);
    QCOMPARE(session.written(), "-- x^2 é");
  }

  void createsAnAtomicInOneUndoStep() {
    WindowFixture window;
    window.dialogs.answers = {"a.b", "Model", " Counter "};
    window.trigger("newMealyAtomic");
    QCOMPARE(window.dialogs.errors.size(), 2);
    QCOMPARE(window.focus().level()->components.size(), 1);
    QCOMPARE(window.focus().level()->components[0].type, "Counter");
    auto* editor = window.find<gui::CodeEditor>("scriptEditor");
    QVERIFY(editor->isVisible());
    QCOMPARE(editor->source(), *window.document().model().findType("Counter")->script);

    window.trigger("undo");
    QVERIFY(window.document().model() == gui::Document::emptyModel());
    QVERIFY(!editor->isVisible());
    window.trigger("newTextbookAtomic");
    QCOMPARE(window.document().undoStack().index(), 0);
  }

  void typingIndentsAndIsSavedAndUndone() {
    EditingSession session;
    QVERIFY(session.editor->hasFocus());
    session.write("function internal(s, p)\nif s.on then\ns.on = nil\nend\nend");
    const QString expected = "function internal(s, p)\n  if s.on then\n    s.on = nil\n  end\nend";
    QCOMPARE(session.written(), expected);
    session.press("Ctrl+S");
    QVERIFY(readFile(session.path("model.devs.json")).contains("\"    s.on = nil\""));

    session.press("Ctrl+Z");
    QCOMPARE(session.written(), expected.section('\n', 0, -2));
    QVERIFY(session.editor->text().endsWith("  end"));
    session.press("Ctrl+Shift+Z");
    session.write(" --");
    QCOMPARE(session.written(), expected + " --");
  }

  void editingKeysStayInTheEditor() {
    EditingSession session;
    session.focus().revealPath("/clock");
    session.focus().requestScript("Clock", 1);
    session.press("Del");
    QVERIFY(session.editor->text().startsWith("unction"));
    session.press("Ctrl+A");
    session.press("Ctrl+X");
    QCOMPARE(*session.document().model().findType("Clock")->script, "");
    QCOMPARE(session.focus().level()->components.size(), 1);
  }

  void completesAPort() {
    EditingSession session;
    session.write("emit('t");
    QVERIFY(session.editor->isListActive());
    session.write("\n')");
    QCOMPARE(session.written(), "emit('tick')");
  }

  void marksASyntaxErrorUntilItIsMended() {
    EditingSession session;
    session.write("x = = 1");
    QTRY_COMPARE_WITH_TIMEOUT(session.label("scriptStatus"), "unexpected symbol near '='", patience);
    QCOMPARE(session.editor->markerFindNext(0, ~0U), 2);
    session.press("Ctrl+Z");
    QTRY_COMPARE_WITH_TIMEOUT(session.label("scriptStatus"), "No errors found", patience);
    QCOMPARE(session.editor->markerFindNext(0, ~0U), -1);
  }

  void endlessTopLevelDoesNotHoldUpLaterChecks() {
    EditingSession session;
    session.document().setScriptLimits({.secondsPerCall = 1e6});
    session.write("while true do end");
    QTRY_VERIFY_WITH_TIMEOUT(gui::anyDetachedRunning(), patience);
    session.write(" )");
    QTRY_COMPARE_WITH_TIMEOUT(session.label("scriptStatus"), "unexpected symbol near ')'", patience);
  }

  void leadsFromAFailedRunToItsLine() {
    EditingSession session;
    session.write("function internal() error('boom') end");
    session.editor->goToLine(1);
    session.run().setPace({});
    session.run().run();
    QTRY_VERIFY_WITH_TIMEOUT(session.label("scriptStatus").contains("boom"), patience);
    QTest::mouseClick(session.find<QToolButton>("scriptStatusLine"), Qt::LeftButton);
    int line = 0;
    int column = 0;
    session.editor->getCursorPosition(&line, &column);
    QCOMPARE(line, 2);
    session.write("--");
    QTRY_COMPARE_WITH_TIMEOUT(session.label("scriptStatus"), "No errors found", patience);
  }

  void triesAComponentAloneAndFollowsEdits() {
    EditingSession session;
    session.focus().revealPath("/clock");
    QTRY_VERIFY_WITH_TIMEOUT(session.document().isChecked() && !gui::anyDetachedRunning(), patience);
    QCOMPARE(session.label("trialStatus"), ""); // Nothing runs behind another tab.
    session.trigger("tryAlone");
    QTRY_VERIFY_WITH_TIMEOUT(session.label("trialStatus").startsWith("Ran until 5."), patience);
    auto* inputs = session.find<QTableWidget>("trialInputs");
    for (const auto& [column, key] : {std::pair{0, '1'}, std::pair{2, '7'}}) {
      inputs->setCurrentCell(0, column);
      inputs->setFocus();
      QTest::keyClick(inputs, key);
      session.press("Return");
      WindowFixture::settle();
    }
    const auto* results = session.find<QTreeWidget>("trialResults");
    QTRY_COMPARE_WITH_TIMEOUT(results->findItems("21", Qt::MatchExactly, 4).size(), 1, patience);

    session.write("function internal() while true do end end");
    QTRY_COMPARE_WITH_TIMEOUT(session.label("trialStatus"), "Running…", patience);
    session.write("\nfunction internal() print('mended') end");
    QTRY_COMPARE_WITH_TIMEOUT(results->findItems("mended", Qt::MatchExactly, 4).size(), 1, patience);

    inputs->setCurrentCell(0, 0);
    inputs->setFocus();
    session.press("Del");
    QTRY_VERIFY_WITH_TIMEOUT(results->findItems("21", Qt::MatchExactly, 4).isEmpty(), patience);
    QCOMPARE(session.focus().level()->components.size(), 1);
  }

  void exportsTheSelectedTypesSpecification() {
    EditingSession session;
    session.focus().revealPath("/clock");
    session.dialogs.answers = {session.path("clock.md"), session.path("missing/clock.md")};
    session.trigger("exportSpecification");
    QVERIFY(readFile(session.path("clock.md")).startsWith("# `Clock`"));
    session.trigger("exportSpecification");
    QCOMPARE(session.dialogs.errors.size(), 1);
  }
};

QTEST_MAIN(ScriptingWindowTest)
#include "scripting_window_test.moc"
