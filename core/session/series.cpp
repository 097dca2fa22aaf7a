#include "session/series.h"

#include <bit>
#include <ranges>

namespace devs {
namespace {

constexpr std::size_t fanOut = 32;
constexpr std::size_t maxTextBytes = 200;
constexpr double noLevel = std::numeric_limits<double>::quiet_NaN();

/// The start of a text, cut between two UTF-8 characters.
std::string_view shortened(std::string_view text) {
  std::size_t size = std::min(text.size(), maxTextBytes);
  while (size > 0 && size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) {
    --size;
  }
  return text.substr(0, size);
}

/// The first index from `first` to `last` at which a test no longer holds.
std::size_t firstFailing(std::size_t first, std::size_t last, const auto& holds) {
  const auto indices = std::views::iota(first, last);
  return first + static_cast<std::size_t>(std::ranges::partition_point(indices, holds) - indices.begin());
}

} // namespace

void Series::addSignal(Moment moment, std::size_t size, const auto& termAt) {
  const std::size_t detail = coefficients_.size();
  coefficients_.add(static_cast<double>(size - 1));
  for (std::size_t power = 1; power < size; ++power) {
    coefficients_.add(termAt(power));
  }
  push(moment, Sample::Kind::Signal, termAt(0), detail);
}

[[gnu::flatten]] void Series::add(Moment moment, const Value& value) {
  if (value.isNumber()) {
    push(moment, Sample::Kind::Number, value.number());
  } else if (const PlainSignal signal(value); signal.size() > 0) {
    addSignal(moment, signal.size(), [&](std::size_t power) { return signal[power]; });
  } else {
    addAny(moment, value);
  }
}

[[gnu::noinline]] void Series::addAny(Moment moment, const Value& value) {
  if (value.isText()) {
    push(moment, Sample::Kind::Text, noLevel, textIndex(value.text()));
  } else if (const auto terms = signalCoefficients(value); !terms.empty()) {
    addSignal(moment, terms.size(), [&](std::size_t power) { return terms[power].number(); });
  } else if (const auto level = levelOf(value)) {
    push(moment, Sample::Kind::Number, *level);
  } else if (value.isNone()) {
    push(moment, Sample::Kind::Missing, noLevel);
  } else {
    example_ = value;
    push(moment, Sample::Kind::Compound, noLevel);
  }
}

void Series::append(const Series& later) {
  const std::size_t first = empty() ? 0 : later.countThrough(samples_.back().moment());
  if (later.firstExact_ > first) {
    firstExact_ = size() + later.firstExact_ - first;
    grain_ = std::max(grain_, later.grain_);
  }
  const std::size_t oldSize = size();
  const std::size_t firstCoefficient = later.coefficientsBefore(first);
  const std::size_t shift = coefficients_.size() - firstCoefficient;
  samples_.append(later.samples_, first);
  coefficients_.append(later.coefficients_, firstCoefficient);
  kinds_ |= later.kinds_;
  const bool hasDetails = later.has(Sample::Kind::Signal) || later.has(Sample::Kind::Text);
  for (std::size_t index = oldSize; hasDetails && index < size(); ++index) {
    Sample& sample = samples_[index];
    if (sample.kind == Sample::Kind::Signal) {
      sample.detail = static_cast<std::uint32_t>(sample.detail + shift);
    } else if (sample.kind == Sample::Kind::Text) {
      sample.detail = textIndex(later.texts_[sample.detail]);
    }
  }
  closeRuns();
  if (!later.example_.isNone()) {
    example_ = later.example_;
  }
}

std::size_t Series::coefficientsBefore(std::size_t index) const {
  for (; index < size() && has(Sample::Kind::Signal); ++index) {
    if (samples_[index].kind == Sample::Kind::Signal) {
      return samples_[index].detail;
    }
  }
  return coefficients_.size();
}

void Series::truncate(Moment last) {
  const std::size_t kept = countThrough(last);
  coefficients_.truncate(coefficientsBefore(kept));
  samples_.truncate(kept);
  firstExact_ = std::min(firstExact_, kept);
  std::size_t runs = kept == 0 ? 0 : kept - 1;
  for (auto& level : levels_) {
    runs /= fanOut;
    level.resize(runs);
  }
}

void Series::coarsen(std::size_t spans) {
  if (empty()) {
    return;
  }
  Series coarse(source_, resolution_);
  coarse.texts_ = texts_;
  coarse.textIndices_ = textIndices_;
  coarse.example_ = example_;
  constexpr std::uint64_t widest = std::uint64_t{1} << 62;
  const auto length = static_cast<std::uint64_t>(samples_.back().time - samples_[0].time);
  const std::uint64_t narrowest = length / std::max<std::size_t>(spans, 1) + 1;
  const auto width = static_cast<Ticks>(std::bit_ceil(std::min(narrowest, widest)));
  coarse.grain_ = std::max(grain_, width);
  std::size_t first = 0;
  Ticks limit = later(samples_[0].time / width * width, width);
  for (std::size_t index = 0; index < size(); ++index) {
    if (const Ticks time = samples_[index].time; time >= limit) {
      coarse.copySpan(*this, first, index);
      first = index;
      limit = later(time / width * width, width);
    }
  }
  coarse.copySpan(*this, first, size());
  *this = std::move(coarse);
  firstExact_ = size() - 1;
}

[[gnu::flatten]] void Series::copySpan(const Series& from, std::size_t first, std::size_t last) {
  copySample(from, first);
  if (last - first == 1) {
    return;
  }
  struct Extreme {
    std::size_t index;
    double level;
  };
  Extreme least{.index = first, .level = Extent().low};
  Extreme greatest{.index = first, .level = Extent().high};
  for (std::size_t index = first; index + 1 < last; ++index) {
    const Extent reached = from.reach(index);
    if (reached.low < least.level) {
      least = {.index = index, .level = reached.low};
    }
    if (reached.high > greatest.level) {
      greatest = {.index = index, .level = reached.high};
    }
  }
  if (greatest.index < least.index) {
    std::swap(least, greatest);
  }
  for (const auto [index, level] : {least, greatest}) {
    if (std::isfinite(level) && level != samples_.back().level) {
      push(from[index].moment(), Sample::Kind::Number, level);
    }
  }
  copySample(from, last - 1);
}

[[gnu::flatten]] void Series::copySample(const Series& from, std::size_t index) {
  const Sample& sample = from[index];
  std::size_t detail = 0;
  if (sample.kind == Sample::Kind::Text) {
    detail = textIndex(from.texts_[sample.detail]);
  } else if (sample.kind == Sample::Kind::Signal) {
    detail = coefficients_.size();
    const auto degree = static_cast<std::size_t>(from.coefficients_[sample.detail]);
    for (std::size_t offset = 0; offset <= degree; ++offset) {
      coefficients_.add(from.coefficients_[sample.detail + offset]);
    }
  }
  push(sample.moment(), sample.kind, sample.level, detail);
}

void Series::push(Moment moment, Sample::Kind kind, double level, std::size_t detail) {
  kinds_ |= bitOf(kind);
  samples_.add(Sample{.time = moment.time,
                      .level = level,
                      .round = moment.round,
                      .detail = static_cast<std::uint32_t>(detail),
                      .kind = kind});
  if (keepsExtents_ && size() % fanOut == 1) {
    closeRuns();
  }
}

[[gnu::noinline, gnu::flatten]] void Series::closeRuns() {
  // A sample's reach is known once the next has come.
  std::size_t runs = keepsExtents_ && !empty() ? (size() - 1) / fanOut : 0;
  for (std::size_t depth = 0; runs > 0; ++depth, runs /= fanOut) {
    levels_.resize(std::max(levels_.size(), depth + 1));
    for (std::size_t first = levels_[depth].size() * fanOut; first < runs * fanOut; first += fanOut) {
      levels_[depth].push_back(reachOfRun(depth, first));
    }
  }
}

Extent Series::reachOfRun(std::size_t depth, std::size_t first) const {
  if (depth == 0 && !has(Sample::Kind::Signal)) {
    // A run lies within one block. Nearly always, its levels need no test of being finite.
    Extent plain;
    for (const Sample& sample : std::span(&samples_[first], fanOut)) {
      plain.include(Extent{sample.level, sample.level});
    }
    if (std::isfinite(plain.high - plain.low)) {
      return plain;
    }
  }
  Extent run;
  for (std::size_t index = first; index < first + fanOut; ++index) {
    run.include(depth == 0 ? reach(index) : levels_[depth - 1][index]);
  }
  return run;
}

[[gnu::noinline]] std::uint32_t Series::textIndex(const std::string& text) {
  std::string_view kept = shortened(text);
  if (texts_.size() >= maxTexts && !textIndices_.contains(kept)) {
    kept = "…";
  }
  if (const auto found = textIndices_.find(kept); found != textIndices_.end()) {
    return found->second;
  }
  texts_.emplace_back(kept);
  return textIndices_[texts_.back()] = static_cast<std::uint32_t>(texts_.size() - 1);
}

std::size_t Series::bytes() const { return samples_.size() * sizeof(Sample) + coefficients_.size() * sizeof(double); }

std::size_t Series::countThrough(Moment moment) const {
  return firstFailing(0, size(), [&](std::size_t index) { return samples_[index].moment() <= moment; });
}

std::size_t Series::countThroughTick(Ticks time, std::size_t atLeast) const {
  const auto isThrough = [&](std::size_t index) { return samples_[index].time <= time; };
  std::size_t leap = 1;
  for (; atLeast + leap <= size() && isThrough(atLeast + leap - 1); leap *= 4) {
    atLeast += leap;
  }
  return firstFailing(atLeast, std::min(atLeast + leap, size()), isThrough);
}

std::size_t Series::countThrough(double time) const {
  return firstFailing(0, size(), [&](std::size_t index) { return timeOf(index) <= time; });
}

std::size_t Series::countBefore(double time) const {
  return countThrough(std::nextafter(time, -std::numeric_limits<double>::infinity()));
}

double Series::levelAt(std::size_t index, double time) const {
  const Sample& sample = samples_[index];
  if (sample.kind != Sample::Kind::Signal) {
    return sample.level;
  }
  const double elapsed = time - resolution_.units(sample.time);
  double change = 0;
  for (auto term = static_cast<std::size_t>(coefficients_[sample.detail]); term > 0; --term) {
    change = (change + coefficients_[sample.detail + term]) * elapsed;
  }
  return sample.level + change;
}

Value Series::value(std::size_t index) const {
  const Sample& sample = samples_[index];
  if (sample.kind == Sample::Kind::Text) {
    return texts_[sample.detail];
  }
  if (sample.kind == Sample::Kind::Signal) {
    std::vector<double> terms(static_cast<std::size_t>(coefficients_[sample.detail]) + 1, sample.level);
    for (std::size_t power = 1; power < terms.size(); ++power) {
      terms[power] = coefficients_[sample.detail + power];
    }
    return signalValue(terms);
  }
  return sample.kind == Sample::Kind::Number ? Value(sample.level) : Value();
}

[[gnu::noinline]] Extent Series::extentOf(std::size_t index, double from, double to) const {
  Extent found;
  found.include(levelAt(index, from));
  const Sample& sample = samples_[index];
  if (sample.kind != Sample::Kind::Signal) {
    return found;
  }
  found.include(levelAt(index, to));
  const double degree = coefficients_[sample.detail];
  if (degree == 2) {
    const double vertex = timeOf(index) - coefficients_[sample.detail + 1] / (2 * coefficients_[sample.detail + 2]);
    if (from < vertex && vertex < to) {
      found.include(levelAt(index, vertex));
    }
  } else if (degree > 2) {
    constexpr int parts = 8;
    for (int part = 1; part < parts; ++part) {
      found.include(levelAt(index, from + (to - from) * part / parts));
    }
  }
  return found;
}

Extent Series::reach(std::size_t index) const {
  const Sample& sample = samples_[index];
  Extent found;
  found.include(sample.level);
  if (sample.kind != Sample::Kind::Signal || samples_[index + 1].time == sample.time) {
    return found;
  }
  const double length = resolution_.units(samples_[index + 1].time - sample.time);
  const auto degree = static_cast<std::size_t>(coefficients_[sample.detail]);
  double meanSlope = 0;
  double mostChangeOfSlope = 0;
  for (std::size_t power = degree; power > 1; --power) {
    const double term = coefficients_[sample.detail + power];
    meanSlope = (meanSlope + term) * length;
    mostChangeOfSlope = (mostChangeOfSlope + static_cast<double>(power) * std::abs(term)) * length;
  }
  const double slope = degree > 0 ? coefficients_[sample.detail + 1] : 0;
  // Most pieces are too short to turn.
  if (!(mostChangeOfSlope <= std::abs(slope))) {
    return extentOf(index, timeOf(index), timeOf(index + 1));
  }
  found.include(sample.level + (slope + meanSlope) * length);
  return found;
}

Extent Series::extent(std::size_t first, std::size_t last) const {
  Extent found;
  if (first >= last) {
    return found;
  }
  found.include(samples_[--last].level);
  while (!keepsExtents_ && first < last) {
    found.include(reach(first++));
  }
  for (std::size_t depth = 0; first < last; ++depth, first /= fanOut, last /= fanOut) {
    const auto entry = [&](std::size_t index) { return depth == 0 ? reach(index) : levels_[depth - 1][index]; };
    while (first < last && first % fanOut != 0) {
      found.include(entry(first++));
    }
    while (first < last && last % fanOut != 0) {
      found.include(entry(--last));
    }
  }
  return found;
}

} // namespace devs
