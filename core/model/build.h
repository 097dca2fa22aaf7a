#pragma once

#include "model/check.h"
#include "script/limits.h"

#include <devs/simulator.h>

#include <stdexcept>
#include <vector>

namespace devs::model {

/// A model that cannot run. `what()` lists its errors, one to a line.
class ModelError : public std::runtime_error {
public:
  explicit ModelError(std::vector<Fault> faults);
  [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }

private:
  std::vector<Fault> faults_;
};

struct BuildOptions {
  /// Each names a root parameter ("days") or a component's ("/door.period").
  std::vector<Parameter> overrides{};
  /// Replaces the model's end time.
  std::optional<double> until{};
  script::Limits scriptLimits{};
};

struct Runnable {
  NetworkPtr network;
  /// From the model's `simulation`.
  RunOptions options;
  std::vector<Fault> warnings;
  std::vector<Field> rootParameters{};
};

/// Checks the model and builds its network, or throws ModelError. It runs Lua, as `checkModel` does.
Runnable buildModel(const Model& model, const Library& library, const BuildOptions& options = {});

} // namespace devs::model
