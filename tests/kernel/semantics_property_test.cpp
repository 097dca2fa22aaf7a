#include "kernel/naive_simulator.h"
#include "trace/rows.h"

#include <QTest>

namespace {

using namespace devs;
using namespace devs::test;

const Ports chaosPorts{.inputs = {"in0", "in1"}, .outputs = {"out0", "out1"}};

template <Clock Kind> class ChaosBlock {
public:
  static void describe(Block<ChaosBlock>& block) {
    block.ports = chaosPorts;
    block.clock = Kind;
    block.parameters = {{.name = "seed", .defaultValue = 0}, {.name = "bias", .defaultValue = 0, .live = true}};
    block.show("hash", [](const ChaosBlock& self) { return self.chaos_.hash; });
  }
  explicit ChaosBlock(const Setup& setup) : chaos_{.hash = setup.parameters["seed"].integer()} {}

  [[nodiscard]] Ticks ta() const { return chaos_.ta(); }
  void output(Output& out) const { chaos_.output(emitter(out)); }
  void internal(Context& context) { chaos_.internal(emitter(context)); }
  void external(Context& context, Ticks e, const Bag& bag) { chaos_.external(emitter(context), e, inbox(bag)); }
  void confluent(Context& context, Ticks e, const Bag& bag) { chaos_.confluent(emitter(context), e, inbox(bag)); }
  void setParameter(const Environment&, PortIndex, const Value& value) { chaos_.bias = value.integer(); }

private:
  static Chaos::Send emitter(Output& out) {
    return [&out](PortIndex port, std::int64_t value) { out.send(port, value); };
  }
  static Chaos::Inbox inbox(const Bag& bag) {
    Chaos::Inbox messages;
    for (const Message& message : bag) {
      messages.emplace_back(message.port, bag.take(message).integer());
    }
    return messages;
  }

  Chaos chaos_;
};

Simulator simulatorOf(const RandomNetwork& random) {
  const auto restarting = makeType<ChaosBlock<Clock::Transition>>("test.Restarting");
  const auto steady = makeType<ChaosBlock<Clock::Internal>>("test.Steady");
  NetworkBuilder builder(*Resolution::of(1), chaosPorts);
  for (const Part& part : std::span(random.parts).subspan(1)) {
    const std::string name = part.path.substr(part.path.rfind('/') + 1);
    if (part.atomic) {
      builder.addAtomic(part.parent, name, part.clock == Clock::Internal ? steady : restarting,
                        std::vector<Field>{{"seed", part.seed}}, {.confluence = part.confluence});
    } else {
      builder.addCoupled(part.parent, name, chaosPorts);
    }
  }
  const auto endpoint = [](Pin pin) -> Endpoint {
    const auto part = static_cast<ComponentId>(pin.part);
    return pin.port == biasPort ? Endpoint{part, Side::Parameter, 1}
                                : Endpoint{part, pin.output ? Side::Output : Side::Input, pin.port};
  };
  for (const auto& [from, to] : random.wires) {
    builder.couple(endpoint(from), endpoint(to));
  }
  Simulator simulator(builder.build());
  for (const Stimulus& stimulus : random.stimuli) {
    simulator.inject({{stimulus.time, 1}, {rootComponent, Side::Input, stimulus.port}, stimulus.value});
  }
  return simulator;
}

/// Runs to the end, and returns the rows both as a transcript and in the order they came.
std::pair<Transcript, std::string> finish(Simulator& simulator) {
  Transcript transcript;
  std::string sequence;
  trace::RowObserver rows([&](const trace::Row& row) {
    const std::string path = simulator.network().path(row.model);
    const std::string cells = std::string(row.name) + "=" + toText(row.value);
    transcript[{row.moment.time, row.moment.round, path, std::string(eventName(row.event))}].push_back(cells);
    sequence += std::to_string(row.moment.time) + path + cells;
  });
  rows.attach(simulator);
  simulator.run();
  simulator.forget(rows);
  return {transcript, sequence};
}

struct SampleLog : SampleSink {
  void attach(Simulator& simulator) {
    for (const ComponentId atomic : simulator.atomics()) {
      simulator.sampleVariable(*this, atomic, atomic, 0, {});
      simulator.sampleMessages(*this, atomic, {atomic, Side::Output, atomic % 2}, {});
    }
  }
  void onSample(std::size_t key, Moment moment, const Value& value) override {
    samples.emplace_back(key, moment, value);
  }

  std::vector<std::tuple<std::size_t, Moment, Value>> samples;
};

} // namespace

class SemanticsPropertyTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void agreesWithTheNaiveSimulator() {
    Counts total;
    for (unsigned seed = 0; seed < 400; ++seed) {
      const RandomNetwork random(seed);
      Simulator simulator = simulatorOf(random);
      QVERIFY2(finish(simulator).first == NaiveSimulator(random).run(), qPrintable(QString("seed %1").arg(seed)));
      total.confluent += simulator.counts().confluent;
      total.external += simulator.counts().external;
      total.steps += simulator.counts().steps;
    }
    qInfo("%lu steps, %lu external, %lu confluent", total.steps, total.external, total.confluent);
    QVERIFY2(total.confluent > total.steps && total.external > total.steps, "the networks must be dense in ties");
  }

  void copyAndOriginalGoOnAlike() {
    int copiedInStep = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
      Simulator original = simulatorOf(RandomNetwork(seed));
      for (unsigned round = 0; round <= seed % 20; ++round) {
        original.round();
      }
      copiedInStep += original.inStep() ? 1 : 0;
      Simulator copy = original;
      const std::string expected = finish(original).second;
      QVERIFY2(finish(copy).second == expected, qPrintable(QString("seed %1").arg(seed)));
      QVERIFY(copy.counts() == original.counts());
    }
    QVERIFY(copiedInStep > 50);
  }

  /// With few wires, most rounds take the kernel's short paths, which an observer turns off.
  void aBareRunEndsAsAnObservedOne() {
    for (unsigned seed = 0; seed < 1000; ++seed) {
      RandomNetwork random(seed);
      random.wires.resize(random.wires.size() / (1 + seed % 4));
      Simulator observed = simulatorOf(random);
      Simulator bare = observed;
      SampleLog seenObserved;
      SampleLog seenBare;
      if (seed % 3 == 0) {
        seenObserved.attach(observed);
        seenBare.attach(bare);
      }
      finish(observed);
      bare.run(seed % 16);
      QVERIFY(bare.now().time <= seed % 16 && bare.nextTime() > seed % 16);
      bare.run();
      QVERIFY2(bare.counts() == observed.counts() && bare.now() == observed.now(), qPrintable(QString::number(seed)));
      QVERIFY2(seenBare.samples == seenObserved.samples, qPrintable(QString::number(seed)));
      for (const ComponentId atomic : bare.atomics()) {
        QVERIFY(bare.variable(atomic, 0) == observed.variable(atomic, 0));
      }
    }
  }

  void observingAndSteppingChangeNothing() {
    for (unsigned seed = 0; seed < 100; ++seed) {
      Simulator observed = simulatorOf(RandomNetwork(seed));
      Simulator stepped = observed;
      finish(observed);
      for (Ticks limit = 0; !stepped.finished(); ++limit) {
        const Ticks next = stepped.nextTime();
        QCOMPARE(stepped.step(limit), next <= limit);
      }
      QVERIFY(stepped.counts() == observed.counts());
      for (ComponentId id = 0; id < stepped.network().componentCount(); ++id) {
        QVERIFY(stepped.network().type(id) == nullptr || stepped.variable(id, 0) == observed.variable(id, 0));
      }
    }
  }
};

QTEST_GUILESS_MAIN(SemanticsPropertyTest)
#include "semantics_property_test.moc"
