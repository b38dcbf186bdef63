// Tells AddressSanitizer, if the program has it, of the bounds inside our own blocks. The library
// itself need not be built with it.
#pragma once

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak, gnu::visibility("default")]] void __asan_poison_memory_region(
    const volatile void*, size_t);
extern "C" [[gnu::weak, gnu::visibility("default")]] void __asan_unpoison_memory_region(
    const volatile void*, size_t);
// NOLINTEND(bugprone-reserved-identifier)

namespace foothill {

inline void ForbidAccess(void* data, size_t bytes) {
  if (__asan_poison_memory_region != nullptr) __asan_poison_memory_region(data, bytes);
}

inline void AllowAccess(void* data, size_t bytes) {
  if (__asan_unpoison_memory_region != nullptr) __asan_unpoison_memory_region(data, bytes);
}

}  // namespace foothill
