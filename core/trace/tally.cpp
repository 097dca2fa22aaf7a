#include "trace/tally.h"

#include <boost/math/quadrature/gauss.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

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

/// A nan replaces both, so the caller must keep it out or drop the sums.
inline void Tally::Sums::include(double value) {
  min = std::min(value, min);
  max = std::max(value, max);
}

inline void Tally::Sums::count(double number) {
  sum += number;
  include(number);
}

template <class Number> inline void Tally::Sums::hold(Number number, Ticks duration, bool isLevel) {
  include(static_cast<double>(number));
  if constexpr (std::is_integral_v<Number>) {
    wholeSum += static_cast<__int128_t>(number) * duration;
  } else if (isLevel) {
    sum += number * static_cast<long double>(duration);
  } else {
    roughSum += number * static_cast<double>(duration);
  }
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
  if (options_.spread) {
    totals.spread.add(held.number(), static_cast<double>(duration));
  }
  totals.weight += duration;
  if (held.kind() == Value::Kind::Integer) {
    totals.hold(held.integer(), duration, isLevel());
  } else {
    totals.hold(held.number(), duration, isLevel());
  }
}

void Tally::add(const SampleBuffer& buffer) {
  const std::span<const SampleBuffer::Entry> entries = buffer.entries();
  if (options_.onlyCounts) {
    count_ += entries.end() - std::ranges::lower_bound(entries, options_.warmup, {}, &SampleBuffer::Entry::time);
  } else if (buffer.kind() == Value::Kind::Integer) {
    addNumbers(entries, held_.integer());
  } else {
    addNumbers(entries, held_.number());
  }
}

template <class Number> void Tally::addNumbers(std::span<const SampleBuffer::Entry> entries, Number held) {
  const bool arePlain = !options_.spread && heldSince_ >= options_.warmup && !std::isnan(held);
  if (arePlain && (options_.isPort ? addPlainNumbers<true>(entries, held) : addPlainNumbers<false>(entries, held))) {
    return;
  }
  for (const auto [time, bits] : entries) {
    add(time, std::bit_cast<Number>(bits));
  }
}

/// It works on copies of the sums, which can stay in registers. If one becomes nan, it returns false and changes
/// nothing.
template <bool IsPort, class Number>
bool Tally::addPlainNumbers(std::span<const SampleBuffer::Entry> entries, Number held) {
  const bool weighsByTime = !IsPort || options_.carriesLevels;
  Sums overTime = overTime_;
  Sums perMessage = perMessage_;
  Ticks since = heldSince_;
#pragma GCC unroll 4
  for (const auto [time, bits] : entries) {
    if (time > since) [[likely]] {
      overTime.hold(held, time - since, weighsByTime);
    }
    since = time;
    held = std::bit_cast<Number>(bits);
    if constexpr (IsPort) {
      perMessage.count(static_cast<double>(held));
    }
  }
  if (std::isnan(overTime.total()) || std::isnan(perMessage.sum)) {
    return false;
  }
  overTime.weight += since - heldSince_;
  perMessage.weight += std::ssize(entries);
  static_cast<Sums&>(overTime_) = overTime;
  heldSince_ = since;
  held_ = held;
  if constexpr (IsPort) {
    static_cast<Sums&>(perMessage_) = perMessage;
    count_ += entries.size();
    if (options_.percentiles) {
      samples_.add(entries,
                   [](SampleBuffer::Entry entry) { return static_cast<double>(std::bit_cast<Number>(entry.bits)); });
    }
  }
  return true;
}

void Tally::add(Ticks time, const Value& value) {
  if (options_.onlyCounts) {
    count_ += time >= options_.warmup && !value.isNone() ? 1 : 0;
    return;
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
  perMessage_.count(*level);
  perMessage_.weight += 1;
  if (options_.percentiles) {
    samples_.add(*level);
  }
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
  holdUntil(end, held_, totals);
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
    return observed ? levelOf(held_, resolution_.units(std::max<Ticks>(end - heldSince_, 0))) : std::nullopt;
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

} // namespace devs::trace
