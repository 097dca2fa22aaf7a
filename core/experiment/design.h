#pragma once

#include "experiment/goal.h"
#include "experiment/outcome.h"
#include "experiment/precision.h"
#include "experiment/sweep.h"
#include "session/setup.h"

#include <array>
#include <string>
#include <vector>

namespace devs::experiment {

enum class Task : std::uint8_t { Compare, Optimise, FollowOverTime };

inline constexpr std::array allTasks{Task::Compare, Task::Optimise, Task::FollowOverTime};

/// Whether the user has begun to set that task up.
bool isSetUp(Task task, const model::Experiment& setup);
/// What one task reads of a saved set-up.
model::Experiment partFor(Task task, model::Experiment setup);

/// What to run and what to measure. The sweeps span a grid, whose *points* are numbered with the last varying fastest.
/// The *scenarios* are the points that are reported. Their runs are numbered from 0, scenario by scenario.
struct Design {
  static constexpr std::size_t defaultReplications = 10;
  static constexpr std::size_t defaultFreshReplications = 30;
  static constexpr std::size_t defaultMostReplications = 5000;
  static constexpr std::size_t mostRuns = 10'000'000;

  /// The set-up saved with a model. Throws std::invalid_argument.
  static Design of(const model::Experiment& saved, Task task = Task::Compare);
  /// Replaces `setup`, but keeps its warm-up unless one is given.
  void runWith(RunSetup given);
  /// What `setup` sets is then no longer swept.
  void dropSweepsThatAreSet();
  /// Throws std::invalid_argument for what is wrong whatever the model is.
  void check() const;
  /// The same for all but the responses.
  void checkRuns() const;

  [[nodiscard]] std::size_t pointCount() const;
  [[nodiscard]] std::size_t scenarioCount() const { return points ? points->size() : pointCount(); }
  [[nodiscard]] std::size_t pointOf(std::size_t scenario) const { return points ? (*points)[scenario] : scenario; }
  [[nodiscard]] std::size_t runCount() const { return scenarioCount() * replications; }
  [[nodiscard]] std::size_t run(std::size_t scenario, std::size_t replication) const {
    return scenario * replications + replication;
  }
  [[nodiscard]] std::size_t scenarioOf(std::size_t run) const { return run / replications; }
  [[nodiscard]] std::size_t replicationOf(std::size_t run) const { return run % replications; }
  [[nodiscard]] Run runAt(std::size_t run) const { return {pointOf(scenarioOf(run)), replicationOf(run)}; }

  /// For each sweep, the position of the point's value among its values.
  [[nodiscard]] std::vector<std::size_t> levelsAt(std::size_t point) const;
  [[nodiscard]] std::size_t pointAt(std::span<const std::size_t> levels) const;
  /// The value of each sweep.
  [[nodiscard]] std::vector<model::Parameter> settingsAt(std::size_t point) const;
  /// The same, with a named scenario's settings in place of its name.
  [[nodiscard]] std::vector<model::Parameter> overridesAt(std::size_t point) const;
  /// "servers=2, service_mean=8".
  [[nodiscard]] std::string labelAt(std::size_t point) const;
  [[nodiscard]] std::vector<model::Parameter> settings(std::size_t scenario) const {
    return settingsAt(pointOf(scenario));
  }
  [[nodiscard]] std::string label(std::size_t scenario) const { return labelAt(pointOf(scenario)); }
  [[nodiscard]] std::size_t shownResponses() const { return responses.size() - (goal ? goal->hiddenResponses : 0); }
  /// The first scenario with these settings. Throws std::invalid_argument if there is none.
  [[nodiscard]] std::size_t findScenario(const std::vector<model::Parameter>& wanted) const;

  /// See model::ResponseText. In a Study's design, the headings of the responses that those have become.
  std::vector<std::string> responses{};
  std::vector<Sweep> sweeps{};
  std::size_t replications = defaultReplications;
  /// For every run, apart from its swept values and its replication.
  RunSetup setup{};
  /// Replications are added until these are met.
  std::vector<Precision> precision{};
  /// The most that one scenario gets, for those or for a goal.
  std::size_t mostReplications = defaultMostReplications;
  std::optional<Goal> goal{};
  /// With a goal, those that came out best, and none until then. Otherwise all are scenarios.
  std::optional<std::vector<std::size_t>> points{};
  /// If set, a Study's responses are this address's means over equal stretches of time, headed by their ends.
  std::string overTime{};
};

/// Gives all points their first few replications before any gets more.
void putInWaves(std::span<Run> runs);

} // namespace devs::experiment
