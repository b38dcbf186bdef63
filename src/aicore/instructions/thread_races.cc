#include "aicore/instructions/thread_races.h"

#include <set>
#include <unordered_map>
#include <utility>

#include "aicore/instructions/warp.h"
#include "hostcheck/call_site.h"

namespace foothill::aicore {
namespace {

using model::ThreadUse;

constexpr size_t kMaxThreadPlaces = 1 << 20;

}  // namespace

/// Of a launch. Blocks with threads take turns, so it needs no lock.
struct ThreadRaces::History : Object {
  struct Call {
    int64_t core;
    int64_t epoch;
    Signals signals = Signals::kNone;
  };

  /// A plain access has the origin of its VF_CALL, so its address in the code tells it apart.
  struct Line {
    bool operator==(const Line&) const = default;

    Origin origin;
    const void* caller;
  };

  struct Uses {
    Use write;
    Use read;
  };

  static History& Of(Grid& grid) {
    if (!grid.thread_history) grid.thread_history = std::make_unique<History>();
    return static_cast<History&>(*grid.thread_history);
  }

  int32_t NumberOf(const Line& line) {
    const auto number = std::ranges::find(lines, line) - lines.begin();
    if (number == std::ssize(lines)) lines.push_back(line);
    return static_cast<int32_t>(number);
  }

  std::vector<Call> calls;
  std::vector<Line> lines;
  std::unordered_map<int64_t, Uses> places;        // By the first byte of an access.
  std::set<std::pair<int32_t, int32_t>> reported;  // Lines.
};

ThreadRaces::ThreadRaces(Core& core, int threads)
    : core_(core),
      history_(History::Of(core.grid)),
      call_(static_cast<int32_t>(history_.calls.size())),
      threads_(threads),
      warps_(CeilDiv(threads, kWarpLanes)) {
  history_.calls.push_back({core.index(), core.pipes.epoch(kVector)});
}

void ThreadRaces::Trust(int thread, Signals signals) {
  for (Signals* known :
       {&threads_[thread].signals, &warps_[thread / kWarpLanes], &history_.calls[call_].signals}) {
    *known = std::max(*known, signals);
  }
}

/// One lane may take a lock for all that it then shuffles with.
ThreadRaces::Signals ThreadRaces::SignalsOf(int thread) const {
  const Thread& own = threads_[thread];
  return own.last_warp_call > 0 ? warps_[thread / kWarpLanes] : own.signals;
}

bool ThreadRaces::MayFollow(const Use& earlier, const Visit& later) const {
  const int thread = later.use.thread;
  const auto may_signal = [](Signals a, Signals b) {
    return std::min(a, b) == Signals::kAtomics || std::max(a, b) == Signals::kFences;
  };
  if (earlier.time == 0) return true;
  if (earlier.call != call_) {
    const History::Call& other = history_.calls[earlier.call];
    return !later.access.region || other.core == core_.index() ||
           may_signal(other.signals, history_.calls[call_].signals) ||
           core_.others.Covers(other.core, kVector, other.epoch);
  }
  const bool have_met = earlier.thread / kWarpLanes == thread / kWarpLanes &&
                        std::min(threads_[earlier.thread].last_warp_call,
                                 threads_[thread].last_warp_call) > earlier.time;
  return earlier.thread == thread || earlier.time < last_barrier_ || have_met ||
         may_signal(SignalsOf(earlier.thread), SignalsOf(thread));
}

void ThreadRaces::NoteAccess(Instruction& instruction, int thread, const ThreadAccess& access) {
  if (history_.places.size() >= kMaxThreadPlaces) {
    history_.places.clear();
    instruction.Warn("check-limit",
                     fmt::format("races among threads may be missed, since they have used more "
                                 "than {} places",
                                 kMaxThreadPlaces),
                     "check the kernel on a smaller shape too");
  }
  const int32_t line = history_.NumberOf({instruction.origin, instruction.caller});
  const Visit now = {
      {++clock_, call_, thread, line, access.use}, access, LeadingWord(ContentsOf(access.bytes))};
  if (access.use != ThreadUse::kLoad) return NoteStore(now);
  auto& [write, read] = history_.places[access.bytes.begin];
  if (write.is_atomic()) Trust(thread, Signals::kAtomics);  // It may have waited for that.
  if (!MayFollow(write, now)) Warn(write, now);
  if (MayFollow(read, now)) read = now.use;
  if (instruction.caller != nullptr) plain_loads_.push_back(now);
}

void ThreadRaces::NoteStore(const Visit& store) {
  JudgeLastStore();
  auto& [write, read] = history_.places[store.access.bytes.begin];
  const bool is_atomic = store.use.is_atomic();
  if (is_atomic) Trust(store.use.thread, Signals::kAtomics);
  if (!(is_atomic && write.is_atomic()) && !MayFollow(write, store)) {
    racing_store_ = {write, store};
  } else if (!is_atomic && !MayFollow(read, store)) {
    racing_store_ = {read, store};
  }
  write = store.use;
}

void ThreadRaces::JudgeLastStore() {
  const auto race = std::exchange(racing_store_, std::nullopt);
  if (race && race->second.HasChanged()) Warn(race->first, race->second);
}

void ThreadRaces::Settle() {
  for (Visit& load : plain_loads_) {
    if (!load.HasChanged()) continue;
    const Use& last = history_.places[load.access.bytes.begin].write;
    if (last.call == call_ && last.time > load.use.time) continue;  // That store was seen.
    load.use.how = ThreadUse::kStore;
    if (load.access.region) core_.tally.bytes_written += load.access.bytes.size();
    NoteStore(load);
  }
  plain_loads_.clear();
  JudgeLastStore();
}

void ThreadRaces::Warn(const Use& earlier, const Visit& visit) {
  const Use& later = visit.use;
  const ThreadAccess& access = visit.access;
  if (!history_.reported.insert(std::minmax(earlier.line, later.line)).second) return;
  const bool is_one_core = earlier.call == later.call;
  const bool both_write = earlier.how != ThreadUse::kLoad && later.how != ThreadUse::kLoad;
  Report report = {Severity::kWarning, "thread-race",
                   both_write ? "two threads write the same bytes"
                              : "one thread reads bytes that another writes"};
  if (access.region) {
    report.place = core_.grid.Describe(access.bytes, *access.region);
  } else {
    const Range bytes = access.bytes + -reinterpret_cast<intptr_t>(core_.local.data());
    if (const uint32_t id = core_.local.HolderOf(bytes.begin))
      report.place = core_.local.Describe(bytes, id);
  }
  std::vector<std::string> threads;
  for (const Use& use : {earlier, later}) {
    const auto& [origin, caller] = history_.lines[use.line];
    const char* role = use.how == ThreadUse::kLoad ? "read" : "write";
    report.parties.push_back({role, origin, is_one_core ? -1 : history_.calls[use.call].core});
    threads.push_back(fmt::format("thread {}'s {}", use.thread, CallSite(role, caller).ToString()));
  }
  report.note = fmt::format("nothing orders {} and {}", threads[0], threads[1]);
  report.help =
      fmt::format("give each thread its own bytes, use an atomic, or put {} between the two",
                  is_one_core ? "ThreadBarrier" : "SyncAll");
  core_.Add(std::move(report));
}

}  // namespace foothill::aicore
