#pragma once

#include <cstdint>

#include "core/prefetch.h"
#include "engine/kernel.h"

namespace foothill::ops {

/// For a loop that reads one array in order, and is about to take `kStep` bytes from `next`. It
/// asks for as much of the following span, from each of its pages in turn. The processor runs ahead
/// within each page that is being read, so one page at a time leaves bandwidth unused.
template <int kStep>
[[gnu::always_inline]] inline void ReadAhead(const void* next) {
  constexpr int64_t kPage = 4096;
  constexpr int64_t kPages = 4;
  constexpr int64_t kSpan = kPages * kPage;
  const auto place = static_cast<int64_t>(reinterpret_cast<uintptr_t>(next) % kSpan);
  const int64_t turn = place / kStep;
  const int64_t ahead = kSpan - place + turn % kPages * kPage + turn / kPages * kStep;
  for (int line = 0; line < kStep; line += kCacheLine) Prefetch(next, ahead + line);
}

}  // namespace foothill::ops
