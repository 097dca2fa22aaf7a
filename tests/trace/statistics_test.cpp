#include "trace/statistics.h"

#include <QTest>

namespace {

using namespace devs;
using trace::Statistic;
using trace::Tally;

Tally tallyOf(Tally::Options options, const std::vector<std::pair<Ticks, Value>>& samples) {
  Tally tally(*Resolution::of(1), options);
  for (const auto& [time, value] : samples) {
    tally.add(time, value);
  }
  return tally;
}

double resultOf(const Tally& tally, const char* statistic, Ticks end) {
  return tally.result(Statistic::parse(statistic), end).value_or(-999);
}

} // namespace

class StatisticsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void weighsLevelsByTimeAfterWarmup() {
    // One server, service 10, arrivals at 1, 2 and 3: 2 wait from 5 to 11, and 1 until 21.
    const Tally waiting = tallyOf({.warmup = 5}, {{0, 0}, {2, 1}, {3, 2}, {11, 1}, {21, 0}});
    QCOMPARE(resultOf(waiting, "mean", 25), (2.0 * 6 + 10) / 20);
    QCOMPARE(resultOf(waiting, "max", 25), 2);
    QCOMPARE(resultOf(waiting, "min", 21), 1);
    QCOMPARE(resultOf(waiting, "final", 21), 0);
  }

  void ignoresGapsAndValuesHeldForNoTime() {
    const Tally level = tallyOf({}, {{0, 1}, {2, 9}, {2, 3}, {4, Value()}, {10, "busy"}});
    QCOMPARE(resultOf(level, "max", 20), 3);
    QCOMPARE(resultOf(level, "mean", 20), 2);
    QVERIFY(!tallyOf({}, {{0, 1}}).result({}, 0));
  }

  void nanIsAGap() {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    QCOMPARE(resultOf(tallyOf({}, {{0, 1}, {2, nan}, {8, 3}}), "mean", 10), 2);
    QVERIFY(!tallyOf({}, {{0, nan}}).result(Statistic::parse("min"), 10));
  }

  void observesNothingBeforeWarmup() {
    const Tally port = tallyOf({.isPort = true, .warmup = 10}, {{1, 7}});
    QVERIFY(!port.result(Statistic::parse("count"), 9));
    QCOMPARE(resultOf(port, "count", 10), 0);
    QVERIFY(!port.result(Statistic::parse("final"), 20));
    QCOMPARE(resultOf(tallyOf({.warmup = 10}, {{1, 7}}), "final", 20), 7);
  }

  void aLevelHasNoPercentiles() {
    const Tally port = tallyOf({.isPort = true, .percentiles = true}, {{0, signalValue(std::vector{0.0, 1.0})}});
    QVERIFY(!port.result(Statistic::parse("p50"), 10));
  }

  void followsSignalsAsCurves() {
    // 4τ - τ² peaks at 4, and its integral from 1 to 3 is 22/3.
    for (const bool isPort : {false, true}) {
      const Tally arch = tallyOf({.isPort = isPort, .warmup = 11}, {{10, signalValue(std::vector{0.0, 4.0, -1.0})}});
      QCOMPARE(resultOf(arch, "mean", 13), 11.0 / 3);
      QCOMPARE(resultOf(arch, "max", 13), 4);
      QCOMPARE(resultOf(arch, "final", 13), 3);
    }
  }

  void countsEachMessageOnce() {
    const Tally port = tallyOf({.isPort = true, .warmup = 1, .percentiles = true},
                               {{0, 100}, {1, 40}, {1, 10}, {2, 30}, {50, 20}, {60, "text"}});
    QCOMPARE(resultOf(port, "count", 99), 5);
    QCOMPARE(resultOf(port, "mean", 99), 25);
    QCOMPARE(resultOf(port, "p50", 99), 25);
    QCOMPARE(resultOf(port, "p90", 99), 37);
    QCOMPARE(resultOf(port, "p100", 99), 40);
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Statistic::parse("p101"));
  }

  void selectsFields() {
    const Value job = Value::record({{"tags", Value::list({"a", "b"})}});
    QCOMPARE(toText(trace::selectFields(job, std::vector<std::string>{"tags", "length"})), "2");
    QCOMPARE(toText(trace::selectFields(job, std::vector<std::string>{"tags", "2"})), "b");
    QVERIFY(trace::selectFields(job, std::vector<std::string>{"tags", "3"}).isNone());
  }
};

QTEST_GUILESS_MAIN(StatisticsTest)
#include "statistics_test.moc"
