#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "aicore/machine/channel.h"
#include "aicore/machine/reports.h"
#include "aicore/machine/roster.h"
#include "aicore/machine/scheduler.h"
#include "runtime/interrupt.h"

namespace foothill::aicore {

/// Global memory that an operator hands to its kernel.
struct Region {
  /// An input must stay as it is, and an output must be written whole.
  enum class Role : uint8_t { kOther, kInput, kOutput };

  std::string name;
  Range bytes;
  Role role = Role::kOther;
  const std::byte* before = nullptr;  // A copy from before the launch, if there is one.
};

/// The present contents of a range of global memory.
inline std::span<std::byte> ContentsOf(Range bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): such ranges are addresses.
  return {reinterpret_cast<std::byte*>(bytes.begin), static_cast<size_t>(bytes.size())};
}

/// "global memory, bytes [0, 64) of ...". Without a `name`, the region is an allocation.
std::string DescribeGlobal(Range bytes, Range region, const std::string* name = nullptr);

/// The state of an object of one of Ascend C's classes, such as Matmul. A kernel that stops runs no
/// destructors, so its core or its launch owns it.
struct Object {
  virtual ~Object() = default;
};

/// What the cores of one launch share.
class Grid {
 public:
  /// The kind of signal, and two numbers that tell those of one kind apart.
  using ChannelKey = std::tuple<int, int64_t, int64_t>;

  /// With no `regions`, the kernel may use any allocation of the runtime.
  Grid(const Chip& on, int64_t blocks, Task as, const std::vector<Region>& regions)
      : chip(on), task(as), roster(blocks, as.type), regions_(regions) {}

  const std::vector<Region>& regions() const { return regions_; }

  /// The region or allocation that `address` is in, or is the end of.
  std::optional<Range> RegionAt(int64_t address) const;

  /// The bytes after a region that a device has too, and that nothing else uses.
  int64_t PaddingOf(Range region) const;

  std::string Describe(Range bytes, Range region) const;

  /// For what the cores share. It locks nothing if they take turns.
  std::unique_lock<std::mutex> Lock(std::mutex& mutex) const {
    return scheduler.gives_turns() ? std::unique_lock<std::mutex>() : std::unique_lock(mutex);
  }

  bool interrupted() const { return IsRaised(interrupt); }

  const Chip& chip;
  const Task task;
  const Roster roster;

  /// Set if the kernel turns out to need other cores, so that the launch must start again.
  std::optional<Task> true_task;

  const int* const interrupt = interrupt_flag;  // That of the thread which launches.
  Reports reports;
  Scheduler scheduler;
  std::map<ChannelKey, Channel> channels;

  /// The cross-core flags that have reached a core and that it has not waited for, by core and id.
  std::map<std::pair<int64_t, int64_t>, std::deque<Knowledge>> counters;

  std::map<int64_t, std::unique_ptr<Object>> objects;  // That several cores share.

  std::map<int64_t, int64_t> tscm_bytes;  // What each vector core has taken of its cube core's L1.

  /// Whether a core has stopped at an error, which the others may then wait for in vain.
  std::atomic<bool> lost_a_core = false;
  std::atomic<bool> out_of_memory = false;

  /// Accesses that repeated an earlier one since any core last did something new in global memory.
  std::atomic<int64_t> idle_accesses = 0;

  // For the Ascend 950's threads: their turns since any did something new, and whether any has run.
  std::atomic<int64_t> idle_turns = 0;
  std::atomic<bool> has_unseen_writes = false;
  std::unique_ptr<Object> thread_history;  // See ThreadRaces.

  std::atomic<bool> warned_of_other_chip = false;

 private:
  const std::vector<Region>& regions_;
};

}  // namespace foothill::aicore
