#include "canvas/canvas.h"
#include "canvas/editor.h"
#include "debugger/exporter.h"
#include "document/document.h"
#include "document/focus.h"
#include "session/recording.h"
#include "simulation/run_controller.h"
#include "support/paths.h"
#include "window_fixture/window_fixture.h"

#include <QCheckBox>
#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QSlider>
#include <QTest>
#include <QTreeWidget>

namespace devs::gui {

using test::patience;

/// Follows one model from an empty canvas to its trace, so each test goes on from the one before.
class MainJobTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void initTestCase() { app_.emplace(); }
  void cleanupTestCase() { app_.reset(); }

  void placesThreeAtomicsInThreeWays() {
    dragFromPalette("Source", {110, 90});
    const QPoint entry = paletteEntry("Station");
    QTest::mouseClick(palette()->viewport(), Qt::LeftButton, {}, entry);
    QTest::mouseDClick(palette()->viewport(), Qt::LeftButton, {}, entry);
    QTest::mouseClick(canvas(), Qt::LeftButton, {}, {700, 90});
    for (const char* key : {"S", "I", "N", "K", "Return"}) {
      app_->press(key);
    }
    QCOMPARE(level().components.size(), 3U);
    QCOMPARE(level().components[0].type, "queueing.Source");
    QCOMPARE(level().components[1].type, "queueing.Station");
    QCOMPARE(level().components[2].type, "queueing.Sink");
  }

  void wiresThem() {
    app_->press("Ctrl+0");
    dragWire({"source", "out"}, {"station", "in"});
    dragWire({"station", "out"}, {"sink", "in"});
    QCOMPARE(level().couplings.size(), 2U);
    QVERIFY(level().couplings[1].from == (model::End{"station", "out"}));
    QVERIFY(level().couplings[1].to == (model::End{"sink", "in"}));
  }

  void setsParametersAndSaves() {
    clickNode("source");
    app_->type(app_->find<QWidget>("interval"), "2");
    app_->press("Return");
    app_->type(app_->find<QLineEdit>("endTime"), "20");
    app_->press("Return");
    clickNode("station");
    // Not entered: saving has to pick it up.
    app_->type(app_->find<QWidget>("service"), "3");
    app_->dialogs.answers = {modelPath()};
    app_->press("Ctrl+S");
    QVERIFY(test::readFile(modelPath()).contains(R"("service": 3)"));
    QVERIFY(!app_->window().isWindowModified());
  }

  void reopensTheSameModelInANewWindow() {
    const QByteArray saved = test::readFile(modelPath());
    app_->restart();
    app_->dialogs.answers = {modelPath()};
    app_->press("Ctrl+O");
    QVERIFY(app_->window().windowTitle().startsWith("line.devs.json"));
    QVERIFY(app_->window().windowTitle().endsWith("DEVS Studio"));
    app_->press("Ctrl+S");
    QCOMPARE(test::readFile(modelPath()), saved);

    const test::Outcome outcome = test::runDevs({"run", modelPath(), "--trace", "-"});
    QCOMPARE(outcome.status, 0);
    trace_ = outcome.out;
    QCOMPARE(trace_.count(",/source,output,out,"), 11);
  }

  void stepsAndThenPlotsInMidRun() {
    for (const double time : {0, 2, 3, 4}) {
      step();
      QCOMPARE(Resolution().units(app_->run().frame().cursor.time), time);
    }
    clickNode("sink");
    auto* box = app_->find<QCheckBox>("/sink.count"); // It may be too new to have been laid out.
    QTest::mouseClick(box, Qt::LeftButton, {}, {8, box->height() / 2});
    QCOMPARE(app_->document().model().plots.at(0).series.at(0).address, "/sink.count");
    QVERIFY(!app_->find<QWidget>("plotsPanel")->visibleRegion().isEmpty());
    QTRY_COMPARE_WITH_TIMEOUT(plottedTimes(), (QList<double>{0, 3}), patience);
    QVERIFY(!app_->run().outdated());
  }

  void singleSteppedRunMatchesTheCommandLine() {
    while (app_->run().state() != RunState::Finished && !QTest::currentTestFailed()) {
      step();
    }
    compareWithCommandLine();
  }

  void fullSpeedRunMatchesTheCommandLine() {
    startAtNotch(app_->find<QSlider>("speed")->maximum());
    compareWithCommandLine();
  }

  void animatedRunMatchesTheCommandLine() {
    bool animated = false;
    const QObject watching;
    connect(&app_->run(), &RunController::frameReady, &watching, [&] { animated |= canvas()->isAnimating(); });
    startAtNotch(4);
    compareWithCommandLine();
    QVERIFY(animated);
  }

  void pausedRunMatchesTheCommandLine() {
    startAtNotch(1);
    QTRY_VERIFY_WITH_TIMEOUT(app_->run().frame().cursor.time > 0, patience);
    app_->press("F6");
    QTRY_VERIFY_WITH_TIMEOUT(app_->run().state() == RunState::Paused, patience);
    app_->find<QSlider>("speed")->setValue(6);
    app_->press("F5");
    compareWithCommandLine();
  }

private:
  canvas::Canvas* canvas() { return app_->find<canvas::Canvas>(); }
  QTreeWidget* palette() { return app_->find<QTreeWidget>("paletteTree"); }
  const model::Type& level() { return *app_->focus().level(); }
  QString modelPath() { return app_->path("line.devs.json"); }
  QPoint pixel(QPointF point) { return canvas()->viewport().toPixel(point).toPoint(); }

  QPoint paletteEntry(const QString& title) {
    return palette()->visualItemRect(palette()->findItems(title, Qt::MatchRecursive).at(0)).center();
  }

  /// The offscreen platform has no drag loop, so the palette's data is carried over by hand.
  void dragFromPalette(const QString& title, QPoint target) {
    const std::unique_ptr<QMimeData> data(palette()->model()->mimeData({palette()->indexAt(paletteEntry(title))}));
    QDragEnterEvent enter(target, Qt::CopyAction, data.get(), Qt::LeftButton, {});
    QDropEvent drop(target, Qt::CopyAction, data.get(), Qt::LeftButton, {});
    QCoreApplication::sendEvent(canvas(), &enter);
    QCoreApplication::sendEvent(canvas(), &drop);
  }

  void dragWire(const model::End& from, const model::End& to) {
    const canvas::Diagram& diagram = canvas()->editor().diagram();
    const QPoint start = pixel(diagram.position(diagram.findPin(from, true).value()));
    const QPoint end = pixel(diagram.position(diagram.findPin(to, false).value()));
    QTest::mousePress(canvas(), Qt::LeftButton, {}, start);
    QTest::mouseMove(canvas(), (start + end) / 2);
    QTest::mouseMove(canvas(), end);
    QTest::mouseRelease(canvas(), Qt::LeftButton, {}, end);
  }

  void clickNode(const std::string& name) {
    const auto& nodes = canvas()->editor().diagram().nodes;
    const QPointF header = std::ranges::find(nodes, name, &canvas::Node::name)->box.topLeft() + QPointF(60, 12);
    QTest::mouseClick(canvas(), Qt::LeftButton, {}, pixel(header));
  }

  void step() {
    const std::uint64_t before = app_->run().frame().counts.steps;
    const auto stepped = [&] {
      const Frame& frame = app_->run().frame();
      return frame.state == RunState::Finished || (frame.state == RunState::Paused && frame.counts.steps > before);
    };
    app_->press("F10");
    QTRY_VERIFY_WITH_TIMEOUT(stepped(), patience);
  }

  void startAtNotch(int notch) {
    app_->press("Shift+F5");
    QTRY_VERIFY_WITH_TIMEOUT(app_->run().state() == RunState::Idle, patience);
    app_->find<QSlider>("speed")->setValue(notch);
    app_->press("F5");
  }

  QList<double> plottedTimes() {
    QList<double> times;
    const Series* series = app_->run().series().find({.address = "/sink.count"});
    for (std::size_t index = 0; series != nullptr && index < series->size(); ++index) {
      times.append(series->timeOf(index));
    }
    return times;
  }

  /// An export replays the run, so what the run itself counted and recorded is compared too.
  void compareWithCommandLine() {
    QTRY_VERIFY_WITH_TIMEOUT(app_->run().state() == RunState::Finished, patience);
    const Counts& counts = app_->run().frame().counts;
    QCOMPARE(static_cast<qsizetype>(counts.internal), trace_.count(",internal,"));
    QCOMPARE(static_cast<qsizetype>(counts.external), trace_.count(",external,"));
    QCOMPARE(static_cast<qsizetype>(counts.confluent), trace_.count(",confluent,"));
    // The server is never idle, so a job leaves every 3 units.
    QCOMPARE(plottedTimes(), (QList<double>{0, 3, 6, 9, 12, 15, 18}));

    const QString exported = app_->path(QString(QTest::currentTestFunction()) + ".csv");
    app_->dialogs.answers = {exported};
    QTRY_VERIFY_WITH_TIMEOUT(!app_->find<Exporter>()->isVisible(), patience);
    app_->press("Ctrl+E");
    QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(exported), patience);
    QCOMPARE(test::readFile(exported), trace_);
    QCOMPARE(app_->dialogs.errors, QStringList());
  }

  std::optional<test::WindowFixture> app_;
  QByteArray trace_;
};

} // namespace devs::gui

QTEST_MAIN(devs::gui::MainJobTest)
#include "main_job_test.moc"
