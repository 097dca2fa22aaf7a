#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>

/// Memory for what comes and goes with each event. Each thread keeps some freed blocks for its next requests.
namespace devs {

void* allocatePooled(std::size_t bytes);
/// `bytes` is what the block was allocated with. Any thread may free it.
void freePooled(void* block, std::size_t bytes) noexcept;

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
