#include "model/models.h"
#include "session/explanation.h"
#include "session/first_difference.h"
#include "session/history.h"
#include "session/setup.h"

#include <QTest>

namespace devs::test {
namespace {

constexpr Ticks oneSecond = 1'000'000'000;

/// `beat` sends at 2, 4 and so on, and `relay` passes that on a round later. Each watchdog's time runs out at 2.
model::Model watchdogs(const QString& confluence, const QString& sender) {
  return modelOf(
      QString("`Beat`: {`outputs`: [`out`], `script`: `function ta() return 2 end function output() emit('out', 1) "
              "end`},"
              "`Relay`: {`inputs`: [`in`], `outputs`: [`out`], `script`: `function external() emit('out', 1) end`},"
              "`Dog`: {`inputs`: [`in`], `outputs`: [`bark`], `confluence`: `%1`, `script`: ["
              "  `function init() return {n = 1} end function ta() return 2 end function output() emit('bark') end`,"
              "  `function internal(s) s.n = s.n * 10 end function external(s) s.n = s.n + 1 end`]},"
              "`Main`: {`components`: [{`name`: `beat`, `type`: `Beat`}, {`name`: `relay`, `type`: `Relay`},"
              "    {`name`: `dog`, `type`: `Dog`}],"
              "  `couplings`: [{`from`: `beat.out`, `to`: `relay.in`}, {`from`: `%2.out`, `to`: `dog.in`}]}")
          .arg(confluence, sender),
      ", `simulation`: {`until`: 3}");
}

struct Replayed {
  explicit Replayed(const model::Model& replayed)
      : history(std::make_shared<History>(
            RunSource{std::make_shared<model::Model>(replayed), std::make_shared<Library>()}, RunVariant())),
        dog(history->network()->find("/dog").value()),
        replay(history, endOfStep(3 * oneSecond), cancelled, [](double /*share*/) {}) {}

  std::atomic<bool> cancelled = false;
  std::shared_ptr<History> history;
  ComponentId dog;
  Replay replay;
};

model::Model queueWith(const QString& station, const QString& name = "desk") {
  return modelOf(QString("`Main`: {`components`: [{`name`: `source`, `type`: `queueing.Source`, `parameters`: "
                         "{`interval`: 2}}, {`name`: `%2`, `stream`: `desk`, `type`: `queueing.Station`, "
                         "`parameters`: {%1}}], `couplings`: [{`from`: `source.out`, `to`: `%2.in`}]}")
                     .arg(station, name),
                 ", `simulation`: {`until`: 100}");
}

std::optional<Difference> differenceOf(const model::Model& first, const model::Model& second) {
  Simulator one = prepareRun(first, standardLibrary()).start();
  Simulator other = prepareRun(second, standardLibrary()).start();
  return firstDifference(one, other, endOfStep(never), [](Ticks /*time*/) {});
}

} // namespace

class ComparingTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aRenamedComponentIsNoDifference() {
    QVERIFY(!differenceOf(queueWith("`service`: 3"), queueWith("`service`: 3", "till")));
  }

  void runsPartWhereTheFirstJobGivesUp() {
    // Jobs come at 0, 2, 4 and so on, and the first stays until 51, so the second gives up at 8.
    const Difference difference =
        differenceOf(queueWith("`service`: 51"), queueWith("`service`: 51, `patience`: 6")).value();
    QCOMPARE(difference.moment.time, 8 * oneSecond);
    QCOMPARE(difference.sides[0].rows.at(0).path, "/desk");
    QVERIFY(difference.sides[0].rows.at(0).differs && !difference.sides[0].rows.back().differs);
  }

  void aConfluentTransitionShowsItsHalves() {
    Replayed internalFirst(watchdogs("internal-first", "beat"));
    const Moment tie{2 * oneSecond, 1};
    QCOMPARE(describeOrder(inspectAtomic(internalFirst.replay, internalFirst.dog, tie).last->tie),
             "internal, then external with e = 0; between them n = 10");
    Replayed externalFirst(watchdogs("external-first", "beat"));
    QCOMPARE(describeOrder(inspectAtomic(externalFirst.replay, externalFirst.dog, tie).last->tie),
             "external with e = 2, then internal; between them n = 2");
  }

  void inputThatMissesATimeOutByARoundIsPointedOut() {
    for (const char* confluence : {"internal-first", "external-first"}) {
      Replayed run(watchdogs(confluence, "relay"));
      for (const std::uint32_t round : {1, 2}) {
        const Tie tie = inspectAtomic(run.replay, run.dog, {2 * oneSecond, round}).last->tie;
        QCOMPARE(tie.order, "");
        QCOMPARE(tie.lateRound, 2U);
      }
      QVERIFY(describeLateInput(run.replay.network(), run.dog, 2).find("settled") != std::string::npos);
    }
  }

  void anOutputIsNotCausedByTheInputThatMetIt() {
    Replayed run(watchdogs("internal-first", "beat"));
    const Cause bark{.kind = Cause::Kind::Message, .moment = {2 * oneSecond, 1}, .component = run.dog, .port = "bark"};
    const std::vector<Cause> chain = explainCause(run.replay, bark, 10);
    QCOMPARE(chain.back().kind, Cause::Kind::Start);
    for (const Cause& cause : chain) {
      QCOMPARE(cause.component, run.dog);
      QVERIFY(cause.others.empty());
    }
  }
};

} // namespace devs::test

QTEST_GUILESS_MAIN(devs::test::ComparingTest)
#include "comparing_test.moc"
