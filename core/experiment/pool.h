#pragma once

#include "experiment/study.h"

#include <chrono>
#include <functional>

namespace devs::experiment {

/// Threads that make the runs they are given, in that order. One that gets stuck in a script is left behind: its run
/// fails, and a new thread takes its place.
class Pool {
public:
  Pool(std::shared_ptr<const Study> study, unsigned jobs);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  /// Interrupts and drops the runs that have not finished.
  ~Pool();

  void submit(Run run);
  /// The outcomes that are new. If there are none, it first waits for one, up to `patience`.
  std::vector<Outcome> collect(std::chrono::microseconds patience);

private:
  class Workers;
  std::shared_ptr<Workers> sharedWorkers_;
};

/// Takes the outcomes that are new, and returns whether to go on. It is called at least ten times a second.
using Collector = std::function<bool(std::vector<Outcome>)>;

/// Makes `runs` on `jobs` threads, and calls `collector` on this one.
void runOnThreads(std::shared_ptr<const Study> study, std::span<const Run> runs, unsigned jobs,
                  const Collector& collector);

} // namespace devs::experiment
