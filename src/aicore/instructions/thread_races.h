// Races among the Ascend 950's threads, of one core or of several.
//
// Barriers order the threads of a call, and a warp's calls its lanes. Atomics and fences make locks
// and flags in more ways than can be followed, so threads that use them are trusted.
#pragma once

#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "aicore/instructions/instruction.h"
#include "model/threads.h"

namespace foothill::aicore {

constexpr bool IsAtomic(model::ThreadUse use) {
  return use == model::ThreadUse::kExchange || use == model::ThreadUse::kAccumulate;
}

struct ThreadAccess {
  bool is_atomic() const { return IsAtomic(use); }

  Range bytes;  // Addresses.
  model::ThreadUse use;
  std::optional<Range> region = {};  // Unless they are in the Unified Buffer.
};

/// Up to 8 of `bytes`, to see later whether they have changed.
inline uint64_t LeadingWord(std::span<const std::byte> bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes.data(), std::min(bytes.size(), sizeof word));
  return word;
}

/// It lives for one VF_CALL.
class ThreadRaces {
 public:
  ThreadRaces(Core& core, int threads);

  void NoteBarrier() { last_barrier_ = ++clock_; }
  void NoteWarpCall(int thread) { threads_[thread].last_warp_call = ++clock_; }
  void NoteFence(int thread) { Trust(thread, Signals::kFences); }

  /// Before the access.
  void NoteAccess(Instruction& instruction, int thread, const ThreadAccess& access);

  /// Judges what the running thread has changed. It must come before another thread runs.
  void Settle();

 private:
  /// The most that a thread, a warp or a call has done to order memory by hand.
  enum class Signals : uint8_t { kNone, kAtomics, kFences };

  struct Thread {
    int64_t last_warp_call = 0;
    Signals signals = Signals::kNone;
  };

  struct Use {
    bool is_atomic() const { return IsAtomic(how); }

    int64_t time = 0;  // In its call; 0 for no use.
    int32_t call = 0;
    int32_t thread = 0;
    int32_t line = 0;  // In the history's list.
    model::ThreadUse how = {};
  };

  /// An access, and what it has found.
  struct Visit {
    bool HasChanged() const { return LeadingWord(ContentsOf(access.bytes)) != before; }

    Use use;
    ThreadAccess access;
    uint64_t before;
  };

  struct History;

  void Trust(int thread, Signals signals);
  Signals SignalsOf(int thread) const;
  bool MayFollow(const Use& earlier, const Visit& later) const;
  void NoteStore(const Visit& store);
  void JudgeLastStore();
  void Warn(const Use& earlier, const Visit& later);

  Core& core_;
  History& history_;
  int32_t call_;
  std::vector<Thread> threads_;
  std::vector<Signals> warps_;
  int64_t clock_ = 0;
  int64_t last_barrier_ = 0;

  // A store that changes nothing is harmless, so its race is judged once it is made.
  std::optional<std::pair<Use, Visit>> racing_store_;

  // A compiler leaves out the call before a store if it has made one for a load from there.
  std::vector<Visit> plain_loads_;
};

}  // namespace foothill::aicore
