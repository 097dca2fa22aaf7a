#include "trace/statistics.h"

#include <QTest>

#include <cmath>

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
  void percentilesOfManyAreThoseOfASortedList() {
    Random random;
    // The last has a period that hides its large values from any regular sample.
    for (const int kind : {0, 1, 2}) {
      trace::Samples samples;
      std::vector<double> sorted;
      for (int index = 0; index < 131'072; ++index) {
        const std::array choices{random.unit(), std::floor(3 * random.unit()), index % 8 == 0 ? 0 : random.unit()};
        samples.add(choices.at(kind));
        sorted.push_back(choices.at(kind));
      }
      std::ranges::sort(sorted);
      QVERIFY(trace::percentileOf(samples, 0) == sorted.front() && trace::percentileOf(samples, 100) == sorted.back());
      QVERIFY(trace::percentileOf(samples, 50) == std::lerp(sorted[65'535], sorted[65'536], 0.5));
      QVERIFY(trace::percentileOf(samples, 75) == std::lerp(sorted[98'303], sorted[98'304], 0.25));
    }
  }

  void aLongListKeepsItsItemsThroughCutsAndCopies() {
    trace::Samples list;
    for (const std::size_t kept : {600'000, 524'288, 262'145, 262'144, 262'143, 2048, 3, 0}) {
      while (list.size() < 700'000) {
        list.add(static_cast<double>(list.size()));
      }
      std::size_t inPlace = 0;
      list.forEachBlock([&](std::span<const double> block) {
        for (const double item : block) {
          inPlace += item == static_cast<double>(inPlace) && list[inPlace] == item ? 1 : 0;
        }
      });
      QCOMPARE(inPlace, 700'000U);
      list.truncate(kept);
      list = trace::Samples(list);
    }
  }

  void weighsLevelsByTimeAfterWarmup() {
    // One server, service 10, arrivals at 1, 2 and 3: 2 wait from 5 to 11, and 1 until 21.
    const Tally waiting = tallyOf({.warmup = 5}, {{0, 0}, {2, 1}, {3, 2}, {11, 1}, {21, 0}});
    QCOMPARE(resultOf(waiting, "mean", 25), (2.0 * 6 + 10) / 20);
    QCOMPARE(resultOf(waiting, "max", 25), 2);
    QCOMPARE(resultOf(waiting, "min", 21), 1);
    QCOMPARE(resultOf(waiting, "final", 21), 0);
  }

  void spreadsOfLevelsMessagesAndCurves() {
    // 1 for three units of time and 5 for one: a mean of 2 and a mean square of 7.
    const Tally level = tallyOf({.spread = true}, {{0, 1}, {3, 5}});
    QCOMPARE(resultOf(level, "integral", 4), 8);
    QCOMPARE(resultOf(level, "rms", 4), std::sqrt(7));
    QCOMPARE(resultOf(level, "sd", 4), std::sqrt(3));
    const Tally messages = tallyOf({.isPort = true, .spread = true}, {{0, 1e9 + 1}, {3, 1e9 + 2}, {4, 1e9 + 3}});
    QCOMPARE(resultOf(messages, "sd", 9), 1);
    QVERIFY(!tallyOf({.isPort = true, .spread = true}, {{0, 1}}).result(Statistic::parse("sd"), 9));
    // t² from 0 to 3 has a mean of 3 and a mean square of 81 / 5.
    const Tally curve = tallyOf({.spread = true}, {{0, Value::record({{"signal", Value::list({0, 0, 1})}})}});
    QCOMPARE(resultOf(curve, "rms", 3), std::sqrt(16.2));
    QCOMPARE(resultOf(curve, "sd", 3), std::sqrt(7.2));
  }

  void ignoresGapsAndValuesHeldForNoTime() {
    const Tally level = tallyOf({}, {{0, 1}, {2, 9}, {2, 3}, {4, Value()}});
    QCOMPARE(resultOf(level, "max", 20), 3);
    QCOMPARE(resultOf(level, "mean", 20), 2);
    QVERIFY(!tallyOf({}, {{0, 1}}).result({}, 0));
  }

  void aNanFailsEachStatisticThatTakesItIn() {
    for (const bool isPort : {false, true}) {
      const Tally tally = tallyOf({.isPort = isPort, .percentiles = true}, {{0, 1}, {2, std::nan("")}, {8, 3}});
      for (const char* statistic : {"mean", "min", "max"}) {
        QVERIFY(std::isnan(resultOf(tally, statistic, 10)));
        QCOMPARE(tally.failure(Statistic::parse(statistic), 10), "a value at time 2 is nan");
      }
      QCOMPARE(std::isnan(resultOf(tally, "p50", 10)), isPort);
      QCOMPARE(resultOf(tally, "final", 10), 3);
      QCOMPARE(tally.failure(Statistic::parse("final"), 10), "");
    }
    const Tally alone = tallyOf({}, {{4, std::nan("")}});
    QVERIFY(std::isnan(resultOf(alone, "min", 10)));
    QCOMPARE(alone.failure(Statistic::parse("final"), 10), "the last value, from time 4, is nan");
  }

  void aNanThatIsNotMeasuredDoesNoHarm() {
    QCOMPARE(resultOf(tallyOf({}, {{0, std::nan("")}, {0, 2}}), "mean", 10), 2);
    QCOMPARE(resultOf(tallyOf({.warmup = 3}, {{0, std::nan("")}, {3, 2}}), "mean", 10), 2);
    QCOMPARE(resultOf(tallyOf({.isPort = true, .warmup = 3}, {{0, std::nan("")}, {3, 2}}), "mean", 10), 2);
  }

  void aTextFailsOnlyAmongNumbers() {
    QCOMPARE(tallyOf({.isPort = true}, {{1, "NA"}, {2, 5}}).failure({}, 10),
             "a value at time 1 is the text \"NA\", among numbers");
    QVERIFY(std::isnan(resultOf(tallyOf({}, {{0, 5}, {2, "busy"}}), "mean", 10)));
    QVERIFY(!tallyOf({}, {{0, "idle"}, {2, "busy"}}).result({}, 10));
  }

  void infinitiesAreNumbers() {
    const Tally port = tallyOf({.isPort = true, .percentiles = true}, {{1, -HUGE_VAL}, {2, -1}, {3, HUGE_VAL}});
    QCOMPARE(resultOf(port, "p25", 10), -HUGE_VAL);
    QCOMPARE(resultOf(port, "p75", 10), HUGE_VAL);
    QCOMPARE(port.failure({}, 10), "its values include both inf and -inf");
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
                               {{0, 100}, {1, 40}, {1, 10}, {2, 30}, {50, 20}, {60, Value()}});
    QCOMPARE(resultOf(port, "count", 99), 4);
    QCOMPARE(resultOf(port, "mean", 99), 25);
    QCOMPARE(resultOf(port, "p50", 99), 25);
    QCOMPARE(resultOf(port, "p90", 99), 37);
    QCOMPARE(resultOf(port, "p100", 99), 40);
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Statistic::parse("p101"));
  }

  void selectsFields() {
    const Value job = Value::record({{"tags", Value::list({"a", "b"})}});
    QCOMPARE(toText(partOf(job, std::vector<std::string>{"tags", "length"})), "2");
    QCOMPARE(toText(partOf(job, std::vector<std::string>{"tags", "2"})), "b");
    QVERIFY(partOf(job, std::vector<std::string>{"tags", "3"}).isNone());
  }
};

QTEST_GUILESS_MAIN(StatisticsTest)
#include "statistics_test.moc"
