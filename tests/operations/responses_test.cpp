#include "model/runs.h"

#include <QTest>

namespace devs::test {
namespace {

/// Jobs come at 0, 10, 20 and 30 minutes, and take 30 each. They wait 0, 20, 40 and 60, and the last is not done by
/// 100.
model::Model clinic() {
  return modelOf("`Main`: {`parameters`: {`price`: 3}, `components`: ["
                 "{`name`: `door`, `type`: `queueing.Source`, `parameters`: {`table`: {`csv`: "
                 "[`time,kind`, `0,a`, `10,b`, `20,a`, `30,=b`]}}},"
                 "{`name`: `desk`, `type`: `queueing.Station`, `parameters`: {`service`: 30}},"
                 "{`name`: `exit`, `type`: `queueing.Sink`}],"
                 "`couplings`: [{`from`: `door.out`, `to`: `desk.in`}, {`from`: `desk.out`, `to`: `exit.in`}]}",
                 ", `simulation`: {`unit`: `minute`, `until`: 100}");
}

QStringList meansOf(const QStringList& responses, QStringList options = {}) {
  for (const QString& response : responses) {
    options << "--response" << response;
  }
  QStringList means = linesOf(clinic(), options << "--replications" << "1", "experiment").mid(1);
  return means.replaceInStrings(",1,", " ").replaceInStrings(",", "");
}

} // namespace

class ResponsesTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void eachKindOfResponse_data() {
    QTest::addColumn<QStringList>("means");
    QTest::newRow("x=/desk:mean wait") << QStringList{"x 20"};
    QTest::newRow("x=/desk.out.wait:max where kind == 'b'") << QStringList{"x 20"};
    QTest::newRow("x=/desk.out.wait:p100 by kind") << QStringList{"x[a] 40", "x[b] 20"};
    QTest::newRow("x=/desk.out:share where wait < 30 min among kind == 'a'") << QStringList{"x 0.5"};
    QTest::newRow("x=/desk.out:rate") << QStringList{"x 0.03"};
    QTest::newRow("x=/desk.out:rate where kind == 'a' by hour() in [1]") << QStringList{"x[1] 0.025"};
    QTest::newRow("x=/desk.out.wait:sum") << QStringList{"x 60"};
    QTest::newRow("x=/desk.waiting:share where value >= 2") << QStringList{"x 0.4"};
    QTest::newRow("x=/desk.waiting:mean by hour() in [0, 1]") << QStringList{"x[0] 1.5", "x[1] 0.75"};
  }
  void eachKindOfResponse() {
    QFETCH(QStringList, means);
    QCOMPARE(meansOf({QTest::currentDataTag()}), means);
  }

  void aFormulaReadsNamesAndParameters() {
    QCOMPARE(meansOf({"done=/desk.out:count", "income=price * done"}, {"--warmup", "45 min", "--set", "price=5"}),
             (QStringList{"done 2", "income 10"}));
    QVERIFY(runModel(clinic(), {"--response", "income=price * done"}, "experiment").err.contains("done"));
  }

  void theJobLogTellsLikeJobsApart() {
    const model::Model model = modelOf(
        "`Main`: {`components`: [{`name`: `a`, `type`: `queueing.Source`, `parameters`: {`limit`: 1}},"
        "{`name`: `b`, `type`: `queueing.Source`, `parameters`: {`limit`: 1}},"
        "{`name`: `s`, `type`: `queueing.Station`, `parameters`: {`discipline`: `lifo`, `preemption`: `resume`}},"
        "{`name`: `box`, `type`: `queueing.Batch`}], `couplings`: [{`from`: `a.out`, `to`: `s.in`},"
        "{`from`: `b.out`, `to`: `s.in`}, {`from`: `s.out`, `to`: `box.in`}]}");
    QCOMPARE(linesOf(model, {"--job-log", "-"}).mid(1),
             (QStringList{"/a,1,0,,0,1,2,2,0,2,2,/box.out,", "/b,1,0,,0,0,1,1,1,2,2,/box.out,",
                          "/box,1,0,2,,,,,,,2,/box.out,"}));
  }

  void theJobLogHasEveryJob() {
    QCOMPARE(linesOf(clinic(), {"--job-log", "-"}),
             (QStringList{"made by,id,created,kind,/desk arrived,/desk wait,/desk left,ended at,ended by,still in",
                          "/door,1,0,a,0,0,30,30,/exit.out,", "/door,2,10,b,10,20,60,60,/exit.out,",
                          "/door,3,20,a,20,40,90,90,/exit.out,", "/door,4,30,'=b,30,,,,,/desk"}));
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::ResponsesTest)
#include "responses_test.moc"
