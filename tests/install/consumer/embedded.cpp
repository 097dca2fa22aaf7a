#include <devs/block.h>
#include <devs/simulator.h>

#include <iostream>

namespace {

struct Ticker {
  static void describe(devs::Block<Ticker>& block) { block.ports = {.outputs = {"tick"}}; }
  [[nodiscard]] devs::Ticks ta(const devs::Environment& run) const { return run.resolution().ticks(0.1); }
  void output(devs::Output& out) const { out.emit(0); }
};

struct Printer : devs::Observer {
  void onRound(const devs::Simulator& simulator, const devs::Round& round) override {
    const devs::Network& network = simulator.network();
    for (const devs::Round::Sent& sent : round.sent) {
      std::cout << network.resolution().format(round.moment.time) << ' ' << network.path(sent.from.component) << '\n';
    }
  }
};

} // namespace

int main() {
  const devs::Resolution resolution;
  devs::NetworkBuilder builder(resolution);
  builder.addAtomic(devs::rootComponent, "ticker", devs::makeType<Ticker>("Ticker"));

  devs::Simulator simulator(builder.build(), {.until = resolution.ticks(0.3)});
  Printer printer;
  simulator.observe(printer);
  simulator.run();
}
