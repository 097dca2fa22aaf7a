#include "fuzz/targets.h"
#include "support/paths.h"

#include <QDir>
#include <QTest>

using namespace devs::test;

class FuzzFindingsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void acceptsGoodFiles() {
    const std::string example = readFile(sourcePath("resources/examples/factory.devs.json")).toStdString();
    QVERIFY(fuzzModel(example) && fuzzClipboard(example) && !fuzzCsv(example));
    const std::string input = readFile(sourcePath("tests/conformance/store.input.csv")).toStdString();
    QVERIFY(fuzzCsv(input) && !fuzzModel(input) && !fuzzClipboard(input));
  }

  /// Each file once broke a reader.
  void survivesFindings() {
    const QFileInfoList files = QDir(sourcePath("tests/fuzz/findings")).entryInfoList(QDir::Files);
    QVERIFY(!files.isEmpty());
    for (const QFileInfo& file : files) {
      const std::string bytes = readFile(file.filePath()).toStdString();
      QVERIFY_THROWS_NO_EXCEPTION(fuzzModel(bytes); fuzzCsv(bytes); fuzzClipboard(bytes));
    }
  }
};

QTEST_GUILESS_MAIN(FuzzFindingsTest)
#include "fuzz_findings_test.moc"
