#include "session/series_recorder.h"

#include "session/replay.h"

namespace devs {

SeriesRecorder::SeriesRecorder(const Network& network, std::span<const SeriesKey> keys) {
  for (const SeriesKey& key : keys) {
    try {
      probes_.push_back(trace::resolveProbe(network, key.address, key.source));
      recording_.track(key, probes_.back().port ? Series::Source::Port : Series::Source::State, network.resolution());
    } catch (const std::invalid_argument& error) {
      recording_.reject(key, error.what());
    }
  }
}

void SeriesRecorder::attach(Simulator& simulator, Moment recorded) {
  recorded_ = recorded;
  trace::sampleProbes(simulator, probes_, *this);
}

void SeriesRecorder::detach(Simulator& simulator) { simulator.forget(static_cast<SampleSink&>(*this)); }

[[gnu::flatten]] void SeriesRecorder::onSample(std::size_t key, Moment moment, const Value& value) {
  if (moment > recorded_) {
    recording_.add(key, moment, value);
  }
}

Recording recordSeries(Replay& replay, std::span<const SeriesKey> keys) {
  SeriesRecorder recorder(replay.network(), keys);
  Simulator& simulator = replay.start();
  recorder.attach(simulator, SeriesRecorder::nothing);
  replay.runToEnd();
  recorder.detach(simulator);
  return recorder.take();
}

} // namespace devs
