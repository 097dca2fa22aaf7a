#include "queueing/naive_plant.h"
#include "queueing/rig.h"

#include <QTest>

#include <numeric>

namespace devs::test {
namespace {

constexpr int plantHorizon = 80;

class PlantMaker {
public:
  explicit PlantMaker(std::uint64_t seed) : random_(seed) {}

  Plant make() {
    Plant plant;
    plant.steps.resize(static_cast<std::size_t>(between(2, 5)));
    for (Plant::Step& step : plant.steps) {
      makeStep(step);
    }
    for (int index = 0; index < std::ssize(plant.steps); ++index) {
      makeWays(plant, index);
    }
    const int jobs = between(20, 50);
    for (int id = 1; id <= jobs; ++id) {
      Plant::Job job{id,
                     between(0, 50),
                     oneIn(3) ? between(0, static_cast<int>(plant.steps.size()) - 1) : 0,
                     between(0, 999) * 100 + id,
                     between(0, 1),
                     {}};
      std::generate_n(std::back_inserter(job.work), plant.steps.size(), [&] { return between(1, 4); });
      plant.jobs.push_back(job);
    }
    return plant;
  }

private:
  int between(int low, int high) { return low + static_cast<int>(random_() % static_cast<unsigned>(high - low + 1)); }
  bool oneIn(int count) { return between(1, count) == 1; }

  void makeStep(Plant::Step& step) {
    step.servers = between(1, 3);
    if (oneIn(8)) {
      step.discipline = oneIn(2) ? "fifo" : "lifo";
    }
    if (oneIn(8)) {
      step.build = Plant::Build::PoolAndDelay;
      return;
    }
    step.capacity = oneIn(5) ? Plant::unlimited : between(0, 2);
    if (oneIn(8)) {
      step.build = Plant::Build::QueueAndDelay;
      return;
    }
    if (step.discipline == "priority" && oneIn(3)) {
      step.preemption = oneIn(2) ? "resume" : "restart";
    }
    step.patience = oneIn(3) ? between(1, 5) : Plant::unlimited;
    for (int time = oneIn(2) ? 0 : plantHorizon; time < plantHorizon; time += between(1, 6)) {
      // Under pre-emption all leave together, as the naive plant does not follow single servers.
      step.roster[time] = step.preemption == "none" ? between(0, 3) : (oneIn(3) ? 0 : step.servers);
    }
    bool down = false;
    for (int time = oneIn(3) ? between(0, 5) : plantHorizon; time < plantHorizon; time += between(1, down ? 3 : 9)) {
      down = !down;
      step.failures[time] = down;
    }
  }

  void makeWays(Plant& plant, int index) {
    Plant::Step& step = plant.steps[static_cast<std::size_t>(index)];
    const int last = static_cast<int>(plant.steps.size()) - 1;
    const auto isStation = [&](int to) {
      return to >= 0 && plant.steps[static_cast<std::size_t>(to)].build == Plant::Build::Station;
    };
    step.ways.resize(oneIn(2) ? 1 : 2);
    std::map<int, bool> blocksOn;
    for (Plant::Way& way : step.ways) {
      way.to = index == last ? -1 : between(index + 1, last);
      way.to = index > 0 && oneIn(10) ? between(0, index - 1) : way.to;
      way.delay = oneIn(3) ? between(1, 3) : 0;
      const bool canBlock = isStation(index) && isStation(way.to) &&
                            plant.steps[static_cast<std::size_t>(way.to)].capacity < Plant::unlimited;
      way.blocks = blocksOn.try_emplace(way.to, canBlock && !oneIn(4)).first->second;
    }
    step.takesShorterWay =
        step.ways.size() == 2 && isStation(step.ways[0].to) && isStation(step.ways[1].to) && oneIn(2);
    // The naive plant does not follow a blocked job through a Pool or a Queue to the Station behind it.
    const auto isDirect = [&](const Plant::Way& way) { return way.to < 0 || isStation(way.to); };
    for (Plant::Way& way : step.ways) {
      way.blocks = way.blocks && !step.takesShorterWay && std::ranges::all_of(step.ways, isDirect);
    }
  }

  Random random_;
};

/// A plant made of blocks, with Assigns and Gains that change nothing strewn on its wires.
class BuiltPlant {
public:
  BuiltPlant(const Plant& plant, std::uint64_t seed) : plant_(plant), random_(seed) {
    for (int index = 0; index < std::ssize(plant.steps); ++index) {
      addStep(index);
    }
    for (int index = 0; index < std::ssize(plant.steps); ++index) {
      addWays(index);
    }
    for (const Plant::Job& job : plant.jobs) {
      std::string fields = "{'id': " + toText(job.id) + ", 'priority': " + toText(job.priority);
      for (std::size_t index = 0; index < job.work.size(); ++index) {
        fields += ", 'w" + toText(index) + "': " + toText(job.work[index]);
      }
      rig_.send(detour(nameOf(job.step) + ".in", "Assign"), job.time, fields + ", 'way': " + toText(job.way) + "}");
    }
  }

  std::multiset<Leaving> leavings(int before) {
    std::vector<std::string> addresses;
    addresses.reserve(exits_.size());
    for (const auto& [address, exit] : exits_) {
      addresses.push_back(address);
    }
    const Observed seen = rig_.run(addresses, plantHorizon);
    std::multiset<Leaving> leavings;
    for (const auto& [address, exit] : exits_) {
      for (const auto& [time, job] : seen.samples(address)) {
        if (time < before) {
          const auto wait = exit.second == "dropped" ? 0 : job.find("wait")->integer();
          leavings.emplace(static_cast<int>(time), exit.first, exit.second, job.find("id")->integer(), wait);
        }
      }
    }
    return leavings;
  }

private:
  static std::string nameOf(int index) { return "s" + toText(index); }
  [[nodiscard]] std::string outOf(int index) const {
    return nameOf(index) + (stepAt(index).build == Plant::Build::Station ? ".out" : "work.out");
  }
  [[nodiscard]] const Plant::Step& stepAt(int index) const { return plant_.steps[static_cast<std::size_t>(index)]; }

  /// An input that leads to `input` through a few idle blocks.
  std::string detour(std::string input, const std::string& type) {
    for (auto count = random_() % 4; count > 1; --count) {
      const std::string name = "idle" + toText(++idlers_);
      rig_.add(name, type);
      rig_.couple(name + ".out", input);
      input = name + ".in";
    }
    return input;
  }
  void wire(const std::string& from, const std::string& to, const std::string& idler = "Assign") {
    rig_.couple(from, detour(to, idler));
  }

  void addStep(int index) {
    const Plant::Step& step = stepAt(index);
    const std::string name = nameOf(index);
    const std::string work = "{'attribute': 'w" + toText(index) + "'}";
    const std::string line = "'discipline': '" + step.discipline + "'" +
                             (step.capacity < Plant::unlimited ? ", 'capacity': " + toText(step.capacity) : "");
    exits_["/" + outOf(index)] = {index, "out"};
    if (step.build == Plant::Build::Station) {
      addStation(index, line + ", 'service': " + work);
      return;
    }
    rig_.add(name + "work", "Delay", "'duration': " + work);
    if (step.build == Plant::Build::QueueAndDelay) {
      rig_.add(name, "Queue", line + ", 'requests': " + toText(step.servers));
      wire(name + "work.out", name + ".ready");
      exits_["/" + name + ".dropped"] = {index, "dropped"};
    } else {
      rig_.add(name, "Seize");
      rig_.add(name + "pool", "Pool", line + ", 'units': " + toText(step.servers));
      rig_.add(name + "free", "Release");
      wire(name + ".request", name + "pool.request");
      wire(name + "pool.grant", name + ".grant");
      wire(name + "work.out", name + "free.in");
      rig_.couple(name + "free.release", name + "pool.release");
    }
    wire(name + ".out", name + "work.in");
  }

  void addStation(int index, const std::string& parameters) {
    const Plant::Step& step = stepAt(index);
    const std::string name = nameOf(index);
    // A roster leaves the Station's servers to a Dispatcher, which must decide as the Station itself does.
    const bool hasRoster = step.failures.empty() && !step.roster.empty() && random_() % 2 == 0;
    std::vector<Value> rows;
    std::ranges::transform(step.roster, std::back_inserter(rows),
                           [](const auto& row) { return Value::list({row.first, row.second}); });
    rig_.add(name, "Station",
             parameters + ", 'servers': " + toText(step.servers) + ", 'patience': " + toText(step.patience) +
                 ", 'preemption': '" + step.preemption + "'" +
                 (hasRoster ? ", 'roster': " + toJson(Value::list(rows)) : ""));
    exits_["/" + name + ".dropped"] = {index, "dropped"};
    exits_["/" + name + ".reneged"] = {index, "reneged"};
    if (hasRoster) {
      return;
    }
    const std::string roster = step.roster.empty() ? "" : detour(name + ".set_servers", "signal.Gain");
    for (const auto& [time, servers] : step.roster) {
      rig_.send(roster, time, toText(servers));
    }
    for (const auto& [time, down] : step.failures) {
      rig_.send(detour(name + (down ? ".fail" : ".repair"), "Assign"), time);
    }
  }

  void addWays(int index) {
    const Plant::Step& step = stepAt(index);
    const std::string router = nameOf(index) + "router";
    if (step.ways.size() == 2) {
      rig_.add(router, "Router",
               step.takesShorterWay ? "'rule': 'shortest_line'" : "'rule': 'condition', 'conditions': ['way == 0']");
      wire(outOf(index), router + ".in");
    }
    for (std::size_t number = 1; number <= step.ways.size(); ++number) {
      const Plant::Way& way = step.ways[number - 1];
      if (way.to < 0) {
        continue;
      }
      std::string from = step.ways.size() == 2 ? router + ".out" + toText(number) : outOf(index);
      if (way.delay > 0) {
        const std::string belt = nameOf(index) + "belt" + toText(number);
        rig_.add(belt, "Delay", "'duration': " + toText(way.delay));
        wire(from, belt + ".in");
        from = belt + ".out";
      }
      wire(from, nameOf(way.to) + ".in");
      if (way.blocks) {
        wire(nameOf(way.to) + ".room", nameOf(index) + ".next_room", "signal.Gain");
      }
      if (step.takesShorterWay) {
        wire(nameOf(way.to) + ".load", router + ".load" + toText(number), "signal.Gain");
      }
    }
  }

  const Plant& plant_;
  Random random_;
  Rig rig_;
  int idlers_ = 0;
  std::map<std::string, std::pair<int, std::string>> exits_;
};

QString firstOnlyIn(const std::multiset<Leaving>& these, const std::multiset<Leaving>& those) {
  std::vector<Leaving> extra;
  std::ranges::set_difference(these, those, std::back_inserter(extra));
  if (extra.empty()) {
    return "nothing";
  }
  const auto& [time, step, port, id, wait] = extra.front();
  return QString("job %1 by s%2.%3 at %4, having waited %5").arg(id).arg(step).arg(port.c_str()).arg(time).arg(wait);
}

} // namespace

class RandomPlantTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void blocksAgreeWithTheNaivePlant() {
    const int plants = std::max(1500, qEnvironmentVariableIntValue("DEVS_PLANTS"));
    std::map<std::string, int> compared;
    for (int seed = 0; seed < plants; ++seed) {
      const Plant plant = PlantMaker(static_cast<std::uint64_t>(seed)).make();
      NaivePlant naive(plant);
      const int reached = naive.run(plantHorizon);
      const std::multiset<Leaving> leavings = BuiltPlant(plant, static_cast<std::uint64_t>(seed)).leavings(reached);
      QVERIFY2(leavings == naive.leavings,
               qPrintable(QString("seed %1: the blocks have %2; the naive plant has %3")
                              .arg(seed)
                              .arg(firstOnlyIn(leavings, naive.leavings), firstOnlyIn(naive.leavings, leavings))));
      for (const Leaving& leaving : leavings) {
        ++compared[std::get<2>(leaving)];
      }
    }
    QCOMPARE_GT(compared["out"], 20 * plants);
    QCOMPARE_GT(compared["dropped"], 2 * plants);
    QCOMPARE_GT(compared["reneged"], plants / 2);
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::RandomPlantTest)
#include "random_plant_test.moc"
