#include "editing/rename.h"
#include "editing/types.h"
#include "experiment/conduct.h"
#include "experiment/record.h"
#include "experiment/warmup.h"
#include "model/runs.h"

#include <QTest>

#include <random>

using namespace devs;
using namespace devs::experiment;
using namespace devs::test;

namespace {

/// Conducts a task on made-up runs: `values` gets the settings, and normal noise that all points of a replication share
/// and that is each run's own.
using Formula = std::function<std::vector<double>(const std::vector<double>& x, double shared, double own)>;
Results conductOn(const Design& design, unsigned seed, const Formula& values) {
  Results results(design);
  conduct(results, [&](const std::vector<Run>& runs) {
    for (const Run run : runs) {
      std::vector<double> settings;
      std::ranges::transform(design.settingsAt(run.point), std::back_inserter(settings),
                             [](const model::Parameter& each) { return each.value.number(); });
      Random shared(seed, run.replication);
      Random own(seed, run.replication, run.point + 1);
      results.add({run.point, run.replication,
                   values(settings, std::normal_distribution()(shared), std::normal_distribution()(own))});
    }
    return true;
  });
  return results;
}

Record completed(Task task, const model::Model& model) {
  Record record(task, std::make_shared<const model::Model>(model));
  complete(record, std::make_shared<const Library>(standardLibrary()), {}, 2, [](auto /*outcomes*/) { return true; });
  return record;
}

const QStringList cheapestStaffing{"--until",      "3000",
                                   "--vary",       "servers=1..4",
                                   "--response",   "line=/station.waiting:mean",
                                   "--minimize",   "9 * servers + line",
                                   "--subject-to", "line < 0.05"};

} // namespace

class OptimiserTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void theBestIsChosenAsOftenAsPromisedWhenAllOthersAreOneIndifferenceBehind() {
    const Design design =
        Design::of({.optimisation = {.factors = {"x=1..8"}, .minimise = "y", .indifference = 0.5, .replications = 5}},
                   Task::Optimise);
    int right = 0;
    int covered = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
      const Results results = conductOn(design, seed, [](const auto& x, double shared, double own) {
        return std::vector{(x[0] == 6 ? 0 : 0.5) + shared + own};
      });
      right += results.design().label(0) == "x=6" ? 1 : 0;
      const Estimate fresh = results.estimate(0, 0);
      covered += fresh.low <= 0 && 0 <= fresh.high ? 1 : 0;
    }
    QCOMPARE_GE(right, 190);
    QCOMPARE_GE(covered, 180);
  }

  void aRareEventIsNotTakenForNone() {
    const Design design = Design::of(
        {.optimisation = {.factors = {"x=1,2"}, .minimise = "y", .constraints = {"late <= 0.02"}}}, Task::Optimise);
    for (unsigned seed = 0; seed < 20; ++seed) {
      // Above 1.55, a chance of 6%.
      const Results results = conductOn(design, seed, [](const auto& x, double /*shared*/, double own) {
        return std::vector{x[0], x[0] == 1 && own > 1.55 ? 1.0 : 0.0, 0.02};
      });
      QCOMPARE(results.design().label(0), "x=2");
    }
  }

  void nothingIsPromisedIfAScenarioCouldNotBeJudged() {
    const Design design = Design::of({.optimisation = {.factors = {"x=1..3"}, .minimise = "y"}}, Task::Optimise);
    const Results results = conductOn(design, 1, [](const auto& x, double shared, double /*own*/) {
      return std::vector{x[0] == 1 ? NAN : x[0] + shared};
    });
    QVERIFY(results.conclusion->lines.at(1).find("nothing is guaranteed: x=1 could not be judged") !=
            std::string::npos);
  }

  void aSearchFollowsTheEdgeOfAConstraint() {
    // The least x + y with x y >= 4 is 4.
    const Design design = Design::of(
        {.optimisation = {.factors = {"x=0.5..9.0", "y=0.1..5.0"}, .minimise = "cost", .constraints = {"area >= 4"}}},
        Task::Optimise);
    const Results results = conductOn(design, 1, [](const auto& x, double shared, double /*own*/) {
      return std::vector{x[0] + x[1] + shared, x[0] * x[1] + shared / 10, 4.0};
    });
    const std::vector<model::Parameter> chosen = results.design().settings(0);
    QCOMPARE_GE(chosen[0].value.number() * chosen[1].value.number(), 3.96);
    QCOMPARE_LE(chosen[0].value.number() + chosen[1].value.number(), 4.06);
  }

  void replicationsStopOnceTheIntervalIsNarrow() {
    const auto noisy = [](const auto& /*x*/, double shared, double /*own*/) { return std::vector{10 + shared}; };
    const Results results = conductOn(Design::of({.responses = {"y"}, .precision = "1%"}), 1, noisy);
    const Estimate estimate = results.estimate(0, 0);
    QCOMPARE_LE(estimate.high - estimate.mean, estimate.mean / 100);
    QCOMPARE_LE(estimate.n, 500U); // Theory asks for 384.
    const Results cut =
        conductOn(Design::of({.responses = {"y"}, .precision = "y=0.01", .maxReplications = 50}), 1, noisy);
    QVERIFY(cut.estimate(0, 0).n == 50 && cut.conclusion->lines.at(0).starts_with("At the limit"));
  }

  void erlangsCheapestStaffingIsFoundWithTheSameBytesOnAnyCores() {
    // Erlang C gives lines of 0.152 for two servers, and 0.019 for three.
    const model::Model mmc = exampleNamed("mmc");
    const QStringList rows = linesOf(mmc, cheapestStaffing + QStringList{"--jobs", "1"}, "optimise");
    QVERIFY(rows.at(0) == "servers,response,n,mean,ci95_low,ci95_high" && rows.at(1).startsWith("3,line,30,"));
    QCOMPARE(linesOf(mmc, cheapestStaffing + QStringList{"--jobs", "3"}, "optimize"), rows);
    const QStringList plain{
        "--until", "3000", "--sweep", "servers=3", "--response", "line=/station.waiting:mean", "--replications", "30"};
    QCOMPARE(linesOf(mmc, plain, "experiment").at(1), rows.at(1));
  }

  void anOptimisationIsResumed() {
    const QTemporaryDir folder;
    const QStringList call = cheapestStaffing + QStringList{"--out", folder.filePath("o"), "--resume"};
    linesOf(exampleNamed("mmc"), call, "optimise");
    const QByteArray whole = readFile(folder.filePath("o"));
    const QByteArray ledger = readFile(folder.filePath("o.resume"));
    writeFile(folder.filePath("o.resume"), ledger.left(ledger.size() / 2));
    QVERIFY(runModel(exampleNamed("mmc"), call, "optimise").err.contains("resuming after"));
    QCOMPARE(readFile(folder.filePath("o")), whole);
  }

  void whatIsInfeasibleIsSaid() {
    const test::Outcome outcome =
        runModel(exampleNamed("mmc"), cheapestStaffing + QStringList{"--subject-to", "servers < 3"}, "optimise");
    QVERIFY2(outcome.status == 1 && outcome.err.contains("Nothing is feasible. The nearest was servers=2"),
             outcome.err);
    QCOMPARE(outcome.out.count('\n'), 1);
  }

  void namedScenariosCrossTheSweeps() {
    const model::Model model = modelOf("`Main`: {`parameters`: {`a`: 1, `b`: 2, `c`: 3}, `components`: []}");
    const QStringList call{"--response", "sum=a + b + c",   "--scenario",     "+base",
                           "--scenario", "big: a=10, b=20", "--replications", "1"};
    QCOMPARE(linesOf(model, call + QStringList{"--sweep", "c=0,100"}, "experiment").mid(1).join(' '),
             "'+base,0,sum,1,3,, '+base,100,sum,1,103,, big,0,sum,1,30,, big,100,sum,1,130,,");
    QCOMPARE(runModel(model, call + QStringList{"--sweep", "a=1,2"}, "experiment").status, 2);
  }

  void aCourseOverTimeIsExactAndItsWarmUpIsFound() {
    model::Model model = modelOf(
        "`Ramp`: {`script`: `function init() return {x = 0} end function ta(s) return s.x < 50 and 2 or inf end "
        "function internal(s) s.x = s.x + 1 end`}, `Main`: {`components`: [{`name`: `r`, `type`: `Ramp`}]}",
        ", `simulation`: {`until`: 2000}, `experiment`: {`over_time`: `/r.x`, `replications`: 2}");
    const Record record = completed(Task::FollowOverTime, model);
    QCOMPARE(record.results->estimate(0, 3).mean, 6.5); // From 12 to 16.
    QCOMPARE(record.results->conclusion->warmup, 100);
    model.simulation.until = 120;
    QVERIFY(!completed(Task::FollowOverTime, model).results->conclusion->warmup);
  }

  void keptResultsOutlastRenamingButNoRealChange() {
    model::Model model = exampleNamed("mmc");
    model.simulation.until = 500;
    model.experiment = {.responses = {"/station.waiting:mean"},
                        .sweeps = {"servers=1,2"},
                        .scenarios = {{"quick", {{"service_mean", 2}}}}};
    const Record made = completed(Task::Compare, model);
    Record record = readRecord(Task::Compare, writeRecord(made), "");
    QCOMPARE(record.results->estimate(1, 0).high, made.results->estimate(1, 0).high);

    renameComponent(model, model.root, typeNamed(model, model.root).findComponent("station")->id, "desk");
    renamePort(model, model.root, Side::Parameter, "servers", "clerks");
    renameType(model, std::string(model.root), "Bank");
    QVERIFY(record.follow(model) == Record::Standing::Current);
    QCOMPARE(record.results->design().responses.at(0), "/desk.waiting:mean");
    QCOMPARE(record.results->design().label(1), "scenario=quick, clerks=2");
    QCOMPARE(completed(Task::Compare, model).results->estimate(1, 0).mean, made.results->estimate(1, 0).mean);
    model.simulation.warmup = 5;
    QVERIFY(record.follow(model) == Record::Standing::OtherSetup);
    typeNamed(model, model.root).components.front().stream = "other";
    QVERIFY(record.follow(model) == Record::Standing::OtherModel);
    QVERIFY_THROWS_EXCEPTION(std::runtime_error,
                             readRecord(Task::Compare, writeRecord(made).substr(0, writeRecord(made).size() - 40), ""));
  }

  void aSourcesAttributesReadEachOther() {
    const model::Model model =
        modelOf("`Main`: {`components`: [{`name`: `s`, `type`: `queueing.Source`, `parameters`: {`limit`: 1, "
                "`attributes`: {`a`: {`expression`: `b + c`}, `b`: {`attribute`: `c`}, `c`: 4}}}]}");
    QCOMPARE(tableOf(model, {"/s.out.a"}).last(), "0,8");
  }
};

QTEST_GUILESS_MAIN(OptimiserTest)
#include "optimiser_test.moc"
