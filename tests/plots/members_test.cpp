#include "editing/types.h"
#include "model/models.h"
#include "plots/bench.h"
#include "plots/member_chart.h"

#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QLineEdit>
#include <QToolTip>

using namespace devs;
using namespace devs::gui;

namespace {

struct MemberBench : Bench {
  explicit MemberBench(const QString& example = {}) {
    document().undoStack().setClean();
    if (example.isEmpty()) {
      openJson(R"({"format": "devs-studio", "version": 2, "root": "Top", "simulation": {"until": 4},
                   "types": {"Top": {"components": []}}})");
    } else {
      openExample(example);
    }
    run().setPace({});
  }

  const model::Type& root() { return *document().model().findType(document().model().root); }
  MemberChart& members() { return *find<MemberChart>(); }
  const MemberView* view() { return members().figure().picture ? &members().figure().picture->view() : nullptr; }
  qsizetype shown() { return view() != nullptr ? std::ssize(view()->values) : -1; }
  /// The positions of the members that show this value.
  QString showing(const Value& value) {
    QStringList positions;
    for (qsizetype member = 0; member < shown(); ++member) {
      if (view()->values[member] == value) {
        positions << QString::number(member);
      }
    }
    return positions.join(' ');
  }
  void goTo(const QString& time) {
    dialogs.answers << time;
    trigger("goToTime");
  }
  void enter(const QString& field, const QString& text) {
    type(find<QLineEdit>(field), text);
    QTest::keyClick(find<QLineEdit>(field), Qt::Key_Return);
  }
  void pick(const QString& list, const QString& text) {
    auto* box = find<QComboBox>(list);
    box->setCurrentText(text);
    Q_EMIT box->activated(box->currentIndex());
  }
  void addCells() {
    dialogs.answers << "Cell";
    trigger("newCell");
  }
  void paintBlinker() {
    dialogs.answers = {"initial = true"};
    QTest::mouseClick(find<QToolButton>("paintMembers"), Qt::LeftButton);
    QTest::mousePress(&members(), Qt::LeftButton, {}, members().pointOf(42));
    QTest::mouseMove(&members(), members().pointOf(44));
    QTest::mouseRelease(&members(), Qt::LeftButton, {}, members().pointOf(44));
  }
};

} // namespace

class MembersTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aPaintedBlinkerTurnsBothWaysInTime() {
    MemberBench bench;
    bench.addCells();
    bench.showDock("plotsDock");
    EVENTUALLY(bench.shown(), 400);
    bench.paintBlinker();
    EVENTUALLY(bench.showing(true), "42 43 44");
    bench.goTo("3");
    EVENTUALLY(bench.showing(true), "23 43 63");
    bench.goTo("2");
    EVENTUALLY(bench.showing(true), "42 43 44");
    bench.document().undoStack().undo();
    EVENTUALLY(bench.showing(true), "");
  }

  void anInertialDelayDropsAChangeThatDoesNotLast() {
    // The first cell is on until time 1. The second follows it after 2.
    for (const bool inertial : {false, true}) {
      MemberBench bench;
      bench.addCells();
      bench.document().edit("Rule", [&](model::Model& model) {
        model::Component& cell = typeNamed(model, "Top").components[0];
        cell.count = Value::list({1, 2});
        cell.parameters = {{"column", "=j"}, {"initial", "=j == 1"}, {"delay", "=j"}, {"inertial", inertial}};
        std::string& script = typeNamed(model, cell.type).script.value();
        const std::string life = "alive == 3 or (alive == 2 and value)";
        script.replace(script.find(life), life.size(), "p.column == 2 and alive > 0");
      });
      bench.showDock("plotsDock");
      bench.goTo("2");
      EVENTUALLY(bench.run().frame().shownTime() >= 2 * second, true);
      EVENTUALLY(bench.shown(), 2);
      EVENTUALLY(bench.showing(true), inertial ? "" : "1");
    }
  }

  void aMemberIsDescribedAndSelected() {
    MemberBench bench("forest-fire");
    bench.goTo("1");
    EVENTUALLY(bench.showing("burning"), "1249 1299 1300 1301 1351");
    const QPoint point = bench.members().pointOf(1301);
    QHelpEvent hover(QEvent::ToolTip, point, bench.members().mapToGlobal(point));
    QCoreApplication::sendEvent(&bench.members(), &hover);
    EVENTUALLY(QToolTip::text().contains("value = burning"), true);
    QTest::mouseClick(&bench.members(), Qt::LeftButton, {}, point);
    QCOMPARE(bench.focus().selectedPath(), "/tree[26][27]");
    EVENTUALLY(bench.offers("/tree[26][27].value"), true);
  }

  void aBreakpointOnAnArrayStopsAtAnyMember() {
    MemberBench bench("leader-election");
    bench.document().edit("Break", [](model::Model& model) {
      model.breakpoints = {{.kind = "condition", .address = "/node", .condition = "role == 'leader'"}};
    });
    bench.run().run();
    EVENTUALLY(bench.find<QLabel>("noticeTitle")->text().startsWith("Breakpoint"), true);
    EVENTUALLY(bench.showing("leader"), "0");
    QCOMPARE(bench.view()->edges->size(), 12U);
  }

  void aPopulationsViewFollowsTheCursor() {
    MemberBench bench("elastic-servers");
    const QList<QByteArray> rows = test::runDevs({"run", bench.path("model.devs.json"), "--watch", "sum(/server.busy)",
                                                  "--every", "10", "--table", "-"})
                                       .out.split('\n');
    for (const int tens : {30, 7, 2}) {
      bench.goTo(QString::number(10 * tens));
      EVENTUALLY(bench.run().frame().shownTime() / (10 * second), tens - 1);
      EVENTUALLY(bench.shown(), rows.at(tens + 1).split(',').last().toInt());
    }
  }

  void framesAreNumberedAndOverwriteNothing() {
    MemberBench bench("leader-election");
    bench.run().run();
    EVENTUALLY(bench.run().state(), RunState::Finished);
    bench.dialogs.answers = {"6", bench.path("ring.png")};
    bench.choose("exportFrames");
    EVENTUALLY(bench.window().findChild<QWidget*>("framesProgress") == nullptr, true);
    QCOMPARE(QDir(bench.path("")).entryList({"*.png"}),
             (QStringList{"ring-0001.png", "ring-0002.png", "ring-0003.png"}));
    QVERIFY(QImage(bench.path("ring-0001.png")) != QImage(bench.path("ring-0003.png")));
    bench.dialogs.answers = {"6", bench.path("ring.png")};
    bench.choose("exportFrames");
    EVENTUALLY(bench.dialogs.errors.size(), 1);
  }

  void theInspectorSetsACountAPatternAndValues() {
    MemberBench bench("leader-election");
    bench.focus().revealPath("/node");
    bench.enter("componentCount", "3");
    EVENTUALLY(bench.shown(), 3);
    bench.enter("componentCount", "2.5");
    QCOMPARE(bench.root().components[0].count, Value(3));
    QGuiApplication::clipboard()->setText("id\n5\n9\n7\n");
    QTest::mouseClick(bench.find<QToolButton>("pasteMembers"), Qt::LeftButton);
    bench.run().run();
    EVENTUALLY(bench.showing("leader"), "1");

    bench.focus().select({bench.root().couplings[0].id});
    bench.pick("wirePattern", "edges");
    QVERIFY(bench.root().couplings[0].pattern == model::Pattern::Edges);
    bench.pick("wireGraph", "random");
    QCOMPARE(test::faultsOf(bench.document().model()), "");
    QVERIFY(bench.root().couplings[0].bothWays);
  }
};

QTEST_MAIN(MembersTest)
#include "members_test.moc"
