#include <devs/block.h>
#include <devs/simulator.h>

#include <QTest>

#include <cmath>
#include <random>

namespace {

using namespace devs;

/// Rings when it is due, and is set anew, in ticks, by each input.
struct Alarm {
  static void describe(Block<Alarm>& block) {
    block.ports = {.inputs = {"set"}, .outputs = {"ring"}};
    block.show("rang", &Alarm::rang);
  }
  [[nodiscard]] Ticks ta() const { return sigma; }
  void internal(Context& context) {
    rang = context.now();
    sigma = never;
    context.send(0, 0);
  }
  void external(Context&, Ticks, const Bag& bag) { sigma = bag.last(0)->integer(); }

  Ticks sigma = never;
  Ticks rang = -1;
};

/// Ticks once in each tick, and stops the run at the tenth.
struct Stopper {
  static void describe(Block<Stopper>& block) { block.ports = {.outputs = {"ring"}}; }
  [[nodiscard]] Ticks ta() const { return 1; }
  void internal(Context& context) const {
    context.send(0, 0);
    if (context.now() == 10) {
      context.stop();
    }
  }
};

/// Sends on both outputs once in each tick.
struct Counter {
  static void describe(Block<Counter>& block) {
    block.ports = {.outputs = {"one", "other"}};
    block.show("count", &Counter::count);
  }
  [[nodiscard]] Ticks ta() const { return 1; }
  void output(Output& output) const {
    output.send(0, count);
    output.send(1, count);
  }
  void internal(Context& /*context*/) { ++count; }

  std::int64_t count = 0;
};

struct Fragile {
  static void describe(Block<Fragile>& block) { block.ports = {.inputs = {"in"}}; }
  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    kept = bag.take(*bag.begin());
    if (context.now() == 3) {
      throw std::runtime_error("broken");
    }
  }

  Value kept;
};

struct KeptSamples : SampleSink {
  void onSample(std::size_t /*key*/, Moment moment, const Value& value) override {
    times.push_back(moment.time);
    values.push_back(value);
  }
  [[nodiscard]] bool onlyCounts(std::size_t /*key*/) const override { return isCounting; }

  bool isCounting = false;
  std::vector<Ticks> times;
  std::vector<Value> values;
};

struct Die {
  static void describe(Block<Die>& block) { block.show("draw", &Die::draw); }
  explicit Die(const Setup& setup) : draw(setup.random.unit()) {}
  double draw;
};

struct Flood {
  static void describe(Block<Flood>& block) { block.ports = {.outputs = {"out"}}; }
  [[nodiscard]] Ticks ta() const { return 1; }
  void output(Output& out) const {
    while (out.now() > 0) {
      out.send(0);
    }
  }
};

NetworkPtr alarms(int count, const std::vector<std::pair<ComponentId, ComponentId>>& wires = {}) {
  const auto type = makeType<Alarm>("test.Alarm");
  NetworkBuilder builder(*Resolution::of(1));
  for (int index = 1; index <= count; ++index) {
    builder.addAtomic(rootComponent, "a" + std::to_string(index), type);
  }
  for (const auto& [from, to] : wires) {
    builder.couple(rootComponent, from, "ring", to, "set");
  }
  return builder.build();
}

void setAlarm(Simulator& simulator, ComponentId alarm, Ticks at, Ticks sigma) {
  simulator.inject({{at, 1}, {alarm, Side::Input, 0}, sigma});
}

std::optional<RunError> failureOf(Simulator& simulator) {
  try {
    simulator.run();
  } catch (const RunError& error) {
    return error;
  }
  return std::nullopt;
}

double drawOf(const std::string& name, const std::optional<std::string>& stream, const RunOptions& options = {}) {
  NetworkBuilder builder;
  builder.addAtomic(rootComponent, "before " + name, makeType<Die>("test.Die"));
  const ComponentId die = builder.addAtomic(rootComponent, name, makeType<Die>("test.Die"), {}, {.stream = stream});
  return Simulator(builder.build(), options).variable(die, 0).number();
}

} // namespace

class KernelTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void settledComesAfterAllElseAtItsInstantAndStagesInOrder() {
    Simulator simulator(alarms(5, {{1, 2}}));
    setAlarm(simulator, 1, 7, 0);
    setAlarm(simulator, 3, 7, settledStage(4));
    setAlarm(simulator, 4, 7, settled);
    setAlarm(simulator, 5, 7, settled);
    std::string order;
    while (simulator.round()) {
      for (ComponentId alarm = 1; alarm <= 5; ++alarm) {
        order += simulator.variable(alarm, 0) == Value(7) ? "x" : "-";
      }
      order += ' ';
    }
    QCOMPARE(order, "----- x---- xx--- xx-xx xxxxx ");
  }

  void inputCanCallOffAWaitToSettle() {
    Simulator simulator(alarms(1));
    setAlarm(simulator, 1, 7, settled);
    simulator.inject({{7, 2}, {1, Side::Input, 0}, 3});
    simulator.round();
    QVERIFY(simulator.waitsToSettle(1) && simulator.inStep());
    Simulator copy = simulator;
    copy.run();
    QCOMPARE(copy.variable(1, 0), Value(10));
  }

  void aStopAmongStepsWithNoTiesEndsTheRun() {
    NetworkBuilder builder(*Resolution::of(1));
    builder.addAtomic(rootComponent, "stopper", makeType<Stopper>("test.Stopper"));
    Simulator simulator(builder.build());
    simulator.run(100);
    QVERIFY(simulator.stopped());
    QCOMPARE(simulator.now().time, 10);
  }

  void aRoundThatFailsGivesNoSamples() {
    // The second output goes nowhere, to the same atomic or to another.
    for (const std::size_t receiverOfOther : {2, 0, 1}) {
      NetworkBuilder builder(*Resolution::of(1));
      const ComponentId counter = builder.addAtomic(rootComponent, "counter", makeType<Counter>("test.Counter"));
      const std::array receivers{builder.addAtomic(rootComponent, "a", makeType<Fragile>("test.Fragile")),
                                 builder.addAtomic(rootComponent, "b", makeType<Fragile>("test.Fragile"))};
      builder.couple({counter, Side::Output, 0}, {receivers[0], Side::Input, 0});
      if (receiverOfOther < receivers.size()) {
        builder.couple({counter, Side::Output, 1}, {receivers.at(receiverOfOther), Side::Input, 0});
      }
      Simulator simulator(builder.build());
      KeptSamples samples;
      simulator.sampleVariable(samples, 0, counter, 0, {});
      simulator.sampleMessages(samples, 1, {counter, Side::Output, 0}, {});
      QVERIFY_THROWS_EXCEPTION(RunError, simulator.run(10));
      QCOMPARE(samples.times, (std::vector<Ticks>{0, 1, 1, 2, 2}));
    }
  }

  void aMessageThatItsReceiverTakesIsStillSampled() {
    NetworkBuilder builder(*Resolution::of(1));
    const ComponentId counter = builder.addAtomic(rootComponent, "counter", makeType<Counter>("test.Counter"));
    const ComponentId taker = builder.addAtomic(rootComponent, "taker", makeType<Fragile>("test.Fragile"));
    builder.couple({counter, Side::Output, 0}, {taker, Side::Input, 0});
    Simulator simulator(builder.build());
    KeptSamples whole;
    KeptSamples counted;
    counted.isCounting = true;
    simulator.sampleMessages(whole, 0, {counter, Side::Output, 0}, {});
    simulator.sampleMessages(counted, 0, {counter, Side::Output, 0}, {});
    simulator.run(1);
    simulator.forget(whole);
    simulator.run(2);
    QVERIFY(whole.values == std::vector<Value>{0});
    QCOMPARE(counted.times, (std::vector<Ticks>{1, 2}));
    QVERIFY(std::ranges::none_of(counted.values, &Value::isNone));
  }

  void siblingsCannotShareAName() {
    NetworkBuilder builder;
    builder.addAtomic(rootComponent, "a", makeType<Die>("test.Die"));
    builder.addCoupled(rootComponent, "a", {});
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, builder.build());
  }

  void roundsDurationsAsTyped() {
    const Resolution hundredths = *Resolution::of(0.01);
    QCOMPARE(hundredths.ticks(1.005), 101); // The double lies below the half.
    QCOMPARE(hundredths.ticks(1.00499), 100);
    QCOMPARE(hundredths.ticks(-0.005), 0);
    QCOMPARE(Resolution().ticks(0.1) * 3, Resolution().ticks(0.3));
    QCOMPARE(Resolution().ticks(86400000.1), 86'400'000'100'000'000);
    QCOMPARE(Resolution().ticks(1e20), tooFar);
    QCOMPARE(Resolution().ticks(INFINITY), never);
    QCOMPARE(hundredths.ticksRoundedUp(1.001), 101);
    QCOMPARE(hundredths.ticksRoundedUp(1.1), 110);
    QVERIFY_THROWS_EXCEPTION(std::domain_error, static_cast<void>(hundredths.ticks(-0.006)));
    QVERIFY_THROWS_EXCEPTION(std::domain_error, static_cast<void>(hundredths.ticks(NAN)));
    QVERIFY(!Resolution::of(0.5) && !Resolution::of(10) && !Resolution::of(1e-16) && Resolution::of(1e-15));
  }

  void spellsTimesExactly() {
    const Resolution nano;
    QCOMPARE(nano.format(0), "0");
    QCOMPARE(nano.format(10'000'000'000), "10");
    QCOMPARE(nano.format(9'007'199'254'740'993), "9007199.254740993");
    QCOMPARE(Resolution::of(1)->format(100), "100");
    QCOMPARE(nano.parse("9007199.254740993"), 9'007'199'254'740'993);
    QCOMPARE(nano.parse("2.5E+3"), 2'500'000'000'000);
    QCOMPARE(nano.parse("5e-10"), 1);
    QVERIFY(nano.units(9'007'199'254'740'993) == 9007199.254740993);
    QVERIFY(!nano.parse("") && !nano.parse("1.2.3") && !nano.parse("-1") && !nano.parse("1e"));
  }

  void comparesAndSpellsValues() {
    QVERIFY(Value(1) == Value(1.0) && Value(NAN) == Value(NAN) && Value(true) != Value(1));
    QVERIFY(Value(9'007'199'254'740'993) != Value(9'007'199'254'740'992.0));
    const Value record = Value::record({{"b", 1}, {"a", "x\n\x01"}, {"b", Value::list({INFINITY, 0.5})}});
    QCOMPARE(toText(record), R"({"a":"x\n\u0001","b":["inf",0.5]})");
    QCOMPARE(toText(record.with("a", 1e15).with("c", false)), R"({"a":1e+15,"b":["inf",0.5],"c":false})");
    QCOMPARE(levelOf(signalValue(std::vector{1.0, 2.0, 3.0}), 2), 17);
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, static_cast<void>(Value(1.5).integer()));
  }

  void keepsOnlyTheLastOfManyDeadlines() {
    constexpr int count = 50;
    std::mt19937_64 engine(1);
    Simulator simulator(alarms(count));
    std::vector<Ticks> due(count + 1, -1);
    for (Ticks time = 0; time < 20'000; ++time) {
      const auto alarm = static_cast<ComponentId>(1 + engine() % count);
      const auto sigma = static_cast<Ticks>(20'000 + (engine() >> (2 + engine() % 60)));
      setAlarm(simulator, alarm, time, sigma);
      due[alarm] = time + sigma;
    }
    simulator.run();
    QCOMPARE(simulator.counts().internal, count);
    for (ComponentId alarm = 1; alarm <= count; ++alarm) {
      QCOMPARE(simulator.variable(alarm, 0).integer(), due[alarm]);
    }
  }

  void takesInputBeforeAReplacedDeadline() {
    Simulator simulator(alarms(2));
    setAlarm(simulator, 1, 0, 100);
    setAlarm(simulator, 1, 1, 5000);
    simulator.run(200);
    QCOMPARE(simulator.nextTime(), 5001);
    setAlarm(simulator, 2, 2, 3);
    QVERIFY(simulator.step() && simulator.step());
    QCOMPARE(simulator.variable(2, 0).integer(), 5);
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, setAlarm(simulator, 2, 5, 1));
  }

  void namesOnlyTheCycleOfALoop() {
    Simulator simulator(alarms(5, {{1, 2}, {2, 3}, {3, 2}, {3, 4}, {4, 5}}), {.maxRounds = 100});
    setAlarm(simulator, 1, 7, 0);
    const auto failure = failureOf(simulator);
    QVERIFY(failure);
    QCOMPARE(failure->culprits(), (std::vector<ComponentId>{2, 3}));
    QCOMPARE(failure->moment().time, 7);
    QVERIFY(QString(failure->what()).contains("max_rounds"));
    QVERIFY(simulator.finished() && !simulator.round() && !simulator.copyable());
  }

  void stopsAnAtomicThatEmitsWithoutEnd() {
    NetworkBuilder builder;
    builder.addAtomic(rootComponent, "flood", makeType<Flood>("test.Flood"));
    Simulator simulator(builder.build(), {.maxMessages = 1000});
    const auto failure = failureOf(simulator);
    QVERIFY(failure && QString(failure->what()).contains("/flood: more than 1000 messages"));
  }

  void derivesStreamsFromSeedReplicationAndPath() {
    const double plain = drawOf("die", {});
    QVERIFY(drawOf("renamed", "die") == plain);
    QVERIFY(drawOf("renamed", {}) != plain);
    QVERIFY(drawOf("die", {}, {.seed = 2}) != plain);
    QVERIFY(drawOf("die", {}, {.replication = 1}) != plain);
  }

  void refusesMalformedNetworks() {
    const Ports ports{.inputs = {"in"}, .outputs = {"out"}};
    NetworkBuilder builder({}, ports);
    const ComponentId outer = builder.addCoupled(rootComponent, "outer", ports);
    const ComponentId inner = builder.addCoupled(outer, "inner", ports);
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, builder.couple({rootComponent}, {inner}));
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, builder.couple({rootComponent}, {outer, Side::Input, 1}));
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, builder.addCoupled(outer, "a/b", ports));
    builder.couple(inner, inner, "in", inner, "out");
    builder.couple(outer, inner, "out", inner, "in");
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, builder.build());
  }

  void refusesRoutesThatDoubleAtEveryLevel() {
    const Ports ports{.inputs = {"a", "b"}};
    NetworkBuilder builder({}, ports);
    ComponentId level = rootComponent;
    for (int depth = 0; depth < 64; ++depth) {
      const ComponentId child = builder.addCoupled(level, "level", ports);
      for (PortIndex wire = 0; wire < 4; ++wire) {
        builder.couple({level, Side::Input, wire / 2}, {child, Side::Input, wire % 2});
      }
      level = child;
    }
    builder.couple(level, level, "a", builder.addAtomic(level, "alarm", makeType<Alarm>("test.Alarm")), "set");
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument, builder.build());
  }
};

QTEST_GUILESS_MAIN(KernelTest)
#include "kernel_test.moc"
