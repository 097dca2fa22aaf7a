#include "trace/statistics.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <tuple>

namespace devs::trace {
namespace {

double antiderivative(std::span<const Value> coefficients, double at) {
  double sum = 0;
  for (std::size_t power = coefficients.size(); power > 0; --power) {
    sum = (sum + coefficients[power - 1].number() / static_cast<double>(power)) * at;
  }
  return sum;
}

/// Where a polynomial of degree three at most is level. A missing root is nan or infinite.
std::array<double, 2> turningPoints(std::span<const Value> coefficients) {
  const auto slopeTerm = [&](std::size_t power) {
    return power < coefficients.size() ? coefficients[power].number() * static_cast<double>(power) : 0;
  };
  const double c = slopeTerm(1);
  const double b = slopeTerm(2);
  const double a = slopeTerm(3);
  const double q = -(b + std::copysign(std::sqrt(b * b - 4 * a * c), b)) / 2;
  return {q / a, c / q};
}

} // namespace

Statistic Statistic::parse(std::string_view name) {
  constexpr std::array<std::string_view, 5> names{"mean", "min", "max", "final", "count"};
  if (const auto* found = std::ranges::find(names, name); found != names.end()) {
    return {static_cast<Kind>(found - names.begin())};
  }
  double percent = -1;
  const char* end = name.data() + name.size();
  if (name.starts_with('p') && std::from_chars(name.data() + 1, end, percent).ptr == end && percent >= 0 &&
      percent <= 100) {
    return {Kind::Percentile, percent};
  }
  throw std::invalid_argument("'" + std::string(name) +
                              "' is not a statistic: use mean, min, max, final, count or a percentile such as p95");
}

void Tally::Totals::include(double value) {
  min = std::min(min, value);
  max = std::max(max, value);
}

void Tally::add(Ticks time, const Value& value) {
  holdUntil(time, overTime_);
  held_ = value;
  heldSince_ = time;
  if (!options_.isPort) {
    return;
  }
  options_.carriesLevels = options_.carriesLevels || !signalCoefficients(value).empty();
  if (time < options_.warmup || value.isNone()) {
    return;
  }
  ++count_;
  if (const auto level = levelOf(value); level && !std::isnan(*level)) {
    perMessage_.sum += *level;
    perMessage_.weight += 1;
    perMessage_.include(*level);
    if (options_.percentiles) {
      samples_.push_back(*level);
    }
  }
}

void Tally::holdUntil(Ticks end, Totals& totals) const {
  const Ticks start = std::max(heldSince_, options_.warmup);
  if (end <= start || !levelOf(held_)) {
    return;
  }
  const double from = resolution_.units(start - heldSince_);
  const auto ticks = static_cast<long double>(end - start);
  const auto curve = signalCoefficients(held_);
  const double first = *levelOf(held_, from);
  if (std::isnan(first)) {
    return;
  }
  totals.weight += ticks;
  totals.include(first);
  if (curve.empty()) {
    totals.sum += first * ticks;
    return;
  }
  const double to = resolution_.units(end - heldSince_);
  totals.sum +=
      to > from ? (antiderivative(curve, to) - antiderivative(curve, from)) / (to - from) * ticks : first * ticks;
  totals.include(*levelOf(held_, to));
  for (const double turn : turningPoints(curve)) {
    if (turn > from && turn < to) {
      totals.include(*levelOf(held_, turn));
    }
  }
}

std::optional<double> Tally::percentile(double percent) const {
  if (samples_.empty()) {
    return std::nullopt;
  }
  const double rank = percent * static_cast<double>(samples_.size() - 1) / 100;
  const auto below = samples_.begin() + static_cast<std::ptrdiff_t>(rank);
  std::ranges::nth_element(samples_, below);
  const double fraction = rank - std::floor(rank);
  return fraction == 0 ? *below : std::lerp(*below, *std::min_element(below + 1, samples_.end()), fraction);
}

std::optional<double> Tally::result(Statistic statistic, Ticks end) const {
  using enum Statistic::Kind;
  if (end < options_.warmup) {
    return std::nullopt;
  }
  if (statistic.kind == Count) {
    return static_cast<double>(count_);
  }
  if (statistic.kind == Percentile) {
    return options_.carriesLevels ? std::nullopt : percentile(statistic.percent);
  }
  const bool isLevel = !options_.isPort || options_.carriesLevels;
  if (statistic.kind == Final) {
    const bool observed = isLevel || heldSince_ >= options_.warmup;
    return observed ? levelOf(held_, resolution_.units(std::max<Ticks>(end - heldSince_, 0))) : std::nullopt;
  }
  Totals totals = perMessage_;
  if (isLevel) {
    totals = overTime_;
    holdUntil(end, totals);
  }
  if (totals.weight == 0) {
    return std::nullopt;
  }
  if (statistic.kind == Mean) {
    return static_cast<double>(totals.sum / totals.weight);
  }
  return statistic.kind == Min ? totals.min : totals.max;
}

Response resolveResponse(const Network& network, std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) {
    throw std::invalid_argument("'" + std::string(text) + "' names no statistic, as in /station.waiting:mean");
  }
  Response response{resolveProbe(network, text.substr(0, colon)), Statistic::parse(text.substr(colon + 1))};
  const Statistic::Kind kind = response.statistic.kind;
  if (!response.probe.port && (kind == Statistic::Kind::Count || kind == Statistic::Kind::Percentile)) {
    throw std::invalid_argument("'" + std::string(text) + "': '" + response.probe.name +
                                "' is not a port, and a state variable has only a mean, min, max and final");
  }
  return response;
}

Ticks closingTime(const Simulator& simulator) {
  const Ticks until = simulator.options().until;
  const bool reachedEnd = until != never && !simulator.stopped() && simulator.nextTime() > until;
  return reachedEnd ? until : simulator.now().time;
}

Statistics::Statistics(const Network& network, std::vector<Response> responses, Ticks warmup)
    : responses_(std::move(responses)),
      sampler_(shareTallies(network, warmup), [this](std::size_t probe, Moment moment, const Value& value) {
        tallies_[probe].add(moment.time, value);
      }) {}

std::vector<Probe> Statistics::shareTallies(const Network& network, Ticks warmup) {
  std::map<std::tuple<ComponentId, std::string, std::optional<Endpoint>, std::vector<std::string>>, std::size_t> known;
  std::vector<Probe> probes;
  std::vector<bool> percentiles;
  for (const auto& [probe, statistic] : responses_) {
    const auto [entry, isNew] =
        known.try_emplace({probe.component, probe.name, probe.port, probe.fields}, probes.size());
    if (isNew) {
      probes.push_back(probe);
      percentiles.push_back(false);
    }
    if (statistic.kind == Statistic::Kind::Percentile) {
      percentiles[entry->second] = true;
    }
    tallyOfResponse_.push_back(entry->second);
  }
  for (std::size_t index = 0; index < probes.size(); ++index) {
    const std::optional<Endpoint>& port = probes[index].port;
    tallies_.emplace_back(network.resolution(), Tally::Options{.isPort = port.has_value(),
                                                               .warmup = warmup,
                                                               .percentiles = percentiles[index],
                                                               .carriesLevels = port && carriesLevels(network, *port)});
  }
  return probes;
}

std::vector<std::optional<double>> Statistics::results(Ticks end) const {
  std::vector<std::optional<double>> results;
  results.reserve(responses_.size());
  for (std::size_t index = 0; index < responses_.size(); ++index) {
    results.push_back(tallies_[tallyOfResponse_[index]].result(responses_[index].statistic, end));
  }
  return results;
}

} // namespace devs::trace
