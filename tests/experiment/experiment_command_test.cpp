#include "support/paths.h"

#include <QFile>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <csignal>
#include <cstdlib>

using namespace devs::test;

namespace {

constexpr int patience = 120000;

QString dice() { return sourcePath("tests/experiment/dice.devs.json"); }

QStringList experimentCall(const QString& model, const QString& options) {
  return QStringList{"experiment", model} + options.split(' ', Qt::SkipEmptyParts);
}

Outcome runExperiment(const QString& options, const QString& model = dice()) {
  return runDevs(experimentCall(model, options));
}

QByteArrayList linesOf(const QByteArray& bytes) { return bytes.trimmed().split('\n'); }

/// Ranks on this machine, which talk through shared memory and the loopback interface alone.
[[maybe_unused]] Outcome runUnderMpi(const QString& launcher, const QStringList& call, int ranks = 3,
                                     const QString& program = buildPath("bin/devs")) {
  const QString options = "--oversubscribe --bind-to none --allow-run-as-root --mca plm_rsh_agent false "
                          "--mca pml ob1 --mca btl self,vader "
                          "--mca btl_vader_single_copy_mechanism none";
  QProcess process;
  auto environment = QProcessEnvironment::systemEnvironment();
  environment.insert("ASAN_OPTIONS", "detect_leaks=0"); // Open MPI does not free all that it takes.
  process.setProcessEnvironment(environment);
  process.start(launcher, options.split(' ') + QStringList{"-n", QString::number(ranks), program} + call);
  const bool finished = process.waitForFinished(patience);
  return {finished ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

} // namespace

class ExperimentCommandTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void initTestCase() {
    QVERIFY(QDir::setCurrent(folder_.path()));
    qputenv("XDG_CACHE_HOME", folder_.filePath("cache").toUtf8());
  }

  void runsTheSavedSetUp() {
    const Outcome outcome = runExperiment("");
    QCOMPARE(outcome.err, "");
    QCOMPARE(outcome.out, "sides,response,n,mean,ci95_low,ci95_high\n1,/die.roll.pips:max,4,1,1,1\n"
                          "2,/die.roll.pips:max,4,2,2,2\n3,/die.roll.pips:max,4,3,3,3\n");
    QCOMPARE(runExperiment("--set /.sides=2 --replications 1").out,
             "response,n,mean,ci95_low,ci95_high\n/die.roll.pips:max,1,2,,\n");
    QCOMPARE(runExperiment("--response /die.roll:count --warmup 90.5").out,
             "response,n,mean,ci95_low,ci95_high\n/die.roll:count,10,10,10,10\n");
  }

  void saysWhenTheSavedWarmUpIsNotUsed() {
    const QString mmc = sourcePath("resources/examples/mmc.devs.json");
    const QString options = "--response /station.waiting:mean --until 10";
    QVERIFY(runExperiment(options, mmc).err.contains("warm-up of 5000 is not used"));
    QCOMPARE(runExperiment(options + " --warmup 0", mmc).err, "");
  }

  void theModelsWarmUpHoldsUnlessAnotherIsGiven() {
    writeFile("warm.json", readFile(dice()).replace(R"("until": 100)", R"("warmup": 80.5, "until": 100)"));
    const auto count = [](const QString& options) {
      return linesOf(runExperiment("--response /die.roll:count " + options, "warm.json").out)
          .value(1)
          .split(',')
          .value(2);
    };
    QCOMPARE(count(""), "20");
    QCOMPARE(count("--warmup 0"), "100");
    QCOMPARE(runDevs({"run", "warm.json", "--until", "5"}).status, 0);
    QVERIFY(
        runDevs({"run", "warm.json", "--until", "5", "--summary"}).err.contains("the warm-up, 80.5, must be shorter"));
  }

  void anOddNameCanBeQuoted() {
    writeFile("odd.json", readFile(dice()).replace(R"("die")", R"("rho=high")").replace(R"("die.)", R"("rho=high.)"));
    const Outcome outcome = runExperiment(
        R"(--response /rho=high.roll.pips:max --sweep /"rho=high".sides=1,2 --replications 1)", "odd.json");
    QCOMPARE(linesOf(outcome.out).value(2), "2,/rho=high.roll.pips:max,1,2,,");
  }

  void sweepsAFieldOfADistribution() {
    const QString mmc = sourcePath("resources/examples/mmc.devs.json");
    const QString options = "--until 6000 --replications 2 --sweep ";
    const QByteArray byField = runExperiment(options + "/station.service.mean=4,5", mmc).out;
    QCOMPARE(linesOf(byField).size(), 5);
    QCOMPARE(linesOf(byField).mid(1), linesOf(runExperiment(options + "service_mean=4,5", mmc).out).mid(1));
    QVERIFY(runExperiment(options + "/station.service.maen=4", mmc).err.contains("has no field 'maen'"));
    QVERIFY(runExperiment(options + "servers.mean=4", mmc).err.contains("'servers' is 1, which has no field"));
    QVERIFY(
        runExperiment(options + "/station.service.mean=-4", mmc).err.contains("cannot set '/station.service.mean'"));
  }

  void aSettingGoesWithASweepUnlessOneHidesTheOther() {
    const auto run = [](const QString& options) {
      return runExperiment("--until 5100 --replications 1 " + options, sourcePath("resources/examples/mmc.devs.json"));
    };
    const QString sweep = "--sweep /station.service.mean=4,5 --set ";
    QCOMPARE(run(sweep + "service_mean=3").status, 2);
    QCOMPARE(run("--sweep service_mean=4,5 --set /station.service.mean=3").status, 2);
    QCOMPARE(run(sweep + "servers=2").err, "");
    QCOMPARE(run(sweep + "/station.service={\"distribution\":\"exponential\",\"mean\":1}").err, "");
  }

  void aRareFieldIsNoMisspelling() {
    const QByteArray rare = "local roll = {}; if now() > 100 then roll.late = 1; roll['n' .. 'th_' .. 2] = 1 end; "
                            "emit('roll', roll)";
    writeFile("rare.json", readFile(dice()).replace("emit('roll', { pips = pips })", rare));
    QCOMPARE(runExperiment("--response /die.roll.late:count --response /die.roll.th_2:count", "rare.json").status, 0);
    QCOMPARE(runExperiment("--response /die.roll.lat:count", "rare.json").status, 1);
  }

  void aNanFailsItsResponseAlone() {
    writeFile("nan.json", readFile(dice()).replace("{ pips = pips }", "{ pips = now() == 7 and 0/0 or pips }"));
    const QString options = "--response /die.roll.pips:mean --response /die.roll:count --replications 2 --runs -";
    const Outcome outcome = runExperiment(options, "nan.json");
    QCOMPARE(outcome.status, 1);
    QCOMPARE(linesOf(outcome.out).value(1), "0,,100,/die.roll.pips:mean has failed: a value at time 7 is nan");
    QCOMPARE(runExperiment(options + " --warmup 8", "nan.json").status, 0);
  }

  void remarksComeOnce() {
    writeFile("extra.csv", "time,port,value,priority,note\n1,in,1,5,\n");
    const Outcome outcome =
        runExperiment("--response /station.present:max --input extra.csv --sweep /station.servers=1,2",
                      sourcePath("tests/experiment/line.devs.json"));
    QCOMPARE(outcome.status, 0);
    QCOMPARE(linesOf(outcome.err).size(), 1);
    QVERIFY2(outcome.err.startsWith("extra.csv: warning: nothing reads the column 'priority'."), outcome.err);
  }

  void resumesWhatRelease1Began() {
    writeFile("first.csv.resume", readFile(sourcePath("tests/fixtures/resume/first.csv.resume")));
    const QString model = sourcePath("tests/fixtures/resume/dice.json");
    const Outcome outcome = runExperiment("--set /die.fails_on=-1 --out first.csv --replications 5 --resume", model);
    QCOMPARE(outcome.err, "resuming after 12 finished runs\n");
    QCOMPARE(readFile("first.csv"), runExperiment("--set /die.fails_on=-1 --replications 5", model).out);
  }

  void resumeTellsIntegersFromRealsInAList() {
    const QString options = "--replications 1 --out lists.csv --resume --set /die.fails_on=";
    QCOMPARE(runExperiment(options + "[1]").status, 0);
    QVERIFY(runExperiment(options + "[1.0]").err.contains("have changed"));
    // A list that does not tell them apart yet is taken on trust, once.
    QByteArrayList lines = readFile("lists.csv.resume").split('\n');
    lines.removeIf([](const QByteArray& line) { return line.startsWith("values") || line.startsWith("plugins"); });
    writeFile("lists.csv.resume", lines.join('\n'));
    QCOMPARE(runExperiment(options + "[1]").err, "resuming after 3 finished runs\n");
    QCOMPARE(runExperiment(options + "[1]").err, "resuming after 3 finished runs\n");
    QCOMPARE(runExperiment(options + "[1.0]").status, 1);
  }

  void resumeNoticesAChangeInAPluginThatTheModelUses() {
    const QString plugins = "lib/devs-studio/plugins/";
    QVERIFY(QDir().mkpath(plugins) && QFile::copy(buildPath("lib/libdevs_kernel.so.5"), "lib/libdevs_kernel.so.5"));
    const auto install = [&](const QString& name, const QByteArray& tail) {
      writeFile(plugins + name, readFile(buildPath(plugins + name)) + tail);
    };
    const auto resume = [] {
      QProcess process;
      QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
      environment.insert("LD_LIBRARY_PATH", QDir("lib").absolutePath());
      process.setProcessEnvironment(environment);
      process.start(buildPath("bin/devs"),
                    experimentCall(sourcePath("tests/experiment/line.devs.json"),
                                   "--response /station.waiting:max --until 1 --out built.csv --resume"));
      process.waitForFinished(patience);
      return process.readAllStandardError();
    };
    install("queueing.so", "");
    resume();
    install("signal.so", "");
    QCOMPARE(resume(), "resuming after 10 finished runs\n");
    install("queueing.so", "rebuilt");
    QVERIFY(resume().contains("a plugin has been rebuilt"));
  }

  void checkWarnsOfAFaultySetUp() {
    QCOMPARE(runDevs({"check", dice()}).err, "");
    writeFile("faulty.json", readFile(dice()).replace("/die.roll", "/dye.roll"));
    const Outcome outcome = runDevs({"check", "faulty.json"});
    QCOMPARE(outcome.status, 0);
    QVERIFY2(outcome.err.contains("experiment: warning: '/dye.roll.pips'"), outcome.err);
  }

  void drawsProgressOnATerminal() {
    QFile terminal("/dev/ptmx");
    QVERIFY(terminal.open(QIODevice::ReadWrite | QIODevice::Unbuffered) && unlockpt(terminal.handle()) == 0);
    QProcess process;
    process.setStandardErrorFile(ptsname(terminal.handle()));
    process.start(buildPath("bin/devs"), experimentCall(dice(), ""));
    QVERIFY(process.waitForFinished(patience));
    const QByteArray drawn = terminal.read(200);
    QVERIFY2(drawn.startsWith("\r[") && drawn.contains("/12"), drawn);
  }

  void warmUpDiscardsObservationsNotState() {
    writeFile("arrivals.csv", "time,port,value\n1,in,1\n2,in,2\n3,in,3\n");
    const Outcome outcome = runExperiment("--response /station.waiting:mean --input arrivals.csv --warmup 5 --until 25",
                                          sourcePath("tests/experiment/line.devs.json"));
    QCOMPARE(linesOf(outcome.out).last(), "/station.waiting:mean,10,1.1,1.1,1.1");
  }

  void aLevelIsWeightedByTimeAndASweptNameKeepsApartFromTheColumns() {
    writeFile("pulse.json", R"({"format": "devs-studio", "version": 1, "root": "Top", "types": {"Top": {
      "parameters": {"mean": 0.5},
      "components": [{"name": "p", "type": "signal.Pulse", "parameters": {"width": "=mean", "period": 1}}]}}})");
    QCOMPARE(runExperiment("--response /p.out:mean --sweep mean=0.25 --until 100 --replications 1", "pulse.json").out,
             "/.mean,response,n,mean,ci95_low,ci95_high\n0.25,/p.out:mean,1,0.25,,\n");
    QVERIFY(runExperiment("--response /p.out:p50 --until 100", "pulse.json").err.contains("no percentiles"));
  }

  void writesPairedDifferences() {
    QCOMPARE(runExperiment("--differences - --baseline sides=2").out,
             "sides,baseline sides,response,n,mean,ci95_low,ci95_high\n"
             "1,2,/die.roll.pips:max,4,-1,-1,-1\n3,2,/die.roll.pips:max,4,1,1,1\n");
  }

  void anyNumberOfJobsGivesTheSameBytes() {
    const QString options =
        "--response /die.total:mean --response /die.roll.pips:p30 --sweep sides=2..9 --runs runs.csv --jobs ";
    const Outcome one = runExperiment(options + "1");
    const QByteArray runs = readFile("runs.csv");
    QCOMPARE(linesOf(runs).size(), 81);
    QCOMPARE(runExperiment(options + "7").out, one.out);
    QCOMPARE(readFile("runs.csv"), runs);
  }

  void devsRunReproducesOneRun() {
    const QByteArrayList runs =
        linesOf(runExperiment("--response /die.total:final --sweep sides=50 --seed 9 --runs -").out);
    QCOMPARE(runs[0], "sides,replication,/die.total:final,error");
    const Outcome one = runDevs({"run", dice(), "--set", "sides=50", "--seed", "9", "--replication", "7", "--watch",
                                 "/die.total", "--table", "-"});
    QCOMPARE("50,7," + linesOf(one.out).last().split(',').last() + ",", runs[8]);
    QVERIFY(runs[8].split(',')[2] != runs[7].split(',')[2]);
  }

  void aFailedRunLeavesTheRest() {
    const Outcome outcome =
        runExperiment("--response /die.total:final --sweep /die.fails_on=0,1 --replications 30 --runs runs.csv");
    QCOMPARE(outcome.status, 1);
    const auto failed = readFile("runs.csv").count("bad roll");
    QVERIFY(failed > 0 && failed < 30);
    QVERIFY(linesOf(outcome.out)[1].startsWith("0,/die.total:final,30,"));
    QVERIFY(linesOf(outcome.out)[2].startsWith("1,/die.total:final," + QByteArray::number(30 - failed) + ","));
    QVERIFY2(outcome.err.contains("/die.fails_on=1, replication"), outcome.err);
  }

  void aRefusedScenarioLeavesTheRest() {
    const Outcome outcome = runExperiment("--response /station.waiting:max --sweep /station.service=-1,1,-2 --until 5",
                                          sourcePath("tests/experiment/line.devs.json"));
    QCOMPARE(outcome.status, 1);
    QVERIFY2(outcome.err.contains("/station.service=-1, replications 0 to 9"), outcome.err);
    QCOMPARE(linesOf(outcome.out).value(2), "1,/station.waiting:max,10,0,0,0");
  }

  void aStuckRunLeavesTheRest() {
    const Outcome outcome =
        runExperiment("--sweep /die.hangs=true,false --replications 1 --jobs 1 --script-seconds 0.5");
    QCOMPARE(outcome.status, 1);
    QVERIFY2(outcome.err.contains("/die.hangs=true, replication 0"), outcome.err);
    QCOMPARE(linesOf(outcome.out).last(), "false,/die.roll.pips:max,1,6,,");
  }

  void rejections_data() {
    QTest::addColumn<int>("status");
    QTest::addColumn<QString>("message");
    QTest::newRow("--response /die.total") << 2 << "names no statistic";
    QTest::newRow("--response /die.total:median") << 2 << "'median'";
    QTest::newRow("--response /dice.total:mean") << 1 << "/dice";
    QTest::newRow("--response /die.totl:mean") << 1 << "no variable 'totl'; did you mean 'total'?";
    QTest::newRow("--response /die.pips:mean") << 0 << "no run gave a number for /die.pips:mean";
    QTest::newRow("--response /die.roll.score:mean") << 1 << "no field 'score'; it has pips";
    QTest::newRow("--response /die.total.size:mean") << 1 << "no field 'size'";
    QTest::newRow("--sweep /die.sides=1,2 --set sides=3") << 2 << "overridden by the sweep of '/die.sides'";
    QTest::newRow("--sweep /die.sides=1,2 --set /die/.sides=3") << 2 << "'/die.sides' is swept";
    QTest::newRow("--set /die.sides=3") << 2 << "overridden by the setting of '/die.sides'";
    QTest::newRow("--sweep sides=1,2 --sweep /die.sides=3,4") << 2 << "the sweep of 'sides' would have no effect";
    QTest::newRow("--sweep side=1,2") << 1 << "side";
    QTest::newRow("--sweep sides=1:5") << 2 << "FROM..TO";
    QTest::newRow("--sweep sides=1,2 --set sides=3") << 2 << "cannot be set";
    QTest::newRow("--sweep sides=1,2 --sweep /.sides=3") << 2 << "swept again";
    QTest::newRow("--response /die.total:max --response /die.total:max") << 2 << "named twice";
    QTest::newRow("--response /die.roll.pip:count") << 1 << "no field 'pip'; did you mean 'pips'?";
    QTest::newRow("--response /die.roll.total:count") << 0 << "no message had the field";
    QTest::newRow("--replications 0") << 2 << "at least one";
    QTest::newRow("--replications 4000000") << 2 << "12000000 runs";
    QTest::newRow("--jobs 0") << 2 << "--jobs";
    QTest::newRow("--warmup 100") << 1 << "shorter than the run";
    QTest::newRow("--out a.csv --runs a.csv") << 2 << "would overwrite";
    QTest::newRow("--out missing/a.csv") << 1 << "missing/a.csv: cannot be written";
    QTest::newRow("--differences - --baseline sides=9") << 2 << "no scenario has sides=9";
  }
  void rejections() {
    QFETCH(int, status);
    QFETCH(QString, message);
    const Outcome outcome = runExperiment(QTest::currentDataTag());
    QVERIFY2(outcome.err.contains(message.toUtf8()), outcome.err);
    QCOMPARE(outcome.status, status);
  }

  void resumesAfterASignal_data() {
    QTest::addColumn<int>("signal");
    QTest::newRow("interrupt") << SIGINT;
    QTest::newRow("kill") << SIGKILL;
  }
  void resumesAfterASignal() {
    QFETCH(int, signal);
    const QString options = "--response /die.total:mean --until 20000 --runs stopped.csv --replications ";
    writeFile("stopped.csv", "");
    QProcess process;
    process.start(buildPath("bin/devs"), experimentCall(dice(), options + "100000"));
    QTRY_VERIFY_WITH_TIMEOUT(linesOf(readFile("stopped.csv")).size() > 3, patience);
    kill(static_cast<pid_t>(process.processId()), signal);
    QVERIFY(process.waitForFinished(patience));
    QCOMPARE(process.exitCode(), signal == SIGINT ? 130 : SIGKILL);
    const auto kept = linesOf(readFile("stopped.csv")).size() - 1;

    const QString count = QString::number(kept + 20);
    const Outcome resumed = runExperiment(options + count + " --resume");
    const QByteArray runs = readFile("stopped.csv");
    QCOMPARE_GE(resumed.err.split(' ').value(2).toInt(), kept);
    QCOMPARE(resumed.out, runExperiment(options + count).out);
    QCOMPARE(runs, readFile("stopped.csv"));
  }

  void aForgottenResumeLosesNothing() {
    const QString options = "--response /die.total:mean --until 20000 --out means.csv --replications ";
    writeFile("means.csv", "earlier results");
    writeFile("means.csv.resume", "");
    QProcess process;
    process.start(buildPath("bin/devs"), experimentCall(dice(), options + "100000"));
    QTRY_VERIFY_WITH_TIMEOUT(linesOf(readFile("means.csv.resume")).size() > 7, patience);
    process.kill();
    QVERIFY(process.waitForFinished(patience));
    QCOMPARE(readFile("means.csv"), "earlier results");

    const QByteArray ledger = readFile("means.csv.resume");
    QVERIFY(runExperiment(options + "1").err.contains("means.csv.resume.old"));
    QCOMPARE(runExperiment(options + "1").err, "");
    QCOMPARE(readFile("means.csv.resume.old"), ledger);
    QCOMPARE(runExperiment(options + "2 --resume").err, "resuming after 1 finished runs\n");
    QCOMPARE(runExperiment(options + "3 --resume").err, "resuming after 2 finished runs\n");
  }

  void resumeTrustsWholeLinesOfTheSameExperiment() {
    const QString options = "--response /die.roll:count --replications 2 --runs kept.csv --resume";
    writeFile("copy.devs.json", readFile(dice()));
    QCOMPARE(runExperiment(options + " --jobs 1", "copy.devs.json").status, 0);
    // A forged first run shows that it is not made again, and the second is cut short.
    const QByteArray ledger = readFile("kept.csv.resume").replace("0 0 100 ", "0 0 42 ");
    writeFile("kept.csv.resume", ledger.left(ledger.indexOf("0 1 100 ") + 6));
    writeFile(
        "copy.devs.json",
        readFile(dice()).replace("Rolls once", "Is rolled once").replace("\"name\"", "\"position\": [9, 9], \"name\""));
    QCOMPARE(runExperiment(options, "copy.devs.json").status, 0);
    const QByteArray runs = "replication,/die.roll:count,error\n0,42,\n1,100,\n";
    QCOMPARE(readFile("kept.csv"), runs);

    QVERIFY(runExperiment(options + " --seed 2", "copy.devs.json").err.contains("have changed"));
    writeFile("copy.devs.json", readFile(dice()).replace("return 1", "return 2"));
    const Outcome rejected = runExperiment(options, "copy.devs.json");
    QCOMPARE(rejected.status, 1);
    QVERIFY2(rejected.err.contains("the model has changed"), rejected.err);
    QCOMPARE(readFile("kept.csv"), runs);
    QCOMPARE(readFile("kept.csv.resume"), ledger);
  }

  void ranksGiveTheSameBytes() {
#ifdef DEVS_MPIEXEC
    const QString options =
        "--response /die.total:mean --sweep /die.fails_on=0,1 --until 5000 --replications 60 --runs runs.csv";
    const Outcome alone = runExperiment(options);
    const QByteArray runs = readFile("runs.csv");
    QVERIFY(QFile::remove("runs.csv"));
    const Outcome shared = runUnderMpi(DEVS_MPIEXEC, experimentCall(dice(), options));
    QVERIFY2(shared.err.contains(alone.err), shared.err);
    QCOMPARE(shared.status, 1);
    QCOMPARE(shared.out, alone.out);
    QCOMPARE(readFile("runs.csv"), runs);

    const Outcome threaded = runUnderMpi(DEVS_MPIEXEC, experimentCall(dice(), "--jobs 2"));
    QCOMPARE(threaded.status, 0);
    QCOMPARE(threaded.out, runExperiment("").out);
    QCOMPARE(runUnderMpi(DEVS_MPIEXEC, experimentCall("absent.devs.json", "")).err.count("cannot be read"), 1);
#else
    QSKIP("built without MPI");
#endif
  }

  void tasksCanRunAloneAndJoinOnlyOnce() {
#ifdef DEVS_MPIEXEC
    const QByteArray table = runExperiment("").out;
    const Outcome apart = runUnderMpi(DEVS_MPIEXEC, experimentCall(dice(), "--no-mpi"), 2);
    QCOMPARE(apart.out, table + table);
    const QStringList twice{"-c", R"("$0" experiment "$1" && "$0" experiment "$1")", buildPath("bin/devs"), dice()};
    const Outcome second = runUnderMpi(DEVS_MPIEXEC, twice, 2, "sh");
    QVERIFY2(second.status == 1 && second.err.contains("MPI allows only once"), second.err);
#else
    QSKIP("built without MPI");
#endif
  }

  void runsGoToTheRanksThatAreFree() {
#ifdef DEVS_MPIEXEC
    if (runUnderMpi(DEVS_MPIEXEC, {":", "-n", "1", "true"}, 1, "true").status != 0) {
      QSKIP("this launcher cannot start two different commands, as that of Debian 13 cannot");
    }
    // Each run is stuck until its rank's own time limit, which its error quotes.
    const auto call = [](const QString& options) {
      return experimentCall(dice(), "--sweep /die.hangs=true --replications 3 --runs - " + options);
    };
    const QStringList otherRank{":", "-n", "1", buildPath("bin/devs")};
    const Outcome shared =
        runUnderMpi(DEVS_MPIEXEC, call("--script-seconds 6") + otherRank + call("--script-seconds 0.25"), 1);
    QVERIFY2(linesOf(shared.out).value(1).contains("6 seconds"), shared.out + shared.err);
    QCOMPARE(shared.out.count("0.25 seconds"), 2);

    const QString endless = "--until 1e9 --replications 1 --seed ";
    const Outcome mixed = runUnderMpi(
        DEVS_MPIEXEC, experimentCall(dice(), endless + "1") + otherRank + experimentCall(dice(), endless + "2"), 1);
    QVERIFY2(
        mixed.err.contains("rank 1: its model, input, options, plugins or version of devs are not those of rank 0"),
        mixed.err);
#else
    QSKIP("built without MPI");
#endif
  }

private:
  QTemporaryDir folder_;
};

QTEST_GUILESS_MAIN(ExperimentCommandTest)
#include "experiment_command_test.moc"
