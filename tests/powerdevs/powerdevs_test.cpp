#include "devs/live_run.h"
#include "model/json.h"
#include "powerdevs/pdm_text.h"
#include "support/paths.h"

#include <QTemporaryDir>
#include <QTest>

#include <cmath>

using namespace devs;
using namespace devs::test;

class PowerDevsTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;
  QString model_ = folder_.filePath("model.devs.json");

  Outcome convert(const QString& text) {
    writeFile(folder_.filePath("old.pdm"), text.toUtf8());
    writeFile(folder_.filePath("old.stm"), "0\r\n30");
    return runDevs({"import", folder_.filePath("old.pdm"), "--out", model_});
  }

private Q_SLOTS:
  void hierarchyJunctionsLayoutAndScilabAreKept() {
    const Outcome outcome = convert(pdm::lag());
    QVERIFY2(outcome.status == 0, outcome.err);
    QVERIFY2(outcome.err.contains("QSS3 in place of QSS4") && outcome.err.contains("not run: high=max(1,2)\n"),
             outcome.err);
    const model::Model model = model::readModel(readFile(model_).toStdString());
    QCOMPARE(model.simulation.until, 30);
    QCOMPARE(model.plots.at(0).title, "Answer");
    QCOMPARE(model.plots.at(0).series.at(0).address, "/A_lag.x");
    QVERIFY(model.findType("A_lag")->components.at(0).flipped);
    // The file has them 160 apart, which leaves no room for a wire.
    const std::vector<model::Component>& inside = model.findType("A_lag")->components;
    QCOMPARE(inside.at(0).position->x - inside.at(1).position->x, 220);
    for (const double k : {4.0, 9.0}) {
      LiveRun run = LiveRun::load(model_.toStdString(), {.settings = {{"k", k}}});
      run.advance(1.25);
      const double expected = std::sqrt(k) * std::exp(-1.25 * k) + 2 * (1 - std::exp(-0.25 * k));
      QCOMPARE_LT(std::abs(run.read("/A_lag.x").number() - expected), 1e-6);
    }
  }

  void blocksMeanWhatTheyDid_data() {
    QTest::addColumn<QString>("kind");
    QTest::addColumn<QString>("settings");
    QTest::addColumn<QString>("feeds");
    QTest::addColumn<double>("expected");
    // At time 2.75. Each input gets the time, t, or the constant 2, c.
    const auto row = [](const char* kind, const char* settings, const char* feeds, double expected) {
      QTest::addRow("%s %s", kind, settings) << kind << settings << feeds << expected;
    };
    row("ramp_sci", "2|3|6", "", 1.5);
    row("pulse_sci", "1|3|2|3", "", 4);
    row("square_sci", "3|0.5|40", "", 3);
    row("square_sci", "3|0.5|30", "", 0);
    row("triangular_sci", "2|0.5", "", 1);
    row("saw_sci", "2|0.5|Lst; 2%Possitive%Negative%", "", 0.5);
    row("trapezoidal_sci", "5|1|1|1|1.5|1", "", 4);
    row("sinegen_sci", "2|1/(2*%pi)|1|20", "", 2 * std::sin(3.75));
    row("qss_gain", "-2^2", "t", -11);
    row("qss_multiplier", "", "tc", 5.5);
    row("qss_nlfunction", "ln(u0)*u2|%Inputs", "cct", 2.75 * std::log(2));
    row("inverse_function", "", "c", 0.5);
    row("xpowern", "-1.5", "c", 0.5);
    row("xpowern", "3", "t", 2.75 * 2.75 * 2.75);
    row("qss_saturation", "-1|2.5", "t", 2.5);
    row("qss_switch", "2.5", "ctt", 2);
    row("compare", "-3|7", "ct", -3);
    row("hysteretic", "-1|5|10|20", "t", 20);
    row("hysteretic", "1|5|10|20", "t", 10);
    row("qss_quantizer", "0.4|Lst; 1%No%Yes%", "t", 2.4);
    row("cross_detect", "2|-65", "t", -65);
    row("samplehold", "1|0.25", "t", 2.25);
    row("qoperator_sci", "9|1", "t", 1);
    row("qss_delay", "1", "t", 1.75);
    row("dqssv2o3", "1|0", "ct", 0.75);
    row("dqssv2o3", "1|[-2\\; 5\\; 3]", "tt", 0);
    row("pure_integrator", "1", "c", 6.5);
  }
  void blocksMeanWhatTheyDid() {
    QFETCH(QString, kind);
    QFETCH(QString, settings);
    QFETCH(QString, feeds);
    QFETCH(double, expected);
    QStringList system{
        pdm::atomic("t", "sources/ramp_sci.h", "0;1", {"0", "10", "10"}),
        pdm::atomic("c", "sources/constant_sci.h", "0;1", {"2"}),
        pdm::atomic("block", "any/" + kind + ".h", QString("%1;1").arg(feeds.size()), settings.split('|'))};
    for (qsizetype input = 0; input < feeds.size(); ++input) {
      system << pdm::line(feeds[input] == 't' ? "Cmp;1;1;0" : "Cmp;2;1;0", QString("Cmp;3;%1;-1").arg(input + 1));
    }
    QCOMPARE(convert(pdm::coupled("M", "0;0", system)).status, 0);
    LiveRun run = LiveRun::load(model_.toStdString());
    run.advance(2.75);
    QCOMPARE_LT(std::abs(run.read("/block.out").number() - expected), 1e-3);
  }

  void scilabKeepsItsMeaning() {
    const auto constantAfter = [this](const QString& job, const QString& expression, std::vector<Field> settings = {}) {
      convert(pdm::coupled("M", "0;0",
                           {pdm::atomic("s", "hybrid/runscilabjob.h", "1;0", {job}),
                            pdm::atomic("c", "sources/constant_sci.h", "0;1", {expression})}));
      return LiveRun::load(model_.toStdString(), {.settings = std::move(settings)}).nextOutput("/c.out").at(0).number();
    };
    QCOMPARE(constantAfter("N=5e6", "N*N*N"), 1.25e20);
    QCOMPARE(constantAfter("a=1, a=2", "a", {{"a", 7}}), 7.0);
    QCOMPARE(constantAfter("a=1, b=a, a=2", "10*a+b"), 21.0);
    QCOMPARE(constantAfter("if 1>5 then, b=2, end, a=3", "a"), 3.0);
    for (const char* job : {"a=1, if a>5 then, a=2, end", "a=1, for i=1:3, a=a*2, end", "a=1, a(1)=3"}) {
      QVERIFY_THROWS_EXCEPTION(std::runtime_error, constantAfter(job, "a"));
    }
  }

  void aHistoryCountsFromItsOwnStart() {
    convert(pdm::coupled("M", "0;0",
                         {pdm::atomic("c", "sources/constant_sci.h", "0;1", {"2"}),
                          pdm::atomic("late", "qss/dqssv2o3.h", "2;1", {"2", "[-2\\; 5\\; 3\\; 1]"}),
                          pdm::line("Cmp;1;1;0", "Cmp;2;1;-1")}));
    LiveRun run = LiveRun::load(model_.toStdString());
    run.advance(0.5);
    QCOMPARE(run.read("/late.out").number(), 5 + 3 * 0.5 + 0.25);
  }

  void nothingIsDroppedOrGuessed() {
    const auto listed = [this](const QString& block) {
      const Outcome imported = convert(
          pdm::coupled("M", "0;0", {pdm::atomic("s", "hybrid/runscilabjob.h", "1;0", {"a=1,a=rand()"}), block}));
      return imported.status == 0 && runDevs({"run", model_}).status == 1 ? imported.err : "it ran";
    };
    QVERIFY(listed(pdm::atomic("Place 1", "petri\\place.h", "1;1", {"3"}))
                .contains("/Place_1 (petri\\place.h) has no counterpart"));
    QVERIFY(readFile(model_).contains(R"("p0": "3")"));
    QVERIFY(listed(pdm::atomic("c", "sources/constant_sci.h", "0;1", {"rand()"}))
                .contains("not understood in p0 = rand()"));
    QVERIFY(listed(pdm::atomic("c", "sources/constant_sci.h", "0;1", {"R"}))
                .contains("does not set the Scilab variable 'R'"));
    QVERIFY(listed(pdm::atomic("c", "sources/constant_sci.h", "0;1", {"a"})).contains("a=rand()"));
  }

  void damagedFilesAreRefusedWithTheirLine() {
    QVERIFY(convert("{}").err.contains("no PowerDEVS model"));
    QVERIFY(convert(pdm::lag().left(300)).err.contains("line "));
    QVERIFY(convert(pdm::lag().replace("Cmp ; 4 ; 1", "Cmp ; 9 ; 1")).err.contains("not there"));
  }
};

QTEST_GUILESS_MAIN(PowerDevsTest)
#include "powerdevs_test.moc"
