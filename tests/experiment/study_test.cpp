#include "experiment/pool.h"
#include "experiment/results.h"
#include "model/json.h"
#include "support/paths.h"

#include <QTest>

#include <cmath>

using namespace devs;
using namespace devs::experiment;

namespace {

Results resultsOfMmc(const Design& design) {
  static const auto library = std::make_shared<const Library>(Library::standard());
  static const auto mmc = std::make_shared<const model::Model>(
      model::readModel(test::readFile(test::sourcePath("resources/examples/mmc.devs.json")).toStdString()));
  Results results(design);
  runOnThreads(std::make_shared<const Study>(mmc, library, design), results.unfinishedRuns(), 2,
               [&](std::vector<experiment::Outcome> outcomes) {
                 for (experiment::Outcome& outcome : outcomes) {
                   results.add(std::move(outcome));
                 }
                 return true;
               });
  return results;
}

/// The mean number waiting in an M/M/c queue whose offered load is `load`.
double erlangLine(int servers, double load) {
  double blocking = 1;
  for (int count = 1; count <= servers; ++count) {
    blocking = load * blocking / (count + load * blocking);
  }
  const double utilisation = load / servers;
  return blocking / (1 - utilisation * (1 - blocking)) * utilisation / (1 - utilisation);
}

} // namespace

class StudyTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void readsSweeps_data() {
    QTest::addColumn<QString>("values");
    QTest::newRow("n=2,3,4") << "[2,3,4]";
    QTest::newRow(" n = 1, 4..6 ,9") << "[1,4,5,6,9]";
    QTest::newRow("n=-0.3..0.3:0.1") << "[-0.3,-0.2,-0.1,0,0.1,0.2,0.3]";
    QTest::newRow("n=10..1:-4") << "[10,6,2]";
    QTest::newRow("n=\"a,b\",\"08:30\"") << "[\"a,b\",\"08:30\"]";
    QTest::newRow("/.n=1") << "[1]";
    QTest::newRow("n=QSS1,true") << "[\"QSS1\",true]";
    QTest::newRow("n=[1,2],{\"a\":\",\",\"b\":2}") << "[[1,2],{\"a\":\",\",\"b\":2}]";
  }
  void readsSweeps() {
    QFETCH(QString, values);
    const Sweep sweep = readSweep(QTest::currentDataTag());
    QCOMPARE(sweep.name, "n");
    QCOMPARE(QString::fromStdString(toJson(Value::list(sweep.values))), values);
  }

  void refusesSweeps() {
    for (const char* text :
         {"n", "=1", "n=", "n=1,,2", "n=1:5", "n=1:2:9", "n=5..1", "n=1..5:0", "n=1..", "n=1...5", "n=1..1e9",
          "n=1e300..1e300", "n=[1,2", "n=a(,b", "n=\"a", "n=[1,,2]", "n=1,5,2,5", "n=0.5..0.9"}) {
      QVERIFY_THROWS_EXCEPTION(std::invalid_argument, readSweep(text));
    }
  }

  void aRangesWholeValuesAreIntegers() { QCOMPARE(readSweep("n=0.5..1:0.5").values[1].kind(), Value::Kind::Integer); }

  void anyValueCanBeSpeltForASweep() {
    for (const Value& value : {Value("a,b"), Value("08:30"), Value("12"), Value(""), Value("("), Value::list({1, 2})}) {
      QVERIFY(readSweep("n=" + formatSweptValue(value)).values == std::vector{value});
    }
    QCOMPARE(formatSweptValue("fifo"), "fifo");
  }

  void wavesReachEveryScenarioEarly() {
    const Design design{.sweeps = {readSweep("a=1,2")}, .replications = 6};
    std::vector<Run> runs = Results(design).unfinishedRuns();
    putInWaves(runs);
    QVERIFY(runs.at(4) == Run({1, 0}) && runs.at(8) == Run({0, 4}) && runs.size() == 12);
  }

  void onlyWholePairsMakeADifference() {
    Results results({.responses = {"/a.x:mean"}, .sweeps = {readSweep("a=1,2")}, .replications = 5});
    for (std::size_t replication = 0; replication < 5; ++replication) {
      results.add({0, replication, {10.0 * static_cast<double>(replication)}});
    }
    results.add({1, 0, {}, "failed"});
    results.add({1, 1, {11}});
    results.add({1, 2, {std::nan("")}});
    results.add({1, 4, {43}});
    QCOMPARE(results.difference(1, 0, 0).n, 2U);
    QCOMPARE(results.difference(1, 0, 0).mean, 2.0);
    QCOMPARE(results.warnings().at(0), "the means of /a.x:mean leave out 1 of 8 runs, which gave no number");
  }

  void aSweepThatChangesNothingIsNamed() {
    Results results(
        {.responses = {"/a.x:mean"}, .sweeps = {readSweep("a=1,2"), readSweep("b=1,2")}, .replications = 1});
    results.add({0, 0, {5}});
    results.add({1, 0, {6}});
    results.add({2, 0, {5}});
    QVERIFY(results.warnings().empty());
    results.add({3, 0, {6}});
    QCOMPARE(results.warnings().size(), 1U);
    QVERIFY(results.warnings().front().starts_with("'a' made no difference"));
  }

  void sweepsFormAGrid() {
    const Design design{.sweeps = {readSweep("a=1,2"), readSweep("b=5..7")}};
    QCOMPARE(design.scenarioCount(), 6U);
    QCOMPARE(design.label(1), "a=1, b=6");
    QCOMPARE(design.label(5), "a=2, b=7");
    QCOMPARE(design.findScenario({{"a", 2}}), 3U);
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, (void)design.findScenario({{"b", 8}}));
  }

  void intervalsComeFromStudentsT() {
    // The standard error is √0.5, and tables give t = 2.776445 for four degrees of freedom.
    const Estimate five = Estimate::of(std::array{1.0, 2.0, std::nan(""), 3.0, 4.0, 5.0});
    QCOMPARE(five.n, 5U);
    QCOMPARE(five.mean, 3.0);
    QCOMPARE_LT(std::abs(five.high - 3 - 2.776445 * std::sqrt(0.5)), 1e-6);
    QCOMPARE(five.low, 6 - five.high);
    QVERIFY(Estimate::of(std::array{0.1, 0.1, 0.1}).low == 0.1);
    QVERIFY(std::isnan(Estimate::of(std::array{7.0}).low));
  }

  void outcomesSurviveEncoding() {
    const experiment::Outcome outcome = decode(encode({3, 4, {0.1 + 0.2, -HUGE_VAL, std::nan("")}})).value();
    QVERIFY(outcome.point == 3 && outcome.replication == 4 && outcome.values[0] == 0.1 + 0.2);
    QVERIFY(outcome.values[1] == -HUGE_VAL && std::isnan(outcome.values[2]));
    QCOMPARE(decode(encode({0, 0, {}, "two\nlines"}))->error, "two\nlines");
    QVERIFY(!decode("3 4 0.5"));
    const experiment::Outcome partial = decode(encode({0, 0, {1, std::nan("")}, "one failed"})).value();
    QVERIFY(partial.failed() && partial.values.size() == 2 && partial.error == "one failed");
    const std::string remarked = encode({0, 0, {1}, "", {"two\nlines", "!"}});
    QVERIFY(remarked.find('\n') == std::string::npos);
    QCOMPARE(decode(remarked)->remarks, (std::vector<std::string>{"two\nlines", "!"}));
  }

  void aRemarkIsGivenOnceForAllRuns() {
    Results results({.responses = {"/a.x:mean"}, .sweeps = {readSweep("a=1,2")}, .replications = 2});
    results.add({1, 1, {0}, "", {"stuck"}});
    results.add({1, 0, {0}, "", {"stuck"}});
    results.add({0, 0, {0}});
    QCOMPARE(results.remarks(), std::vector<std::string>{"in 2 of 3 runs (first a=2, replication 0): stuck"});
  }

  void intervalsCoverErlangC() {
    constexpr int experiments = 200;
    Design design{
        .responses = {"/station.waiting:mean"},
        .setup = {.build = {.overrides = {{"servers", 2}, {"service_mean", 12}}, .until = 21000}, .warmup = 1000}};
    int covered = 0;
    for (int seed = 1; seed <= experiments; ++seed) {
      design.setup.seed = seed;
      const Estimate line = resultsOfMmc(design).estimate(0, 0);
      covered += line.low <= erlangLine(2, 1.2) && erlangLine(2, 1.2) <= line.high ? 1 : 0;
    }
    qInfo("%d of %d intervals cover the true value", covered, experiments);
    // A binomial count for 95% lies in this range 99 times in 100.
    QCOMPARE_GE(covered, 181);
    QCOMPARE_LE(covered, 197);
  }

  void pairingNarrowsTheIntervalOfADifference() {
    const Results results = resultsOfMmc({.responses = {"/station.waiting:mean"},
                                          .sweeps = {readSweep("service_mean=6,6.1")},
                                          .replications = 30,
                                          .setup = {.warmup = 1000}});
    const Estimate first = results.estimate(0, 0);
    const Estimate difference = results.difference(1, 0, 0);
    const double truth = erlangLine(1, 0.61) - erlangLine(1, 0.6);
    QCOMPARE_LT(std::abs(difference.mean - truth), difference.high - difference.low);
    QCOMPARE_LT(difference.high - difference.low, (first.high - first.low) / 5);
  }
};

QTEST_GUILESS_MAIN(StudyTest)
#include "study_test.moc"
