#include "session/setup.h"

#include "trace/input_csv.h"

namespace devs {

Simulator PreparedRun::startWith(RunOptions changedOptions) const {
  Simulator simulator(network, std::move(changedOptions));
  for (const Input& input : inputs) {
    simulator.inject(input);
  }
  return simulator;
}

void PreparedRun::validateWarmup() const {
  if (warmup > 0 && warmup >= options.until) {
    const Resolution& resolution = network->resolution();
    throw std::invalid_argument("the warm-up, " + resolution.format(warmup) +
                                ", must be shorter than the run, which ends at " + resolution.format(options.until));
  }
}

double warmupOf(const model::Model& model, const RunSetup& setup) {
  return setup.warmup.value_or(model.simulation.warmup.value_or(0));
}

PreparedRun prepareRun(const model::Model& model, const Library& library, const RunSetup& setup) {
  model::Runnable built = model::buildModel(model, library, setup.build);
  PreparedRun run{.network = std::move(built.network),
                  .options = std::move(built.options),
                  .warnings = std::move(built.warnings),
                  .rootParameters = std::move(built.rootParameters)};
  run.options.seed = setup.seed.value_or(run.options.seed);
  run.options.replication = setup.replication;
  run.warmup = run.network->resolution().ticks(warmupOf(model, setup));
  if (setup.input) {
    run.inputs = trace::readInputs(*setup.input, *run.network, &run.inputRemarks);
  }
  return run;
}

} // namespace devs
