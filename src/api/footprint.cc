#include "api/footprint.h"

namespace foothill::api {
namespace {

// Of each kind in one allocation. A few ranges are enough to show that a synchronisation is
// missing.
constexpr size_t kMostKeptRanges = 4096;
constexpr int kMostCheckedRanges = 16;

const void* AsPointer(int64_t address) {
  return reinterpret_cast<const void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

void Footprint::OnIssue(aicore::Core& /*core*/, const aicore::Issue& issue) {
  for (const aicore::GlobalAccess& access : issue.global) {
    auto& ranges = touched_[access.region.begin][access.writes() ? 1 : 0];
    if (ranges.size() < kMostKeptRanges) ranges.Assign(access.bytes & access.region, true);
  }
}

std::vector<hostcheck::Access> Footprint::Accesses() const {
  std::vector<hostcheck::Access> accesses;
  for (const auto& allocation : touched_) {
    // What is not the program's host memory may be the library's, which the checks do not know.
    const std::optional<Extent> extent = FindAllocation(allocation.first);
    std::optional<MemorySide> side;
    if (extent && extent->side == MemorySide::kHost) side = MemorySide::kDevice;
    for (const bool writes : {false, true}) {
      int count = 0;
      allocation.second[writes ? 1 : 0].ForEach(
          aicore::kEverything, [&](aicore::Range range, bool) {
            if (++count > kMostCheckedRanges) return;
            accesses.push_back(hostcheck::Access::OfBytes(
                "a kernel's global memory", AsPointer(range.begin), range.size(), writes, side));
          });
    }
  }
  return accesses;
}

}  // namespace foothill::api
