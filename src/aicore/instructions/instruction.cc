#include "aicore/instructions/instruction.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "aicore/instructions/architecture.h"
#include "aicore/instructions/ownership.h"
#include "aicore/instructions/polling.h"
#include "aicore/machine/constants.h"
#include "core/text.h"
#include "hostcheck/call_site.h"

namespace foothill::aicore {
namespace {

/// A kernel that goes on from garbage may never end.
constexpr int64_t kMaxRefusals = 1000;
constexpr int64_t kMaxErrors = 100'000;

bool TryExecute(Core& core, const char* name, Site site, Pipe pipe,
                void (*run)(const void*, Instruction&), const void* body) noexcept {
  try {
    if (core.touched.reference) SettleReference(core);
    Instruction instruction(core, {name, site, pipe});
    if (site.architecture != 0 && site.architecture != core.grid.chip.architecture) {
      ReportOtherChip(instruction);
    }
    if (!HasPipe(core.kind(), pipe)) instruction.Skip();
    run(body, instruction);
  } catch (const Instruction::Skipped&) {
    return true;
  } catch (const Instruction::Refused&) {
    ++core.tally.refusals;
  } catch (...) {
    core.grid.out_of_memory = core.stopped = true;
  }
  return !core.stopped && core.tally.refusals < kMaxRefusals && core.tally.errors < kMaxErrors;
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

std::string Quoted(const char* operand) {
  return std::strchr(operand, ' ') != nullptr ? operand : fmt::format("`{}`", operand);
}

void SettleReference(Core& core) {
  if (!core.touched.reference) return;
  auto [origin, access, before] = *std::exchange(core.touched.reference, std::nullopt);
  if (std::memcmp(access.memory, before.data(), access.bytes.size()) == 0) return;
  access.data = std::exchange(access.memory, before.data());
  for (Observer* observer : core.observers)
    observer->OnIssue(core, {origin, {}, {&access, 1}, nullptr});
  core.tally.bytes_written += access.bytes.size();
}

void ExecuteErased(const char* name, Site site, Pipe pipe, void (*run)(const void*, Instruction&),
                   const void* body) {
  Core* core = Core::Current();
  if (core == nullptr) return ReportNoLaunch({name, site, pipe});
  core->LeaveOwnCode();
  // Not an exception: the kernel may be inside a destructor, or be built without them.
  if (!TryExecute(*core, name, site, pipe, run, body) || !core->EnterOwnCode())
    std::longjmp(core->exit, 1);
}

Buffer& Instruction::LiveBuffer(const char* operand, const Local& tensor) {
  Buffer* buffer = core.local.Find(tensor.buffer);
  if (buffer == nullptr) {
    Refuse("uninitialized", fmt::format("{} has no buffer", Quoted(operand)),
           "call InitBuffer first, and take the tensor from AllocTensor, DeQue or Get");
  }
  if (buffer->live && buffer->generation == tensor.generation) {
    NoteUse(*this, operand, tensor.buffer);
    return *buffer;
  }
  if (buffer->queue == 0) Refuse(TakenBack(*this, operand, buffer->freed_at, Severity::kError));
  Report report =
      Finding(Severity::kError, "use-after-free",
              fmt::format("{} has already been given back by FreeTensor", Quoted(operand)),
              "call FreeTensor once, after the tensor's last use");
  report.parties.insert(report.parties.begin(), {"free", {"FreeTensor", buffer->freed_at}});
  if (buffer->live) report.note = "the buffer was allocated again at " + ToString(buffer->site);
  Refuse(std::move(report));
}

void Instruction::Skip() {
  const Roster& roster = core.grid.roster;
  if (roster.is_mixed()) throw Skipped();
  const char* lacking = roster.has_cubes() ? "vector" : "cube";
  std::string title =
      fmt::format("this {} needs a {} core, and the launch has none", origin.name, lacking);
  if (core.task_source == model::TaskSource::kNone) {
    Stop(Finding(Severity::kError, "wrong-core", std::move(title),
                 "declare the task type with KERNEL_TASK_TYPE_DEFAULT, or build with foothill-cc, "
                 "which infers it"));
  }
  Warn("wrong-core", std::move(title),
       "it is believed to do nothing; declare a mixed task type, such as KERNEL_TYPE_MIX_AIC_1_2");
  throw Skipped();
}

void Instruction::SkipUnlessOwn(Home home) {
  const bool is_shared = home.is_for_clients && core.grid.roster.has_cubes();
  if (core.block.is_cube == (home.memory == MemoryKind::kUb) && !is_shared) Skip();
}

MemoryKind Instruction::RequireMemory(const char* operand, const Local& tensor,
                                      std::initializer_list<MemoryKind> allowed) {
  const Home home = LiveBuffer(operand, tensor).home;
  if (std::ranges::count(allowed, home.memory) > 0) {
    SkipUnlessOwn(home);
    return home.memory;
  }
  std::vector<std::string> names;
  for (const MemoryKind one : allowed) names.emplace_back(NameOf(one));
  Refuse("wrong-memory",
         fmt::format("{} of {} must be in {}, but is in {}", Quoted(operand), origin.name,
                     ListInWords(names, "or"), NameOf(home.memory)),
         "check the TPosition of its queue or buffer");
}

std::byte* Instruction::Open(const char* operand, const Local& tensor, Range bytes, int alignment) {
  if (bytes.empty()) return core.local.data();
  const Buffer& buffer = LiveBuffer(operand, tensor);
  if (const MemoryKind memory = buffer.home.memory;
      memory != MemoryKind::kUb || core.block.is_cube) {
    if (!Reaches(origin.pipe, memory)) {
      Refuse("wrong-memory",
             fmt::format("{} is in {}, which {} cannot reach", Quoted(operand), NameOf(memory),
                         origin.name),
             "check the TPosition of its queue or buffer");
    }
    SkipUnlessOwn(buffer.home);
  }
  const Range used = bytes + tensor.address;
  const bool aligned = (tensor.address & (alignment - 1)) == 0;
  if (aligned && buffer.bytes.Contains(used)) {
    if (bytes.end >= tensor.bytes + kBlockBytes) {
      Warn("out-of-bounds",
           fmt::format("{} goes {} bytes past its own size, into the rest of its buffer",
                       Quoted(operand), bytes.end - tensor.bytes),
           "a device does not check that size; correct it, or the count");
    }
    return core.local.data() + tensor.address;
  }

  Report report =
      aligned
          ? Finding(Severity::kError, "out-of-bounds",
                    fmt::format("{} leaves its buffer, which has {} bytes", Quoted(operand),
                                buffer.bytes.size()),
                    hint != nullptr
                        ? hint
                        : "compare the count with the size in InitBuffer, which is in bytes")
          : Finding(Severity::kError, "unaligned",
                    fmt::format("{} must start at a multiple of {} bytes, but is {} past one",
                                Quoted(operand), alignment, tensor.address & (alignment - 1)),
                    alignment == kBlockBytes
                        ? "pad rows to whole blocks, or reach the elements with a mask or Gather"
                        : "check the offset that the tensor had before ReinterpretCast");
  report.place = core.local.Describe(used, tensor.buffer);
  if (buffer.is_cut_short && aligned) {
    report.note = fmt::format("the buffer ends where {} does, which has {} bytes",
                              NameOf(buffer.home.memory), core.grid.chip.bytes(buffer.home.memory));
    report.help = "choose a smaller tile";
  }
  Refuse(std::move(report));
}

void Instruction::Touch(const Local& tensor, Range bytes, bool writes) {
  if (bytes.empty()) return;
  core.touched.local.push_back({bytes + tensor.address, tensor.buffer, writes, tensor.type});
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
  // An operator's regions may overlap, so only the same start is sure to have the same one.
  const bool has_regions = !core.grid.regions().empty();
  for (const auto& [known, region] : core.touched.recent_regions) {
    if (region.Contains({start, start + 1}) && (start == known || !has_regions)) return region;
  }
  std::optional<Range> region = core.grid.RegionAt(start);
  if (!region) region = core.grid.RegionAt(start + tensor.offset);
  if (!region) {
    region = ConstantAt(start);
    core.touched.has_constants |= region.has_value();
  }
  if (region && start == static_cast<int64_t>(tensor.origin)) {
    std::shift_right(core.touched.recent_regions.begin(), core.touched.recent_regions.end(), 1);
    return (core.touched.recent_regions[0] = {start, *region}).second;
  }
  if (tensor.origin == 0) {
    Refuse("out-of-bounds", fmt::format("{} has a null address", Quoted(operand)),
           "call SetGlobalBuffer first, with memory that the launch passes");
  }
  // The address is left out, since it differs from run to run.
  Refuse("out-of-bounds", fmt::format("{} has an address outside global memory", Quoted(operand)),
         "check the offset that SetGlobalBuffer gets, and that it has 64 bits; the memory must "
         "come from aclrtMalloc or GmAlloc, and not be freed");
}

Instruction::Place Instruction::Open(const char* operand, const Global& tensor, Range bytes,
                                     bool rounded_read) {
  const Range region = RegionOf(operand, tensor);
  const int64_t first = static_cast<int64_t>(tensor.origin) + tensor.offset;
  const Range used = bytes + first;
  const int64_t slack = rounded_read ? kBlockBytes - 1 : 0;
  const bool in_padding = used.end > region.end + slack && origin.pipe != kScalar &&
                          used.end <= region.end + core.grid.PaddingOf(region);
  const auto describe = [&](Severity severity, std::string title, std::string help) {
    Report report = Finding(severity, "out-of-bounds", std::move(title), std::move(help));
    report.place = core.grid.Describe(used, region);
    return report;
  };
  if (used.begin < region.begin || used.begin >= region.end ||
      (used.end > region.end + slack && !in_padding)) {
    const bool wrapped = std::abs(used.begin - region.begin) > INT32_MAX / 2 + region.size();
    Refuse(describe(Severity::kError, fmt::format("{} leaves its global memory", Quoted(operand)),
                    wrapped           ? "compute offsets in 64 bits"
                    : hint != nullptr ? hint
                                      : "move the last tile at its own length, with DataCopyPad"));
  }
  const int64_t declared =
      tensor.declared < 0 ? region.end - first : tensor.declared - tensor.offset;
  if (in_padding) {
    core.Add(describe(Severity::kWarning,
                      fmt::format("{} goes {} bytes past the size that aclrtMalloc was given",
                                  Quoted(operand), used.end - region.end),
                      "this works only while the tensor ends its allocation, which is padded to a "
                      "block; DataCopyPad moves exact lengths"));
  } else if (used.end > region.end) {
    core.Add(describe(Severity::kWarning,
                      fmt::format("a copy of whole blocks reads {} bytes past the end of `{}`",
                                  used.end - region.end, operand),
                      "this is harmless unless they are used; DataCopyPad reads exactly"));
  } else if (bytes.end > declared + kBlockBytes - 1) {
    core.Add(describe(Severity::kWarning,
                      fmt::format("{} goes {} bytes past the size that SetGlobalBuffer was given",
                                  Quoted(operand), bytes.end - declared),
                      "a device does not check that size; correct it, or the count"));
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a kernel's offsets may lead anywhere.
  return {reinterpret_cast<std::byte*>(first), region, region.end - first,
          bytes.end <= declared + slack ? declared : bytes.end};
}

void Instruction::Touch(const Place& place, Range bytes, const std::byte* data, Atomic atomic) {
  if (data == nullptr) bytes.end = std::min({bytes.end, place.readable, place.meant});
  if (bytes.empty()) return;
  if (core.touched.has_constants && data != nullptr && ConstantAt(place.region.begin)) {
    Refuse("unsupported", "the model does not let a kernel store into a static `__gm__` array",
           "use the workspace");
  }
  core.touched.global.push_back({bytes + reinterpret_cast<intptr_t>(place.data), place.region,
                                 place.data + bytes.begin, data, atomic});
}

int64_t Instruction::RoomToWork(const Local* scratch, int64_t needed) {
  if (scratch != nullptr && needed > 0) LiveBuffer("scratch", *scratch);
  const int64_t bytes =
      std::max<int64_t>(scratch != nullptr ? scratch->bytes : core.local.spare(), 0);
  if (bytes < needed) {
    Warn("ub-overflow",
         fmt::format("{} is believed to need {} bytes to work in, but {} {}", origin.name, needed,
                     scratch != nullptr ? "its scratch buffer has" : "InitBuffer has left", bytes),
         "ask the routine's Get...MaxMinTmpSize in the tiling, and pass that much");
  }
  return bytes;
}

void Instruction::Require(const char* parameter, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return;
  const bool unbounded = value < least && most >= INT64_MAX / 2;
  Refuse("out-of-range", fmt::format("{} must be {}, but is {}", Quoted(parameter),
                                     unbounded ? fmt::format("at least {}", least)
                                               : fmt::format("from {} to {}", least, most),
                                     value));
}

void Instruction::RequireField(const char* parameter, int64_t value, int bits) {
  const int64_t most = (int64_t{1} << bits) - 1;
  if (value >= 0 && value <= most) return;
  Refuse("out-of-range",
         fmt::format("{} must be from 0 to {}, but is {}, which a device wraps to {}",
                     Quoted(parameter), most, value, value & most),
         "split the work over several calls, or use a form with a wider field");
}

void Instruction::Issue(Cost cost) {
  WatchForEndlessLoop(*this);
  const aicore::Issue issue = {origin, core.touched.local, core.touched.global, hint};
  for (Observer* observer : core.observers) observer->OnIssue(core, issue);
  const Interval cycles = core.pipes.Run(origin.pipe, cost);
  for (Observer* observer : core.observers) observer->OnTimed(core, issue, cycles);
  if (++core.tally.instructions <= core.tally.span_limit)
    core.tally.spans.push_back({origin, cycles});
  for (const GlobalAccess& access : core.touched.global) {
    (access.writes() ? core.tally.bytes_written : core.tally.bytes_read) += access.bytes.size();
  }
  core.touched.local.clear();
  core.touched.global.clear();
}

void Instruction::Derive(const Flow& flow) {
  if (flow.result.empty()) return;
  for (Observer* observer : core.observers) observer->OnFlow(origin, flow);
}

void Instruction::Derive(const Shuffle& shuffle) {
  if (shuffle.result.empty()) return;
  for (Observer* observer : core.observers) observer->OnShuffle(origin, shuffle);
}

void Instruction::Derive(const Spread& spread) {
  for (Observer* observer : core.observers) observer->OnSpread(origin, spread);
}

void Instruction::Spoil(const Local& tensor, Range bytes, const char* what) {
  if (bytes.empty()) return;
  std::memset(core.local.data() + tensor.address + bytes.begin, kGarbage, bytes.size());
  for (Observer* observer : core.observers) observer->OnSpoil(origin, BitsOf(tensor, bytes), what);
}

Report Instruction::Finding(Severity severity, const char* name, std::string title,
                            std::string help) const {
  if (caller != nullptr) title += ", in " + CallSite("the access", caller).ToString();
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
