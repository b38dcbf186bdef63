// Loads and stores of the Ascend 950's registers. Each is an instruction of the vector pipe.
#include <cstring>
#include <utility>

#include "aicore/instructions/raw_pointers.h"
#include "model/registers.h"

namespace foothill::model {
namespace {

using namespace aicore;
using Way = Distribution::Kind;

int64_t AddressInUb(Instruction& instruction, const void* pointer, int alignment) {
  instruction.origin.pipe_confirmed = false;
  const std::optional<int64_t> address = UbAddress(instruction.core, pointer);
  if (!address) {
    instruction.Refuse("out-of-bounds", "the pointer does not lead into the Unified Buffer",
                       "take it from a LocalTensor's GetPhyAddr, and check its offset");
  }
  if (*address % alignment != 0) {
    instruction.Warn(
        "unaligned",
        fmt::format("the pointer is believed to need a multiple of {} bytes, but is {} "
                    "past one",
                    alignment, *address % alignment),
        "pad rows to whole blocks, or store with DataCopyUnAlign");
  }
  return *address;
}

void IssueMove(Instruction& instruction) {
  const int64_t computations = std::exchange(instruction.core.registers.computations, 0);
  instruction.Issue({kRepeatCycles * static_cast<double>(1 + computations)});
}

/// A load has no mask, and often goes past the data, so only its first byte counts as read.
void Fetch(Instruction& instruction, const void* source, int alignment, std::span<std::byte> to) {
  Core& core = instruction.core;
  const Range first = Range::Sized(AddressInUb(instruction, source, alignment), 1);
  const uint32_t buffer =
      CheckRawBytes(instruction, first, "compare the loop's count with the size in InitBuffer");
  core.registers.stored.ForEach(first, [&](Range /*part*/, const Origin& store) {
    core.Add({Severity::kWarning,
              "pipe-race",
              "a register loads bytes that its __VEC_SCOPE__ may still be storing",
              buffer != 0 ? core.local.Describe(first, buffer) : "",
              {{"write", store}, {"read", instruction.origin}},
              "stores and loads in one scope are not known to keep their order",
              "put LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>() between the two"});
  });
  TouchRawBytes(instruction, buffer, first, false);
  IssueMove(instruction);
  const int64_t present =
      std::min(std::ssize(to), core.local.most_taken(MemoryKind::kUb) - first.begin);
  std::memset(to.data(), kGarbage, to.size());
  std::memcpy(to.data(), source, present);
}

/// Stores the `runs` of `data`, which are in order.
void Deposit(Instruction& instruction, void* target, int alignment, const std::byte* data,
             std::span<const Range> runs) {
  if (runs.empty()) return;
  Core& core = instruction.core;
  const int64_t address = AddressInUb(instruction, target, alignment);
  const uint32_t buffer =
      CheckRawBytes(instruction, Range{0, runs.back().end} + address,
                    "store the last register with a mask from UpdateMask, or enlarge the buffer");
  for (const Range run : runs) TouchRawBytes(instruction, buffer, run + address, true);
  IssueMove(instruction);
  for (const Range run : runs) {
    instruction.Derive(Flow{.result = (run + address).Bits(), .unseen = Flow::Unseen::kWritten});
    if (core.registers.open_scopes > 0)
      core.registers.stored.Assign(run + address, instruction.origin);
    std::memcpy(core.local.data() + address + run.begin, data + run.begin, run.size());
  }
}

/// Which of memory's elements a lane gets, or a negative number for 0.
int ElementFor(Distribution how, int lane) {
  switch (how.kind) {
    case Way::kOne:
      return 0;
    case Way::kSplit:
      return 2 * lane;
    case Way::kBlocks:
      return lane * how.size / kBlockBytes;
    default:
      return lane % how.ratio == 0 ? lane / how.ratio : -1;
  }
}

}  // namespace

LaneMask LeadingLanes(int size, int64_t count) {
  const uint64_t first_bytes = ~uint64_t{0} / ((uint64_t{1} << std::min(size, 32)) - 1);
  LaneMask mask;
  int64_t left = count * size;
  for (uint64_t& word : mask.words) {
    if (left > 0) word = first_bytes & ~uint64_t{0} >> (64 - std::min<int64_t>(left, 64));
    left -= 64;
  }
  return mask;
}

void LoadRegister(Register& dst, Register* odd, const void* source, Distribution how, Site site) {
  Execute("DataCopy", site, kVector, [&](Instruction& instruction) {
    if (how.kind == Way::kPlain) return Fetch(instruction, source, kBlockBytes, dst.bytes);
    const int alignment = how.kind == Way::kOne      ? how.size
                          : how.kind == Way::kBlocks ? kRegisterBytes / kBlockBytes * how.size
                                                     : kBlockBytes;
    std::byte memory[2 * kRegisterBytes];
    Fetch(instruction, source, alignment, memory);
    std::ranges::fill(dst.bytes, std::byte{0});
    for (int at = 0; at < kRegisterBytes; at += how.size) {
      const int from = ElementFor(how, at / how.size) * how.size;
      if (from >= 0) std::memcpy(dst.bytes + at, memory + from, how.size);
      if (odd != nullptr) std::memcpy(odd->bytes + at, memory + from + how.size, how.size);
    }
  });
}

void StoreRegister(void* target, const Register& src, Distribution how, const LaneMask& mask,
                   Site site) {
  Execute("DataCopy", site, kVector, [&](Instruction& instruction) {
    const bool is_one = how.kind == Way::kOne;
    Register packed = src;
    InlineVector<Range, kRegisterBytes / 2> runs;
    for (int at = 0; at < (is_one ? 1 : kRegisterBytes); at += how.size * how.ratio) {
      if (!is_one && !mask.Has(at)) continue;
      const Range element = Range::Sized(at / how.ratio, how.size);
      if (how.ratio > 1) std::memcpy(packed.bytes + element.begin, src.bytes + at, how.size);
      if (runs.empty() || runs.back().end != element.begin) runs.push_back(element);
      runs.back().end = element.end;
    }
    Deposit(instruction, target, is_one ? how.size : kBlockBytes, packed.bytes,
            {runs.begin(), runs.end()});
  });
}

void LoadMask(LaneMask& dst, const void* source, Site site) {
  Execute("DataCopy", site, kVector, [&](Instruction& instruction) {
    Fetch(instruction, source, kBlockBytes, std::as_writable_bytes(std::span(dst.words)));
  });
}

void StoreMask(void* target, const LaneMask& src, Site site) {
  Execute("DataCopy", site, kVector, [&](Instruction& instruction) {
    const Range all = {0, sizeof src.words};
    Deposit(instruction, target, kBlockBytes, reinterpret_cast<const std::byte*>(src.words),
            {&all, 1});
  });
}

void AppendRegister(void* target, const Register& src, int64_t bytes, Appended& appended,
                    Site site) {
  Execute("DataCopyUnAlign", site, kVector, [&](Instruction& instruction) {
    const Range run = {0, bytes < 0 ? instruction.core.registers.last_packed_bytes : bytes};
    instruction.Require("the number of bytes", run.end, 0, kRegisterBytes);
    if (run.empty()) return;
    std::byte* first = static_cast<std::byte*>(target) + (bytes < 0 ? appended.bytes : 0);
    Deposit(instruction, first, 1, src.bytes, {&run, 1});
    const int64_t end = *UbAddress(instruction.core, first) + run.end;
    appended = {appended.bytes + run.end, end % kBlockBytes != 0, site};
  });
}

void ReportUnposted(Site site) {
  Execute("DataCopyUnAlign", site, kVector, [](Instruction& instruction) {
    instruction.Warn("uninitialized",
                     "the last bytes of a DataCopyUnAlign may never leave their UnalignReg",
                     "call DataCopyUnAlignPost after the last one");
  });
}

int64_t PackedBytes(bool clears, Site site) {
  int64_t bytes = 0;
  Execute(clears ? "ClearSpr" : "GetSpr", site, kVector, [&](Instruction& instruction) {
    if (clears) instruction.core.registers.packed_bytes = 0;
    bytes = instruction.core.registers.packed_bytes;
  });
  return bytes;
}

}  // namespace foothill::model
