#include <devs/pool.h>

#include <array>
#include <new>

namespace devs {
namespace {

/// Blocks have 8, 24, 40 and so on bytes, as malloc's do.
constexpr std::size_t sizeCount = 16;
constexpr std::size_t mostKeptOfASize = 256;

constexpr std::size_t sizeIndexOf(std::size_t bytes) { return (bytes + 7) / 16; }

struct FreeBlock {
  FreeBlock* next;
};

struct FreeList {
  FreeBlock* first = nullptr;
  /// How many more it takes: none until the thread has a FreeListOwner, and none after that.
  std::size_t room = 0;
};

// With no constructor and this model, it is as quick to reach as a global.
[[gnu::tls_model("initial-exec")]] constinit thread_local std::array<FreeList, sizeCount> freeLists{};

struct FreeListOwner {
  FreeListOwner() { freeLists.fill({.room = mostKeptOfASize}); }
  FreeListOwner(const FreeListOwner&) = delete;
  FreeListOwner& operator=(const FreeListOwner&) = delete;
  ~FreeListOwner() {
    for (FreeList& list : freeLists) {
      while (FreeBlock* block = list.first) {
        list.first = block->next;
        ::operator delete(block);
      }
      list.room = 0;
    }
  }
};

[[gnu::noinline]] void* allocateFresh(std::size_t bytes) {
  thread_local const FreeListOwner owner;
  return ::operator new(sizeIndexOf(bytes) * 16 + 8);
}

} // namespace

void* allocatePooled(std::size_t bytes) {
  const std::size_t index = sizeIndexOf(bytes);
  if (index >= sizeCount || freeLists[index].first == nullptr) [[unlikely]] {
    return allocateFresh(bytes);
  }
  FreeList& list = freeLists[index];
  FreeBlock* block = list.first;
  list.first = block->next;
  ++list.room;
  return block;
}

void freePooled(void* block, std::size_t bytes) noexcept {
  const std::size_t index = sizeIndexOf(bytes);
  if (index >= sizeCount || freeLists[index].room == 0) [[unlikely]] {
    ::operator delete(block);
    return;
  }
  FreeList& list = freeLists[index];
  list.first = new (block) FreeBlock{list.first};
  --list.room;
}

} // namespace devs
