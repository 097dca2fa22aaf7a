#include "model/models.h"

#include <QRegularExpression>
#include <QTest>

namespace devs::test {

namespace {

const QString sampleTypes =
    "`Clock`: {`inputs`: [`reset`], `outputs`: [`tick`], `parameters`: {`period`: 1}, `script`: ``},"
    "`Through`: {`inputs`: [`in`], `outputs`: [`out`], `components`: [], `couplings`: [{`from`: `in`, `to`: `out`}]},"
    "`Quick`: {`inputs`: [`in`, `unused`], `outputs`: [`out`], `components`: [{`name`: `s`, `type`: "
    "`benchmark.Stone`}],"
    "          `couplings`: [{`from`: `in`, `to`: `s.in`}, {`from`: `s.out`, `to`: `out`}]},"
    "`Seeded`: {`parameters`: {`n`: 1},"
    "           `components`: [{`name`: `p`, `type`: `benchmark.Phold`, `parameters`: {`seed`: `=n - 1`}}]},";

/// Components are "name:Type" or "name:Type:{parameters}", and couplings "from>to", all separated by '|'.
model::Model sampleWith(const QString& parts) {
  QStringList components;
  QStringList couplings;
  for (const QString& part : parts.split('|', Qt::SkipEmptyParts)) {
    if (part.contains('>')) {
      couplings += QString("{`from`: `%1`, `to`: `%2`}").arg(part.section('>', 0, 0), part.section('>', 1));
    } else {
      const QString parameters = part.section(':', 2);
      components +=
          QString("{`name`: `%1`, `type`: `%2`, `parameters`: %3}")
              .arg(part.section(':', 0, 0), part.section(':', 1, 1), parameters.isEmpty() ? "{}" : parameters);
    }
  }
  return modelOf(sampleTypes + "`Main`: {`parameters`: {`days`: 7}, `components`: [" + components.join(',') +
                 "], `couplings`: [" + couplings.join(',') + "]}");
}

/// Each level holds `width` components of the one below.
model::Model towerOf(int depth, int width) {
  model::Model tower{.root = "L" + std::to_string(depth)};
  for (int level = 1; level <= depth; ++level) {
    model::Type type{.name = "L" + std::to_string(level), .inputs = {"in"}};
    for (int index = 0; index < width; ++index) {
      const std::string name = "c" + std::to_string(index);
      type.components.push_back({.name = name, .type = level == 1 ? "benchmark.Stone" : tower.types.back().name});
      type.couplings.push_back({.from = {"", "in"}, .to = {name, "in"}});
    }
    tower.types.push_back(std::move(type));
  }
  return tower;
}

QString buildFaults(const model::Model& built, const model::BuildOptions& options) {
  try {
    return faultsOf(model::buildModel(built, standardLibrary(), options).warnings);
  } catch (const model::ModelError& error) {
    return error.what();
  }
}

} // namespace

class ModelCheckTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void namesTheOneFault_data() {
    QTest::addColumn<QString>("parts");
    QTest::addColumn<QString>("pattern");
    const auto row = [](const char* parts, const char* pattern) { QTest::newRow(parts) << parts << pattern; };
    row("a:Clock|a.tick>a.reset|a.tick>a.reset|a.tick>a.period", "");
    row("a:Clok|a.x>a.y", "*components?0?.type: unknown type 'Clok'; did you mean 'Clock'?");
    row("a:Stone", "*did you mean 'benchmark.Stone'?");
    row("a:absent.Block", "*the plugin 'absent' is not loaded*");
    row("up/down:Clock", "*components?0?.name: the name 'up/down' may not*");
    row("twin:Clock|twin:Clock", "*components?1?.name: another component is already named 'twin'");
    row("a:Clock:{`perod`: 2}", "*parameters.perod: type 'Clock' has no parameter 'perod'; did you mean 'period'?");
    row("a:Clock:{`period`: [null]}", "*/a: parameter 'period' holds null*");
    row("a:Clock:{`period`: `=dasy * 2`}", "*/a: parameter 'period' *unknown name 'dasy'*did you mean 'days'?");
    row("a:Seeded:{`n`: `=(`}", "*/a: parameter 'n' has the expression '=('*");
    row("a:benchmark.Phold:{`seed`: 0.5}", "*parameters.seed: /a: parameter 'seed' *");
    row("a:Seeded|b:Seeded:{`n`: `=days - 7`}|c:Seeded:{`n`: -1}", "types.Seeded.*: /b/p: parameter 'seed' *");
    row("door:Clock|dor.tick>door.reset", "*couplings?0?.from: there is no component 'dor'; did you mean 'door'?");
    row("a:Clock|a.tick>a.rest", "*couplings?0?.to: 'a' has no input 'rest'; did you mean 'reset'?");
    row("a:Clock|a.reset>a.reset", "*that is an input, and a coupling cannot start there");
    row("a:benchmark.Phold|a.out0>a.seed", "*that parameter cannot change during a run");
    row("a:Clock|s:queueing.Router:{`outputs`: `=days`}|s.out7>a.reset", "");
    row("a:Clock|s:queueing.Router:{`outputs`: `=days - 1`}|s.out7>a.reset", "*'s' has no output 'out7'*");
    row("a:Main", "*type 'Main' contains itself: 'Main' → 'Main'");
    row("a:Through|b:Through|a.out>b.in|b.out>a.in", "*couplings alone form a cycle*: 'a' → 'b' → 'a'");
    row("a:Quick|b:Through|a.out>b.in|b.out>a.in", "warning: *the loop 'a' → 'b' → 'a' answers in zero time*");
    row("a:Quick|a.out>a.unused", "");
    row("a:Quick|b:Clock|a.out>b.reset|b.tick>a.in", "");
  }

  void namesTheOneFault() {
    QFETCH(QString, parts);
    QFETCH(QString, pattern);
    const QString faults = faultsOf(sampleWith(parts));
    const QString expression = QRegularExpression::escape(pattern).replace("\\*", ".*").replace("\\?", ".");
    QVERIFY2(QRegularExpression(QRegularExpression::anchoredPattern(expression)).match(faults).hasMatch(),
             qPrintable(faults));
  }

  void listsEveryFaultInFileOrder() {
    const model::Model faulty =
        modelOf("`Main`: {`couplings`: [{`from`: `a.x`, `to`: `y`}], `components`: [{`name`: `a`, `type`: `Bad`, "
                "`confluence`: `first`, `postion`: [0, 0]}]},"
                "`Bad`: {`inputs`: [`p`], `parameters`: {`p`: 1}, `script`: [``, `function (`]},"
                "`Lost`: {`scirpt`: ``}",
                ", `plots`: [{`kind`: `histogramm`}], `simulation`: {`resolution`: 0.5, `seed`: 1.5}");
    const std::vector<model::Fault> faults = model::checkModel(faulty, standardLibrary());
    QStringList places;
    for (const model::Fault& fault : faults) {
      places += (fault.severity == model::Fault::Severity::Warning ? "?" : "") + QString::fromStdString(fault.place);
    }
    QCOMPARE(places.join(' '),
             "simulation.resolution simulation.seed types.Main.components[0].confluence "
             "?types.Main.components[0].postion types.Main.couplings[0].from types.Main.couplings[0].to "
             "types.Bad.inputs[0] types.Bad.script types.Lost.scirpt ?plots[0].kind");
    QCOMPARE(faults[2].message, "'confluence' must be 'internal-first', 'external-first' or 'custom', not \"first\"");
    QCOMPARE(faults[3].message, "unknown key 'postion'; did you mean 'position'?");
    QCOMPARE(faults[4].item, faulty.types[0].couplings[0].id);
    QCOMPARE(faults[7].type, "Bad");
    QCOMPARE(faults[7].line, 2);
  }

  void reportsPortsThatFollowExpressions() {
    const model::Model sample = sampleWith("s:signal.Product:{`inputs`: `=days - 4`}|t:signal.Product:{`inputs`: -1}");
    const model::Report report = model::inspectModel(sample, standardLibrary());
    QCOMPARE(report.ports.at(sample.types.back().components[0].id)->inputs.size(), 3U);
    QCOMPARE(report.ports.at(sample.types.back().components[1].id)->inputs.size(), 2U);
  }

  void refusesAnEndTimeBeyondTheLastTick() {
    model::Model sample = sampleWith("");
    sample.simulation.until = 1e10;
    QVERIFY(faultsOf(sample).endsWith("choose a coarser resolution"));
    QCOMPARE(model::buildModel(sample, standardLibrary(), {.until = 2.5}).options.until, 2'500'000'000);
    sample.simulation.resolution = 1e-6;
    QCOMPARE(model::buildModel(sample, standardLibrary()).options.until, 10'000'000'000'000'000);
  }

  void setsOverridesBeforeTheExpressionsThatUseThem() {
    const model::Model sample = sampleWith("a:Seeded:{`n`: `=days`}|b:Seeded:{`n`: `=days`}|c:Seeded:{`n`: `=days`}");
    const NetworkPtr network =
        model::buildModel(sample, standardLibrary(),
                          {.overrides = {{"days", 2}, {"days", 10}, {"/b.n", 20}, {"/c/p.seed", "=n * 3"}}})
            .network;
    for (const auto& [path, seed] : {std::pair{"/a/p", 9}, {"/b/p", 19}, {"/c/p", 30}}) {
      QCOMPARE(network->parameters(network->find(path).value())["seed"].integer(), seed);
    }
    QCOMPARE(buildFaults(sample, {.overrides = {{"dasy", 1}, {"/a/q.seed", 1}}}),
             "cannot set 'dasy': type 'Main' has no parameter 'dasy'; did you mean 'days'?\n"
             "cannot set '/a/q.seed': type 'Seeded' has no component 'q'; did you mean 'p'?");
    QVERIFY(buildFaults(sample, {.overrides = {{"/c/p.seed", "x"}}}).startsWith("cannot set '/c/p.seed': parameter"));
  }

  void tellsAnIntegerFromARealAmongInstances() {
    const NetworkPtr network =
        model::buildModel(sampleWith("a:Clock:{`period`: 2}|b:Clock:{`period`: 2.0}"), standardLibrary()).network;
    QCOMPARE(network->parameters(1)["period"].kind(), Value::Kind::Integer);
    QCOMPARE(network->parameters(2)["period"].kind(), Value::Kind::Real);
  }

  void remarksOnSiblingsWithOneStream() {
    model::Model sample = sampleWith("a:Clock|b:Clock|c:Clock");
    std::vector<model::Component>& components = sample.findType("Main")->components;
    components[0].stream = "b";
    QVERIFY(faultsOf(sample).startsWith("warning: types.Main.components[0].stream: 'a' and 'b' have one stream"));
    components[1].stream = "a";
    QCOMPARE(faultsOf(sample), "");
    components[2].stream = "a";
    QVERIFY(faultsOf(sample).contains("'b' and 'c' have one stream"));
  }

  void addsComponentsDepthFirst() {
    const NetworkPtr network = model::buildModel(towerOf(2, 2), standardLibrary()).network;
    std::string paths;
    for (ComponentId id = 0; id < network->componentCount(); ++id) {
      paths += network->path(id) + ' ';
    }
    QCOMPARE(paths, "/ /c0 /c0/c0 /c0/c1 /c1 /c1/c0 /c1/c1 ");
  }

  void buildsAVeryDeepHierarchy() {
    QCOMPARE(model::buildModel(towerOf(50'000, 1), standardLibrary()).network->componentCount(), 50'001U);
  }

  void refusesTooManyAtomicsWithoutUnfoldingThem() {
    QCOMPARE(faultsOf(towerOf(7, 10)), "");
    QCOMPARE(faultsOf(towerOf(8, 10)), "root: the model unfolds to 100000000 atomics, and the limit is 10000000");
    QVERIFY(faultsOf(towerOf(2000, 2)).contains("atomics"));
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::ModelCheckTest)
#include "model_check_test.moc"
