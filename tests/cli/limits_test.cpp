#include "support/paths.h"

#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

using namespace devs::test;

namespace {

/// "Main" holds 10 to the power `levels` relays. If `wired`, every output of a level feeds every input of it.
QString decades(int levels, bool wired) {
  QString types = R"("L0": {"inputs": ["in"], "outputs": ["out"], "script": ""})";
  for (int level = 1; level <= levels; ++level) {
    QStringList components;
    QStringList couplings;
    for (int index = 0; index < 10; ++index) {
      components << QString(R"({"name": "c%1", "type": "L%2"})").arg(index).arg(level - 1);
      couplings << QString(R"({"from": "in", "to": "c%1.in"}, {"from": "c%1.out", "to": "out"})").arg(index);
    }
    types += QString(R"(, "L%1": {"inputs": ["in"], "outputs": ["out"], "components": [%2], "couplings": [%3]})")
                 .arg(level)
                 .arg(components.join(','), wired ? couplings.join(',') : "");
  }
  return types + QString(R"(, "Main": {"components": [{"name": "all", "type": "L%1"}],
                                       "couplings": [{"from": "all.out", "to": "all.in"}]})")
                     .arg(levels);
}

QString scripted(const QString& internal) {
  return QString(R"("A": {"outputs": ["out"], "script": "function ta() return 1 end function internal(s) %1 end"},
                    "Main": {"components": [{"name": "a", "type": "A"}]})")
      .arg(internal);
}

constexpr auto batchOfBatches = R"("Main": {
  "components": [{"name": "jobs", "type": "queueing.Source"},
                 {"name": "batch", "type": "queueing.Batch", "parameters": {"size": 2}}],
  "couplings": [{"from": "jobs.out", "to": "batch.in"}, {"from": "batch.out", "to": "batch.in"}]})";

} // namespace

/// Past a limit comes a refusal that names it, well within 1 GiB of memory and 20 s of processor time.
class LimitsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void refusesUnderACap_data() {
    QTest::addColumn<QString>("types");
    QTest::addColumn<QByteArray>("words");
    const auto add = [](const char* words, const QString& types) {
      QTest::newRow(words) << types << QByteArray(words);
    };
    add("atomics", decades(12, false));
    add("routes", decades(5, true));
    add("nested", R"("Main": {"components": [], "parameters": {"p": )" + QString(100'000, '[') + "}}");
    add("256 deep", batchOfBatches);
    add("messages", scripted("while true do emit('out') end"));
    add("memory", scripted("local t = {} while true do t[#t + 1] = {} end"));
    add("second", scripted("while true do end"));
    add("itself", scripted("local t = {} t.t = t emit('out', t)"));
    add("function", scripted("emit('out', print)"));
  }
  void refusesUnderACap() {
    QFETCH(QString, types);
    QFETCH(QByteArray, words);
    const QTemporaryDir folder;
    writeFile(folder.filePath("m.json"), R"({"format": "devs-studio", "version": 1, "root": "Main",
      "simulation": {"until": 1e6, "max_messages": 100000}, "types": {)" +
                                             types.toUtf8() + "}}");
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    const QString caps = "true"; // Sanitizers reserve terabytes of addresses.
#else
    const QString caps = "ulimit -v 1048576 && ulimit -t 20";
#endif
    QProcess shell;
    shell.setWorkingDirectory(folder.path());
    shell.start("sh", {"-c", caps + R"( && exec "$0" run m.json --script-seconds 3 --script-memory 64)",
                       buildPath("bin/devs")});
    QVERIFY(shell.waitForFinished(-1));
    const QByteArray complaint = shell.readAllStandardError();
    QVERIFY2(shell.exitStatus() == QProcess::NormalExit && shell.exitCode() == 1, complaint);
    QVERIFY2(complaint.contains(words) && !complaint.contains("devs: out of memory"), complaint);
  }
};

QTEST_GUILESS_MAIN(LimitsTest)
#include "limits_test.moc"
