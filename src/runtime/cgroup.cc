#include "runtime/cgroup.h"

#include <algorithm>
#include <sstream>
#include <vector>

#include "core/shape.h"
#include "runtime/system_files.h"

namespace foothill {
namespace {

bool Lists(const std::string& items, const std::string& item) {
  return ("," + items + ",").find("," + item + ",") != std::string::npos;
}

/// The process's group in the hierarchy that has `controller`. That of version 2 lists none.
std::string OwnGroup(const std::string& root, const std::string& controller) {
  std::ifstream file(root + "/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(file, id, ':') &&
                                          std::getline(file, controllers, ':') &&
                                          std::getline(file, path);) {
    if (Lists(controllers, controller)) return path;
  }
  return "/";
}

/// The folders of that group and of those above it, as far as they are mounted.
std::vector<std::string> GroupFolders(const std::string& root, const std::string& controller) {
  const std::string group = OwnGroup(root, controller) + "/";
  std::vector<std::string> folders;
  std::ifstream file(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(file, line);) {
    std::string skipped;
    std::string top;  // The group that is mounted, which in a container may be the process's own.
    std::string mount;
    std::string type;
    std::string options;
    std::istringstream(line) >> skipped >> skipped >> skipped >> top >> mount;
    std::istringstream(line.substr(line.find(" - ") + 1)) >> skipped >> type >> skipped >> options;
    if (controller.empty() ? type != "cgroup2" : type != "cgroup" || !Lists(options, controller)) {
      continue;
    }
    if (!top.ends_with('/')) top += '/';
    if (!group.starts_with(top)) continue;
    const std::string base = root + mount;
    const std::string below = group.substr(top.size() - 1);
    for (size_t end = 0; end != std::string::npos; end = below.find('/', end + 1)) {
      folders.push_back(base + below.substr(0, end + 1));
    }
  }
  return folders;
}

void LimitCores(GroupLimits& limits, int64_t quota, int64_t period) {
  if (quota > 0 && period > 0) limits.cores = std::min(limits.cores, CeilDiv(quota, period));
}

void LimitMemory(GroupLimits& limits, const std::string& folder, const char* limit_file,
                 const char* usage_file, const char* cache_key) {
  const int64_t limit = ReadNumber(folder + limit_file);
  if (limit <= 0) return;
  const int64_t cache = ReadField(folder + "memory.stat", cache_key);
  const int64_t used = std::clamp<int64_t>(ReadNumber(folder + usage_file) - cache, 0, limit);
  limits.memory = std::min(limits.memory, limit);
  limits.free_memory = std::min(limits.free_memory, limit - used);
}

}  // namespace

GroupLimits ReadGroupLimits(const std::string& root) {
  GroupLimits limits;
  for (const std::string& folder : GroupFolders(root, "")) {
    LimitCores(limits, ReadNumber(folder + "cpu.max"), ReadNumber(folder + "cpu.max", 1));
    LimitMemory(limits, folder, "memory.max", "memory.current", "inactive_file");
  }
  for (const std::string& folder : GroupFolders(root, "cpu")) {
    LimitCores(limits, ReadNumber(folder + "cpu.cfs_quota_us"),
               ReadNumber(folder + "cpu.cfs_period_us"));
  }
  for (const std::string& folder : GroupFolders(root, "memory")) {
    LimitMemory(limits, folder, "memory.limit_in_bytes", "memory.usage_in_bytes",
                "total_inactive_file");
  }
  return limits;
}

}  // namespace foothill
