#pragma once

#include "session/recording.h"
#include "trace/probe.h"

namespace devs {

/// Samples plotted series from one simulator after another.
class SeriesRecorder final : private SampleSink {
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
  void onSample(std::size_t key, Moment moment, const Value& value) override;

  std::vector<trace::Probe> probes_;
  Recording recording_;
  Moment recorded_ = nothing;
};

class Replay;
/// The series of a whole replay.
Recording recordSeries(Replay& replay, std::span<const SeriesKey> keys);

} // namespace devs
