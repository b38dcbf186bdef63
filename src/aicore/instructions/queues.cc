#include "model/queues.h"

#include <algorithm>
#include <utility>

#include "aicore/instructions/instruction.h"

namespace foothill::model {
namespace {

using namespace aicore;
using AscendC::TPosition;

constexpr int64_t kBuffersPerPosition = kEventIds;
constexpr int64_t kMaxQueueBuffers = 255;
constexpr int64_t kMaxQueries = 1 << 20;

struct Ends {
  Pipe producer;
  Pipe consumer;
};

std::optional<Ends> EndsOf(Route route) {
  if (route.from == TPosition::GM) return Ends{kLoad, kVector};
  if (route.to == TPosition::GM) return Ends{kVector, kStore};
  if (route.from == TPosition::VECCALC || route.to == TPosition::VECCALC) return {};
  return Ends{kLoad, kStore};
}

/// Takes `count` times `bytes`, in whole blocks, and gives the first share.
Range Take(Instruction& instruction, Arena& arena, int64_t count, int64_t bytes) {
  const auto stop = [&](const char* name, std::string title, std::string help) {
    instruction.Stop(
        instruction.Finding(Severity::kError, name, std::move(title), std::move(help)));
  };
  if (bytes < 0)
    stop("out-of-range", fmt::format("the size must not be negative, but is {} bytes", bytes), {});
  if (instruction.core.ub.full()) {
    stop("ub-overflow",
         fmt::format("a block may make {} buffers at most", UnifiedBuffer::kMaxBuffers),
         "call InitBuffer outside the loop");
  }
  const Range first = Range::Sized(arena.next, WholeBlocks(std::min(bytes, kUbBytes + 1)));
  const int64_t end = arena.next + count * first.size();
  if (end > std::min(arena.end, kUbBytes)) {
    const bool whole = arena.end - arena.begin == kUbBytes;
    stop("ub-overflow",
         fmt::format("{} x {} bytes do not fit: {} has {} bytes, of which {} are taken", count,
                     bytes, whole ? "the Unified Buffer" : "the pool", arena.end - arena.begin,
                     arena.next - arena.begin),
         arena.end == 0 ? "call InitBufPool for the pool first"
                        : "choose a smaller tile; count each queue's buffers twice if it has two, "
                          "and scratch too");
  }
  arena.next = end;
  return first;
}

Owner OwnerOf(const Arena& arena) { return {&arena, arena.pipe != nullptr ? arena.pipe : &arena}; }

Local HandleOf(Core& core, uint32_t id) {
  const Buffer& buffer = *core.ub.Find(id);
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
    report.place = instruction.core.ub.Describe(buffer.bytes, tensor.buffer);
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
    const Range first = Take(instruction, arena, buffers, bytes);
    Queue& queue = core.queues.emplace_back(Queue{site, route, depth});
    id = static_cast<uint32_t>(core.queues.size());
    for (int64_t i = 0; i < buffers; ++i) {
      queue.buffers.push_back(core.ub.Add(first + i * first.size(), site, OwnerOf(arena)));
      Buffer& buffer = *core.ub.Find(queue.buffers.back());
      buffer.queue = id;
      buffer.live = false;
    }
    queue.idle = queue.buffers;
    const TPosition position = route.from == TPosition::GM ? route.to : route.from;
    if (const int64_t total = core.queue_buffers[position] += buffers;
        total > kBuffersPerPosition && EndsOf(route)) {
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

Local CreateBuffer(Arena& arena, int64_t bytes, Site site) {
  Local tensor;
  Execute("InitBuffer", site, kScalar, [&](Instruction& instruction) {
    Core& core = instruction.core;
    tensor =
        HandleOf(core, core.ub.Share(Take(instruction, arena, 1, bytes), site, OwnerOf(arena)));
  });
  return tensor;
}

Local PlaceTensor(int64_t address, int64_t bytes, Site site) {
  Local tensor;
  Execute("LocalTensor", site, kScalar, [&](Instruction& instruction) {
    Core& core = instruction.core;
    instruction.Require("address", address, 0, INT64_MAX / 2);
    instruction.Require("the size in bytes", bytes, 0, INT64_MAX / 2);
    if (address + bytes > kUbBytes) {
      instruction.Stop(instruction.Finding(
          Severity::kError, "ub-overflow",
          fmt::format("{} bytes at address {} leave the Unified Buffer, which has {}", bytes,
                      address, kUbBytes),
          "the address is in bytes, and the size in elements"));
    }
    Arena rest = {0, address / kBlockBytes * kBlockBytes, kUbBytes};
    const Range taken = Take(instruction, rest, 1, bytes + address % kBlockBytes);
    tensor = {address, bytes, core.ub.Share(taken, site)};
  });
  return tensor;
}

Arena CreatePool(Arena& arena, int64_t bytes, Site site) {
  Arena pool;
  Execute("InitBufPool", site, kScalar, [&](Instruction& instruction) {
    const Range taken = Take(instruction, arena, 1, bytes);
    instruction.core.ub.Reserve(taken.end);
    pool = {taken.begin, taken.begin, taken.end, OwnerOf(arena).pipe};
  });
  return pool;
}

void ResetArena(Arena& arena, Site site) {
  arena.next = arena.begin;
  if (Core::Current() == nullptr) return;  // A TPipe may be a global object.
  Execute("Reset", site, kScalar, [&](Instruction& instruction) {
    instruction.core.pipes.Drain();
    instruction.core.queue_buffers.clear();
    instruction.core.ub.Release(&arena, site);
    if (arena.end - arena.begin == kUbBytes) instruction.core.ub.ReleaseAll();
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
           {{"held", {"AllocTensor", core.ub.Find(queue.buffers[0])->site}}});
    }
    const uint32_t chosen = queue.idle.front();
    queue.idle.erase(queue.idle.begin());
    Buffer& buffer = *core.ub.Find(chosen);
    buffer.live = true;
    buffer.site = site;
    ++buffer.generation;
    if (const auto ends = EndsOf(queue.route)) core.pipes.Await(ends->producer, buffer.freed);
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
    if (const auto ends = EndsOf(route)) {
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
    if (const auto ends = EndsOf(route)) {
      buffer.freed = instruction.core.pipes.Signal(ends->consumer);
    }
    QueueOf(instruction, buffer.queue).idle.push_back(tensor.buffer);
  });
}

int CountIn(uint32_t id, QueueCount count, Site site) {
  int64_t result = 0;
  Execute("TQue", site, kScalar, [&](Instruction& instruction) {
    Queue& queue = QueueOf(instruction, id);
    const int64_t now = instruction.core.span_count;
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
