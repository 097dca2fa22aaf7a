#include "trace/statistics.h"

#include <boost/math/quadrature/gauss.hpp>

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

bool isPlainRecord(const Value& value) { return value.isRecord() && signalCoefficients(value).empty(); }

bool isNan(const Value& value) { return value.isNumber() && std::isnan(value.number()); }

bool isOrdinary(const Value& value) { return value.isNumber() && !isNan(value); }

/// A rate is a count or, of a field, a sum, which is then divided by the time.
Statistic tallied(const Response& response) {
  if (response.statistic.kind != Statistic::Kind::Rate) {
    return response.statistic;
  }
  return {response.probe.fields.empty() ? Statistic::Kind::Count : Statistic::Kind::Sum};
}

} // namespace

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

Statistic Statistic::parse(std::string_view name) {
  constexpr std::array<std::string_view, 12> names{"mean",     "min", "max", "final", "count", "integral",
                                                   "increase", "rms", "sd",  "sum",   "rate",  "share"};
  if (const auto* found = std::ranges::find(names, name); found != names.end()) {
    return {static_cast<Kind>(found - names.begin())};
  }
  double percent = -1;
  const char* end = name.data() + name.size();
  if (name.starts_with('p') && std::from_chars(name.data() + 1, end, percent).ptr == end && percent >= 0 &&
      percent <= 100) {
    return {Kind::Percentile, percent};
  }
  throw std::invalid_argument(
      "'" + std::string(name) +
      "' is not a statistic: use mean, min, max, final, count, integral, increase, rms, sd, sum, rate, share or "
      "a percentile such as p95");
}

void Tally::Totals::include(double value) {
  min = std::min(min, value);
  max = std::max(max, value);
}

void Tally::Totals::includeUnusable(Ticks time, const Value& value) {
  if (!unusable || (isNan(value) && !isNan(unusable->value))) {
    unusable = Sample{time, value};
  }
}

[[gnu::noinline]] void Tally::Spread::add(double value, double share) {
  weight += share;
  const double deviation = value - mean;
  mean += deviation * (share / weight);
  squares += share * deviation * (value - mean);
}

bool Tally::Totals::failed() const { return unusable && (weight > 0 || isNan(unusable->value)); }

inline void Tally::holdNumber(Ticks duration, const Value& held, Totals& totals) const {
  totals.weight += duration;
  totals.include(held.number());
  if (options_.spread) {
    totals.spread.add(held.number(), static_cast<double>(duration));
  }
  if (held.kind() == Value::Kind::Integer) {
    totals.wholeSum += static_cast<__int128_t>(held.integer()) * duration;
  } else if (isLevel()) {
    totals.sum += held.number() * static_cast<long double>(duration);
  } else {
    totals.roughSum += held.number() * static_cast<double>(duration);
  }
}

[[gnu::always_inline]] inline void Tally::countNumber(double number) {
  perMessage_.sum += number;
  perMessage_.weight += 1;
  perMessage_.include(number);
  if (options_.percentiles) {
    samples_.add(number);
  }
}

void Tally::add(Ticks time, const Value& value) {
  if (run_ == Run::Counts && value.kind() == Value::Kind::Integer) {
    addNextCount(time, value.integer());
  } else if (options_.onlyCounts) {
    count_ += time >= options_.warmup && !value.isNone() ? 1 : 0;
  } else if (run_ == Run::RealMessages && value.kind() == Value::Kind::Real && !isNan(value)) {
    addNextReal(time, value.number());
  } else {
    addAny(time, value);
  }
}

inline void Tally::addNextCount(Ticks time, std::int64_t count) {
  const Ticks duration = time - std::exchange(heldSince_, time);
  const std::int64_t before = std::exchange(heldCount_, count);
  if (duration > 0) {
    overTime_.weight += duration;
    overTime_.include(static_cast<double>(before));
    overTime_.wholeSum += static_cast<__int128_t>(before) * duration;
  }
}

inline void Tally::addNextReal(Ticks time, double number) {
  const Ticks duration = time - std::exchange(heldSince_, time);
  const double before = std::exchange(heldReal_, number);
  if (duration > 0) {
    overTime_.weight += duration;
    overTime_.include(before);
    overTime_.roughSum += before * static_cast<double>(duration);
  }
  ++count_;
  countNumber(number);
}

Value Tally::held() const {
  if (run_ == Run::None) {
    return held_;
  }
  return run_ == Run::Counts ? Value(heldCount_) : Value(heldReal_);
}

void Tally::startRun(const Value& value) {
  if (options_.spread || heldSince_ < options_.warmup) {
    return;
  }
  if (!options_.isPort && value.kind() == Value::Kind::Integer) {
    run_ = Run::Counts;
    heldCount_ = value.integer();
  } else if (!isLevel() && value.kind() == Value::Kind::Real && !isNan(value)) {
    run_ = Run::RealMessages;
    heldReal_ = value.number();
  }
}

[[gnu::noinline]] void Tally::addAny(Ticks time, const Value& value) {
  if (run_ != Run::None) {
    held_ = held();
    run_ = Run::None;
  }
  holdUntil(time, held_, overTime_);
  if ((!start_ && !isPlainRecord(value)) || time < options_.warmup) [[unlikely]] {
    start_ = levelOf(value, resolution_.units(std::max<Ticks>(options_.warmup - time, 0)));
  }
  heldSince_ = time;
  // One job tells as little as another, and keeping it alive has a cost.
  if (!isPlainRecord(value) || !isPlainRecord(held_)) {
    held_ = value;
  }
  if (options_.isPort) {
    countMessage(time, value);
  }
  startRun(value);
}

inline void Tally::countMessage(Ticks time, const Value& value) {
  options_.carriesLevels = options_.carriesLevels || !signalCoefficients(value).empty();
  if (time < options_.warmup || value.isNone()) {
    return;
  }
  ++count_;
  const std::optional<double> level = levelOf(value);
  if (!level) {
    perMessage_.includeUnusable(time, value);
    return;
  }
  if (std::isnan(*level)) {
    perMessage_.includeUnusable(time, *level);
    return;
  }
  countNumber(*level);
  if (options_.spread) {
    perMessage_.spread.add(*level, 1);
  }
}

inline void Tally::holdUntil(Ticks end, const Value& held, Totals& totals) const {
  const Ticks start = std::max(heldSince_, options_.warmup);
  if (end <= start || held.isNone()) {
    return;
  }
  if (isOrdinary(held)) {
    holdNumber(end - start, held, totals);
  } else if (isPlainRecord(held)) {
    totals.includeUnusable(start, held);
  } else {
    holdUnusualUntil(start, end, held, totals);
  }
}

[[gnu::noinline]] void Tally::holdUnusualUntil(Ticks start, Ticks end, const Value& held, Totals& totals) const {
  const double from = resolution_.units(start - heldSince_);
  const auto ticks = static_cast<long double>(end - start);
  const auto curve = signalCoefficients(held);
  const std::optional<double> level = levelOf(held, from);
  if (!level || std::isnan(*level)) {
    totals.includeUnusable(start, level ? Value(*level) : held);
    return;
  }
  const double first = *level;
  totals.weight += end - start;
  totals.include(first);
  const double to = resolution_.units(end - heldSince_);
  if (options_.spread) {
    using Rule = boost::math::quadrature::gauss<double, 10>; // Exact for the square of any signal.
    for (std::size_t node = 0; node < Rule::abscissa().size(); ++node) {
      for (const double side : {-1, 1}) {
        const double time = std::lerp(from, to, (1 + side * Rule::abscissa()[node]) / 2);
        totals.spread.add(*levelOf(held, time), static_cast<double>(ticks) * Rule::weights()[node] / 2);
      }
    }
  }
  if (curve.empty()) {
    totals.sum += first * ticks;
    return;
  }
  totals.sum +=
      to > from ? (antiderivative(curve, to) - antiderivative(curve, from)) / (to - from) * ticks : first * ticks;
  totals.include(*levelOf(held, to));
  for (const double turn : turningPoints(curve)) {
    if (turn > from && turn < to) {
      totals.include(*levelOf(held, turn));
    }
  }
}

Tally::Totals Tally::totalsAt(Ticks end) const {
  if (!isLevel()) {
    return perMessage_;
  }
  Totals totals = overTime_;
  holdUntil(end, held(), totals);
  return totals;
}

std::optional<double> Tally::result(Statistic statistic, Ticks end) const {
  using enum Statistic::Kind;
  if (end < options_.warmup) {
    return std::nullopt;
  }
  if (statistic.kind == Count) {
    return static_cast<double>(count_);
  }
  if (statistic.kind == Percentile && isLevel()) {
    return std::nullopt;
  }
  if (statistic.kind == Final) {
    const bool observed = isLevel() || heldSince_ >= options_.warmup;
    return observed ? levelOf(held(), resolution_.units(std::max<Ticks>(end - heldSince_, 0))) : std::nullopt;
  }
  if (statistic.kind == Increase) {
    const std::optional<double> last = result({Final}, end);
    return last && start_ ? std::optional(*last - *start_) : std::nullopt;
  }
  const Totals totals = totalsAt(end);
  if (totals.failed()) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  if (statistic.kind == Integral) {
    return isLevel() ? std::optional(static_cast<double>(totals.total() / std::round(1 / resolution_.units(1))))
                     : std::nullopt;
  }
  if (statistic.kind == Sum) {
    return isLevel() ? std::nullopt : std::optional(static_cast<double>(totals.total()));
  }
  if (statistic.kind == Percentile) {
    return percentileOf(samples_, statistic.percent);
  }
  if (totals.weight == 0) {
    return std::nullopt;
  }
  if (statistic.kind == Mean || statistic.kind == Share) {
    return static_cast<double>(totals.total() / static_cast<long double>(totals.weight));
  }
  if (statistic.kind == Rms || statistic.kind == Sd) {
    return spreadOf(totals, statistic.kind);
  }
  return statistic.kind == Min ? totals.min : totals.max;
}

std::optional<double> Tally::spreadOf(const Totals& totals, Statistic::Kind kind) const {
  const Spread& spread = totals.spread;
  if (std::isinf(totals.min) || std::isinf(totals.max)) {
    return std::numeric_limits<double>::infinity();
  }
  if (kind == Statistic::Kind::Rms) {
    return std::hypot(spread.mean, std::sqrt(spread.squares / spread.weight));
  }
  // Messages are a sample, as for a spreadsheet's STDEV. A level is known at every instant.
  const double freedom = isLevel() ? spread.weight : spread.weight - 1;
  return freedom > 0 ? std::optional(std::sqrt(spread.squares / freedom)) : std::nullopt;
}

std::string Tally::failure(Statistic statistic, Ticks end) const {
  if (!std::isnan(result(statistic, end).value_or(0))) {
    return {};
  }
  if (statistic.kind == Statistic::Kind::Final) {
    return "the last value, from time " + resolution_.format(heldSince_) + ", is nan";
  }
  if (statistic.kind == Statistic::Kind::Increase) {
    return "its first or last value is not finite";
  }
  const Totals totals = totalsAt(end);
  if (!totals.failed()) {
    return "its values include both inf and -inf";
  }
  const auto& [time, value] = *totals.unusable;
  const std::string place = "a value at time " + resolution_.format(time);
  if (isNan(value)) {
    return place + " is nan";
  }
  return place + " is " + (value.isText() ? "the text " + toJson(value) : "a list or record") + ", among numbers";
}

Ticks closingTime(const Simulator& simulator) {
  const Ticks until = simulator.options().until;
  const bool reachedEnd = until != never && !simulator.stopped() && simulator.nextTime() > until;
  return reachedEnd ? until : simulator.now().time;
}

Statistics::Statistics(const Network& network, std::vector<Response> responses, Ticks warmup)
    : calendar_(network.calendar()), resolution_(network.resolution()), warmup_(warmup),
      responses_(std::move(responses)), probes_(shareTallies(network, warmup)) {}

[[gnu::flatten]] void Statistics::onSample(std::size_t key, Moment moment, const Value& value) {
  if (filters_[key]) [[unlikely]] {
    filters_[key]->pass(moment.time, value, tallies_[key]);
  } else {
    tallies_[key].add(moment.time, value);
  }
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
      filters_.emplace_back();
      if (response.condition || response.success) {
        const bool isLevel = !probe.port || carriesLevels;
        std::vector<std::string> fields =
            isLevel ? std::vector<std::string>() : std::exchange(probes.back().fields, {});
        filters_.back() =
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
  const std::optional<double> value = filters_[tally] ? filters_[tally]->result(tallies_[tally], statistic, end)
                                                      : tallies_[tally].result(statistic, end);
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
  const double divisor = tallies_[divisorsTally].result(responses_[response].divisor->statistic, end).value_or(0);
  return divisor == 0 ? std::nullopt : std::optional(*value / divisor);
}

std::string Statistics::failure(std::size_t response, Ticks end) const {
  const auto [own, divisorsTally] = talliesOfResponse_[response];
  if (filters_[own] && !filters_[own]->failure().empty()) {
    return filters_[own]->failure();
  }
  std::string reason = tallies_[own].failure(tallied(responses_[response]), end);
  if (reason.empty() && responses_[response].divisor) {
    return tallies_[divisorsTally].failure(responses_[response].divisor->statistic, end);
  }
  return reason;
}

} // namespace devs::trace
