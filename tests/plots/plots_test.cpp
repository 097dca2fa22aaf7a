#include "plots/bench.h"

using namespace devs;
using namespace devs::gui;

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
    // The integral is 2·0 + 2·1 + 2·2 + 2·3 + 1·4 = 16, and that of the square is 44.
    EVENTUALLY(bench.statistics(0).section(' ', 0, 6), "clock.n 1.77778 1.31468 2.21108 0 4 –");
    // The ranks 1.5, 2.7, 2.85 and 2.97 of 10, 20, 30, 40.
    EVENTUALLY(bench.statistics(1), "clock.tick 25 12.9099 27.3861 10 40 25 37 38.5 39.7 4 – message");
    QCOMPARE(bench.statistics(0).section(' ', 11, 11), "16");
    bench.run().seek(endOfStep(4 * second));
    EVENTUALLY(bench.statistics(0).section(' ', 0, 5), "clock.n 0.5 0.5 0.707107 0 1");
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

  void oldResultsAndWrongAddressesAreMarked() {
    Bench bench("time /clock.n /clokc.n; time /clock.tick");
    bench.run().run();
    EVENTUALLY(bench.points(), wholeCount);
    QVERIFY(bench.chart().figure().note.contains("no component /clokc"));
    QVERIFY(!bench.chart().figure().outdated);
    bench.document().editType("Top", "Edit", [](model::Type& type) { type.couplings.clear(); });
    EVENTUALLY(bench.chart(1).figure().outdated, true);
    bench.run().reset();
    EVENTUALLY(bench.chart().figure().traces.at(0).faint, true);
  }
};

QTEST_MAIN(PlotsTest)
#include "plots_test.moc"
