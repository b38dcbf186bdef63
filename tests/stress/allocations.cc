#include "stress/allocations.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace foothill::testing {
namespace {

constinit std::atomic<int64_t> live_blocks = 0;
constinit std::atomic<bool> armed = false;
constinit std::atomic<bool> stays_failing = false;
constinit std::atomic<int64_t> countdown = 0;

bool MustFail() {
  if (!armed.load(std::memory_order_relaxed)) return false;
  const int64_t left = countdown--;
  return left == 0 || (left < 0 && stays_failing);
}

void* AlignedBlock(size_t alignment, size_t bytes) {
  void* block = nullptr;
  return !MustFail() && posix_memalign(&block, alignment, bytes) == 0 ? block : nullptr;
}

void* CountedBlock(size_t bytes) noexcept {
  void* block = AlignedBlock(alignof(std::max_align_t), std::max<size_t>(bytes, 1));
  if (block != nullptr) live_blocks.fetch_add(1, std::memory_order_relaxed);
  return block;
}

void* NewBlock(size_t bytes) {
  if (void* block = CountedBlock(bytes)) return block;
  throw std::bad_alloc();
}

void DeleteBlock(void* block) {
  if (block != nullptr) live_blocks.fetch_sub(1, std::memory_order_relaxed);
  std::free(block);
}

}  // namespace

int64_t LiveBlocks() { return live_blocks; }

FailingAllocations::FailingAllocations(int64_t first, bool lasting) {
  countdown = first;
  stays_failing = lasting;
  armed = true;
}

FailingAllocations::~FailingAllocations() { armed = false; }

bool FailingAllocations::HasFailed() { return countdown < 0; }

}  // namespace foothill::testing

using namespace foothill::testing;

#pragma GCC visibility push(default)
void* operator new(size_t bytes) { return NewBlock(bytes); }
void* operator new[](size_t bytes) { return NewBlock(bytes); }
void* operator new(size_t bytes, const std::nothrow_t&) noexcept { return CountedBlock(bytes); }
void* operator new[](size_t bytes, const std::nothrow_t&) noexcept { return CountedBlock(bytes); }
void operator delete(void* block) noexcept { DeleteBlock(block); }
void operator delete[](void* block) noexcept { DeleteBlock(block); }
void operator delete(void* block, size_t) noexcept { DeleteBlock(block); }
void operator delete[](void* block, size_t) noexcept { DeleteBlock(block); }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
extern "C" [[gnu::visibility("default")]] void* aligned_alloc(size_t alignment,
                                                              size_t bytes) noexcept {
  return AlignedBlock(alignment, bytes);
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // They must see each mapping.
extern "C" [[gnu::visibility("default")]] void* mmap(void* address, size_t bytes, int protection,
                                                     int flags, int file, off_t offset) noexcept {
  if (MustFail()) return MAP_FAILED;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(
      syscall(SYS_mmap, address, bytes, protection, flags, file, offset));
}
#endif
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop
