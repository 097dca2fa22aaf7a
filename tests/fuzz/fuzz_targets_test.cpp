#include "fmi/packing.h"
#include "fuzz/targets.h"
#include "powerdevs/pdm_text.h"
#include "support/paths.h"

#include <QTest>

using namespace devs::test;

/// A target that refused everything would find nothing.
class FuzzTargetsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void acceptsGoodFiles() {
    const std::string example = readFile(sourcePath("resources/examples/factory.devs.json")).toStdString();
    QVERIFY(fuzzModel(example) && fuzzClipboard(example) && !fuzzCsv(example));
    const std::string input = readFile(sourcePath("tests/conformance/store.input.csv")).toStdString();
    QVERIFY(fuzzCsv(input) && !fuzzModel(input) && !fuzzClipboard(input));
    QVERIFY(fuzzPowerDevs(pdm::lag().toStdString()) && !fuzzPowerDevs(input));
    QVERIFY(fuzzFmuDescription(tankFiles(3)["modelDescription.xml"].toStdString()) && !fuzzFmuDescription(input));
    QVERIFY(fuzzEquations("x' = -x") && !fuzzEquations(input));
  }
};

QTEST_GUILESS_MAIN(FuzzTargetsTest)
#include "fuzz_targets_test.moc"
