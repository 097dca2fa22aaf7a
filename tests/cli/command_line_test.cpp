#include "support/paths.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

#include <csignal>

namespace {

using namespace devs::test;

constexpr const char* clockModel = R"json({"format": "devs-studio", "version": 1, "root": "Main",
  "simulation": {"until": 5},
  "types": {
    "Clock": {"outputs": ["tick"], "parameters": {"period": 1, "fails": -1, "stuck": -1}, "script": [
      "function init() return { n = 0 } end",
      "function ta(s, p) return p.period end",
      "function internal(s, p)",
      "  s.n, s.tick = s.n + 1, 'tock'",
      "  if s.n == p.fails then error('broken') end",
      "  if s.n == p.stuck then string.rep('a', 3000):find('.-.-.-.-b') end",
      "  s.draw, s.text = random.uniform(0, 1), tostring(s.n / 2) .. ('title'):upper()",
      "  emit('tick', s.n / 2)",
      "end"]},
    "Main": {"inputs": ["in"], "outputs": ["out"], "parameters": {"base": 0.75},
      "components": [{"name": "clock", "type": "Clock", "parameters": {"period": "=base * 2"}}],
      "couplings": [{"from": "clock.tick", "to": "out"}]}}})json";

constexpr const char* stationModel = R"json({"format": "devs-studio", "version": 1, "root": "Main",
  "simulation": {"until": 25},
  "types": {"Main": {"inputs": ["in"], "couplings": [{"from": "in", "to": "station.in"}],
    "components": [{"name": "station", "type": "queueing.Station", "parameters": {"service": 10}}]}}})json";

} // namespace

class CommandLineTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;
  QString model_ = folder_.filePath("modèle 時計.devs.json");

  Outcome run(const QStringList& options) { return runDevs(QStringList{"run", model_} + options); }
  QByteArray table(const QStringList& options) { return run(QStringList{"--table", "-"} + options).out; }

private Q_SLOTS:
  void loadsNoLibraryFromTheCurrentFolder() {
    const QTemporaryDir folder;
    for (const char* library : {"libstdc++.so.6", "libQt6Core.so.6", "libpugixml.so.1"}) {
      writeFile(folder.filePath(library), "no library");
    }
    QProcess devs;
    devs.setWorkingDirectory(folder.path());
    devs.start(buildPath("bin/devs"), {"list"});
    QVERIFY(devs.waitForFinished());
    QCOMPARE(devs.readAllStandardError(), "");
    QVERIFY(devs.readAllStandardOutput().contains("fmi."));
  }

  void initTestCase() { writeFile(model_, clockModel); }

  void wrongCallsExitWith2() {
    const QList<QStringList> calls{{},
                                   {"walk"},
                                   {"run"},
                                   {"list", "nothing"},
                                   {"run", model_, model_},
                                   {"run", model_, "--untl", "3"},
                                   {"run", model_, "--until", "2,5"},
                                   {"run", model_, "--seed", "1.5"},
                                   {"run", model_, "--set", "base"},
                                   {"run", model_, "--every", "1"},
                                   {"run", model_, "--trace", folder_.path() + "/./modèle 時計.devs.json"},
                                   {"run", model_, "--trace", folder_.filePath("a"), "--stats", folder_.filePath("a")}};
    for (const QStringList& call : calls) {
      const Outcome outcome = runDevs(call);
      QVERIFY2(outcome.status == 2 && !outcome.err.isEmpty(), qPrintable(call.join(' ')));
    }
    QCOMPARE(readFile(model_), clockModel);
  }

  void everyCommandHasHelpAndVersion() {
    const QStringList lines = QString(runDevs({"--help"}).out).split('\n').filter(QRegularExpression("^  \\w"));
    QVERIFY(lines.size() >= 3);
    for (const QString& line : lines) {
      const QString command = line.simplified().section(' ', 0, 0);
      QVERIFY(runDevs({command, "--help"}).out.startsWith("Usage: devs " + command.toUtf8()));
      QCOMPARE(runDevs({command, "--version"}).out, runDevs({"--version"}).out);
    }
  }

  void faultsExitWith1() {
    QCOMPARE(runDevs({"check", model_}).status, 0);
    const Outcome missing = runDevs({"check", folder_.filePath("absent.json")});
    QVERIFY(missing.status == 1 && missing.err.contains("absent.json"));
    const Outcome wrongSetting = run({"--set", "/clock.perod=2"});
    QVERIFY(wrongSetting.status == 1 && wrongSetting.err.contains("perod"));
    const Outcome tooLate = run({"--until", "1e12"});
    QVERIFY(tooLate.status == 1 && tooLate.err.contains("resolution"));
  }

  void countsTransitions() {
    const QJsonObject stats = QJsonDocument::fromJson(run({"--set", "base=0.5", "--stats", "-"}).out).object();
    QCOMPARE(stats.keys().join(' '), "atomics build_seconds confluent external internal simulate_seconds steps");
    QCOMPARE(stats["internal"].toInt(), 5);
    QCOMPARE(stats["steps"].toInt(), 5);
  }

  void writesWideTables() {
    QCOMPARE(table({"--watch", "/clock.n", "--every", "2", "--until", "6"}), "time,/clock.n\n0,0\n2,1\n4,2\n6,4\n");
    QCOMPARE(table({"--watch", "/clock.n", "--watch", "/.out", "--semicolons"}),
             "\ufefftime;/clock.n;/.out\n0;0;\n1,5;1;0,5\n3;2;1\n4,5;3;1,5\n");
  }

  void aPrefixChoosesTheVariableThatAPortHides() {
    QCOMPARE(table({"--watch", "/clock.tick", "--watch", "state:/clock.tick", "--until", "2"}),
             "time,/clock.tick,state:/clock.tick\n0,,\n1.5,0.5,tock\n");
  }

  void seedAndReplicationChooseTheDraws() {
    const QByteArray plain = table({"--watch", "/clock.draw"});
    QCOMPARE(table({"--watch", "/clock.draw", "--seed", "1", "--replication", "0"}), plain);
    QVERIFY(table({"--watch", "/clock.draw", "--seed", "2"}) != plain);
    QVERIFY(table({"--watch", "/clock.draw", "--replication", "1"}) != plain);
  }

  void summarisesBlocks() {
    writeFile(folder_.filePath("station.json"), stationModel);
    writeFile(folder_.filePath("in.csv"), "time,port,value\n1,in,{}\n2,in,{}\n3,in,{}\n");
    const QStringList call{"run", folder_.filePath("station.json"), "--input", folder_.filePath("in.csv")};
    const Outcome csv = runDevs(call + QStringList{"--results", "-", "--warmup", "5"});
    QVERIFY2(csv.out.contains("/station,mean line,1.1\n"), csv.out + csv.err);
    QVERIFY(runDevs(call + QStringList{"--summary"}).out.simplified().contains("utilisation 0.96"));
  }

  void keepsTheTraceUpToAFailure() {
    for (const char* fault : {"/clock.fails=3", "/clock.stuck=3"}) {
      const Outcome outcome = run({"--set", fault, "--script-seconds", "2", "--trace", "-"});
      QCOMPARE(outcome.status, 1);
      QVERIFY2(outcome.err.contains("/clock") && outcome.err.contains("4.5"), outcome.err);
      QCOMPARE(outcome.out, run({"--until", "3", "--trace", "-"}).out);
    }
  }

  void reportsFailedWrites() {
    for (const char* option : {"--trace", "--stats", "--results"}) {
      const Outcome outcome = run({option, "/dev/full"});
      QVERIFY(outcome.status == 1 && outcome.err.contains("/dev/full"));
    }
    QProcess shell;
    shell.start("bash", {"-o", "pipefail", "-c", R"("$0" run "$1" --until 1e9 --trace - | head -1)",
                         buildPath("bin/devs"), model_});
    QVERIFY(shell.waitForFinished(120'000));
    QCOMPARE(shell.exitCode(), 1);
    QVERIFY(shell.readAllStandardError().contains("standard output"));
  }

  void aBadOutputLeavesTheOthersAlone() {
    writeFile(folder_.filePath("kept.csv"), "kept");
    QCOMPARE(run({"--trace", folder_.filePath("kept.csv"), "--stats", folder_.filePath("no/such")}).status, 1);
    QCOMPARE(readFile(folder_.filePath("kept.csv")), "kept");
    QCOMPARE(run({"--trace", "-", "--stats", "-"}).status, 2);
  }

  void interruptLeavesAValidTrace() {
    QProcess process;
    process.start(buildPath("bin/devs"), {"run", model_, "--until", "1e9", "--trace", "-"});
    QVERIFY(process.waitForReadyRead(120'000));
    kill(static_cast<pid_t>(process.processId()), SIGINT);
    QVERIFY(process.waitForFinished(120'000));
    QCOMPARE(process.exitCode(), 130);
    const QByteArray trace = process.readAllStandardOutput();
    const QByteArray lastTime = trace.split('\n').rbegin()[1].split(',').first();
    QCOMPARE(trace, run({"--until", lastTime, "--trace", "-"}).out);
  }

  void localeChangesNothing() {
    const QByteArray expected = run({"--trace", "-", "--until", "4.5"}).out;
    QVERIFY(expected.contains("0.5TITLE"));
    qputenv("LOCPATH", buildPath("locales").toUtf8());
    for (const char* locale : {"de_DE.UTF-8", "tr_TR.UTF-8"}) {
      qputenv("LC_ALL", locale);
      QCOMPARE(run({"--trace", "-", "--until", "4.5"}).out, expected);
    }
    qunsetenv("LC_ALL");
    qunsetenv("LOCPATH");
  }

  void blockReferenceIsCurrent() {
    QVERIFY2(runDevs({"list", "--markdown"}).out == readFile(sourcePath("docs/blocks.md")),
             "run: devs list --markdown > docs/blocks.md");
    QVERIFY(runDevs({"list", "benchmark.Phold"}).out.contains("seed = 1 (integer from 0 up to 2147483647)"));
  }
};

QTEST_GUILESS_MAIN(CommandLineTest)
#include "command_line_test.moc"
