#include "support/paths.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

#include <csignal>
#include <filesystem>

using namespace devs::test;

namespace {

QString strained(const QString& name) { return sourcePath("tests/cases/strain/" + name + ".devs.json"); }

QString gpt() { return sourcePath("resources/examples/gpt.devs.json"); }

/// Runs `devs` after a shell's command, such as one that sets a limit.
Outcome runAfter(const QString& preparation, const QStringList& call) {
  QProcess shell;
  shell.start("sh", QStringList{"-c", preparation + R"( && exec "$0" "$@")", buildPath("bin/devs")} + call);
  shell.waitForFinished(-1);
  return {shell.exitCode(), shell.readAllStandardOutput(), shell.readAllStandardError()};
}

} // namespace

class StrainTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

private Q_SLOTS:
  void initTestCase() {
    QVERIFY(QDir::setCurrent(folder_.path()));
    qputenv("XDG_CACHE_HOME", folder_.filePath("cache").toUtf8());
  }

  void aFailedRunLeavesGoodFiles() {
    writeFile("results.csv", "good");
    writeFile("stats.json", "good");
    QCOMPARE(runDevs({"run", strained("fails-at-5"), "--results", "results.csv", "--stats", "stats.json"}).status, 1);
    QCOMPARE(readFile("results.csv"), "good");
    QCOMPARE(readFile("stats.json"), "good");
  }

  void aFullDiskLeavesGoodFilesAndIsNamed() {
    writeFile("full.csv", "good");
    const Outcome cut = runAfter("trap '' XFSZ && ulimit -f 0", {"run", gpt(), "--results", "full.csv"});
    QCOMPARE(cut.status, 1);
    QVERIFY2(cut.err.contains("full.csv") && cut.err.contains("File too large"), cut.err);
    QCOMPARE(readFile("full.csv"), "good");
    for (const char* option : {"--results", "--trace"}) {
      const Outcome outcome = runDevs({"run", gpt(), option, "/dev/full"});
      QVERIFY2(outcome.status == 1 && outcome.err.contains("No space left on device"), outcome.err);
    }
  }

  void otherFilesAndLinksSurviveAWrite() {
    writeFile("linked.csv", "old");
    writeFile("linked.csv.partial", "mine");
    std::filesystem::create_hard_link("linked.csv", "twin.csv");
    QCOMPARE(runDevs({"run", gpt(), "--results", "linked.csv"}).status, 0);
    QVERIFY(readFile("twin.csv").startsWith("model,measure,value"));
    QCOMPARE(readFile("linked.csv.partial"), "mine");
    QCOMPARE(runDevs({"run", gpt(), "--results", "linked.csv", "--trace", "linked.csv.partial"}).status, 2);
  }

  void anErrorInReadingIsNotTheEnd() {
    // Reading a process's memory from address 0 opens, and then fails.
    const Outcome outcome = runDevs({"run", gpt(), "--input", "/proc/self/mem"});
    QVERIFY2(outcome.status == 1 && outcome.err.contains("Input/output error"), outcome.err);
  }

  void finishedResultsOutlastAnInterruptedRepeat() {
    const QStringList call{"experiment", sourcePath("tests/experiment/dice.devs.json"), "--out", "means.csv", "--runs",
                           "runs.csv"};
    QCOMPARE(runDevs(call).status, 0);
    const QByteArray means = readFile("means.csv");
    const QByteArray runs = readFile("runs.csv");
    QProcess repeat;
    repeat.start(buildPath("bin/devs"), call + QStringList{"--replications", "1000000"});
    QTRY_VERIFY_WITH_TIMEOUT(QFileInfo("runs.csv.partial").size() > 100, 60'000);
    kill(static_cast<pid_t>(repeat.processId()), SIGINT);
    QVERIFY(repeat.waitForFinished(-1));
    QCOMPARE(repeat.exitCode(), 130);
    QCOMPARE(readFile("means.csv"), means);
    QCOMPARE(readFile("runs.csv"), runs);
    QVERIFY(repeat.readAllStandardError().contains("means.csv.partial"));
  }

  void growthFailsWithTheTimeAndTheBlock_data() {
    QTest::addColumn<QString>("cap");
    QTest::addColumn<QStringList>("call");
    QTest::newRow("own limit") << "true" << QStringList{"run", strained("growing-queue"), "--memory", "256"};
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    const QString cap = "ulimit -v 1048576";
    QTest::newRow("queue") << cap << QStringList{"run", strained("growing-queue")};
    QTest::newRow("loop") << cap << QStringList{"run", strained("doubling-loop")};
    QTest::newRow("experiment") << cap
                                << QStringList{
                                       "experiment", strained("growing-queue"), "--until",        "1e9", "--jobs", "2",
                                       "--response", "/desk.waiting:max",       "--replications", "2"};
#endif
  }
  void growthFailsWithTheTimeAndTheBlock() {
    QFETCH(QString, cap);
    QFETCH(QStringList, call);
    const Outcome outcome = runAfter(cap, call);
    QCOMPARE(outcome.status, 1);
    QVERIFY2(QString(outcome.err).contains(QRegularExpression(R"(time [\d.]+.*/\w+.*(memory|messages))")), outcome.err);
  }

  void aTableThatCannotBeMeantIsRefused() {
    const Outcome outcome =
        runDevs({"run", gpt(), "--watch", "/transducer.arrivals", "--every", "1e-9", "--table", "-"});
    QVERIFY2(outcome.status != 0 && outcome.err.contains("the limit is 100000000"), outcome.err);
  }

  void theTraceIsUtf8() {
    writeFile("bytes.json", R"json({"format": "devs-studio", "version": 1, "root": "Main", "types": {
      "A": {"script": "function init() return { cut = ('é'):sub(1, 1), list = { string.char(255) } } end"},
      "Main": {"components": [{"name": "a", "type": "A"}]}}})json");
    const Outcome outcome = runDevs({"run", "bytes.json", "--trace", "-"});
    QCOMPARE(QString::fromUtf8(outcome.out).toUtf8(), outcome.out);
    QCOMPARE(outcome.out.count("\ufffd"), 2);
  }

  void textAfterANulIsReported() {
    writeFile("nul.json", readFile(gpt()) + QByteArray(1, '\0') + "more");
    const Outcome outcome = runDevs({"check", "nul.json"});
    QVERIFY2(outcome.status == 1 && (outcome.err + outcome.out).contains("NUL"), outcome.err);
  }
};

QTEST_GUILESS_MAIN(StrainTest)
#include "strain_test.moc"
