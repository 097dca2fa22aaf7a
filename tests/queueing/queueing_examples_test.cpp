#include "model/build.h"
#include "queueing/rig.h"

#include <QTest>

#include <numeric>

namespace devs::test {

class QueueingExamplesTest : public QObject {
  Q_OBJECT

  static model::Model example(const QString& name) {
    return model::readModel(readFile(sourcePath("resources/examples/" + name + ".devs.json")).toStdString());
  }

  static Simulator start(const QString& name, const model::BuildOptions& options = {}, std::uint64_t seed = 1) {
    model::Runnable runnable = model::buildModel(example(name), builtPlugins(), options);
    runnable.options.seed = seed;
    return Simulator(runnable.network, runnable.options);
  }

  /// Erlang's C formula, by way of the recursion for his B.
  static double chanceOfWaiting(int servers, double load) {
    double loss = 1;
    for (int count = 1; count <= servers; ++count) {
      loss = load * loss / (count + load * loss);
    }
    return loss / (1 - load / servers * (1 - loss));
  }

private Q_SLOTS:
  void eachIsFaultlessAndItsPlotsHaveData() {
    for (const char* name :
         {"gpt", "store", "mmc", "traffic-light", "factory", "repair-shop", "inventory", "emergency-department"}) {
      const model::Model model = example(name);
      for (const model::Fault& fault : model::checkModel(model, builtPlugins())) {
        QFAIL(qPrintable(QString::fromStdString(name + (": " + fault.message))));
      }
      QVERIFY(!model.plots.empty());
      for (const model::Plot& plot : model.plots) {
        for (const model::Series& series : plot.series) {
          QCOMPARE_GT(Observed(start(name), {series.address}).samples(series.address).size(), 1U);
        }
      }
    }
  }

  void gpt() {
    const Observed seen(start("gpt", {.until = 1000}),
                        {"/transducer.report", "/processor.drops:final", "/done.out.id"});
    QCOMPARE(seen.story("/transducer.report"),
             R"({"arrivals":20,"completions":10,"throughput":0.1,"turnaround":7}@100)");
    QCOMPARE(seen["/processor.drops:final"], 10);
    QCOMPARE(seen.story("/done.out.id"), "1@8 3@18 5@28 7@38 9@48 11@58 13@68 15@78 17@88 19@98");
  }

  void store() {
    const Observed seen(start("store"), {"/clerk.wait", "/station.out.wait"});
    QCOMPARE(seen.story("/clerk.wait"), "0@2 0@6 3@10 5@12 5@22 14@42 32@44 33@45");
    QCOMPARE(seen.story("/station.out.wait"), seen.story("/clerk.wait"));
  }

  void trafficLight() {
    QCOMPARE(Observed(start("traffic-light"), {"/light.colour"}).story("/light.colour"),
             "yellow@30 red@35 green@60 yellow@70 red@75 green@100 yellow@118 red@123 green@148 yellow@178 red@183");
  }

  void mmcAgreesWithErlangC_data() {
    QTest::addColumn<int>("servers");
    QTest::addColumn<double>("load");
    QTest::newRow("the file's own") << 1 << 0.8;
    QTest::newRow("three servers") << 3 << 2.1;
  }
  void mmcAgreesWithErlangC() {
    QFETCH(int, servers);
    QFETCH(double, load);
    const Observed seen(
        start("mmc", {.overrides = {{"servers", servers}, {"service_mean", 10 * load}}, .until = 1e7}),
        {"/station.busy:mean", "/station.waiting:mean", "/station.out.wait:mean", "/station.out.wait:p95"});
    const double waits = chanceOfWaiting(servers, load);
    const double waitIfAny = 10 * load / (servers - load);
    VERIFY_NEAR(seen["/station.busy:mean"], load, 0.01);
    VERIFY_NEAR(seen["/station.waiting:mean"], waits * waitIfAny / 10, 0.05);
    VERIFY_NEAR(seen["/station.out.wait:mean"], waits * waitIfAny, 0.05);
    VERIFY_NEAR(seen["/station.out.wait:p95"], waitIfAny * std::log(waits / 0.05), 0.05);
  }

  void theFactoryLosesAndDuplicatesNothing() {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
      const Observed seen(start("factory", {.until = 3000}, seed),
                          {"/shipped.out.id", "/scrapped.out.id", "/rework.count:final", "/welding/machine.down:max"});
      std::vector<std::int64_t> ended;
      for (const char* address : {"/shipped.out.id", "/scrapped.out.id"}) {
        for (const Observed::Sample& sample : seen.samples(address)) {
          ended.push_back(sample.value.integer());
        }
      }
      std::ranges::sort(ended);
      std::vector<std::int64_t> ordered(100);
      std::iota(ordered.begin(), ordered.end(), 1);
      QCOMPARE(ended, ordered);
      QCOMPARE_GT(seen["/rework.count:final"], 0);
      QCOMPARE(seen["/welding/machine.down:max"], 1);
    }
  }

  void theOvenBakesOnlyWhenHot() {
    const Observed seen(start("factory"), {"/oven/chamber.servers", "/oven/heat/temperature.out:max",
                                           "/shipped.count:final", "/scrapped.count:final"});
    const std::vector<Observed::Sample>& servers = seen.samples("/oven/chamber.servers");
    QCOMPARE(servers.size(), 2U);
    // On its way from 20 to 170 it heads for 320 when empty, and for 260 when loaded.
    QCOMPARE_GT(servers[1].time, 60 * std::log(300.0 / 150) - 0.01);
    QCOMPARE_LT(servers[1].time, 60 * std::log(240.0 / 90));
    VERIFY_NEAR(seen["/oven/heat/temperature.out:max"], 185, 1e-4);
    QCOMPARE(seen["/shipped.count:final"] + seen["/scrapped.count:final"], 100);
  }

  void aCopiedRunGoesOnAlike() {
    Simulator original = start("factory");
    original.run(original.network().resolution().ticks(300));
    const Observed copied(Simulator(original), {"/shipped.out"});
    QVERIFY(!copied.samples("/shipped.out").empty());
    QCOMPARE(copied.story("/shipped.out"), Observed(std::move(original), {"/shipped.out"}).story("/shipped.out"));
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::QueueingExamplesTest)
#include "queueing_examples_test.moc"
