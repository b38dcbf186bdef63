// The threads of one VF_CALL. They run one at a time, in an order that only the kernel decides.
//
// A fibre runs threads one after another until one has to wait; only then is another stack needed.
// Woken threads go before new ones, so shuffles alone take a warp's worth of stacks.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "aicore/instructions/fibre.h"
#include "aicore/instructions/instruction.h"
#include "aicore/instructions/thread_races.h"
#include "aicore/instructions/warp.h"

namespace foothill::aicore {

class Team {
 public:
  Team(Instruction& instruction, const model::ThreadCall& call);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() { Current() = nullptr; }

  /// That of the calling thread of a kernel, if it is one.
  static Team*& Current();

  /// The same, and refuses the instruction if it is none.
  static Team& Of(Instruction& instruction);

  const Origin& origin() const { return origin_; }
  int size() const { return static_cast<int>(threads_.size()); }
  int running() const { return running_; }

  /// Until all threads have ended, or one has stopped the core.
  void Run();

  /// The region of global memory that `address` is in, or is the end of. A kernel may follow
  /// pointers that it finds in memory, to any allocation.
  std::optional<Range> RegionAt(int64_t address);

  /// Whether the pointer leads to the Unified Buffer or global memory, and not to a variable.
  bool IsShared(const void* pointer);

  // The rest is for the running thread, and returns when it may go on.

  void Join(Instruction& instruction);
  uint64_t Ask(Instruction& instruction, const model::WarpCall& call);

  void Fence(Instruction& instruction);

  /// Before an access, which a loop may be waiting in. It is idle if it finds the bits that the
  /// thread's last one found, at the same address.
  void Access(Instruction& instruction, const ThreadAccess& access);

 private:
  struct Thread {
    std::unique_ptr<Fibre> fibre = {};  // While it waits.
    const void* polled = nullptr;
    uint64_t found = 0;
    int turn_used = 0;
    bool only_idles = true;  // In this turn.
  };

  [[noreturn]] static void Work();
  void RunSome() noexcept;
  bool RunOne();
  void Retire();
  void Select(int thread);
  void Suspend();
  void PassOn(Fibre& self);
  void Spend(Instruction& instruction, int amount, bool is_idle);
  void NoteProgress();
  void Settle(int warp);
  void OpenBarrierIfFull();

  Core& core_;
  const model::ThreadCall& call_;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  Origin origin_;
  ThreadRaces races_;
  Fibre home_;
  std::unique_ptr<Fibre> fibre_;  // The one that runs.
  int running_ = 0;
  int started_ = 0;
  int ended_ = 0;
  int64_t turns_ = 0;
  std::deque<int> woken_;
  std::deque<int> out_of_turn_;
  std::vector<int> at_barrier_;
  Origin barrier_;
  std::array<Range, 8> recent_regions_ = {};
  std::array<const void*, 64> recent_variables_ = {};  // By address.
};

}  // namespace foothill::aicore
