#pragma once

#include "experiment/design.h"
#include "experiment/outcome.h"

#include <map>
#include <mutex>

namespace devs::experiment {

/// A design applied to a model. Any number of threads may make its runs at once.
class Study {
  struct Scenario;

public:
  /// Keeps the network of a thread's last scenario, which is built once and shared for as long as anyone holds it.
  using Lease = std::shared_ptr<Scenario>;

  /// Builds a scenario, and so runs Lua. Throws model::ModelError, trace::CsvError for the input, or
  /// std::invalid_argument. A fault that only some scenarios have fails their runs instead.
  Study(std::shared_ptr<const model::Model> model, std::shared_ptr<const Library> library, Design design);

  [[nodiscard]] const Design& design() const { return design_; }
  [[nodiscard]] const std::vector<model::Fault>& warnings() const { return warnings_; }
  /// Hashes of all that decides the outcome of a run: of the model, but not its drawing, and of the design, but not
  /// its number of replications.
  [[nodiscard]] std::string modelFingerprint() const;
  [[nodiscard]] std::string designFingerprint() const;

  /// Empty if `cancelled` was set first.
  std::optional<Outcome> run(std::size_t run, Lease& lease, const std::atomic<bool>& cancelled) const;
  /// Releases the threads that wait for a scenario whose builder is stuck.
  void refuseIfBuilding(std::size_t scenario, const std::string& message) const;

private:
  struct Built;
  [[nodiscard]] Built build(std::size_t scenario) const;
  const Built& acquire(std::size_t scenario, Lease& lease) const;

  std::shared_ptr<const model::Model> model_;
  std::shared_ptr<const Library> library_;
  Design design_;
  std::vector<model::Fault> warnings_;
  Lease checked_;
  mutable std::mutex mutex_;
  mutable std::map<std::size_t, std::weak_ptr<Scenario>> scenarios_;
};

} // namespace devs::experiment
