#include "signal/run_example.h"

#include <QTest>

#include <cmath>

using namespace devs;
using namespace devs::test;

namespace {

/// The motor of `networked-control`, solved exactly for a drive that is held.
struct Motor {
  void advance(double drive, double duration) {
    const double decay = std::exp(-duration);
    angle += drive * duration + (speed - drive) * (1 - decay);
    speed = drive + (speed - drive) * decay;
  }

  double angle = 0;
  double speed = 0;
};

} // namespace

class SignalExamplesTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void qss1OscillatesOnTheStiffSystem() {
    Recorder run = runExample("stiff", {{"method", "QSS1"}, {"quantum", 1}});
    QCOMPARE(run.variable("/x1", "changes").integer(), 20);
    QCOMPARE_LE(std::abs(run.variable("/x2", "changes").integer() - 15'994), 2);
    QCOMPARE_LT(std::abs(run["x1.out"].at(500) - 20.063961), 1);
    QCOMPARE_LT(std::abs(run["x2.out"].at(500) - 0.136052), 3);
  }

  void liqss1DoesNot() {
    Recorder run = runExample("stiff", {{"method", "LIQSS1"}, {"quantum", 1}});
    QCOMPARE_LT(run["x1.out"].samples.size() + run["x2.out"].samples.size(), 200U);
  }

  void liqss2TakesFewerStepsThanThatOfPowerDevs() {
    Recorder run = runExample("stiff", {{"method", "LIQSS2"}, {"quantum", 1e-3}});
    QCOMPARE_LT(run.variable("/x1", "changes").integer() + run.variable("/x2", "changes").integer(), 389);
  }

  void everyMethodSolvesTheStiffSystem_data() {
    QTest::addColumn<QString>("method");
    QTest::addColumn<double>("quantum");
    QTest::addColumn<double>("band");
    for (const double quantum : {1.0, 0.1, 0.001}) {
      for (const char* method : {"QSS1", "QSS2", "QSS3"}) {
        QTest::addRow("%s %g", method, quantum) << method << quantum << quantum;
      }
      for (const char* method : {"LIQSS1", "LIQSS2"}) {
        QTest::addRow("%s %g", method, quantum) << method << quantum << 2 * quantum;
      }
    }
  }
  void everyMethodSolvesTheStiffSystem() {
    QFETCH(QString, method);
    QFETCH(double, quantum);
    QFETCH(double, band);
    Recorder run = runExample("stiff", {{"method", method.toStdString()}, {"quantum", quantum}});
    // The global bound on the states is 1.0004 and 3.0006 bands, and an output is within one more of its state.
    QCOMPARE_LT(std::abs(run["x1.out"].at(500) - 20.063961), 2.001 * band);
    QCOMPARE_LT(std::abs(run["x2.out"].at(500) - 0.136052), 4.001 * band);
  }

  void lotkaVolterraConverges_data() {
    QTest::addColumn<QString>("method");
    QTest::addColumn<int>("order");
    QTest::addColumn<double>("coarse");
    QTest::newRow("QSS1") << "QSS1" << 1 << 1e-2;
    QTest::newRow("LIQSS1") << "LIQSS1" << 1 << 1e-2;
    QTest::newRow("QSS2") << "QSS2" << 2 << 1e-4;
    QTest::newRow("LIQSS2") << "LIQSS2" << 2 << 1e-4;
    QTest::newRow("QSS3") << "QSS3" << 3 << 1e-5;
  }
  void lotkaVolterraConverges() {
    QFETCH(QString, method);
    QFETCH(int, order);
    QFETCH(double, coarse);
    std::vector<double> steps;
    for (const double quantum : {coarse, coarse / 10, coarse / 100}) {
      Recorder run = runExample("lotka-volterra", {{"method", method.toStdString()}, {"quantum", quantum}});
      const double error = std::hypot(run["x.out"].at(100) - 1.80957595, run["y.out"].at(100) - 1.70106614);
      QCOMPARE_LT(error, 30 * quantum);
      steps.push_back(static_cast<double>(run.simulator.counts().steps));
    }
    const double exponent = std::log(steps.back() / steps.front()) / std::log(100);
    QCOMPARE_LT(std::abs(exponent - 1.0 / order), 0.03);
  }

  void aPerfectNetworkGivesTheZeroOrderHoldSolution() {
    Recorder run = runExample("networked-control", {{"loss", 0}, {"longest_delay", 0.01}});
    Motor motor;
    double drive = 0;
    double sampled = 0;
    for (int sample = 0; sample < 100; ++sample) {
      QCOMPARE_LT(std::abs(run["sampler.out"].at(0.1 * sample + 0.001) - motor.angle), 2e-4);
      const double command = 4 * (1 - motor.angle) - 1.5 * (motor.angle - sampled) / 0.1;
      sampled = motor.angle;
      motor.advance(drive, 0.02);
      drive = command;
      motor.advance(drive, 0.08);
    }
  }

  void aLossyNetworkHoldsEachCommandUntilTheWatchdogLetsGo() {
    Recorder run = runExample("networked-control", {{"loss", 0.4}});
    std::vector<Wire::Sample> commands = run["downlink.out"].samples;
    commands.push_back({10, 0});
    Motor motor;
    int timeOuts = 0;
    for (std::size_t index = 0; index + 1 < commands.size(); ++index) {
      const double gap = commands[index + 1].time - commands[index].time;
      motor.advance(commands[index].value.number(), std::min(gap, 0.25));
      motor.advance(0, std::max(gap - 0.25, 0.0));
      timeOuts += gap > 0.25 ? 1 : 0;
      QCOMPARE_LT(std::abs(run["angle.out"].at(commands[index + 1].time) - motor.angle), 3e-4);
    }
    QCOMPARE_GT(timeOuts, 5);
    // Of 101 samples, 0.36 are expected to pass both channels, with a deviation of 4.8.
    QCOMPARE_LT(std::abs(static_cast<double>(commands.size() - 1) - 36.4), 15);
  }

  void anElasticBallBouncesOnTime() {
    Recorder run = runExample("bouncing-ball", {{"restitution", 1}});
    const auto& bounces = run["floor.falling"].samples;
    QCOMPARE(bounces.size(), 6U);
    QCOMPARE_LT(std::abs(bounces[0].time - 0.45175395), 1e-8);
    QCOMPARE_LT(std::abs(bounces[1].time - 1.35526185), 1e-8);
  }

  void anInelasticBallComesToRest_data() {
    QTest::addColumn<double>("restitution");
    for (const double restitution : {0.0, 0.001, 0.3, 0.5, 0.8}) {
      QTest::addRow("%g", restitution) << restitution;
    }
  }
  void anInelasticBallComesToRest() {
    QFETCH(double, restitution);
    Recorder run = runExample("bouncing-ball", {{"restitution", restitution}});
    QCOMPARE(run.simulator.nextTime(), never);
    QCOMPARE(run["y.out"].at(5), 0.0);
    QCOMPARE(run["v.out"].at(5), 0.0);
    // The flights form a geometric series, of which those slower than 0.01 are left out.
    const double rest = std::sqrt(2 / 9.8) * (1 + restitution) / (1 - restitution);
    QCOMPARE_LT(std::abs(run["floor.falling"].samples.back().time - rest), 2 * 0.01 / 9.8 / (1 - restitution));
    const Wire& height = run["y.out"];
    QCOMPARE_LT(height.errorFrom([&](double time) { return std::max(height.at(time), 0.0); }, 5), 1e-8);
  }
};

QTEST_GUILESS_MAIN(SignalExamplesTest)
#include "signal_examples_test.moc"
