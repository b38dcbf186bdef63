#include "aicore/instructions/team.h"

#include <bit>
#include <cstring>
#include <utility>

#include "aicore/instructions/polling.h"
#include "aicore/instructions/raw_pointers.h"
#include "runtime/memory.h"

namespace foothill::aicore {
namespace {

// A thread may be waiting for another, so its turn ends: after 16 idle atomics, 1,024 idle loads,
// or 65,536 steps of any kind.
constexpr int kTurn = 1 << 16;
constexpr int kIdleAtomic = kTurn / 16;
constexpr int kIdleLoad = kTurn / 1024;

/// Other cores get to run after this many turns for each thread.
constexpr int64_t kTurnsPerCore = 16;

/// Idle turns in a row, on all cores, that are taken to mean that the wait is in vain.
constexpr int64_t kMaxIdleTurns = 1 << 15;
constexpr int64_t kMaxIdleTurnsPerThread = 4 * kTurnsPerCore;

/// Mapping a stack costs more than most threads' work, so they are kept for later calls.
thread_local std::vector<std::unique_ptr<Fibre>> spare_fibres;

}  // namespace

Team::Team(Instruction& instruction, const model::ThreadCall& call)
    : core_(instruction.core),
      call_(call),
      threads_(call.threads.x * call.threads.y * call.threads.z),
      origin_(instruction.origin),
      races_(core_, size()) {
  for (int first = 0; first < size(); first += kWarpLanes) {
    warps_.emplace_back(std::min(kWarpLanes, size() - first));
  }
  spare_fibres.reserve(size() + 1);
  Current() = this;
}

Team*& Team::Current() {
  static thread_local Team* current = nullptr;
  return current;
}

Team& Team::Of(Instruction& instruction) {
  if (Current() == nullptr) {
    instruction.Refuse("unsupported",
                       fmt::format("the model has {} only for threads", instruction.origin.name),
                       "move it into a __simt_vf__ function, and start that with VF_CALL");
  }
  return *Current();
}

std::optional<Range> Team::RegionAt(int64_t address) {
  for (const Range known : recent_regions_) {
    if (known.Contains(Range::Sized(address, 1))) return known;
  }
  std::optional<Range> region = core_.grid.RegionAt(address);
  if (const auto other = region ? std::nullopt : FindAllocation(address)) {
    region = Range::Sized(static_cast<int64_t>(other->address), static_cast<int64_t>(other->bytes));
  }
  if (!region) return {};
  std::shift_right(recent_regions_.begin(), recent_regions_.end(), 1);
  return recent_regions_[0] = *region;
}

bool Team::IsShared(const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  const void*& variable = recent_variables_[address / sizeof(int) % recent_variables_.size()];
  if (fibre_ == nullptr || fibre_->Holds(pointer) || variable == pointer) return false;
  if (UbAddress(core_, pointer) || RegionAt(static_cast<int64_t>(address & INT64_MAX >> 1)))
    return true;
  variable = pointer;
  return false;
}

void Team::Run() {
  std::jmp_buf exit;
  std::memcpy(exit, core_.exit, sizeof exit);
  PassOn(home_);
  std::memcpy(core_.exit, exit, sizeof exit);
}

void Team::Work() {
  // A spare fibre wakes up in a later team.
  while (true) {
    Team& team = *Current();
    team.RunSome();
    spare_fibres.push_back(std::move(team.fibre_));
    team.PassOn(*spare_fibres.back());
  }
}

void Team::RunSome() noexcept {
  // A jump never leaves its own stack, so each fibre has an exit of its own.
  if (setjmp(core_.exit) != 0) {
    core_.stopped = true;
    return;
  }
  try {
    while (!core_.stopped && woken_.empty() && started_ < size()) {
      Select(started_++);
      core_.stopped = !RunOne();
      if (!core_.stopped) Retire();
    }
  } catch (...) {
    core_.grid.out_of_memory = core_.stopped = true;
  }
}

bool Team::RunOne() {
  if (!core_.EnterOwnCode()) return false;
  try {
    call_.run(call_.context);
  } catch (...) {
    core_.LeaveOwnCode();
    core_.Add({Severity::kError, "unsupported", "a thread throws an exception"});
    return false;
  }
  core_.LeaveOwnCode();
  return true;
}

void Team::Retire() {
  races_.Settle();
  ++ended_;
  NoteProgress();
  warps_[running_ / kWarpLanes].End(running_ % kWarpLanes);
  Settle(running_ / kWarpLanes);
  OpenBarrierIfFull();
}

void Team::NoteProgress() {
  core_.grid.idle_turns.store(0, std::memory_order_relaxed);
  core_.grid.idle_accesses.store(0, std::memory_order_relaxed);
}

void Team::Select(int thread) {
  running_ = thread;
  const dim3 sizes = call_.threads;
  *call_.index = {thread % sizes.x, thread / sizes.x % sizes.y, thread / sizes.x / sizes.y};
}

void Team::Suspend() {
  races_.Settle();
  // Before anything changes, since it may throw.
  if (spare_fibres.empty() && started_ < size()) {
    spare_fibres.push_back(std::make_unique<Fibre>(&Team::Work));
  }
  std::jmp_buf exit;
  std::memcpy(exit, core_.exit, sizeof exit);
  PassOn(*(threads_[running_].fibre = std::move(fibre_)));
  std::memcpy(core_.exit, exit, sizeof exit);
}

void Team::PassOn(Fibre& self) {
  if (core_.stopped || ended_ == size()) return self.SwitchTo(home_);
  if (woken_.empty() && started_ < size()) {
    if (spare_fibres.empty()) spare_fibres.push_back(std::make_unique<Fibre>(&Team::Work));
    fibre_ = std::move(spare_fibres.back());
    spare_fibres.pop_back();
  } else {
    // One of the two has a thread: a warp or a barrier that all wait for lets some go.
    std::deque<int>& queue = woken_.empty() ? out_of_turn_ : woken_;
    Select(queue.front());
    queue.pop_front();
    fibre_ = std::move(threads_[running_].fibre);
  }
  self.SwitchTo(*fibre_);
}

void Team::Join(Instruction& instruction) {
  Spend(instruction, 1, false);
  if (at_barrier_.empty()) barrier_ = instruction.origin;
  if (barrier_ != instruction.origin) {
    Report report = instruction.Finding(Severity::kWarning, "divergence",
                                        "the threads of one call wait at different barriers",
                                        "move the barrier out of the branch");
    report.parties.insert(report.parties.begin(), {"call", barrier_});
    core_.Add(std::move(report));
  }
  at_barrier_.push_back(running_);
  warps_[running_ / kWarpLanes].Join(running_ % kWarpLanes);
  Settle(running_ / kWarpLanes);
  OpenBarrierIfFull();
  Suspend();
}

void Team::OpenBarrierIfFull() {
  if (at_barrier_.empty() || std::ssize(at_barrier_) + ended_ < size()) return;
  if (ended_ > 0) {
    core_.Add(
        {.severity = Severity::kWarning,
         .name = "divergence",
         .title = fmt::format("{} of {} threads end without reaching a barrier", ended_, size()),
         .parties = {{"call", barrier_}},
         .note = "the model lets the others pass; a device may wait for ever",
         .help = "let every thread reach the barrier, and keep only the work in the branch"});
  }
  races_.NoteBarrier();
  for (Warp& warp : warps_) warp.LeaveBarrier();
  std::ranges::sort(at_barrier_);
  woken_.insert(woken_.end(), at_barrier_.begin(), at_barrier_.end());
  at_barrier_.clear();
}

uint64_t Team::Ask(Instruction& instruction, const model::WarpCall& call) {
  Spend(instruction, 1, false);
  Warp& warp = warps_[running_ / kWarpLanes];
  const int lane = running_ % kWarpLanes;
  warp.Ask(instruction, lane, call);
  Settle(running_ / kWarpLanes);
  races_.NoteWarpCall(running_);
  Suspend();
  races_.NoteWarpCall(running_);
  return warp.answer(lane);
}

void Team::Settle(int warp) {
  for (uint32_t lanes = warps_[warp].Settle(core_); lanes != 0; lanes &= lanes - 1) {
    woken_.push_back(warp * kWarpLanes + std::countr_zero(lanes));
  }
}

void Team::Fence(Instruction& instruction) {
  races_.NoteFence(running_);
  Spend(instruction, kIdleLoad, true);
}

void Team::Access(Instruction& instruction, const ThreadAccess& access) {
  Thread& thread = threads_[running_];
  bool is_idle = false;
  if (access.use != model::ThreadUse::kStore) {
    const std::span<const std::byte> bytes = ContentsOf(access.bytes);
    const uint64_t found = LeadingWord(bytes);
    is_idle = thread.polled == bytes.data() && thread.found == found;
    thread.polled = bytes.data();
    thread.found = found;
  }
  Spend(instruction, !is_idle ? 1 : access.is_atomic() ? kIdleAtomic : kIdleLoad, is_idle);
  races_.NoteAccess(instruction, running_, access);
}

void Team::Spend(Instruction& instruction, int amount, bool is_idle) {
  Thread& thread = threads_[running_];
  thread.only_idles &= is_idle;
  thread.turn_used += amount;
  if (thread.turn_used < kTurn) return;
  thread.turn_used = 0;
  Grid& grid = core_.grid;
  if (!std::exchange(thread.only_idles, true)) {
    NoteProgress();
  } else if (++grid.idle_turns >
             kMaxIdleTurns +
                 kMaxIdleTurnsPerThread * size() *
                     std::min<int64_t>(grid.roster.size(), grid.roster.Resident(grid.chip))) {
    GiveUp(instruction, "a thread waits for memory that no other thread changes",
           "release the lock on every path, and clear it before the launch");
  }
  if (++turns_ % (kTurnsPerCore * size()) == 0) LetOtherCoresRun(instruction);
  out_of_turn_.push_back(running_);
  Suspend();
}

}  // namespace foothill::aicore
