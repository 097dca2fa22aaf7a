#pragma once

#include "experiment/columns.h"
#include "experiment/design.h"
#include "experiment/outcome.h"

#include <map>
#include <mutex>

namespace devs::trace {
class Statistics;
}

namespace devs::experiment {

/// A design applied to a model. Any number of threads may make its runs at once.
class Study {
  struct Scenario;

public:
  /// Keeps the network of a thread's last scenario, which is built once and shared for as long as anyone holds it.
  using Lease = std::shared_ptr<Scenario>;

  /// Builds a scenario, and so runs Lua. Throws model::ModelError, CsvError for the input, or
  /// std::invalid_argument. A fault that only some scenarios have fails their runs instead.
  Study(std::shared_ptr<const model::Model> model, std::shared_ptr<const Library> library, Design design);

  [[nodiscard]] const Design& design() const { return design_; }
  [[nodiscard]] const std::vector<model::Fault>& warnings() const { return warnings_; }
  [[nodiscard]] const std::vector<std::string>& inputRemarks() const { return inputRemarks_; }
  /// Hashes of all that decides the outcome of a run: of the model, but not its drawing, and of the design, but not
  /// its number of replications.
  [[nodiscard]] std::string modelFingerprint() const;
  [[nodiscard]] std::string designFingerprint() const;
  /// What those two cannot tell, as files hold them and so they cannot change: `[1]` from `[1.0]` among the design's
  /// values, and one build of the model's plugins from another.
  [[nodiscard]] std::string valuesFingerprint() const;
  [[nodiscard]] std::string pluginsFingerprint() const;
  [[nodiscard]] const std::string& tablesDigest() const { return tablesDigest_; }

  /// Empty if `cancelled` was set first.
  std::optional<Outcome> run(Run run, Lease& lease, const std::atomic<bool>& cancelled) const;
  /// Releases the threads that wait for a scenario whose builder is stuck.
  void failIfBuilding(std::size_t point, const std::string& message) const;

private:
  struct Built;
  [[nodiscard]] std::vector<PreparedRun> prepareCorners() const;
  void measure(const Built& built, const trace::Statistics& statistics, const Simulator& simulator,
               Outcome& outcome) const;
  [[nodiscard]] PreparedRun prepare(std::size_t point) const;
  [[nodiscard]] Built build(std::size_t point) const;
  void checkScenario(std::size_t point);
  const Built& acquire(std::size_t point, Lease& lease) const;

  std::shared_ptr<const model::Model> model_;
  std::shared_ptr<const Library> library_;
  Design design_;
  Columns columns_;
  std::string tablesDigest_;
  std::vector<model::Fault> warnings_;
  std::vector<std::string> inputRemarks_;
  Lease checked_;
  mutable std::mutex mutex_;
  mutable std::map<std::size_t, std::weak_ptr<Scenario>> scenarios_;
};

/// Of the files of the plugins that the model uses.
std::string digestOfPlugins(const model::Model& model, const Library& library);
/// Of the tables and FMUs that the model names, and that the design sets or sweeps. Empty if there is none.
std::string digestOfTables(const model::Model& model, const Design& design);

} // namespace devs::experiment
