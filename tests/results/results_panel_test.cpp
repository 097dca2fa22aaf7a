#include "document/dialogs.h"
#include "model/json.h"
#include "queueing/rig.h"
#include "results/results_panel.h"
#include "results/results_view.h"
#include "simulation/run_controller.h"

#include <devs/memory.h>

#include <QAction>
#include <QLabel>
#include <QLineEdit>
#include <QTemporaryDir>
#include <QTest>

namespace devs::gui {

namespace {

constexpr int patience = 60'000;

struct ExportDialogs final : Dialogs {
  QString openFolder(const QString& /*title*/) override { return {}; }
  QString openFile(const QString& /*title*/, const QString& /*filter*/) override { return {}; }
  QString saveFile(const QString& /*title*/, const QString& /*name*/, const QString& /*filter*/,
                   QString* /*chosen*/) override {
    return path;
  }
  int ask(const QString& /*title*/, const QString& /*question*/, const QStringList& /*answers*/) override { return 0; }
  void offer(const QString& /*question*/, const QStringList& /*answers*/,
             const std::function<void(int)>& /*answered*/) override {}
  std::optional<QString> askText(const QString& /*title*/, const QString& /*label*/,
                                 const QString& /*initial*/) override {
    return {};
  }
  void showError(const QString& /*title*/, const QString& message) override { error = message; }

  QString path;
  QString error;
};

/// The panel, on a finished run of the generator, processor and transducer.
struct Measured {
  Measured() {
    run.setSource([this] {
      return RunSource{std::make_shared<const model::Model>(model::readModel(test::readFile(file).toStdString())),
                       std::make_shared<const Library>(test::builtPlugins()), limits};
    });
    panel.resize(1200, 300);
    panel.show();
    panel.setInSight(true);
    run.run();
  }
  /// As the window does, so that a field finishes its edit while the panel is whole.
  ~Measured() { panel.hide(); }

  [[nodiscard]] QString status() const { return panel.findChild<QLabel*>("resultsStatus")->text(); }
  [[nodiscard]] QString value(const QString& label) const {
    const QModelIndexList found = view.model()->match(view.model()->index(0, 0), Qt::DisplayRole, label);
    return found.isEmpty() ? QString() : found.front().data(ResultsView::ValueRole).toString();
  }
  void type(const QString& line, const QString& text) const {
    QTest::keyClicks(panel.findChild<QLineEdit*>(line), text);
  }

  QString file = test::sourcePath("resources/examples/gpt.devs.json");
  script::Limits limits;
  ExportDialogs dialogs;
  RunController run;
  ResultsPanel panel{run, dialogs};
  ResultsView& view = *panel.findChild<ResultsView*>();
};

} // namespace

class ResultsPanelTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void theStatusStaysReadableInANarrowPanel() {
    Measured measured;
    measured.panel.resize(1, 300);
    const auto* status = measured.panel.findChild<QLabel*>("resultsStatus");
    QTRY_VERIFY(measured.panel.width() < 600);
    QVERIFY(status->width() >= status->fontMetrics().horizontalAdvance("From time 0 to 100"));
    for (const QLabel* other : measured.panel.findChildren<QLabel*>(Qt::FindDirectChildrenOnly)) {
      QVERIFY(other == status || !other->geometry().intersects(status->geometry()));
    }
  }

  void followsTheCursorAndNeverShowsAnOldRun() {
    Measured shown;
    QTRY_COMPARE_WITH_TIMEOUT(shown.status(), "From time 0 to 100", patience);
    QCOMPARE(shown.value("utilisation"), "0.7");
    // Busy from 1 to 8, and from 11 on.
    shown.run.seek(endOfStep(Resolution().ticks(16)));
    QTRY_COMPARE_WITH_TIMEOUT(shown.status(), "From time 0 to 16", patience);
    QCOMPARE(shown.value("utilisation"), "0.75");
    shown.run.outdate();
    QCOMPARE(shown.view.model()->rowCount(), 0);
    QVERIFY(!shown.panel.exportAction().isEnabled());
  }

  void aRunThatIsFollowedAndSteppedEndsAsTheCommandLineDoes() {
    const QTemporaryDir folder;
    Measured shown;
    shown.run.reset();
    shown.file = test::sourcePath("resources/examples/mmc.devs.json");
    shown.run.setPace({.kind = Pace::Kind::SecondsPerUnit, .rate = 1e-3});
    shown.run.run();
    QTRY_VERIFY_WITH_TIMEOUT(shown.run.frame().counts.steps > 200, patience);
    QCOMPARE(shown.status(), "Results appear when the run pauses or ends.");
    shown.run.pause();
    for (int step = 0; step < 5; ++step) {
      shown.run.step();
    }
    QTRY_VERIFY_WITH_TIMEOUT(shown.panel.exportAction().isEnabled(), patience);
    shown.run.setPace({});
    shown.run.run();
    QTRY_COMPARE_WITH_TIMEOUT(shown.status(), "From time 0 to 100000", patience);
    shown.dialogs.path = folder.filePath("window.csv");
    shown.panel.exportAction().trigger();
    QCOMPARE(test::runDevs({"run", shown.file, "--results", folder.filePath("command.csv")}).status, 0);
    QCOMPARE(test::readFile(shown.dialogs.path), test::readFile(folder.filePath("command.csv")));
  }

  void aRunIsFollowedOnlyIfAskedAndWithMemoryToSpare_data() {
    QTest::addColumn<bool>("asked");
    QTest::addColumn<bool>("isRoomy");
    QTest::newRow("both") << true << true;
    QTest::newRow("not asked") << false << true;
    QTest::newRow("tight") << true << false;
  }
  void aRunIsFollowedOnlyIfAskedAndWithMemoryToSpare() {
    QFETCH(bool, asked);
    QFETCH(bool, isRoomy);
    Measured shown;
    shown.run.reset();
    shown.limits.processBytes = (isRoomy ? 100 : 3) * memoryInUse();
    shown.run.run();
    QTRY_COMPARE_WITH_TIMEOUT(shown.status(), "From time 0 to 100", patience);
    Measurer measurer(shown.run);
    measurer.setFollowing(asked);
    Measurer::Span span{.network = shown.run.frame().network,
                        .warmup = 0,
                        .cursor = shown.run.frame().cursor,
                        .complete = true,
                        .until = shown.run.frame().until,
                        .isRunning = true};
    measurer.want(span);
    QCOMPARE(measurer.hasBegun(), asked && isRoomy);

    Measurer::Results results;
    connect(&measurer, &Measurer::measured, this, [&](const Measurer::Results& taken) { results = taken; });
    span.isRunning = false;
    measurer.want(span);
    QTRY_COMPARE_WITH_TIMEOUT(results.end, Resolution().ticks(100), patience);
    QCOMPARE(std::ranges::find(results.rows, "utilisation", &trace::Summary::Row::label)->value.value_or(0), 0.7);
  }

  void leavesOutTheWarmUp() {
    Measured shown;
    shown.type("resultsWarmup", "97,5");
    QTRY_COMPARE_WITH_TIMEOUT(shown.status(), "From time 97.5 to 100", patience);
    QCOMPARE(shown.value("utilisation"), "0.2");
    shown.type("resultsWarmup", "x");
    QVERIFY(shown.status().contains("a number from 0 up"));
    QCOMPARE(shown.view.model()->rowCount(), 0);
  }

  void aFilteredRowLeadsToItsBlock() {
    Measured shown;
    QTRY_VERIFY_WITH_TIMEOUT(shown.panel.exportAction().isEnabled(), patience);
    shown.type("resultsFilter", "UTIL");
    QCOMPARE(shown.view.model()->rowCount(), 2);
    std::string chosen;
    connect(&shown.panel, &ResultsPanel::componentChosen, this, [&](const std::string& path) { chosen = path; });
    shown.view.setCurrentIndex(shown.view.model()->index(1, 0));
    QTest::keyClick(&shown.view, Qt::Key_Return);
    QCOMPARE(chosen, "/processor");
  }

  void exportsWhatTheCommandLineWrites() {
    const QTemporaryDir folder;
    Measured shown;
    QTRY_VERIFY_WITH_TIMEOUT(shown.panel.exportAction().isEnabled(), patience);
    shown.dialogs.path = folder.filePath("window.csv");
    shown.panel.exportAction().trigger();
    QCOMPARE(test::runDevs({"run", shown.file, "--results", folder.filePath("command.csv")}).status, 0);
    QCOMPARE(test::readFile(shown.dialogs.path), test::readFile(folder.filePath("command.csv")));
    QCOMPARE(shown.dialogs.error, "");
    shown.dialogs.path = folder.filePath("missing/window.csv");
    shown.panel.exportAction().trigger();
    QVERIFY(shown.dialogs.error.contains("missing/window.csv"));
  }
};

} // namespace devs::gui

QTEST_MAIN(devs::gui::ResultsPanelTest)
#include "results_panel_test.moc"
