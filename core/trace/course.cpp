#include "trace/course.h"

#include <cmath>

namespace devs::trace {

Course::Course(const Network& network, const std::string& address, Ticks until)
    : probe_(resolveProbe(network, address)), resolution_(network.resolution()),
      options_{.isPort = probe_.port.has_value(), .carriesLevels = probe_.port && network.carriesLevels(*probe_.port)},
      tally_(resolution_, options_) {
  constexpr Ticks mostStretches = 500;
  if (until >= tooFar || until == 0) {
    throw std::invalid_argument("a course over time needs an end time");
  }
  const Ticks stretches = std::min(until, mostStretches);
  for (Ticks count = 1; count <= stretches; ++count) {
    ends_.push_back(until / stretches * count + until % stretches * count / stretches);
  }
}

void Course::onSample(std::size_t /*key*/, Moment moment, const Value& value) {
  while (means_.size() + 1 < ends_.size() && moment.time >= ends_[means_.size()]) {
    closeStretch();
  }
  tally_.add(moment.time, value);
  last_.emplace(moment.time, value);
}

void Course::closeStretch() {
  const Ticks end = ends_[means_.size()];
  const std::optional<double> mean = tally_.result({}, end);
  if (mean && std::isnan(*mean) && failure_.empty()) {
    failure_ = tally_.failure({}, end);
  }
  means_.push_back(mean.value_or(NAN));
  const bool isLevel = tally_.isLevel();
  options_.warmup = end;
  tally_ = Tally(resolution_, options_);
  if (isLevel && last_) {
    tally_.add(last_->first, last_->second);
  }
}

std::vector<double> Course::close(Ticks end) {
  while (means_.size() < ends_.size() && (means_.empty() || ends_[means_.size() - 1] < end)) {
    closeStretch();
  }
  if (!failure_.empty()) {
    throw std::runtime_error("the series has failed: " + failure_);
  }
  means_.resize(ends_.size(), NAN);
  return means_;
}

} // namespace devs::trace
