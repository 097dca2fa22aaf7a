#include "model/runs.h"

#include <QDir>
#include <QTest>

using namespace devs;
using namespace devs::test;

namespace {

/// `Echo` should send each value on, one unit of time later.
model::Model echoWith(const QString& external, const QString& tests = {}) {
  return modelOf("`Main`: {`components`: []}, `Echo`: {`inputs`: [`in`], `outputs`: [`out`], `script`: `function "
                 "ta(s) return s.wait or inf end function internal(s) emit('out', s.value) s.wait = nil end "
                 "function external(s, e, bag) s.value, s.wait = bag:last('in'), 1 " +
                     external + " end`}",
                 ", `tests`: [" + tests + "]");
}

const QString echoTest = "{`name`: `=one`, `type`: `Echo`, `input`: [[1, `in`, 5]], `expect`: [[2, `out`, 5]]}";

} // namespace

class MarkingTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void theExamplesPassTheirTests() {
    QStringList arguments{"test"};
    for (const QFileInfo& file : QDir(sourcePath("resources/examples")).entryInfoList({"*.devs.json"})) {
      arguments << file.filePath();
    }
    const Outcome outcome = runDevs(arguments);
    QVERIFY2(outcome.status == 0 && outcome.out.count(",pass,") >= 16, outcome.out);
  }

  void theFirstDifferenceIsGiven_data() {
    QTest::addColumn<QString>("fault");
    QTest::addColumn<QString>("message");
    QTest::newRow("value") << "s.value = 6" << "at time 2, 'out' sent 6 in place of 5";
    QTest::newRow("text") << "s.value = '5'" << "in place of 5";
    QTest::newRow("early") << "s.wait = 0.5" << "at time 1.5, 'out' sent 5, and its next message was expected at 2";
    QTest::newRow("late") << "s.wait = 3" << "at time 2, 'out' sent nothing in place of 5";
    QTest::newRow("never") << "s.wait = nil" << "at time 2, 'out' sent nothing in place of 5";
    QTest::newRow("error") << "error('oops')" << "oops";
  }
  void theFirstDifferenceIsGiven() {
    QFETCH(QString, fault);
    QFETCH(QString, message);
    const Outcome outcome = runModel(echoWith(fault, echoTest), {}, "test");
    QCOMPARE(outcome.status, 1);
    QVERIFY2(outcome.out.contains(",'=one,fail,") && outcome.out.contains(message.toUtf8()), outcome.out);
  }

  void aToleranceAppliesToTimesAndNumbers() {
    model::Model model = echoWith("s.value, s.wait = 5.05, 0.95", echoTest);
    model.tests[0].tolerance = 0.1;
    QCOMPARE(runModel(model, {}, "test").status, 0);
    model.tests[0].tolerance = 0.01;
    QCOMPARE(runModel(model, {}, "test").status, 1);
  }

  void aMisspeltKeyOrAnExtraMessageFails() {
    for (const char* keys : {"`input`: [[1, `in`]], `expect`: []", "`inputs`: [[1, `in`]], `expect`: []"}) {
      QCOMPARE(runModel(echoWith("", QString("{`name`: `a`, `type`: `Echo`, %1}").arg(keys)), {}, "test").status, 1);
    }
  }

  void aSubmissionCannotChooseACoarserTick() {
    const QTemporaryDir folder;
    writeFile(folder.filePath("key"), model::writeModel(echoWith("", echoTest)).c_str());
    model::Model late = echoWith("s.wait = 1.2");
    late.simulation.resolution = 1;
    QVERIFY(runModel(late, {"--tests", folder.filePath("key")}, "test").out.contains(",fail,"));
  }

  void oneBadSubmissionDoesNotStopTheOthers() {
    const QTemporaryDir folder;
    const auto save = [&](const QString& name, const std::string& text) {
      writeFile(folder.filePath(name), QByteArray::fromStdString(text));
      return folder.filePath(name);
    };
    const QString endless = "string.rep('a', 3000):find('.-.-.-.-.-.-b')";
    const Outcome outcome =
        runDevs({"test", save("loops", model::writeModel(echoWith("while true do end"))), save("broken", "{"),
                 save("stuck", model::writeModel(echoWith(endless))), folder.filePath("absent"),
                 save("lacks", model::writeModel(modelOf("`Main`: {`components`: []}"))),
                 save("right", model::writeModel(echoWith(""))), "--tests",
                 save("reference", model::writeModel(echoWith("", echoTest))), "--seconds", "2", "--out",
                 folder.filePath("o")});
    QCOMPARE(outcome.status, 1);
    const QStringList rows = QString(readFile(folder.filePath("o"))).split('\n', Qt::SkipEmptyParts);
    QCOMPARE(rows.first(), "model,test,result,message");
    QCOMPARE(rows.filter(",fail,").size(), 5);
    QCOMPARE(rows.last(), folder.filePath("right") + ",'=one,pass,");
  }
};

QTEST_GUILESS_MAIN(MarkingTest)
#include "marking_test.moc"
