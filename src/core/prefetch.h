#pragma once

#include <cstdint>

namespace foothill {

/// Asks for the cache line `bytes` from `base`, which need not be in any object.
[[gnu::always_inline]] inline void Prefetch(const void* base, int64_t bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its object.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(base) + bytes));
}

}  // namespace foothill
