#include <devs/plugin.h>

namespace {

/// Counts its input, and reports the count at a fixed period.
struct Counter {
  static void describe(devs::Block<Counter>& block) {
    block.help = "Counts its input, and reports the count at a fixed period.";
    block.ports = {.inputs = {"in"}, .outputs = {"total"}};
    block.parameters = {{.name = "period", .kind = devs::ParameterKind::Real, .defaultValue = 10, .minimum = 0.001}};
    block.clock = devs::Clock::Internal;
    block.show("count", &Counter::count);
  }

  explicit Counter(const devs::Setup& setup)
      : period(setup.environment.resolution().ticks(setup.parameters["period"].number())) {}

  [[nodiscard]] devs::Ticks ta() const { return period; }
  void output(devs::Output& out) const { out.emit(0, count); }
  void external(devs::Context& /*context*/, devs::Ticks /*elapsed*/, const devs::Bag& bag) {
    for (const devs::Message& message : bag) {
      count += message.value.integer();
    }
  }

  devs::Ticks period;
  std::int64_t count = 0;
};

} // namespace

DEVS_PLUGIN(counting, plugin) { plugin.add<Counter>("Counter"); }
