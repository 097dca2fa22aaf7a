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
  if (probes_.empty()) {
    return;
  }
  sampler_.emplace(probes_, [this, recorded](std::size_t probe, Moment moment, const Value& value) {
    if (moment > recorded) {
      recording_.add(probe, moment, value);
    }
  });
  sampler_->attach(simulator);
}

void SeriesRecorder::detach(Simulator& simulator) {
  if (sampler_) {
    simulator.forget(*sampler_);
    sampler_.reset();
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
