#include "support/paths.h"

#include <QDir>
#include <QRegularExpression>
#include <QTest>

#include <algorithm>

namespace {

using namespace devs::test;

QList<QStringList> parseTrace(const QString& csv) {
  static const QRegularExpression cell(R"re(\G(?:"((?:[^"]|"")*)"|([^,\n"]*))([,\n]))re");
  QList<QStringList> rows{{}};
  for (const auto& match : cell.globalMatch(csv)) {
    rows.last() << match.captured(1).replace("\"\"", "\"") + match.captured(2);
    if (match.captured(3) == "\n") {
      rows.emplace_back();
    }
  }
  rows.removeLast();
  return rows;
}

/// Within a round only the order of one model's inputs, and of its outputs, is fixed.
QStringList canonical(const QByteArray& csv) {
  QList<QStringList> rows = parseTrace(QString::fromUtf8(csv));
  const auto rank = [](const QStringList& row) { return row.mid(2, row[3] == "state" ? 3 : 2); };
  for (auto start = rows.begin(); start != rows.end();) {
    const auto end =
        std::find_if(start, rows.end(), [&](const auto& row) { return row.mid(0, 2) != start->mid(0, 2); });
    std::stable_sort(start, end, [&](const auto& one, const auto& other) { return rank(one) < rank(other); });
    start = end;
  }
  QStringList lines;
  for (const QStringList& row : rows) {
    lines << row.join(" | ");
  }
  return lines;
}

void addCases(const QString& suffix) {
  QTest::addColumn<QString>("stem");
  const QDir folder(sourcePath("tests/conformance"));
  for (const QString& file : folder.entryList({"*" + suffix})) {
    QTest::newRow(qPrintable(file.chopped(suffix.size()))) << folder.filePath(file.chopped(suffix.size()));
  }
}

Outcome runCase(const QString& stem, QStringList arguments) {
  if (QFile::exists(stem + ".input.csv")) {
    arguments << "--input" << stem + ".input.csv";
  }
  return runDevs(QStringList{"run", stem + ".devs.json"} + arguments);
}

} // namespace

/// NAME.devs.json, fed NAME.input.csv if there is one, gives NAME.trace.csv, or fails with a message that
/// holds each line of NAME.error.txt as whole words, and none that is marked '!'.
class ConformanceTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void givesTheTrace_data() { addCases(".trace.csv"); }
  void givesTheTrace() {
    QFETCH(QString, stem);
    const Outcome outcome = runCase(stem, {"--trace", "-"});
    QVERIFY2(outcome.status == 0, outcome.err);
    const QStringList expected = canonical(readFile(stem + ".trace.csv"));
    QVERIFY(expected.size() > 1);
    QCOMPARE(canonical(outcome.out), expected);
    QCOMPARE(runCase(stem, {"--trace", "-", "--strict"}).out, outcome.out);
  }

  void namesTheFault_data() { addCases(".error.txt"); }
  void namesTheFault() {
    QFETCH(QString, stem);
    const QStringList words = QString::fromUtf8(readFile(stem + ".error.txt")).split('\n', Qt::SkipEmptyParts);
    // On a slow machine, a script that floods a round would meet the limit on its time first.
    const Outcome outcome =
        stem.endsWith("endless-doubling") ? runCase(stem, {"--script-seconds", "600"}) : runCase(stem, {});
    QCOMPARE(outcome.status, 1);
    for (const QString& word : words) {
      QString message = QString::fromUtf8(outcome.err);
      if (!word.endsWith(".json")) {
        message.remove(stem + ".devs.json");
      }
      const bool forbidden = word.startsWith('!');
      const QRegularExpression whole("(?<!\\w)" + QRegularExpression::escape(word.mid(forbidden ? 1 : 0)) + "(?!\\w)",
                                     QRegularExpression::CaseInsensitiveOption);
      QVERIFY2(message.contains(whole) != forbidden, qPrintable(word + " in: " + message));
    }
  }
};

QTEST_GUILESS_MAIN(ConformanceTest)
#include "conformance_test.moc"
