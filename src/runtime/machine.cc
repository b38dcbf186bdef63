#include "runtime/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "core/shape.h"

namespace foothill {
namespace {

/// The number that starts word `index` of a file; 0 if there is none.
int64_t ReadNumber(const std::string& path, int index = 0) {
  std::ifstream file(path);
  int64_t number = 0;
  while (index-- >= 0 && file >> number) {
  }
  return file.fail() ? 0 : number;
}

/// The container's CPU quota in whole cores, from cgroup v2 or v1; 0 if there is none.
int64_t QuotaCores() {
  int64_t quota = ReadNumber("/sys/fs/cgroup/cpu.max");
  int64_t period = ReadNumber("/sys/fs/cgroup/cpu.max", 1);
  if (quota <= 0) {
    quota = ReadNumber("/sys/fs/cgroup/cpu/cpu.cfs_quota_us");
    period = ReadNumber("/sys/fs/cgroup/cpu/cpu.cfs_period_us");
  }
  return quota > 0 && period > 0 ? CeilDiv(quota, period) : 0;
}

uint64_t PagesToBytes(int name) {
  return static_cast<uint64_t>(sysconf(name)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

int UsableCores() {
  cpu_set_t allowed;
  int64_t cores = sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0
                      ? CPU_COUNT(&allowed)
                      : sysconf(_SC_NPROCESSORS_ONLN);
  if (const int64_t quota = QuotaCores(); quota > 0) cores = std::min(cores, quota);
  return static_cast<int>(std::max<int64_t>(cores, 1));
}

void UseProcessCores() {
  cpu_set_t allowed;
  if (sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0) {
    sched_setaffinity(0, sizeof allowed, &allowed);
  }
}

int64_t LastLevelCacheBytes() {
  // Not sysconf: on AMD processors it adds up caches that no single core can use.
  int64_t kibibytes = 0;
  for (const char index : {'2', '3'}) {
    const std::string folder = std::string("/sys/devices/system/cpu/cpu0/cache/index") + index;
    kibibytes = std::max(kibibytes, ReadNumber(folder + "/size"));
  }
  return kibibytes > 0 ? kibibytes << 10 : int64_t{32} << 20;
}

uint64_t TotalMemoryBytes() {
  uint64_t bytes = PagesToBytes(_SC_PHYS_PAGES);
  for (const char* file :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (const int64_t limit = ReadNumber(file); limit > 0) bytes = std::min<uint64_t>(bytes, limit);
  }
  return bytes;
}

uint64_t AvailableMemoryBytes() {
  // Unlike sysconf's figure, this one counts the file cache that the system would give up.
  std::ifstream file("/proc/meminfo");
  for (std::string word; file >> word;) {
    if (uint64_t kibibytes = 0; word == "MemAvailable:" && file >> kibibytes) {
      return std::min(kibibytes << 10, TotalMemoryBytes());
    }
  }
  return PagesToBytes(_SC_AVPHYS_PAGES);
}

}  // namespace foothill
