#include <devs/pool.h>

#include <algorithm>

namespace devs::detail {

[[gnu::tls_model("initial-exec")]] constinit thread_local FreeList freeLists[pooledSizeCount]{};

namespace {

constexpr std::size_t mostKeptOfASize = 256;

struct FreeListOwner {
  FreeListOwner() { std::ranges::fill(freeLists, FreeList{.room = mostKeptOfASize}); }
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

} // namespace

[[gnu::noinline]] void* allocateFresh(std::size_t bytes) {
  thread_local const FreeListOwner owner;
  return ::operator new(sizeIndexOf(bytes) * 16 + 8);
}

} // namespace devs::detail
