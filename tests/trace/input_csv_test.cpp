#include "trace/input_csv.h"
#include "trace/number_table.h"

#include "sheet/sheet.h"
#include "trace/journal.h"

#include <QStringEncoder>
#include <QTest>

namespace {

using namespace devs;

NetworkPtr rootWithInputs() {
  NetworkBuilder builder({}, {.inputs = {"in", "-größe"}});
  builder.addCoupled(rootComponent, "part", {.inputs = {"side"}});
  return builder.build();
}

QString formatInputs(const QByteArray& csv) {
  const NetworkPtr network = rootWithInputs();
  QString text;
  try {
    for (const Input& input : trace::readInputs(csv.toStdString(), *network)) {
      text += QString::fromStdString(network->resolution().format(input.moment.time) + " " +
                                     network->portName(input.port) + " " + toJson(input.value) + "|");
    }
  } catch (const CsvError& error) {
    return error.what();
  }
  return text;
}

} // namespace

class InputCsvTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void readsAsTheCleanFile_data() {
    QTest::addColumn<QByteArray>("csv");
    const auto add = [](const char* name, const QByteArray& csv) { QTest::newRow(name) << csv; };
    const QByteArray clean = "time,port,value\n2.5,in,1.125\n1,-größe,true\n1000.25,in,a b\n";
    add("clean", clean);
    add("byte-order mark, CRLF", "\xef\xbb\xbf" + QByteArray(clean).replace("\n", "\r\n"));
    add("CR, no last line end", QByteArray(clean).replace("\n", "\r").chopped(1));
    add("UTF-16 with tabs", QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(
                                QString::fromUtf8(clean).replace(',', '\t')));
    add("semicolons, decimal commas", "time;port;value\n2,5;in;1,125\n1;-größe;TRUE\n1.000,25;in;a b\n");
    add("capitals, grouping by spaces", "time;port;value\n2,5;IN;1,125\n1;-größe;true\n1\u202f000,25;In;a b\n");
    add("semicolons, points", QByteArray(clean).replace(',', ';'));
    add("quoted decimal commas", "time,port,value\n\"2,5\",in,\"1,125\"\n1,'-größe,True\n\"1000,25\",in,\"a b\"\n");
    add("title, padding, empty rows",
        "\"Monday's 5\" run, first try\n\n Time , PORT ,Value,,\n 2.5 , in , 1.125 \n,,\n\n1, \"-größe\" ,true,,\n"
        "\"1,000.25\",in, a b\n\n");
    add("other order, extra columns",
        "value,model,time,port,round\n1.125,x,2.5,in,\ntrue,\"y\nz\",1,-größe,?\na b,,1000.25,in\n");
  }
  void readsAsTheCleanFile() {
    QFETCH(QByteArray, csv);
    QCOMPARE(formatInputs(csv), "2.5 in 1.125|1 -größe true|1000.25 in \"a b\"|");
  }

  void namesTheRowAndCause_data() {
    QTest::addColumn<QByteArray>("csv");
    QTest::addColumn<QString>("start");
    const auto add = [](const QByteArray& csv, const char* start) { QTest::newRow(start) << csv << start; };
    add("", "no row is a header");
    add("time,port,value,Time\n", "row 1: two columns are named 'time'");
    add("time,port,value\n2,5,in,1\n", "row 2: it has more cells");
    add("time,port,value\n\n1,in\n", "row 3: it has no cell for the column 'value'");
    add("time,port,value\n1,in,\"open\n", "row 2: a quoted cell is not closed");
    add("time,port,value\n08:30,in,1\n", "row 2: the time '08:30' is not a number");
    add("time,port,value\n-1,in,1\n", "row 2: the time '-1' is negative");
    add("time,port,value\n1e12,in,1\n", "row 2: the time '1e12' is beyond the last tick");
    add("time,port,value\n1,on,1\n", "row 2: 'on' is not an input of the root");
    add("time;port;value\n1.000;in;2,5\n", "row 2: '1.000' is ambiguous");
    add("time,port,value\n\"1,000\",in,2\n", "row 2: '1,000' is ambiguous");
    add("time,port,value\n1,in,\"2,5\"\n", "row 2: '2,5' is ambiguous");
    add("time,port,value\n1,in,gr\xf6sse\n", "line 2 is not UTF-8");
    add("1,in,9\ntime,port,value\n2,in,1\n", "row 1: it looks like data");
    add("time;port;value\n1;in;1.234.567\n", "row 2: '1.234.567' is ambiguous");
    add("time;port;value\n1;in;1 234,5\n", "row 2: '1 234,5' is ambiguous");
    add("time,port,value\n1,in,(3)\n", "row 2: '(3)' is ambiguous");
    add("time,port,value\n1,in,50%\n", "row 2: '50%' is ambiguous");
    add("time,port,value\n1,in,#N/A\n", "row 2: '#N/A' is ambiguous");
    add("time,port,value\n1,in,{'work': 3}\n", "row 2: '{'work': 3}' is ambiguous");
    add("time,port,value\n1,in,4\n2,in,NA\n", "row 3: the value 'NA' stands for a missing one");
    add("time;port;value\n1;in;#NV\n2;in;4\n", "row 2: the value '#NV' stands for a missing one");
    add("time,port,value\n1,in,4\n2,in,\n", "row 3: the value is empty");
    add("time\tport\tvalue\n500\tin\t1\n1.000\tin\t1\n", "row 3: '1.000' is ambiguous");
    add("time,port,value\n1,in,[1 2]\n", "row 2: '[1 2]' is ambiguous");
  }
  void namesTheRowAndCause() {
    QFETCH(QByteArray, csv);
    QFETCH(QString, start);
    QCOMPARE(formatInputs(csv).left(start.size()), start);
  }

  void tellsNumbersFromTexts() {
    QCOMPARE(formatInputs("time,port,value\n1,in,\u22125\n2,in,[urgent]\n3,in,#7\n4,in,1.2.3\n"),
             R"(1 in -5|2 in "[urgent]"|3 in "#7"|4 in "1.2.3"|)");
  }

  void journalKeepsEveryValue() {
    const NetworkPtr network = rootWithInputs();
    std::vector<Input> journal;
    for (const Value& value : std::vector<Value>{"3", 3, 3.0, -1.125, INFINITY, " =x,\"\n", "", false,
                                                 Value::record({{"a", Value::list({2.0, "b"})}})}) {
      journal.push_back({{1'125'000'000, 4}, {1, Side::Input, 0}, value});
      journal.push_back({{7, 1}, {rootComponent, Side::Input, 1}, value});
    }
    const auto read = trace::readInputs(trace::writeInputs(journal, *network), *network);
    QCOMPARE(read.size(), journal.size());
    for (std::size_t index = 0; index < read.size(); ++index) {
      QVERIFY(read[index].moment == journal[index].moment && read[index].port == journal[index].port);
      QCOMPARE(toJson(read[index].value), toJson(journal[index].value));
      QVERIFY(read[index].value.kind() == journal[index].value.kind());
    }
  }

  void aPortOfTextsTakesAnyText() {
    QCOMPARE(formatInputs("time,port,value\n1,in,EU\n2,in,NA\n"), R"(1 in "EU"|2 in "NA"|)");
  }

  void findsTheHeaderOfUnknownColumns() {
    const Sheet sheet("Arrivals, Monday\n\nWhen;Kind;Work\n1,5;a;2\n3;b;4\n");
    QCOMPARE(sheet.columnNames(), (std::vector<std::string>{"When", "Kind", "Work"}));
    QCOMPARE(sheet.rows().size(), 2U);
    QCOMPARE(sheet.cell(sheet.rows()[1], sheet.column("kind").value()), "b");
  }

  void readsATable() {
    const std::vector<std::string> columns{"time", "rate"};
    QCOMPARE(toJson(trace::readTable("Arrivals\nRate;note;Time\n0,5;x;0\n2;;7,25\n", columns)), "[[0,0.5],[7.25,2]]");
    QVERIFY_THROWS_EXCEPTION(CsvError, trace::readTable("time,rate\n1,\n", columns));
  }
};

QTEST_GUILESS_MAIN(InputCsvTest)
#include "input_csv_test.moc"
