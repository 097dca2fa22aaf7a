#pragma once

#include <cstddef>
#include <new>
#include <sys/mman.h>

namespace devs {

inline constexpr std::size_t hugePageBytes = std::size_t{2} << 20;

/// Asks for huge pages where a block would just fill some. Each takes one page fault, where small pages take 512.
template <class T> struct HugePageAllocator {
  using value_type = T; // NOLINT(readability-identifier-naming): the standard's name

  HugePageAllocator() = default;
  template <class Other> HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    void* const block = ::operator new(count * sizeof(T), alignmentFor(count));
    if (isHuge(count)) {
      madvise(block, count * sizeof(T), MADV_HUGEPAGE);
    }
    return static_cast<T*>(block);
  }
  void deallocate(T* block, std::size_t count) noexcept { ::operator delete(block, alignmentFor(count)); }
  friend bool operator==(const HugePageAllocator&, const HugePageAllocator&) = default;

private:
  static bool isHuge(std::size_t count) { return count * sizeof(T) % hugePageBytes == 0; }
  static std::align_val_t alignmentFor(std::size_t count) {
    return std::align_val_t{isHuge(count) ? hugePageBytes : alignof(std::max_align_t)};
  }
};

} // namespace devs
