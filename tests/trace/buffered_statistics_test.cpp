#include "trace/statistics.h"

#include <devs/block.h>

#include <QTest>

#include <cmath>

namespace {

using namespace devs;

/// Mostly long runs of one kind of value, which are buffered, but with every other kind between them.
struct Erratic {
  static void describe(Block<Erratic>& block) {
    block.ports = {.outputs = {"out"}};
    block.show("count", &Erratic::count);
    block.show("level", &Erratic::level);
    block.show("tens", [](const Erratic& self) { return self.tens * 10; }, &Erratic::tens);
  }
  explicit Erratic(const Setup& setup) : kinds(2 + setup.random() % 6) {}

  [[nodiscard]] Ticks ta() const { return wait; }
  void internal(Context& context) {
    Random& random = context.random();
    wait = static_cast<Ticks>(random() % 3);
    count += static_cast<std::int64_t>(random() % 3) - 1;
    tens = count / 10;
    const bool changes = kind > 1 || random() % 200 == 0;
    kind = changes ? random() % kinds : kind;
    const std::array<Value, 7> values{random.unit(), count, Value(), true, signalValue(std::array{random.unit(), 1.0}),
                                      std::nan(""),  "text"};
    level = values.at(kind);
    context.send(0, level.isNone() ? Value::record({}) : Value::record({{"field", level}}));
  }

  std::uint64_t kinds;
  std::uint64_t kind = 0;
  Ticks wait = 0;
  std::int64_t count = 0;
  std::int64_t tens = 0;
  Value level;
};

NetworkPtr oneErratic() {
  NetworkBuilder builder(*Resolution::of(1));
  builder.addAtomic(rootComponent, "a", makeType<Erratic>("Erratic"));
  return std::move(builder).build();
}

/// Gives a tally each value of a probe as whole rounds show it, with no tap and no buffer.
struct Witness final : Observer {
  Witness(const trace::Probe& asked, Ticks warmup)
      : probe(asked),
        tally(*Resolution::of(1), {.isPort = asked.port.has_value(), .warmup = warmup, .percentiles = true}) {}

  void readVariable(const Simulator& simulator) {
    const Value value = simulator.variable(probe.component, simulator.variableIndex(probe.component, probe.name));
    if (!last || *last != value) {
      last = value;
      tally.add(simulator.now().time, value);
    }
  }
  void onRound(const Simulator& simulator, const Round& round) override {
    if (!probe.port) {
      readVariable(simulator);
      return;
    }
    for (const Round::Sent& sent : round.sent) {
      tally.add(round.moment.time, partOf(*sent.value, probe.fields));
    }
  }

  trace::Probe probe;
  trace::Tally tally;
  std::optional<Value> last;
};

QString textOf(std::optional<double> result) { return result ? QString::number(*result, 'g', 17) : "none"; }

} // namespace

class BufferedStatisticsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void agreeWithSamplesTakenOneByOne_data() {
    QTest::addColumn<QString>("address");
    QTest::addColumn<QStringList>("names");
    const QStringList ofLevels{"mean", "min", "max", "final", "increase", "integral"};
    QTest::newRow("a count") << "/a.count" << ofLevels;
    QTest::newRow("with a revision") << "/a.tens" << ofLevels;
    QTest::newRow("any value") << "/a.level" << ofLevels;
    QTest::newRow("a field") << "/a.out.field" << ofLevels + QStringList{"count", "sum", "p90"};
    QTest::newRow("only counted") << "/a.out.field" << QStringList{"count"};
    QTest::newRow("whole messages") << "/a.out" << QStringList{"count"};
  }
  void agreeWithSamplesTakenOneByOne() {
    QFETCH(QString, address);
    QFETCH(QStringList, names);
    const NetworkPtr network = oneErratic();
    std::vector<trace::Response> responses;
    for (const QString& name : names) {
      responses.push_back(trace::resolveResponse(*network, (address + ':' + name).toStdString()));
    }
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
      const Ticks warmup = seed % 2 == 0 ? 0 : 700;
      Simulator tapped(network, {.seed = seed});
      trace::Statistics statistics(*network, responses, warmup);
      statistics.attach(tapped);
      Simulator observed(network, {.seed = seed});
      Witness witness(responses.front().probe, warmup);
      witness.onRound(observed, {});
      observed.observe(witness);
      for (const Ticks end : {500, 701, 1500, 3000}) {
        tapped.run(end);
        observed.run(end);
        const std::vector<std::optional<double>> results = statistics.results(end);
        for (std::size_t index = 0; index < results.size(); ++index) {
          QCOMPARE(textOf(results[index]), textOf(witness.tally.result(responses[index].statistic, end)));
        }
      }
    }
  }
};

QTEST_GUILESS_MAIN(BufferedStatisticsTest)
#include "buffered_statistics_test.moc"
