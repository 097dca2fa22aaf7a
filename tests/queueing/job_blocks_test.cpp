#include "queueing/rig.h"
#include "trace/summary.h"

#include <QTest>

namespace devs::test {

class JobBlocksTest : public QObject {
  Q_OBJECT

  static void addPool(Rig& rig, const std::string& pool, const std::vector<std::pair<std::string, int>>& users) {
    rig.add("pool", "Pool", pool);
    for (const auto& [name, units] : users) {
      rig.add(name, "Seize", "'units': " + std::to_string(units));
      rig.add(name + "work", "Delay", "'duration': 10");
      rig.add(name + "done", "Release", "'units': " + std::to_string(units));
      rig.couple(name + ".request", "pool.request");
      rig.couple("pool.grant", name + ".grant");
      rig.couple(name + ".out", name + "work.in");
      rig.couple(name + "work.out", name + "done.in");
      rig.couple(name + "done.release", "pool.release");
    }
  }

private Q_SLOTS:
  void expressionsReadTheJobAndTheTime_data() {
    QTest::addColumn<QString>("value");
    QTest::newRow("2 + 0.5 * size") << "4";
    QTest::newRow("-2 ^ 2 + mod(-1, size)") << "-1";
    QTest::newRow("kind == `rush` and time() - created > 30") << "true";
    QTest::newRow("not size < 4 or missing") << "true";
    QTest::newRow("if(size > 9, missing, max(1, size, 3))") << "4";
    QTest::newRow("uniform(size, size)") << "4";
  }
  void expressionsReadTheJobAndTheTime() {
    QFETCH(QString, value);
    Rig rig;
    rig.add("set", "Assign", std::string("'attributes': {'x': {'expression': '") + QTest::currentDataTag() + "'}}");
    rig.job("set.in", 40, "'size': 4, 'kind': 'rush', 'created': 5");
    QCOMPARE(rig.story("/set.out.x"), value + "@40");
  }

  void aJoinWaitsForAllTheCopiesOfAJob() {
    Rig rig;
    rig.add("split", "Split", "'copies': 2");
    rig.add("lab", "Delay", "'duration': {'expression': 'copy * slow'}");
    rig.add("join", "Join", "'match': 'copies'");
    rig.couple("split.out", "join.in1");
    rig.couple("split.copies", "lab.in");
    rig.couple("lab.out", "join.in2");
    rig.job("split.in", 0, "'slow': 5");
    rig.job("split.in", 1, "'slow': 1");
    const Observed seen = rig.run({"/join.out.id", "/join.out.wait"});
    QCOMPARE(seen.story("/join.out.id"), "2@3 1@10");
    QCOMPARE(seen.story("/join.out.wait"), "2@3 10@10");
  }

  void aJoinTakesSoManyOfOneKey() {
    Rig rig;
    rig.add("join", "Join", "'counts': [1, 2], 'match': 'key', 'key': 'colour'");
    rig.job("join.in1", 0, "'colour': 'red'");
    rig.job("join.in1", 1, "'colour': 'blue'");
    rig.job("join.in2", 2, "'colour': 'blue'");
    rig.job("join.in2", 3, "'colour': 'red'");
    rig.job("join.in2", 4, "'colour': 'blue'");
    const Observed seen = rig.run({"/join.out.id", "/join.waiting:final"});
    QCOMPARE(seen.story("/join.out.id"), "2@4");
    QCOMPARE(seen["/join.waiting:final"], 2);
  }

  void aGateKeepsItsHoursAndLetsJobsPass() {
    Rig rig;
    rig.add("gate", "Gate", "'hours': [[5, 1], [8, 0]], 'period': 10");
    for (const double time : {1, 2, 6, 8, 9}) {
      rig.job("gate.in", time);
    }
    rig.send("gate.pass", 3, "1");
    QCOMPARE(rig.story("/gate.out.id", 30), "1@3 2@5 3@6 4@15 5@15");
  }

  void aStockBacklogsAndReorders() {
    Rig rig;
    rig.add("stock", "Stock",
            "'initial': 5, 'amount': {'attribute': 'n'}, 'reorder_point': 2, 'order_up_to': 6, 'lead_time': 10");
    rig.job("stock.in", 1, "'n': 3");
    rig.job("stock.in", 2, "'n': 4");
    rig.job("stock.in", 3, "'n': 1");
    const Observed seen = rig.run({"/stock.out.id", "/stock.order.amount", "/stock.level", "/stock.owed:integral"});
    QCOMPARE(seen.story("/stock.out.id"), "1@1 2@12 3@12");
    QCOMPARE(seen.story("/stock.order.amount"), "8@2");
    QCOMPARE(seen.story("/stock.level"), "5@0 2@1 0@2 5@12");
    QCOMPARE(seen["/stock.owed:integral"], 2 * 10 + 9);
  }

  void aBatchGathersByAttribute() {
    Rig rig;
    rig.add("batch", "Batch", "'size': 2, 'timeout': 10, 'by': 'colour'");
    rig.job("batch.in", 0, "'colour': 'red'");
    rig.job("batch.in", 1, "'colour': 'blue'");
    rig.job("batch.in", 2, "'colour': 'blue'");
    QCOMPARE(rig.story("/batch.out.colour"), "blue@2 red@10");
  }

  void aRouterPrefersAFreeServerAndShunsAClosedStation() {
    Rig rig;
    rig.add("router", "Router", "'rule': 'free_server', 'outputs': 3");
    rig.add("closed", "Station", "'servers': 0");
    rig.add("small", "Station", "'service': 10");
    rig.add("large", "Station", "'service': 10, 'servers': 3");
    rig.couple("router.out1", "closed.in");
    rig.couple("router.out2", "small.in");
    rig.couple("router.out3", "large.in");
    for (const double time : {1, 2, 3, 4, 5}) {
      rig.job("router.in", time);
    }
    const Observed seen = rig.run({"/small.out.id", "/large.out.id"});
    QCOMPARE(seen.story("/small.out.id"), "1@11");
    QCOMPARE(seen.story("/large.out.id"), "2@12 3@13 4@14 5@22");
  }

  void aRouteFollowsTheJobsList() {
    Rig rig;
    rig.add("router", "Router", "'rule': 'route', 'outputs': 3");
    rig.add("saw", "Station", "'service': 1");
    rig.add("drill", "Station", "'service': 10");
    rig.couple("router.out1", "saw.in");
    rig.couple("router.out2", "drill.in");
    rig.couple("saw.out", "router.in");
    rig.couple("drill.out", "router.in");
    rig.job("router.in", 0, "'route': ['drill', 1, 'drill']");
    QCOMPARE(rig.story("/router.out3.id"), "1@21");
  }

  void everyBlockIsDescribedAndItsMeasuresResolve() {
    NetworkBuilder builder;
    std::map<std::string, ComponentId> ids;
    std::size_t measures = 0;
    for (const AtomicTypePtr& type : builtPlugins().types()) {
      const TypeInfo& info = type->info();
      if (info.name.starts_with("queueing.")) {
        QVERIFY(!info.help.empty() && info.icon.starts_with("<svg"));
        QVERIFY(std::ranges::none_of(info.parameters, &std::string::empty, &ParameterSpec::help));
        const std::string name = info.name.substr(info.name.find('.') + 1);
        ids[name] = builder.addAtomic(rootComponent, name, type);
        measures += info.measures.size();
      }
    }
    builder.couple(rootComponent, ids["Seize"], "request", ids["Pool"], "request");
    builder.couple(rootComponent, ids["Pool"], "grant", ids["Seize"], "grant");
    builder.couple(rootComponent, ids["Release"], "release", ids["Pool"], "release");
    const NetworkPtr network = builder.build();
    QCOMPARE(network->atomicCount(), 18U);
    QCOMPARE(trace::Summary(*network).rows(0).size(), measures);
  }

  void aSourceKeepsItsScheduleAndLimit() {
    Rig rig;
    rig.add("s", "Source", "'first': 2, 'interval': {'attribute': 'gap'}, 'limit': 2, 'attributes': {'gap': 0.5}");
    rig.add("none", "Source", "'limit': 0");
    rig.add("stopped", "Source");
    rig.send("stopped.stop", 2);
    QCOMPARE(rig.story("/s.out"), R"({"created":2,"gap":0.5,"id":1}@2 {"created":2.5,"gap":0.5,"id":2}@2.5)");
    QCOMPARE(rig.story("/none.out"), "");
    QCOMPARE(rig.story("/stopped.out.id"), "1@0 2@1 3@2");
  }

  void aTableOfRatesGivesPoissonCounts() {
    Rig rig;
    rig.add("daily", "Source", "'rates': [[1, 2], [2, 0], [3, 6]], 'period': 4, 'first': 6");
    rig.add("once", "Source", "'rates': [[0, 1000], [10, 0]]");
    const Observed seen = rig.run({"/daily.out", "/once.out.created:max", "/once.out:count"}, 20'004);
    std::array<double, 4> counts{};
    for (const Observed::Sample& sample : seen.samples("/daily.out")) {
      ++counts.at(static_cast<std::size_t>(sample.time) % 4);
    }
    QCOMPARE_GE(seen.samples("/daily.out").front().time, 7);
    QCOMPARE(counts[2], 0);
    VERIFY_NEAR(counts[0], 30'000, 0.025);
    VERIFY_NEAR(counts[1], 10'000, 0.04);
    VERIFY_NEAR(counts[3], 30'000, 0.025);
    VERIFY_NEAR(seen["/once.out:count"], 10'000, 0.04);
    QCOMPARE_LE(seen["/once.out.created:max"], 10);
  }

  void aNegativeDurationIsRefused() {
    Rig rig;
    const std::string negative = "'duration': {'distribution': 'uniform', 'min': -2, 'max': 1}";
    QVERIFY(failureOf([&] { rig.add("bad", "Delay", negative); }).contains("a duration cannot be negative"));
    rig.add("d", "Delay", "'duration': {'attribute': 'trip'}");
    rig.job("d.in", 3, "'trip': -1");
    QVERIFY(failureOf([&] { rig.run({}); }).contains("negative"));
  }

  void aTransducerMeasuresFromTheWarmUpToTheEnd() {
    Rig rig;
    rig.add("jobs", "Source", "'limit': 10, 'first': 0, 'interval': 4, 'attributes': {'work': 1}");
    rig.add("desk", "Station", "'service': 5");
    rig.add("meter", "Transducer");
    rig.chain({"jobs", "desk"});
    rig.couple("jobs.out", "meter.arrived");
    rig.couple("desk.out", "meter.solved");
    // Job k comes at 4(k - 1) and leaves at 5k, so from time 20 on the turnarounds are 8 to 14.
    const std::vector<std::string> wanted{"/meter.arrivals:final", "/meter.turnaround:final",
                                          "/meter.throughput:final"};
    const Observed seen = rig.run(wanted, 100, 20);
    QCOMPARE(seen[wanted[0]], 5);
    QCOMPARE(seen[wanted[1]], 11);
    QCOMPARE(seen[wanted[2]], 7.0 / 80);
    QCOMPARE(rig.run(wanted, 100)[wanted[2]], 0.1);
  }

  void jobsThatHoldEachOthersPoolsAreRemarkedOn() {
    Rig rig;
    for (const std::string pool : {"a", "b"}) {
      rig.add(pool, "Pool");
    }
    for (const std::string order : {"ab", "ba"}) {
      for (const char pool : order) {
        const std::string seize = order + "_takes_" + pool;
        rig.add(seize, "Seize");
        rig.couple(seize + ".request", pool + std::string(".request"));
        rig.couple(pool + std::string(".grant"), seize + ".grant");
      }
      rig.add(order, "Delay");
      rig.chain({order + "_takes_" + order[0], order, order + "_takes_" + order[1]});
    }
    rig.job("ab_takes_a.in", 0);
    QCOMPARE(rig.remarks(), "");
    rig.job("ba_takes_b.in", 0.5);
    QCOMPARE(rig.remarks(), "deadlock: jobs that hold /a wait for /b, and jobs that hold /b wait for /a");
  }

  void aDelayLetsJobsOvertake() {
    Rig rig;
    rig.add("d", "Delay", "'duration': {'attribute': 'trip'}");
    rig.job("d.in", 0, "'trip': 5");
    rig.job("d.in", 1, "'trip': 1");
    rig.job("d.in", 2, "'trip': 3");
    QCOMPARE(rig.story("/d.out.id"), "2@2 1@5 3@5");
    rig.job("d.in", 9);
    QVERIFY(failureOf([&] { rig.run({}); }).contains("has no attribute 'trip'"));
  }

  void aQueueAndAProcessorMakeAStation_data() {
    QTest::addColumn<QString>("discipline");
    QTest::newRow("fifo") << "fifo";
    QTest::newRow("lifo") << "lifo";
  }
  void aQueueAndAProcessorMakeAStation() {
    QFETCH(QString, discipline);
    const std::string line = "'capacity': 2, 'discipline': '" + discipline.toStdString() + "'";
    Rig rig;
    rig.add("source", "Source",
            "'interval': {'distribution': 'binomial', 'trials': 4, 'p': 0.5}, 'limit': 500, "
            "'attributes': {'work': {'distribution': 'empirical', 'values': [1, 2, 3]}}");
    rig.add("queue", "Queue", line);
    rig.add("processor", "Processor", "'service': {'attribute': 'work'}");
    rig.add("station", "Station", line + ", 'service': {'attribute': 'work'}");
    rig.couple("source.out", "queue.in");
    rig.couple("source.out", "station.in");
    rig.couple("queue.out", "processor.in");
    rig.couple("processor.out", "queue.ready");
    QCOMPARE(rig.story("/processor.out.id"), rig.story("/station.out.id"));
    QCOMPARE(rig.story("/processor.out.wait"), rig.story("/station.out.wait"));
    QCOMPARE(rig.story("/queue.dropped"), rig.story("/station.dropped"));
    QVERIFY(!rig.story("/queue.dropped").isEmpty());
  }

  void aQueuePicksTheBestOfABag() {
    Rig rig;
    rig.add("q", "Queue", "'discipline': 'priority', 'requests': 0, 'priority_attribute': 'class'");
    rig.job("q.in", 0);
    rig.send("q.ready", 1);
    rig.job("q.in", 1, "'class': 1");
    QCOMPARE(rig.story("/q.out.id"), "2@1");
  }

  void aRouterTakesTheFirstConditionThatHolds() {
    Rig rig;
    rig.add("r", "Router",
            "'rule': 'condition', 'outputs': 5, 'conditions': ['size>=2.5', ' kind == `a<b` ', 'bad', 'size ~= 1']");
    for (const char* attributes : {"'size': 2.5", "'size': 1, 'kind': 'a<b'", "'size': 1, 'kind': '', 'bad': true",
                                   "'size': 0, 'kind': '', 'bad': 0", "'size': 1, 'kind': '', 'bad': false"}) {
      rig.job("r.in", 0, attributes);
    }
    for (int output = 1; output <= 5; ++output) {
      QCOMPARE(rig.story("/r.out" + std::to_string(output) + ".id"), QString("%1@0").arg(output));
    }
    rig.job("r.in", 1, "'size': 'large'");
    QVERIFY(failureOf([&] { rig.run({}); }).contains("cannot be compared with 2.5"));
  }

  void aRouterTakesTurns() {
    Rig rig;
    rig.add("r", "Router", "'rule': 'round_robin', 'outputs': 3");
    for (const double time : {0, 0, 1, 2, 2}) {
      rig.job("r.in", time);
    }
    QCOMPARE(rig.story("/r.out2.id"), "2@0 5@2");
  }

  /// However jobs and reports interleave within an instant, the Router must pick as if it saw the true loads.
  void aRouterCountsTheJobsItHasJustSent() {
    Rig rig;
    rig.add("r", "Router", "'rule': 'shortest_line', 'outputs': 3");
    rig.add("detour", "Assign");
    rig.couple("r.out1", "detour.in");
    for (const std::string number : {"1", "2", "3"}) {
      rig.add("s" + number, "Station", "'service': 2");
      rig.couple(number == "1" ? "detour.out" : "r.out" + number, "s" + number + ".in");
      rig.couple("s" + number + ".load", "r.load" + number);
    }
    Random random;
    std::array<double, 3> freeAt{};
    std::array<QStringList, 3> expected;
    int id = 0;
    for (int time = 0; time < 200; ++time) {
      std::uint32_t round = 1;
      for (auto burst = random() % 4 == 0 ? random() % 12 : 0; burst > 0; --burst) {
        rig.job("r.in", time, "", round += random() % 3);
        const auto load = [&](double free) { return std::max(0.0, std::ceil((free - time) / 2)); };
        double* shortest = std::ranges::min_element(freeAt, {}, load);
        *shortest = std::max<double>(*shortest, time) + 2;
        expected.at(shortest - freeAt.data()) << QString("%1@%2").arg(++id).arg(time);
      }
    }
    for (std::size_t index = 0; index < expected.size(); ++index) {
      QCOMPARE(rig.story("/r.out" + std::to_string(index + 1) + ".id"), expected.at(index).join(' '));
    }
  }

  void aPoolIsSharedWithoutOvertaking() {
    Rig rig;
    addPool(rig, "'units': 2", {{"one", 1}, {"two", 2}});
    rig.job("one.in", 0);
    rig.job("two.in", 1);
    rig.job("one.in", 2);
    QCOMPARE(rig.story("/one.out.wait"), "0@0 18@20");
    QCOMPARE(rig.story("/two.out.wait"), "9@10");
    QCOMPARE(rig.story("/pool.busy"), "0@0 1@0 2@10 1@20 0@30");
  }

  void aPoolServesPrioritiesAcrossSeizes() {
    Rig rig;
    addPool(rig, "'discipline': 'priority'", {{"a", 1}, {"b", 1}});
    rig.job("a.in", 0);
    rig.job("a.in", 1);
    rig.job("b.in", 2, "'priority': 1");
    QCOMPARE(rig.story("/b.out.id"), "3@10");
    QCOMPARE(rig.story("/a.out.id"), "1@0 2@20");
  }

  void aPoolRefusesTheImpossible() {
    Rig greedy;
    addPool(greedy, "", {{"a", 2}});
    greedy.job("a.in", 0);
    QVERIFY(failureOf([&] { greedy.run({}); }).contains("can never be met"));
    Rig generous;
    addPool(generous, "", {{"a", 1}});
    generous.job("adone.in", 0);
    QVERIFY(failureOf([&] { generous.run({}); }).contains("more units were released than seized"));
  }

  void assignReadsTheJobAsItCame() {
    Rig rig;
    rig.add("a", "Assign",
            "'attributes': {'x': {'attribute': 'y'}, 'y': {'attribute': 'x'}}, 'increments': {'n': 1, 'cost': 0.5}");
    rig.job("a.in", 1, "'x': 1, 'y': 'b', 'cost': 2");
    QCOMPARE(rig.story("/a.out"), R"({"cost":2.5,"created":1,"id":1,"n":1,"x":"b","y":1}@1)");
  }

  void batchesLeaveWhenFullOrLateAndComeApart() {
    Rig rig;
    rig.add("b", "Batch", "'size': 3, 'timeout': 5");
    rig.add("u", "Unbatch");
    rig.couple("b.out", "u.in");
    for (const double time : {1, 2, 2, 2, 4, 7}) {
      rig.job("b.in", time);
    }
    rig.job("u.in", 20);
    QCOMPARE(rig.story("/b.out.size"), "3@2 2@7 1@12");
    QCOMPARE(rig.story("/b.out.created"), "1@2 2@7 7@12");
    QCOMPARE(rig.story("/u.out.id"), "1@2 2@2 3@2 4@7 5@7 6@12 7@20");
    QCOMPARE(rig.story("/u.out.wait"), "1@2 0@2 0@2 5@7 3@7 5@12 @20");
  }

  void anyValueBecomesAJob() {
    Rig rig;
    rig.add("s", "Sink");
    rig.send("s.in", 2, "5");
    QCOMPARE(rig.story("/s.out"), R"({"created":2,"time_in_system":0,"value":5}@2)");
  }

  void badParametersAreRefusedByName_data() {
    QTest::addColumn<QString>("type");
    QTest::addColumn<QString>("parameters");
    QTest::addColumn<QString>("name");
    const auto row = [](const char* type, const char* parameters, const char* name) {
      QTest::newRow(parameters) << type << parameters << name;
    };
    row("Source", "'first': {'attribute': 'x'}", "first");
    row("Source", "'attributes': {'x': {'distribution': 'normal'}}", "attributes");
    row("Source", "'rates': [[1, 1], [1, 2]]", "rates");
    row("Source", "'rates': [[0, -1]]", "rates");
    row("Source", "'rates': [[0, 1], [5, 2]], 'period': 5", "period");
    row("Station", "'service': -1", "service");
    row("Station", "'capacity': 1.5", "capacity");
    row("Router", "'weights': [1]", "weights");
    row("Router", "'weights': [0, 0]", "weights");
    row("Router", "'rule': 'condition'", "conditions");
    row("Router", "'rule': 'condition', 'conditions': ['x = 1']", "conditions");
    row("Router", "'rule': 'condition', 'conditions': ['x > 1,5']", "conditions");
    row("Router", "'rule': 'condition', 'conditions': ['x > 1 && y > 2']", "conditions");
    row("Router", "'rule': 'condition', 'conditions': ['x >']", "conditions");
    row("Router", "'rule': 'condition', 'conditions': ['sine(x)']", "conditions");
    row("Assign", "'increments': {'n': 'one'}", "increments");
  }
  void badParametersAreRefusedByName() {
    QFETCH(QString, type);
    QFETCH(QString, parameters);
    QFETCH(QString, name);
    const QString message = failureOf([&] { Rig().add("x", type.toStdString(), parameters.toStdString()); });
    QVERIFY2(message.contains("parameter '" + name + "'"), qPrintable(message));
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::JobBlocksTest)
#include "job_blocks_test.moc"
