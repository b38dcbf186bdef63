// The calls of the Ascend 950's threads. See team.h for how they take turns.
#include "model/threads.h"

#include <utility>

#include "aicore/instructions/raw_pointers.h"
#include "aicore/instructions/team.h"

namespace foothill::model {
namespace {

using namespace aicore;

constexpr int64_t kMaxKnownThreads = 2048;
constexpr int64_t kMaxThreads = 8 * kMaxKnownThreads;
constexpr int64_t kLeastThreadCacheBytes = 32 << 10;

/// The buffers that a call's pointers lead into. Threads may use them unseen, so a call counts as
/// reading where each pointer points, and as writing what has changed after it.
class Footprint {
 public:
  Footprint(Core& core, const ThreadCall& call) {
    for (const volatile void* pointer : std::span(call.pointers, call.count)) {
      const std::optional<int64_t> address = UbAddress(core, pointer);
      const uint32_t id = address ? core.local.HolderOf(*address) : 0;
      if (id == 0) continue;
      const Range bytes = {*address, core.local.Find(id)->bytes.end};
      parts_.push_back(
          {id, bytes, {core.local.data() + bytes.begin, core.local.data() + bytes.end}});
    }
  }

  void Touch(Instruction& instruction) const {
    for (const auto& [id, bytes, before] : parts_) {
      TouchRawBytes(instruction, id, Range::Sized(bytes.begin, 1), false);
      const std::byte* now = instruction.core.local.data() + bytes.begin;
      Range run;
      for (int64_t at = 0; at <= bytes.size(); ++at) {
        if (at < bytes.size() && now[at] != before[at]) {
          run = run | Range::Sized(bytes.begin + at, 1);
        } else if (!run.empty() &&
                   (at == bytes.size() || bytes.begin + at >= run.end + kBlockBytes)) {
          TouchRawBytes(instruction, id, run, true);
          instruction.Derive(
              Flow{.result = std::exchange(run, {}).Bits(), .unseen = Flow::Unseen::kWritten});
        }
      }
    }
  }

 private:
  struct Part {
    uint32_t buffer;
    Range bytes;
    std::vector<std::byte> before;
  };

  std::vector<Part> parts_;
};

int64_t CountThreads(Instruction& instruction, dim3 sizes) {
  for (const uint32_t size : {sizes.x, sizes.y, sizes.z}) {
    instruction.Require("the number of threads", size, 0, kMaxThreads);
  }
  const int64_t count = int64_t{sizes.x} * sizes.y * sizes.z;
  instruction.Require("the number of threads", count, 0, kMaxThreads);
  if (count < 1 || count > kMaxKnownThreads) {
    instruction.Warn("out-of-range",
                     fmt::format("a call is believed to have from 1 to {} threads, but this has {}",
                                 kMaxKnownThreads, count),
                     "let each thread loop over its share");
  }
  return count;
}

}  // namespace

void RunThreads(const ThreadCall& call, Site site) {
  Execute("VF_CALL", site, kVector, [&](Instruction& instruction) {
    Core& core = instruction.core;
    instruction.origin.pipe_confirmed = false;
    if (Team::Current() != nullptr) instruction.Refuse("unsupported", "a thread calls VF_CALL");
    const int64_t count = CountThreads(instruction, call.threads);
    if (core.local.spare() < kLeastThreadCacheBytes) {
      instruction.Warn("ub-overflow",
                       fmt::format("the threads' cache is believed to need {} bytes of the Unified "
                                   "Buffer, but InitBuffer has left {}",
                                   kLeastThreadCacheBytes, core.local.spare()),
                       "take that much off the size that the tiling divides up");
    }
    const Footprint footprint(core, call);
    core.grid.has_unseen_writes = true;
    Team(instruction, call).Run();
    if (core.stopped) throw Instruction::Refused();
    footprint.Touch(instruction);
    instruction.Issue(Cost::Vector(static_cast<double>(CeilDiv(count, kWarpLanes))));
  });
}

void CheckLaunchBound(int64_t most, Site site) {
  const Team* team = Team::Current();
  if (team == nullptr || team->running() != 0 || team->size() <= most) return;
  Execute("LAUNCH_BOUND", site, kVector, [&](Instruction& instruction) {
    instruction.Warn("out-of-range",
                     fmt::format("the function is bound to {} threads, but is called with {}", most,
                                 team->size()),
                     "raise LAUNCH_BOUND, or call it with fewer threads");
  });
}

void JoinThreads(const char* name, Site site) {
  Execute(name, site, kVector,
          [](Instruction& instruction) { Team::Of(instruction).Join(instruction); });
}

void FenceThread(const char* name, Site site) {
  Execute(name, site, kVector,
          [](Instruction& instruction) { Team::Of(instruction).Fence(instruction); });
}

uint64_t AskWarp(const WarpCall& call, Site site) {
  uint64_t answer = call.value.bits;
  Execute(call.name, site, kVector,
          [&](Instruction& instruction) { answer = Team::Of(instruction).Ask(instruction, call); });
  return answer;
}

}  // namespace foothill::model
