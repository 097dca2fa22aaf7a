#pragma once

#include "experiment/pool.h"
#include "experiment/ranks.h"

namespace devs::experiment {

/// Shares an experiment among the ranks of an MPI job. Rank 0 leads: it hands a run to each thread that comes free,
/// its own included, and collects the outcomes. The others serve.
class Cluster {
public:
  /// Null unless `mpirun` or `srun` started this process as one of several. Throws if MPI cannot be used.
  static std::unique_ptr<Cluster> join();

  explicit Cluster(std::unique_ptr<Ranks> ranks) : ranks_(std::move(ranks)) {}
  /// The leader's dismisses the others.
  ~Cluster();

  [[nodiscard]] bool leads() const { return ranks_->rank() == 0; }

  /// As `runOnThreads`, any number of times for one study. Throws if a rank cannot load the study, or loads a different
  /// one.
  void lead(const std::shared_ptr<const Study>& study, std::span<const Run> runs, unsigned jobs,
            const Collector& collector);

  struct Assignment {
    std::shared_ptr<const Study> study;
    unsigned jobs;
  };
  /// Returns when dismissed. `load` is called only once the leader has work, so that a fault is reported once.
  void serve(const std::function<Assignment()>& load);

private:
  std::unique_ptr<Ranks> ranks_;
  /// How many each other rank has, once it is ready.
  std::vector<std::size_t> threads_;
};

} // namespace devs::experiment
