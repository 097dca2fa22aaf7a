#pragma once

#include "session/recording.h"
#include "trace/probe.h"

namespace devs {

/// Samples plotted series from one simulator after another.
class SeriesRecorder {
public:
  /// For `attach`, when not even the initial state is recorded.
  static constexpr Moment nothing{.time = -1};

  SeriesRecorder(const Network& network, std::span<const SeriesKey> keys);

  /// Records the samples of moments after `recorded`.
  /// The simulator that it was attached to before must be gone or detached.
  void attach(Simulator& simulator, Moment recorded);
  void detach(Simulator& simulator);
  [[nodiscard]] Recording take() { return recording_.take(); }

private:
  std::vector<trace::Probe> probes_;
  Recording recording_;
  std::optional<trace::Sampler> sampler_;
};

class Replay;
/// The series of a whole replay.
Recording recordSeries(Replay& replay, std::span<const SeriesKey> keys);

} // namespace devs
