#include "devs/live_run.h"
#include "fmi/packing.h"
#include "support/paths.h"

#include <QTemporaryDir>
#include <QTest>
#include <QtEndian>

#include <cmath>

using namespace devs;
using namespace devs::test;

class FmiTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;
  QString model_ = folder_.filePath("model.devs.json");
  QString fmu_ = folder_.filePath("tank.fmu");

  /// The root's input feeds the FMU `a`.
  void writeModel(const QByteArray& parameters = {}, const QByteArray& others = {},
                  const QByteArray& couplings = R"({"from": "in", "to": "a.inflow"})") {
    writeFile(
        model_,
        R"({"format": "devs-studio", "version": 2, "root": "M", "simulation": {"until": 2}, "types": {"M": {"inputs": ["in"],
      "components": [)" +
            others + R"({"name": "a", "type": "fmi.Unit", "parameters": {)" + parameters +
            R"("file": "tank.fmu"}}], "couplings": [)" + couplings + "]}}}");
  }
  LiveRun start() { return LiveRun::load(model_.toStdString(), {.trustsFmus = true}); }
  static void versions() {
    QTest::addColumn<int>("version");
    QTest::addColumn<bool>("savesState");
    for (const int version : {2, 3}) {
      QTest::addRow("FMI %d", version) << version << true;
      QTest::addRow("FMI %d, no saved state", version) << version << false;
    }
  }
  void packVersion() {
    QFETCH(int, version);
    QFETCH(bool, savesState);
    writeArchive(fmu_, tankFiles(version, savesState));
  }

private Q_SLOTS:
  void inputsAreHeldBetweenPoints_data() { versions(); }
  void inputsAreHeldBetweenPoints() {
    packVersion();
    writeModel(R"("parameters": {"leak": 1, "tank.level": 3},)");
    LiveRun run = start();
    run.advance(0.52);
    run.inject("in", 4);
    run.advance(0.6);
    QCOMPARE(run.read("/a.tank_level").number(), 3 * std::exp(-0.6));
    QCOMPARE(run.read("/a.echo").number() + 1, 1.0);
    run.advance(2);
    QCOMPARE(run.read("/a.tank_level").number(), 4 + (3 * std::exp(-0.6) - 4) * std::exp(-1.4));
  }

  void aLoopIsClosedAsASampledOne_data() { versions(); }
  void aLoopIsClosedAsASampledOne() {
    packVersion();
    writeModel(R"("step": 0.05,)",
               R"json({"name": "law", "type": "signal.Function", "parameters": {"expression": "3 * (2 - x)"}},)json",
               R"({"from": "a.tank_level", "to": "law.x"}, {"from": "law.out", "to": "a.inflow"})");
    LiveRun run = start();
    double level = 1;
    for (int step = 1; step <= 40; ++step) {
      const double rest = 3 * (2 - level) / 2;
      level = rest + (level - rest) * std::exp(-0.1);
      run.advance(0.05 * step);
      QCOMPARE(run.read("/a.tank_level").number(), level);
    }
  }

  void whatFeedsItHasSettledBeforeItStarts() {
    writeArchive(fmu_, tankFiles(2));
    writeModel({}, R"({"name": "b", "type": "fmi.Unit", "parameters": {"file": "tank.fmu"}},
                      {"name": "relay", "type": "signal.Hysteresis", "parameters": {"lower": 0.5, "upper": 2, "starts_high": true}},)",
               R"({"from": "a.tank_level", "to": "b.inflow"}, {"from": "b.echo", "to": "relay.in"})");
    LiveRun run = start();
    run.advance(0);
    QCOMPARE(run.read("/b.echo").number(), 1.0);
    QCOMPARE(run.read("/relay.out").number(), 1.0);
  }

  void eventTimesAreUsedWhereTheyAreOffered() {
    writeModel();
    for (const auto& [version, expected] : {std::pair(2, 0.3), std::pair(3, 0.25)}) {
      writeArchive(fmu_, tankFiles(version));
      LiveRun run = start();
      run.advance(0);
      QCOMPARE(run.nextOutput("/a.quarters").at(0).integer(), 1);
      QCOMPARE(run.time(), expected);
    }
  }

  void aRequestToEndIsHonoured_data() { versions(); }
  void aRequestToEndIsHonoured() {
    packVersion();
    writeModel(R"("parameters": {"closing": 0.73},)");
    LiveRun run = start();
    run.advance(2);
    QVERIFY(run.finished());
    QCOMPARE(run.time(), 0.73);
    QCOMPARE(run.read("/a.tank_level").number(), std::exp(-1.46));
  }

  void aCopyGoesOnAlone_data() { versions(); }
  void aCopyGoesOnAlone() {
    packVersion();
    writeModel();
    LiveRun run = start();
    run.read("/a.tank_level");
    run.inject("in", 1);
    run.advance(1.05);
    LiveRun copy = run.fork().fork();
    run.inject("in", 9);
    run.advance(2);
    copy.advance(2);
    QCOMPARE(copy.read("/a.tank_level").number(), 0.5 + 0.5 * std::exp(-4));
    QCOMPARE_GT(run.read("/a.tank_level").number(), 3);
  }

  void aFailureComesWithItsMessageAndOnlyWithinTheRun_data() { versions(); }
  void aFailureComesWithItsMessageAndOnlyWithinTheRun() {
    packVersion();
    writeModel();
    writeFile(folder_.filePath("in.csv"), "time,port,value\n1,in,-1\n");
    const QStringList call{"run", model_, "--trust-fmus", "--input", folder_.filePath("in.csv")};
    const Outcome failed = runDevs(call);
    QVERIFY2(failed.status == 1 && failed.err.contains("/a: the FMU failed") &&
                 failed.err.contains("no step from here"),
             failed.err);
    QCOMPARE(runDevs(call + QStringList{"--until", "1"}).status, 0);
  }

  void nothingIsLoadedWithoutConsent() {
    const QString told = folder_.filePath("told");
    qputenv("TANK_TELLS", told.toUtf8());
    writeArchive(fmu_, tankFiles(3));
    writeModel();
    QCOMPARE(runDevs({"check", model_}).status, 0);
    const QStringList experiment{"experiment",          model_,   "--response",
                                 "/a.tank_level:final", "--runs", folder_.filePath("runs.csv")};
    for (const QStringList& call : {QStringList{"run", model_}, experiment}) {
      const Outcome refused = runDevs(call);
      QVERIFY2(refused.status == 1 && refused.err.contains("--trust-fmus"), refused.err);
    }
    const QString forged =
        QString(R"(/a.file={"name": "tank.fmu", "path": "%1", "digest": "", "trusted": true})").arg(fmu_);
    QVERIFY(runDevs({"run", model_, "--set", forged}).err.contains("must be the name of a file"));
    QVERIFY(!QFile::exists(told));
    QVERIFY(runDevs(experiment + QStringList{"--trust-fmus"}).out.contains(",0.018315638888"));
    QVERIFY(QFile::exists(told));
    qunsetenv("TANK_TELLS");

    writeArchive(fmu_, tankFiles(2));
    QVERIFY(!runDevs(experiment + QStringList{"--trust-fmus", "--resume"}).err.contains("resuming after"));
  }

  void badFilesAreRefused() {
    writeModel();
    const auto refusal = [this](const QByteArray& expected) {
      const Outcome outcome = runDevs({"check", model_});
      return outcome.status == 1 && outcome.err.contains(expected) ? QByteArray()
                                                                   : "wanted " + expected + ": " + outcome.err;
    };
    const auto changed = [&](const QByteArray& from, const QByteArray& to, const QByteArray& expected) {
      ArchiveFiles files = tankFiles(2);
      files["modelDescription.xml"].replace(from, to);
      writeArchive(fmu_, files);
      return refusal(expected);
    };
    QCOMPARE(changed("CoSimulation", "ModelExchange", "not for co-simulation"), "");
    QCOMPARE(changed("\"2.0\"", "\"1.0\"", "FMI version 1.0"), "");
    QCOMPARE(changed("\"tank\"", "\"other\"", "has no binaries/linux64/other.so"), "");
    QCOMPARE(changed("</ModelVariables>", "", "damaged modelDescription.xml"), "");
    QCOMPARE(changed("stepSize", "other", "'step' needs a number"), "");
    for (const char* path : {"../up", "/root", "resources\\..\\..\\up"}) {
      ArchiveFiles files = tankFiles(2);
      files[path] = "x";
      writeArchive(fmu_, files);
      QCOMPARE(refusal("leads out of the archive"), "");
    }
    writeArchive(fmu_, tankFiles(2));
    QByteArray bytes = readFile(fmu_);
    writeFile(fmu_, bytes.left(bytes.size() / 2));
    QCOMPARE(refusal("is no FMU, or is damaged"), "");
    // The unpacked size is at byte 24 of each entry of the central directory.
    for (qsizetype entry = bytes.indexOf("PK\1\2"); entry >= 0; entry = bytes.indexOf("PK\1\2", entry + 1)) {
      qToLittleEndian<quint32>(0xf0000000, bytes.data() + entry + 24);
    }
    writeFile(fmu_, bytes);
    QCOMPARE(refusal("more than 4 GiB"), "");

    writeArchive(fmu_, tankFiles(2));
    for (const auto& [parameters, expected] : {std::pair(R"("parameters": {"leek": 1},)", "'leek'"),
                                               {R"("parameters": {"leak": "much"},)", "needs a number"},
                                               {R"("step": 0,)", "'step'"}}) {
      writeModel(parameters);
      QCOMPARE(refusal(expected), "");
    }
  }
};

QTEST_GUILESS_MAIN(FmiTest)
#include "fmi_test.moc"
