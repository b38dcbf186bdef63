#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include "core/shape.h"
#include "engine/kernel.h"
#include "runtime/memory.h"
#include "runtime/thread_pool.h"

namespace foothill {

/// The threads for `count` elements, each of which takes as long as moving `cost` bytes.
inline int ThreadsForElements(int64_t count, int64_t cost) {
  return ThreadsForWork(SaturatedProduct(count, cost));
}

/// ParallelFor with `body(begin, end, scratch)`, where `scratch` is `bytes` that no other thread
/// uses meanwhile. They are allocated here, since the pool's threads must not throw.
template <class Body>
void ParallelForWithScratch(int64_t count, int threads, int64_t bytes, const Body& body) {
  if (bytes == 0) {
    return ParallelFor(count, threads,
                       [&](int64_t begin, int64_t end) { body(begin, end, nullptr); });
  }
  const int slots = static_cast<int>(std::clamp<int64_t>(count, 1, threads));
  bytes = CeilDiv(bytes, kCacheLine) * kCacheLine;
  const Scratch memory(SaturatedProduct(slots, bytes));
  std::vector<std::atomic<bool>> taken(slots);
  ParallelFor(count, slots, [&](int64_t begin, int64_t end) {
    static thread_local int previous = 0;  // It is likely to be in this core's cache.
    int slot = previous % slots;
    while (taken[slot].exchange(true, std::memory_order_acquire)) slot = (slot + 1) % slots;
    previous = slot;
    body(begin, end, memory.data() + slot * bytes);
    taken[slot].store(false, std::memory_order_release);
  });
}

}  // namespace foothill
