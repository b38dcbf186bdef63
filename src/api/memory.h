// The program's own allocations, which the host checks know of if they are on.
#pragma once

#include "hostcheck/checks.h"

namespace foothill::api {

inline Status AllocateFor(const char* function, size_t bytes, MemorySide side, Padded padded,
                          void*& block) {
  return hostcheck::IsOn() ? hostcheck::Allocate(function, bytes, side, padded, block)
                           : AllocateForUser(bytes, side, padded, block);
}

inline Status FreeFor(const char* function, void* block, MemorySide side, const char* name) {
  return hostcheck::IsOn() ? hostcheck::Free(function, block, side, name) : Free(block, side, name);
}

}  // namespace foothill::api
