#include "arrays/random_arrays.h"
#include "editing/arrays.h"
#include "editing/clipboard.h"
#include "editing/grouping.h"
#include "editing/rename.h"
#include "editing/types.h"
#include "model/runs.h"
#include "sheet/csv_rows.h"
#include "trace/member_table.h"

#include <QRegularExpression>
#include <QTest>

#include <set>

namespace devs::test {
namespace {

/// Each lane counts up by its `step`, every `step` units of time.
model::Model lanesWith(const QString& keys, const QString& couplings = {}) {
  return modelOf(
      "`Lane`: {`inputs`: [`in`], `outputs`: [`out`], `parameters`: {`step`: 1}, `clock`: `internal`,"
      " `script`: [`function init() return { n = 0, odd = false } end`, `function ta(s, p) return p.step end`,"
      " `function internal(s, p) s.n = s.n + p.step; s.odd = s.n % 2 == 1; emit('out', s.n) end`]},"
      "`Main`: {`parameters`: {`size`: 3}, `components`: [{`name`: `lane`, `type`: `Lane`, " +
          keys + "}], `couplings`: [" + couplings + "]}",
      ", `simulation`: {`until`: 3}");
}

model::Model threeLanes() { return lanesWith("`count`: `=size`, `parameters`: {`step`: `=i`}"); }

QStringList outputsOf(const model::Model& model) { return traceOf(model).filter(",/,output,"); }

/// Within a round, only the order of each model's own rows is fixed.
QStringList traceByModel(const model::Model& model) {
  QStringList rows = traceOf(model);
  std::ranges::stable_sort(rows, {}, [](const QString& row) { return row.section(',', 2, 2); });
  return rows;
}

using EdgeSet = std::set<std::pair<int, int>>;

/// Who receives from whom, where each node sends its number once.
EdgeSet edgesOf(const QString& call, int nodes) {
  const model::Model model =
      modelOf(QString("`Node`: {`inputs`: [`in`], `outputs`: [`out`], `parameters`: {`id`: 0}, `script`: ["
                      " `function ta() return 1 end`, `function output(s, p) emit('out', p.id) end`]},"
                      "`Main`: {`components`: [{`name`: `n`, `type`: `Node`, `count`: %1, `parameters`: {`id`: `=i`}}],"
                      " `couplings`: [{`from`: `n.out`, `to`: `n.in`, `pattern`: `edges`, `edges`: `=%2`,"
                      " `both_ways`: true}]}")
                  .arg(nodes)
                  .arg(call),
              ", `simulation`: {`until`: 1}");
  EdgeSet edges;
  for (const auto& row : QRegularExpression(R"(\[(\d+)\],input,in,(\d+))").globalMatch(traceOf(model).join('\n'))) {
    edges.emplace(row.captured(2).toInt(), row.captured(1).toInt());
  }
  return edges;
}

} // namespace

class ArraysTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void anArrayMeansItsMembersWrittenOut() {
    for (unsigned seed = 1; seed <= 120; ++seed) {
      const RandomArrays models(seed);
      const QStringList expected = traceByModel(models.writtenOut());
      QVERIFY(!expected.filter(",/,output,").isEmpty());
      QCOMPARE(traceByModel(models.withArrays()), expected);
    }
  }

  void renamingAndGroupingKeepWhatLeaves() {
    for (unsigned seed = 1; seed <= 30; ++seed) {
      model::Model edited = RandomArrays(seed).withArrays();
      const QStringList expected = outputsOf(edited);
      const std::vector<model::Component> parts = typeNamed(edited, "Main").components;
      renameComponent(edited, "Main", parts[1].id, "renamed");
      QCOMPARE(outputsOf(edited), expected);
      const model::Id grouped = group(edited, "Main", std::vector{parts[1].id, parts[2].id, parts[3].id});
      QCOMPARE(outputsOf(edited), expected);
      ungroup(edited, "Main", grouped);
      QCOMPARE(outputsOf(edited), expected);
    }
  }

  void aCopyBringsItsPatternAndItsSize() {
    const model::Model source =
        lanesWith("`count`: `=size`", "{`from`: `lane.out`, `to`: `lane.in`, `pattern`: `next`}");
    model::Model target = modelOf("`Main`: {`components`: []}", ", `simulation`: {`until`: 1}");
    const std::vector items{typeNamed(source, "Main").components[0].id};
    pasteItems(target, "Main", copyItems(source, "Main", items).value(), {});
    QCOMPARE(traceOf(target).filter(",input,"), (QStringList{"1,1,/lane[2],input,in,1", "1,1,/lane[3],input,in,1"}));
  }

  void takingTheCountAwayLeavesAModelThatRuns() {
    model::Model edited = lanesWith("`count`: 3", "{`from`: `lane.out`, `to`: `lane.in`, `pattern`: `next`}");
    edited.plots = {{.series = {{.address = "/lane[2].n"}}}};
    setCount(edited, "Main", typeNamed(edited, "Main").components[0].id, {}, false);
    QCOMPARE(faultsOf(edited), "");
    QCOMPARE(tableOf(edited, {"/lane.n"}).last(), "3,3");
  }

  void anAddressNamesOneMemberOrAllOrTheirTotal() {
    QCOMPARE(tableOf(threeLanes(), {"/lane.n"}),
             (QStringList{"time,/lane[1].n,/lane[2].n,/lane[3].n", "0,0,0,0", "1,1,0,0", "2,2,2,0", "3,3,2,3"}));
    const QStringList totals{"/lane[2].n", "sum(/lane.n)", "min(/lane.n)", "max(/lane.n)", "sum(/lane.odd)"};
    QCOMPARE(tableOf(threeLanes(), totals).mid(1),
             (QStringList{"0,0,0,0,0,0", "1,0,1,0,1,1", "2,2,4,0,2,0", "3,2,8,2,3,2"}));
    QCOMPARE(tableOf(threeLanes(), {"mean(/lane.n)"}, {"--set", "size=2"}).last(), "3,2.5");
  }

  void aMemberTakesTheMostParticularValue() {
    const model::Model lanes = lanesWith("`count`: 3, `parameters`: {`step`: 2}, `members`: {`step`: [[2, 1]]}");
    QCOMPARE(tableOf(lanes, {"/lane.n"}).last(), "3,2,3,2");
    QCOMPARE(tableOf(lanes, {"/lane.n"}, {"--set", "/lane[3].step=3"}).last(), "3,2,3,3");
    QCOMPARE(tableOf(lanes, {"/lane.n"}, {"--set", "/lane.step=3"}).last(), "3,3,3,3");
  }

  void aSizeCanBeSwept() {
    const QStringList rows = linesOf(
        lanesWith("`count`: `=size`"),
        {"--sweep", "size=2,5", "--response", "sum(/lane.n):final", "--replications", "1", "--out", "-"}, "experiment");
    QCOMPARE(rows.size(), 3);
    QVERIFY2(rows[1].endsWith(",1,6,,") && rows[2].endsWith(",1,15,,"), qPrintable(rows.join('\n')));
  }

  void aRouterDealsToAnArrayWithATotalInTheResults() {
    const model::Model shop =
        modelOf("`Main`: {`components`: [{`name`: `jobs`, `type`: `queueing.Source`, `parameters`: {`limit`: 8}},"
                " {`name`: `router`, `type`: `queueing.Router`, `parameters`: {`outputs`: 4, `rule`: `round_robin`}},"
                " {`name`: `till`, `type`: `queueing.Station`, `count`: 4, `parameters`: {`service`: `=i`}}],"
                " `couplings`: [{`from`: `jobs.out`, `to`: `router.in`}, {`from`: `router.out#`, `to`: `till.in`}]}",
                ", `simulation`: {`until`: 20}");
    // Till i works for 2i of the 20 units.
    QCOMPARE(linesOf(shop, {"--results", "-"}).filter("utilisation"),
             (QStringList{"/till,utilisation,0.25", "/till[1],utilisation,0.1", "/till[2],utilisation,0.2",
                          "/till[3],utilisation,0.3", "/till[4],utilisation,0.4"}));
  }

  void whatCannotBeMeantIsRefused_data() {
    QTest::addColumn<QString>("keys");
    QTest::addColumn<QString>("pattern");
    QTest::addColumn<QString>("words");
    QTest::newRow("a negative count") << "`count`: -1" << "`same`" << "count";
    QTest::newRow("four dimensions") << "`count`: [2, 2, 2, 2]" << "`same`" << "count";
    QTest::newRow("a vast count") << "`count`: [100000, 100000, 100000]" << "`same`" << "the limit is";
    QTest::newRow("a vast pattern") << "`count`: 100000" << "`all`" << "the limit is";
    QTest::newRow("a vast graph") << "`count`: 9" << "`edges`, `edges`: `=graph.random(1000000, 1, 1)`" << "million";
    QTest::newRow("next in a grid") << "`count`: [2, 2]" << "`next`" << "one dimension";
    QTest::newRow("an edge outside") << "`count`: 2" << "`edges`, `edges`: [[1, 3]]" << "names member 3";
    QTest::newRow("a short offset") << "`count`: [2, 2]" << "`offsets`, `offsets`: [[1]]" << "offsets";
    QTest::newRow("a grid that grows") << "`count`: [2, 2], `dynamic`: true" << "`all`" << "one dimension";
    QTest::newRow("a population in a ring") << "`count`: 2, `dynamic`: true" << "`next`" << "all";
  }
  void whatCannotBeMeantIsRefused() {
    QFETCH(QString, keys);
    QFETCH(QString, pattern);
    QFETCH(QString, words);
    const QString said =
        refusalOf(lanesWith(keys, "{`from`: `lane.out`, `to`: `lane.in`, `pattern`: " + pattern + '}'));
    QVERIFY2(said.contains(words), qPrintable(said));
  }

  void randomGraphsHaveTheirEdges() {
    // Each edge is counted both ways. G(200, 0.1) has 1,990 on average, with a standard deviation of 42.
    const EdgeSet random = edgesOf("graph.random(200, 0.1, 1)", 200);
    QVERIFY(std::abs(std::ssize(random) / 2 - 1990) < 4L * 42);
    QVERIFY(random == edgesOf("graph.random(200, 0.1, 1)", 200));
    QVERIFY(random != edgesOf("graph.random(200, 0.1, 2)", 200));
    QCOMPARE(edgesOf("graph.random(6, 1, 1)", 6).size(), 30U);
    QVERIFY((edgesOf("graph.small_world(4, 2, 0, 1)", 4) ==
             EdgeSet{{1, 2}, {2, 1}, {2, 3}, {3, 2}, {3, 4}, {4, 3}, {4, 1}, {1, 4}}));
    QCOMPARE(edgesOf("graph.small_world(200, 6, 0.3, 1)", 200).size(), 1200U);
    // With m = 2, a share of 2 / (m + 2) of the nodes keep the least degree.
    std::map<int, int> degrees;
    for (const auto& [from, to] : edgesOf("graph.scale_free(2000, 2, 1)", 2000)) {
      QVERIFY(from != to);
      ++degrees[from];
    }
    QVERIFY(std::abs(std::ranges::count_if(degrees, [](const auto& node) { return node.second == 2; }) - 1000) < 80);
  }

  void membersValuesAreReadAsSpreadsheetsSaveThem() {
    const std::vector<std::string> names{"rate", "open"};
    const auto read = [&](std::string_view bytes) { return trace::readMemberTable(bytes, {{2, 1}}, names); };
    const auto clean = read("i,j,rate,open\n1,1,0.5,true\n2,1,3,false\n");
    QCOMPARE(clean.at("rate").at({1, 1}).number(), 0.5);
    QCOMPARE(clean.at("open").at({2, 1}), Value(false));
    QVERIFY(read("Lanes\r\n\r\nOpen;J;I;Rate\r\nFALSE;1;2;3\r\n;;;\r\nTRUE;1;1;0,5\r\n") == clean);
    QVERIFY(read("rate\topen\n0.5\ttrue\n3\tfalse\n") == clean);
    QVERIFY_THROWS_EXCEPTION(CsvError, read("rate\n1\n2\n3\n"));
    QVERIFY_THROWS_EXCEPTION(CsvError, read("i,j,rate\n1,1,2\n1,1,3\n"));
    QVERIFY_THROWS_EXCEPTION(CsvError, read("i,j,rate\n0,1,2\n"));
    QVERIFY_THROWS_EXCEPTION(CsvError, read("i,j,rate\n3,1,2\n"));
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::ArraysTest)
#include "arrays_test.moc"
