#include "document/document.h"
#include "document/files.h"
#include "document/focus.h"
#include "editing/rename.h"
#include "plots/chart_view.h"
#include "simulation/run_controller.h"
#include "support/paths.h"
#include "window_fixture/window_fixture.h"

#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>
#include <QTabWidget>
#include <QTableView>
#include <QTableWidget>
#include <QTest>
#include <QToolButton>
#include <QUndoStack>

using namespace devs;
using namespace devs::test;

namespace {

/// The window with the dice model and the Experiment panel open.
struct Lab : WindowFixture {
  Lab() {
    qputenv("XDG_CACHE_HOME", path("cache").toUtf8());
    openJson(readFile(sourcePath("tests/experiment/dice.devs.json")));
    trigger("showExperiment");
  }

  /// The tasks' tabs have widgets of the same names.
  template <class Object> Object* find(const QString& name = {}) {
    auto* own = WindowFixture::find<QTabWidget>("experimentTasks")->currentWidget()->findChild<Object*>(name);
    return own != nullptr ? own : WindowFixture::find<Object>(name);
  }
  const model::Experiment& setup() { return document().model().experiment; }
  QPushButton* button() { return find<QPushButton>("experimentButton"); }
  QString notice() { return find<QLabel>("experimentNotice")->text(); }
  void click(QWidget* widget) { QTest::mouseClick(widget, Qt::LeftButton); }
  bool runToEnd() {
    click(button());
    return QTest::qWaitFor([this] { return button()->text() == "Run"; }, patience);
  }
  /// Opens a list's Add menu, and picks an entry once it is offered.
  bool pick(const QString& list, const QString& entry) {
    QMenu* menu = find<QWidget>(list)->findChild<QToolButton*>("add")->menu();
    Q_EMIT menu->aboutToShow();
    const auto isOffered = [&] {
      for (QMenu* component : menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly)) {
        Q_EMIT component->aboutToShow();
      }
      return menu->findChild<QAction*>(entry) != nullptr;
    };
    if (!QTest::qWaitFor(isOffered, patience)) {
      return false;
    }
    menu->findChild<QAction*>(entry)->trigger();
    return true;
  }
  void typeDetail(const QString& list, const QString& text) {
    type(find<QWidget>(list)->findChildren<QLineEdit*>("detail").last(), text);
    press("Return");
  }
  QString row(const QString& table, int row) {
    const QAbstractItemModel* cells = find<QTableView>(table)->model();
    QStringList texts;
    for (int column = 0; column < cells->columnCount(); ++column) {
      texts << cells->index(row, column).data().toString();
    }
    return texts.join('|');
  }
  QByteArray exported() {
    dialogs.answers << path("exported.csv");
    click(find<QToolButton>("exportExperiment"));
    return readFile(path("exported.csv"));
  }
  QByteArray printed(const QStringList& options = {}) {
    press("Ctrl+S");
    return runDevs(QStringList{"experiment", path("model.devs.json")} + options).out;
  }
};

} // namespace

class ExperimentPanelTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aResponseOfAnArrayGetsRowsForEachMember() {
    Lab lab;
    lab.openJson(R"({"format": "devs-studio", "version": 2, "root": "M", "simulation": {"until": 12},
      "types": {"M": {"components": [
        {"name": "door", "type": "queueing.Source", "count": 2, "parameters": {"interval": "=2 * i"}}]}},
      "experiment": {"responses": ["/door.out:count"], "replications": 2}})");
    QVERIFY(lab.runToEnd());
    QCOMPARE(lab.exported(),
             "response,n,mean,ci95_low,ci95_high\n/door[1].out:count,2,7,7,7\n/door[2].out:count,2,4,4,4\n");
  }

  void aSetUpMadeInThePanelGivesTheCommandLinesBytes() {
    Lab lab;
    lab.click(lab.find<QWidget>("experimentFactors")->findChild<QToolButton*>("remove"));
    QVERIFY(lab.pick("experimentFactors", "sides=6"));
    lab.typeDetail("experimentFactors", "2,8..9");
    QVERIFY(lab.pick("experimentResponses", "/die.total:mean"));
    lab.typeDetail("experimentResponses", "final");
    QVERIFY(lab.pick("experimentResponses", "/die.roll.pips:mean"));
    lab.type(lab.find<QSpinBox>("experimentReplications"), "7");
    lab.type(lab.find<QLineEdit>("experimentWarmup"), "2,5");
    QVERIFY(lab.runToEnd());
    QVERIFY(lab.setup() == model::Experiment({"/die.roll.pips:max", "/die.total:final", "/die.roll.pips:mean"},
                                             {"sides=2,8..9"}, 7, 2.5));
    QCOMPARE(lab.row("experimentTable", 0), "/die.roll.pips:max|||");
    QCOMPARE(lab.row("experimentTable", 2), "8|8|8 to 8|7");
    QCOMPARE(lab.exported(), lab.printed());

    lab.find<QComboBox>("experimentBaseline")->setCurrentText("Minus sides=9");
    QCOMPARE(lab.row("experimentTable", 1), "2|-7|-7 to -7|7");
    QCOMPARE(lab.exported(), lab.printed({"--differences", "-", "--baseline", "sides=9"}));
    lab.find<QTabWidget>("experimentTabs")->setCurrentIndex(2);
    QCOMPARE(lab.exported(), lab.printed({"--runs", "-"}));

    QCOMPARE(lab.notice(), "");
    lab.document().undoStack().undo();
    QCOMPARE(lab.find<QLineEdit>("experimentWarmup")->text(), "");
    QVERIFY(lab.notice().contains("before the set-up was changed"));
  }

  void resultsAreKeptBesideTheModelUntilItChanges() {
    Lab lab;
    QVERIFY(lab.runToEnd());
    const QString row = lab.row("experimentTable", 1);
    lab.document().edit("Rename", [](model::Model& model) {
      renameComponent(model, model.root, model.findType(model.root)->components[0].id, "cube");
    });
    lab.press("Ctrl+S");
    lab.restart();
    lab.studio().files().open(lab.path("model.devs.json"));
    QTRY_COMPARE_WITH_TIMEOUT(lab.row("experimentTable", 1), row, patience);
    QVERIFY(lab.row("experimentTable", 0).startsWith("/cube.") && lab.notice().isEmpty());
    lab.document().edit("Seed", [](model::Model& model) { model.simulation.seed = 77; });
    QVERIFY(lab.notice().contains("out of date"));
  }

  void scenariosAreTypedIntoATable() {
    Lab lab;
    lab.click(lab.find<QWidget>("experimentFactors")->findChild<QToolButton*>("remove"));
    QVERIFY(lab.pick("experimentScenarios", "sides=6") && lab.pick("experimentScenarios", "addScenario"));
    lab.find<QTableWidget>("scenarioRows")->item(1, 1)->setText("2");
    QVERIFY(lab.runToEnd());
    QVERIFY(lab.row("experimentTable", 2).startsWith("plan|2|2 to 2"));
    QCOMPARE(lab.exported(), lab.printed());
  }

  void anOptimisationIsReportedWithUsersTextAsText() {
    Lab lab;
    lab.document().edit("Aim", [](model::Model& model) {
      model.findType(model.root)->description = "<script>x</script> %1";
      model.experiment.optimisation.factors = {"sides=2..6"};
    });
    auto* tasks = lab.find<QTabWidget>("experimentTasks");
    tasks->setCurrentIndex(1);
    lab.type(lab.find<QLineEdit>("objective"), "sides");
    lab.type(lab.find<QLineEdit>("constraints"), "/die.roll.pips:mean > 2.2");
    lab.trigger("runExperiment");
    QTRY_VERIFY_WITH_TIMEOUT(
        tasks->currentWidget()->findChild<QLabel*>("experimentConclusion")->text().startsWith("Chosen: sides=4."),
        patience);
    for (const char* name : {"report.html", "report.pdf"}) {
      lab.dialogs.answers << lab.path(name);
      lab.trigger("exportReport");
      QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(lab.path(name)), patience);
    }
    const QByteArray page = readFile(lab.path("report.html"));
    QVERIFY(page.contains("Chosen: sides=4.") && page.contains("&lt;script&gt;x&lt;/script&gt; %1") &&
            page.contains("image/svg+xml"));
    QVERIFY(readFile(lab.path("report.pdf")).startsWith("%PDF"));
  }

  void aDurationIsFittedToPastedCells() {
    Lab lab;
    lab.openExample("mmc");
    lab.focus().revealPath("/station");
    QGuiApplication::clipboard()->setText("4\n2\n9\n2\n7\n");
    lab.click(lab.find<QWidget>("service")->findChild<QToolButton*>("fitToData"));
    lab.click(lab.find<QPushButton>("pasteData"));
    QTRY_VERIFY_WITH_TIMEOUT(lab.find<QPushButton>("useData")->isEnabled(), patience);
    lab.click(lab.find<QPushButton>("useData"));
    const std::vector<model::Parameter>& given = lab.focus().selectedComponent()->parameters;
    QCOMPARE(toJson(std::ranges::find(given, "service", &model::Parameter::name)->value),
             "{\"distribution\":\"empirical\",\"values\":[2,4,7,9],\"weights\":[2,1,1,1]}");
  }

  void finishedResultsOutlastACancelledExperiment() {
    Lab lab;
    QVERIFY(lab.runToEnd());
    const QByteArray finished = lab.exported();
    lab.document().edit("Lengthen", [](model::Model& model) { model.simulation.until = 1e9; });
    lab.click(lab.button());
    QTRY_COMPARE_WITH_TIMEOUT(lab.button()->text(), "Cancel", patience);
    QTRY_VERIFY_WITH_TIMEOUT(lab.row("experimentTable", 1).endsWith("|0"), patience);
    lab.click(lab.button());
    lab.click(lab.find<QPushButton>("experimentLastFinished"));
    QCOMPARE(lab.exported(), finished);
  }

  void theWarmUpOfResultsIsTheModelsAndTheExperiments() {
    Lab lab;
    lab.showDock("resultsDock");
    lab.type(lab.find<QLineEdit>("resultsWarmup"), "90.5");
    lab.press("Return");
    QCOMPARE(lab.document().model().simulation.warmup, 90.5);
    lab.document().edit("Count", [](model::Model& model) { model.experiment = {{"/die.roll:count"}}; });
    lab.trigger("showExperiment");
    QVERIFY(lab.runToEnd());
    QVERIFY(lab.exported().contains("/die.roll:count,10,10,"));
    lab.document().undoStack().setIndex(0);
    QCOMPARE(lab.find<QLineEdit>("resultsWarmup")->text(), "");
  }

  void aVariableNamedAsAPortIsTheOneMeasured() {
    Lab lab;
    lab.document().editType("Die", "Rename", [](model::Type& die) {
      die.script = QByteArray::fromStdString(*die.script).replace("total = 0", "total = 0, roll = 7").toStdString();
    });
    QVERIFY(lab.pick("experimentResponses", "state:/die.roll:mean"));
    QVERIFY(lab.runToEnd());
    QCOMPARE(lab.row("experimentTable", 5), "1|7|7 to 7|4");
  }

  void plotsHaveALineForEachOtherSetting() {
    Lab lab;
    lab.document().edit("Set up", [](model::Model& model) {
      model.experiment = {{"/die.total:final"}, {"sides=9,2", "/die.fails_on=-1,-2,-3"}, 5};
    });
    QVERIFY(lab.runToEnd());
    auto* tabs = lab.find<QTabWidget>("experimentTabs");
    tabs->setCurrentIndex(1);
    const gui::Figure& figure = tabs->findChild<gui::ChartView*>()->figure();
    QCOMPARE(figure.x.label, "sides");
    QCOMPARE(figure.legend.size(), 3U);
    QCOMPARE(figure.legend[2].name, "/die.fails_on=-3");
    // The first line, then its error bars. A hundred rolls of two sides sum to about 150.
    const Vertex mean = figure.traces[0].points[0];
    QVERIFY(std::abs(mean.x - 2) < 0.2 && std::abs(mean.y - 150) < 10);
    QCOMPARE(figure.traces[3].points[0].x, 2); // The middle line is not set apart.
    const QStringList ends = lab.row("experimentTable", 1).section('|', -2, -2).split(" to ");
    QCOMPARE_LT(std::abs(figure.traces[1].points[3].y - ends[0].toDouble()), 0.1);
    QCOMPARE_LT(std::abs(figure.traces[1].points[4].y - ends[1].toDouble()), 0.1);

    lab.find<QComboBox>("experimentAxis")->setCurrentIndex(1);
    QCOMPARE(figure.legend.size(), 2U);
    QCOMPARE(figure.traces[3].points[1].y, mean.y);
  }

  void aFailedRunOpensInTheDebugger() {
    Lab lab;
    lab.document().edit(
        "Set up", [](model::Model& model) { model.experiment = {{"/die.total:final"}, {"/die.fails_on=1"}, 30}; });
    QVERIFY(lab.runToEnd());
    QVERIFY2(lab.notice().contains("bad roll"), qPrintable(lab.notice()));
    lab.find<QTabWidget>("experimentTabs")->setCurrentIndex(2);
    for (const bool failing : {true, false}) {
      int run = 1;
      while (lab.row("experimentRuns", run).contains("bad roll") != failing) {
        QCOMPARE_LT(++run, 30);
      }
      lab.find<QTableView>("experimentRuns")->selectRow(run);
      lab.click(lab.find<QPushButton>("openRun"));
      QTRY_VERIFY_WITH_TIMEOUT(lab.run().state() == RunState::Paused, patience);
      QCOMPARE(lab.run().variant().replication, run);
      lab.run().seek(endOfStep(Resolution().ticks(100)));
      QTRY_VERIFY_WITH_TIMEOUT(lab.run().state() == (failing ? RunState::Failed : RunState::Finished), patience);
    }

    lab.document().edit("Reseed", [](model::Model& model) { model.simulation.seed = 2; });
    QVERIFY(lab.notice().contains("before the model was edited"));
    QVERIFY(!lab.find<QPushButton>("openRun")->isEnabled());
    lab.document().undoStack().undo();
    QVERIFY(lab.find<QPushButton>("openRun")->isEnabled());
  }

  void cancelKeepsTheFinishedRuns() {
    Lab lab;
    lab.document().edit("Lengthen", [](model::Model& model) {
      model.experiment.replications = 100000;
      model.simulation.until = 20000;
    });
    lab.trigger("runExperiment");
    QTRY_VERIFY_WITH_TIMEOUT(lab.find<QProgressBar>("experimentProgress")->value() > 0, patience);
    lab.click(lab.button());
    QVERIFY2(lab.notice().startsWith("Cancelled after"), qPrintable(lab.notice()));
    QCOMPARE(lab.button()->text(), "Continue");
    const int finished = lab.find<QProgressBar>("experimentProgress")->value();
    lab.click(lab.button());
    QCOMPARE_GE(lab.find<QProgressBar>("experimentProgress")->value(), finished);

    lab.press("Ctrl+S");
    lab.dialogs.answers << "Keep Running";
    lab.press("Ctrl+N");
    QCOMPARE(lab.button()->text(), "Cancel");
    lab.dialogs.answers << "Stop";
    lab.press("Ctrl+N");
    QCOMPARE(lab.button()->text(), "Run");
    QVERIFY(!lab.find<QTabWidget>("experimentTabs")->isVisible());
  }

  void moreReplicationsGiveTheBytesOfAFreshExperiment() {
    Lab lab;
    QVERIFY(lab.pick("experimentResponses", "/die.total:final"));
    QVERIFY(lab.runToEnd());
    lab.type(lab.find<QSpinBox>("experimentReplications"), "9");
    QVERIFY(lab.runToEnd());
    QCOMPARE(lab.exported(), lab.printed());
    lab.document().edit("Reseed", [](model::Model& model) { model.simulation.seed = 2; });
    QVERIFY(lab.runToEnd());
    QCOMPARE(lab.exported(), lab.printed());
  }

  void aDistributionsMeanIsAFactorAndTheWarmUpFollowsARun() {
    Lab lab;
    lab.openExample("mmc");
    QVERIFY(lab.pick("experimentFactors", "/station.service.mean="));
    lab.typeDetail("experimentFactors", "4");
    lab.type(lab.find<QSpinBox>("experimentReplications"), "1");
    QVERIFY(lab.runToEnd());
    lab.find<QTabWidget>("experimentTabs")->setCurrentIndex(2);
    lab.click(lab.find<QPushButton>("openRun"));
    QTRY_COMPARE_WITH_TIMEOUT(lab.find<QLineEdit>("resultsWarmup")->text(), "5000", patience);
    lab.document().reset(gui::Document::emptyModel());
    QCOMPARE(lab.find<QLineEdit>("resultsWarmup")->text(), "");
  }

  void aBadSetUpIsExplained() {
    Lab lab;
    lab.typeDetail("experimentFactors", "1:5");
    QVERIFY(lab.notice().contains("FROM..TO"));
    lab.typeDetail("experimentFactors", "1,5");
    QCOMPARE(lab.find<QLabel>("experimentStatus")->text(), "2 scenarios × 4 replications, to time 100");
    lab.type(lab.find<QLineEdit>("experimentWarmup"), "soon");
    QVERIFY(lab.runToEnd());
    QVERIFY2(lab.notice().startsWith("Warm-up"), qPrintable(lab.notice()));
    lab.type(lab.find<QLineEdit>("experimentWarmup"), "500");
    QVERIFY(lab.runToEnd());
    QVERIFY2(lab.notice().contains("shorter than the run"), qPrintable(lab.notice()));
  }
};

QTEST_MAIN(ExperimentPanelTest)
#include "experiment_panel_test.moc"
