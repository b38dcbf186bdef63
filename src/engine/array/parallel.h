#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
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

/// Calls `body(i)` for each i in [0, count). It may throw: the caller then gets the first
/// exception, and the other calls may be left out.
template <class Body>
void ParallelForEach(int64_t count, int threads, const Body& body) {
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  ParallelFor(count, threads, [&](int64_t begin, int64_t end) {
    try {
      for (int64_t i = begin; i < end && !failed.load(std::memory_order_relaxed); ++i) body(i);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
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
