#include "trace/aggregate.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <unordered_map>

namespace devs::trace {
namespace {

/// Each node combines its two children. So a change costs a logarithm, and no error gathers as it would in a running
/// sum.
template <class T> class CombiningTree {
public:
  using Combine = std::function<T(const T&, const T&)>;

  CombiningTree(T nothing, Combine combine)
      : nothing_(std::move(nothing)), combine_(std::move(combine)), nodes_(2, nothing_) {}

  [[nodiscard]] const T& total() const { return nodes_[1]; }
  [[nodiscard]] const T& at(std::size_t leaf) const { return leaf < leaves() ? nodes_[leaves() + leaf] : nothing_; }
  void clear(std::size_t leaf) { set(leaf, nothing_); }
  void set(std::size_t leaf, T value) {
    while (leaf >= leaves()) {
      grow();
    }
    std::size_t node = leaves() + leaf;
    nodes_[node] = std::move(value);
    for (node /= 2; node > 0; node /= 2) {
      update(node);
    }
  }

private:
  [[nodiscard]] std::size_t leaves() const { return nodes_.size() / 2; }
  void update(std::size_t node) { nodes_[node] = combine_(nodes_[2 * node], nodes_[2 * node + 1]); }
  void grow() {
    std::vector<T> old = std::exchange(nodes_, std::vector<T>(2 * nodes_.size(), nothing_));
    std::move(old.begin() + std::ssize(old) / 2, old.end(), nodes_.begin() + std::ssize(old));
    for (std::size_t node = leaves() - 1; node > 0; --node) {
      update(node);
    }
  }

  T nothing_;
  Combine combine_;
  std::vector<T> nodes_;
};

/// A polynomial in the time since an instant.
struct TimedCurve {
  [[nodiscard]] std::vector<double> from(Ticks time, const Resolution& resolution) const {
    std::vector<double> shifted = coefficients;
    const double elapsed = resolution.units(time - since);
    for (std::size_t low = 0; low + 1 < shifted.size(); ++low) {
      for (std::size_t order = shifted.size() - 1; order > low; --order) {
        shifted[order - 1] += elapsed * shifted[order];
      }
    }
    return shifted;
  }

  std::vector<double> coefficients{};
  Ticks since = 0;
};

TimedCurve sumOf(const TimedCurve& one, const TimedCurve& other, const Resolution& resolution) {
  const Ticks since = std::max(one.since, other.since);
  TimedCurve sum{one.from(since, resolution), since};
  const std::vector<double> added = other.from(since, resolution);
  sum.coefficients.resize(std::max(sum.coefficients.size(), added.size()));
  std::ranges::transform(added, sum.coefficients, sum.coefficients.begin(), std::plus());
  return sum;
}

CombiningTree<double> treeFor(Aggregate aggregate) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  switch (aggregate) {
  case Aggregate::Min:
    return {infinity, [](double one, double other) { return one < other || std::isnan(one) ? one : other; }};
  case Aggregate::Max:
    return {-infinity, [](double one, double other) { return one > other || std::isnan(one) ? one : other; }};
  default:
    return {0, std::plus()};
  }
}

class Aggregator final : public SampleRelay {
public:
  Aggregator(Aggregate aggregate, const Resolution& resolution, SampleSink& sink, std::size_t key)
      : aggregate_(aggregate), resolution_(resolution), sink_(sink), key_(key), numbers_(treeFor(aggregate)),
        curves_({}, [resolution](const auto& one, const auto& other) { return sumOf(one, other, resolution); }) {}

  void onSample(std::size_t member, Moment moment, const Value& value) override {
    hasChanged_ = true;
    const auto [entry, isNew] = leaves_.try_emplace(member, free_.empty() ? leaves_.size() : free_.back());
    const std::size_t leaf = entry->second;
    if (isNew && !free_.empty()) {
      free_.pop_back();
    }
    if (const std::span<const Value> signal = signalCoefficients(value); signal.size() > 1) {
      setCurve(leaf, signal, moment.time);
      return;
    }
    if (!curves_.at(leaf).coefficients.empty()) {
      curves_.clear(leaf);
    }
    if (value.isNone()) {
      numbers_.clear(leaf);
      free_.push_back(leaf);
      leaves_.erase(entry);
    } else {
      numbers_.set(leaf, levelOf(value).value_or(std::numeric_limits<double>::quiet_NaN()));
    }
  }

  void passOn(Moment moment) override {
    if (!std::exchange(hasChanged_, false)) {
      return;
    }
    if (Value value = result(moment.time); value != last_ || value.isRecord()) {
      sink_.onSample(key_, moment, value);
      last_ = std::move(value);
    }
  }

private:
  void setCurve(std::size_t leaf, std::span<const Value> signal, Ticks time) {
    if (aggregate_ == Aggregate::Min || aggregate_ == Aggregate::Max) {
      throw std::runtime_error("the least or greatest of continuous signals changes between their steps, so it "
                               "cannot be followed. Use a Function's min or max, or sample them first");
    }
    TimedCurve curve{.since = time};
    std::ranges::transform(signal, std::back_inserter(curve.coefficients), &Value::number);
    curves_.set(leaf, std::move(curve));
    numbers_.clear(leaf);
  }

  [[nodiscard]] Value result(Ticks time) const {
    if (leaves_.empty() && aggregate_ != Aggregate::Sum) {
      return {};
    }
    const double divisor = aggregate_ == Aggregate::Mean ? static_cast<double>(leaves_.size()) : 1;
    std::vector<double> curve = curves_.total().from(time, resolution_);
    if (curve.empty()) {
      return numbers_.total() / divisor;
    }
    curve.front() += numbers_.total();
    std::vector<Value> coefficients(curve.size());
    std::ranges::transform(curve, coefficients.begin(), [&](double coefficient) { return coefficient / divisor; });
    return Value::record({{"signal", Value::list(std::move(coefficients))}});
  }

  Aggregate aggregate_;
  Resolution resolution_;
  SampleSink& sink_;
  std::size_t key_;
  /// Of the members that have a value.
  std::unordered_map<std::size_t, std::size_t> leaves_;
  std::vector<std::size_t> free_;
  CombiningTree<double> numbers_;
  CombiningTree<TimedCurve> curves_;
  bool hasChanged_ = true;
  Value last_;
};

} // namespace

std::unique_ptr<SampleRelay> makeAggregator(Aggregate aggregate, const Resolution& resolution, SampleSink& sink,
                                            std::size_t key) {
  return std::make_unique<Aggregator>(aggregate, resolution, sink, key);
}

} // namespace devs::trace
