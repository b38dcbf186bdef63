// The limits of the process's control group, of version 1 or 2, and of all the groups above it.
#pragma once

#include <cstdint>
#include <limits>
#include <string>

namespace foothill {

struct GroupLimits {
  static constexpr int64_t kNone = std::numeric_limits<int64_t>::max();

  int64_t cores = kNone;  // The CPU quota, rounded up.
  int64_t memory = kNone;
  int64_t free_memory = kNone;  // With the file cache that the system would give up.
};

/// `root` goes before every path, so that a test can supply the files.
GroupLimits ReadGroupLimits(const std::string& root = {});

}  // namespace foothill
