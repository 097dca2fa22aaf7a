#include "canvas/export.h"
#include "canvas/lettering.h"
#include "canvas/rig.h"
#include "canvas/routing.h"
#include "support/paths.h"

#include <QDir>
#include <QSvgRenderer>
#include <QTemporaryDir>

#include <random>

using namespace devs;
using namespace devs::test;

class CanvasDrawingTest : public QObject {
  Q_OBJECT

  using Diagram = gui::canvas::Diagram;

  static Diagram draw(model::Model model) {
    gui::Document document(std::make_shared<Library>());
    document.reset(std::move(model));
    return gui::canvas::diagramOf(document, *document.model().findType("Top"));
  }

  static model::Model randomRelays(unsigned seed, unsigned nodes, unsigned wires) {
    std::mt19937 random(seed);
    model::Model model = modelWithRoot(R"("components": [])");
    model::Type& top = *model.findType("Top");
    for (unsigned i = 0; i < nodes; ++i) {
      top.components.push_back({.name = std::to_string(i), .type = "Relay", .flipped = random() % 5 == 0});
    }
    for (unsigned i = 0; i < wires; ++i) {
      top.couplings.push_back(
          {.from = {std::to_string(random() % nodes), "out"}, .to = {std::to_string(random() % nodes), "in"}});
    }
    return model;
  }

  static bool passesThrough(const QPolygonF& path, const QRectF& box) {
    for (qsizetype i = 1; i < path.size(); ++i) {
      if (QRectF(path[i - 1], path[i]).normalized().adjusted(-1, -1, 1, 1).intersects(box.adjusted(2, 2, -2, -2))) {
        return true;
      }
    }
    return false;
  }

  static Frame frameWithRound() {
    return {.state = RunState::Running,
            .cursor = {5, 1},
            .rounds = {{.moment = {5, 1},
                        .messages = {{{"a", "out"}, 2.5}, {{"a", "out"}, 7}},
                        .transitions = {{"a", TransitionKind::Internal}, {"b", TransitionKind::External}}},
                       {.moment = {5, 2}, .messages = {{{"b", "out"}, "late"}}}},
            .secondsPerRound = 1};
  }

  static model::Model loop() {
    return modelWithRoot(R"("components": [
      {"name": "a", "type": "Relay"}, {"name": "b", "type": "Cell"}, {"name": "c", "type": "Drain"}],
      "couplings": [{"from": "a.out", "to": "b.first"}, {"from": "b.done", "to": "a.in"},
                    {"from": "a.out", "to": "c.in"}])");
  }

  static int countOf(const QImage& image, const QColor& ink) {
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        count += image.pixel(x, y) == ink.rgb() ? 1 : 0;
      }
    }
    return count;
  }

private Q_SLOTS:
  void randomModelsOpenWithNoOverlapAndWiresClearOfNodes() {
    for (unsigned seed = 0; seed < 100; ++seed) {
      const Diagram diagram = draw(randomRelays(seed, 12, 16));
      for (const auto& node : diagram.nodes) {
        QCOMPARE(
            std::ranges::count_if(diagram.nodes, [&](const auto& other) { return other.box.intersects(node.box); }), 1);
        for (const auto& wire : diagram.wires) {
          QVERIFY2(!passesThrough(wire.path, node.box), qPrintable(QString("seed %1").arg(seed)));
        }
      }
    }
  }

  void inALargeModelWiresStillGoAroundTheirOwnNodes() {
    const Diagram diagram = draw(randomRelays(1, 400, gui::canvas::thoroughRoutingLimit + 100));
    for (const auto& wire : diagram.wires) {
      QCOMPARE(wire.path.front(), diagram.position(wire.from));
      QCOMPARE(wire.path.back(), diagram.position(wire.to));
      QVERIFY(!passesThrough(wire.path, diagram.nodes[wire.from.node].box));
      QVERIFY(!passesThrough(wire.path, diagram.nodes[wire.to.node].box));
    }
  }

  void unrelatedWiresTakeSeparateTracks() {
    const Diagram diagram = draw(modelWithRoot(R"("components": [
      {"name": "a", "type": "Emitter", "position": [0, 0]}, {"name": "b", "type": "Emitter", "position": [0, 120]},
      {"name": "c", "type": "Drain", "position": [300, 240]}, {"name": "d", "type": "Drain", "position": [300, 360]}],
      "couplings": [{"from": "a.out", "to": "c.in"}, {"from": "b.out", "to": "d.in"}])"));
    QVERIFY(diagram.wires[0].path[1].x() > diagram.wires[1].path[1].x());
  }

  void valuesAreBrief() {
    using gui::canvas::brief;
    QCOMPARE(brief(3.14159265), "3.142");
    QCOMPARE(brief(123456.7), "123457");
    QCOMPARE(brief(signalValue(std::array{1.5, 2.0})), "1.5");
    QCOMPARE(brief(Value::record({{"id", 7}, {"born", 1.0}})), "#7");
    QCOMPARE(brief(Value::record({{"distribution", "exponential"}, {"mean", 8}})), "exponential(8)");
    QCOMPARE(brief(Value::record({{"distribution", "uniform"}, {"min", 1}, {"max", 2}})), "uniform(1, 2)");
    QCOMPARE(brief(Value::list({1, "two\nlines", true})), "[1, two lines, true]");
    QCOMPARE(brief(std::string(1000, 'x')).size(), 28);
    QCOMPARE(gui::canvas::briefSetting("=-g"), "-g");
    QCOMPARE(gui::canvas::briefSetting("={distribution = 'uniform', min = a, max = 2 * a}"), "uniform(a, 2 * a)");
  }

  void messagesTravelRoundAfterRound() {
    model::Model model = row();
    model.findType("Top")->couplings.push_back({.from = {"b", "out"}, .to = {"c", "in"}});
    const Diagram diagram = draw(model);
    gui::canvas::Activity activity(diagram);
    activity.show(frameWithRound(), 10);

    QCOMPARE(activity.tokens(10.4).size(), 1U);
    QCOMPARE(activity.tokens(10.4)[0].wire, &diagram.wires[0]);
    QCOMPARE(activity.tokens(10.4)[0].label, "2.5  +1");
    QCOMPARE(activity.tokens(10.4)[0].progress, 0.5);
    QCOMPARE(activity.flashes(10.4).size(), 1U);
    QCOMPARE(activity.flashes(10.4)[0].node->name, "a");
    QCOMPARE(activity.flashes(10.9).size(), 2U);
    QCOMPARE(activity.tokens(11.4).at(0).label, "late");
    QVERIFY(activity.advance(11.4));
    QVERIFY(!activity.advance(13));
    QVERIFY(activity.tokens(13).empty());
  }

  void aPausedRoundStaysOnShowAndTheCanvasComesToRest() {
    Rig rig(row());
    Frame frame = frameWithRound();
    frame.state = RunState::Paused;
    frame.rounds.pop_back();
    frame.secondsPerRound = 0.01;
    rig.canvas.showFrame(frame);
    // With no timer left, nothing wakes the window.
    QTRY_VERIFY_WITH_TIMEOUT(!rig.canvas.isAnimating(), 60'000);
    QVERIFY(countOf(rig.canvas.grab().toImage(), gui::color(gui::Role::Message)) > 200);
    frame.level = "/elsewhere";
    rig.canvas.showFrame(frame);
    QCOMPARE(countOf(rig.canvas.grab().toImage(), gui::color(gui::Role::Message)), 0);
  }

  void trafficTakesThePlaceOfMessages() {
    const Diagram diagram = draw(loop());
    gui::canvas::Activity activity(diagram);
    activity.show(frameWithRound(), 0);
    activity.show(
        {.state = RunState::Running, .cursor = {900, 1}, .traffic = {{{"b", "done"}, 10}, {{"a", "out"}, 40}}}, 0.1);
    QVERIFY(activity.tokens(0.2).empty());
    QCOMPARE(activity.traffic().size(), 3U);
    QCOMPARE(activity.traffic()[0], std::pair(&diagram.wires[1], 0.25));
  }

  void aZeroTimeLoopLightsItsAtomicsTheirAncestorsAndItsWires() {
    const Diagram diagram = draw(loop());
    gui::canvas::Activity activity(diagram);
    Frame frame{.state = RunState::Failed, .failure = Failure{.culprits = {"/a", "/b/inner"}}};
    activity.show(frame, 0);
    std::unordered_set expected{diagram.nodes[0].id, diagram.nodes[1].id};
    QCOMPARE(activity.culprits(), expected);
    frame.failure->zeroTimeLoop = true;
    activity.show(frame, 0);
    expected.insert({diagram.wires[0].id, diagram.wires[1].id});
    QCOMPARE(activity.culprits(), expected);
  }

  void exportsEachFormatWithNamesAsText() {
    model::Model model = row();
    model.findType("Top")->components[2].name = "<b>&c\x01";
    Rig rig(model);
    const QTemporaryDir folder;
    for (const char* name : {"d.svg", "d.pdf", "d.PNG"}) {
      rig.dialogs.answer = folder.filePath(name);
      rig.trigger("exportDiagram");
    }
    QCOMPARE(rig.dialogs.errors, QStringList());
    const QByteArray svg = readFile(folder.filePath("d.svg"));
    QVERIFY(svg.contains("&lt;b&gt;&amp;c"));
    QVERIFY(svg.contains(", sans-serif"));
    QCOMPARE(QSvgRenderer(svg).viewBox(), QRect(0, 0, 750 + 32, 90 + 32));
    QVERIFY(readFile(folder.filePath("d.pdf")).startsWith("%PDF"));
    const QImage png(folder.filePath("d.PNG"));
    QCOMPARE(png.size(), QSize(782, 122) * 3);
    QCOMPARE(png.pixelColor((225 + 16) * 3, (50 + 16) * 3), gui::color(gui::Role::Wire, gui::Scheme::Light));
  }

  void aFailedExportSaysWhyAndLeavesNoFile() {
    Rig rig(row());
    const QTemporaryDir folder;
    for (const char* name : {"d.bmp", "missing/d.svg"}) {
      rig.dialogs.answer = folder.filePath(name);
      rig.trigger("exportDiagram");
    }
    QVERIFY(rig.dialogs.errors.value(0).contains(".svg, .pdf or .png"));
    QVERIFY(rig.dialogs.errors.value(1).contains("missing/d.svg"));
    QVERIFY(QDir(folder.path()).isEmpty());
  }
};

QTEST_MAIN(CanvasDrawingTest)
#include "canvas_drawing_test.moc"
