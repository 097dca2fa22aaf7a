#include "fitting/fit.h"
#include "fitting/rates.h"
#include "sheet/csv_rows.h"
#include "support/paths.h"

#include <devs/distribution.h>

#include <QTemporaryDir>
#include <QTest>

using namespace devs;
using namespace devs::fitting;

namespace {

Measurements drawn(const char* family, const std::vector<Value>& arguments, std::size_t count, unsigned seed = 1) {
  Random random(seed);
  Measurements data;
  std::generate_n(std::back_inserter(data.values), count,
                  [&, law = Distribution::of(family, arguments)] { return law.draw(random).number(); });
  return data;
}

bool warnsOf(const Measurements& data, const char* words) {
  return std::ranges::any_of(Fits(data).warnings,
                             [&](const std::string& warning) { return warning.find(words) != std::string::npos; });
}

} // namespace

class FittingTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void estimatesAgreeWithSciPy() {
    const Fits fits({{3.1, 4.7, 5.2, 5.9, 6.4, 7.3, 8.05, 8.8, 10.6, 12.9, 15.2, 21.4}});
    // The two arguments, and the log-likelihood.
    const std::map<std::string, std::array<double, 3>> expected{{"gamma", {3.84480, 2.37442, -34.37478}},
                                                                {"weibull", {1.97279, 10.36463, -34.97256}},
                                                                {"lognormal", {9.11366, 5.05136, -34.03419}}};
    for (const auto& [family, numbers] : expected) {
      const Fit& fit = *std::ranges::find(fits.ranked, family, [](const Fit& each) { return each.law.family; });
      QCOMPARE_LT(std::abs(fit.law.arguments[0] - numbers[0]) + std::abs(fit.law.arguments[1] - numbers[1]), 2e-4);
      QCOMPARE_LT(std::abs(fit.aic - (4 - 2 * numbers[2])), 1e-4);
    }
    QCOMPARE(fits.ranked.front().law.family, "lognormal");
    QCOMPARE_LT(std::abs(fits.ranked.front().distance - 0.09088), 1e-5);
  }

  void eachFamilyIsKnownFromItsOwnDraws() {
    const std::map<const char*, std::vector<Value>> laws{
        {"gamma", {2.5, 3}},     {"weibull", {1.7, 5}},      {"lognormal", {8, 3}}, {"normal", {50, 5}},
        {"uniform", {2, 5}},     {"triangular", {3, 5, 10}}, {"beta", {2, 5}},      {"poisson", {3}},
        {"binomial", {10, 0.6}}, {"geometric", {0.3}}};
    for (const auto& [family, arguments] : laws) {
      const Fit best = Fits(drawn(family, arguments, 8000)).ranked.front();
      QCOMPARE(best.law.family.c_str(), family);
      for (std::size_t index = 0; index < arguments.size(); ++index) {
        QCOMPARE_LT(std::abs(best.law.arguments[index] / arguments[index].number() - 1), 0.06);
      }
    }
  }

  void warningsAreRareForGoodDataAndSureForBad() {
    int alarms = 0;
    for (unsigned seed = 0; seed < 100; ++seed) {
      Measurements rounded = drawn("lognormal", {12, 5}, 300, seed);
      std::ranges::transform(rounded.values, rounded.values.begin(), [](double value) { return std::round(value); });
      alarms += Fits(rounded).warnings.empty() ? 0 : 1;
    }
    QCOMPARE_LE(alarms, 7);
    Measurements twoHumps = drawn("normal", {5, 1}, 400);
    std::ranges::transform(twoHumps.values, drawn("bernoulli", {0.5}, 400, 2).values, twoHumps.values.begin(),
                           [](double x, double hump) { return x + 10 * hump; });
    QVERIFY(warnsOf(twoHumps, "Nothing fits") && !warnsOf(twoHumps, "correlated"));
    Measurements drifting = drawn("exponential", {1}, 400);
    std::ranges::sort(std::span(drifting.values).first(200));
    QVERIFY(warnsOf(drifting, "correlated"));
  }

  void cellsAreReadAsTheyAreSavedOrPasted() {
    for (const char* text :
         {"v\n1.5\n2\n30\n", "1,5\r\n2\r\n30\r\n", "1.5\t2\t30\n", "Title\n\nV;name\n1,5;a\n;b\n2;c\nNA;d\n30;e\n",
          "v\n1,5\n2\n30", "v\n0:30:00\n0:02:00\n0:01:30\n"}) {
      std::vector<double> values = DataTable(text).read({}).values;
      std::ranges::sort(values);
      QVERIFY2(values == std::vector({1.5, 2.0, 30.0}), text);
    }
    QVERIFY_THROWS_EXCEPTION(CsvError, (void)DataTable("v\n1\nten\n").read({}));
    QVERIFY_THROWS_EXCEPTION(CsvError, (void)DataTable("a,b\n1,2\n").read({}));
  }

  void timestampsGiveGapsAndRates() {
    const Measurements log =
        DataTable("At\n2026-03-03 08:30\n2026-03-02 08:10\n2026-03-02 08:20\n2026-03-02 09:00\n").read({});
    QCOMPARE(log.values, std::vector({10.0, 40.0, 1410.0}));
    QCOMPARE(DataTable("date,t\n2026-03-02,8:00:00\n2026-03-02,NA\n2026-03-03,8:05:00\n").read({"t"}).values,
             std::vector{1445.0});
    QCOMPARE(DataTable("date,t\n2026-03-02,0:06:00\n2026-03-02,0:05:00\n").read({"t"}).values, std::vector({6.0, 5.0}));
    // 08:00 is covered twice, and 09:00 once.
    const Value daily = HourlyRates(log.instants, HourlyRates::Cycle::Day).rows(3600);
    QCOMPARE(toJson(daily.items()[8]) + toJson(daily.items()[9]), "[\"08:00\",1.5][\"09:00\",1]");
    QCOMPARE(toJson(HourlyRates(log.instants, HourlyRates::Cycle::Week).rows(3600).items()[32]), "[\"Tue 08:00\",1]");
  }

  void theCommandGivesTheBestFirst() {
    const QTemporaryDir folder;
    QByteArray text = "id,Service\n";
    std::ranges::for_each(drawn("lognormal", {8, 5}, 2000).values,
                          [&](double value) { text += "a," + QByteArray::number(value) + '\n'; });
    test::writeFile(folder.filePath("d.csv"), text);
    const test::Outcome outcome = test::runDevs({"fit", folder.filePath("d.csv"), "--column", "service"});
    QVERIFY2(outcome.out.split('\n').at(1).startsWith("lognormal,\"lognormal("), outcome.out);
    QVERIFY(test::runDevs({"fit", folder.filePath("d.csv"), "--column", "x"}).err.contains("'Service'"));
  }
};

QTEST_GUILESS_MAIN(FittingTest)
#include "fitting_test.moc"
