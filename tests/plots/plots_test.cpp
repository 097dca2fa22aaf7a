#include "document/document.h"
#include "document/focus.h"
#include "plots/chart.h"
#include "plots/plots_panel.h"
#include "plots/statistics_table.h"
#include "simulation/run_controller.h"
#include "support/paths.h"
#include "window_fixture/window_fixture.h"

#include <QCheckBox>
#include <QFile>
#include <QLabel>
#include <QMenu>
#include <QTest>
#include <QToolButton>
#include <QUndoStack>

using namespace devs;
using namespace devs::gui;

#define EVENTUALLY(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, test::patience)

namespace {

/// The clock ticks at 2, 4, 6 and 8, and the run ends at 9. The echo answers in the next round.
constexpr auto clockModel = R"json({
  "format": "devs-studio", "version": 1, "root": "Top", "simulation": { "until": 9 },
  "types": {
    "Clock": { "outputs": ["tick", "job", "wave"], "script": [
      "function init() return { n = 0, phase = 'even', seen = {}, gap = 1, tick = 7 } end",
      "function ta() return 2 end",
      "function internal(s)",
      "  s.n = s.n + 1; s.seen[s.n] = true; s.phase = s.n % 2 == 0 and 'even' or 'odd'",
      "  s.gap = s.n == 2 and inf or 1",
      "  emit('tick', s.n * 10); emit('job', { size = s.n * s.n })",
      "  if s.n == 1 then emit('wave', { signal = { 0, 6, -1 } }) end",
      "end" ] },
    "Echo": { "inputs": ["in"], "outputs": ["out"], "script": [
      "function external(s, e, bag) emit('out', bag:last('in') + 1) end" ] },
    "Top": { "outputs": ["done"],
      "components": [ { "name": "clock", "type": "Clock", "position": [0, 0] },
                      { "name": "echo", "type": "Echo", "position": [260, 0] } ],
      "couplings": [ { "from": "clock.tick", "to": "echo.in" }, { "from": "echo.out", "to": "done" } ] }
  }
})json";

constexpr Ticks second = 1'000'000'000;
constexpr auto wholeCount = "0:0 2:0 2:1 4:1 4:2 6:2 6:3 8:3 8:4 9:4";

class Bench : public test::WindowFixture {
public:
  /// Each plot is its kind and then its addresses, and "; " comes between plots.
  explicit Bench(const QString& plots = {}) {
    openJson(clockModel);
    showDock("plotsDock");
    document().edit("Plots", [&](model::Model& model) {
      for (const QString& plot : plots.split("; ", Qt::SkipEmptyParts)) {
        model.plots.push_back({.kind = plot.section(' ', 0, 0).toStdString()});
        for (const QString& address : plot.split(' ').mid(1)) {
          model.plots.back().series.push_back({.address = address.toStdString()});
        }
      }
    });
    run().setPace({});
  }

  Chart& chart(std::size_t index = 0) { return *find<PlotsPanel>()->charts().at(index); }

  QString points(std::size_t index = 0, std::size_t trace = 0) {
    const std::vector<Trace>& traces = chart(index).figure().traces;
    QStringList words;
    for (const Vertex& point : trace < traces.size() ? traces[trace].points : std::vector<Vertex>()) {
      words << (std::isnan(point.y) ? QString("gap") : QString("%1:%2").arg(point.x).arg(point.y));
    }
    return words.join(' ');
  }

  QPoint pointAt(double x, std::size_t index = 0) {
    const Range range = chart(index).figure().x.range;
    const QRect area = chart(index).area();
    return {area.left() + qRound((x - range.from) / range.size() * area.width()), area.center().y()};
  }

  void hover(double x) {
    const QPoint at = pointAt(x);
    QMouseEvent move(QEvent::MouseMove, at, chart().mapToGlobal(at), Qt::NoButton, Qt::NoButton, Qt::NoModifier);
    QCoreApplication::sendEvent(&chart(), &move);
  }

  void turnWheel(double x) {
    QWheelEvent wheel(pointAt(x), {}, {}, {0, 120}, Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&chart(), &wheel);
  }

  void choose(const QString& actionName, std::size_t index = 0) {
    QTest::mouseClick(chart(index).findChild<QToolButton*>(), Qt::LeftButton);
    auto* menu = window().findChildren<QMenu*>("chartMenu").last();
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->findChild<QAction*>(actionName)).center());
  }

  bool offers(const QString& address) { return window().findChild<QCheckBox*>(address) != nullptr; }
  void tick(const QString& address) {
    auto* box = find<QCheckBox>(address); // It may be too new to have been laid out.
    QTest::mouseClick(box, Qt::LeftButton, {}, {8, box->height() / 2});
  }

  QString statistics(int row) {
    const auto* table = find<StatisticsTable>();
    QStringList cells;
    for (int column = 0; row < table->rowCount() && column < table->columnCount(); ++column) {
      cells << table->item(row, column)->text();
    }
    return cells.join(' ');
  }
};

int pixelsOf(const QImage& image, const QColor& colour) {
  int count = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      count += image.pixel(x, y) == colour.rgb() ? 1 : 0;
    }
  }
  return count;
}

} // namespace

class PlotsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aScriptsVariableIsTickedBeforeAnyRun() {
    Bench bench;
    QVERIFY(bench.find<QLabel>("plotsEmpty")->isVisible());
    bench.focus().revealPath("/clock");
    EVENTUALLY(bench.offers("/clock.n"), true);
    QVERIFY(bench.offers("/clock.seen.length") && bench.offers("/clock.job.size") &&
            !bench.offers("/clock.wave.signal"));
    QCOMPARE(bench.run().state(), RunState::Idle);

    bench.tick("/clock.n");
    QCOMPARE(bench.document().model().plots.at(0).series.at(0).address, "/clock.n");
    bench.run().run();
    EVENTUALLY(bench.points(), wholeCount);
    QVERIFY(pixelsOf(bench.chart().grab(bench.chart().area()).toImage(), seriesColor(0)) >
            bench.chart().area().width());

    bench.document().undoStack().undo();
    QVERIFY(!bench.find<QCheckBox>("/clock.n")->isChecked());
    QVERIFY(bench.find<QLabel>("plotsEmpty")->isVisible());
  }

  void tickingInMidRunFillsInThePast() {
    Bench bench;
    bench.run().seek(endOfStep(4 * second));
    EVENTUALLY(bench.run().frame().cursor.time, 4 * second);
    bench.focus().revealPath("/clock");
    EVENTUALLY(bench.offers("/clock.n"), true);
    bench.tick("/clock.n");
    EVENTUALLY(bench.points(), "0:0 2:0 2:1 4:1 4:2");
    QVERIFY(!bench.run().outdated());
    bench.run().run();
    EVENTUALLY(bench.points(), wholeCount);
    bench.tick("/clock.n");
    QVERIFY(bench.document().model().plots.empty());
  }

  void aVariableIsToldFromAPortOfItsName() {
    Bench bench;
    bench.focus().revealPath("/clock");
    EVENTUALLY(bench.window().findChildren<QCheckBox*>("/clock.tick").size(), 2);
    bench.tick("/clock.tick");
    bench.run().run();
    EVENTUALLY(bench.points(), "0:7 9:7");
    QVERIFY(!bench.window().findChildren<QCheckBox*>("/clock.tick").last()->isChecked());
  }

  void eachKindOfValueHasItsForm() {
    Bench bench("time /clock.job.size /clock.gap /clock.seen.length /clock.wave /clock.phase; steps /.done");
    bench.run().run();
    EVENTUALLY(bench.points(1), "2:11 4:11 4:21 6:21 6:31 8:31 8:41 9:41");
    EVENTUALLY(bench.points(0, 2), wholeCount);
    QCOMPARE(bench.points(0, 0), "2:1 4:4 6:9 8:16");
    QCOMPARE(bench.points(0, 1), "0:1 4:1 gap 6:1 9:1");
    const Figure& figure = bench.chart().figure();
    QCOMPARE(figure.traces[0].style, Trace::Style::Stems);
    QVERIFY(figure.traces[3].points.size() > 50);
    for (const auto [time, level] : figure.traces[3].points) {
      QVERIFY(std::abs(level - (time - 2) * (8 - time)) < 1e-9);
    }
    QStringList phases;
    for (const Lane::Part& part : figure.lanes.at(0).parts) {
      phases << QString("%1 %2").arg(part.text).arg(part.to);
    }
    QCOMPARE(phases.join(", "), "even 2, odd 4, even 6, odd 8, even 9");
  }

  void thePointerReadsEveryChartAndMovesTheDebugger() {
    Bench bench("time /clock.n; time /clock.phase");
    bench.run().run();
    EVENTUALLY(bench.points(), wholeCount);
    bench.hover(7);
    QCOMPARE(bench.chart(0).readout().values.at(0), "3");
    QCOMPARE(bench.chart(1).readout().values.at(0), "odd");
    QTest::mouseDClick(&bench.chart(), Qt::LeftButton, {}, bench.pointAt(4) - QPoint(1, 0));
    EVENTUALLY(bench.run().frame().cursor, (Moment{.time = 4 * second, .round = 2}));
    EVENTUALLY(bench.chart(1).readout().cursor, std::optional(4.0));
    QCOMPARE(bench.points(), wholeCount);
  }

  void chartsZoomPanAndFollowTogether() {
    Bench bench("time /clock.n; time /clock.phase");
    const auto shown = [&] { return bench.chart(1).figure().x.range; };
    bench.run().run();
    EVENTUALLY(bench.points(), wholeCount);
    bench.turnWheel(4);
    EVENTUALLY(shown().size(), 6.75);
    QVERIFY(std::abs(shown().from - 1) < 0.05);

    const QPoint start = bench.pointAt(2);
    QTest::mousePress(&bench.chart(), Qt::LeftButton, {}, start);
    bench.hover(7);
    QTest::mouseRelease(&bench.chart(), Qt::LeftButton, {}, start);
    EVENTUALLY(shown().from, 0.0);

    bench.trigger("followRun");
    EVENTUALLY(shown().to >= 9, true);
    bench.run().seek({});
    EVENTUALLY(shown().from, 0.0);
    QCOMPARE(shown().size(), 6.75);
    bench.trigger("showWholeRun");
    EVENTUALLY(shown().to, 9.0);
    QVERIFY(!bench.find<QAction>("followRun")->isChecked());
  }

  void theMenuMakesHistogramsAndPhasePlots() {
    Bench bench("time /clock.n; time /clock.seen.length");
    bench.run().run();
    bench.choose("histogram");
    EVENTUALLY(bench.points(), "0:22.2222 1:22.2222 2:22.2222 3:22.2222 4:11.1111");
    bench.choose("xy");
    bench.choose("/clock.seen.length");
    EVENTUALLY(bench.points(), "0:0 1:1 2:2 3:3 4:4");
    bench.choose("removeChart");
    EVENTUALLY(bench.points(), wholeCount);
    QVERIFY(!bench.run().outdated());
  }

  void aSequenceChartSpreadsRoundsOut() {
    Bench bench;
    bench.trigger("newChart.sequence");
    bench.run().seek(endOfStep(4 * second));
    const auto arrows = [&] {
      QStringList words;
      for (const Arrow& arrow : bench.chart().figure().arrows) {
        words << QString("%1>%2 %3").arg(arrow.from).arg(arrow.to).arg(arrow.label);
      }
      return words.join(", ");
    };
    EVENTUALLY(arrows(), "0>1 tick 10, 1>2 out 11, 0>1 tick 20, 1>2 out 21");
    QCOMPARE(bench.chart().figure().x.names.at(1), "round 2");
    QCOMPARE(bench.chart().figure().x.names.at(2), "4");
    QTest::mouseDClick(&bench.chart(), Qt::LeftButton, {}, bench.pointAt(2));
    EVENTUALLY(bench.run().frame().cursor, (Moment{.time = 4 * second, .round = 1}));
    EVENTUALLY(bench.chart().readout().cursor, std::optional(2.75));
  }

  void statisticsFollowTheCursor() {
    Bench bench("time /clock.n /clock.tick");
    bench.trigger("showStatistics");
    bench.run().run();
    // (2·0 + 2·1 + 2·2 + 2·3 + 1·4) / 9, and the ranks 1.5, 2.7, 2.85 and 2.97 of 10, 20, 30, 40.
    EVENTUALLY(bench.statistics(0).section(' ', 0, 4), "clock.n 1.77778 0 4 –");
    EVENTUALLY(bench.statistics(1), "clock.tick 25 10 40 25 37 38.5 39.7 4 message");
    bench.run().seek(endOfStep(4 * second));
    EVENTUALLY(bench.statistics(0).section(' ', 0, 3), "clock.n 0.5 0 1");
  }

  void aRunThatStopsItselfEndsThere() {
    Bench bench("time /clock.n");
    bench.document().editType("Echo", "Edit",
                              [](model::Type& type) { type.script = "function external() stop() end"; });
    bench.run().run();
    EVENTUALLY(bench.run().state(), RunState::Finished);
    EVENTUALLY(bench.chart().figure().x.range.to, 2.0);
    QCOMPARE(bench.points(), "0:0 2:0 2:1");
  }

  void chartsAreSavedAsPngAndPdf() {
    Bench bench("time /clock.n");
    bench.run().run();
    EVENTUALLY(bench.points(), wholeCount);
    bench.dialogs.answers = {bench.path("a.png"), bench.path("a.pdf"), bench.path("none/a.png"), bench.path("a.jpg")};
    for (int count = 0; count < 4; ++count) {
      bench.choose("saveChart");
    }
    const QImage image(bench.path("a.png"));
    QCOMPARE(image.height(), 2 * std::max(bench.chart().height(), 400));
    QVERIFY(pixelsOf(image, seriesColor(0, Scheme::Light)) > image.width());
    QVERIFY(test::readFile(bench.path("a.pdf")).startsWith("%PDF"));
    QCOMPARE(bench.dialogs.errors.size(), 2);
    QVERIFY(bench.dialogs.errors[0].contains("none/a.png"));
    QVERIFY(!QFile::exists(bench.path("a.jpg")));
  }

  void oldResultsAndWrongAddressesAreMarked() {
    Bench bench("time /clock.n /clokc.n; time /clock.tick");
    bench.run().run();
    EVENTUALLY(bench.points(), wholeCount);
    QVERIFY(bench.chart().figure().note.contains("no component /clokc"));
    QVERIFY(!bench.chart().figure().outdated);
    bench.document().editType("Top", "Edit", [](model::Type& type) { type.couplings.clear(); });
    EVENTUALLY(bench.chart(1).figure().outdated, true);
    bench.run().reset();
    EVENTUALLY(bench.points(), "");
  }
};

QTEST_MAIN(PlotsTest)
#include "plots_test.moc"
