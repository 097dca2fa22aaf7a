#include "editing/grouping.h"
#include "editing/rename.h"
#include "model/runs.h"
#include "session/timeline.h"

#include <QTest>

#include <random>

namespace devs::test {
namespace {

/// It beats every `period` after its birth, and leaves with its last beat.
struct Life {
  int birth;
  int period;
  int beats;

  [[nodiscard]] int death() const { return birth + period * beats; }
  [[nodiscard]] bool beatsAt(int time) const { return time > birth && time <= death() && (time - birth) % period == 0; }
  [[nodiscard]] bool isAliveAfter(int time) const { return birth <= time && time < death(); }
};

constexpr int lastTime = 40;

std::vector<Life> drawLives(unsigned seed) {
  std::mt19937 random(seed);
  const auto from1To = [&](unsigned most) { return static_cast<int>(random() % most) + 1; };
  std::vector<Life> lives(15);
  int time = 1;
  for (Life& life : lives) {
    time += from1To(3) - 1;
    life = {time, from1To(3), from1To(4)};
  }
  return lives;
}

/// Each member hears all the others. A beat's value is 1000 times its number, plus the beats that it has heard.
model::Model modelOfLives(const std::vector<Life>& lives) {
  QStringList rows;
  for (const Life& life : lives) {
    rows << QString("[%1, %2, %3]").arg(life.birth).arg(life.period).arg(life.beats);
  }
  return modelOf("`Parent`: {`parameters`: {`plan`: [" + rows.join(',') +
                     "]}, `script`: [`function init() return { next = 1 } end`,"
                     " `function ta(s, p) return p.plan[s.next] and at(p.plan[s.next][1]) or inf end`,"
                     " `function internal(s, p) while p.plan[s.next] and p.plan[s.next][1] == now() do`,"
                     " `structure.add('child', { period = p.plan[s.next][2], beats = p.plan[s.next][3] })`,"
                     " `s.next = s.next + 1 end end`]},"
                     "`Child`: {`inputs`: [`in`], `outputs`: [`out`], `clock`: `internal`,"
                     " `parameters`: {`id`: 0, `period`: 1, `beats`: 1}, `script`: ["
                     " `function init(p) return { heard = 0, left = p.beats, period = p.period } end`,"
                     " `function ta(s, p) return p.period end`,"
                     " `function output(s, p) emit('out', 1000 * p.id + s.heard) end`,"
                     " `function internal(s) s.left = s.left - 1; if s.left == 0 then structure.remove() end end`,"
                     " `function external(s, e, bag) s.heard = s.heard + #bag end`]},"
                     "`Main`: {`outputs`: [`out`], `components`: [{`name`: `parent`, `type`: `Parent`},"
                     " {`name`: `child`, `type`: `Child`, `count`: 0, `dynamic`: true, `parameters`: {`id`: `=i`}}],"
                     " `couplings`: [{`from`: `child.out`, `to`: `child.in`, `pattern`: `all`},"
                     " {`from`: `child.out`, `to`: `out`}]}",
                 QString(", `simulation`: {`until`: %1}").arg(lastTime));
}

int heardBefore(const std::vector<Life>& lives, const Life& hearer, int end) {
  int heard = 0;
  for (int time = hearer.birth + 1; time < end; ++time) {
    for (const Life& other : lives) {
      heard += &other != &hearer && other.beatsAt(time) ? 1 : 0;
    }
  }
  return heard;
}

/// At time 5, `boss` runs the Lua in `deed`.
model::Model bossWho(const QString& deed, const QString& types, const QString& components, const QString& wires = {}) {
  return modelOf(types +
                     "`Boss`: {`script`: [`function ta() return now() < 5 and 5 or inf end`, `function internal() " +
                     deed + " end`]}, `Main`: {`outputs`: [`out`], `components`: [{`name`: `boss`, `type`: `Boss`}, " +
                     components + "], `couplings`: [" + wires + "]}",
                 ", `simulation`: {`until`: 9}");
}

QString timesOfOutputs(const model::Model& model) {
  QStringList times;
  for (const QString& row : traceOf(model).filter(",/,output,")) {
    times << row.section(',', 0, 0);
  }
  return times.join(' ');
}

} // namespace

class PopulationsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aRampThatJoinsLateKeepsTheModelsTime() {
    const model::Model late =
        bossWho("structure.add('ramp')", "", "{`name`: `ramp`, `type`: `signal.Ramp`, `count`: 0, `dynamic`: true}");
    QCOMPARE(tableOf(late, {"/ramp[1].out"}, {"--every", "9"}).last(), "9,9");
  }

  void aLevelCannotEnterAPopulation() {
    const model::Model fed = bossWho("structure.add('tank')", "",
                                     "{`name`: `flow`, `type`: `signal.Constant`},"
                                     "{`name`: `tank`, `type`: `signal.Integrator`, `count`: 1, `dynamic`: true}",
                                     "{`from`: `flow.out`, `to`: `tank.in`}");
    QVERIFY(refusalOf(fed).contains("joins later would miss"));
  }

  void decouplingTwoArraysCutsAnyPattern() {
    const model::Model chain =
        bossWho("structure.decouple('a.out', 'b.in')", "",
                "{`name`: `a`, `type`: `queueing.Source`, `count`: 2, `parameters`: {`interval`: 2}},"
                "{`name`: `b`, `type`: `queueing.Sink`, `count`: 2}",
                "{`from`: `a.out`, `to`: `b.in`, `pattern`: `next`}, {`from`: `b.out`, `to`: `out`}");
    QCOMPARE(timesOfOutputs(chain), "0 2 4");
  }

  void aScriptFollowsItsPopulationsNewName() {
    model::Model shop = exampleNamed("elastic-servers");
    const model::Id servers = shop.findType(shop.root)->findComponent("server")->id;
    QVERIFY_THROWS_EXCEPTION(EditError, group(shop, shop.root, std::vector{servers}));
    const QString before = tableOf(shop, {"sum(/server.busy)"}, {"--until", "30"}).last();
    renameComponent(shop, shop.root, servers, "clerk");
    QCOMPARE(tableOf(shop, {"sum(/clerk.busy)"}, {"--until", "30"}).last(), before);
  }

  void membersHearThoseWhoLiveWithThem() {
    for (unsigned seed = 1; seed <= 40; ++seed) {
      const std::vector<Life> lives = drawLives(seed);
      QStringList expected;
      for (int time = 0; time <= lastTime; ++time) {
        for (int number = 1; const Life& life : lives) {
          if (life.beatsAt(time)) {
            expected << QString("%1,1,/,output,out,%2").arg(time).arg(1000 * number + heardBefore(lives, life, time));
          }
          ++number;
        }
      }
      const QStringList trace = traceOf(modelOfLives(lives));
      QCOMPARE(trace.filter(",/,output,"), expected);
      QCOMPARE(trace.filter(",added,").size(), 15);
      QCOMPARE(trace.filter(",removed,").size(),
               std::ranges::count_if(lives, [](const Life& life) { return life.death() <= lastTime; }));
    }
  }

  void aTotalCoversThoseWhoAreAlive() {
    for (unsigned seed = 1; seed <= 20; ++seed) {
      const std::vector<Life> lives = drawLives(seed);
      const QStringList rows =
          tableOf(modelOfLives(lives), {"sum(/child.period)", "max(/child.period)"}, {"--every", "1"});
      for (int time = 0; time <= lastTime; ++time) {
        int sum = 0;
        int most = 0;
        for (const Life& life : lives) {
          sum += life.isAliveAfter(time) ? life.period : 0;
          most = std::max(most, life.isAliveAfter(time) ? life.period : 0);
        }
        QCOMPARE(rows.at(time + 1), QString("%1,%2,%3").arg(time).arg(sum).arg(most > 0 ? QString::number(most) : ""));
      }
    }
  }

  void steppingBackAndForkingRestoreTheMembers() {
    const std::vector<Life> lives = drawLives(7);
    const RunSource source{.model = std::make_shared<const model::Model>(modelOfLives(lives)),
                           .library = std::make_shared<const Library>(Library::standard())};
    const auto history = std::make_shared<History>(source, RunVariant());
    std::atomic<bool> interrupt = false;
    Timeline timeline(history, interrupt, {});
    const Network& network = *history->network();
    const auto isRightAfter = [&](const Simulator& simulator, int time) {
      for (int number = 1; const Life& life : lives) {
        const ComponentId child = network.find("/child[" + std::to_string(number) + ']').value();
        if (simulator.exists(child) != life.isAliveAfter(time) ||
            (simulator.exists(child) && simulator.variable(child, simulator.variableIndex(child, "heard")).integer() !=
                                            heardBefore(lives, life, time + 1))) {
          return false;
        }
        ++number;
      }
      return true;
    };
    for (int time = lastTime - 4; time >= 0; --time) {
      const Moment moment = endOfStep(network.resolution().ticks(time));
      timeline.approach(moment);
      timeline.advance(moment);
      Simulator fork = timeline.simulator();
      fork.run(network.resolution().ticks(time + 4));
      QVERIFY(isRightAfter(fork, time + 4));
      QVERIFY(isRightAfter(timeline.simulator(), time));
    }
  }

  void aLineOfQueueingBlocksStartsAtItsBirth() {
    const QString line = "`Line`: {`outputs`: [`out`], `components`: [{`name`: `jobs`, `type`: `queueing.Source`},"
                         " {`name`: `till`, `type`: `queueing.Station`, `parameters`: {`service`: 1.5}}],"
                         " `couplings`: [{`from`: `jobs.out`, `to`: `till.in`}, {`from`: `till.out`, `to`: `out`}]},";
    const QString lines = "{`name`: `line`, `type`: `Line`, `count`: 1, `dynamic`: true}";
    QCOMPARE(timesOfOutputs(bossWho("structure.remove('line[1]'); structure.add('line')", line, lines,
                                    "{`from`: `line.out`, `to`: `out`}")),
             "1.5 3 4.5 6.5 8");
  }

  void anIntegratorStartsAtItsBirth() {
    const QString tank =
        "`Tank`: {`components`: [{`name`: `flow`, `type`: `signal.Constant`, `parameters`: {`value`: 2}},"
        " {`name`: `level`, `type`: `signal.Integrator`, `parameters`: {`initial`: 1}}],"
        " `couplings`: [{`from`: `flow.out`, `to`: `level.in`}]},";
    const model::Model tanks =
        bossWho("structure.add('tank')", tank, "{`name`: `tank`, `type`: `Tank`, `count`: 1, `dynamic`: true}");
    QCOMPARE(tableOf(tanks, {"/tank[2]/level.x", "sum(/tank/level.x)"}, {"--every", "3"}).mid(1),
             (QStringList{"0,,1", "3,,7", "6,3,16", "9,9,28"}));
  }

  void aCouplingComesAndGoesAtTheEndOfItsRound() {
    const QString jobs = "{`name`: `jobs`, `type`: `queueing.Source`}";
    QCOMPARE(timesOfOutputs(bossWho("structure.couple('jobs.out', 'out')", {}, jobs)), "6 7 8 9");
    const QString twice = "for n = 1, 2 do structure.decouple('jobs.out', 'out') end";
    QCOMPARE(timesOfOutputs(bossWho(twice, {}, jobs, "{`from`: `jobs.out`, `to`: `out`}")), "0 1 2 3 4 5");
  }

  void aWrongRequestFailsTheRun_data() {
    QTest::addColumn<QString>("deed");
    QTest::addColumn<QString>("words");
    QTest::newRow("no such population") << "structure.add('ends')" << "ends";
    QTest::newRow("no such parameter") << "structure.add('end', { colour = 1 })" << "colour";
    QTest::newRow("no such port") << "structure.couple('end.exit', 'out')" << "exit";
    QTest::newRow("no member") << "structure.remove()" << "member";
    QTest::newRow("endless growth") << "while true do structure.add('end') end" << "limit";
  }
  void aWrongRequestFailsTheRun() {
    QFETCH(QString, deed);
    QFETCH(QString, words);
    const QString said =
        refusalOf(bossWho(deed, {}, "{`name`: `end`, `type`: `queueing.Sink`, `count`: 1, `dynamic`: true}"),
                  {"--script-memory", "16"});
    QVERIFY2(said.contains(words) && said.contains("/boss"), qPrintable(said));
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::PopulationsTest)
#include "populations_test.moc"
