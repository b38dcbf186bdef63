#include "model/queues.h"

#include <algorithm>
#include <utility>

#include "aicore/instructions/instruction.h"

namespace foothill::model {
namespace {

using namespace aicore;
using AscendC::TPosition;

static_assert(std::size(Arena().taken) == kMemoryNames.size());

constexpr int64_t kBuffersPerPosition = kEventIds;
constexpr int64_t kMaxQueueBuffers = 255;
constexpr int64_t kMaxQueries = 1 << 20;

struct Ends {
  Pipe producer;
  Pipe consumer;
};

Home HomeOf(TPosition position) {
  switch (position) {
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
      return {MemoryKind::kL1};
    case TPosition::TSCM:
      return {MemoryKind::kL1, true};
    case TPosition::A2:
      return {MemoryKind::kL0A};
    case TPosition::B2:
      return {MemoryKind::kL0B};
    case TPosition::CO1:
      return {MemoryKind::kL0C};
    case TPosition::C2:
      return {MemoryKind::kBias};
    case TPosition::C2PIPE2GM:
      return {MemoryKind::kScales};
    default:
      return {};
  }
}

TPosition PositionOf(Route route) { return route.to == TPosition::GM ? route.from : route.to; }

std::optional<Ends> EndsOf(const Core& core, Route route) {
  const Home home = HomeOf(PositionOf(route));
  if (home.is_for_clients) {
    const bool is_from_ub = route.from != TPosition::GM && route.from != TPosition::TSCM;
    return Ends{is_from_ub ? kStore : kLoad, core.block.is_cube ? kFeed : kCube};
  }
  if (home.memory == MemoryKind::kL1)
    return Ends{route.from == TPosition::CO1 ? kFix : kLoad, kFeed};
  if (home.memory == MemoryKind::kL0C) return Ends{kCube, kFix};
  if (home.memory == MemoryKind::kScales) return Ends{kFix, kFix};
  if (home.memory != MemoryKind::kUb)
    return Ends{route.from == TPosition::GM ? kLoad : kFeed, kCube};
  if (route.from == TPosition::GM) return Ends{kLoad, kVector};
  if (route.to == TPosition::GM) return Ends{kVector, kStore};
  if (route.from == TPosition::VECCALC || route.to == TPosition::VECCALC) return {};
  return Ends{kLoad, kStore};
}

/// Equal buffers, one after another.
struct Shares {
  Range operator[](int64_t index) const {
    const Range whole = first + index * first.size();
    return {std::min(whole.begin, end), std::min(whole.end, end)};
  }

  Range first;
  int64_t end;  // Of the memory.
};

/// Takes `count` times `bytes`, in whole blocks. Working kernels declare more than a cube core's
/// memories have and use less, so those are only cut short.
Shares Take(Instruction& instruction, Arena& arena, MemoryKind memory, int64_t count,
            int64_t bytes) {
  const auto stop = [&](const char* name, std::string title, std::string help) {
    instruction.Stop(
        instruction.Finding(Severity::kError, name, std::move(title), std::move(help)));
  };
  if (bytes < 0)
    stop("out-of-range", fmt::format("the size must not be negative, but is {} bytes", bytes), {});
  if (instruction.core.local.full()) {
    stop("ub-overflow",
         fmt::format("a block may make {} buffers at most", LocalMemory::kMaxBuffers),
         "call InitBuffer outside the loop");
  }
  const Range whole = instruction.core.local.RangeOf(memory);
  const Range room = arena.is_pool ? Range{arena.begin, arena.end} : whole;
  if (!room.empty() && !whole.Contains(room)) {
    stop("wrong-memory", fmt::format("the buffer is for {}, but its pool is not", NameOf(memory)),
         "give the pool the same TPosition");
  }
  int64_t& taken = arena.taken[static_cast<int>(memory)];
  const Range first = Range::Sized(room.begin + taken, WholeBlocks(std::min(bytes, kLocalBytes)));
  if (taken + count * first.size() > room.size()) {
    std::string title =
        fmt::format("{} x {} bytes do not fit: {}{} has {} bytes, of which {} are taken", count,
                    bytes, arena.is_pool || memory == MemoryKind::kUb ? "the " : "",
                    arena.is_pool ? "pool" : NameOf(memory), room.size(), taken);
    const char* help = room.empty() ? "call InitBufPool for the pool first"
                                    : "choose a smaller tile; count each queue's buffers twice if "
                                      "it has two, and scratch too";
    if (memory == MemoryKind::kUb || arena.is_pool) stop("ub-overflow", title, help);
    instruction.Warn("cube-overflow", std::move(title), help);
  }
  taken += count * first.size();
  const bool is_confirmed = memory < MemoryKind::kBias;
  return {first, is_confirmed ? whole.end : whole.begin + kMaxSizes[static_cast<int>(memory)]};
}

/// Each vector core has an L1 of its own here, but two share that of their cube core.
void CheckClientsShare(Instruction& instruction, Home home) {
  Core& core = instruction.core;
  if (!home.is_for_clients || core.block.ratio != kVectorsPerCube) return;
  const int64_t own = core.grid.tscm_bytes[core.block.index] = core.local.most_taken(home.memory);
  const int64_t other = core.grid.tscm_bytes[core.block.index ^ 1];
  const int64_t room = core.grid.chip.bytes(home.memory);
  if (own + other <= room) return;
  instruction.Warn("cube-overflow",
                   fmt::format("the TSCM of two vector cores takes {} and {} bytes, and they are "
                               "believed to share one L1 of {}",
                               other, own, room),
                   "keep each core's to half of L1");
}

Owner OwnerOf(const Arena& arena) { return {&arena, arena.pipe != nullptr ? arena.pipe : &arena}; }

Local HandleOf(Core& core, uint32_t id) {
  const Buffer& buffer = *core.local.Find(id);
  return {buffer.bytes.begin, buffer.bytes.size(), id, buffer.generation};
}

Queue& QueueOf(Instruction& instruction, uint32_t id) {
  std::vector<Queue>& queues = instruction.core.queues;
  if (id - 1 < queues.size()) return queues[id - 1];
  instruction.Stop(instruction.Finding(Severity::kError, "uninitialized",
                                       "the queue has no buffers", "call InitBuffer for it first"));
}

/// The buffer of a tensor that is handed to queue `id`.
Buffer& BufferFor(Instruction& instruction, uint32_t id, const Local& tensor) {
  Buffer& buffer = instruction.LiveBuffer("the tensor", tensor);
  if (buffer.queue != id) {
    Report report =
        instruction.Finding(Severity::kWarning, "queue-misuse", "the tensor is not from this queue",
                            "use the queue whose AllocTensor gave it");
    report.place = instruction.core.local.Describe(buffer.bytes, tensor.buffer);
    instruction.core.Add(std::move(report));
  }
  return buffer;
}

[[noreturn]] void Hang(Instruction& instruction, const Queue& queue, std::string title,
                       std::string help, std::vector<Party> holders = {}) {
  Report report =
      instruction.Finding(Severity::kError, "deadlock", std::move(title), std::move(help));
  report.place = "the queue from InitBuffer at " + ToString(queue.site);
  report.parties.insert(report.parties.begin(), holders.begin(), holders.end());
  instruction.Stop(std::move(report));
}

}  // namespace

uint32_t CreateQueue(Arena& arena, Route route, int64_t depth, int64_t buffers, int64_t bytes,
                     Site site) {
  uint32_t id = 0;
  Execute("InitBuffer", site, kScalar, [&](Instruction& instruction) {
    Core& core = instruction.core;
    instruction.Require("the number of buffers", buffers, 1, kMaxQueueBuffers);
    const Home home = HomeOf(PositionOf(route));
    const Shares shares = Take(instruction, arena, home.memory, buffers, bytes);
    Queue& queue = core.queues.emplace_back(Queue{site, route, depth});
    id = static_cast<uint32_t>(core.queues.size());
    for (int64_t i = 0; i < buffers; ++i) {
      queue.buffers.push_back(core.local.Add(home, shares[i], site, OwnerOf(arena)));
      Buffer& buffer = *core.local.Find(queue.buffers.back());
      buffer.is_cut_short = shares[i].size() < bytes;
      buffer.queue = id;
      buffer.live = false;
    }
    queue.idle = queue.buffers;
    CheckClientsShare(instruction, home);
    const TPosition position = route.from == TPosition::GM ? route.to : route.from;
    if (const int64_t total = core.queue_buffers[position] += buffers;
        total > kBuffersPerPosition && EndsOf(core, route)) {
      instruction.Warn(
          "too-many-buffers",
          fmt::format("the queues of this position now have {} buffers, and a device is "
                      "believed to allow {}",
                      total, kBuffersPerPosition),
          "let several tensors share one buffer");
    }
  });
  return id;
}

Local CreateBuffer(Arena& arena, TPosition position, int64_t bytes, Site site) {
  Local tensor;
  Execute("InitBuffer", site, kScalar, [&](Instruction& instruction) {
    Core& core = instruction.core;
    const Home home = HomeOf(position);
    const Range taken = Take(instruction, arena, home.memory, 1, bytes)[0];
    tensor = HandleOf(core, core.local.Share(home, taken, site, OwnerOf(arena)));
    core.local.Find(tensor.buffer)->is_cut_short = taken.size() < bytes;
    CheckClientsShare(instruction, home);
  });
  return tensor;
}

Local PlaceTensor(TPosition position, int64_t address, int64_t bytes, Site site) {
  Local tensor;
  Execute("LocalTensor", site, kScalar, [&](Instruction& instruction) {
    Core& core = instruction.core;
    instruction.Require("address", address, 0, INT64_MAX / 2);
    instruction.Require("the size in bytes", bytes, 0, INT64_MAX / 2);
    const Home home = HomeOf(position);
    const Range whole = core.local.RangeOf(home.memory);
    if (home.memory == MemoryKind::kUb && address + bytes > whole.size()) {
      instruction.Stop(instruction.Finding(
          Severity::kError, "ub-overflow",
          fmt::format("{} bytes at address {} leave the Unified Buffer, which has {}", bytes,
                      address, whole.size()),
          "the address is in bytes, and the size in elements"));
    }
    Arena rest;
    rest.taken[static_cast<int>(home.memory)] = address / kBlockBytes * kBlockBytes;
    const Range taken = Take(instruction, rest, home.memory, 1, bytes + address % kBlockBytes)[0];
    tensor = {whole.begin + address, bytes, core.local.Share(home, taken, site)};
    core.local.Find(tensor.buffer)->is_cut_short = taken.size() < bytes;
  });
  return tensor;
}

Arena CreatePool(Arena& arena, TPosition position, int64_t bytes, Site site) {
  Arena pool = {true};
  Execute("InitBufPool", site, kScalar, [&](Instruction& instruction) {
    const MemoryKind memory = HomeOf(position).memory;
    const Range taken = Take(instruction, arena, memory, 1, bytes)[0];
    instruction.core.local.Reserve(memory, taken.end);
    pool = {true, taken.begin, taken.end, OwnerOf(arena).pipe};
  });
  return pool;
}

void ResetArena(Arena& arena, Site site) {
  std::ranges::fill(arena.taken, 0);
  if (Core::Current() == nullptr) return;  // A TPipe may be a global object.
  Execute("Reset", site, kScalar, [&](Instruction& instruction) {
    instruction.core.Drain();
    instruction.core.queue_buffers.clear();
    instruction.core.local.Release(&arena, site);
    if (!arena.is_pool) instruction.core.local.ReleaseAll();
  });
}

void* LivePipe(Site site) {
  if (void* pipe = ThisBlock().pipe) return pipe;
  Execute("GetTPipePtr", site, kScalar, [&](Instruction& instruction) {
    instruction.Stop(
        instruction.Finding(Severity::kError, "uninitialized", "there is no TPipe",
                            "make one in the kernel first, or use EVENT_ID0 to EVENT_ID7"));
  });
  return nullptr;
}

Local AllocateFrom(uint32_t id, Site site) {
  Local tensor;
  Execute("AllocTensor", site, kScalar, [&](Instruction& instruction) {
    Core& core = instruction.core;
    Queue& queue = QueueOf(instruction, id);
    if (queue.idle.empty()) {
      Hang(instruction, queue,
           fmt::format("AllocTensor waits for ever: the queue has no free buffer, of {} in all",
                       queue.buffers.size()),
           "call FreeTensor for each tensor, on every path",
           {{"held", {"AllocTensor", core.local.Find(queue.buffers[0])->site}}});
    }
    const uint32_t chosen = queue.idle.front();
    queue.idle.erase(queue.idle.begin());
    Buffer& buffer = *core.local.Find(chosen);
    buffer.live = true;
    buffer.site = site;
    ++buffer.generation;
    if (const auto ends = EndsOf(core, queue.route)) core.pipes.Await(ends->producer, buffer.freed);
    tensor = HandleOf(core, chosen);
  });
  return tensor;
}

void Enqueue(uint32_t id, Route route, const Local& tensor, Site site) {
  Execute("EnQue", site, kScalar, [&](Instruction& instruction) {
    Queue& queue = QueueOf(instruction, id);
    Buffer& buffer = BufferFor(instruction, id, tensor);
    if (std::ssize(queue.pending) >= std::max<int64_t>(queue.depth, 1)) {
      Hang(instruction, queue,
           fmt::format("EnQue finds the queue full: its depth is {}", queue.depth),
           "DeQue first, or declare the queue with a greater depth");
    }
    Local whole = HandleOf(instruction.core, tensor.buffer);
    if (tensor.address == whole.address) whole.bytes = tensor.bytes;
    Queue::Pending& pending = queue.pending.emplace_back(Queue::Pending{whole, {}, {}});
    if (const auto ends = EndsOf(instruction.core, route)) {
      pending.token = instruction.core.pipes.Signal(ends->producer);
      pending.waiter = ends->consumer;
    } else {
      buffer.order_unconfirmed = true;
    }
  });
}

Local Dequeue(uint32_t id, Site site) {
  Local tensor;
  Execute("DeQue", site, kScalar, [&](Instruction& instruction) {
    Queue& queue = QueueOf(instruction, id);
    if (queue.pending.empty()) {
      Hang(instruction, queue, "DeQue waits for ever: the queue is empty",
           "EnQue a tensor for each DeQue, on every path");
    }
    const Queue::Pending first = queue.pending.front();
    queue.pending.erase(queue.pending.begin());
    if (first.waiter) instruction.core.pipes.Await(*first.waiter, first.token);
    tensor = first.tensor;
  });
  return tensor;
}

void Release(uint32_t id, const Local& tensor, Site site) {
  Execute("FreeTensor", site, kScalar, [&](Instruction& instruction) {
    const Route route = QueueOf(instruction, id).route;
    Buffer& buffer = BufferFor(instruction, id, tensor);
    if (buffer.queue == 0) return;
    buffer.live = false;
    buffer.freed_at = site;
    if (const auto ends = EndsOf(instruction.core, route)) {
      buffer.freed = instruction.core.pipes.Signal(ends->consumer);
    }
    QueueOf(instruction, buffer.queue).idle.push_back(tensor.buffer);
  });
}

int CountIn(uint32_t id, QueueCount count, Site site) {
  int64_t result = 0;
  Execute("TQue", site, kScalar, [&](Instruction& instruction) {
    Queue& queue = QueueOf(instruction, id);
    const int64_t now = instruction.core.tally.instructions;
    if (std::exchange(queue.queried_at, now) != now) queue.queries = 0;
    if (++queue.queries > kMaxQueries) {
      Hang(instruction, queue, "a loop waits for a queue to change, and does nothing else",
           "only this core's own AllocTensor, EnQue, DeQue and FreeTensor change it");
    }
    result = count == QueueCount::kIdle      ? std::ssize(queue.idle)
             : count == QueueCount::kPending ? std::ssize(queue.pending)
                                             : queue.depth - std::ssize(queue.pending);
  });
  return static_cast<int>(result);
}

}  // namespace foothill::model
