#include "blocks.h"
#include "state_space.h"

#include <numeric>
#include <utility>

namespace devs::qss {
namespace {

/// A linear system that takes the value which its inputs settle on at each multiple of its period. An output that does
/// not read them is sent as the instant begins, so it can close a loop.
class Sampled : public Timed {
public:
  void internal(Context& context) {
    if (context.now() != start()) {
      StateSpace::Row next(states_.size());
      for (std::size_t state = 0; state < next.size(); ++state) {
        next[state] = combine(system_->a[state], system_->b[state]);
      }
      states_ = std::move(next);
    }
    sampledAt_ = context.now();
    sample(context, true);
    wakeAt(later(context.now(), period_));
  }
  void external(Context& context, Ticks /*elapsed*/, const Bag& bag) {
    inputs_.receive(context, bag);
    if (context.now() == sampledAt_) {
      sample(context, false);
    }
  }

protected:
  template <class T> static void describeSampled(Block<T>& block) {
    block.parameters.push_back(
        realParameter("period", 1, "The time between samples.", std::numeric_limits<double>::min()));
    describeSignalBlock(block);
    block.group = switchingGroup;
    block.holdsOutputs = true;
    block.show("value", [](const T& self) { return self.sent_.front(); });
  }
  Sampled(StateSpace system, const Setup& setup)
      : Timed(setup.environment), system_(std::make_shared<const StateSpace>(std::move(system))),
        period_(positiveTicks(setup, "period")), inputs_(setup.environment, system_->d.front().size()),
        states_(system_->initial), samples_(inputs_.size()), sent_(system_->d.size()) {
    wakeAt(start());
  }

private:
  [[nodiscard]] double combine(const StateSpace::Row& ofStates, const StateSpace::Row& ofInputs) const {
    return std::inner_product(states_.begin(), states_.end(), ofStates.begin(),
                              std::inner_product(samples_.begin(), samples_.end(), ofInputs.begin(), 0.0));
  }
  void sample(Context& context, bool sendsAll) {
    for (std::size_t input = 0; input < samples_.size(); ++input) {
      samples_[input] = inputs_[input].now(context).c[0];
    }
    for (PortIndex output = 0; output < sent_.size(); ++output) {
      const double level = combine(system_->c[output], system_->d[output]);
      if (!std::isfinite(level)) {
        throw std::overflow_error("its output is no longer finite: the system is unstable");
      }
      if (std::exchange(sent_[output], level) != level || sendsAll) {
        context.emit(output, level + 0.0);
      }
    }
  }

  std::shared_ptr<const StateSpace> system_;
  Ticks period_;
  Inputs inputs_;
  Ticks sampledAt_ = -1;
  StateSpace::Row states_;
  StateSpace::Row samples_;
  StateSpace::Row sent_;
};

class UnitDelay : public Sampled {
public:
  static void describe(Block<UnitDelay>& block) {
    block.help = "1 / z: at each sample it sends the input of the sample before.";
    block.icon = pathIcon("M4 10h8l-8 9h8M14 7h3M20 4v6");
    block.ports = {{"in"}, {"out"}};
    block.parameters = {realParameter("initial", 0, "The output until the second sample.")};
    describeSampled(block);
  }
  static void check(const Parameters& parameters) { requireFinite(parameters); }
  explicit UnitDelay(const Setup& setup)
      : Sampled({{{0.0}}, {{1.0}}, {{1.0}}, {{0.0}}, {setup.parameters["initial"].number()}}, setup) {}
};

class SampledStateSpace : public Sampled {
public:
  static void describe(Block<SampledStateSpace>& block) {
    block.help = "A sampled linear system: y = C x + D u, and the next x is A x + B u.";
    block.icon = pathIcon("M7 4H4v16h3M17 4h3v16h-3M9 8h6l-6 8h6");
    StateSpace::describeMatrices(block);
    describeSampled(block);
  }
  static Ports ports(const Parameters& parameters) { return StateSpace::of(parameters).ports(); }
  explicit SampledStateSpace(const Setup& setup) : Sampled(StateSpace::of(setup.parameters), setup) {}
};

class SampledTransferFunction : public SampledStateSpace {
public:
  static void describe(Block<SampledTransferFunction>& block) {
    block.help = "A ratio of two polynomials in z. It starts at rest.";
    block.icon = pathIcon("M4 11h16M12 3v5M9.5 14h5l-5 6h5");
    StateSpace::describeRatio(block, "z");
    describeSampled(block);
  }
  using SampledStateSpace::SampledStateSpace;
};

} // namespace

void addSampled(Plugin& plugin) {
  plugin.add<UnitDelay>("UnitDelay");
  plugin.add<SampledTransferFunction>("SampledTransferFunction");
  plugin.add<SampledStateSpace>("SampledStateSpace");
}

} // namespace devs::qss
