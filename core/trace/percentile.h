#pragma once

#include <optional>
#include <span>
#include <vector>

namespace devs::trace {

/// Numbers in blocks, so that it grows without copying.
class Samples {
public:
  void add(double sample) {
    if (used_ == last_.size()) [[unlikely]] {
      startBlockWith(sample);
      return;
    }
    last_[used_] = sample;
    ++used_;
  }
  [[nodiscard]] std::size_t size() const { return countBeforeLast_ + used_; }
  /// Calls `visit` with each block, in order.
  void forEachBlock(const auto& visit) const {
    for (const std::vector<double>& block : full_) {
      visit(block);
    }
    visit(std::span(last_).first(used_));
  }

private:
  void startBlockWith(double sample);

  std::vector<double> last_;
  std::size_t used_ = 0;
  std::vector<std::vector<double>> full_;
  std::size_t countBeforeLast_ = 0;
};

/// Exact, and between the two nearest ranks, as a spreadsheet's PERCENTILE is. No sample may be nan.
std::optional<double> percentileOf(const Samples& samples, double percent);

} // namespace devs::trace
