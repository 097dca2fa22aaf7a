#include "model/json.h"

#include <devs/distribution.h>
#include <devs/parameter.h>

#include <QTest>

#include <boost/random/exponential_distribution.hpp>

#include <cmath>
#include <numbers>

namespace devs {

class DistributionTest : public QObject {
  Q_OBJECT

  static Distribution make(const QString& family, const QString& arguments) {
    return Distribution::of(family.toStdString(), model::readCell("[" + arguments.toStdString() + "]").items());
  }

private Q_SLOTS:
  void drawsAgreeWithTheory_data() {
    QTest::addColumn<QString>("arguments");
    QTest::addColumn<double>("mean");
    QTest::addColumn<double>("variance");
    // The first draws of the default stream. Saved models rely on these never changing.
    QTest::addColumn<QString>("first");
    const auto row = [](const char* family, const char* arguments, double mean, double variance, const char* first) {
      QTest::newRow(family) << arguments << mean << variance << first;
    };
    constexpr double pi = std::numbers::pi;
    row("uniform", "2, 8", 5, 3, "5.438724923 6.094176758 5.562117083");
    row("triangular", "1, 2, 6", 3, 21.0 / 18, "3.268257624 2.893996803 3.193984389");
    row("exponential", "8", 8, 64, "16.36294451 8.581990811 16.24680821");
    row("erlang", "3, 6", 6, 12, "11.05587839 5.101701529 4.953346901");
    row("gamma", "0.5, 4", 2, 8, "0.4680391458 0.0009356415287 1.836020667");
    row("weibull", "2, 3", 1.5 * std::sqrt(pi), 9 * (1 - pi / 4), "2.767903235 3.212726047 2.84704499");
    row("normal", "-1, 2", -1, 4, "1.745746517 -3.018404545 1.775572234");
    row("lognormal", "10, 3", 10, 9, "14.33232448 7.12232661 14.39520642");
    row("beta", "2, 6", 0.25, 12.0 / (64 * 9), "0.1254257344 0.2362211203 0.04401475241");
    row("bernoulli", "0.3", 0.3, 0.21, "0 0 0");
    row("binomial", "100, 0.7", 70, 21, "59 65 80");
    row("geometric", "0.2", 4, 20, "9 4 9");
    row("poisson", "25", 25, 25, "33 20 28");
    row("empirical", "[1, 100, 5], [3, 0, 1]", 2, 3, "1 1 1");
  }
  void drawsAgreeWithTheory() {
    QFETCH(QString, arguments);
    QFETCH(double, mean);
    QFETCH(double, variance);
    const Distribution distribution = make(QTest::currentDataTag(), arguments);
    constexpr int draws = 400'000;
    Random random;
    QStringList first;
    double sum = 0;
    double squares = 0;
    for (int count = 0; count < draws; ++count) {
      const double drawn = distribution.draw(random).number();
      sum += drawn;
      squares += (drawn - mean) * (drawn - mean);
      if (count < 3) {
        first << QString::number(drawn, 'g', 10);
      }
    }
    QCOMPARE_LT(std::abs(sum / draws - mean), 4 * std::sqrt(variance / draws));
    QCOMPARE_LT(std::abs(squares / draws / variance - 1), 0.025);
    QTEST(first.join(' '), "first");
  }

  void exponentialDrawsAreBoostsOwn() {
    const Distribution distribution = make("exponential", "8");
    Random ours;
    Random theirs;
    for (int count = 0; count < 20'000; ++count) {
      QVERIFY(distribution.draw(ours).number() == 8 * boost::random::exponential_distribution<>()(theirs));
    }
  }

  void degenerateArgumentsGiveConstants() {
    const std::vector<std::tuple<QString, QString, double>> cases{
        {"uniform", "3, 3", 3},    {"triangular", "2, 2, 2", 2}, {"exponential", "0", 0}, {"normal", "4, 0", 4},
        {"bernoulli", "1", 1},     {"bernoulli", "0", 0},        {"binomial", "7, 1", 7}, {"binomial", "7, 0", 0},
        {"binomial", "0, 0.5", 0}, {"geometric", "1", 0},        {"poisson", "0", 0},     {"empirical", "[9]", 9},
        {"lognormal", "1, 0", 1}};
    Random random;
    for (const auto& [family, arguments, constant] : cases) {
      for (int count = 0; count < 100; ++count) {
        QCOMPARE(make(family, arguments).draw(random).number(), constant);
      }
    }
  }

  void tinyBetaShapesStillGiveTheirMean() {
    const Distribution beta = make("beta", "1e-6, 3e-6");
    Random random;
    double sum = 0;
    for (int count = 0; count < 10'000; ++count) {
      sum += beta.draw(random).number();
    }
    QCOMPARE_LT(std::abs(sum / 10'000 - 0.25), 0.02);
  }

  void extremeArgumentsDrawRightOrAreRefused() {
    struct Case {
      QString family;
      QString arguments;
      double mean;
      double deviation;
    };
    int accepted = 0;
    for (const int exponent : {-300, -170, -150, -9, 0, 9, 12, 14, 15, 16, 20, 150, 170, 300, 308}) {
      const double x = std::pow(10.0, exponent);
      const auto with = [&](const QString& arguments) { return arguments.arg("1e" + QString::number(exponent)); };
      std::vector<Case> cases{{"uniform", with("0, %1"), x / 2, x / std::sqrt(12)},
                              {"triangular", with("0, %1, %1"), x / 1.5, x / std::sqrt(18)},
                              {"exponential", with("%1"), x, x},
                              {"erlang", with("1000000, %1"), x, x / 1000},
                              {"gamma", with("4, %1"), 4 * x, 2 * x},
                              {"weibull", with("1, %1"), x, x},
                              {"normal", with("0, %1"), 0, x},
                              {"lognormal", with("%1, ") + QString::number(x / 4), x, x / 4}};
      if (exponent >= 0) {
        cases.push_back({"gamma", with("%1, 1"), x, std::sqrt(x)});
        cases.push_back({"beta", with("%1, %1"), 0.5, 0.5 / std::sqrt(2 * x + 1)});
        cases.push_back({"poisson", with("%1"), x, std::sqrt(x)});
        cases.push_back({"binomial", with("%1, 0.5"), x / 2, std::sqrt(x) / 2});
      }
      for (const auto& [family, arguments, mean, deviation] : cases) {
        std::optional<Distribution> distribution;
        try {
          distribution = make(family, arguments);
        } catch (const std::invalid_argument&) {
          QVERIFY2(std::abs(exponent) > 9, qPrintable(family + ' ' + arguments));
          continue;
        }
        constexpr int draws = 20'000;
        Random random(++accepted);
        double sum = 0;
        double squares = 0;
        for (int count = 0; count < draws; ++count) {
          const double standardised = (distribution->draw(random).number() - mean) / deviation;
          sum += standardised;
          squares += standardised * standardised;
        }
        QVERIFY2(std::abs(sum / draws) < 0.03 && std::abs(squares / draws - 1) < 0.08,
                 qPrintable(family + ' ' + arguments));
      }
    }
  }

  void aDurationIsRefusedIfItsNegativeDrawsMoveItsMean() {
    const ParameterSpec spec{.name = "service", .kind = ParameterKind::Duration};
    for (const char* law :
         {R"("normal", "mean": 1, "sd": 0.35)", R"("normal", "mean": 1, "sd": 0.45)", R"("normal", "mean": 0, "sd": 0)",
          R"("normal", "mean": -1, "sd": 0)", R"("uniform", "min": -0.02, "max": 1)",
          R"("uniform", "min": -0.04, "max": 1)", R"("uniform", "min": -2, "max": -1)",
          R"("triangular", "min": -0.1, "mode": 1, "max": 2)", R"("triangular", "min": -0.3, "mode": 1, "max": 2)",
          R"("triangular", "min": -0.01, "mode": -0.01, "max": 1)",
          R"("triangular", "min": -0.03, "mode": -0.02, "max": 1)", R"("empirical", "values": [-1, 5])",
          R"("empirical", "values": [-1, 5], "weights": [1, 1000])", R"("exponential", "mean": 1)"}) {
      const Value record = model::readCell(std::string(R"({"distribution": )") + law + "}");
      const Distribution distribution = Distribution::fromRecord(record);
      Random random;
      double sum = 0;
      double rise = 0;
      for (int count = 0; count < 200'000; ++count) {
        const double drawn = distribution.draw(random).number();
        sum += drawn;
        rise += std::max(0.0, -drawn);
      }
      bool rejected = false;
      try {
        checkParameter(spec, record);
      } catch (const ParameterError&) {
        rejected = true;
      }
      QVERIFY2(rejected == (rise > 0.001 * std::abs(sum)), law);
    }
  }

  void refusalsNameTheFault_data() {
    QTest::addColumn<QString>("record");
    QTest::newRow("no distribution 'expo'") << R"("expo")";
    QTest::newRow("has no argument 'rate'") << R"("exponential", "rate": 2)";
    QTest::newRow("'mean' must be a finite number, but is missing") << R"("exponential")";
    QTest::newRow("'mean' must be at least 0, not -1") << R"("exponential", "mean": -1)";
    QTest::newRow("'sd' must be a finite number, not \"2\"") << R"("normal", "mean": 1, "sd": "2")";
    QTest::newRow("'max' must be at least 'min'") << R"("uniform", "min": 2, "max": 1)";
    QTest::newRow("'mode' must be from 1 to 2") << R"("triangular", "min": 1, "mode": 3, "max": 2)";
    QTest::newRow("'phases' must be a whole number") << R"("erlang", "phases": 1.5, "mean": 1)";
    QTest::newRow("'p' must be from 0 to 1") << R"("bernoulli", "p": 30)";
    QTest::newRow("'shape' must be above 0") << R"("weibull", "shape": 0, "scale": 1)";
    QTest::newRow("as long as 'values'") << R"("empirical", "values": [1, 2], "weights": [1])";
    QTest::newRow("'shape' must be such that no draw") << R"("weibull", "shape": 0.001, "scale": 1)";
    QTest::newRow("sum above 0") << R"("empirical", "values": [1, 2], "weights": [0, 0])";
  }
  void refusalsNameTheFault() {
    QFETCH(QString, record);
    QString message;
    try {
      Distribution::fromRecord(model::readCell(R"({"distribution": )" + record.toStdString() + "}"));
    } catch (const std::invalid_argument& error) {
      message = error.what();
    }
    QVERIFY2(message.contains(QTest::currentDataTag()), qPrintable(message));
  }
};

} // namespace devs

QTEST_GUILESS_MAIN(devs::DistributionTest)
#include "distribution_test.moc"
