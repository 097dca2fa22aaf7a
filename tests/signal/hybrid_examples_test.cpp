#include "signal/run_example.h"
#include "signal/runge_kutta.h"

#include <QTest>

#include <cmath>
#include <numbers>

using namespace devs;
using namespace devs::test;

class HybridExamplesTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void vanDerPolCrossesOnTime() {
    Recorder run = runExample("van-der-pol");
    double side = 1;
    for (const double crossing : {807.085, 1614.285, 2421.486, 3228.686}) {
      for (const auto& [port, within] : {std::pair("x.out", 2e-4 * crossing), std::pair("text.x", 0.01)}) {
        QCOMPARE_GT(side * run[port].at(crossing - within), 0);
        QCOMPARE_LT(side * run[port].at(crossing + within), 0);
      }
      side = -side;
    }
    // PowerDEVS's LIQSS2 takes 4,806 steps at these quanta.
    QCOMPARE_LT(run.variable("/x", "changes").integer() + run.variable("/y", "changes").integer(), 4806 / 2);
  }

  void theMotorFollowsAFixedStepSolution() {
    Recorder run = runExample("motor-control");
    constexpr int stepsInPeriod = 2000;
    constexpr double step = 0.001 / stepsInPeriod;
    std::array<double, 4> state{};
    for (int period = 0; period < 700; ++period) {
      QCOMPARE_LT(std::abs(run["motor.speed"].at(0.001 * period) - state[1]), 0.01);
      for (int index = 0; index < stepsInPeriod; ++index) {
        stepByRungeKutta(state, step, [&](double /*since*/, const std::array<double, 4>& now) {
          const auto [current, speed, integral, lagged] = now;
          const double error = 100 - speed;
          const double rate = (error - lagged) / 0.005;
          const double wanted = 0.01 * error + integral + 0.00002 * rate;
          const double duty = std::clamp(wanted, 0.0, 1.0);
          const double volts = 24 * std::clamp(duty * stepsInPeriod - index, 0.0, 1.0);
          return std::array{(volts - current - 0.1 * speed) / 0.01,
                            (0.1 * current - 0.0001 * speed - (period < 500 ? 0 : 0.3)) / 0.0005,
                            0.3 * error + 30 * (duty - wanted), rate};
        });
      }
    }
  }

  void theConverterFollowsAFixedStepSolution_data() {
    QTest::addColumn<double>("resistance");
    QTest::newRow("continuous") << 10.0;
    QTest::newRow("the current stops") << 100.0;
  }
  void theConverterFollowsAFixedStepSolution() {
    QFETCH(double, resistance);
    Recorder run = runExample("buck-converter", {{"resistance", resistance}});
    std::array<double, 2> state{};
    for (int period = 0; period < 200; ++period) {
      QCOMPARE_LT(std::abs(run["circuit.i"].at(5e-5 * period) - state[0]), 1e-3);
      QCOMPARE_LT(std::abs(run["circuit.v"].at(5e-5 * period) - state[1]), 1e-3);
      for (int index = 0; index < 2000; ++index) {
        stepByRungeKutta(state, 2.5e-8, [&](double /*since*/, const std::array<double, 2>& now) {
          const auto [current, volts] = now;
          return std::array{((index < 1000 ? 24 : 0) - volts) / 200e-6,
                            (std::max(current, 0.0) - volts / resistance) / 47e-6};
        });
        state[0] = std::max(state[0], 0.0);
      }
    }
  }

  void mackeyGlassFollowsTheMethodOfSteps() {
    Recorder run = runExample("mackey-glass");
    constexpr double step = 0.005;
    std::vector<double> history(3401, 1.2);
    std::array<double, 1> cells{1.2};
    for (std::size_t index = 0; index < 100'000; ++index) {
      QCOMPARE_LT(std::abs(run["cells.x"].at(step * static_cast<double>(index)) - cells[0]), 1e-3);
      stepByRungeKutta(cells, step, [&](double since, const std::array<double, 1>& now) {
        const double past = std::lerp(history[index], history[index + 1], since / step);
        return std::array{0.2 * past / (1 + std::pow(past, 10)) - 0.1 * now[0]};
      });
      history.push_back(cells[0]);
    }
  }

  void theRodFollowsItsSineSeriesAndOnlyWarmCellsWork() {
    Recorder run = runExample("heat-rod");
    for (const int cell : {1, 5, 20, 50, 100, 200, 900}) {
      const auto exact = [cell](double time) {
        double temperature = 1 - cell / 1001.0;
        for (int mode = 1; mode <= 1000; ++mode) {
          const double angle = mode * std::numbers::pi / 1001;
          temperature -=
              std::sin(angle * cell) / std::tan(angle / 2) / 1001 * std::exp((2 * std::cos(angle) - 2) * time);
        }
        return temperature;
      };
      QCOMPARE_LT(run["temperature[" + std::to_string(cell) + "].out"].errorFrom(exact, 1000), 1e-3);
    }
    QCOMPARE(run.variable("/temperature[300]", "changes").integer(), 0);
  }
};

QTEST_GUILESS_MAIN(HybridExamplesTest)
#include "hybrid_examples_test.moc"
