#include "trace/statistics.h"

#include <cmath>
#include <tuple>

namespace devs::trace {
namespace {

/// A rate is a count or, of a field, a sum, which is then divided by the time.
Statistic tallied(const Response& response) {
  if (response.statistic.kind != Statistic::Kind::Rate) {
    return response.statistic;
  }
  return {response.probe.fields.empty() ? Statistic::Kind::Count : Statistic::Kind::Sum};
}

} // namespace

Ticks closingTime(const Simulator& simulator) {
  const Ticks until = simulator.options().until;
  const bool reachedEnd = until != never && !simulator.stopped() && simulator.nextTime() > until;
  return reachedEnd ? until : simulator.now().time;
}

Statistics::Statistics(const Network& network, std::vector<Response> responses, Ticks warmup)
    : calendar_(network.calendar()), resolution_(network.resolution()), warmup_(warmup),
      responses_(std::move(responses)), probes_(shareTallies(network, warmup)) {}

void Statistics::onSample(std::size_t key, Moment moment, const Value& value) {
  Intake& intake = intakes_[key];
  if (intake.buffer.take(moment.time, value)) {
    return;
  }
  Tally& tally = wholeTally(key);
  if (intake.filter) {
    intake.filter->pass(moment.time, value, tally);
    return;
  }
  tally.add(moment.time, value);
  // A large model has many tallies with few samples each, so room comes with use.
  constexpr std::size_t mostRoom = 256;
  ++intake.calls;
  intake.buffer.open(value.kind(), tally.mayBuffer(value) && intake.calls > 8 ? std::min(intake.calls, mostRoom) : 0);
}

Tally& Statistics::wholeTally(std::size_t tally) const {
  if (SampleBuffer& buffer = intakes_[tally].buffer; !buffer.entries().empty()) {
    tallies_[tally].add(buffer);
    buffer.clear();
  }
  return tallies_[tally];
}

std::vector<Probe> Statistics::shareTallies(const Network& network, Ticks warmup) {
  std::map<std::tuple<Probe, std::string, std::string>, std::size_t> known;
  std::vector<Probe> probes;
  std::vector<Tally::Options> options;
  const auto tallyFor = [&](const Response& response) {
    const Probe& probe = response.probe;
    const auto textOf = [](const std::optional<Expression>& test) { return test ? test->text() : std::string(); };
    const auto [entry, isNew] =
        known.try_emplace({probe, textOf(response.condition), textOf(response.success)}, probes.size());
    if (isNew) {
      const bool carriesLevels = probe.port && network.carriesLevels(*probe.port);
      probes.push_back(probe);
      options.push_back(
          {.isPort = probe.port.has_value(), .warmup = warmup, .carriesLevels = carriesLevels, .onlyCounts = true});
      intakes_.emplace_back();
      if (response.condition || response.success) {
        const bool isLevel = !probe.port || carriesLevels;
        std::vector<std::string> fields =
            isLevel ? std::vector<std::string>() : std::exchange(probes.back().fields, {});
        intakes_.back().filter =
            std::make_unique<Filter>(network, response.condition, response.success, std::move(fields), isLevel);
      }
    }
    options[entry->second].percentiles |= response.statistic.kind == Statistic::Kind::Percentile;
    options[entry->second].spread |=
        response.statistic.kind == Statistic::Kind::Rms || response.statistic.kind == Statistic::Kind::Sd;
    options[entry->second].onlyCounts &= tallied(response).kind == Statistic::Kind::Count;
    return entry->second;
  };
  for (const Response& response : responses_) {
    const std::size_t own = tallyFor(response);
    talliesOfResponse_.emplace_back(own, response.divisor ? tallyFor(*response.divisor) : own);
  }
  for (const Tally::Options& wanted : options) {
    tallies_.emplace_back(network.resolution(), wanted);
  }
  return probes;
}

std::vector<std::optional<double>> Statistics::results(Ticks end) const {
  std::vector<std::optional<double>> results;
  results.reserve(responses_.size());
  for (std::size_t index = 0; index < responses_.size(); ++index) {
    results.push_back(result(index, end));
  }
  return results;
}

std::optional<double> Statistics::resultOf(const Response& response, std::size_t tally, Ticks end) const {
  const Statistic statistic = tallied(response);
  const std::unique_ptr<Filter>& filter = intakes_[tally].filter;
  const std::optional<double> value =
      filter ? filter->result(tallies_[tally], statistic, end) : wholeTally(tally).result(statistic, end);
  if (!value || response.statistic.kind != Statistic::Kind::Rate) {
    return value;
  }
  const Ticks span =
      response.hours ? timeMeeting(*response.hours, warmup_, end, resolution_, calendar_) : end - warmup_;
  return span > 0 ? std::optional(*value / resolution_.units(span)) : std::nullopt;
}

std::optional<double> Statistics::result(std::size_t response, Ticks end) const {
  const auto [own, divisorsTally] = talliesOfResponse_[response];
  const std::optional<double> value = resultOf(responses_[response], own, end);
  if (!value || !responses_[response].divisor || std::isnan(*value)) {
    return value;
  }
  const double divisor = wholeTally(divisorsTally).result(responses_[response].divisor->statistic, end).value_or(0);
  return divisor == 0 ? std::nullopt : std::optional(*value / divisor);
}

std::string Statistics::failure(std::size_t response, Ticks end) const {
  const auto [own, divisorsTally] = talliesOfResponse_[response];
  if (const std::unique_ptr<Filter>& filter = intakes_[own].filter; filter && !filter->failure().empty()) {
    return filter->failure();
  }
  std::string reason = wholeTally(own).failure(tallied(responses_[response]), end);
  if (reason.empty() && responses_[response].divisor) {
    return wholeTally(divisorsTally).failure(responses_[response].divisor->statistic, end);
  }
  return reason;
}

} // namespace devs::trace
