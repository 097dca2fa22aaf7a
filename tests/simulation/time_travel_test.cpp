#include "run_fixture.h"

#include <random>

using namespace devs;
using namespace devs::gui;
using namespace devs::test;

namespace {

/// Randomly wired atomics that mix all they receive into their state, and a nested Station that feeds one of them.
/// Each burns time, so that checkpoints are taken.
std::string randomNetwork(std::mt19937& random) {
  const std::string script = R"(
    function init() return { hash = 1, wait = random.integer(0, 2) } end
    function ta(s) return s.wait end
    function internal(s, p)
      for i = 1, 30000 do s.hash = (s.hash * 31 + p.salt) % 1000003 end
      s.wait = random.integer(0, 3)
      emit('out', s.hash)
    end
    function external(s, e, bag)
      for _, v in bag:each() do s.hash = (s.hash * 17 + (tonumber(v) or v.wait * 8 // 1)) % 1000003 end
      s.wait = math.max(s.wait - e, 0)
      if s.hash % 5 == 0 then emit('out', s.hash) end
    end)";
  const std::array confluences{"internal-first", "external-first"};
  const unsigned count = 2 + random() % 4;
  std::vector<Value> components;
  std::vector<Value> couplings;
  const auto name = [](unsigned index) { return "a" + std::to_string(index); };
  for (unsigned index = 0; index < count; ++index) {
    components.push_back(
        Value::record({{"name", name(index)}, {"type", "A"}, {"confluence", confluences[random() % 2]}}));
    for (int wire = 0; wire < 2; ++wire) {
      couplings.push_back(Value::record({{"from", name(index) + ".out"}, {"to", name(random() % count) + ".in"}}));
    }
  }
  components.push_back(Value::record({{"name", "line"}, {"type", "Line"}}));
  couplings.push_back(Value::record({{"from", name(random() % count) + ".out"}, {"to", "line.in"}}));
  couplings.push_back(Value::record({{"from", "line.out"}, {"to", "a0.in"}}));
  return R"({"format": "devs-studio", "version": 1, "root": "Top", "simulation": {"until": 60, "seed": )" +
         std::to_string(random() % 1000) +
         R"(}, "types": {"A": {"inputs": ["in"], "outputs": ["out"], "parameters": {"salt": 1}, "script": )" +
         toJson(script) + R"(}, "Line": {"inputs": ["in"], "outputs": ["out"],
    "components": [{"name": "station", "type": "queueing.Station",
                    "parameters": {"service": {"distribution": "exponential", "mean": 2}}}],
    "couplings": [{"from": "in", "to": "station.in"}, {"from": "station.out", "to": "out"}]}, "Top": {"components": )" +
         toJson(Value::list(components)) + R"(, "couplings": )" + toJson(Value::list(couplings)) + "}}}";
}

void moveAtRandom(Rig& rig, std::mt19937& random) {
  switch (random() % 9) {
  case 0:
    rig.run.setPace(random() % 2 == 0 ? Pace() : Pace{.kind = Pace::Kind::RoundsPerSecond, .rate = 2000});
    rig.run.run();
    QVERIFY(QTest::qWaitFor(
        [&, goal = rig.frame().counts.steps + random() % 20] {
          return rig.run.state() != RunState::Running || rig.frame().counts.steps >= goal;
        },
        patience));
    rig.run.pause();
    break;
  case 1:
    rig.run.step();
    break;
  case 2:
    rig.run.stepRound();
    break;
  case 3:
    rig.run.stepBack();
    break;
  case 4:
    rig.run.stepRoundBack();
    break;
  case 5:
    rig.run.seek(endOfStep(static_cast<Ticks>(random() % 50) * unit));
    break;
  case 6:
    rig.run.seek({.time = static_cast<Ticks>(random() % 50) * unit, .round = static_cast<std::uint32_t>(random() % 3)});
    break;
  default:
    if (rig.frame().network) {
      rig.run.inject({.moment = {.time = rig.frame().cursor.time + static_cast<Ticks>(random() % 3) * 5 * unit},
                      .port = rig.input("/a" + std::to_string(random() % 2), random() % 2 == 0 ? "in" : "salt"),
                      .value = random() % 100});
    }
  }
}

std::string describeAtomics(const std::vector<AtomicView>& atomics) {
  std::string text;
  for (const AtomicView& atomic : atomics) {
    text += atomic.component + toJson(Value::record(atomic.state)) + std::to_string(atomic.deadline) + "\n";
  }
  return text;
}

std::string describeAtomics(const Simulator& simulator) {
  std::vector<AtomicView> atomics;
  for (const ComponentId id : simulator.network().children(rootComponent)) {
    if (simulator.network().type(id) == nullptr) {
      continue;
    }
    atomics.push_back({.component = simulator.network().name(id), .state = {}, .deadline = simulator.deadline(id)});
    for (const char* name : {"hash", "wait"}) {
      atomics.back().state.push_back({name, simulator.variable(id, simulator.variableIndex(id, name))});
    }
  }
  return describeAtomics(atomics);
}

Samples straightHashes(Simulator simulator, Moment last) {
  const ComponentId id = simulator.network().find("/a0").value();
  Samples samples;
  do {
    const double hash = simulator.variable(id, simulator.variableIndex(id, "hash")).number();
    if (samples.empty() || samples.back().second != hash) {
      samples.emplace_back(simulator.now(), hash);
    }
  } while (simulator.now() < last && simulator.round());
  return samples;
}

} // namespace

class TimeTravelTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void anyMixOfMovesEqualsAStraightRun_data() {
    QTest::addColumn<unsigned>("seed");
    for (unsigned seed = 1; seed <= 10; ++seed) {
      QTest::addRow("seed %u", seed) << seed;
    }
  }

  void anyMixOfMovesEqualsAStraightRun() {
    QFETCH(unsigned, seed);
    std::mt19937 random(seed);
    Rig rig(randomNetwork(random));
    *rig.library = Library::standard();
    rig.run.setPlots({plotOf("/a0.hash")});
    rig.run.step();
    for (int turn = 0; turn < 12; ++turn) {
      for (unsigned burst = 1 + random() % 3; burst > 0; --burst) {
        moveAtRandom(rig, random);
      }
      QVERIFY(rig.settle());
      QVERIFY2(!rig.frame().failure, rig.frame().failure.value_or(Failure()).message.c_str());
      Simulator straight = rig.straight();
      runThrough(straight, rig.frame().cursor);
      QCOMPARE(straight.now(), rig.frame().cursor);
      QCOMPARE(straight.counts(), rig.frame().counts);
      QCOMPARE(describeAtomics(rig.frame().atomics), describeAtomics(straight));
    }
    QCOMPARE(recordedSamples(rig.run, "/a0.hash"), straightHashes(rig.straight(), rig.frame().head));
  }
};

QTEST_GUILESS_MAIN(TimeTravelTest)
#include "time_travel_test.moc"
