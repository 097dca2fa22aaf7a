#include "session/series.h"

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

} // namespace

void Series::add(Moment moment, const Value& value) {
  Sample sample{.time = moment.time, .level = noLevel, .round = moment.round};
  if (value.isText()) {
    sample.kind = Sample::Kind::Text;
    sample.detail = textIndex(value.text());
  } else if (const auto level = levelOf(value)) {
    sample.kind = Sample::Kind::Number;
    sample.level = *level;
    if (const auto terms = signalCoefficients(value); !terms.empty()) {
      sample.kind = Sample::Kind::Signal;
      sample.detail = coefficients_.size();
      coefficients_.push_back(static_cast<double>(terms.size() - 1));
      for (const Value& term : terms.subspan(1)) {
        coefficients_.push_back(levelOf(term).value_or(noLevel));
      }
    }
  } else if (!value.isNone()) {
    sample.kind = Sample::Kind::Compound;
    example_ = value;
  }
  push(sample);
}

void Series::append(const Series& later) {
  const std::size_t first = empty() ? 0 : later.countThrough(samples_.back().moment());
  if (later.firstExact_ > first) {
    firstExact_ = size() + later.firstExact_ - first;
  }
  for (std::size_t index = first; index < later.size(); ++index) {
    copySample(later, index);
  }
  if (!later.example_.isNone()) {
    example_ = later.example_;
  }
}

void Series::truncate(Moment last) {
  const std::size_t kept = countThrough(last);
  const auto end = samples_.begin() + static_cast<std::ptrdiff_t>(kept);
  const auto signal = std::find_if(end, samples_.end(), [](const Sample& s) { return s.kind == Sample::Kind::Signal; });
  if (signal != samples_.end()) {
    coefficients_.resize(signal->detail);
  }
  samples_.resize(kept);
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
  const Ticks width = later(samples_.back().time / static_cast<Ticks>(std::max<std::size_t>(spans, 1)), 1);
  std::size_t first = 0;
  Ticks limit = later(samples_.front().time / width * width, width);
  std::size_t index = 0;
  for (const Sample& sample : samples_) {
    if (sample.time >= limit) {
      coarse.copySpan(*this, first, index);
      first = index;
      limit = later(sample.time / width * width, width);
    }
    ++index;
  }
  coarse.copySpan(*this, first, size());
  *this = std::move(coarse);
  firstExact_ = size() - 1;
}

void Series::copySpan(const Series& from, std::size_t first, std::size_t last) {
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
      Sample kept = from[index];
      kept.level = level;
      kept.kind = Sample::Kind::Number;
      push(kept);
    }
  }
  copySample(from, last - 1);
}

void Series::copySample(const Series& from, std::size_t index) {
  Sample sample = from[index];
  if (sample.kind == Sample::Kind::Text) {
    sample.detail = textIndex(from.texts_[sample.detail]);
  } else if (sample.kind == Sample::Kind::Signal) {
    const auto terms = from.coefficients_.begin() + sample.detail;
    sample.detail = coefficients_.size();
    coefficients_.insert(coefficients_.end(), terms, terms + static_cast<std::ptrdiff_t>(*terms) + 1);
  }
  push(sample);
}

void Series::push(Sample sample) {
  kinds_ |= 1U << static_cast<unsigned>(sample.kind);
  samples_.push_back(sample);
  // A sample's reach is known once the next has come.
  std::size_t complete = size() - 1;
  for (std::size_t depth = 0; complete > 0 && complete % fanOut == 0; ++depth, complete /= fanOut) {
    Extent run;
    for (std::size_t index = complete - fanOut; index < complete; ++index) {
      run.include(depth == 0 ? reach(index) : levels_[depth - 1][index]);
    }
    levels_.resize(std::max(levels_.size(), depth + 1));
    levels_[depth].push_back(run);
  }
}

std::uint32_t Series::textIndex(const std::string& text) {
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
  return std::ranges::upper_bound(samples_, moment, {}, &Sample::moment) - samples_.begin();
}

std::size_t Series::countThrough(double time) const {
  const auto isThrough = [&](const Sample& sample) { return resolution_.units(sample.time) <= time; };
  return std::ranges::partition_point(samples_, isThrough) - samples_.begin();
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
    const auto count = coefficients_.begin() + sample.detail;
    std::vector<double> terms(count, count + static_cast<std::ptrdiff_t>(*count) + 1);
    terms.front() = sample.level;
    return signalValue(terms);
  }
  return sample.kind == Sample::Kind::Number ? Value(sample.level) : Value();
}

Extent Series::extentOf(std::size_t index, double from, double to) const {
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
  if (sample.kind == Sample::Kind::Signal) {
    return extentOf(index, timeOf(index), timeOf(index + 1));
  }
  Extent found;
  found.include(sample.level);
  return found;
}

Extent Series::extent(std::size_t first, std::size_t last) const {
  Extent found;
  if (first >= last) {
    return found;
  }
  found.include(samples_[--last].level);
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
