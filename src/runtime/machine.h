// Facts about the host, as Linux reports them. Each call asks the system again.
#pragma once

#include <cstdint>

namespace foothill {

/// The cores that this process may use, by its affinity mask and its container's CPU quota.
int UsableCores();

/// Lets the calling thread run wherever the process's main thread may.
void UseProcessCores();

/// The size of the last-level cache of one core; a typical size if the system does not say.
int64_t LastLevelCacheBytes();

/// Main memory, without swap, up to the container's limit.
uint64_t TotalMemoryBytes();
uint64_t AvailableMemoryBytes();

}  // namespace foothill
