#include "queueing/rig.h"

#include <QTest>

namespace devs::test {

class StationTest : public QObject {
  Q_OBJECT

  static void addTandem(Rig& rig, const std::vector<std::string>& parameters) {
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      const std::string name = "s" + std::to_string(index);
      rig.add(name, "Station", parameters[index]);
      if (index > 0) {
        const std::string before = "s" + std::to_string(index - 1);
        rig.couple(before + ".out", name + ".in");
        rig.couple(name + ".room", before + ".next_room");
      }
    }
  }

private Q_SLOTS:
  void aFullLineDropsAndNeverLooksLonger() {
    Rig rig;
    rig.add("s", "Station", "'service': 10, 'capacity': 1");
    for (const double time : {0, 1, 2}) {
      rig.job("s.in", time);
    }
    const Observed seen = rig.run({"/s.waiting:max", "/s.waiting:mean", "/s.drops:final"});
    QCOMPARE(seen["/s.waiting:max"], 1);
    QCOMPARE(seen["/s.waiting:mean"], 9.0 / 20);
    QCOMPARE(seen["/s.drops:final"], 1);
    QCOMPARE(rig.story("/s.dropped.id"), "3@2");
    QCOMPARE(rig.story("/s.out.wait"), "0@10 9@20");
    QCOMPARE(rig.story("/s.out.time_in_system"), "10@10 19@20");
    QCOMPARE(rig.story("/s.load"), "0@0 1@0 2@1 1@10 0@20");
    QCOMPARE(rig.story("/s.room"), "2@0 1@0 0@1 1@10 2@20");
  }

  /// One with no limit runs in a simpler way, until it is first sent something other than a job.
  void aLimitThatIsNeverReachedChangesNothing() {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
      Random random(seed);
      Rig rig;
      const std::string parameters = "'service': {'attribute': 'work'}, 'servers': " + std::to_string(random() % 5);
      rig.add("free", "Station", parameters);
      rig.add("limited", "Station", parameters + ", 'capacity': 1000");
      const auto sendBoth = [&](const std::string& port, std::uint64_t time, const std::string& value) {
        const auto round = static_cast<std::uint32_t>(1 + random() % 3);
        rig.send("free." + port, static_cast<double>(time), value, round);
        rig.send("limited." + port, static_cast<double>(time), value, round);
      };
      for (int id = 0; id < 30; ++id) {
        sendBoth("in", random() % 20,
                 "{'id': " + std::to_string(id) + ", 'work': " + std::to_string(random() % 5) + "}");
      }
      const std::uint64_t disturbed = random() % 30;
      if (seed % 2 == 0) {
        sendBoth("fail", disturbed, "true");
        sendBoth("repair", disturbed + random() % 3, "true");
      } else {
        sendBoth("set_servers", disturbed, std::to_string(random() % 4));
      }
      for (const std::string name : {".out", ".load", ".waiting", ".busy", ".present", ".arrivals", ".departures"}) {
        QCOMPARE(rig.story("/free" + name), rig.story("/limited" + name));
      }
    }
  }

  void departuresComeBeforeAdmissions() {
    Rig rig;
    rig.add("s", "Station", "'service': {'attribute': 'work'}, 'capacity': 0");
    rig.job("s.in", 0.1, "'work': 0.2");
    rig.job("s.in", 0.3, "'work': 0");
    rig.job("s.in", 0.3, "'work': 1");
    QCOMPARE(rig.story("/s.out.id"), "1@0.3 2@0.3 3@1.3");
    QCOMPARE(rig.story("/s.out.time_in_system"), "0.2@0.3 0@0.3 1@1.3");
  }

  void disciplinesOrderTheLine_data() {
    QTest::addColumn<QString>("order");
    QTest::newRow("fifo") << "1@10 2@20 3@30 4@40 5@50";
    QTest::newRow("lifo") << "1@10 5@20 4@30 3@40 2@50";
    QTest::newRow("priority") << "1@10 3@20 4@30 2@40 5@50";
  }
  void disciplinesOrderTheLine() {
    Rig rig;
    rig.add("s", "Station", std::string("'service': 10, 'discipline': '") + QTest::currentDataTag() + "'");
    double time = 0;
    for (const char* attributes : {"", "", "'priority': 2", "'priority': 2", "'priority': -1"}) {
      rig.job("s.in", time++, attributes);
    }
    QTEST(rig.story("/s.out.id"), "order");
  }

  void aServiceJustBegunYieldsToAHigherPriority() {
    Rig rig;
    rig.add("s", "Station", "'service': 10, 'discipline': 'priority'");
    rig.job("s.in", 0);
    rig.job("s.in", 1);
    rig.job("s.in", 10, "'priority': 1", 5);
    rig.job("s.in", 11, "'priority': 9");
    QCOMPARE(rig.story("/s.out.id"), "1@10 3@20 4@30 2@40");
    QCOMPARE(rig.story("/s.out.wait"), "0@10 0@20 9@30 29@40");
    QCOMPARE(rig.story("/s.preemptions"), "0@0");
  }

  void aJobThatYieldsKeepsItsPatience() {
    Rig rig;
    rig.add("s", "Station", "'service': 10, 'discipline': 'priority', 'patience': 4");
    rig.job("s.in", 1);
    rig.job("s.in", 1, "'priority': 1", 3);
    QCOMPARE(rig.story("/s.reneged.id"), "1@5");
  }

  void yieldingInAFullStationDropsTheLastInLine() {
    Rig rig;
    rig.add("s", "Station", "'service': 10, 'discipline': 'priority', 'capacity': 1");
    rig.job("s.in", 0);
    rig.job("s.in", 0);
    rig.job("s.in", 0, "'priority': 1", 2);
    rig.job("s.in", 1, "'priority': 2");
    QCOMPARE(rig.story("/s.dropped.id"), "2@0 4@1");
    QCOMPARE(rig.story("/s.out.id"), "3@10 1@20");
  }

  void preemption_data() {
    QTest::addColumn<QString>("order");
    QTest::newRow("resume") << "1@10 3@14 2@17";
    QTest::newRow("restart") << "1@10 3@14 2@20";
  }
  void preemption() {
    Rig rig;
    rig.add("s", "Station",
            std::string("'service': 10, 'servers': 2, 'patience': 1, 'discipline': 'priority', 'preemption': '") +
                QTest::currentDataTag() + "'");
    rig.job("s.in", 0, "'priority': 1");
    rig.job("s.in", 1);
    rig.job("s.in", 4, "'priority': 2");
    QTEST(rig.story("/s.out.id"), "order");
    QCOMPARE(rig.run({"/s.out.wait:max"})["/s.out.wait:max"], 6);
    QCOMPARE(rig.story("/s.preemptions"), "0@0 1@4");
  }

  void aServerThatFreesAsPatienceEndsTakesTheJob() {
    Rig rig;
    rig.add("s", "Station", "'service': 10, 'patience': 8");
    for (const double time : {0, 1, 2}) {
      rig.job("s.in", time);
    }
    QCOMPARE(rig.story("/s.reneged.id"), "2@9");
    QCOMPARE(rig.story("/s.reneged.wait"), "8@9");
    QCOMPARE(rig.story("/s.out.id"), "1@10 3@20");
  }

  void aFailureSuspendsService() {
    Rig rig;
    rig.add("s", "Station", "'service': 10, 'servers': 2");
    rig.job("s.in", 0);
    rig.send("s.fail", 4);
    rig.send("s.fail", 5);
    rig.job("s.in", 6);
    rig.send("s.repair", 7);
    rig.send("s.repair", 8);
    rig.send("s.fail", 17);
    QCOMPARE(rig.story("/s.out.wait"), "0@13 1@17");
    QCOMPARE(rig.story("/s.busy"), "0@0 1@0 0@4 2@7 1@13 0@17");
  }

  void serversFinishTheirJobsBeforeTheyGo() {
    Rig rig;
    rig.add("s", "Station", "'service': 10, 'servers': 0");
    for (int count = 0; count < 4; ++count) {
      rig.job("s.in", 0);
    }
    rig.send("s.set_servers", 1, "2");
    rig.send("s.set_servers", 2, "1");
    QCOMPARE(rig.story("/s.out.id"), "1@11 2@11 3@21 4@31");
    rig.send("s.set_servers", 3, "1.5");
    QVERIFY(failureOf([&] { rig.run({}); }).contains("'set_servers' must be a whole number"));
  }

  void hugeTimesMeanNever() {
    Rig rig;
    rig.add("s", "Station", "'service': 1e20, 'patience': 1e300, 'discipline': 'lifo', 'preemption': 'resume'");
    rig.job("s.in", 1);
    rig.job("s.in", 2);
    rig.send("s.fail", 3);
    rig.send("s.repair", 4);
    QCOMPARE(rig.story("/s.jobs", 9e9), "0@0 1@1 2@2");
  }

  void serversThatFinishTogetherShareTheRoom() {
    Rig rig;
    addTandem(rig, {"'service': 1, 'servers': 3", "'service': 5, 'capacity': 1"});
    for (int count = 0; count < 3; ++count) {
      rig.job("s0.in", 0);
    }
    QCOMPARE(rig.story("/s0.out.id"), "1@1 2@1 3@6");
    QCOMPARE(rig.run({"/s0.blocked:max"})["/s0.blocked:max"], 1);
    QCOMPARE(rig.run({"/s0.blocked:integral"})["/s0.blocked:integral"], 5);
    QCOMPARE(rig.story("/s1.out.id"), "1@6 2@11 3@16");
  }

  void aLeavingServerFinishesItsJobAndCountsAsPresent() {
    Rig rig;
    rig.add("s", "Station", "'service': 10, 'discipline': 'priority', 'preemption': 'resume'");
    rig.job("s.in", 0);
    rig.send("s.set_servers", 2, "0");
    rig.job("s.in", 3, "'priority': 9");
    rig.send("s.set_servers", 20, "1");
    QCOMPARE(rig.story("/s.out.id"), "1@10 2@30");
    const Observed seen = rig.run({"/s.busy:integral", "/s.present:integral"}, 40);
    QCOMPARE(seen["/s.busy:integral"], 20);
    QCOMPARE(seen["/s.present:integral"], 30);
  }

  void theShortestLineTakesABlockedJobAsSoonAsItHasAPlace() {
    Rig rig;
    rig.add("first", "Station", "'service': 1");
    rig.add("router", "Router", "'rule': 'shortest_line'");
    rig.chain({"first", "router"});
    for (const std::string line : {"1", "2"}) {
      rig.add("s" + line, "Station", line == "1" ? "'service': 20, 'capacity': 0" : "'service': 7, 'capacity': 0");
      rig.couple("router.out" + line, "s" + line + ".in");
      rig.couple("s" + line + ".load", "router.load" + line);
      rig.couple("s" + line + ".room", "first.next_room");
    }
    for (int count = 0; count < 5; ++count) {
      rig.job("first.in", 0);
    }
    QCOMPARE(rig.story("/s1.out.id"), "1@21 5@41");
    QCOMPARE(rig.story("/s2.out.id"), "2@9 3@16 4@23");
  }

  void aWayThatCannotBeFollowedIsRefused() {
    Rig rig;
    rig.add("a", "Station");
    rig.add("batch", "Batch");
    rig.add("b", "Station", "'capacity': 1");
    rig.chain({"a", "batch", "b"});
    rig.couple("b.room", "a.next_room");
    QVERIFY(failureOf([&] { rig.run({}); }).contains("/a: no place can be reserved for its jobs, as /batch"));
  }

  void stationsThatBlockOnEachOtherAreRemarkedOn() {
    Rig rig;
    addTandem(rig, {"'capacity': 0", "'capacity': 0"});
    rig.couple("s1.out", "s0.in");
    rig.couple("s0.room", "s1.next_room");
    rig.job("s0.in", 0);
    QCOMPARE(rig.remarks(9), "");
    rig.job("s0.in", 1.5);
    QCOMPARE(rig.remarks(9), "deadlock: jobs in /s0 wait for a place in /s1, and jobs in /s1 wait for a place in /s0");
  }

  /// A job leaves a stage once it is served there and the job so many places ahead has left the next.
  void aTandemLineDenseInTiesFollowsItsRecursion() {
    constexpr std::size_t stages = 4;
    constexpr std::size_t jobs = 60;
    Random random;
    for (int trial = 0; trial < 40; ++trial) {
      std::vector<std::size_t> places{jobs};
      std::vector<std::string> parameters{"'service': {'attribute': 'w0'}"};
      for (std::size_t stage = 1; stage < stages; ++stage) {
        places.push_back(1 + random() % 3);
        parameters.push_back("'service': {'attribute': 'w" + std::to_string(stage) +
                             "'}, 'capacity': " + std::to_string(places.back() - 1));
      }
      Rig rig;
      addTandem(rig, parameters);
      std::vector leaves(jobs, std::vector<double>(stages));
      double arrival = 0;
      for (std::size_t job = 0; job < jobs; ++job) {
        double time = arrival += static_cast<double>(random() % 3);
        std::string attributes = "'x': 0";
        for (std::size_t stage = 0; stage < stages; ++stage) {
          const auto work = static_cast<double>(random() % 4);
          attributes += ", 'w" + std::to_string(stage) + "': " + toText(work);
          time = std::max(time, job > 0 ? leaves[job - 1][stage] : 0) + work;
          if (stage + 1 < stages && job >= places[stage + 1]) {
            time = std::max(time, leaves[job - places[stage + 1]][stage + 1]);
          }
          leaves[job][stage] = time;
        }
        rig.job("s0.in", arrival, attributes);
      }
      for (std::size_t stage = 0; stage < stages; ++stage) {
        QStringList expected;
        for (std::size_t job = 0; job < jobs; ++job) {
          expected << QString("%1@%2").arg(job + 1).arg(leaves[job][stage]);
        }
        QCOMPARE(rig.story("/s" + std::to_string(stage) + ".out.id"), expected.join(' '));
      }
    }
  }

  void manyServersNeverOverfillTheNextStation() {
    const std::string service = "'service': {'distribution': 'binomial', 'trials': 3, 'p': 0.5}";
    Rig rig;
    rig.add("source", "Source", "'interval': {'distribution': 'bernoulli', 'p': 0.5}, 'limit': 3000");
    rig.add("a", "Station", service + ", 'servers': 5");
    rig.add("between", "Assign");
    rig.add("b", "Station", service + ", 'servers': 3, 'capacity': 1");
    rig.couple("source.out", "a.in");
    rig.couple("a.out", "between.in");
    rig.couple("between.out", "b.in");
    rig.couple("b.room", "a.next_room");
    const Observed seen = rig.run({"/b.out:count", "/a.blocked:max"});
    QCOMPARE(seen["/b.out:count"], 3000);
    QCOMPARE(seen["/a.blocked:max"], 5);
  }

  /// Two equal exponential stages with b places between them, never starved, pass (b + 2) / (b + 3) of their rate.
  void aBlockingLineHasTheMarkovChainsThroughput() {
    const std::string service = "'service': {'distribution': 'exponential', 'mean': 1}";
    for (const int buffer : {0, 2}) {
      Rig rig;
      addTandem(rig, {service, service + ", 'capacity': " + std::to_string(buffer)});
      rig.couple("s0.out", "s0.in");
      rig.job("s0.in", 0);
      const Observed seen = rig.run({"/s1.out:count", "/s1.dropped:count"}, 100'000);
      VERIFY_NEAR(seen["/s1.out:count"] / 100'000, (buffer + 2.0) / (buffer + 3), 0.01);
      QCOMPARE(seen["/s1.dropped:count"], 0);
    }
  }

  void aFiniteLineAgreesWithMM1K() {
    Rig rig;
    rig.add("source", "Source", "'interval': {'distribution': 'exponential', 'mean': 10}");
    rig.add("s", "Station", "'service': {'distribution': 'exponential', 'mean': 8}, 'capacity': 3");
    rig.couple("source.out", "s.in");
    const Observed seen = rig.run({"/s.drops:final", "/s.arrivals:final", "/s.waiting:mean"}, 2e6);
    const auto share = [](int jobs) { return std::pow(0.8, jobs) * (1 - 0.8) / (1 - std::pow(0.8, 5)); };
    VERIFY_NEAR(seen["/s.drops:final"] / seen["/s.arrivals:final"], share(4), 0.03);
    VERIFY_NEAR(seen["/s.waiting:mean"], share(2) + 2 * share(3) + 3 * share(4), 0.02);
  }

  /// With patience as long as service on average, every job leaves at one rate, as in M/M/∞.
  void renegingAgreesWithErlangA() {
    Rig rig;
    rig.add("source", "Source", "'interval': {'distribution': 'exponential', 'mean': 1}");
    rig.add("s", "Station",
            "'service': {'distribution': 'exponential', 'mean': 3}, 'servers': 2, "
            "'patience': {'distribution': 'exponential', 'mean': 3}");
    rig.couple("source.out", "s.in");
    VERIFY_NEAR(rig.run({"/s.jobs:mean"}, 1e5)["/s.jobs:mean"], 3, 0.02);
  }

  /// Under pre-emptive LIFO the mean number of jobs is ρ / (1 − ρ), whatever the service's distribution.
  void preemptiveLifoIsInsensitive() {
    Rig rig;
    rig.add("source", "Source", "'interval': {'distribution': 'exponential', 'mean': 2}");
    rig.add("s", "Station", "'service': 1, 'discipline': 'lifo', 'preemption': 'resume'");
    rig.couple("source.out", "s.in");
    VERIFY_NEAR(rig.run({"/s.jobs:mean"}, 3e5)["/s.jobs:mean"], 1, 0.03);
  }

  /// A quarter of the jobs go round again, so both Stations see 1/3 of a job for each unit of time.
  void aJacksonNetworkHasItsProductForm() {
    Rig rig;
    rig.add("source", "Source", "'interval': {'distribution': 'exponential', 'mean': 4}");
    rig.add("a", "Station", "'service': {'distribution': 'exponential', 'mean': 1.5}");
    rig.add("b", "Station", "'service': {'distribution': 'exponential', 'mean': 2}");
    rig.add("router", "Router", "'weights': [3, 1]");
    rig.add("sink", "Sink");
    rig.couple("source.out", "a.in");
    rig.couple("a.out", "b.in");
    rig.couple("b.out", "router.in");
    rig.couple("router.out1", "sink.in");
    rig.couple("router.out2", "a.in");
    const Observed seen = rig.run({"/a.jobs:mean", "/b.jobs:mean", "/sink.out.time_in_system:mean"}, 8e5);
    VERIFY_NEAR(seen["/a.jobs:mean"], 1, 0.04);
    VERIFY_NEAR(seen["/b.jobs:mean"], 2, 0.05);
    VERIFY_NEAR(seen["/sink.out.time_in_system:mean"], 12, 0.04);
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::StationTest)
#include "station_test.moc"
