#include "model/json.h"
#include "session/timeline.h"

#include <QTest>

using namespace devs;

class TimelineTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aRunIsRewoundAndInjectedIntoWithNoWindow() {
    const RunSource source{.model = std::make_shared<const model::Model>(model::readModel(R"json({
      "format": "devs-studio", "version": 2, "root": "Main", "types": {"Main": {
        "components": [{"name": "jobs", "type": "queueing.Source"}, {"name": "end", "type": "queueing.Sink"}],
        "couplings": [{"from": "jobs.out", "to": "end.in"}]}}})json")),
                           .library = std::make_shared<const Library>(Library::standard())};
    const auto history = std::make_shared<History>(source, RunVariant());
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
    // A job comes at 0, 1, 2 and so on.
    QCOMPARE(countAt(9), 10);
    QCOMPARE(countAt(3), 4);
    QVERIFY(timeline.inject({{network.resolution().ticks(3.5), 1}, *network.findPort(end, Side::Input, "in"), true}));
    QCOMPARE(countAt(9), 11);
  }
};

QTEST_GUILESS_MAIN(TimelineTest)
#include "timeline_test.moc"
