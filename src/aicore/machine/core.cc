#include "aicore/machine/core.h"

#include "aicore/machine/own_code.h"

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

bool Core::EnterOwnCode() {
  if (may_be_left) aicore::EnterOwnCode(exit);
  if (!grid.interrupted()) return true;
  LeaveOwnCode();
  return false;
}

void Core::LeaveOwnCode() const {
  if (may_be_left) aicore::LeaveOwnCode();
}

void Core::RefuseCubeTask() {
  if (!cube_task) return;
  stopped = true;
  Add({.severity = Severity::kError,
       .name = "unsupported",
       .title = "the kernel's task type has cube cores, and the model runs neither those nor mixed "
                "launches",
       .parties = {{"call", {"KERNEL_TASK_TYPE", *cube_task}}},
       .help = "if the kernel needs only vector cores, declare KERNEL_TYPE_AIV_ONLY or "
               "KERNEL_TYPE_MIX_AIV_1_0"});
  cube_task.reset();
}

void Core::Add(Report report) {
  if (report.severity == Severity::kError) ++errors;
  grid.reports.Add(index(), std::move(report));
}

}  // namespace foothill::aicore
