#include "aicore/instructions/instruction.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace foothill::aicore {
namespace {

/// A kernel that goes on from garbage may never end.
constexpr int64_t kMaxRefusals = 1000;
constexpr int64_t kMaxErrors = 100'000;

/// A loop that only reads the same few places again and again is waiting for another core.
constexpr size_t kPolledPlaces = 64;
constexpr int64_t kReadsPerTurn = 4096;
constexpr int64_t kMaxIdleReads = 1 << 22;

bool TryExecute(Core& core, const Origin& origin, void (*run)(const void*, Instruction&),
                const void* body) noexcept {
  try {
    Instruction instruction(core, origin);
    run(body, instruction);
  } catch (const Instruction::Refused&) {
    ++core.refusals;
  } catch (...) {
    core.grid.out_of_memory = core.stopped = true;
  }
  return !core.stopped && core.refusals < kMaxRefusals && core.errors < kMaxErrors;
}

void ReportNoLaunch(const Origin& origin) {
  static thread_local Origin last;
  if (std::exchange(last, origin) == origin) return;
  Print({.severity = Severity::kError,
         .name = "no-launch",
         .title = "an instruction runs outside a kernel launch, and does nothing",
         .parties = {{"call", origin}},
         .help = "start the kernel with <<<>>>, ACLRT_LAUNCH_KERNEL or ICPU_RUN_KF"});
}

}  // namespace

void ExecuteErased(const Origin& origin, void (*run)(const void*, Instruction&), const void* body) {
  Core* core = Core::Current();
  if (core == nullptr) return ReportNoLaunch(origin);
  // Not an exception: the kernel may be inside a destructor, or be built without them.
  if (!TryExecute(*core, origin, run, body)) std::longjmp(core->exit, 1);
}

Instruction::Instruction(Core& on, const Origin& from) : core(on), origin(from) {
  core.local_accesses.clear();
  core.global_accesses.clear();
}

Buffer& Instruction::LiveBuffer(const char* operand, const Local& tensor) {
  Buffer* buffer = core.ub.Find(tensor.buffer);
  if (buffer == nullptr) {
    Refuse("uninitialized", fmt::format("`{}` has no buffer", operand),
           "call InitBuffer first, and take the tensor from AllocTensor, DeQue or Get");
  }
  if (buffer->live && buffer->generation == tensor.generation) return *buffer;
  Report report = Finding(Severity::kError, "use-after-free",
                          fmt::format("`{}` has been given back by FreeTensor", operand),
                          "call FreeTensor once, after the tensor's last use");
  report.parties.insert(report.parties.begin(), {"free", {"FreeTensor", buffer->freed_at}});
  if (buffer->live) report.note = "the buffer was allocated again at " + ToString(buffer->site);
  Refuse(std::move(report));
}

std::byte* Instruction::Open(const char* operand, const Local& tensor, Range bytes, int alignment) {
  if (bytes.empty()) return core.ub.data();
  const Buffer& buffer = LiveBuffer(operand, tensor);
  const Range used = bytes + tensor.address;
  const bool aligned = tensor.address % alignment == 0;
  if (aligned && buffer.bytes.Contains(used)) return core.ub.data() + tensor.address;

  Report report =
      aligned ? Finding(Severity::kError, "out-of-bounds",
                        fmt::format("`{}` leaves its buffer, which has {} bytes", operand,
                                    buffer.bytes.size()),
                        hint != nullptr
                            ? hint
                            : "compare the count with the size in InitBuffer, which is in bytes")
              : Finding(Severity::kError, "unaligned",
                        fmt::format("`{}` must start at a multiple of {} bytes, but is {} past one",
                                    operand, alignment, tensor.address & (alignment - 1)),
                        "pad rows to whole blocks, or reach the elements with a mask or Gather");
  report.place = core.ub.Describe(used, tensor.buffer);
  Refuse(std::move(report));
}

void Instruction::Touch(const Local& tensor, Range bytes, bool writes) {
  if (!bytes.empty())
    core.local_accesses.push_back({bytes + tensor.address, tensor.buffer, writes});
}

std::byte* Instruction::Read(const char* operand, const Local& tensor, Range bytes, int alignment) {
  std::byte* data = Open(operand, tensor, bytes, alignment);
  Touch(tensor, bytes, false);
  return data;
}

std::byte* Instruction::Write(const char* operand, const Local& tensor, Range bytes,
                              int alignment) {
  std::byte* data = Open(operand, tensor, bytes, alignment);
  Touch(tensor, bytes, true);
  return data;
}

Range Instruction::RegionOf(const char* operand, const Global& tensor) {
  const auto start = static_cast<int64_t>(tensor.origin & INT64_MAX >> 1);
  // An operator's regions are few, and may overlap. Allocations need a lock to look up.
  if (core.grid.regions().empty() && core.last_region.Contains({start, start + 1})) {
    return core.last_region;
  }
  std::optional<Range> region = core.grid.RegionAt(start);
  if (!region) region = core.grid.RegionAt(start + tensor.offset);
  if (region && start == static_cast<int64_t>(tensor.origin)) return core.last_region = *region;
  if (tensor.origin == 0) {
    Refuse("out-of-bounds", fmt::format("`{}` has a null address", operand),
           "call SetGlobalBuffer first, with memory that the launch passes");
  }
  Refuse(
      "out-of-bounds",
      fmt::format("`{}` was set to {:#x}, which is not in global memory", operand, tensor.origin),
      "check the offset that SetGlobalBuffer gets, and that it has 64 bits; the memory must "
      "come from aclrtMalloc or GmAlloc, and not be freed");
}

Instruction::Place Instruction::Open(const char* operand, const Global& tensor, Range bytes,
                                     bool rounded_read) {
  const Range region = RegionOf(operand, tensor);
  const int64_t first = static_cast<int64_t>(tensor.origin) + tensor.offset;
  const Range used = bytes + first;
  const int64_t slack = rounded_read ? kBlockBytes - 1 : 0;
  const auto describe = [&](Severity severity, std::string title, std::string help) {
    Report report = Finding(severity, "out-of-bounds", std::move(title), std::move(help));
    report.place = core.grid.Describe(used, region);
    return report;
  };
  if (used.begin < region.begin || used.begin >= region.end || used.end > region.end + slack) {
    const bool wrapped = std::abs(used.begin - region.begin) > INT32_MAX / 2 + region.size();
    Refuse(describe(Severity::kError, fmt::format("`{}` leaves its global memory", operand),
                    wrapped           ? "compute offsets in 64 bits"
                    : hint != nullptr ? hint
                                      : "move the last tile at its own length, with DataCopyPad"));
  }
  const int64_t declared =
      tensor.declared < 0 ? region.end - first : tensor.declared - tensor.offset;
  if (used.end > region.end) {
    core.Add(describe(Severity::kWarning,
                      fmt::format("a copy of whole blocks reads {} bytes past the end of `{}`",
                                  used.end - region.end, operand),
                      "this is harmless unless they are used; DataCopyPad reads exactly"));
  } else if (bytes.end > declared + kBlockBytes - 1) {
    core.Add(describe(Severity::kWarning,
                      fmt::format("`{}` goes {} bytes past the size that SetGlobalBuffer was given",
                                  operand, bytes.end - declared),
                      "a device does not check that size; correct it, or the count"));
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a kernel's offsets may lead anywhere.
  return {reinterpret_cast<std::byte*>(first), region, region.end - first,
          bytes.end <= declared + slack ? declared : bytes.end};
}

void Instruction::Touch(const Place& place, Range bytes, const std::byte* data, Atomic atomic) {
  if (data == nullptr) bytes.end = std::min({bytes.end, place.readable, place.meant});
  if (bytes.empty()) return;
  core.global_accesses.push_back({bytes + reinterpret_cast<intptr_t>(place.data), place.region,
                                  place.data + bytes.begin, data, atomic});
}

void Instruction::Require(const char* parameter, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return;
  Refuse("out-of-range",
         fmt::format("`{}` must be from {} to {}, but is {}", parameter, least, most, value));
}

void Instruction::RequireField(const char* parameter, int64_t value, int bits) {
  const int64_t most = (int64_t{1} << bits) - 1;
  if (value >= 0 && value <= most) return;
  Refuse("out-of-range",
         fmt::format("`{}` must be from 0 to {}, but is {}, which a device wraps to {}", parameter,
                     most, value, value & most),
         "split the work over several calls, or use a form with a wider field");
}

void Instruction::WatchForPolling() {
  const GlobalAccess& access = core.global_accesses.front();
  std::vector<int64_t>& recent = core.recent_reads;
  if (access.writes() || std::ranges::count(recent, access.bytes.begin) == 0) {
    if (access.writes() || recent.size() == kPolledPlaces) recent.clear();
    if (!access.writes()) recent.push_back(access.bytes.begin);
    core.repeated_reads = 0;
    core.grid.idle_reads.store(0, std::memory_order_relaxed);
  } else if (++core.repeated_reads % kReadsPerTurn == 0) {
    if ((core.grid.idle_reads += kReadsPerTurn) > kMaxIdleReads) {
      Stop(Finding(Severity::kError, "deadlock",
                   fmt::format("the cores have read the same global memory {} times, and none has "
                               "written any",
                               kMaxIdleReads),
                   "wait for another core with SyncAll, IBWait or CrossCoreWaitFlag"));
    }
    core.grid.scheduler.WaitUntil([] { return true; });
  }
}

void Instruction::Issue(Cost cost) {
  if (!core.global_accesses.empty()) WatchForPolling();
  const aicore::Issue issue = {origin, core.local_accesses, core.global_accesses, hint};
  for (Observer* observer : core.observers) observer->OnIssue(core, issue);
  const Interval cycles = core.pipes.Run(origin.pipe, cost);
  if (++core.span_count <= core.span_limit) core.spans.push_back({origin, cycles});
  for (const GlobalAccess& access : core.global_accesses) {
    (access.writes() ? core.bytes_written : core.bytes_read) += access.bytes.size();
  }
  core.local_accesses.clear();
  core.global_accesses.clear();
}

void Instruction::Derive(const Flow& flow) {
  if (flow.result.empty()) return;
  for (Observer* observer : core.observers) observer->OnFlow(origin, flow);
}

void Instruction::Derive(const Shuffle& shuffle) {
  if (shuffle.result.empty()) return;
  for (Observer* observer : core.observers) observer->OnShuffle(origin, shuffle);
}

void Instruction::Spoil(const Local& tensor, Range bytes, const char* what) {
  if (bytes.empty()) return;
  std::memset(core.ub.data() + tensor.address + bytes.begin, kGarbage, bytes.size());
  for (Observer* observer : core.observers) observer->OnSpoil(origin, BitsOf(tensor, bytes), what);
}

Report Instruction::Finding(Severity severity, const char* name, std::string title,
                            std::string help) const {
  return {severity, name, std::move(title), {}, {{"call", origin}}, {}, std::move(help)};
}

void Instruction::Warn(const char* name, std::string title, std::string help) {
  core.Add(Finding(Severity::kWarning, name, std::move(title), std::move(help)));
}

void Instruction::Refuse(const char* name, std::string title, std::string help) {
  Refuse(Finding(Severity::kError, name, std::move(title), std::move(help)));
}

void Instruction::Refuse(Report report) {
  core.Add(std::move(report));
  throw Refused();
}

void Instruction::Stop(Report report) {
  core.stopped = true;
  Refuse(std::move(report));
}

}  // namespace foothill::aicore
