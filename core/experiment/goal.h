#pragma once

#include "model/model.h"

namespace devs::experiment {

/// Searching, checking constraints and selecting each have replications of their own, from once, twice and three times
/// this number. So what is reported, from replication 0 on, owes nothing to the choice.
inline constexpr std::size_t firstSearchReplication = 10'000'000;

/// What an optimiser looks for. It reads that from hidden responses, which come last: the objective, and then the two
/// sides of each constraint.
struct Goal {
  struct Constraint {
    std::string text;
    bool isUpperLimit;
    bool isStrict;
  };

  /// Adds to `responses` what it needs. Throws std::invalid_argument.
  Goal(const model::Optimisation& asked, std::vector<std::string>& responses);

  /// A formula's failure, in the user's terms.
  [[nodiscard]] std::string explain(const std::string& failure) const;

  /// As the user wrote it.
  std::string objective;
  bool maximises;
  /// Each is on the means of its two sides.
  std::vector<Constraint> constraints;
  /// By default, 1% of the best mean.
  std::optional<double> indifference;
  std::size_t hiddenResponses = 0;
};

} // namespace devs::experiment
