#include "canvas/rig.h"
#include "document/catalog.h"

#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QStandardPaths>
#include <QToolButton>

#include <random>

using namespace devs;
using namespace devs::test;

class CanvasGesturesTest : public QObject {
  Q_OBJECT

  static void dropType(Rig& rig, const char* type, QPointF point) {
    QMimeData data;
    data.setData(gui::typeMimeType, type);
    QDragEnterEvent enter(rig.pixel(point), Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&rig.canvas, &enter);
    rig.canvas.repaint();
    QDropEvent drop(rig.pixel(point), Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&rig.canvas, &drop);
  }

  static model::Model nested() {
    return modelWithRoot(R"("components": [
      {"name": "a", "type": "Emitter", "position": [0, 0]}, {"name": "cell", "type": "Cell", "position": [300, 0]}],
      "couplings": [{"from": "a.out", "to": "cell.first"}, {"from": "a.out", "to": "cell.second"}])");
  }

private Q_SLOTS:
  void initTestCase() { QStandardPaths::setTestModeEnabled(true); }

  void dropsATypeWhereThePointerIs() {
    Rig rig(row());
    dropType(rig, "Relay", {375, 240});
    QCOMPARE(rig.level().components.back().position, (model::Point{300, 200}));
    QCOMPARE(rig.focus.selectedComponent()->type, "Relay");
    QCOMPARE(rig.steps(), 1);
  }

  void splicesADroppedTypeAndMakesRoom() {
    Rig rig(row());
    dropType(rig, "Relay", {225, 50});
    QCOMPARE(rig.wires(), "a.out>relay.in relay.out>b.in");
    QCOMPARE(rig.corner("relay"), QPointF(200, 0));
    QCOMPARE(rig.corner("b"), QPointF(400, 0));
    QCOMPARE(rig.corner("c"), QPointF(700, 0));
    QCOMPARE(rig.steps(), 1);
  }

  void splicesAnUnwiredNodeThatIsMovedOntoAWire() {
    Rig rig(row());
    dropType(rig, "Relay", {225, 240});
    rig.drag(rig.header("relay"), rig.header("relay") - QPointF(0, 200));
    QCOMPARE(rig.wires(), "a.out>relay.in relay.out>b.in");
    QCOMPARE(rig.steps(), 2);
  }

  void couplesPortsInEitherDirection() {
    Rig rig(row());
    rig.drag(rig.source({"b", "out"}), rig.target({"c", "in"}));
    rig.drag(rig.target({"c", "in"}), rig.source({"a", "out"}));
    rig.drag(rig.source({"b", "out"}), rig.header("b"));
    QCOMPARE(rig.wires(), "a.out>b.in b.out>c.in a.out>c.in b.out>b.in");
  }

  void couplesToAParameterThatAppearsUnderItsNode() {
    Rig rig(row());
    rig.press(rig.source({"a", "out"}));
    rig.moveTo(rig.header("b"));
    rig.moveTo(rig.target({"b", "gain"}) + QPointF(30, 0));
    rig.release(rig.target({"b", "gain"}) + QPointF(30, 0));
    QCOMPARE(rig.wires(), "a.out>b.in a.out>b.gain");
    QVERIFY(rig.node("b").box.contains(rig.target({"b", "gain"})));
  }

  void saysWhyAWireIsRefused() {
    Rig rig(row());
    rig.drag(rig.source({"a", "out"}), rig.source({"b", "out"}));
    QVERIFY(rig.notice().contains("“b.out” is an output"));
    rig.drag(rig.source({"a", "out"}), rig.target({"b", "in"}));
    QVERIFY(rig.notice().contains("already"));
    rig.drag(rig.source({"b", "out"}), rig.header("a"));
    QVERIFY(rig.notice().contains("no input"));
    QCOMPARE(rig.steps(), 0);
  }

  void addsABlockAtAWireDroppedOnEmptySpace() {
    Rig rig(row());
    rig.drag(rig.source({"b", "out"}), {600, 250});
    Rig::enter("drai");
    QCOMPARE(rig.wires(), "a.out>b.in b.out>drain.in");
    QCOMPARE(rig.target({"drain", "in"}), QPointF(600, 250));
    QCOMPARE(rig.steps(), 1);
  }

  void movesEitherEndOfAWire() {
    Rig rig(row());
    rig.drag(rig.target({"b", "in"}) - QPointF(18, 0), rig.target({"c", "in"}));
    QCOMPARE(rig.wires(), "a.out>c.in");
    rig.drag(rig.source({"a", "out"}) + QPointF(15, 0), rig.source({"b", "out"}));
    QCOMPARE(rig.wires(), "b.out>c.in");
    rig.drag(rig.target({"c", "in"}) - QPointF(18, 0), {500, 300});
    QCOMPARE(rig.wires(), "b.out>c.in");
    QCOMPARE(rig.steps(), 2);
  }

  void bendsAWireAndStraightensIt() {
    Rig rig(row());
    rig.drag({225, 50}, {225, 152});
    QCOMPARE(rig.diagram().wires[0].path,
             QPolygonF({{150, 50}, {170, 50}, {170, 150}, {280, 150}, {280, 50}, {300, 50}}));
    rig.trigger("removeBends");
    QCOMPARE(rig.diagram().wires[0].path.size(), 2);
  }

  void aDragIsOneStepAndSnapsToTheGrid() {
    Rig rig(row());
    rig.press(rig.header("b"));
    rig.moveTo(rig.header("b") + QPointF(23, 118));
    QCOMPARE(rig.diagram().wires[0].path.back(), QPointF(320, 170));
    QCOMPARE(rig.steps(), 0);
    rig.release({});
    QCOMPARE(rig.level().components[1].position, (model::Point{320, 120}));
    QCOMPARE(rig.steps(), 1);
    rig.document.undoStack().undo();
    QCOMPARE(rig.corner("b"), QPointF(300, 0));
  }

  void escapeFocusLossAndUndoCancelADrag() {
    Rig rig(row());
    rig.drag(rig.header("c"), rig.header("c") + QPointF(0, 50));
    const std::vector<std::function<void()>> interruptions{
        [] { Rig::key(Qt::Key_Escape); }, [&] { rig.canvas.clearFocus(); }, [&] { rig.document.undoStack().undo(); }};
    for (const auto& interrupt : interruptions) {
      rig.press(rig.header("b"));
      rig.moveTo({400, 300});
      interrupt();
      rig.moveTo({420, 320});
      rig.release({420, 320});
      QCOMPARE(rig.corner("b"), QPointF(300, 0));
    }
    QCOMPARE(rig.steps(), 0);
  }

  void selectsWithABandAndDeletes() {
    Rig rig(row());
    Rig::key(Qt::Key_Delete);
    QCOMPARE(rig.steps(), 0);
    rig.drag({280, -40}, {700, 20});
    QCOMPARE(rig.focus.selection(), (std::vector{rig.node("b").id, rig.node("c").id}));
    rig.click(rig.header("c"), Qt::ShiftModifier);
    Rig::key(Qt::Key_Delete);
    QCOMPARE(rig.level().components.size(), 2U);
    QCOMPARE(rig.level().components[1].name, "c");
    QCOMPARE(rig.wires(), "");
  }

  void nudgesAlignsDistributesAndFlips() {
    Rig rig(row());
    rig.click(rig.header("b"));
    Rig::key(Qt::Key_Down);
    Rig::key(Qt::Key_Left);
    Rig::key(Qt::Key_Left, Qt::ShiftModifier);
    QCOMPARE(rig.corner("b"), QPointF(289, 10));
    QCOMPARE(rig.steps(), 1);
    Rig::key(Qt::Key_R, Qt::ControlModifier);
    QCOMPARE(rig.target({"b", "in"}).x(), rig.node("b").box.right());
    Rig::key(Qt::Key_A, Qt::ControlModifier);
    rig.trigger("alignBottom");
    rig.trigger("distributeHorizontally");
    QCOMPARE(rig.corner("a"), QPointF(0, 10));
    QCOMPARE(rig.corner("b"), QPointF(300, 10));
  }

  void placesAndWiresFromTheKeyboardAlone() {
    Rig rig(modelWithRoot(R"("components": [])"));
    Rig::enter("emit");
    Rig::enter("drain");
    QCOMPARE(rig.corner("drain") - rig.corner("emitter"), QPointF(220, 0));
    Rig::key(Qt::Key_Left, Qt::ControlModifier);
    QCOMPARE(rig.focus.selectedComponent()->name, "emitter");
    Rig::key(Qt::Key_T, Qt::ControlModifier);
    Rig::enter("");
    Rig::enter("");
    QCOMPARE(rig.wires(), "emitter.out>drain.in");
    Rig::enter("no such block");
    Rig::key(Qt::Key_Escape);
    QCOMPARE(rig.steps(), 3);
    QVERIFY(rig.canvas.hasFocus());
  }

  void continuesAChainAndRenamesInPlace() {
    Rig rig(row());
    rig.click(rig.header("b"));
    Rig::key(Qt::Key_B, Qt::ControlModifier);
    // An emitter has no input, so it is not offered.
    Rig::enter("emitter");
    QCOMPARE(rig.steps(), 0);
    Rig::key(Qt::Key_A, Qt::ControlModifier);
    Rig::enter("cell");
    Rig::key(Qt::Key_F2);
    Rig::enter("a");
    QVERIFY(!rig.notice().isEmpty());
    Rig::key(Qt::Key_F2);
    Rig::enter("shop");
    QCOMPARE(rig.wires(), "a.out>b.in b.out>shop.first");
    QVERIFY(!rig.node("shop").box.intersects(rig.node("c").box));
    QCOMPARE(rig.steps(), 2);
  }

  void survivesRandomInputAndUndoesItAll() {
    Rig rig(nested());
    rig.dialogs.answer = "port";
    const std::string first = model::writeModel(rig.document.model());
    const QList<QAction*> actions =
        rig.pane.menus().edit + rig.pane.menus().view + rig.pane.menus().model + rig.pane.menus().arrange;
    std::mt19937 random(7);
    const auto somewhere = [&]() -> QPointF {
      const auto& nodes = rig.diagram().nodes;
      if (nodes.empty() || random() % 4 == 0) {
        return rig.canvas.viewport().toDiagram(QPointF(random() % 1000 + 1, random() % 600 + 1));
      }
      const auto& node = nodes[random() % nodes.size()];
      const QPointF pin = node.box.topLeft() + node.pins[random() % node.pins.size()].offset;
      return pin + QPointF(random() % 3 * 20.0 - 20, 0);
    };
    const std::vector<std::function<void()>> moves{[&] { rig.drag(somewhere(), somewhere()); },
                                                   [&] { rig.drag(somewhere(), somewhere()); },
                                                   [&] { rig.press(somewhere()); },
                                                   [&] { rig.moveTo(somewhere()); },
                                                   [&] { rig.click(somewhere(), Qt::ShiftModifier); },
                                                   [&] { rig.doubleClick(somewhere()); },
                                                   [&] { dropType(rig, "Relay", somewhere()); },
                                                   [&] { Rig::enter(random() % 2 == 0 ? "r" : ""); },
                                                   [&] { Rig::key(Qt::Key_Right); },
                                                   [&] { actions[random() % actions.size()]->trigger(); },
                                                   [&] { actions[random() % actions.size()]->trigger(); },
                                                   [&] { rig.document.undoStack().undo(); }};
    for (int i = 0; i < 1500; ++i) {
      moves[random() % moves.size()]();
    }
    rig.release({1, 1});
    rig.canvas.setFocus();
    QVERIFY(rig.steps() > 30);
    rig.document.undoStack().setIndex(0);
    QCOMPARE(model::writeModel(rig.document.model()), first);
  }

  void zoomsAboutThePointerAndPans() {
    Rig rig(row());
    const QPoint pixel = rig.pixel({300, 0});
    QWheelEvent wheel(pixel, pixel, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&rig.canvas, &wheel);
    QVERIFY(rig.canvas.viewport().scale > 1.2);
    QCOMPARE(rig.pixel({300, 0}), pixel);
    QTest::mousePress(&rig.canvas, Qt::MiddleButton, {}, {10, 10});
    QTest::mouseMove(&rig.canvas, {910, 60});
    QTest::mouseRelease(&rig.canvas, Qt::MiddleButton, {}, {910, 60});
    QCOMPARE(rig.pixel({300, 0}), pixel + QPoint(900, 50));
    rig.trigger("zoomToFit");
    QVERIFY(rig.canvas.viewport().visible(rig.canvas.size()).contains(rig.diagram().bounds()));
  }

  void writesResizesAndRemovesANote() {
    Rig rig(row());
    rig.click({0, 200});
    rig.trigger("addNote");
    Rig::enter("<b>one</b>");
    QTest::keyClicks(QApplication::focusWidget(), "two");
    Rig::key(Qt::Key_Return, Qt::ControlModifier);
    QCOMPARE(rig.level().notes.at(0).text, "<b>one</b>\ntwo");
    rig.drag({276, 210}, {398, 210});
    QCOMPARE(rig.level().notes[0].width, 400);
    rig.doubleClick({20, 210});
    Rig::key(Qt::Key_A, Qt::ControlModifier);
    Rig::key(Qt::Key_Delete);
    rig.canvas.setFocus();
    QVERIFY(rig.level().notes.empty());
    QCOMPARE(rig.level().components.size(), 3U);
  }

  void aCommandFirstEntersTheNoteBeingTyped() {
    Rig rig(row());
    rig.click({0, 200});
    rig.trigger("addNote");
    QTest::keyClicks(QApplication::focusWidget(), "half");
    rig.trigger("addNote");
    QCOMPARE(rig.level().notes.at(0).text, "half");
  }

  void opensLevelsAndFindsByName() {
    Rig rig(nested());
    rig.doubleClick(rig.header("cell"));
    QCOMPARE(rig.focus.path(), "/cell");
    QCOMPARE(rig.diagram().nodes.size(), 4U);
    QTest::mouseClick(rig.pane.findChildren<QToolButton*>("crumb:/").back(), Qt::LeftButton);
    QCOMPARE(rig.focus.path(), "/");
    QCOMPARE(rig.canvas.viewport().origin, QPointF(-100, -150));
    rig.trigger("findItem");
    Rig::enter("inn");
    QCOMPARE(rig.focus.pathOf(rig.focus.selectedComponent()->name), "/cell/inner");
    QVERIFY(!rig.document.isModified());
  }

  void addsWiresAndReordersTerminals() {
    Rig rig(nested());
    rig.focus.open("/cell");
    rig.dialogs.answer = "a.b";
    rig.trigger("addInput");
    QCOMPARE(rig.steps(), 0);
    rig.dialogs.answer = "third";
    rig.trigger("addInput");
    Rig::key(Qt::Key_PageUp);
    QCOMPARE(rig.level().inputs, (std::vector<std::string>{"first", "third", "second"}));
    QVERIFY(rig.corner("third").y() < rig.corner("second").y());
    rig.drag(rig.source({"", "third"}), rig.target({"", "done"}));
    rig.drag(rig.source({"inner", "out"}), rig.corner("done") + QPointF(0, 120));
    Rig::enter("output p");
    QCOMPARE(rig.wires(), "first>inner.in inner.out>done third>done inner.out>out");
  }

  void renamingOrDeletingATerminalReachesTheLevelAbove() {
    Rig rig(nested());
    rig.focus.open("/cell");
    rig.doubleClick(rig.header("second"));
    Rig::enter("other");
    rig.click(rig.header("first"));
    Rig::key(Qt::Key_Delete);
    QCOMPARE(rig.wires(), "inner.out>done");
    Rig::key(Qt::Key_Up, Qt::AltModifier);
    QCOMPARE(rig.wires(), "a.out>cell.other");
  }

  void theFirstEditKeepsWhatWasLaidOutInPlace() {
    Rig rig(modelWithRoot(R"("components": [
      {"name": "c", "type": "Drain"}, {"name": "b", "type": "Relay"}, {"name": "a", "type": "Emitter"}],
      "couplings": [{"from": "a.out", "to": "b.in"}, {"from": "b.out", "to": "c.in"}])"));
    const std::string bytes = model::writeModel(rig.document.model());
    const QPointF before = rig.corner("c");
    rig.drag(rig.header("b"), rig.header("b") + QPointF(4, 0));
    QVERIFY(!rig.document.isModified());
    rig.click(rig.header("b"));
    Rig::key(Qt::Key_Delete);
    QCOMPARE(rig.corner("c"), before);
    rig.document.undoStack().undo();
    QCOMPARE(model::writeModel(rig.document.model()), bytes);
  }

  void laysOutWithGraphvizInOneStep() {
    Rig rig(modelWithRoot(R"("components": [
      {"name": "c", "type": "Drain", "position": [0, 0]}, {"name": "b", "type": "Relay", "position": [10, 10]},
      {"name": "a", "type": "Emitter", "position": [20, 20]}],
      "couplings": [{"from": "a.out", "to": "b.in", "bends": [[5, 5]]}, {"from": "b.out", "to": "c.in"}])"));
    rig.trigger("layOut");
    QCOMPARE(rig.steps(), 0);
    QTRY_COMPARE_WITH_TIMEOUT(rig.steps(), 1, 120'000);
    QVERIFY(rig.node("a").box.right() < rig.node("b").box.left());
    QVERIFY(rig.node("b").box.right() < rig.node("c").box.left());
    QCOMPARE(rig.diagram().wires[0].path.size(), 2);
  }

  void saysSoIfGraphvizIsMissing() {
    Rig rig(row());
    const QByteArray path = qgetenv("PATH");
    qputenv("PATH", "/nonexistent");
    rig.trigger("layOut");
    qputenv("PATH", path);
    QTRY_VERIFY_WITH_TIMEOUT(rig.notice().contains("needs Graphviz"), 120'000);
    QCOMPARE(rig.steps(), 0);
  }

  void theContextMenuActsOnWhatIsUnderThePointer() {
    Rig rig(row());
    QContextMenuEvent event(QContextMenuEvent::Mouse, rig.pixel({225, 50}), {});
    QApplication::sendEvent(&rig.canvas, &event);
    auto* menu = rig.pane.findChild<QMenu*>("canvasMenu");
    QVERIFY(!menu->actions().contains(rig.pane.findChild<QAction*>("flip")));
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(rig.pane.findChild<QAction*>("delete")).center());
    QCOMPARE(rig.wires(), "");
  }

  void showsAndMarksAFaultyModel() {
    Rig rig(modelWithRoot(R"("components": [
      {"name": "a", "type": "Emitter"}, {"name": "lost", "type": "gone.Block"}],
      "couplings": [{"from": "a.out", "to": "lost.x"}, {"from": "a.typo", "to": "nobody.in"}])"));
    QCOMPARE(rig.node("lost").kind, gui::canvas::NodeKind::UnknownType);
    QCOMPARE(rig.diagram().wires[0].path.back(), rig.target({"lost", "x"}));
    const auto& faults = rig.canvas.editor().marks().faults;
    QTRY_VERIFY_WITH_TIMEOUT(faults.contains(rig.node("lost").id), 120'000);
    QVERIFY(faults.contains(rig.diagram().wires[1].id));
    rig.click(rig.header("nobody.in"));
    Rig::key(Qt::Key_Delete);
    QCOMPARE(rig.wires(), "a.out>lost.x");
  }
};

QTEST_MAIN(CanvasGesturesTest)
#include "canvas_gestures_test.moc"
