#include "engine/kernel.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

#include "engine/tile_copy.h"

namespace foothill {
namespace {

constexpr int64_t kShortestStreamed = 256;

bool Repeats(const Strip& strip, int operand) { return (strip.repeated >> operand & 1U) != 0; }

void Advance(const Kernel& kernel, Strip& strip, int64_t count) {
  for (int i = 0; i < kernel.operands(); ++i) {
    if (!Repeats(strip, i)) strip.data[i] += count * kernel.sizes[i];
  }
}

template <class T>
void RepeatWord(const std::byte* value, int count, std::byte* to) {
  T line[kCacheLine / sizeof(T)];
  std::memcpy(line, value, sizeof(T));
  std::fill(std::begin(line), std::end(line), line[0]);
  for (size_t done = 0; done < count * sizeof(T); done += kCacheLine) {
    std::memcpy(to + done, line, kCacheLine);
  }
}

/// Fills whole cache lines. A broadcast column does this for each row, so it must be quick.
void Repeat(std::byte* value, int size, int count, std::byte* to) {
  if (size == 2) return RepeatWord<uint16_t>(value, count, to);
  if (size == 4) return RepeatWord<uint32_t>(value, count, to);
  if (size == 8) return RepeatWord<uint64_t>(value, count, to);
  CopyTile({value, 0, 0}, {to, 0, size}, {1, count}, size);
}

/// The first `count` elements of `strip`, which are fewer than a group.
void RunPadded(const Kernel& kernel, const Strip& strip, int64_t count) {
  alignas(kCacheLine) std::byte buffers[kMaxLoopOperands][kMaxGroupBytes];
  Strip padded(strip.repeated, false, kernel.group, strip.attributes);
  for (int i = 0; i < kernel.operands(); ++i) {
    padded.data[i] = Repeats(strip, i) ? strip.data[i] : buffers[i];
    if (i >= kernel.inputs || Repeats(strip, i)) continue;
    std::memset(buffers[i], 0, size_t{kernel.group} * kernel.sizes[i]);
    std::memcpy(buffers[i], strip.data[i], count * kernel.sizes[i]);
  }
  kernel.body(padded);
  for (int i = kernel.inputs; i < kernel.operands(); ++i) {
    std::memcpy(strip.data[i], buffers[i], count * kernel.sizes[i]);
  }
}

/// Runs the next `count` elements, whole groups, and moves `strip` past them.
void RunGroups(const Kernel& kernel, Strip& strip, int64_t count) {
  if (count == 0) return;
  strip.count = count;
  kernel.body(strip);
  Advance(kernel, strip, count);
}

/// The same for any `count`, without streaming.
void RunCached(const Kernel& kernel, Strip& strip, int64_t count) {
  const int64_t ragged = count & (kernel.group - 1);
  strip.stream = false;
  RunGroups(kernel, strip, count - ragged);
  if (ragged == 0) return;
  if (count > ragged && !WritesInPlace(kernel, strip.data)) {
    Advance(kernel, strip, ragged - kernel.group);  // Repeating elements is faster than padding.
    RunGroups(kernel, strip, kernel.group);
  } else {
    RunPadded(kernel, strip, ragged);
    Advance(kernel, strip, ragged);
  }
}

void StreamLines(const std::byte* from, std::byte* to, int64_t bytes) {
#if defined(__x86_64__)
#pragma GCC unroll 4
  for (int64_t i = 0; i < bytes; i += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + i),
                     _mm_load_si128(reinterpret_cast<const __m128i*>(from + i)));
  }
#else
  std::memcpy(to, from, bytes);
#endif
}

/// Streams outputs that never start a cache line at the same element. Each is computed, a turn at a
/// time, into a buffer with its own misalignment; whole lines go out, and the rest carries over.
/// Returns how many of the `count` elements that took.
int64_t RunStreamedOutOfStep(const Kernel& kernel, Strip& strip, int64_t count) {
  constexpr int kTurn = 128;
  alignas(kCacheLine) std::byte buffers[kMaxLoopOutputs][kTurn * kMaxElementBytes + kCacheLine];
  const int64_t turns = count / kTurn;
  std::byte** const outputs = strip.data + kernel.inputs;
  std::byte* targets[kMaxLoopOutputs];
  std::copy_n(outputs, kernel.outputs, targets);
  const auto phase = [&](int i) { return reinterpret_cast<uintptr_t>(targets[i]) % kCacheLine; };

  strip.stream = false;
  for (int64_t turn = 0; turn < turns; ++turn) {
    for (int i = 0; i < kernel.outputs; ++i) outputs[i] = buffers[i] + phase(i);
    RunGroups(kernel, strip, kTurn);
    for (int i = 0; i < kernel.outputs; ++i) {
      const int64_t bytes = int64_t{kTurn} * kernel.sizes[kernel.inputs + i];
      if (turn == 0) {
        std::memcpy(targets[i], buffers[i] + phase(i), bytes - phase(i));
      } else {
        StreamLines(buffers[i], targets[i] - phase(i), bytes);
      }
      std::memcpy(buffers[i], buffers[i] + bytes, kCacheLine);
      targets[i] += bytes;
    }
  }
  for (int i = 0; i < kernel.outputs; ++i) {
    std::memcpy(targets[i] - phase(i), buffers[i], phase(i));
    outputs[i] = targets[i];
  }
  return turns * kTurn;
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

/// Runs all but the last few of `count` elements, and returns how many. Only whole lines are
/// streamed, since a line that gets both kinds of store is very slow.
int64_t StreamMost(const Kernel& kernel, Strip& strip, int64_t count) {
  const int head = ElementsBeforeLine(kernel, strip);
  if (head < 0) return RunStreamedOutOfStep(kernel, strip, count);
  const int fills_lines = kCacheLine >> std::countr_zero(kernel.sizes[kernel.inputs]);
  const int64_t streamed = (count - head) & -std::max<int64_t>(fills_lines, kernel.group);
  RunCached(kernel, strip, head);
  strip.stream = true;
  RunGroups(kernel, strip, streamed);
  return head + streamed;
}

struct RepeatedGroups {
  alignas(kCacheLine) std::byte of[kMaxLoopOperands - 1][kMaxGroupBytes];
};

/// Makes `strip` like `given`, but with a whole group of each repeated value.
[[gnu::always_inline]] inline void Expand(const Kernel& kernel, const Strip& given,
                                          RepeatedGroups& groups, Strip& strip) {
  // Not one copy of the struct: wide loads of what was just stored in pieces would stall.
  strip.repeated = given.repeated;
  strip.stream = given.stream && given.count >= kShortestStreamed;
  strip.count = given.count;
  strip.attributes = given.attributes;
  for (int i = 0; i < kernel.operands(); ++i) {
    strip.data[i] = Repeats(given, i) ? groups.of[i] : given.data[i];
    if (Repeats(given, i)) Repeat(given.data[i], kernel.sizes[i], kernel.group, groups.of[i]);
  }
}

[[gnu::always_inline]] inline void RunExpanded(const Kernel& kernel, Strip& strip) {
  const int64_t count = strip.count;
  if (!strip.stream && (count & (kernel.group - 1)) == 0) return kernel.body(strip);
  RunCached(kernel, strip, count - (strip.stream ? StreamMost(kernel, strip, count) : 0));
}

}  // namespace

bool WritesInPlace(const Kernel& kernel, std::byte* const* operands) {
  const auto* outputs = operands + kernel.inputs;
  return std::find_first_of(operands, outputs, outputs, outputs + kernel.outputs) != outputs;
}

void RunKernel(const Kernel& kernel, const Strip& whole) {
  if (whole.repeated == 0 && !whole.stream && (whole.count & (kernel.group - 1)) == 0) {
    return kernel.body(whole);
  }

  RepeatedGroups repeats;
  Strip strip;
  Expand(kernel, whole, repeats, strip);
  RunExpanded(kernel, strip);
}

void RunKernelOnRows(const Kernel& kernel, Strip& first, const int64_t* row_strides, int64_t rows) {
  // Repeated values are expanded a row ahead. A wide load of what has just been stored in pieces
  // would wait for all of the last row's stores.
  RepeatedGroups repeats[2];
  Strip strips[2];
  Expand(kernel, first, repeats[0], strips[0]);
  for (int64_t row = 1; row <= rows; ++row) {
    if (row < rows) {
      for (int i = 0; i < kernel.operands(); ++i) first.data[i] += row_strides[i];
      Expand(kernel, first, repeats[row & 1], strips[row & 1]);
    }
    RunExpanded(kernel, strips[(row - 1) & 1]);
  }
}

void FinishStreaming() { hwy::FlushStream(); }

}  // namespace foothill
