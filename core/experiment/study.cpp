#include "experiment/study.h"

#include "model/json.h"
#include "trace/input_csv.h"
#include "trace/statistics.h"

#include <QCryptographicHash>

#include <future>

namespace devs::experiment {

namespace {

std::string hashOf(std::string_view bytes) {
  return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().toStdString();
}

/// Unlike its JSON, this tells 1 from 1.0, as a script can.
Value withKind(const Value& value) { return Value::list({static_cast<int>(value.kind()), value}); }

/// Stricter than `resolveResponse`, which must accept a block's own measures however the block is wired.
trace::Response measurableResponse(const Network& network, const std::string& text) {
  trace::Response response = trace::resolveResponse(network, text);
  const std::optional<Endpoint>& port = response.probe.port;
  if (response.statistic.kind == trace::Statistic::Kind::Percentile && port && trace::carriesLevels(network, *port)) {
    throw std::invalid_argument("'" + text + "': this port carries a level, which has a mean, min, max and final " +
                                "over time, but no percentiles");
  }
  return response;
}

} // namespace

struct Study::Built {
  model::Runnable runnable;
  std::vector<trace::Response> responses{};
  std::vector<Input> inputs{};
  Ticks warmup = 0;
};

struct Study::Scenario {
  explicit Scenario(std::size_t scenario) : number(scenario) {}

  std::size_t number;
  std::promise<Built> promise;
  std::shared_future<Built> built = promise.get_future().share();
  /// Set by whoever keeps the promise.
  std::atomic<bool> settled = false;
};

Study::Study(std::shared_ptr<const model::Model> model, std::shared_ptr<const Library> library, Design design)
    : model_(std::move(model)), library_(std::move(library)), design_(std::move(design)) {
  design_.check();
  try {
    warnings_ = acquire(0, checked_).runnable.warnings;
  } catch (const model::ModelError& first) {
    // If the opposite corner of the grid has the same faults, the swept values are not the cause.
    try {
      warnings_ = acquire(design_.scenarioCount() - 1, checked_).runnable.warnings;
    } catch (const model::ModelError& last) {
      if (std::ranges::equal(first.faults(), last.faults(), {}, &model::Fault::message, &model::Fault::message)) {
        throw;
      }
    }
  }
}

Study::Built Study::build(std::size_t scenario) const {
  model::BuildOptions options = design_.build;
  std::ranges::move(design_.settings(scenario), std::back_inserter(options.overrides));
  Built built{model::buildModel(*model_, *library_, options)};
  const Network& network = *built.runnable.network;
  RunOptions& run = built.runnable.options;
  run.seed = design_.seed.value_or(run.seed);
  built.warmup = network.resolution().ticks(design_.warmup);
  if (built.warmup > 0 && built.warmup >= run.until) {
    throw std::invalid_argument("the warm-up, " + toText(design_.warmup) +
                                ", must be shorter than the run, which ends at " +
                                network.resolution().format(run.until));
  }
  for (const std::string& response : design_.responses) {
    built.responses.push_back(measurableResponse(network, response));
  }
  if (design_.input) {
    built.inputs = trace::readInputs(*design_.input, network);
  }
  return built;
}

const Study::Built& Study::acquire(std::size_t scenario, Lease& lease) const {
  if (lease && lease->number == scenario) {
    return lease->built.get();
  }
  lease.reset();
  std::unique_lock lock(mutex_);
  std::erase_if(scenarios_, [](const auto& entry) { return entry.second.expired(); });
  lease = scenarios_[scenario].lock();
  const bool isNew = lease == nullptr;
  if (isNew) {
    scenarios_[scenario] = lease = std::make_shared<Scenario>(scenario);
  }
  lock.unlock();
  try {
    if (isNew) {
      Built built = build(scenario);
      if (!lease->settled.exchange(true)) {
        lease->promise.set_value(std::move(built));
      }
    }
  } catch (...) {
    if (!lease->settled.exchange(true)) {
      lease->promise.set_exception(std::current_exception());
    }
  }
  return lease->built.get();
}

void Study::refuseIfBuilding(std::size_t scenario, const std::string& message) const {
  const std::scoped_lock lock(mutex_);
  if (const Lease held = scenarios_[scenario].lock(); held && !held->settled.exchange(true)) {
    held->promise.set_exception(std::make_exception_ptr(std::runtime_error(message)));
  }
}

std::optional<Outcome> Study::run(std::size_t run, Lease& lease, const std::atomic<bool>& cancelled) const {
  Outcome outcome{design_.scenarioOf(run), design_.replicationOf(run)};
  try {
    const Built& built = acquire(outcome.scenario, lease);
    RunOptions options = built.runnable.options;
    options.replication = outcome.replication;
    trace::Statistics statistics(*built.runnable.network, built.responses, built.warmup);
    Simulator simulator(built.runnable.network, options);
    for (const Input& input : built.inputs) {
      simulator.inject(input);
    }
    statistics.attach(simulator);
    if (simulator.run(never, &cancelled)) {
      for (const std::optional<double> value : statistics.results(trace::closingTime(simulator))) {
        outcome.values.push_back(value.value_or(std::numeric_limits<double>::quiet_NaN()));
      }
    }
  } catch (const std::exception& error) {
    outcome.error = error.what();
  }
  return cancelled ? std::nullopt : std::optional(std::move(outcome));
}

std::string Study::modelFingerprint() const {
  model::Model bare{.root = model_->root, .simulation = model_->simulation, .types = model_->types};
  for (model::Type& type : bare.types) {
    type.description.clear();
    type.notes.clear();
    type.terminals.clear();
    for (model::Component& component : type.components) {
      component.position.reset();
      component.flipped = false;
    }
    for (model::Coupling& coupling : type.couplings) {
      coupling.bends.clear();
    }
  }
  return hashOf(model::writeModel(bare));
}

std::string Study::designFingerprint() const {
  std::vector<Value> parts{design_.warmup, design_.seed ? Value(*design_.seed) : "", design_.build.until.value_or(-1),
                           hashOf(design_.input.value_or("")),
                           Value::list({design_.responses.begin(), design_.responses.end()})};
  for (const model::Parameter& fixed : design_.build.overrides) {
    parts.push_back(Value::record({{fixed.name, withKind(fixed.value)}}));
  }
  for (const Sweep& sweep : design_.sweeps) {
    parts.emplace_back(sweep.name);
    std::ranges::transform(sweep.values, std::back_inserter(parts), withKind);
  }
  return hashOf(toJson(Value::list(std::move(parts))));
}

} // namespace devs::experiment
