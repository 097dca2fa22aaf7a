#pragma once

#include "experiment/sweep.h"
#include "model/build.h"

#include <string>
#include <vector>

namespace devs::experiment {

/// What to run and what to measure. The scenarios are the full grid of the sweeps, the last varying fastest.
/// Runs are numbered from 0, scenario by scenario.
struct Design {
  static constexpr std::size_t defaultReplications = 10;
  static constexpr std::size_t mostRuns = 10'000'000;

  /// The set-up saved with a model. Throws std::invalid_argument.
  static Design of(const model::Experiment& saved);
  /// Throws std::invalid_argument for what is wrong whatever the model is.
  void check() const;

  [[nodiscard]] std::size_t scenarioCount() const;
  [[nodiscard]] std::size_t runCount() const { return scenarioCount() * replications; }
  [[nodiscard]] std::size_t run(std::size_t scenario, std::size_t replication) const {
    return scenario * replications + replication;
  }
  [[nodiscard]] std::size_t scenarioOf(std::size_t run) const { return run / replications; }
  [[nodiscard]] std::size_t replicationOf(std::size_t run) const { return run % replications; }
  /// Every run, in an order that gives all scenarios their first few replications before any gets more.
  [[nodiscard]] std::vector<std::size_t> runsInWaves() const;

  /// For each sweep, the position of the scenario's value among its values.
  [[nodiscard]] std::vector<std::size_t> levels(std::size_t scenario) const;
  /// The value of each swept parameter.
  [[nodiscard]] std::vector<model::Parameter> settings(std::size_t scenario) const;
  /// "servers=2, service_mean=8".
  [[nodiscard]] std::string label(std::size_t scenario) const;
  /// The first scenario with these settings. Throws std::invalid_argument if there is none.
  [[nodiscard]] std::size_t findScenario(const std::vector<model::Parameter>& wanted) const;

  /// Such as "/station.waiting:mean".
  std::vector<std::string> responses{};
  std::vector<Sweep> sweeps{};
  std::size_t replications = defaultReplications;
  double warmup = 0;
  /// Replaces the model's.
  std::optional<std::uint64_t> seed{};
  /// For every scenario.
  model::BuildOptions build{};
  /// The bytes of a CSV file of input from outside.
  std::optional<std::string> input{};
};

} // namespace devs::experiment
