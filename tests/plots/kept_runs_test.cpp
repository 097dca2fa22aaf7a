#include "plots/bench.h"
#include "results/results_view.h"
#include "simulation/kept_runs.h"

#include <QSlider>
#include <QTreeWidget>

using namespace devs;
using namespace devs::gui;

namespace {

/// A job comes every `gap`, and the sink counts them until 9.
constexpr auto countingModel = R"json({
  "format": "devs-studio", "version": 2, "root": "Top", "simulation": { "until": 9 },
  "types": {
    "Ticker": { "outputs": ["out"], "parameters": { "gap": 1 }, "script": [
      "function init() return { n = 0 } end",
      "function ta(s, p) return s.n < 1 and 2 or p.gap end",
      "function internal(s) s.n = s.n + 1 end",
      "function output(s) emit('out', s.n + 1) end" ] },
    "Top": { "parameters": { "gap": 2 },
      "components": [ { "name": "ticker", "type": "Ticker", "parameters": { "gap": "=gap" }, "position": [0, 0] },
                      { "name": "sink", "type": "queueing.Sink", "position": [260, 0] } ],
      "couplings": [ { "from": "ticker.out", "to": "sink.in" } ] }
  },
  "plots": [ { "series": ["/ticker.n"] } ],
  "sliders": [ { "parameter": "gap", "minimum": 1, "maximum": 5, "step": 1 } ]
})json";

constexpr auto countEveryThree = "0:0 2:0 2:1 5:1 5:2 8:2 8:3 9:3";

struct CountingBench : Bench {
  CountingBench() {
    document().undoStack().setClean();
    openJson(countingModel);
    run().setPace({});
  }

  void setGap(int gap) {
    document().editType("Top", "Edit", [&](model::Type& root) { root.parameters[0].value = gap; });
  }
  /// Each trace, with "faint" before that of the previous run.
  QStringList traces() {
    QStringList texts;
    for (std::size_t index = 0; index < chart().figure().traces.size(); ++index) {
      texts << (chart().figure().traces[index].faint ? "faint " : "") + points(0, index);
    }
    texts.sort();
    return texts;
  }
  QString rows(const QString& name) {
    QStringList texts;
    for (QTreeWidgetItemIterator item(find<QTreeWidget>(name)); *item != nullptr; ++item) {
      texts << (*item)->text(0);
    }
    return texts.join(" | ");
  }
};

} // namespace

class KeptRunsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void theRunBeforeAnEditStaysFaintly() {
    CountingBench bench;
    bench.run().run();
    EVENTUALLY(bench.run().state(), RunState::Finished);
    bench.setGap(3);
    bench.run().run();
    EVENTUALLY(bench.traces(), (QStringList{countEveryThree, QString("faint ") + wholeCount}));
  }

  void aNamedRunShowsInLaterChartsAndInResults() {
    CountingBench bench;
    bench.run().run();
    EVENTUALLY(bench.run().state(), RunState::Finished);
    bench.dialogs.answers = {"base"};
    bench.trigger("keepRun");
    bench.setGap(3);
    bench.run().run();
    EVENTUALLY(bench.traces(), (QStringList{wholeCount, countEveryThree}));
    bench.document().edit("Plot", [](model::Model& model) { model.plots[0].series[0].address = "/ticker.out"; });
    EVENTUALLY(bench.traces(), (QStringList{"2:1 4:2 6:3 8:4", "2:1 5:2 8:3"}));

    bench.trigger("showStatistics");
    EVENTUALLY(bench.statistics(1).section(' ', 0, 2), "ticker.out (base) 2.5");
    bench.showDock("compare");
    EVENTUALLY(bench.rows("keptRuns"), "base, to time 9 | gap: 2 → 3");
    bench.showDock("resultsDock");
    const QAbstractItemModel* results = bench.find<ResultsView>()->model();
    EVENTUALLY(results->index(1, 0).data(ResultsView::KeptRole).toStringList(), QStringList{"4"});
    QCOMPARE(results->index(1, 0).data(ResultsView::ValueRole).toString(), "3");
  }

  void theDebuggerGoesToTheFirstDifference() {
    CountingBench bench;
    bench.run().run();
    EVENTUALLY(bench.run().state(), RunState::Finished);
    bench.dialogs.answers = {"base"};
    bench.trigger("keepRun");
    bench.trigger("firstDifference");
    EVENTUALLY(bench.find<QLabel>("compareStatus")->text(), "They are the same, as far as both go.");
    bench.setGap(3);
    bench.trigger("firstDifference");
    EVENTUALLY(bench.find<QLabel>("compareStatus")->text(), "They part at time 4, round 1.");
    QCOMPARE(bench.rows("thisSide"), "Nothing until time 5, round 1");
    QVERIFY(bench.rows("keptSide").startsWith("/ticker.out sent 2 | /sink.in got 2 | /ticker ran internal"));
    EVENTUALLY(bench.run().frame().cursor.time, 2 * second);
  }

  void aSliderRerunsToTheSameMoment() {
    CountingBench bench;
    bench.run().seek(endOfStep(6 * second));
    EVENTUALLY(bench.points(), "0:0 2:0 2:1 4:1 4:2 6:2 6:3");
    QTest::keyClick(bench.find<QSlider>("sliderHandle.gap"), Qt::Key_Right);
    EVENTUALLY(bench.traces().value(0), "0:0 2:0 2:1 5:1 5:2");
    QTest::keyClick(bench.find<QSlider>("sliderHandle.gap"), Qt::Key_Left);
    EVENTUALLY(bench.run().frame().cursor.time, 6 * second);
    QCOMPARE(bench.run().state(), RunState::Paused);
    bench.document().undoStack().undo();
    QCOMPARE(bench.find<QSlider>("sliderHandle.gap")->value(), 2);
  }
};

QTEST_MAIN(KeptRunsTest)
#include "kept_runs_test.moc"
