#include "session/history.h"

#include "session/counterparts.h"

#include <algorithm>
#include <chrono>

namespace devs {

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

History::History(RunSource source, RunVariant variant) : source_(std::move(source)), variant_(std::move(variant)) {
  if (variant_.test) {
    bench_.emplace(*source_.model, *variant_.test);
  }
}

const NetworkPtr& History::network() {
  const std::scoped_lock building(building_);
  if (!network_) {
    PreparedRun run = prepareRun(modelToRun(), *source_.library,
                                 {.build = {.overrides = variant_.overrides, .scriptLimits = source_.limits},
                                  .replication = variant_.replication});
    if (bench_ && !carried_.network) {
      run.inputs = bench_->inputsFor(*run.network);
    }
    const std::scoped_lock lock(mutex_);
    options_ = std::move(run.options);
    checkpoints_ = Checkpoints(std::min(Checkpoints::defaultBudget, options_.memoryLimit / 4));
    journal_ = std::move(run.inputs);
    if (carried_.network) {
      translateJournal(*run.network);
    }
    carried_ = {};
    network_ = std::move(run.network);
  }
  return network_;
}

std::shared_ptr<History> History::withoutCheckpoints() const {
  auto copy = std::make_shared<History>(source_, variant_);
  const std::scoped_lock lock(mutex_);
  copy->network_ = network_;
  copy->options_ = options_;
  copy->journal_ = journal_;
  return copy;
}

void History::translateJournal(const Network& to) {
  const Network& from = *carried_.network;
  const Counterparts counterparts(from, to);
  std::map<std::string, std::size_t> lost;
  for (Input& input : carried_.journal) {
    if (from.resolution() != to.resolution()) {
      input.moment.time = to.resolution().ticks(from.resolution().units(input.moment.time));
    }
    if (const std::optional<Endpoint> port = counterparts.of(input.port); port && input.moment.time < tooFar) {
      journal_.push_back({input.moment, *port, std::move(input.value)});
    } else {
      ++lost[from.path(input.port.component) + '.' + from.portName(input.port)];
    }
  }
  for (const auto& [port, count] : lost) {
    inputRemarks_.push_back("the input to " + port + " no longer fits the model, so " + std::to_string(count) +
                            (count == 1 ? " value was" : " values were") + " left out");
  }
}

Simulator History::restore(Moment moment, Log log, JournalPlace* place) {
  const NetworkPtr& built = network();
  std::unique_lock lock(mutex_);
  const auto checkpoint = checkpoints_.latest(moment);
  const auto given = static_cast<std::ptrdiff_t>(checkpoint ? checkpoint->inputs() : 0);
  const std::vector<Input> inputs(journal_.begin() + given, journal_.end());
  RunOptions options = options_;
  if (place != nullptr) {
    *place = {.discards = discards_, .inputs = journal_.size()};
  }
  lock.unlock();

  options.log = std::move(log);
  Simulator simulator = checkpoint ? checkpoint->copy() : Simulator(built, options);
  simulator.setLog(options.log);
  simulator.setStrict(false);
  simulator.setUntil(options.until);
  simulator.setMemoryLimit(options.memoryLimit);
  for (const Input& input : inputs) {
    simulator.inject(input);
  }
  return simulator;
}

bool History::bringUpToDate(Simulator& simulator, JournalPlace& place) const {
  const std::scoped_lock lock(mutex_);
  if (place.discards != discards_) {
    return false;
  }
  simulator.setUntil(options_.until);
  for (; place.inputs < journal_.size(); ++place.inputs) {
    simulator.inject(journal_[place.inputs]);
  }
  return true;
}

Moment History::checkpointAt(Moment moment) const {
  const std::scoped_lock lock(mutex_);
  const auto checkpoint = checkpoints_.latest(moment);
  return checkpoint ? checkpoint->moment() : Moment{};
}

void History::allowForReplay(Simulator& simulator) { simulator.setMemoryLimit(2 * simulator.options().memoryLimit); }

double History::keep(const Simulator& simulator) {
  const auto began = std::chrono::steady_clock::now();
  const std::size_t bytes = simulator.bytes();
  std::unique_lock lock(mutex_);
  if (bytes > options_.memoryLimit / 12) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  }
  const std::size_t inputs = journal_.size();
  lock.unlock();
  const auto checkpoint = std::make_shared<const Checkpoint>(simulator, inputs, bytes);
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
  ++discards_;
}

std::vector<Input> History::journal() const {
  const std::scoped_lock lock(mutex_);
  return journal_;
}

std::size_t History::memoryLimit() const {
  const std::scoped_lock lock(mutex_);
  return options_.memoryLimit;
}

void History::setUntil(Ticks until) {
  const std::scoped_lock lock(mutex_);
  options_.until = until;
}

} // namespace devs
