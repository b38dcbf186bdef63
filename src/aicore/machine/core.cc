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

bool Core::HeldBack(Pipe pipe) const {
  return open_waits > 0 && std::ranges::any_of(flags, [&](const auto& entry) {
           const Pipe waiter = std::get<1>(entry.first);
           const std::deque<Flag::Wait>& waits = entry.second.waits;
           return !waits.empty() &&
                  (waiter == pipe || pipes.Follows(pipe, waiter, waits.front().first_epoch_held));
         });
}

void Core::Add(Report report) {
  if (report.severity == Severity::kError) ++errors;
  grid.reports.Add(index(), std::move(report));
}

}  // namespace foothill::aicore
