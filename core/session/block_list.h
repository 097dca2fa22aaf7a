#pragma once

#include <vector>

namespace devs {

/// Like std::deque, it grows without copying. Its blocks are larger, and it is far quicker to index.
template <class T> class BlockList {
public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] const T& operator[](std::size_t index) const { return blocks_[index / blockSize][index % blockSize]; }
  [[nodiscard]] const T& back() const { return blocks_.back().back(); }

  void add(T item) {
    if (size_ % blockSize == 0) [[unlikely]] {
      // The first block grows as it must, since most lists stay short.
      blocks_.emplace_back().reserve(size_ == 0 ? 1 : blockSize);
    }
    ++size_;
    blocks_.back().push_back(item);
  }
  /// Keeps the first `count`, which is no more than it has.
  void truncate(std::size_t count) {
    size_ = count;
    blocks_.resize((count + blockSize - 1) / blockSize);
    if (count % blockSize != 0) {
      blocks_.back().resize(count % blockSize);
    }
  }

private:
  static constexpr std::size_t blockSize = 2048;

  std::vector<std::vector<T>> blocks_;
  std::size_t size_ = 0;
};

} // namespace devs
