#pragma once

#include "model/build.h"

namespace devs {

/// How a run departs from the model as saved.
struct RunSetup {
  model::BuildOptions build{};
  std::optional<std::uint64_t> seed{};
  std::uint64_t replication = 0;
  std::optional<double> warmup{};
  /// The bytes of a CSV file of input from outside.
  std::optional<std::string> input{};
};

/// All that a run is a function of. Any number of simulators may start from it, on any thread.
struct PreparedRun {
  /// A simulator before its first round, with the input to come. May throw RunError.
  [[nodiscard]] Simulator start() const { return startWith(options); }
  [[nodiscard]] Simulator startWith(RunOptions changedOptions) const;
  /// Throws std::invalid_argument if the warm-up leaves no time to measure.
  void validateWarmup() const;

  NetworkPtr network;
  RunOptions options;
  /// What happens before this time is left out of statistics.
  Ticks warmup = 0;
  std::vector<Input> inputs{};
  std::vector<model::Fault> warnings{};
  std::vector<std::string> inputRemarks{};
  std::vector<Field> rootParameters{};
};

/// The one way in which the window, the command line and experiments set up a run. It runs Lua. Throws
/// model::ModelError, or CsvError for the input.
PreparedRun prepareRun(const model::Model& model, const Library& library, const RunSetup& setup = {});

/// The set-up's own, or else the model's.
double warmupOf(const model::Model& model, const RunSetup& setup);

} // namespace devs
