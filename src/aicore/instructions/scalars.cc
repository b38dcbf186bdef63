// What the scalar unit does to memory.
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstring>

#include "aicore/instructions/numbers.h"
#include "aicore/instructions/polling.h"
#include "model/entry.h"
#include "model/tensor_list.h"

namespace foothill::model {
namespace {

using namespace aicore;

constexpr int64_t kMaxListBytes = 256 << 10;
constexpr const char* kUseNames[] = {"GetValue", "SetValue", "operator()"};

template <class Tensor>
Range ElementAt(const Tensor& tensor, int64_t index) {
  if (tensor.type == Type::kInt4) return Range::Sized(BytesOf(index >> 1, 8), 1);
  return Range::Sized(BytesOf(index, tensor.bits), CeilDiv(tensor.bits, 8));
}

void Transfer(ScalarUse use, Type type, int64_t index, std::byte* element, void* value,
              int64_t size) {
  auto* own = static_cast<std::byte*>(value);
  if (type == Type::kInt4) {
    if (use == ScalarUse::kGet) *own = Nibble(*element, index);
    if (use == ScalarUse::kSet) *element = WithNibble(*element, index, *own);
    return;
  }
  if (use == ScalarUse::kGet) std::memcpy(own, element, size);
  if (use == ScalarUse::kSet) std::memcpy(element, own, size);
}

bool IsMapped(const void* address) {
  const auto* bytes = static_cast<const std::byte*>(address);
  const std::byte* page = bytes - reinterpret_cast<uintptr_t>(address) % getpagesize();
  return msync(const_cast<std::byte*>(page), 1, MS_ASYNC) == 0 || errno != ENOMEM;
}

/// How many of the `wanted` bytes from `source` on may be read. Programs also pass the host's own
/// memory, of which only the system knows.
int64_t Readable(Instruction& instruction, const char* name, const void* source, int64_t wanted) {
  if (source == nullptr) instruction.Refuse("out-of-bounds", fmt::format("`{}` is null", name));
  const auto address = reinterpret_cast<intptr_t>(source);
  if (const std::optional<Range> region = instruction.core.grid.RegionAt(address)) {
    return std::min(wanted, region->end - address);
  }
  std::vector<std::byte> copy(wanted);
  const iovec to = {copy.data(), copy.size()};
  const iovec from = {const_cast<void*>(source), copy.size()};
  const int64_t read = process_vm_readv(getpid(), &to, 1, &from, 1, 0);
  if (read >= 0) return read;
  // Sandboxes and emulators may lack that call.
  if (errno != EFAULT && IsMapped(source)) return wanted;
  instruction.Refuse("out-of-bounds", fmt::format("`{}` points to no memory", name));
}

}  // namespace

Block& ThisBlock() {
  static thread_local Block outside;
  return Core::Current() != nullptr ? Core::Current()->block : outside;
}

bool TestTilingKey(uint64_t key, Site site) {
  const bool matches = ThisBlock().tiling_key == key;
  if (Core* core = Core::Current()) {
    core->key_tests.Add(key, {"TILING_KEY_IS", site});
    core->key_tests.matched |= matches;
  }
  return matches;
}

void DeclareTask(KernelMetaType type, TaskSource source, Site site) {
  if (Core::Current() == nullptr || source <= Core::Current()->task_source) return;
  Execute("KERNEL_TASK_TYPE", site, kScalar, [&](Instruction& instruction) {
    Core& core = instruction.core;
    Grid& grid = core.grid;
    core.task_source = source;
    if (Roster(grid.roster.blocks(), type) == grid.roster) return;
    core.stopped = true;
    if (core.index() != 0 || core.tally.bytes_written > 0) {
      instruction.Refuse("unsupported",
                         "the task type becomes known after the kernel has started its work",
                         "put KERNEL_TASK_TYPE_DEFAULT first in the kernel");
    }
    grid.true_task = {type, source};
    grid.scheduler.GiveUp();
  });
}

void* AccessElement(const Local& tensor, int64_t index, ScalarUse use, void* value, Site site) {
  std::byte* element = nullptr;
  Execute(kUseNames[static_cast<int>(use)], site, kScalar, [&](Instruction& instruction) {
    const Range bytes = ElementAt(tensor, index);
    const int alignment =
        std::has_single_bit<uint64_t>(bytes.size()) ? std::min<int>(bytes.size(), 8) : 1;
    instruction.hint = "compare the index with the size in InitBuffer, which is in bytes";
    if (tensor.address >= kMaxUbBytes)
      instruction.RequireMemory("the tensor", tensor, {MemoryKind::kUb});
    std::byte* data = instruction.Open("the element", tensor, bytes, alignment) + bytes.begin;
    instruction.hint = nullptr;
    // A reference counts as whatever raises no false alarm. Auto-sync makes a write the safe guess.
    if (use != ScalarUse::kGet) instruction.Derive(Flow{BitsOf(tensor, bytes)});
    instruction.Touch(tensor, bytes,
                      use == ScalarUse::kSet || (use == ScalarUse::kReference && site.auto_sync));
    instruction.Issue({kScalarUbCycles});
    Transfer(use, tensor.type, index, data, value, bytes.size());
    element = data;
  });
  return element;
}

void* AccessElement(const Global& tensor, int64_t index, ScalarUse use, void* value, Site site) {
  std::byte* element = nullptr;
  Execute(kUseNames[static_cast<int>(use)], site, kScalar, [&](Instruction& instruction) {
    const Range bytes = ElementAt(tensor, index);
    instruction.hint = "compare the index with the tensor's length";
    const auto place = instruction.Open("the element", tensor, bytes, false);
    std::byte* data = place.data + bytes.begin;
    const auto* stored = use == ScalarUse::kSet ? static_cast<std::byte*>(value) : nullptr;
    std::byte pair{};
    if (stored != nullptr && tensor.type == Type::kInt4) {
      pair = WithNibble(*data, index, *stored);
      stored = &pair;
    }
    instruction.Touch(place, bytes, stored);
    const std::vector<GlobalAccess>& accesses = instruction.core.touched.global;
    std::optional<Reference> reference;
    if (use == ScalarUse::kReference && !accesses.empty() && bytes.size() <= 8) {
      reference = {instruction.origin, accesses[0], {}};
    }
    instruction.Issue({kScalarGmCycles});
    if (reference) std::memcpy(reference->before.data(), data, bytes.size());
    instruction.core.touched.reference = reference;
    Transfer(use, tensor.type, index, data, value, bytes.size());
    element = data;
  });
  return element;
}

void* RawPointer(const Local& tensor, Site site) {
  void* pointer = nullptr;
  Execute("GetPhyAddr", site, kScalar, [&](Instruction& instruction) {
    instruction.core.stopped = true;  // If this is refused: the kernel would use the pointer.
    const Range buffer = instruction.LiveBuffer("the tensor", tensor).bytes;
    if (!buffer.Contains({tensor.address, tensor.address})) {
      instruction.hint = "compare the offset with the size in InitBuffer, which is in bytes";
      instruction.Open("the pointer", tensor, {0, 1}, 1);
    }
    instruction.core.stopped = false;
    instruction.Derive(Flow{.result = (Range::Sized(tensor.address, tensor.bytes) & buffer).Bits(),
                            .unseen = Flow::Unseen::kMayBeWritten});
    pointer = instruction.core.local.data() + tensor.address;
  });
  return pointer;
}

void FlushScalarCache(const Global& tensor, bool all, Site site) {
  Execute("DataCacheCleanAndInvalid", site, kScalar, [&](Instruction& instruction) {
    const auto address = static_cast<int64_t>((tensor.origin + tensor.offset) & INT64_MAX >> 1);
    NotePoll(instruction, address);  // The loop around it may read through a raw pointer.
    instruction.Issue({kScalarGmCycles});
    for (Observer* observer : instruction.core.observers) {
      observer->OnFlush(instruction.core, all ? kEverything : Range::Sized(address, 1));
    }
  });
}

void LoadTiling(void* tiling, size_t bytes, const void* source, Site site) {
  Execute("GET_TILING_DATA", site, kScalar, [&](Instruction& instruction) {
    const auto present =
        static_cast<size_t>(Readable(instruction, "tiling", source, static_cast<int64_t>(bytes)));
    if (present < bytes) {
      instruction.Warn(
          "out-of-bounds",
          fmt::format("the tiling struct has {} bytes, but the host gave {}", bytes, present),
          "declare it alike on both sides, and give SetDataSize its whole size");
    }
    instruction.Issue({kScalarGmCycles});
    std::memcpy(tiling, source, present);
  });
}

ListItem FindListItem(const void* list, int64_t index, Site site) {
  ListItem item;
  Execute("ListTensorDesc", site, kScalar, [&](Instruction& instruction) {
    const int64_t words = Readable(instruction, "data", list, kMaxListBytes) / 8;
    const auto word = [&](int64_t at) {
      if (at >= words)
        instruction.Refuse("out-of-bounds", "the tensor list leaves its global memory");
      uint64_t value = 0;
      std::memcpy(&value, static_cast<const std::byte*>(list) + at * 8, sizeof value);
      return value;
    };
    const auto pointers = static_cast<int64_t>(word(0) / 8);
    ListItem found;
    for (int64_t at = 1; at < pointers; ++found.count) {
      const auto rank = static_cast<uint32_t>(word(at));
      if (found.count == index) {
        found.rank = rank;
        found.shape = static_cast<const uint64_t*>(list) + at + 1;
      }
      at += 1 + int64_t{rank};
      instruction.Require("the end of a tensor's sizes", at, 0, pointers);
    }
    if (index != kNoListItem) {
      instruction.Require("index", index, 0, int64_t{found.count} - 1);
      const uint64_t address = word(pointers + index);
      std::memcpy(&found.data, &address, sizeof found.data);
    }
    instruction.Issue({kScalarGmCycles});
    item = found;
  });
  return item;
}

}  // namespace foothill::model
