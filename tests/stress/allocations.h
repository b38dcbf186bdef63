// This program's own operator new, aligned_alloc and mmap, which the library then uses too.
#pragma once

#include <cstdint>

namespace foothill::testing {

/// Blocks from operator new that are not yet deleted.
int64_t LiveBlocks();

/// While it lives, allocation number `first` fails, on whichever thread. So do all after it, if
/// `lasting`.
class FailingAllocations {
 public:
  FailingAllocations(int64_t first, bool lasting);
  ~FailingAllocations();
  FailingAllocations(const FailingAllocations&) = delete;
  FailingAllocations& operator=(const FailingAllocations&) = delete;

  static bool HasFailed();
};

}  // namespace foothill::testing
