#pragma once

#include <cstdint>

namespace foothill {

/// How many threads to use for work that is `shares` times what pays for a spinning one. While
/// other threads crowd the cores, ours sleep, and more is needed.
int ThreadsFor(int64_t shares);

/// The same for work that takes as long as moving `bytes` within the caches. A thread pays for
/// itself from a few microseconds on.
inline int ThreadsForWork(int64_t bytes) { return ThreadsFor(bytes / (288 << 10)); }

using RangeFunction = void (*)(const void* context, int64_t begin, int64_t end) noexcept;

void ParallelFor(int64_t count, int threads, RangeFunction function, const void* context);

template <class Body>
void CallOnRange(const void* body, int64_t begin, int64_t end) noexcept {
  (*static_cast<const Body*>(body))(begin, end);
}

/// Calls `body(begin, end)` on ranges that cover [0, count) once, on the calling thread and up to
/// `threads - 1` of the pool's, and returns when all are done. The pool serves one caller at a
/// time; another does its own work meanwhile. `body` must not throw. This throws Interrupted if the
/// calling thread's interrupt flag is raised.
template <class Body>
void ParallelFor(int64_t count, int threads, const Body& body) {
  ParallelFor(count, threads, CallOnRange<Body>, &body);
}

}  // namespace foothill
