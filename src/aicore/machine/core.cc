#include "aicore/machine/core.h"

namespace foothill::aicore {
namespace {

/// Every core that has a block is taken to move data all the time.
double BytesPerCycle(int64_t blocks) {
  const auto sharers = static_cast<double>(std::min<int64_t>(blocks, kCores));
  return std::min(kCoreBytesPerCycle, kChipBytesPerMicro / kCyclesPerMicro / sharers);
}

}  // namespace

Core::Core(Grid& launch, int64_t index, uint64_t tiling_key)
    : grid(launch),
      block{index, launch.blocks(), tiling_key},
      pipes(BytesPerCycle(launch.blocks())) {}

Core*& Core::Current() {
  static thread_local Core* current = nullptr;
  return current;
}

void Core::Add(Report report) {
  if (report.severity == Severity::kError) ++errors;
  grid.reports.Add(index(), std::move(report));
}

}  // namespace foothill::aicore
