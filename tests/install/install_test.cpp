#include "support/paths.h"

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

using namespace devs::test;

/// Installs into an empty prefix, moves it, and then uses it from another folder as a user would.
class InstallTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;
  QString prefix_ = folder_.filePath("moved préfixe");
  QString example_ = prefix_ + "/share/devs-studio/examples/gpt.devs.json";

  Outcome start(const QString& program, const QStringList& arguments, const QString& pluginPath = {}) {
    QProcess process;
    auto environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
      environment.remove(name);
    }
    environment.insert("DEVS_PLUGIN_PATH", pluginPath);
    environment.insert("HOME", folder_.path());
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(folder_.path());
    process.start(program, arguments);
    const bool exited = process.waitForFinished(400'000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
  }

  Outcome runCounter(const QByteArray& input) {
    writeFile(folder_.filePath("in.csv"), input);
    return start(
        prefix_ + "/bin/devs",
        {"run", "counter.json", "--input", "in.csv", "--watch", "/counter.total", "--table", "-", "--every", "10"},
        folder_.filePath("consumer"));
  }

private Q_SLOTS:
  void initTestCase() {
    QCOMPARE(start(DEVS_CMAKE, {"--install", buildPath(""), "--prefix", folder_.filePath("first")}).status, 0);
    QVERIFY(QDir().rename(folder_.filePath("first"), prefix_));
    const Outcome configured =
        start(DEVS_CMAKE, {"-S", sourcePath("tests/install/consumer"), "-B", "consumer", "-G", "Ninja",
                           "-DCMAKE_PREFIX_PATH=" + prefix_, QString("-DCMAKE_CXX_FLAGS=") + DEVS_CXX_FLAGS});
    QVERIFY2(configured.status == 0, configured.err);
    const Outcome built = start(DEVS_CMAKE, {"--build", "consumer"});
    QVERIFY2(built.status == 0, built.out);
    writeFile(folder_.filePath("counter.json"), R"({"format": "devs-studio", "version": 1, "root": "Main",
      "simulation": {"until": 20}, "types": {"Main": {"inputs": ["in"],
        "components": [{"name": "counter", "type": "counting.Counter"}],
        "couplings": [{"from": "in", "to": "counter.in"}]}}})");
  }

  void runsAnExample() {
    const Outcome installed = start(prefix_ + "/bin/devs", {"run", example_, "--trace", "-"});
    QVERIFY2(installed.status == 0, installed.err);
    QCOMPARE(installed.out, runDevs({"run", example_, "--trace", "-"}).out);
  }

  void holdsWhatADesktopNeeds() {
    for (const char* file :
         {"applications/devs-studio.desktop", "icons/hicolor/scalable/apps/devs-studio.svg",
          "mime/packages/devs-studio.xml", "doc/devs-studio/docs/first-model.md", "devs-studio/schema"}) {
      QVERIFY2(QFile::exists(prefix_ + "/share/" + file), file);
    }
  }

  void loadsNeitherTheBuildTreeNorMpi() {
    for (const char* file : {"/bin/devs", "/bin/devs-studio", "/lib/devs-studio/plugins/queueing.so"}) {
      const QByteArray libraries = start("ldd", {prefix_ + file}).out;
      QVERIFY2(libraries.contains(prefix_.toUtf8()) && !libraries.contains(buildPath("").toUtf8()), libraries);
      QVERIFY2(!libraries.contains("libmpi"), libraries);
    }
  }

  void windowWorksWithNoDisplay() {
    const QString studio = prefix_ + "/bin/devs-studio";
    QVERIFY(start(studio, {"--help"}).out.contains("--export"));
    QCOMPARE(start(studio, {"--version"}).status, 0);
    const Outcome exported = start(studio, {example_, "--export", "diagram.svg"});
    QVERIFY2(exported.status == 0, exported.err);
    QVERIFY(readFile(folder_.filePath("diagram.svg")).contains("processor"));
  }

  void programEmbedsTheSimulator() {
    QCOMPARE(start(folder_.filePath("consumer/embedded"), {}).out, "0.1 /ticker\n0.2 /ticker\n0.3 /ticker\n");
  }

  void programStepsAModelFile() {
    const QString model = prefix_ + "/share/devs-studio/examples/mmc.devs.json";
    const Outcome live = start(folder_.filePath("consumer/live"), {model});
    QVERIFY2(live.out.startsWith("500,"), live.err);
    QVERIFY(runDevs({"run", model, "--seed=2", "--until=500", "--every=500", "--watch=/station.waiting", "--table=-"})
                .out.endsWith(live.out));
  }

  void pluginRunsAndAnotherVersionIsRefused() {
    const Outcome outcome = runCounter("time,port,value\n1,in,2\n4,in,3\n12,in,1\n");
    QCOMPARE(outcome.status, 0);
    QCOMPARE(outcome.out, "time,/counter.total\n0,\n10,5\n20,6\n");
    QVERIFY2(outcome.err.contains("from_the_future") && outcome.err.contains("version"), outcome.err);
  }

  void pluginsExceptionFailsTheRun() {
    const Outcome outcome = runCounter("time,port,value\n3,in,many\n");
    QCOMPARE(outcome.status, 1);
    QVERIFY2(outcome.err.contains("at time 3, round 1, in /counter: expected a whole number"), outcome.err);
  }
};

QTEST_GUILESS_MAIN(InstallTest)
#include "install_test.moc"
