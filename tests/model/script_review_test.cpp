#include "model/check.h"
#include "model/models.h"

#include <devs/simulator.h>

#include <QTest>

using namespace devs;
using namespace devs::test;

namespace {

/// One atomic `/a` with the input `in`, the output `out` and the parameter `period`.
model::Model scripted(const QString& script, const QString& clock = "transition", const QString& rest = {}) {
  return modelOf("`A`: {`inputs`: [`in`], `outputs`: [`out`], `parameters`: {`period`: 5}, `clock`: `" + clock +
                     "`, `script`: [`" + script + "`]}, `Main`: {`components`: [{`name`: `a`, `type`: `A`}]}",
                 rest);
}

/// The instants at which it sends, when it gets input at `inputs`.
class Sendings final : public Observer {
public:
  Sendings(const model::Model& model, const std::vector<Ticks>& inputs, Ticks until) {
    const model::Runnable runnable = model::buildModel(model, standardLibrary());
    Simulator simulator(runnable.network, runnable.options);
    for (const Ticks time : inputs) {
      simulator.inject({{time, 1}, {1, Side::Input, 0}, true});
    }
    simulator.observe(*this);
    simulator.run(until);
  }
  void onRound(const Simulator& /*simulator*/, const Round& round) override {
    for (const Round::Sent& sent : round.sent) {
      if (sent.from.side == Side::Output) {
        times.push_back(round.moment.time);
      }
    }
  }

  std::vector<Ticks> times;
};

constexpr Ticks unit = 1'000'000'000;

} // namespace

class ScriptReviewTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void mistakesAreRefusedBeforeARun_data() {
    QTest::addColumn<QString>("message");
    const auto row = [](const char* script, const char* message) { QTest::newRow(script) << message; };
    row("function Output(s) end", "nothing calls 'Output'. The function that the simulator calls is 'output'");
    row("function delta_int(s) end", "is 'internal'");
    row("function timeAdvance(s) return 1 end", "is 'ta'");
    row("extTransition = function(s) end", "is 'external'");
    row("function intrenal(s) end", "is 'internal'");
    row("function confluant(s) end", "is 'confluent'");
    row("function lambda(s) return s.lambda end", "is 'output'");
    row("function delta_ext(s) end", "is 'external'");
    row("function time_advence(s) end", "is 'ta'");
    row("function on_internal(s) end", "is 'internal'");
    row("function output(s) return s end", "output returns a value");
    row("function ta(s, p) local q = p return q.rat or 1 end", "no parameter 'rat'");
    row("function inti(s) end", "is 'init'");
    row("local function output(s) end", "'output', as it is not global");
    row("M = {} function M.ta(s) return 1 end", "'ta', as it is not global");
    row("function internal(s) return { n = 1 } end", "internal returns a new state");
    row("function external(s) local t = { n = 1 } return t end", "external returns a new state");
    row("function internal(s) if s.n then return 'busy' end end", "internal returns a new state");
    row("function internal(s) s = { n = 1 } end", "replaces 's'");
    row("function output(s) return s.n end", "output returns a value");
    row("function output(s) return math.abs(s.n) end", "output returns a value");
    row("function ta(s, p) return p.perod or 1 end", "no parameter 'perod'; did you mean 'period'? (in /a)");
    row("function init(q) return { n = q['size'] } end", "no parameter 'size' (the type has 'period')");
    row("local function f(a, b) return b.rate end function ta(s, p) return f(g(1, 2), p) end", "no parameter 'rate'");
    row("function internal(s) if s.rare then emit('otu', 1) end end", "no output port 'otu'");
    row("function internal(s) emit 'in' end", "no output port 'in'");
    row("function external(s, e, b) s.n = b:count('inn') end", "no input port 'inn'");
    row("function external(s, e, b) for port, v in b:each() do if port == 'In' then end end end", "no input port 'In'");
    row("function internal(s) s.due = now() + settled end", "a sum loses 'settled'");
  }
  void mistakesAreRefusedBeforeARun() {
    QFETCH(QString, message);
    const QString faults = faultsOf(scripted(QTest::currentDataTag()));
    QVERIFY2(faults.contains(message) && faults.contains("line 1") && !faults.contains("warning"), qPrintable(faults));
  }

  void aCorrectScriptDrawsNoRemark_data() {
    QTest::addColumn<QString>("script");
    for (const char* script :
         {"function delta_int(s) end function internal(s) delta_int(s) end",
          "function delta_int(s) end internal = delta_int", "function output(s) end function output2(s) end",
          "function internal(s, p) repeat local p = { d = true } until p.d end",
          "function ta(s, p) p, s = {}, 1 return p.x end",
          "function interval() end function unit() end function tan() end function input() end",
          "function internal(s) s.n = 1 return s end function external(s) if s.n then return end return nil end",
          "function confluent(s, e, bag, p) return internal(s, p) end function output(s) return emit('out') end",
          "function internal(s) table.sort(s.q, function(a, b) return a < b end) s.t = { s = 1 } end",
          "function ta(s, p) for _, p in ipairs(s.people) do print(p.age) end return p.period end",
          "function ta(s, p) local p = s.packet return p.size end",
          "function size(p) return p.bytes end function ta(s, p) return size(s.packet) + s.p.x + p['per' .. 'iod'] end",
          "function internal(s) emit('o' .. 'ut') s.text = 'emit(1)' end -- emit('no')",
          "function internal(s) local function emit(x) end emit('anything') s.list:count('x') end",
          "settled = 3 function at(x) return x end function ta() return at(1 + settled) end"}) {
      QTest::newRow(script) << script;
    }
  }
  void aCorrectScriptDrawsNoRemark() {
    QFETCH(QString, script);
    QCOMPARE(faultsOf(scripted(script)), "");
  }

  void aCountdownOnTheInternalClockIsRefused() {
    const QString rest = "function init() return { due = inf } end function external(s) s.due = now() + 1 end "
                         "function internal(s) emit('out') s.due = inf end ";
    QVERIFY(faultsOf(scripted(rest + "function ta(s) return s.due - now() end", "internal")).contains("Return at("));
    const model::Model hidden = scripted(rest + "function ta(s) local t = now() return s.due - t end", "internal");
    QCOMPARE(faultsOf(scripted("function ta() return 1 + math.exp(-now()) end", "internal")), "");
    QVERIFY_THROWS_EXCEPTION(RunError, Sendings(hidden, {5 * unit}, 9 * unit));
    const model::Model right = scripted(rest + "function ta(s) return at(s.due) end", "internal");
    QCOMPARE(Sendings(right, {5 * unit, 7 * unit}, 9 * unit).times, (std::vector{6 * unit, 8 * unit}));
  }

  void everyIdiomKeepsItsDeadlineToTheTick_data() {
    QTest::addColumn<QString>("script");
    for (const char* script : {"function ta(s) return s.left end function external(s, e) s.left = s.left - e end",
                               "function ta(s) return s.due - now() end", "function ta(s) return at(s.due) end",
                               "function ta(s) return math.min(at(s.due), at(s.due + 1)) end"}) {
      QTest::newRow(script) << script;
    }
  }
  void everyIdiomKeepsItsDeadlineToTheTick() {
    QFETCH(QString, script);
    Random random(7);
    for (const Ticks period :
         {unit / 10, 1234 * unit + 5, 3'000'000 * unit + unit / 10, 100'000'000 * unit + unit / 10}) {
      const QString length = QString::fromStdString(Resolution().format(period));
      const model::Model model = scripted(QString("function init() return { left = %1, due = %1 } end function "
                                                  "internal(s) emit('out') s.left, s.due = %1, now() + %1 end ")
                                              .arg(length) +
                                          script);
      std::vector<Ticks> inputs(3000);
      std::ranges::generate(inputs,
                            [&] { return static_cast<Ticks>(random() % static_cast<std::uint64_t>(3 * period)); });
      QCOMPARE(Sendings(model, inputs, 3 * period + 1).times, (std::vector{period, 2 * period, 3 * period}));
    }
  }

  void aPlainDurationIsExactLateInARun() {
    const model::Model model = scripted("function ta(s) return s.n and 1 or inf end function external(s) s.n = 1 end "
                                        "function output() emit('out', now()) end");
    constexpr Ticks late = 20'000'000 * unit + 1;
    QCOMPARE(Sendings(model, {late}, late + unit).times, std::vector{late + unit});
  }

  void settledWaitsForTheInstantsLastInput() {
    const model::Model model = modelOf(
        "`A`: {`inputs`: [`in`], `script`: [`function init() return { n = 0, sigma = inf } end function ta(s) return "
        "s.sigma end function external(s, e, bag) s.n, s.sigma = s.n + #bag, settled end function internal(s) s.seen "
        "= (s.seen or '') .. s.n s.sigma = inf end`]}, `Main`: {`components`: [{`name`: `a`, `type`: `A`}, {`name`: "
        "`c`, `type`: `signal.Constant`}, {`name`: `g`, `type`: `signal.Gain`}, {`name`: `h`, `type`: `signal.Gain`}],"
        "`couplings`: [{`from`: `c.out`, `to`: `a.in`}, {`from`: `c.out`, `to`: `g.in`}, {`from`: `g.out`, `to`: "
        "`h.in`}, {`from`: `h.out`, `to`: `a.in`}]}");
    const model::Runnable runnable = model::buildModel(model, standardLibrary());
    Simulator simulator(runnable.network, runnable.options);
    simulator.round();
    QCOMPARE(simulator.variable(1, simulator.variableIndex(1, "sigma")), Value("settled"));
    simulator.run();
    QCOMPARE(simulator.variable(1, simulator.variableIndex(1, "seen")), Value("2"));
  }

  void durationsThatTheDefaultResolutionDistortsFailTheRun() {
    const model::Model model =
        scripted("function ta() return 1.4e-9 end", "transition", ", `simulation`: {`until`: 1e-6}");
    QVERIFY_THROWS_EXCEPTION(RunError, Sendings(model, {}, 100'000));
  }
};

QTEST_GUILESS_MAIN(ScriptReviewTest)
#include "script_review_test.moc"
