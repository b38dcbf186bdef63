#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace foothill {

inline constexpr int kMaxAttributes = 4;
inline constexpr int kMaxLoopOperands = 12;
inline constexpr int kMaxLoopOutputs = 4;
inline constexpr int kMaxElementBytes = 24;  // A triple of doubles.
inline constexpr int kCacheLine = 64;
inline constexpr int kMaxGroupBytes = 1024;

/// An operator's attributes, each converted to the kernel's dtype.
struct Attributes {
  alignas(16) std::byte slots[kMaxAttributes][16];

  template <class T>
  T Get(int index) const {
    T value;
    std::memcpy(&value, slots[index], sizeof value);
    return value;
  }
};

inline constexpr Attributes kNoAttributes{};

/// A run of elements in which each operand is contiguous or, if an input, one repeated value.
struct Strip {
  // These leave `data` alone, since clearing it would show in the time of a small call.
  Strip() = default;
  Strip(uint32_t repeats, bool streams, int64_t elements, const Attributes* given)
      : repeated(repeats), stream(streams), count(elements), attributes(given) {}

  std::byte* data[kMaxLoopOperands];  // Inputs, then outputs. An output may equal an input.
  uint32_t repeated;                  // Bit i is set if input i is one value.
  bool stream;                        // Write past the caches.
  int64_t count;
  const Attributes* attributes;
};

/// The only code that is compiled per operator, dtype and instruction set. Its body sees whole
/// groups, a group's worth of each repeated value, and aligned outputs whenever it streams.
struct Kernel {
  void (*body)(const Strip&) = nullptr;
  uint8_t group = 0;  // Elements per step: a power of two, at most kCacheLine.
  uint8_t inputs = 0;
  uint8_t outputs = 0;
  uint8_t sizes[kMaxLoopOperands] = {};  // Bytes per element, for each operand.
  bool widens =
      false;  // It is the FLOAT kernel, or one like it, between half-type loads and stores.

  // If not null, `pair` computes this result and another from the same input, in less time than
  // the two kernels take. `plane` is the index of this one among its outputs.
  const Kernel* pair = nullptr;
  uint8_t plane = 0;

  constexpr int operands() const { return inputs + outputs; }
};

/// Runs `kernel` on a strip of any alignment and any length but 0. Ragged ends go through the same
/// body, so an element's bits do not depend on its place.
void RunKernel(const Kernel& kernel, const Strip& whole);

/// The same for `rows` strips, each `row_strides` bytes after the last. It uses up `first`.
void RunKernelOnRows(const Kernel& kernel, Strip& first, const int64_t* row_strides, int64_t rows);

/// Whether an output has the address of an input.
bool WritesInPlace(const Kernel& kernel, std::byte* const* operands);

/// Makes streamed stores visible to other threads.
void FinishStreaming();

}  // namespace foothill
