#include "simulation/history.h"

#include <algorithm>

namespace devs::gui {

Moment nextRound(const Simulator& simulator) {
  const Moment now = simulator.now();
  const Ticks time = simulator.nextTime();
  return {.time = time, .round = time == now.time ? now.round + 1 : 1};
}

bool advanceTo(Simulator& simulator, Moment to, const std::atomic<bool>& pause) {
  if (pause) {
    return false;
  }
  if (to == endOfStep(to.time)) {
    return simulator.run(to.time, &pause);
  }
  if (simulator.now().time < to.time && !simulator.run(to.time - 1, &pause)) {
    return false;
  }
  while (nextRound(simulator) <= to) {
    if (pause) {
      return false;
    }
    if (!simulator.round(to.time)) {
      break;
    }
  }
  return true;
}

const NetworkPtr& History::network() {
  const std::scoped_lock building(building_);
  if (!network_) {
    model::Runnable runnable = model::buildModel(*source_.model, *source_.library,
                                                 {.overrides = variant_.overrides, .scriptLimits = source_.limits});
    const std::scoped_lock lock(mutex_);
    options_ = std::move(runnable.options);
    options_.replication = variant_.replication;
    network_ = std::move(runnable.network);
  }
  return network_;
}

Simulator History::restore(Moment moment, Log log) {
  const NetworkPtr& built = network();
  std::unique_lock lock(mutex_);
  const auto checkpoint = checkpoints_.latest(moment);
  const auto given = static_cast<std::ptrdiff_t>(checkpoint ? checkpoint->inputs() : 0);
  const std::vector<Input> inputs(journal_.begin() + given, journal_.end());
  RunOptions options = options_;
  lock.unlock();

  options.log = std::move(log);
  Simulator simulator = checkpoint ? checkpoint->copy() : Simulator(built, options);
  simulator.setLog(options.log);
  simulator.setStrict(false);
  simulator.setUntil(options.until);
  for (const Input& input : inputs) {
    simulator.inject(input);
  }
  return simulator;
}

Moment History::checkpointAt(Moment moment) const {
  const std::scoped_lock lock(mutex_);
  const auto checkpoint = checkpoints_.latest(moment);
  return checkpoint ? checkpoint->moment() : Moment{};
}

double History::keep(const Simulator& simulator) {
  std::unique_lock lock(mutex_);
  const std::size_t inputs = journal_.size();
  lock.unlock();
  const auto checkpoint = std::make_shared<const Checkpoint>(simulator, inputs);
  lock.lock();
  checkpoints_.add(checkpoint);
  return checkpoint->seconds();
}

void History::record(Input input) {
  const std::scoped_lock lock(mutex_);
  journal_.push_back(std::move(input));
}

void History::discardAfter(Moment moment) {
  const std::scoped_lock lock(mutex_);
  const auto isLater = [&](const Input& input) { return input.moment > moment; };
  // A checkpoint holds the inputs that were still to come, so an earlier one can be spoilt too.
  checkpoints_.dropBeyond(moment, std::ranges::find_if(journal_, isLater) - journal_.begin());
  std::erase_if(journal_, isLater);
}

std::vector<Input> History::journal() const {
  const std::scoped_lock lock(mutex_);
  return journal_;
}

void History::setUntil(Ticks until) {
  const std::scoped_lock lock(mutex_);
  options_.until = until;
}

} // namespace devs::gui
