#include "trace/measured_data.h"

#include <QTest>

namespace {

QString measuredFrom(const QByteArray& bytes) {
  QStringList words;
  try {
    for (const devs::model::Measured& series : devs::trace::readMeasured(bytes.toStdString())) {
      words << QString::fromStdString(series.name);
      for (const devs::model::Point& point : series.points) {
        words << QString("%1:%2").arg(point.x).arg(point.y);
      }
    }
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return words.join(' ');
}

} // namespace

class MeasuredDataTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void readsAFileAsProgramsSaveIt_data() {
    QTest::addColumn<QByteArray>("bytes");
    const auto row = [](const char* name, const char* bytes) { QTest::newRow(name) << QByteArray(bytes); };
    row("clean", "time,y,u\n0,1.5,2\n0.5,,3\n");
    row("German", "\xef\xbb\xbfZeit;y;u\r\n0;1,5;2\r\n0,5;;3\r\n;;\r\n");
    row("tabs, time last", "y\tu\tTime [s]\n1.5\t2\t0\n\nNA\t3\t0.5\n");
    row("pandas", ",t,y,u,remark\n0,0,1.5,2,fine\n1,0.5,NaN,3,lost\n");
    row("a title", "Motor 3\n\ntime,y,u\n0,1.5,2\n0.5,,3\n");
  }
  void readsAFileAsProgramsSaveIt() {
    QFETCH(QByteArray, bytes);
    QCOMPARE(measuredFrom(bytes), "y 0:1.5 u 0:2 0.5:3");
  }

  void namesWhatItCannotRead() {
    QCOMPARE(measuredFrom("time,y\n0,1\n1,high\n"), "row 3: 'high' in the column 'y' is not a number");
    QCOMPARE(measuredFrom("time,remark\n0,fine\n"), "it has no column of numbers beside 'time'");
  }
};

QTEST_GUILESS_MAIN(MeasuredDataTest)
#include "measured_data_test.moc"
