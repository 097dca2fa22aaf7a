#include "queueing/rig.h"

#include <QTest>

namespace devs::test {

class StaffingTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void shiftsEndInThreeWays_data() {
    QTest::addColumn<QString>("story");
    QTest::newRow("finish") << "1@725 2@760";
    QTest::newRow("put_back_break") << "1@725 2@765";
    QTest::newRow("interrupt") << "1@755 2@765";
  }
  /// A break from 12:00 to 12:30, in minutes. The second job shows when the worker is back.
  void shiftsEndInThreeWays() {
    QFETCH(QString, story);
    const std::string shift =
        std::string("'roster': [[720, 0], [750, 1]], 'shift_end': '") + QTest::currentDataTag() + "'";
    for (const bool isPooled : {false, true}) {
      Rig rig;
      rig.add("worker", "Pool", shift);
      rig.add("desk", "Station", "'service': 10, " + (isPooled ? "'needs': {'worker': 1}" : shift));
      rig.job("desk.in", 715);
      rig.job("desk.in", 716);
      QCOMPARE(rig.story("/desk.out.id"), story);
    }
  }

  void aJobTakesAllOrNothing() {
    Rig rig;
    rig.add("nurse", "Pool");
    rig.add("room", "Pool");
    rig.add("cleaning", "Station", "'service': 10, 'needs': {'room': 1}");
    rig.add("surgery", "Station", "'service': 5, 'needs': {'nurse': 1, 'room': 1}");
    rig.add("dressing", "Station", "'service': 2, 'needs': {'nurse': 1}");
    rig.job("cleaning.in", 0);
    rig.job("surgery.in", 1);
    rig.job("dressing.in", 2);
    const Observed seen = rig.run({"/surgery.out.wait", "/dressing.out.wait", "/nurse.busy:integral"});
    QCOMPARE(seen.story("/dressing.out.wait"), "0@4");
    QCOMPARE(seen.story("/surgery.out.wait"), "9@15");
    QCOMPARE(seen["/nurse.busy:integral"], 7);
  }

  void patienceAndBlockingHoldForPools() {
    Rig rig;
    rig.add("crane", "Pool");
    rig.add("lift", "Station", "'service': 1, 'needs': {'crane': 1}, 'block': true");
    rig.add("oven", "Station", "'service': 10, 'capacity': 0");
    rig.add("other", "Station", "'service': 1, 'needs': {'crane': 1}, 'patience': 4");
    rig.chain({"lift", "oven"});
    rig.job("lift.in", 0);
    rig.job("lift.in", 1);
    rig.job("other.in", 3);
    rig.job("other.in", 7);
    const Observed seen = rig.run({"/lift.out.id", "/other.reneged.id", "/other.out.id"});
    QCOMPARE(seen.story("/lift.out.id"), "1@1 2@11");
    QCOMPARE(seen.story("/other.reneged.id"), "3@7");
    QCOMPARE(seen.story("/other.out.id"), "4@12");
  }

  void aSeizeKeepsAPoolOverSeveralSteps() {
    Rig rig;
    rig.add("bed", "Pool");
    rig.add("admit", "Seize", "'needs': {'bed': 1}");
    rig.add("treat", "Delay", "'duration': 3");
    rig.add("rest", "Delay", "'duration': 4");
    rig.add("leave", "Release");
    rig.add("exit", "Sink");
    rig.chain({"admit", "treat", "rest", "leave", "exit"});
    rig.job("admit.in", 0);
    rig.job("admit.in", 1);
    QCOMPARE(rig.story("/exit.out.wait"), "0@7 6@14");
  }

  void aPoolKeptForEverFailsTheRun() {
    Rig rig;
    rig.add("bed", "Pool");
    rig.add("admit", "Seize", "'needs': {'bed': 1}");
    rig.add("exit", "Sink");
    rig.chain({"admit", "exit"});
    rig.job("admit.in", 0);
    QVERIFY(failureOf([&] { rig.run({}); }).contains("Put a Release on its way"));
  }

  void breakdownsCountTheClockTheWorkOrTheJobs_data() {
    QTest::addColumn<QString>("uptime");
    QTest::addColumn<QString>("story");
    QTest::newRow("clock") << "5" << "1@4 2@17 3@21";
    QTest::newRow("work") << "5" << "1@4 2@17 3@24";
    QTest::newRow("jobs") << "2" << "1@4 2@14 3@21";
  }
  /// By the clock it is down from 5 to 8, from 13 to 16 and so on.
  void breakdownsCountTheClockTheWorkOrTheJobs() {
    QFETCH(QString, uptime);
    QFETCH(QString, story);
    const std::string wear = QTest::currentDataTag();
    Rig rig;
    rig.add("mill", "Station",
            "'service': 4, 'repair_time': 3, 'uptime': " + uptime.toStdString() + ", 'uptime_by': '" + wear + "'");
    rig.job("mill.in", 0);
    rig.job("mill.in", 10);
    rig.job("mill.in", 11);
    QCOMPARE(rig.story("/mill.out.id", 40), story);
  }

  void aBreakBringsNoSpareMachine() {
    Rig rig;
    rig.add("mill", "Station", "'service': 1, 'uptime': 5, 'repair_time': 100, 'roster': [[6, 0], [8, 1], [500, 2]]");
    rig.job("mill.in", 10);
    QCOMPARE(rig.story("/mill.out.id", 400), "1@106");
  }

  void aRouterShunsAStationWhosePoolIsOffDuty() {
    Rig rig;
    rig.add("night", "Pool", "'roster': [[0, 0], [100, 1]]");
    rig.add("router", "Router", "'rule': 'free_server'");
    rig.add("first", "Station", "'needs': {'night': 1}");
    rig.add("second", "Station");
    rig.couple("router.out1", "first.in");
    rig.couple("router.out2", "second.in");
    rig.job("router.in", 0);
    rig.job("router.in", 100);
    const Observed seen = rig.run({"/first.out.id", "/second.out.id"});
    QCOMPARE(seen.story("/second.out.id"), "1@1");
    QCOMPARE(seen.story("/first.out.id"), "2@101");
  }

  void aBlockedJobThatKeepsTheOnlyOperatorIsADeadlock() {
    Rig rig;
    rig.add("operator", "Pool");
    rig.add("first", "Station", "'needs': {'operator': 1}, 'block': true");
    rig.add("second", "Station", "'needs': {'operator': 1}, 'capacity': 0");
    rig.chain({"first", "second"});
    rig.job("first.in", 0);
    rig.job("first.in", 0);
    QCOMPARE(rig.remarks(), "deadlock: jobs that hold /operator wait for /operator");
  }

  void aBatchGivesBackItsMembersPoolsAndAnImpatientJobMayNotKeepOne() {
    const auto run = [](const std::string& step, const std::string& parameters) {
      Rig rig;
      rig.add("bed", "Pool");
      rig.add("admit", "Seize", "'needs': {'bed': 1}");
      rig.add("step", step, parameters);
      rig.add("leave", "Release");
      rig.chain({"admit", "step", "leave"});
      rig.job("admit.in", 0);
      return rig.story("/bed.busy");
    };
    QCOMPARE(run("Batch", "'timeout': 3"), "0@0 1@0 0@3");
    QVERIFY(failureOf([&] { run("Station", "'servers': 0, 'patience': 1"); }).contains("nowhere by 'reneged'"));
  }

  void aRepairWaitsForItsPool() {
    Rig rig;
    rig.add("fitter", "Pool");
    rig.add("mills", "Pool", "'units': 2, 'uptime': 10, 'repair_time': 3, 'repair_needs': {'fitter': 1}");
    QCOMPARE(rig.story("/mills.broken", 20), "0@0 2@10 1@13 0@16");
  }

  void aChangeOfKindTakesASetUp() {
    Rig rig;
    rig.add("press", "Station", "'service': 1, 'setup': 5");
    for (const char* kind : {"'kind': 'a'", "'kind': 'a'", "'kind': 'b'"}) {
      rig.job("press.in", 0, kind);
    }
    QCOMPARE(rig.story("/press.out.id"), "1@6 2@7 3@13");
  }

  void breakdownsLeaveTheOtherDrawsAlone() {
    const auto workDone = [](const std::string& breakdowns) {
      Rig rig;
      rig.add("source", "Source", "'limit': 50, 'interval': {'expression': 'exponential(2)'}");
      rig.add("mill", "Station", "'service': {'distribution': 'exponential', 'mean': 1}" + breakdowns);
      rig.chain({"source", "mill"});
      const Observed seen = rig.run({"/mill.busy:integral", "/mill.out.wait:mean"}, 1000);
      return std::pair(seen["/mill.busy:integral"], seen["/mill.out.wait:mean"]);
    };
    const auto [work, wait] = workDone("");
    const auto [sameWork, longerWait] =
        workDone(", 'uptime': {'expression': 'exponential(5)'}, 'repair_time': {'expression': 'exponential(2)'}");
    QCOMPARE(sameWork, work);
    QCOMPARE_GT(longerWait, wait);
  }

  void needsThatCannotBeMetAreRefused_data() {
    QTest::addColumn<QString>("words");
    QTest::newRow("{'nurse': 1}") << "there are nurses";
    QTest::newRow("{'nurses': 3}") << "never has so many";
    QTest::newRow("{'nurses': 0.5}") << "whole number";
  }
  void needsThatCannotBeMetAreRefused() {
    QFETCH(QString, words);
    const QString failure = failureOf([] {
      Rig rig;
      rig.add("nurses", "Pool", "'units': 2");
      rig.add("desk", "Station", std::string("'needs': ") + QTest::currentDataTag());
      rig.run({});
    });
    QVERIFY2(failure.contains(words), qPrintable(failure));
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::StaffingTest)
#include "staffing_test.moc"
