#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <new>
#include <set>

/// Memory for what comes and goes with each event. Each thread keeps some freed blocks for its next requests.
namespace devs {

namespace detail {

struct FreeBlock {
  FreeBlock* next;
};

struct FreeList {
  FreeBlock* first = nullptr;
  /// How many more it takes: none until the thread has allocated a block, and none once it is ending.
  std::size_t room = 0;
};

/// Blocks have 8, 24, 40 and so on bytes, as malloc's do.
inline constexpr std::size_t pooledSizeCount = 16;
constexpr std::size_t sizeIndexOf(std::size_t bytes) { return (bytes + 7) / 16; }

// With no constructor and this model, it is as quick to reach as a global.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local FreeList freeLists[pooledSizeCount];

void* allocateFresh(std::size_t bytes);

} // namespace detail

inline void* allocatePooled(std::size_t bytes) {
  const std::size_t index = detail::sizeIndexOf(bytes);
  if (index >= detail::pooledSizeCount || detail::freeLists[index].first == nullptr) [[unlikely]] {
    return detail::allocateFresh(bytes);
  }
  detail::FreeList& list = detail::freeLists[index];
  detail::FreeBlock* block = list.first;
  list.first = block->next;
  ++list.room;
  return block;
}

/// `bytes` is what the block was allocated with. Any thread may free it.
inline void freePooled(void* block, std::size_t bytes) noexcept {
  const std::size_t index = detail::sizeIndexOf(bytes);
  if (index >= detail::pooledSizeCount || detail::freeLists[index].room == 0) [[unlikely]] {
    ::operator delete(block);
    return;
  }
  detail::FreeList& list = detail::freeLists[index];
  list.first = new (block) detail::FreeBlock{list.first};
  --list.room;
}

template <class T> struct PooledAllocator {
  using value_type = T; // NOLINT(readability-identifier-naming): the standard's name

  PooledAllocator() = default;
  template <class Other> PooledAllocator(const PooledAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocatePooled(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) noexcept { freePooled(block, count * sizeof(T)); }
  friend bool operator==(const PooledAllocator&, const PooledAllocator&) = default;
};

template <class Key, class T, class Order = std::less<Key>>
using PooledMap = std::map<Key, T, Order, PooledAllocator<std::pair<const Key, T>>>;
template <class Key, class T>
using PooledMultimap = std::multimap<Key, T, std::less<Key>, PooledAllocator<std::pair<const Key, T>>>;
template <class Key> using PooledSet = std::set<Key, std::less<Key>, PooledAllocator<Key>>;

} // namespace devs
