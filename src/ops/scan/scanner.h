// The kernels of running sums and products.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace foothill::ops {

inline constexpr int64_t kScanChunk = 4096;
inline constexpr int64_t kLargestScanState = 32;

/// Elements as [outer, length, inner], packed along the last.
struct ScannedArray {
  std::byte* data;
  int64_t outer_stride;  // In elements.
  int64_t stride;
};

/// Values and results have one dtype, and may be the same memory.
struct ScannedBlock {
  ScannedArray in;
  ScannedArray out;
  int64_t outer;
  int64_t length;
  int64_t inner;
  std::byte* states;  // `inner` of them, which the last lines leave behind.
  bool resumes;       // The lines go on from those. Then `outer` is 1.
};

struct Scanner {
  DType dtype;
  int state_size;
  void (*columns)(const ScannedBlock&);
  void (*rows)(const ScannedBlock&);  // For packed lines. They resume at a multiple of kScanChunk.

  /// The same scan with Unbounded for each double of a state. Null if doubles always do.
  const Scanner* unbounded = nullptr;

  /// A row of floats is added in chunks, so that threads can share it: a result is the state before
  /// its chunk plus the sum within that. This gives what a chunk adds to the state.
  double (*total)(const std::byte* in, int64_t count) = nullptr;
};

/// For the instruction set in use. Its dtype holds every value of `dtype`, or their low 64 bits.
const Scanner& ScannerFor(bool multiplies, DType dtype);

}  // namespace foothill::ops
