#include "script/lone_atomic.h"
#include "support/paths.h"

#include <QTest>

#include <clocale>
#include <thread>

using namespace devs;
using namespace devs::test;

class ScriptAtomicTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aPartOfAVariableReadsAsThatPartOfTheWhole() {
    LoneAtomic atomic("function init() return { line = {} } end " + everyUnit("s.line[#s.line + 1] = { at = now() }"));
    const int line = atomic.simulator.variableIndex(LoneAtomic::id, "line");
    const auto part = [&](const std::vector<std::string>& path) {
      return toText(atomic.simulator.variable(LoneAtomic::id, line, path));
    };
    for (int time = 1; time < 200; time += 7) {
      atomic.runTo(time);
      QCOMPARE(part({"length"}), std::to_string(time));
      QCOMPARE(part({std::to_string(time), "at"}), std::to_string(time));
      QCOMPARE(part({std::to_string(time + 1), "at"}), "");
    }
  }

  void emits_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("expected");
    const auto row = [](const char* body, const char* expected) { QTest::newRow(body) << body << expected; };
    row("emit('out')", "true");
    row("emit('out', false); emit('out', 9007199254740993); emit('out', -inf)", "false 9007199254740993 -inf");
    row("emit('out', { z = true, a = { 1.5, {} } })", R"({"a":[1.5,[]],"z":true})");
    row("emit('out', { 1, nil, 3 })", R"({"1":1,"3":3})");
    row("local t = { 1 }; emit('out', { t, t }); t[1] = 2", "[[1],[1]]");
    row("emit('out', p); emit('out', now())", R"({"list":[1,2],"rate":2} 1)");
    row("emit('out', undefined == nil and p.undefined == nil)", "true");
    row("emit('out', (os or io or debug or package or require or dofile or loadfile or collectgarbage or coroutine "
        "or string.dump) == nil)",
        "true");
    row("for k in pairs({ b = 1, B = 1, [10] = 1, [-1] = 1, [2.5] = 1, [true] = 1, ['é'] = 1 }) do emit('out', k) end",
        "-1 2.5 10 B b é true");
    row("for k in next, { c = 1, a = 1, [7] = 1, b = 1 } do emit('out', k) end", "7 a b c");
    row("local t = { a = 1, b = 2, c = 3 }; for k in pairs(t) do t.b = nil; emit('out', k) end", "a c");
    row("local t = { a = 1, b = 2, c = 3 }; for k in next, t do t[k] = nil; emit('out', k) end", "a b c");
    row("emit('out', next({ a = 1, c = 3 }, 'a')); emit('out', next({}) == nil)", "c true");
    row("for k in pairs(p) do emit('out', k) end", "list rate");
    row("local t = { 'b2', 'a1', 'b1', 'a2', 'b0' }; table.sort(t, function(x, y) return x:byte() < y:byte() end); "
        "emit('out', table.concat(t))",
        "a1a2b2b1b0");
    row("local t = { 3, 1, 2 }; table.sort(t); emit('out', t); table.sort(t, function() return true end)", "[1,2,3]");
    row("emit('out', table.move({ 1, 2, 3 }, 1, 3, 2)); emit('out', table.move({ 1, 2, 3 }, 2, 3, 1))",
        "[1,1,2,3] [2,3,3]");
    row("emit('out', tostring({}) .. tostring(emit) .. ('%d%%%6s'):format(1, {}))", "tablefunction1% table");
    row("emit('out', #(''):rep(1 << 62))", "0");
    row("emit('out', load('return 1 + 1')()); emit('out', load('\\27Lua') == nil)", "2 true");
    row("emit('out', { pcall(error, 'x') }); emit('out', { xpcall(error, string.upper, 'y') })",
        R"([false,"x"] [false,"Y"])");
    row("emit('out', { xpcall(math.max, print, 1, 2) })", "[true,2]");
    row("emit('out', setmetatable({}, { __index = { x = 4 } }).x)", "4");
    row("emit('out', random.integer(5, 5)); emit('out', math.random(1)); emit('out', random.empirical({ 'x' }, { 1 }))",
        "5 1 x");
  }
  void emits() {
    QFETCH(QString, body);
    QTEST(LoneAtomic(everyUnit(body)).runTo(1), "expected");
    QTEST(LoneAtomic(everyUnit(body), {.strict = true}).runTo(1), "expected");
  }

  void refusesOnItsLine_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("cause");
    const auto row = [](const char* body, const char* cause) { QTest::newRow(body) << body << cause; };
    row("emit('otu', 1)", "no output port 'otu' (the type has 'out')");
    row("emit()", "the name of an output port");
    row("emit(1, 1)", "the name of an output port");
    row("emit('out', nil)", "cannot emit nil on 'out'");
    row("emit('out', { f = emit })", "cannot emit a function on 'out'");
    row("local t = {}; t.t = t; emit('out', t)", "contains itself");
    row("local t = {}; for i = 1, 1e5 do t = { t } end; emit('out', t)", "nested more than 200 deep");
    row("local t = { ('x'):rep(1e5) }; for i = 1, 60 do t = { t, t } end; emit('out', t)", "more than 256 MiB");
    row("emit('out', { [0.5] = 1 })", "neither a text nor an integer");
    row("emit('out', { [2] = 1, ['2'] = 2 })", "read the same");
    row("emit('out', setmetatable({}, {}))", "metatable");
    row("tally = 1", "global 'tally'");
    row("ta = nil", "global 'ta'");
    row("rawset(_G, 'tally', 1)", "global 'tally'");
    row("p.rate = 3", "parameter 'rate'");
    row("rawset(p, 'rate', 3)", "parameter 'rate'");
    row("setmetatable(p, nil)", "protected metatable");
    row("io.open('x')", "global 'io'");
    row("string.format('%p', {})", "address");
    row("setmetatable({}, { __gc = print })", "__gc");
    row("local mt = {}; setmetatable({}, mt); mt.__mode = 'v'", "__mode");
    row("pairs({ [{}] = 1 })", "no fixed order");
    row("math.randomseed(1)", "seed");
    row("random.exponential(-1)", "mean");
    row("random.integer(2, 1)", "no integer from 2 to 1");
    row("error({ code = 7 })", R"({"code":7})");
    row("local function f() return f() + 1 end; f()", "stack overflow");
  }
  void refusesOnItsLine() {
    QFETCH(QString, body);
    QFETCH(QString, cause);
    try {
      LoneAtomic(everyUnit(body)).runTo(1);
      QFAIL("the run did not fail");
    } catch (const RunError& error) {
      VERIFY_CONTAINS(error.what(), cause);
      VERIFY_CONTAINS(error.what(), "type 'Probe', line 2: ");
      QCOMPARE(error.line(), 2);
    }
  }

  void refusesScript_data() {
    QTest::addColumn<QString>("script");
    QTest::addColumn<QString>("cause");
    const auto row = [](const char* script, const char* cause) { QTest::newRow(script) << script << cause; };
    row("\n\nfunction internal( end", "type 'Probe', line 3: ");
    row("ta = 5", "ta must be a function");
    row("\nfunction ta() end", "line 2: ta must return a duration or inf, but returned nothing");
    row("function ta() return '1' end", "returned a string");
    row("function ta() return -1 end", "ta returned -1, which is negative");
    row("function ta() return 0/0 end", "not a number");
    row("function ta() emit('out') end", "ta may not emit");
    row("function init() emit('out') end", "init may not emit");
    row("function init() end", "init must return the state");
    row("function init() return { jobs = { print } } end", "'jobs' holds a function");
    row("function ta() return math.random() end", "ta may not draw");
    row("function ta() return 1 end function output() random.uniform(0, 1) end", "output may not draw");
    row("local x = math.random()", "top level may not draw");
    row("function external(s, e, bag) bag:last('ni') end", "no input port 'ni'");
    row("function external(s, e, bag) bag.last('in') end", "colon");
    row("function external(s, e, bag) return bag[1] end", "a bag is not a table");
    row("function external(s, e, bag) s.kept = bag end function ta(s) return s.kept and #s.kept or 1 end",
        "a bag lasts only");
    row("local n = 0 function external() n = n + 1 end", "'n' has changed");
    row("local a, n = 0, 0 function init() n, a = 1, a return {} end", "'n' has changed");
    row("local next = (function() local n = 0 return function() n = n + 1 end end)() function external() next() end",
        "'n' has changed");
    row("seen = { ids = {} } function external() seen.ids[1] = true end", "cannot change 'seen'");
    row("local jobs = { 1 } function external() table.remove(jobs) end", "cannot change 'jobs'");
    row("local EMPTY = {} function external(s) s.q = EMPTY; table.insert(s.q, 1) end", "cannot change 'EMPTY'");
    row("local Box = { n = 0 } Box.__index = Box function external() Box.n = 1 end", "'Box' has changed");
    row("function external() math.pi = 3 end", "cannot change 'math'");
    row("local S = { n = 0 } function init() return S end", "all atomics would share");
    row("function init() return { n = 0 } end function copy(s) return { n = s.n } end function external(s) return "
        "copy(s) end",
        "external returns a new state");
    row("function ta() return 1 end function output() return math.abs(1) end", "output returns a value");
    row("function ta() return 1 end function output(s) emit('out', nil) end", "output runs before internal");
    row("function external(s) s.sigma = at(3) end", "external may not call at");
    row("function init() return { due = 2 } end function ta(s) return at(s.due) end function external(s) s.due = 0.25 "
        "end",
        "ta returned -0.25, which is negative");
  }
  void refusesScript() {
    QFETCH(QString, script);
    QFETCH(QString, cause);
    VERIFY_CONTAINS(failureOf([&] {
                      LoneAtomic atomic(script);
                      atomic.send(0.5, "in", 1);
                      atomic.runTo(2);
                    }),
                    cause);
  }

  void strictRunsFindSideEffects_data() {
    QTest::addColumn<QString>("script");
    QTest::addColumn<QString>("cause");
    const auto row = [](const QString& script, const char* cause) { QTest::newRow(cause) << script << cause; };
    row("function ta(s) s.asked = true; return 1 end", "ta changed the state ('asked')");
    row("function init() return { q = { { 1 } } } end function ta() return 1 end function output(s) s.q[1][1] = 2 end",
        "output changed the state ('q')");
    row("function ta(s, p) p.list[1] = 5; return 1 end", "'p.list'");
    row(everyUnit("s.f = function() end"), "'f' holds a function");
  }
  void strictRunsFindSideEffects() {
    QFETCH(QString, script);
    QFETCH(QString, cause);
    QCOMPARE(failureOf([&] { LoneAtomic(script).runTo(1); }), "no failure");
    VERIFY_CONTAINS(failureOf([&] { LoneAtomic(script, {.strict = true}).runTo(1); }), cause);
  }

  void constantTablesReadAsAnyOther() {
    LoneAtomic atomic(
        "local T = { 3, 1, k = { 2 } } local V = {} V.__index = V function V:twice() return 2 * self.x end " +
        everyUnit("local n = 0 for _ in pairs(T) do n = n + 1 end for _, v in ipairs(T) do n = n + v end "
                  "emit('out', { #T, n, table.concat(T, '-'), rawlen(T), T.k, (next(T)), "
                  "math.max(table.unpack(T)), setmetatable({ x = 4 }, V):twice(), ('a'):upper() })"));
    QCOMPARE(atomic.runTo(1), QString("[2,7,`3-1`,2,[2],1,3,8,`A`]").replace('`', '"'));
  }

  void aLengthFollowsFromTheKeysAlone() {
    // The same keys, come by in three ways that leave Lua's own length different.
    LoneAtomic atomic(
        everyUnit("local a, b, c = { 1, 2, nil, nil, 5 }, {}, { 1, 2, 3, 4, 5, 6, 7, 8 } b[5], b[2], b[1] = 5, 2, 1 "
                  "c[3], c[4], c[6], c[7], c[8] = nil for _, t in ipairs { a, b, c } do "
                  "emit('out', #t .. rawlen(t) .. select('#', table.unpack(t)) .. load('return #...')(t)) "
                  "table.insert(t, 9) emit('out', t[3]) end emit('out', -#'abc' + 2 ^ #{ 1 } --[[ # ]])"));
    QCOMPARE(atomic.runTo(1), "2252 9 2252 9 2252 9 -1");
    VERIFY_CONTAINS(failureOf([] { LoneAtomic(everyUnit("emit('out', #s.queue)")).runTo(1); }),
                    "line 2: attempt to get length of a nil value");
  }

  void aTaThatLooksLikeTheTextbooksIsTakenAtItsWord() {
    const QString rest = "\nfunction init() return { sigma = 2, other = 3, deep = { sigma = 5 } } end "
                         "function output() emit('out', now()) end";
    const std::pair<QString, QString> cases[] = {
        {"function ta(s) return s.sigma end", "2 4 6"},
        {"function ta(state, p)\n  return state.other\nend", "3 6"},
        {"function ta(s) return s.sigma * 2 end", "4"},
        {"function ta(s) return s.deep.sigma end", "5"},
        {"local t = { sigma = 6 } function ta(s) return t.sigma end", "6"},
        {"function ta(s) return s.sigma end function ta(s) return s.other end", "3 6"},
        {"function ta(s) return s.sigma end ta = load('return (...).other')", "3 6"},
        {"\rlocal function slow(s) return 4 end\nfunction ta(s) return s.sigma end\nta = slow", "4"},
        {"local function\nslow\n(s) return 4 end function ta(s) return s.sigma end ta = slow", "4"},
        {"function ta(s) return s.sigma end _ENV['ta'] = function() return 4 end", "4"},
        {"function ta(s) return s.sigma end _ENV['ta'] = load('return function() return 4 end', '=script')()", "4"}};
    for (const auto& [source, times] : cases) {
      QCOMPARE(LoneAtomic(source + rest).runTo(6), times);
    }
    VERIFY_CONTAINS(failureOf([&] { LoneAtomic("function ta(s) return s.deep end" + rest).runTo(1); }),
                    "line 1: ta must return a duration or inf, but returned a table");
  }

  void whatATransitionReturnsIsDropped() {
    LoneAtomic atomic("function init() return { n = 0 } end function ta() return 1 end function internal(...) "
                      "local s, p = ... s.n = s.n + p.rate emit('out', s.n) return 1, 2, 3 end");
    QCOMPARE(atomic.runTo(3), "2 4 6");
  }

  void readsTheBag() {
    LoneAtomic atomic(R"(function external(s, e, bag)
      emit('out', { e, #bag, bag:count('in'), bag:last('in'), bag:last('other')[3] })
      for port, value in bag:each() do emit('out', port) end
      for port, value in bag:each('in') do emit('out', value) end
    end)");
    atomic.send(1.5, "in", "x");
    atomic.send(1.5, "other", Value::record({{"3", "three", true}}));
    atomic.send(1.5, "in", "y");
    QCOMPARE(atomic.runTo(2), R"([1.5,3,2,"y","three"] in other in x y)");
  }

  void confluentMayCallAMissingTransition() {
    LoneAtomic atomic(everyUnit("emit('out', 'internal')") +
                      " function confluent(s, e, bag, p) external(s, e, bag, p); emit('out', e); internal(s, p) end");
    atomic.send(1, "in", 1);
    QCOMPARE(atomic.runTo(1), "1 internal");
  }

  void wiredSignalReadsAsItsNumberAtEachCall() {
    LoneAtomic atomic(everyUnit("emit('out', p.rate)"));
    atomic.send(1.5, "rate", signalValue(std::array{1.0, 2.0, 4.0}));
    atomic.send(3.5, "rate", 7);
    QCOMPARE(atomic.runTo(2), "2 3");
    QCOMPARE(LoneAtomic(atomic).runTo(4), "13 7");
    QCOMPARE(atomic.runTo(4), "13 7");
  }

  void ignoresTheLocale() {
    qputenv("LOCPATH", buildPath("locales").toUtf8());
    QVERIFY(std::setlocale(LC_ALL, "tr_TR.UTF-8") != nullptr);
    qunsetenv("LOCPATH");
    const auto restore = qScopeGuard([] { std::setlocale(LC_ALL, "C"); });
    QCOMPARE(LoneAtomic(everyUnit("emit('out', { 1.5 .. '', ('i'):upper(), 'a' < 'B' })")).runTo(1),
             R"(["1.5","I",false])");
  }

  void stopsFromOutput() {
    QCOMPARE(LoneAtomic("function ta() return 1 end function output() emit('out', now()); stop() end").runTo(5), "1");
  }

  void printsToTheLog() {
    QStringList lines;
    const Log log = [&](Moment, const std::string& path, std::string_view line) {
      lines << QString::fromStdString(path + ' ' + std::string(line));
    };
    LoneAtomic("print('top') " + everyUnit("print(nil, 1.5, { print, { a = 1 } })"), {.log = log}).runTo(1);
    QCOMPARE(lines, QStringList({"/a top", "/a nil\t1.5\t[\"<a function>\",{\"a\":1}]"}));
  }

  void drawsFollowTheSeedAndTheirLaw() {
    const QString script = everyUnit(R"(local sum, dice = 0, 0
      for i = 1, 1e4 do sum, dice = sum + random.exponential(3), dice + math.random(6) end
      s.mean, s.dice = sum / 1e4, dice / 1e4)");
    LoneAtomic first(script);
    LoneAtomic again(script);
    LoneAtomic other(script, {.seed = 2});
    for (LoneAtomic* atomic : {&first, &again, &other}) {
      atomic->runTo(1);
    }
    QCOMPARE(first.state(), again.state());
    QVERIFY(first.state() != other.state());
    const auto read = [&](const char* name) {
      return first.simulator.variable(LoneAtomic::id, first.simulator.variableIndex(LoneAtomic::id, name)).number();
    };
    // Four standard errors.
    QVERIFY(std::abs(read("mean") - 3) < 4 * 3 / 100.0);
    QVERIFY(std::abs(read("dice") - 3.5) < 4 * 1.71 / 100);
  }

  void showsTheState() {
    LoneAtomic atomic(everyUnit("s.b, s[2], s.ring = 1, 'two', {}; s.ring[1] = s.ring"));
    atomic.runTo(1);
    QCOMPARE(atomic.state(), R"(2=two b=1 ring=["<a table that contains itself>"])");
    const Simulator& run = atomic.simulator;
    QCOMPARE(run.variable(LoneAtomic::id, run.variableIndex(LoneAtomic::id, "2")), Value("two"));
    QVERIFY(run.variable(LoneAtomic::id, run.variableIndex(LoneAtomic::id, "unset")).isNone());
  }

  void copyKeepsSharingCyclesAndConstants() {
    LoneAtomic original(R"(
      local IDLE = { name = 'idle' }
      function init(p)
        local shared, chain = { n = 0 }, nil
        for i = 1, 1e5 do chain = { next = chain } end
        local s = { a = shared, b = shared, phase = IDLE, list = p.list, p = p, chain = chain, holes = { 1, nil, 3 } }
        s.self = s
        return s
      end )" + everyUnit(R"(
        s.a.n = s.a.n + 1
        table.insert(s.list, 0)
        emit('out', { s.b.n, #p.list, #s.holes, s.phase == IDLE and s.self == s and s.p == p }))"));
    QCOMPARE(original.runTo(1), "[1,3,1,true]");
    QString fromCopies[2];
    {
      const std::jthread one([&] { fromCopies[0] = LoneAtomic(original).runTo(3); });
      const std::jthread two([&] { fromCopies[1] = LoneAtomic(original).runTo(3); });
    }
    const QString expected = "[2,4,1,true] [3,5,1,true]";
    QCOMPARE(fromCopies[0], expected);
    QCOMPARE(fromCopies[1], expected);
    QCOMPARE(original.runTo(3), expected);
  }

  void stateWithAFunctionIsNeitherShownNorCopied() {
    LoneAtomic atomic(everyUnit("s.f = function() end"));
    atomic.runTo(1);
    VERIFY_CONTAINS(failureOf([&] { static_cast<void>(atomic.state()); }), "'f' holds a function");
    VERIFY_CONTAINS(failureOf([&] { LoneAtomic(atomic).runTo(1); }), "holds a function");
  }
};

QTEST_APPLESS_MAIN(ScriptAtomicTest)
#include "script_atomic_test.moc"
