#include "script/expression.h"
#include "script/interrupt.h"
#include "script/lone_atomic.h"
#include "script/stuck.h"

#include <QTest>

#include <semaphore>
#include <thread>

using namespace devs;
using namespace devs::test;

class ScriptLimitsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void runawayCallFails_data() {
    QTest::addColumn<QString>("body");
    for (const char* body : {
             "while true do end",
             "while true do pcall(function() while true do end end) end",
             "xpcall(error, function() while true do end end)",
             "local x <close> = setmetatable({}, { __close = function() while true do end end }); while true do end",
             "table.move({}, 1, 1 << 60, 2)",
             "local function again() return again() end; again()",
         }) {
      QTest::newRow(body) << body;
    }
  }
  void runawayCallFails() {
    QFETCH(QString, body);
    LoneAtomic atomic(everyUnit("s.before = 1; " + body), {}, {.secondsPerCall = 0.05});
    VERIFY_CONTAINS(failureOf([&] { atomic.runTo(1); }),
                    "line 2: internal ran for more than the limit of 0.05 seconds");
    QCOMPARE(atomic.state(), "before=1");
  }

  void watchdogWakesAfterSleeping() {
    for (int attempt = 0; attempt < 2; ++attempt) {
      QTest::qSleep(300);
      VERIFY_CONTAINS(failureOf([] { LoneAtomic::typeOf("while true do end", {.secondsPerCall = 0.05}); }),
                      "top level ran for more");
    }
  }

  void hoardingFails_data() {
    QTest::addColumn<QString>("body");
    for (const char* body : {
             "for i = 1, 1e9 do s[i] = { i } end",
             "pcall(string.rep, 'x', 1 << 30)",
             "pcall(function() local t = {}; for i = 1, 1e9 do t[i] = i end end)",
             "while true do emit('out', 1) end",
             "while true do print('x') end",
         }) {
      QTest::newRow(body) << body;
    }
  }
  void hoardingFails() {
    QFETCH(QString, body);
    VERIFY_CONTAINS(failureOf([&] { LoneAtomic(everyUnit(body), {}, {.memoryBytes = 4 << 20}).runTo(1); }),
                    "more memory than the limit of 4 MiB");
  }

  void garbageIsNotHoarding() {
    const QString script = everyUnit(R"(s.kept = {}
      for i = 1, 30000 do s.kept[i] = { i } end
      for i = 1, 2e5 do local garbage = { i } end
      emit('out', pcall(error)))");
    QCOMPARE(LoneAtomic(script, {}, {.memoryBytes = 4 << 20}).runTo(1), "false");
  }

  void typesOfOneRunShareTheLimit() {
    const auto runWith = [](int types) {
      NetworkBuilder builder;
      for (int type = 0; type < types; ++type) {
        const std::string name = std::to_string(type);
        builder.addAtomic(rootComponent, name,
                          LoneAtomic::typeOf(everyUnit("s.x = ('x'):rep(1 << 20)"), {.memoryBytes = 4 << 20}, name));
      }
      return failureOf([&] { Simulator(builder.build()).step(); });
    };
    QCOMPARE(runWith(1), "no failure");
    VERIFY_CONTAINS(runWith(4), "memory");
  }

  void parametersCountAsMemory() {
    const AtomicTypePtr type = LoneAtomic::typeOf("", {.memoryBytes = 4 << 20});
    const Value large = Value::list(std::vector<Value>(100'000, 1));
    NetworkBuilder builder;
    for (const char* name : {"a", "b", "c"}) {
      builder.addAtomic(rootComponent, name, type, {{"list", large}});
    }
    VERIFY_CONTAINS(failureOf([&] { Simulator(builder.build()).step(); }), "memory");
  }

  void anotherThreadInterruptsACall() {
    std::binary_semaphore started(0);
    QStringList failures;
    {
      const std::jthread worker([&](const std::stop_token& stop) {
        const auto runQuickScript = [] { LoneAtomic(everyUnit("")).runTo(1); };
        {
          const script::InterruptScope scope(stop);
          const RunOptions options{.log = [&](Moment, const std::string&, std::string_view) { started.release(); }};
          LoneAtomic atomic(everyUnit("print(); while true do pcall(error) end"), options, {.secondsPerCall = 1e9});
          failures << failureOf([&] { atomic.runTo(1); }) << failureOf(runQuickScript);
        }
        failures << failureOf(runQuickScript);
      });
      started.acquire();
    }
    VERIFY_CONTAINS(failures[0], "internal was interrupted");
    VERIFY_CONTAINS(failures[1], "interrupted");
    QCOMPARE(failures[2], "no failure");
  }

  /// The log stands in for a library call: it is native code, which no hook can interrupt.
  void stuckCallIsReported() {
    std::binary_semaphore reported(0);
    QStringList report;
    const script::StuckHandler handler([&](const std::string& message, const std::string& path) {
      report << QString::fromStdString(message) << QString::fromStdString(path);
      reported.release();
    });
    const RunOptions options{.log = [&](Moment, const std::string&, std::string_view) { reported.acquire(); }};
    VERIFY_CONTAINS(failureOf([&] { LoneAtomic(everyUnit("print()"), options, {.secondsPerCall = 0.05}).runTo(1); }),
                    "seconds");
    QCOMPARE(report.size(), 2);
    VERIFY_CONTAINS(report[0], "time 1");
    VERIFY_CONTAINS(report[0], "type 'Probe', line 2");
    QCOMPARE(report[1], "/a");
  }

  void evaluatesExpressions() {
    script::Evaluator evaluator;
    const std::vector<Field> names{{"days", 7}, {"job", Value::record({{"size", 2.5}})}};
    const auto text = [&](const char* expression) { return toText(evaluator.evaluate(expression, names)); };
    QCOMPARE(text("days * 24 -- hours"), "168");
    QCOMPARE(text("{ inf, math.floor(job.size), '=x' }"), R"(["inf",2,"=x"])");
    QCOMPARE(toText(evaluator.evaluate("days * 24 -- hours", std::vector<Field>{{"days", 1}})), "24");
  }

  void refusesExpression_data() {
    QTest::addColumn<QString>("expression");
    QTest::addColumn<QString>("cause");
    const auto row = [](const char* text, const char* cause) { QTest::newRow(cause) << text << cause; };
    row("dyas * 24", "unknown name 'dyas'");
    row("load('return 1')", "unknown name 'load'");
    row("math.random()", "'random'");
    row("62,5", "exactly one value");
    row("", "one value");
    row("1 +", "near <eof>");
    row("nil", "gives nil");
    row("math.sin", "gives a function");
    row("(function() math.pi = 3 end)()", "cannot assign to 'math.pi'");
    row("(function() x = 3 end)()", "cannot assign");
    row("(function() while true do end end)()", "seconds");
    row("('x'):rep(1 << 30)", "memory");
  }
  void refusesExpression() {
    QFETCH(QString, expression);
    QFETCH(QString, cause);
    script::Evaluator evaluator({.secondsPerCall = 0.5, .memoryBytes = 4 << 20});
    VERIFY_CONTAINS(failureOf([&] { evaluator.evaluate(expression.toStdString(), {}); }), cause);
    QCOMPARE(evaluator.evaluate("math.pi > 3", {}), Value(true));
  }

  void testsConditions() {
    script::Evaluator evaluator;
    Value waiting;
    const auto lookup = [&](std::string_view name) { return name == "waiting" ? waiting : Value(); };
    QVERIFY(!evaluator.holds("waiting ~= nil and waiting > 10", lookup));
    QVERIFY(evaluator.holds("waiting == nil", lookup));
    waiting = 11;
    QVERIFY(evaluator.holds("waiting ~= nil and waiting > 10", lookup));
    VERIFY_CONTAINS(failureOf([&] { evaluator.holds("wating == 10", lookup); }), "unknown name 'wating'");
    VERIFY_CONTAINS(failureOf([&] { evaluator.holds("waiting + 1", lookup); }), "12, not true or false");
    VERIFY_CONTAINS(failureOf([&] { evaluator.holds("waiting = 10", lookup); }), "near '='");
  }
};

QTEST_APPLESS_MAIN(ScriptLimitsTest)
#include "script_limits_test.moc"
