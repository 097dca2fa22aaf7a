#include "model/runs.h"

#include <QDir>
#include <QTest>

namespace devs::test {
namespace {

const QString inMinutesFromMonday = ", `simulation`: {`unit`: `minute`, `start`: `2026-03-02 08:00`}";

model::Model sourceWith(const QString& parameters, const QString& rest = inMinutesFromMonday) {
  return modelOf(
      "`Main`: {`components`: [{`name`: `s`, `type`: `queueing.Source`, `parameters`: {" + parameters + "}}]}", rest);
}

/// Rows are parted by '|'.
model::Model replayOf(QString rows, const QString& format = {}) {
  return sourceWith("`table`: {`csv`: `" + rows.replace('|', "\\n") + "`" + format + "}");
}

QString arrivalsOf(const model::Model& model, const QString& field = "id", const QStringList& options = {}) {
  return tableOf(model, {"/s.out." + field}, options).mid(2).join(' ');
}

} // namespace

class ClockAndTablesTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void timesAreTypedWithUnits() {
    QCOMPARE(arrivalsOf(sourceWith("`first`: `Tue 08:00`, `interval`: `90 s`, `limit`: 2")), "1440,1 1441.5,2");
    QCOMPARE(
        arrivalsOf(sourceWith("`first`: `09:00`, `interval`: {`expression`: `id * 1.5 h`}"), "id", {"--until", "6 h"}),
        "60,1 150,2 330,3");
    QVERIFY(refusalOf(sourceWith("`interval`: `90 s`", "")).contains("unit"));
    QVERIFY(refusalOf(sourceWith("`interval`: `08:00`")).contains("needs a length"));
  }

  void minutesAddUpToHours() {
    const model::Model model = sourceWith("`interval`: `10 min`, `limit`: 7", ", `simulation`: {`unit`: `hour`}");
    QVERIFY(arrivalsOf(model).endsWith(" 1,7"));
  }

  void otherColumnsKeepTheirMeaning() {
    const model::Model model = replayOf("Arrival,Due date,Code,Wait|08:30,2026-03-09,007,4");
    QCOMPARE(arrivalsOf(model, "due_date"), "30,2026-03-09");
    QCOMPARE(arrivalsOf(model, "code"), "30,007");
    QCOMPARE(arrivalsOf(model, "logged_wait"), "30,4");
  }

  void aCalendarShowsClockTime() {
    QCOMPARE(Calendar("hour", "2024-02-28 23:00").format(25.5), "Fri 2024-03-01 00:30");
    QCOMPARE(Calendar("second", "").format(7 * 86400 + 61), "Mon 00:01:01, week 2");
  }

  void spellingsOfOneLogGiveTheSameJobs_data() {
    QTest::addColumn<QString>("rows");
    QTest::newRow("numbers") << "time,size|30,1.5|15870,2";
    QTest::newRow("ISO") << "Arrived,Size|2026-03-02 08:30,1.5|2026-03-13T08:30:00,2";
    QTest::newRow("German") << "Ankünfte||Zeit;SIZE|02.03.2026 08:30;1,5||13.03.2026 08:30;2";
    QTest::newRow("American") << "When\\tsize|3/2/26 8:30 AM\\t1.5|3/13/26 8:30 AM\\t2";
    QTest::newRow("named months, unsorted") << "size,when|2,13-Mar-2026 08:30|1.5,2 March 2026 8:30";
    QTest::newRow("date and time apart") << "Date,Time,size|2026-03-02,08:30,1.5|2026-03-13,08:30,2";
  }
  void spellingsOfOneLogGiveTheSameJobs() {
    QFETCH(QString, rows);
    QCOMPARE(arrivalsOf(replayOf(rows), "size"), "30,1.5 15870,2");
  }

  void anAmbiguousDateIsAskedAbout() {
    const QString rows = "when|03/04/2026 08:00";
    QVERIFY(refusalOf(replayOf(rows)).contains("ambiguous"));
    QCOMPARE(arrivalsOf(replayOf(rows, ", `dates`: `month-first`")), "2880,1");
    QCOMPARE(arrivalsOf(replayOf(rows, ", `dates`: `day-first`")), "46080,1");
  }

  void aBadRowIsNamed() {
    QVERIFY(refusalOf(replayOf("when|2026-03-02 09:00|soon")).contains("row 3"));
    QVERIFY(refusalOf(replayOf("when|2026-03-01 09:00")).contains("before the model's start"));
  }

  void aTableFileMustBeInTheModelsFolder() {
    const QTemporaryDir folder;
    QDir(folder.path()).mkpath("model/data");
    writeFile(folder.filePath("outside.csv"), "time\n1\n");
    writeFile(folder.filePath("model/data/log.csv"), "time\n1\n");
    QFile::link(folder.filePath("outside.csv"), folder.filePath("model/link.csv"));
    const auto run = [&](const QString& file) {
      const QString path = folder.filePath("model/m.devs.json");
      writeFile(path, QByteArray::fromStdString(model::writeModel(sourceWith("`table`: {`file`: `" + file + "`}"))));
      return runDevs({"run", path});
    };
    QCOMPARE(run("data/log.csv").status, 0);
    for (const QString& file : {QString("../outside.csv"), folder.filePath("outside.csv"), QString("link.csv")}) {
      QVERIFY(run(file).err.contains("only files in its own folder"));
    }
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::ClockAndTablesTest)
#include "clock_and_tables_test.moc"
