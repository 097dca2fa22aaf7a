#include <QTest>

#include <devs/block.h>
#include <devs/simulator.h>

namespace {

struct OnceAUnit {
  static void describe(devs::Block<OnceAUnit>& block) { block.ports = {.outputs = {"tick"}}; }
  [[nodiscard]] devs::Ticks ta(const devs::Environment& run) const { return run.resolution().ticks(1); }
  void output(devs::Output& out) const { out.send(0, 7); }
};

} // namespace

class QtProgramTest : public QObject, devs::Observer {
  Q_OBJECT

  void onRound(const devs::Simulator& /*simulator*/, const devs::Round& round) override {
    emit received(round.sent.front().value->number());
  }

signals:
  void received(double number);

private slots:
  void theKernelAndQtsKeywordsGoTogether() {
    double sum = 0;
    connect(this, &QtProgramTest::received, [&](double number) { sum += number; });
    devs::NetworkBuilder builder;
    builder.addAtomic(devs::rootComponent, "ticker", devs::makeType<OnceAUnit>("OnceAUnit"));
    devs::Simulator simulator(builder.build(), {.until = devs::Resolution().ticks(3)});
    simulator.observe(*this);
    simulator.run();
    QCOMPARE(sum, 21);
  }
};

QTEST_GUILESS_MAIN(QtProgramTest)
#include "qt_program_test.moc"
