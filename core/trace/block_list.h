#pragma once

#include "trace/huge_pages.h"

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

namespace devs {

/// Like std::deque, it grows without copying. Its blocks are larger, and it is far quicker to index.
template <class T, std::size_t BlockSize = 2048> class BlockList {
public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] const T& operator[](std::size_t index) const { return blocks_[index / BlockSize][index % BlockSize]; }
  [[nodiscard]] T& operator[](std::size_t index) { return blocks_[index / BlockSize][index % BlockSize]; }
  [[nodiscard]] const T& back() const { return (*this)[size_ - 1]; }
  /// Calls `visit` with spans that hold the items from `first` on, in order.
  void forEachBlock(const auto& visit, std::size_t first = 0) const {
    while (first < size_) {
      const std::size_t count = std::min(BlockSize - first % BlockSize, size_ - first);
      visit(std::span(&(*this)[first], count));
      first += count;
    }
  }

  void add(T item) {
    if (size_ == capacity_) [[unlikely]] {
      grow();
    }
    blocks_.back()[size_ % BlockSize] = item;
    ++size_;
  }
  /// Adds what `make` gives for each of `sources`.
  template <class Source> void add(std::span<const Source> sources, const auto& make) {
    while (!sources.empty()) {
      if (size_ == capacity_) {
        grow();
      }
      const std::size_t count = std::min(sources.size(), capacity_ - size_);
      std::transform(sources.data(), sources.data() + count, &blocks_.back()[size_ % BlockSize], make);
      size_ += count;
      sources = sources.subspan(count);
    }
  }
  /// Adds the items of another from `first` on.
  void append(const BlockList& other, std::size_t first) {
    other.forEachBlock([&](std::span<const T> block) { add(block, std::identity()); }, first);
  }
  /// Keeps the first `count`, which is no more than it has.
  void truncate(std::size_t count) {
    size_ = count;
    blocks_.resize((count + BlockSize - 1) / BlockSize);
    capacity_ = std::min(capacity_, blocks_.size() * BlockSize);
  }

private:
  [[gnu::noinline]] void grow() {
    if (capacity_ % BlockSize == 0) {
      blocks_.emplace_back().reserve(capacity_ == 0 ? 0 : BlockSize);
    }
    // The first block doubles, since most lists stay short. Room is filled in steps, as untouched pages cost nothing.
    constexpr std::size_t longestStep = std::min<std::size_t>(BlockSize, 2048);
    const std::size_t added = std::clamp<std::size_t>(capacity_, 4, longestStep);
    blocks_.back().resize(blocks_.back().size() + added);
    capacity_ += added;
  }

  std::vector<std::vector<T, HugePageAllocator<T>>> blocks_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

} // namespace devs
