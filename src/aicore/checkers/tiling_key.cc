#include <fmt/format.h>

#include "aicore/checkers/checkers.h"
#include "core/text.h"
#include "runtime/memory.h"

namespace foothill::aicore {

void CheckTilingKey(Grid& grid, uint64_t key, const KeyTests& tests) {
  if (tests.keys.empty() || tests.matched) return;
  // An `else` may have done its work through a raw pointer, or had none to do.
  bool leaves_garbage = false;
  for (const Region& region : grid.regions()) {
    if (region.role != Region::Role::kOutput || region.before == nullptr) continue;
    const std::span<const std::byte> now = ContentsOf(region.bytes);
    if (!std::equal(now.begin(), now.end(), region.before)) return;
    leaves_garbage |= IsFresh(now);
  }
  std::vector<std::string> tested;
  for (const uint64_t other : tests.keys) tested.push_back(std::to_string(other));
  if (tests.keys.size() == KeyTests::kMostKeys) tested.emplace_back("perhaps others");
  grid.reports.Add(
      -1,
      {.severity = leaves_garbage ? Severity::kError : Severity::kWarning,
       .name = "tiling-key",
       .title = fmt::format("no branch of the kernel takes tiling key {}", key),
       .parties = {{"call", tests.first}},
       .note = fmt::format("it tests for {}, and stores nothing", ListInWords(tested, "and")),
       .help = "add a branch, or choose one of those with SetTilingKey or ICPU_SET_TILING_KEY"});
}

}  // namespace foothill::aicore
