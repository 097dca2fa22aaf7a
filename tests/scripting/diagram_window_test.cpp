#include "canvas/canvas.h"
#include "canvas/editor.h"
#include "canvas/phases.h"
#include "document/document.h"
#include "document/focus.h"
#include "scripting/code_editor.h"
#include "simulation/run_controller.h"
#include "support/paths.h"
#include "window_fixture/window_fixture.h"

#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>
#include <QTest>
#include <QToolButton>
#include <QTreeWidget>
#include <QUndoStack>

using namespace devs;
using namespace devs::test;

namespace {

class DrawingSession : public WindowFixture {
public:
  void enter(const char* field, const QString& text) {
    type(find<QLineEdit>(field), text);
    press("Return");
  }
  /// From a pin of the first phase to that phase itself.
  void drawLoop(gui::canvas::PhasePin pin) {
    auto* canvas = find<gui::canvas::Canvas>();
    const gui::canvas::Diagram& diagram = canvas->editor().diagram();
    const QPoint from = canvas->viewport().toPixel(diagram.position({0, pin})).toPoint();
    const QPoint to = canvas->viewport().toPixel(diagram.nodes[0].box.center()).toPoint();
    QTest::mousePress(canvas, Qt::LeftButton, {}, from);
    QTest::mouseMove(canvas, from + QPoint(30, 30));
    QTest::mouseMove(canvas, to);
    QTest::mouseRelease(canvas, Qt::LeftButton, {}, to);
  }
  const model::Type& typeNamed(const char* name) { return *document().model().findType(name); }
  QString summary() { return find<QLabel>("testSummary")->text(); }
  /// Of the atomic that is open.
  QString phaseAndArrow() {
    const Frame& frame = run().frame();
    if (frame.atomics.empty() || frame.contents.find("last_arrow") == nullptr) {
      return {};
    }
    const Value& phase = std::ranges::find(frame.atomics[0].state, "phase", &Field::name)->value;
    return QString::fromStdString(toText(phase) + ' ' + toText(*frame.contents.find("last_arrow")));
  }
};

} // namespace

class DiagramWindowTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aCounterIsDrawnTriedAndKeptAsATest() {
    DrawingSession session;
    session.dialogs.answers = {"Counter"};
    session.trigger("newStateDiagram");
    session.find<QToolButton>("variableAdd")->click();
    session.enter("variable0", "count");
    session.focus().select({session.typeNamed("Counter").diagram->phases[0].id});
    session.enter("hold", "40");
    session.drawLoop(gui::canvas::InputPin);
    session.enter("actions", "count = count + 1");
    session.drawLoop(gui::canvas::TimeOutPin);
    session.enter("send-out", "cuont");
    QTRY_VERIFY_WITH_TIMEOUT(session.find<QLabel>("itemFaults")->text().contains("did you mean 'count'"), patience);
    session.enter("send-out", "count");
    session.enter("actions", "count = 0");

    session.trigger("tryAlone");
    QTRY_VERIFY_WITH_TIMEOUT(session.find<QPushButton>("keepAsTest")->isEnabled(), patience);
    session.find<QTableWidget>("trialInputs")->item(0, 0)->setText("50");
    QTRY_VERIFY_WITH_TIMEOUT(session.find<QPushButton>("keepAsTest")->isEnabled(), patience);
    session.find<QPushButton>("keepAsTest")->click();
    QCOMPARE(toJson(session.document().model().tests.at(0).expect), "[[40,\"out\",0],[80,\"out\",1]]");
    session.showDock("testsDock");
    QTRY_COMPARE_WITH_TIMEOUT(session.summary(), "1 of 1 pass", patience);

    while (session.document().undoStack().canUndo()) {
      session.trigger("undo");
    }
    QVERIFY(session.document().model() == gui::Document::emptyModel());
  }

  void aFailureOpensInTheDebuggerAndStepsBack() {
    DrawingSession session;
    session.openExample("vending-machine");
    session.document().editType("Machine", "Break", [](model::Type& type) { type.diagram->arrows[3].outputs = {}; });
    session.showDock("testsDock");
    QTRY_COMPARE_WITH_TIMEOUT(session.summary(), "4 of 5 pass", patience);
    QCOMPARE(session.find<QLabel>("testDetail")->text(), "at time 4, 'change' sent nothing in place of 20");
    session.find<QPushButton>("debugTest")->click();
    QTRY_COMPARE_WITH_TIMEOUT(session.phaseAndArrow(), "idle 4", patience);
    session.trigger("stepBack");
    QTRY_COMPARE_WITH_TIMEOUT(session.phaseAndArrow(), "counting 1", patience);
  }

  void aDiagramIsSpecifiedAndConverted() {
    DrawingSession session;
    session.openExample("vending-machine");
    session.focus().open("/machine");
    session.dialogs.answers = {session.path("machine.md")};
    session.trigger("exportSpecification");
    const QString written = readFile(session.path("machine.md"));
    for (const char* part : {"δint", "δext", "δcon", "λ", "image/svg+xml", "credit >= price"}) {
      QVERIFY2(written.contains(part), part);
    }
    session.trigger("editScript");
    const std::string shown = session.find<gui::CodeEditor>("scriptEditor")->source();
    session.find<QPushButton>("convertToScript")->click();
    QCOMPARE(session.typeNamed("Machine").script, shown);
    session.trigger("undo");
    QVERIFY(session.typeNamed("Machine").isDiagram());
  }

  void loadedInputOutlastsAnEdit() {
    DrawingSession session;
    session.openJson(R"({"format": "devs-studio", "version": 2, "root": "Main", "simulation": {"until": 9}, "types": {
      "Main": {"inputs": ["job"], "components": [{"name": "end", "type": "queueing.Sink"}],
               "couplings": [{"from": "job", "to": "end.in"}]}}})");
    writeFile(session.path("in.csv"), "time,port,value\n1,job,1\n2,job,2\n");
    session.trigger("editInput");
    QTRY_VERIFY_WITH_TIMEOUT(session.find<QPushButton>("loadInput")->isEnabled(), patience);
    session.dialogs.answers = {session.path("in.csv")};
    session.find<QPushButton>("loadInput")->click();
    session.find<QPushButton>("addInput")->click();
    QTest::keyClick(session.find<QDialog>("inputDialog"), Qt::Key_Return);
    QTRY_COMPARE_WITH_TIMEOUT(session.run().journal().size(), 3, patience);

    session.document().edit("Seed", [](model::Model& model) { model.simulation.seed = 5; });
    session.run().goTo(endOfStep(never));
    QTRY_VERIFY_WITH_TIMEOUT(session.run().state() == RunState::Finished, patience);
    QCOMPARE(session.run().frame().atomics.at(0).state.at(0).value.integer(), 3);
    session.run().setVariant({.replication = 1});
    session.run().setVariant({});
    session.run().seek({});
    QTRY_COMPARE_WITH_TIMEOUT(session.run().journal().size(), 3, patience);
  }
};

QTEST_MAIN(DiagramWindowTest)
#include "diagram_window_test.moc"
