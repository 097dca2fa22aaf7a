#include "editing/types.h"
#include "model/runs.h"

#include <QRegularExpression>
#include <QTest>

#include <cmath>

namespace devs::test {
namespace {

double lastValueOf(const model::Model& model, const QString& address, const QStringList& options = {}) {
  return tableOf(model, {address}, options).last().section(',', 1).toDouble();
}

} // namespace

class ArrayExamplesTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aCellDecidesOnceAnInstantAndTransportKeepsItsChanges() {
    const auto pairWith = [](const std::string& rule) {
      model::Model pair = exampleNamed("life");
      model::Component& cell = pair.findType(pair.root)->components.front();
      cell.count = Value::list({1, 2});
      cell.members.clear();
      cell.parameters = {{"column", "=j"}, {"initial", true}};
      std::string& script = pair.findType(cell.type)->script.value();
      const std::string life = "return alive == 3 or (alive == 2 and value)";
      script.replace(script.find(life), life.size(), rule);
      return pair;
    };
    const QStringList everyUnit{"--every", "1", "--until", "6"};
    // Neither is ever alone.
    QCOMPARE(
        tableOf(pairWith("if alive == 0 then return false, 1 end return value, 2"), {"/cell.value"}, everyUnit).last(),
        "6,true,true");
    // The second is due to die at 5. That the first dies at 1 does not stop it.
    const model::Model slow = pairWith("if p.column == 1 then return false, 1 end "
                                       "if alive == 1 then return false, 5 end return value, 1");
    QCOMPARE(tableOf(slow, {"/cell.value"}, everyUnit).mid(5, 2), (QStringList{"4,false,true", "5,false,false"}));
  }

  void theRPentominoHasItsKnownPopulations() {
    QCOMPARE(lastValueOf(exampleNamed("life"), "sum(/cell.value)"), 121);
    QCOMPARE(lastValueOf(exampleNamed("life"), "sum(/cell.value)", {"--set", "size=560", "--until", "1103"}), 116);
  }

  void aMisspeltNameIsNotSummedToZero() {
    const QString refusal = refusalOf(exampleNamed("life"), {"--watch", "sum(/cell.valeu)", "--table", "-"});
    QVERIFY2(refusal.contains("no variable 'valeu'; did you mean 'value'?"), qPrintable(refusal));
  }

  void eachTreeIgnitesAtItsDistance() {
    const QRegularExpression ignition(R"((\d+),\d+,/tree\[(\d+)\]\[(\d+)\],state,value,burning)");
    int trees = 0;
    for (const auto& row : ignition.globalMatch(traceOf(exampleNamed("forest-fire")).join('\n'))) {
      QCOMPARE(row.captured(1).toInt(),
               std::abs(row.captured(2).toInt() - 26) + std::abs(row.captured(3).toInt() - 26));
      ++trees;
    }
    QCOMPARE(trees, 51 * 51);
  }

  void anEpidemicAmongAllHasTheFinalSizeOfTheSirEquations() {
    model::Model epidemic = exampleNamed("epidemic");
    model::Coupling& contacts = typeNamed(epidemic, "Epidemic").couplings.front();
    contacts = {.from = contacts.from, .to = contacts.to, .pattern = model::Pattern::All};
    // 20 of 500 are ill at first, and R0 is 2. The share s that escapes solves s = 0.96 exp(-2 (1 - s)).
    double escapes = 0;
    for (int round = 0; round < 100; ++round) {
      escapes = 0.96 * std::exp(-2 * (1 - escapes));
    }
    constexpr int runs = 20;
    double mean = 0;
    for (int seed = 1; seed <= runs; ++seed) {
      mean += lastValueOf(epidemic, "mean(/person.recovered)",
                          {"--set", "people=500", "--set", "first_cases=20", "--set", "rate=0.004", "--seed",
                           QString::number(seed)}) /
              runs;
    }
    // One run has a standard deviation of about 0.04.
    QVERIFY2(std::abs(mean - (1 - escapes)) < 0.03, qPrintable(QString::number(mean)));
  }

  void anElectionTakesItsKnownMessages() {
    const model::Model ring = exampleNamed("leader-election");
    for (const int nodes : {1, 2, 12, 50}) {
      const QStringList size{"--set", QString("nodes=%1").arg(nodes)};
      QCOMPARE(lastValueOf(ring, "sum(/node.sent)", size), nodes * (nodes + 1) / 2.0);
      QCOMPARE(lastValueOf(ring, "sum(/node.sent)", size + QStringList{"--set", "rising=true"}), 2 * nodes - 1);
    }
    QCOMPARE(traceOf(ring).filter("role,leader").size(), 1);
  }

  void theNumberOfElasticServersIsPoisson() {
    // Samples that are five mean lives apart are all but independent.
    const QStringList rows =
        tableOf(exampleNamed("elastic-servers"), {"sum(/server.busy)"}, {"--until", "120000", "--every", "40"}).mid(2);
    std::map<int, int> seen;
    for (const QString& row : rows) {
      ++seen[row.section(',', 1).toInt()];
    }
    double probability = std::exp(-8);
    for (int servers = 0; servers <= 16; ++servers) {
      const double expected = probability * static_cast<double>(rows.size());
      QVERIFY2(std::abs(seen[servers] - expected) < 4 * std::sqrt(expected), qPrintable(QString::number(servers)));
      probability *= 8.0 / (servers + 1);
    }
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::ArrayExamplesTest)
#include "array_examples_test.moc"
