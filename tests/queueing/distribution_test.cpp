#include "model/json.h"

#include <devs/distribution.h>

#include <QTest>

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

QTEST_APPLESS_MAIN(devs::DistributionTest)
#include "distribution_test.moc"
