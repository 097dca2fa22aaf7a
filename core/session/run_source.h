#pragma once

#include "model/model.h"
#include "script/limits.h"

#include <memory>

namespace devs {

class Library;

/// What a run is made from, taken as it starts.
struct RunSource {
  std::shared_ptr<const model::Model> model{};
  std::shared_ptr<const Library> library{};
  script::Limits limits{};
};

/// Departures from the model as saved, such as those that reproduce one run of an experiment.
struct RunVariant {
  std::uint64_t replication = 0;
  /// Each names a root parameter ("days") or a component's ("/door.period").
  std::vector<model::Parameter> overrides{};
  /// For the results alone: the run is the same.
  std::optional<double> warmup{};
  /// If set, the run is that of this test: see Bench.
  std::optional<model::Test> test{};

  bool operator==(const RunVariant&) const = default;
};

} // namespace devs
