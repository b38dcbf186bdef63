#include "engine/kernel.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>

#include "engine/tile_copy.h"

namespace foothill {
namespace {

bool Repeats(const Strip& strip, int operand) { return (strip.repeated >> operand & 1U) != 0; }

void Advance(const Kernel& kernel, Strip& strip, int64_t count) {
  for (int i = 0; i < kernel.operands(); ++i) {
    if (!Repeats(strip, i)) strip.data[i] += count * kernel.sizes[i];
  }
}

/// For less than one group.
void RunPadded(const Kernel& kernel, const Strip& strip) {
  alignas(kCacheLine) std::byte buffers[kMaxLoopOperands][kMaxGroupBytes];
  Strip padded = strip;
  padded.count = kernel.group;
  for (int i = 0; i < kernel.operands(); ++i) {
    if (Repeats(strip, i)) continue;
    padded.data[i] = buffers[i];
    if (i >= kernel.inputs) continue;
    std::memset(buffers[i], 0, size_t{kernel.group} * kernel.sizes[i]);
    std::memcpy(buffers[i], strip.data[i], strip.count * kernel.sizes[i]);
  }
  kernel.body(padded);
  for (int i = kernel.inputs; i < kernel.operands(); ++i) {
    std::memcpy(strip.data[i], buffers[i], strip.count * kernel.sizes[i]);
  }
}

/// Runs the next `count` elements of `strip`, and moves it past them.
void RunNext(const Kernel& kernel, Strip& strip, int64_t count, bool stream) {
  const int64_t ragged = count & (kernel.group - 1);
  strip.stream = stream;
  if (count > ragged) {
    strip.count = count - ragged;
    kernel.body(strip);
    Advance(kernel, strip, strip.count);
  }
  if (ragged > 0) {
    strip.count = ragged;
    RunPadded(kernel, strip);
    Advance(kernel, strip, ragged);
  }
}

/// The elements before the place where every output starts a cache line; -1 if there is none.
int ElementsBeforeLine(const Kernel& kernel, const Strip& strip) {
  for (int head = 0; head < kCacheLine; ++head) {
    uintptr_t addresses = 0;
    for (int i = kernel.inputs; i < kernel.operands(); ++i) {
      addresses |= reinterpret_cast<uintptr_t>(strip.data[i]) + uintptr_t{kernel.sizes[i]} * head;
    }
    if (addresses % kCacheLine == 0) return head;
  }
  return -1;
}

}  // namespace

void RunKernel(const Kernel& kernel, Strip strip) {
  alignas(kCacheLine) std::byte repeats[kMaxLoopOperands][kMaxGroupBytes];
  for (uint32_t left = strip.repeated; left != 0; left &= left - 1) {
    const int i = std::countr_zero(left);
    const int size = kernel.sizes[i];
    CopyTile({strip.data[i], 0, 0}, {repeats[i], 0, size}, {1, kernel.group}, size);
    strip.data[i] = repeats[i];
  }

  // Only whole lines are streamed: a line that gets both kinds of store is very slow.
  int64_t left = strip.count;
  const int head = strip.stream && left >= 4 * kCacheLine ? ElementsBeforeLine(kernel, strip) : -1;
  if (head >= 0) {
    const int fills_lines = kCacheLine >> std::countr_zero(kernel.sizes[kernel.inputs]);
    const int64_t streamed = (left - head) & -std::max<int64_t>(fills_lines, kernel.group);
    RunNext(kernel, strip, head, false);
    RunNext(kernel, strip, streamed, true);
    left -= head + streamed;
  }
  RunNext(kernel, strip, left, false);
}

void FinishStreaming() { hwy::FlushStream(); }

}  // namespace foothill
