#include "editing/diagram_edits.h"
#include "editing/rename.h"
#include "model/runs.h"
#include "session/explanation.h"
#include "session/model_tests.h"
#include "session/timeline.h"

#include <QTest>

#include <random>

using namespace devs;
using namespace devs::test;

namespace {

std::shared_ptr<const Library> sharedLibrary() { return std::make_shared<const Library>(standardLibrary()); }

/// A random diagram with one variable and random input, and what it must send by the manual's rules.
class RandomMachine {
public:
  explicit RandomMachine(unsigned seed) : random_(seed), inputFirst_(pick(2) == 0) {
    for (int& hold : holds_) {
      hold = pick(4);
    }
    for (int count = 4 + pick(8); count > 0; --count) {
      rules_.push_back({pick(3), pick(3), pick(3) - 1, pick(4) == 0, pick(3), pick(2) == 0, pick(3) > 0});
    }
    for (int count = 0, time = 0; count < 25; ++count) {
      time += pick(3);
      inputs_.push_back({time, pick(2), 1 + pick(5)});
    }
  }

  model::Model model() {
    model::Type type{.name = "It", .inputs = {"p0", "p1"}, .outputs = {"out"}};
    type.confluence = inputFirst_ ? Confluence::ExternalFirst : Confluence::InternalFirst;
    type.clock = pick(2) == 0 ? Clock::Internal : Clock::Transition;
    type.diagram = {.variables = {{"n", 0}}};
    for (std::size_t phase = 0; phase < holds_.size(); ++phase) {
      type.diagram->phases.push_back(
          {.name = "s" + std::to_string(phase), .hold = holds_[phase] > 0 ? Value(holds_[phase]) : Value()});
    }
    std::ranges::transform(rules_, std::back_inserter(type.diagram->arrows), arrowOf);
    model::Model model = modelOf("`Main`: {`components`: []}");
    model.types.push_back(type);
    return model;
  }

  model::Test test() {
    enter(0, 0);
    std::vector<Value> rows;
    for (int time = 0; time <= end; ++time) {
      std::vector<Sent> bag;
      std::ranges::copy_if(inputs_, std::back_inserter(bag), [&](const Sent& input) { return input.time == time; });
      if (!inputFirst_) {
        timeOut(time);
      }
      receive(time, bag);
      timeOut(time);
      for (const Sent& input : bag) {
        rows.push_back(Value::list({time, "p" + std::to_string(input.port), input.value}));
      }
    }
    return {.name = "random", .type = "It", .until = end, .input = Value::list(rows), .expect = Value::list(sent)};
  }

  std::vector<Value> sent;

private:
  struct Rule {
    int from;
    int to;
    /// -1 for a time-out.
    int port;
    bool takesBag;
    /// The guard is that n leaves this remainder by 2, so 2 stands for none.
    int parity;
    bool keepsTimer;
    bool sends;
  };
  struct Sent {
    int time;
    int port;
    int value;
  };
  static constexpr int end = 40;

  static model::Arrow arrowOf(const Rule& rule) {
    model::Arrow arrow{.from = "s" + std::to_string(rule.from), .to = "s" + std::to_string(rule.to)};
    arrow.guard = rule.parity < 2 ? "n % 2 == " + std::to_string(rule.parity) : "";
    arrow.actions = "n = n + 1";
    if (rule.port >= 0) {
      arrow.input = "p" + std::to_string(rule.port);
      arrow.takesBag = rule.takesBag;
      arrow.keepsTimer = rule.keepsTimer;
      arrow.actions = rule.takesBag ? "n = n + #values" : "n = n + value";
    }
    if (rule.sends) {
      arrow.outputs = {{"out", "n"}};
    }
    return arrow;
  }

  int pick(unsigned count) { return static_cast<int>(random_() % count); }
  void enter(int phase, int time) {
    const int hold = holds_.at(static_cast<std::size_t>(phase));
    phase_ = phase;
    due_ = hold > 0 ? time + hold : -1;
  }
  /// Takes the first arrow to which `gain` gives a number above 0.
  bool take(int time, const std::function<int(const Rule&)>& gain) {
    const auto rule = std::ranges::find_if(rules_, [&](const Rule& each) {
      return each.from == phase_ && (each.parity == 2 || each.parity == n_ % 2) && gain(each) > 0;
    });
    if (rule == rules_.end()) {
      return false;
    }
    if (rule->sends) {
      sent.push_back(Value::list({time, "out", n_}));
    }
    n_ += gain(*rule);
    phase_ = rule->to;
    if (rule->port < 0 || !rule->keepsTimer) {
      enter(rule->to, time);
    }
    return true;
  }
  void timeOut(int time) {
    if (due_ == time && !take(time, [](const Rule& rule) { return rule.port < 0 ? 1 : 0; })) {
      due_ = -1;
    }
  }
  void receive(int time, const std::vector<Sent>& bag) {
    const bool isTakenWhole = take(time, [&](const Rule& rule) {
      return rule.takesBag ? static_cast<int>(std::ranges::count(bag, rule.port, &Sent::port)) : 0;
    });
    for (const Sent& input : isTakenWhole ? std::vector<Sent>() : bag) {
      take(time, [&](const Rule& rule) { return !rule.takesBag && rule.port == input.port ? input.value : 0; });
    }
  }

  std::mt19937 random_;
  bool inputFirst_;
  std::array<int, 3> holds_{};
  std::vector<Rule> rules_;
  std::vector<Sent> inputs_;
  int phase_ = 0;
  int due_ = -1;
  int n_ = 0;
};

/// A model of one atomic with these keys, which gets a job at 0, 1, 2 and so on.
model::Model fedAtomic(const QString& keys, const QString& otherTypes = {}) {
  return modelOf(otherTypes + "`It`: {`inputs`: [`in`], `outputs`: [`out`], " + keys +
                     "}, `Main`: {`components`: [{`name`: `jobs`, `type`: `queueing.Source`}, {`name`: `it`, `type`: "
                     "`It`}], `couplings`: [{`from`: `jobs.out`, `to`: `it.in`}]}",
                 ", `simulation`: {`until`: 5}");
}

QString loopWith(const QString& keys) {
  return "`diagram`: {`variables`: {`count`: 0}, `phases`: [{`name`: `a`}], `arrows`: [{`from`: `a`, `to`: `a`, "
         "`input`: `in`, " +
         keys + "}]}";
}

/// The times at which a breakpoint pauses a whole run.
QString pausesOf(const model::Model& model, const model::Breakpoint& breakpoint) {
  const PreparedRun run = prepareRun(model, standardLibrary());
  Simulator simulator = run.start();
  QStringList times;
  while (!simulator.finished()) {
    std::atomic<bool> pause = false;
    const BreakpointWatch watch(simulator, std::span(&breakpoint, 1), simulator.now(), {}, pause);
    while (!watch.hit() && simulator.round()) {
    }
    if (watch.hit()) {
      times << QString::fromStdString(run.network->resolution().format(simulator.now().time));
    }
  }
  return times.join(' ');
}

const QString everyThird =
    "`diagram`: {`variables`: {`count`: 0, `full`: 0}, `phases`: [{`name`: `a`}, {`name`: `b`, `hold`: 0.5}], "
    "`arrows`: [{`from`: `a`, `to`: `b`, `input`: `in`, `guard`: `count == 2`, `actions`: `count = 0; full = full + "
    "1`}, {`from`: `a`, `to`: `a`, `input`: `in`, `actions`: `count = count + 1`}, {`from`: `b`, `to`: `a`}]}";

} // namespace

class StateDiagramTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void randomDiagramsAndTheirScriptsFollowTheRules() {
    std::size_t messages = 0;
    for (unsigned seed = 0; seed < 400; ++seed) {
      RandomMachine machine(seed);
      model::Model model = machine.model();
      const model::Test test = machine.test();
      messages += machine.sent.size();
      const std::string place = "seed " + std::to_string(seed) + ": ";
      QCOMPARE(QString::fromStdString(place + runTest(model, test, sharedLibrary(), {}).difference), place.c_str());
      convertToScript(model, "It");
      QVERIFY(model.findType("It")->isScript());
      QCOMPARE(QString::fromStdString(place + runTest(model, test, sharedLibrary(), {}).difference), place.c_str());
    }
    QVERIFY(messages > 1000);
  }

  void convertingKeepsTheTrace() {
    for (const char* name : {"vending-machine", "alternating-bit"}) {
      model::Model model = exampleNamed(name);
      const QStringList drawn = traceOf(model);
      for (const model::Type& type : exampleNamed(name).types) {
        if (type.isDiagram()) {
          convertToScript(model, type.name);
        }
      }
      QCOMPARE(faultsOf(model), "");
      QVERIFY(drawn.size() > 200 && traceOf(model) == drawn);
    }
  }

  void everyPacketIsDeliveredOnceInOrder() {
    model::Model model = exampleNamed("alternating-bit");
    model.simulation.until.reset();
    for (int seed = 1; seed <= 20; ++seed) {
      const QStringList trace =
          linesOf(model, {"--trace", "-", "--strict", "--seed", QString::number(seed), "--set", "loss=0.5"});
      const QStringList delivered = trace.filter(",/,output,delivered,");
      QCOMPARE(delivered.size(), 20);
      for (int packet = 1; const QString& row : delivered) {
        QCOMPARE(row.section(',', -1).toInt(), packet++);
      }
      QVERIFY(trace.filter(",/sender,output,packet,").size() > 20);
    }
  }

  void faultsNameTheirArrow_data() {
    QTest::addColumn<QString>("keys");
    QTest::addColumn<QString>("words");
    QTest::newRow("misspelt") << "`guard`: `cuont > 1`" << "did you mean 'count'";
    QTest::newRow("syntax") << "`actions`: `count = = 1`" << "in the actions";
    QTest::newRow("escape") << "`guard`: `true then end if true`" << "in the guard";
    QTest::newRow("port") << "`outputs`: {`ot`: 1}" << "there is no output port 'ot'";
    QTest::newRow("at run time") << "`actions`: `count = count + value.size`" << "arithmetic";
  }
  void faultsNameTheirArrow() {
    QFETCH(QString, keys);
    QFETCH(QString, words);
    const QString refusal = refusalOf(fedAtomic(loopWith(keys)));
    QVERIFY2(refusal.contains(words) && refusal.contains("arrow 1 from 'a'"), qPrintable(refusal));
  }

  void elapsedTimeIsCountedOnceAndInFull() {
    const model::Model model =
        fedAtomic(loopWith("`guard`: `value`, `actions`: `count = count + e`, `outputs`: {`out`: `e`}"));
    const model::Test test{.type = "It",
                           .input = model::readCell("[[3, \"in\", false], [4, \"in\"], [4, \"in\"]]"),
                           .expect = model::readCell("[[4, \"out\", 4], [4, \"out\", 0]]")};
    QCOMPARE(runTest(model, test, sharedLibrary(), {}).difference.c_str(), "");
  }

  void theValuesOfABagAreOneList() {
    const QString arrow = "`whole_bag`: true, `actions`: `table.insert(values, 1); count = #values`";
    QCOMPARE(tableOf(fedAtomic(loopWith(arrow)), {"/it.count"}).last(), "5,2");
  }

  void aParameterIsNeverTakenForSomethingElse() {
    const QString parameters = "`parameters`: {`e`: 7, `p`: 8}, ";
    QVERIFY(refusalOf(fedAtomic(parameters + loopWith("`actions`: `count = e`"))).contains("write p.e"));
    QCOMPARE(tableOf(fedAtomic(parameters + loopWith("`actions`: `count = p.e + p`")), {"/it.count"}).last(), "5,15");
  }

  void anUnreachablePhaseDrawsAWarning() {
    const QString faults = faultsOf(fedAtomic("`diagram`: {`phases`: [{`name`: `a`}, {`name`: `lost`}]}"));
    QVERIFY2(faults.startsWith("warning: ") && faults.contains("phase 'lost'"), qPrintable(faults));
  }

  void renamingFollowsIntoTheCode() {
    model::Model model = fedAtomic(everyThird);
    const QStringList before = tableOf(model, {"/it.count"}).mid(1);
    renameVariable(model, "It", 0, "seen");
    renamePhase(model, "It", model.findType("It")->diagram->phases[0].id, "filling");
    QCOMPARE(tableOf(model, {"/it.seen"}).mid(1), before);
  }

  void anInvariantIsVerifiedByTheStrictChecks() {
    const model::Model model = fedAtomic("`invariant`: `count < 3`, " + loopWith("`actions`: `count = count + 1`"));
    QCOMPARE(refusalOf(model), "");
    const QString refusal = refusalOf(model, {"--strict"});
    QVERIFY2(refusal.contains("time 2") && refusal.contains("count < 3"), qPrintable(refusal));
  }

  void aBreachOfTheMealyDisciplineIsReported() {
    for (const QString& keys :
         {loopWith("`outputs`: {`out`: 1}"),
          QString("`script`: `function internal() emit('out') end function external() internal() end`"),
          QString("`script`: `function ta() return 1 end function output() emit('out') end`")}) {
      model::Model model = fedAtomic(keys);
      QCOMPARE(refusalOf(model), "");
      model.simulation.strictMealy = true;
      QVERIFY(refusalOf(model).contains("Mealy"));
      QVERIFY(refusalOf(fedAtomic("`strict_mealy`: true, " + keys)).contains("Mealy"));
    }
    QCOMPARE(refusalOf(fedAtomic("`strict_mealy`: true, `clock`: `internal`, `script`: `function ta() return 1 end "
                                 "function internal() emit('out') end`")),
             "");
  }

  void aModuleIsSharedUnderTheSandbox() {
    const auto withModule = [](const QString& lua, const QString& user) {
      return fedAtomic(user, "`tools`: {`module`: true, `script`: `" + lua + "`}, ");
    };
    const QString twice = "return {twice = function(x) return 2 * x end}";
    const QString script =
        "`script`: `local tools = require('tools') function external(s) s.count = tools.twice(now()) end`";
    for (const QString& user : {script, loopWith("`actions`: `count = tools.twice(now())`")}) {
      model::Model model = withModule(twice, user);
      QCOMPARE(tableOf(model, {"/it.count"}).last(), "5,10");
      renameType(model, "tools", "kit");
      QCOMPARE(tableOf(model, {"/it.count"}).last(), "5,10");
    }
    QVERIFY(refusalOf(withModule("return {twice = function() return os.time() end}", script)).contains("'os'"));
    QVERIFY(refusalOf(withModule("local n = 0 return {twice = function() n = n + 1 end}", script)).contains("'n'"));
    QVERIFY(refusalOf(withModule("function output() end " + twice, script)).contains("no globals"));
    QVERIFY(refusalOf(withModule("return require('tools')", script)).contains("tools"));
  }

  void phasesArrowsAndReceiversTakeBreakpoints() {
    const model::Model model = fedAtomic(everyThird);
    QCOMPARE(pausesOf(model, {"phase", "/it", "a"}), "2.5");
    QCOMPARE(pausesOf(model, {"arrow", "/it", "1"}), "2 5");
    QCOMPARE(pausesOf(model, {"arrow", "/it", "2"}), "0 1 3 4");
    QCOMPARE(pausesOf(model, {"message", "/it.in", "count == 1 and value.id > 2"}), "4");
  }

  void whyFindsTheTransitionThatChangedAVariable() {
    const RunSource source{.model = std::make_shared<const model::Model>(fedAtomic(everyThird)),
                           .library = sharedLibrary()};
    const auto history = std::make_shared<History>(source, RunVariant());
    std::atomic<bool> interrupt = false;
    Timeline timeline(history, interrupt, {});
    const Network& network = *history->network();
    const Moment late = endOfStep(network.resolution().ticks(4));
    timeline.advance(late);
    Replay replay(history, late, interrupt, {});
    const std::vector<Cause> chain = explainVariable(replay, *network.find("/it"), "full", late, 3);
    QCOMPARE(chain.at(0).moment.time, network.resolution().ticks(2));
    QVERIFY(chain.at(0).transition == TransitionKind::External && chain.at(0).value == Value(1));
    QCOMPARE(network.path(chain.at(1).component), "/jobs");
  }
};

QTEST_GUILESS_MAIN(StateDiagramTest)
#include "state_diagram_test.moc"
