// What the Ascend 950's threads load and store: through a call such as __ldg, or a plain pointer.
#include "aicore/instructions/raw_pointers.h"
#include "aicore/instructions/team.h"
#include "runtime/memory.h"

namespace foothill::model {
namespace {

using namespace aicore;

constexpr const char* kIndexHelp = "compare the index with the length of the tensor";

/// Fewer bytes may have the mark of new memory by chance.
constexpr int64_t kLeastFreshBytes = 4;

Range CheckGlobalBytes(Instruction& instruction, Team& team, Range bytes) {
  Core& core = instruction.core;
  const std::optional<Range> region = team.RegionAt(bytes.begin);
  if (!region) {
    instruction.Refuse("out-of-bounds",
                       "the pointer leads to neither global memory nor the Unified Buffer",
                       kIndexHelp);
  }
  if (region->Contains(bytes)) return *region;
  // Inputs may overlap, and the one that was used last may be the shorter.
  if (const auto longest = core.grid.RegionAt(bytes.begin); longest && longest->Contains(bytes)) {
    return *longest;
  }
  Report report = instruction.Finding(Severity::kError, "out-of-bounds",
                                      "a thread leaves its global memory", kIndexHelp);
  report.place = core.grid.Describe(bytes, *region);
  if (bytes.begin == region->end || bytes.end > region->end + core.grid.PaddingOf(*region)) {
    instruction.Refuse(std::move(report));
  }
  report.severity = Severity::kWarning;
  report.note = "this works only while the tensor ends its allocation, which is padded to a block";
  core.Add(std::move(report));
  return *region;
}

void WarnOfFreshBytes(Instruction& instruction, const ThreadAccess& access) {
  const bool accumulates = access.use == ThreadUse::kAccumulate;
  const bool loads = access.use == ThreadUse::kLoad && access.bytes.size() >= kLeastFreshBytes;
  if ((!accumulates && !loads) || !IsFresh(ContentsOf(access.bytes))) return;
  instruction.Warn("uninitialized",
                   fmt::format("{} global memory that was never written",
                               accumulates ? "an atomic combines with" : "a thread reads"),
                   "clear it first, with aclrtMemset or with Fill and SyncAll");
}

ThreadAccess CheckAccess(Instruction& instruction, Team& team, const volatile void* pointer,
                         int64_t size, ThreadUse use) {
  Core& core = instruction.core;
  const auto address = static_cast<int64_t>(reinterpret_cast<uintptr_t>(pointer) & INT64_MAX >> 1);
  const bool is_wild = address != reinterpret_cast<intptr_t>(pointer);
  ThreadAccess access = {Range::Sized(is_wild ? 0 : address, size), use};
  if (const std::optional<int64_t> local = UbAddress(core, pointer)) {
    CheckRawBytes(instruction, Range::Sized(*local, size), kIndexHelp);
  } else {
    access.region = CheckGlobalBytes(instruction, team, access.bytes);
    (use == ThreadUse::kLoad ? core.tally.bytes_read : core.tally.bytes_written) += size;
  }
  if (access.is_atomic() && address % size != 0) {
    instruction.Refuse("unaligned",
                       fmt::format("the model has no atomic of {} bytes that starts {} past a "
                                   "multiple of that",
                                   size, address % size),
                       "check the offset that the pointer had before its cast");
  }
  if (access.region) WarnOfFreshBytes(instruction, access);
  return access;
}

[[gnu::noinline]] void SeePlainAccess(Team& team, const void* pointer, size_t size, ThreadUse use,
                                      const void* caller) {
  if (size == 0 || !team.IsShared(pointer)) return;
  Execute(team.origin().name, team.origin().site, kVector, [&](Instruction& instruction) {
    instruction.caller = caller;
    instruction.core.stopped = true;  // If this is refused: the thread would still make it.
    const ThreadAccess access =
        CheckAccess(instruction, team, pointer, static_cast<int64_t>(size & INT64_MAX >> 1), use);
    instruction.core.stopped = false;
    team.Access(instruction, access);
  });
}

}  // namespace

bool AdmitAccess(const char* name, const volatile void* pointer, int size, ThreadUse use,
                 Site site) {
  bool is_admitted = false;
  Execute(name, site, kVector, [&](Instruction& instruction) {
    Team& team = Team::Of(instruction);
    team.Access(instruction, CheckAccess(instruction, team, pointer, size, use));
    is_admitted = true;
  });
  return is_admitted;
}

template <int kSize, bool kWrites>
void SeeAccess(const void* pointer, size_t size) {
  if (Team* team = Team::Current()) {
    SeePlainAccess(*team, pointer, kSize != 0 ? kSize : size,
                   kWrites ? ThreadUse::kStore : ThreadUse::kLoad, __builtin_return_address(0));
  }
}

#define FOOTHILL_SEE(size)                                   \
  template void SeeAccess<size, false>(const void*, size_t); \
  template void SeeAccess<size, true>(const void*, size_t)
FOOTHILL_SEE(0);
FOOTHILL_SEE(1);
FOOTHILL_SEE(2);
FOOTHILL_SEE(4);
FOOTHILL_SEE(8);
FOOTHILL_SEE(16);
#undef FOOTHILL_SEE

void SeeNothing() {}

}  // namespace foothill::model
