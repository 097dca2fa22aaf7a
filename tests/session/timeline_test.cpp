#include "model/json.h"
#include "session/run_summary.h"
#include "session/timeline.h"

#include <QTest>

using namespace devs;

namespace {

/// A job comes at 0, 1, 2 and so on.
std::shared_ptr<History> jobsIntoASink() {
  const RunSource source{.model = std::make_shared<const model::Model>(model::readModel(R"json({
    "format": "devs-studio", "version": 2, "root": "Main", "types": {"Main": {
      "components": [{"name": "jobs", "type": "queueing.Source"}, {"name": "end", "type": "queueing.Sink"}],
      "couplings": [{"from": "jobs.out", "to": "end.in"}]}}})json")),
                         .library = std::make_shared<const Library>(Library::standard())};
  return std::make_shared<History>(source, RunVariant());
}

} // namespace

class TimelineTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aRunIsRewoundAndInjectedIntoWithNoWindow() {
    const auto history = jobsIntoASink();
    std::atomic<bool> interrupt = false;
    Timeline timeline(history, interrupt, {});
    const Network& network = *history->network();
    const ComponentId end = *network.find("/end");
    const auto countAt = [&](double time) {
      const Moment moment = endOfStep(network.resolution().ticks(time));
      timeline.approach(moment);
      timeline.advance(moment);
      return timeline.simulator().variable(end, timeline.simulator().variableIndex(end, "count")).integer();
    };
    QCOMPARE(countAt(9), 10);
    QCOMPARE(countAt(3), 4);
    QVERIFY(timeline.inject({{network.resolution().ticks(3.5), 1}, *network.findPort(end, Side::Input, "in"), true}));
    QCOMPARE(countAt(9), 11);
  }

  void aSummaryGoesOnOnlyWhileItsPastHolds() {
    const auto history = jobsIntoASink();
    const Network& network = *history->network();
    const auto ticks = [&](double time) { return network.resolution().ticks(time); };
    const auto addJobAt = [&](double time) {
      history->record({{ticks(time), 1}, *network.findPort(*network.find("/end"), Side::Input, "in"), true});
    };
    const std::atomic<bool> cancelled = false;
    RunSummary summary;
    const auto jobsBetween = [&](double warmup, double time) {
      Replay replay(history, endOfStep(ticks(time)), cancelled, [](double /*fraction*/) {});
      summary.measure(replay, ticks(warmup), replay.end());
      const std::vector<trace::Summary::Row> rows = summary.rows(ticks(time));
      return std::ranges::find(rows, "jobs", &trace::Summary::Row::label)->value.value_or(-1);
    };
    history->setUntil(ticks(100));
    QCOMPARE(jobsBetween(0, 50), 51);
    addJobAt(50.5);
    QCOMPARE(jobsBetween(0, 100), 102);
    history->setUntil(ticks(200));
    QCOMPARE(jobsBetween(0, 150), 152);
    QCOMPARE(jobsBetween(0, 60), 62);
    QCOMPARE(jobsBetween(10, 60), 52);
    history->discardAfter(endOfStep(ticks(20)));
    addJobAt(70.5);
    QCOMPARE(jobsBetween(10, 80), 72);
    // No run records an input in its past. A summary that started again each time would accept this one.
    addJobAt(75.5);
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, jobsBetween(10, 90));
  }
};

QTEST_GUILESS_MAIN(TimelineTest)
#include "timeline_test.moc"
